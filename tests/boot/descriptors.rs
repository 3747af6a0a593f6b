//! Module descriptors that the JVM refuses or tolerates.

use crate::support::descriptor::Descriptor;
use crate::support::{Class, Files, Project};

fn each_is_refused(cases: &[(&str, &str)]) {
    let project = Project::new();
    for (number, (declaration, words)) in cases.iter().enumerate() {
        project.jar(&format!("{number}.jar"), Files::classes("p.C").descriptor(declaration));
        project.java(&format!("-p {number}.jar --add-modules a -Dis='{declaration}'")).fails_with(words);
    }
}

#[test]
fn a_descriptor_may_only_mention_its_own_packages() {
    each_is_refused(&[
        ("a; exports q", "Package q not found in module"),
        ("a; opens q", "Package q not found in module"),
        ("a; main q.Main", "Package q not found in module"),
        ("a; provides java.lang.Runnable with q.Impl", "Package q not found in module"),
        ("a; exports p; packages q", "Package p missing from ModulePackages"),
    ]);
}

#[test]
fn directives_may_not_repeat_or_contradict() {
    each_is_refused(&[
        ("a; requires a", "Dependence on self"),
        ("a; requires java.sql; requires static java.sql", "already declared"),
        ("a; exports p; exports p to b", "already declared"),
        ("a; uses p.C; uses p.C", "already declared"),
        ("open a; opens p", "open module"),
        ("a; uses Top", "in a named package"),
        ("a; provides p.C", "Error reading module"),
        ("a; main Main", "unnamed package"),
    ]);
}

#[test]
fn releases_differ_on_what_a_descriptor_may_say() {
    let project = Project::new();
    let declarations = [
        "a; class-version 52 0",
        "a; class-version 61 0",
        "a; class-version 200 0",
        "a; class-version 65 65535",
        "a; class-version 55 3",
        "a; requires transitive java.base",
        "a; requires transitive java.base; class-version 54 0",
        "a; requires static java.base; class-version 54 0",
        "a; exports p to b b",
    ];
    for (number, declaration) in declarations.iter().enumerate() {
        project.jar(&format!("{number}.jar"), Files::classes("p.C").descriptor(declaration));
        project
            .java(&format!("-p {number}.jar --add-modules a -Dis='{declaration}'"))
            .on_every_jdk()
            .agrees();
    }
}

#[test]
fn a_module_for_another_platform_is_refused() {
    let project = Project::new();
    project.jar("a.jar", Files::module("a; target plan9-mips"));
    project.java("-p a.jar --add-modules a").with_rival_faults().on_every_jdk().agrees();
}

#[test]
fn a_class_file_may_hold_names_that_java_cannot() {
    let project = Project::new();
    project.jar("mods/a.jar", Files::module("my-lib.2@not_a_version"));
    project.jar("mods/b.jar", Files::module("b; exports x.enum; packages x.enum a-b").class("a-b.C"));
    project.java("-p mods --add-modules ALL-MODULE-PATH").ask("x.enum.Api a-b.C").on_every_jdk().boots();
}

#[test]
fn a_damaged_descriptor_is_fatal() {
    let project = Project::new();
    let whole = Descriptor::parse("a; requires java.sql").bytes();
    for (name, bytes) in [
        ("empty", Vec::new()),
        ("cut", whole[..whole.len() - 5].to_vec()),
        ("source", b"module a {}".to_vec()),
        ("class", Class::new("module-info").version(53, 0).bytes()),
        ("padded", [&whole[..], b"\n"].concat()),
    ] {
        project.jar(&format!("{name}.jar"), Files::new().file("module-info.class", bytes));
        project.java(&format!("-p {name}.jar --add-modules a")).agrees();
    }
}
