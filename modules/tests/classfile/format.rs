//! `parse_as_jvm` against `ClassLoader.defineClass`.

use bootlayer_modules::classfile::{ClassFile, Rules};

use crate::jdk::{Differences, JDKS, Jdk};
use crate::mutation::{mutants, with_version};

/// Each case is a class's name, what was done to it, and its bytes.
fn compare(jdk: &Jdk, preview: bool, cases: Vec<(&str, String, Vec<u8>)>, differences: &mut Differences) {
    let questions: Vec<_> = cases.iter().map(|(name, _, bytes)| (name.to_string(), bytes.clone())).collect();
    let answers = jdk.ask("Oracle.define", if preview { &["--enable-preview"] } else { &[] }, &questions);
    let rules = Rules { release: jdk.release, preview, trusted: false };
    for ((name, change, bytes), jvm) in cases.iter().zip(answers) {
        let ours = ClassFile::parse_as_jvm(bytes, name, rules)
            .map_or_else(|error| error.to_string(), |_| "ok".into());
        // A supertype that cannot be loaded is the loader's fault to find, and hides any later one.
        if jvm != "supertype" {
            let jvm = if jvm.contains("(wrong name: ") { "ok" } else { &jvm };
            differences.compare(jdk, &format!("{name}, {change}"), &printable(jvm), &printable(&ours));
        }
    }
    // The JVM garbles or cuts a message at bytes that are not text.
    fn printable(message: &str) -> String {
        let quotes_garbage = message.contains('"') && message.contains(|c: char| !(' '..='~').contains(&c));
        message.split(if quotes_garbage { '"' } else { '\n' }).next().unwrap().to_owned()
    }
}

#[test]
fn versions_are_judged_as_the_jvm_does() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        let class = jdk.class("Flows$A");
        for preview in [false, true].into_iter().filter(|&on| !on || jdk.release.has_preview_classes()) {
            let versions = (43..=72).flat_map(|major| [0, 3, 65535].map(|minor| (major, minor)));
            // Up to JDK 13, version 45.0 has a layout of its own, which no released compiler wrote.
            let versions = versions.filter(|&version| version != (45, 0));
            let cases = versions.map(|(major, minor)| {
                ("Flows$A", format!("{major}.{minor}"), with_version(&class, major, minor))
            });
            compare(jdk, preview, cases.collect(), &mut differences);
        }
    }
    differences.assert_none();
}

#[test]
fn damaged_classes_fail_in_the_jvms_words() {
    let mut differences = Differences::default();
    for jdk in JDKS.iter() {
        let mut originals = vec![("Sample", jdk.class("Sample")), ("Sample$Api", jdk.class("Sample$Api"))];
        originals.push(("Sample$1", jdk.class("Sample$1")));
        originals.push(("Sample$1", with_version(&jdk.class("Sample$1"), 48, 0)));
        if jdk.release.0 >= 17 {
            originals.extend(["Modern", "Modern$Point"].map(|name| (name, jdk.class(name))));
        }
        let mut cases = Vec::new();
        for (name, bytes) in &originals {
            cases.push((*name, "intact".into(), bytes.clone()));
            cases.push((*name, "extended".into(), [bytes, &[0][..]].concat()));
            for length in [0, 7, 9, 10, 40, bytes.len() - 1] {
                cases.push((*name, format!("cut at {length}"), bytes[..length].to_vec()));
            }
            // HotSpot can read past the end of a file that is cut elsewhere, and JDK 8 can crash on damage.
            let damaged =
                mutants(bytes, 0, 600).filter(|(_, mutant)| jdk.is_modular() && mutant.len() >= bytes.len());
            cases.extend(damaged.map(|(change, mutant)| (*name, format!("v{} {change}", bytes[7]), mutant)));
        }
        compare(jdk, false, cases, &mut differences);
    }
    differences.assert_none();
}
