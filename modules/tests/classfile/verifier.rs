//! `verify` against the classes that a JVM asks its loader for while it links a class.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bootlayer_modules::classfile::verifier::{Hierarchy, VerifierError, VerifierErrorKind, verify};
use bootlayer_modules::classfile::{ClassFile, Rules, opcode, tag};

use crate::jars::{entry_names, extra_jars};
use crate::jdk::{Differences, JDKS, Jdk, modular_jdks};
use crate::mutation::{scaled, with_version};
use crate::world::World;

/// Links each class in a loader of its own. A case is `CLASS` or `CLASS OTHER`, where the bytes stand
/// in for the last name, and none hide it.
fn compare(jdk: &Jdk, jars: &[PathBuf], cases: &[(String, Vec<u8>)], differences: &mut Differences) {
    let path = std::env::join_paths(jars.iter().chain([&jdk.classes])).unwrap();
    let answers = jdk.ask("Oracle.link", &[&format!("-Dpath={}", path.display())], cases);
    let mut world = World::new(jdk, jars);
    for ((case, bytes), answer) in cases.iter().zip(answers) {
        // The outcome, the classes that the verifier asked for, and all that the loader was asked for.
        let [outcome, direct, all] = answer.split('\n').collect::<Vec<_>>()[..] else { continue };
        let (name, other) = case.split_once(' ').unwrap_or((case, ""));
        if !other.is_empty() {
            world.replace(other, (!bytes.is_empty()).then(|| bytes.clone()));
        }
        let bytes = world.bytes(name).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let case = format!("{case}, version {}", class.major());
        world.asked.clear();
        let faults = verify(&class, jdk.release, &mut world);
        let outcomes = faults.iter().map(|fault| match &fault.kind {
            VerifierErrorKind::Unloadable { error, .. } => format!("missing {error}"),
            _ => "VerifyError".to_owned(),
        });
        // The order of methods is the JVM's secret, so any of our faults may be its first.
        let ours = outcomes.clone().find(|ours| ours == outcome).or(outcomes.clone().next());
        differences.compare(jdk, &format!("{case} {faults:?}"), outcome, ours.as_deref().unwrap_or("ok"));
        if outcome == "ok" {
            let all: BTreeSet<_> = all.split(' ').collect();
            // The JVM also asks for some that cannot be missing, since they are loaded already.
            let this = world.define(name).unwrap();
            let lineage = std::iter::successors(Some(this), |&class| world.superclass(class));
            let given: Vec<_> =
                lineage.map(|class| world.name(class)).chain(["java/lang/Throwable"]).collect();
            let unasked: Vec<_> = direct
                .split_terminator(' ')
                .filter(|name| !given.contains(name) && !world.asked.iter().any(|ours| ours == name))
                .collect();
            let surplus: Vec<_> =
                world.asked.iter().map(String::as_str).filter(|name| !all.contains(name)).collect();
            differences.compare(
                jdk,
                &format!("{case}: loaded by one side only"),
                &unasked.join(" "),
                &surplus.join(" "),
            );
            if class.methods().filter(|method| method.name() != "<init>").count() == 1
                && name.starts_with("Flows")
            {
                world.asked.retain(|name| direct.split(' ').any(|theirs| theirs == name));
                differences.compare(jdk, &format!("{case}: order"), direct, &world.asked.join(" "));
            }
        }
    }
}

/// A class of version 49 whose subroutine has two callers, with different types in one local.
pub fn with_subroutine() -> Vec<u8> {
    let utf8 = |text: &str| [&[1, 0, text.len() as u8][..], text.as_bytes()].concat();
    let texts = ["Old", "java/lang/Object", "Code", "m", "(LFlows$B;LFlows$C;Z)LFlows$A;"];
    let code = [
        &[0x1C, 0x99, 0, 10][..],               // if (flag)
        &[0x2A, 0x4E, 0xA8, 0, 12, 0x2D, 0xB0], // local 3 = b; jsr; return local 3
        &[0x2B, 0x4E, 0xA8, 0, 5, 0x2D, 0xB0],  // local 3 = c; jsr; return local 3
        &[0x3A, 4, 0xA9, 4],                    // the subroutine
    ]
    .concat();
    let size = code.len() as u8;
    [
        &[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 49, 0, 8][..],
        &texts.map(utf8).concat(),
        &[7, 0, 1, 7, 0, 2, 0, 0x21, 0, 6, 0, 7, 0, 0, 0, 0, 0, 1],
        &[0, 9, 0, 4, 0, 5, 0, 1, 0, 3, 0, 0, 0, size + 12, 0, 1, 0, 5, 0, 0, 0, size],
        &code,
        &[0; 6],
    ]
    .concat()
}

fn fixtures(jdk: &Jdk) -> Vec<String> {
    let files =
        std::fs::read_dir(&jdk.classes).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter_map(|file| file.strip_suffix(".class").map(str::to_owned)).collect();
    names.retain(|name| name.starts_with("Flows"));
    names.sort();
    names
}

#[test]
fn both_verifiers_load_what_the_jvms_do() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        let mut cases = vec![("Old Old".to_owned(), with_subroutine())];
        cases.push(("Old Old".to_owned(), with_version(&with_subroutine(), 50, 0)));
        for name in fixtures(jdk) {
            for major in [49, 50, jdk.release.class_version()] {
                cases.push((format!("{name} {name}"), with_version(&jdk.class(&name), major, 0)));
            }
        }
        compare(jdk, &[], &cases, &mut differences);
    }
    differences.assert_none();
}

