//! `Descriptor::read` and names against `java.lang.module`.

use bootlayer_jimage::Image;
use bootlayer_modules::classfile::{ClassFile, Throwable};
use bootlayer_modules::descriptor::{Descriptor, Grant, Name, names};

use crate::jdk::{Differences, Jdk, modular_jdks};
use crate::mutation::{mutants, with_version};

/// The form in which `ModuleOracle` prints a descriptor.
pub fn describe(result: Result<Descriptor, Throwable>) -> String {
    let module = match result {
        Ok(module) => module,
        Err(error) => return error.to_string(),
    };
    let grant = |verb: &str, grant: &Grant| {
        let mut targets = grant.targets.clone();
        targets.sort();
        format!("{verb} {} {}", grant.package, targets.join(","))
    };
    let mut lines = vec![format!("{:?} {}", module.kind, module.name)];
    lines.extend(module.version.iter().map(|version| format!("version {version}")));
    lines.extend(module.main_class.iter().map(|class| format!("main {class}")));
    lines.extend(module.requires.iter().map(|r| {
        format!("requires {} {} {} {} {}", r.name, r.transitive, r.is_static, r.synthetic, r.mandated)
    }));
    lines.extend(module.exports.iter().map(|exports| grant("exports", exports)));
    lines.extend(module.opens.iter().map(|opens| grant("opens", opens)));
    lines.extend(module.uses.iter().map(|service| format!("uses {service}")));
    lines.extend(module.provides.iter().map(|p| format!("provides {} {}", p.service, p.providers.join(","))));
    lines.extend(module.packages.iter().map(|package| format!("package {package}")));
    lines.sort();
    lines.join("; ")
}

/// Each case is what was done, and a file. Each is read with and without a scan that finds `p`.
fn compare(jdk: &Jdk, cases: Vec<(String, Vec<u8>)>, differences: &mut Differences) {
    let scan = || Ok(vec![Name::from("p")]);
    let questions: Vec<_> = cases
        .iter()
        .flat_map(|(_, bytes)| ["", "p"].map(|found| (found.to_owned(), bytes.clone())))
        .collect();
    for (number, jvm) in jdk.ask("ModuleOracle.read", &[], &questions).iter().enumerate() {
        let (change, bytes) = &cases[number / 2];
        let ours = Descriptor::read(bytes, jdk.release, if number % 2 == 0 { None } else { Some(&scan) });
        // An index to the second half of a long trips the JVM up, where we name the fault.
        if jvm.starts_with("java.lang.NullPointerException") {
            assert!(describe(ours).contains("expected at entry"), "{change}");
        } else {
            differences.compare(jdk, change, jvm, &describe(ours));
        }
    }
}

fn system_descriptors(jdk: &Jdk) -> Vec<(String, Vec<u8>)> {
    let image = Image::open(&jdk.home.join("lib/modules")).unwrap();
    let read = |module: &str| image.find(module, "module-info.class").unwrap().bytes().unwrap().into_owned();
    image.modules().unwrap().into_iter().map(|module| (module.to_owned(), read(module))).collect()
}

/// A descriptor with every kind of clause, and an empty attribute of each name in `extra`.
fn sample(java_base_flags: u16, lists_packages: bool, extra: &[&str]) -> Vec<u8> {
    let words = |values: &[u16]| values.iter().flat_map(|value| value.to_be_bytes()).collect::<Vec<u8>>();
    let (mut pool, mut count) = (Vec::new(), 0u16);
    let mut add = |tag: u8, text: &str| {
        pool.extend([&[1][..], &words(&[text.len() as u16]), text.as_bytes()].concat());
        count += 1;
        if tag != 1 {
            pool.extend([&[tag][..], &words(&[count])].concat());
            count += 1;
        }
        count
    };
    let [this, s, t, x, main] = ["module-info", "p/S", "p/T", "q/X", "p/Main"].map(|name| add(7, name));
    let [m, base, a, b] = ["m", "java.base", "a", "b"].map(|name| add(19, name));
    let [p, q] = ["p", "q"].map(|name| add(20, name));
    let version = add(1, "1.0");
    let clauses: [&[u16]; 6] = [
        &[m, 0, version],
        &[3, base, java_base_flags, version, a, 0x20, 0, b, 0x40, 0],
        &[2, p, 0, 0, q, 0, 2, a, b],
        &[2, p, 0, 2, a, b, q, 0, 0],
        &[2, s, t],
        &[2, s, 2, x, main, t, 1, x],
    ];
    let mut attributes = vec![
        ("Module", clauses.concat()),
        ("ModuleMainClass", vec![main]),
        ("ModuleTarget", vec![version]),
        ("ModuleResolution", vec![9]),
        ("ModuleHashes", vec![version, 1, a, 2, 0xABCD]),
    ];
    attributes.extend(lists_packages.then(|| ("ModulePackages", vec![2, p, q])));
    attributes.extend(extra.iter().map(|&name| (name, Vec::new())));
    let mut rest = vec![0x8000, this, 0, 0, 0, 0, attributes.len() as u16];
    for (name, content) in attributes {
        rest.extend([&[add(1, name), 0, 2 * content.len() as u16][..], &content].concat());
    }
    [words(&[0xCAFE, 0xBABE, 0, 53, count + 1]), pool, words(&rest)].concat()
}

#[test]
fn the_jdks_own_descriptors_read_as_in_the_jvm() {
    let mut differences = Differences::default();
    for jdk in modular_jdks() {
        compare(jdk, system_descriptors(jdk), &mut differences);
    }
    differences.assert_none();
}

#[test]
fn attributes_that_only_the_jdk_reads_are_kept() {
    let module =
        Descriptor::read(&sample(0, true, &[]), bootlayer_modules::release::Release(21), None).unwrap();
    assert!(module.incubating && module.not_resolved_by_default);
    assert_eq!(module.target_platform.as_deref(), Some("1.0"));
    assert_eq!(module.hashes.unwrap().modules, [("a".into(), [0xAB, 0xCD].into())]);
}

#[test]
fn faulty_descriptors_fail_in_the_jvms_words() {
    let attributes = "Code ConstantValue StackMapTable Exceptions BootstrapMethods EnclosingMethod Signature \
        LineNumberTable LocalVariableTable LocalVariableTypeTable RuntimeVisibleParameterAnnotations \
        RuntimeInvisibleParameterAnnotations RuntimeVisibleTypeAnnotations RuntimeInvisibleTypeAnnotations \
        RuntimeVisibleAnnotations Synthetic Deprecated AnnotationDefault MethodParameters InnerClasses SourceFile \
        SourceDebugExtension NestHost NestMembers Record PermittedSubclasses Module ModuleTarget ModuleMainClass";
    let mut differences = Differences::default();
    for jdk in modular_jdks() {
        let mut cases: Vec<_> = attributes
            .split(' ')
            .map(|name| (format!("two of {name}"), sample(0, true, &[name, name])))
            .collect();
        for (major, minor) in (52..=71).flat_map(|major| [0, 1, 65535].map(|minor| (major, minor))) {
            for flags in [0x8000, 0x20, 0x40, 0x60, 0x1000, 0x1020] {
                cases.push((
                    format!("{major}.{minor}, flags {flags:#x}"),
                    with_version(&sample(flags, true, &[]), major, minor),
                ));
            }
        }
        for lists_packages in [true, false] {
            let original = sample(0x8000, lists_packages, &[]);
            assert_eq!(ClassFile::parse(&original).unwrap().name(), "module-info");
            cases.extend(mutants(&original, 0, 1000));
        }
        compare(jdk, cases, &mut differences);
    }
    differences.assert_none();
}

#[test]
fn names_are_judged_as_the_module_system_does() {
    let words = "a a.b a..b .a a. _ a._ __ $ a.1 a1 a-b enum a.int a.var record non-sealed true null goto const \
        strictfp é.ü 日本.語 a€ ¢ ‿ Ⅷ a\u{300} \u{300}a a٣ ٣ a\u{200B} a\u{AD} a² a· 𝒜 a😀 a\u{1} a\u{1C} a\u{85} ª ";
    let questions: Vec<_> = words.split(' ').map(|word| (word.to_owned(), Vec::new())).collect();
    let mut differences = Differences::default();
    for jdk in modular_jdks() {
        for ((word, _), jvm) in questions.iter().zip(jdk.ask("ModuleOracle.name", &[], &questions)) {
            let ours = names::check("module name", word);
            assert_eq!(ours.is_ok(), names::is_qualified_name(word));
            differences.compare(jdk, word, &jvm, &ours.err().unwrap_or_default());
        }
    }
    differences.assert_none();
}