#[test]
fn a_missing_or_changed_class_fails_as_in_the_jvm() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        let mut orphan = jdk.class("Flows$B");
        // B extended A, and now extends Z.
        let parent = orphan.windows(7).position(|window| window == b"Flows$A").unwrap();
        orphan[parent + 6] = b'Z';
        let mut cases = Vec::new();
        for name in fixtures(jdk).iter().filter(|name| name.len() > "Flows$A".len()) {
            cases.extend(["A", "B", "C", "I", "X"].map(|gone| (format!("{name} Flows${gone}"), Vec::new())));
            cases.push((format!("{name} Flows$B"), orphan.clone()));
        }
        compare(jdk, &[], &cases, &mut differences);
    }
    differences.assert_none();
}

#[test]
fn a_member_that_became_protected_is_refused_on_other_objects() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        let mut base = jdk.class("base/Base");
        let flags = base.windows(2).position(|window| window == [0, 0xC1]).unwrap();
        base[flags + 1] = 0xC4;
        let cases = ["Own", "Others"].map(|whose| (format!("Flows$Reads{whose} base/Base"), base.clone()));
        // Older JVMs can crash as they word this refusal.
        compare(jdk, &[], &cases[..if jdk.release.0 >= 17 { 2 } else { 1 }], &mut differences);

        let (mut world, bytes) = (World::new(jdk, &[]), jdk.class("Flows$ReadsOthers"));
        world.replace("base/Base", Some(base));
        let faults = verify(&ClassFile::parse(&bytes).unwrap(), jdk.release, &mut world);
        let kind =
            VerifierErrorKind::NotAssignable { from: "base/Base".into(), to: "Flows$ReadsOthers".into() };
        assert_eq!(faults, [VerifierError { method: "m(Lbase/Base;)I".into(), offset: 1, kind }]);
    }
    differences.assert_none();
}

/// Whether the class calls interfaces only as version 49 allows.
fn fits_java_5(class: &ClassFile<'_>) -> bool {
    let instructions =
        class.methods().filter_map(|method| method.code()).flat_map(|code| code.instructions());
    let mut others = instructions.filter(|instruction| instruction.opcode != opcode::INVOKEINTERFACE);
    others
        .all(|other| other.constant().is_none_or(|index| class.pool().tag(index) != tag::INTERFACE_METHODREF))
}

/// Evenly spaced items, about `count` of them.
fn sample<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(scaled(count)).max(1);
    items.into_iter().step_by(step)
}

#[test]
fn real_classes_load_what_they_do_in_the_jvm() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        // Copies of the JDK's own classes serve as a library, and so do the extra jars.
        let jars = extra_jars();
        let mut world = World::new(jdk, &jars);
        let own: BTreeSet<_> = World::new(jdk, &[]).names().into_iter().collect();
        let mut names = world.names();
        names
            .retain(|name| !own.contains(name) || jars.is_empty() && name.starts_with("com/sun/org/apache/"));
        let mut cases = Vec::new();
        for name in sample(names, 100) {
            let bytes = world.bytes(&name).unwrap();
            let old = fits_java_5(&ClassFile::parse(&bytes).unwrap()).then(|| with_version(&bytes, 49, 0));
            cases.extend(old.into_iter().chain([bytes]).map(|bytes| (format!("{name} {name}"), bytes)));
        }
        compare(jdk, &jars, &cases, &mut differences);
    }
    differences.assert_none();
}

#[test]
fn the_jdks_classes_have_no_fault() {
    for jdk in JDKS.iter() {
        let mut world = World::new(jdk, &[]);
        let rules = Rules { release: jdk.release, preview: true, trusted: false };
        let mut names = world.names();
        names.retain(|name| name.starts_with("java"));
        assert!(names.len() > 1000);
        for name in sample(names, 500) {
            let bytes = world.bytes(&name).unwrap();
            let class = ClassFile::parse_as_jvm(&bytes, &name, rules).unwrap();
            assert_eq!(verify(&class, jdk.release, &mut world), [], "{name} of JDK {}", jdk.release);
        }
    }
}

/// Every class of `BOOTLAYER_TEST_JARS` and of the JDK's own jar that we refuse, the JVM refuses too.
#[test]
fn no_class_of_a_library_is_refused_wrongly() {
    let jdk = modular_jdks().max_by_key(|jdk| jdk.release).unwrap();
    let jars = [extra_jars(), vec![jdk.home.join("lib/jrt-fs.jar")]].concat();
    let mut world = World::new(jdk, &jars);
    let rules = Rules { release: jdk.release, preview: true, trusted: false };
    let mut cases = vec![("Old Old".to_owned(), with_subroutine())];
    let mut differences = Differences::default();
    for jar in &jars {
        for entry in entry_names(&zip::ZipArchive::new(std::fs::File::open(jar).unwrap()).unwrap()) {
            let Some(name) = entry.strip_suffix(".class").filter(|name| !name.contains('-')) else {
                continue;
            };
            let bytes = world.bytes(name).unwrap();
            match ClassFile::parse_as_jvm(&bytes, name, rules) {
                Ok(class) => {
                    let faults = verify(&class, jdk.release, &mut world);
                    if faults.iter().any(|fault| !matches!(fault.kind, VerifierErrorKind::Unloadable { .. }))
                    {
                        cases.push((format!("{name} {name}"), bytes));
                    }
                }
                Err(error) => {
                    let jvm = jdk.ask("Oracle.define", &["--enable-preview"], &[(name.to_owned(), bytes)]);
                    differences.compare(jdk, name, &jvm[0], &error.to_string());
                }
            }
        }
    }
    compare(jdk, &jars, &cases, &mut differences);
    differences.assert_none();
}
