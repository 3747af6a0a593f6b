//! Plain jars on the module path.

use crate::module_project;
use crate::support::files::MANIFEST;
use crate::support::{Files, Project};

const EVERYTHING: &str = "-p mods --add-modules ALL-MODULE-PATH";

#[test]
fn names_and_versions_come_from_the_file() {
    let project = Project::new();
    let names = "plain a-b-1.2.3-SNAPSHOT c__d..e-2 f-1.0- g-x1-2.0 -h- i-1. j-1.0+build.5 k-2.0-3 log4j-1.2-api-2.17 \
                 Upper-01.002 l-1.0.Final m-1.0-+ né-1 o$p var-1 module-1.0_2 q-1..2 r-1.0+ s.jar";
    for (number, name) in names.split_whitespace().enumerate() {
        project.jar(&format!("mods/{name}.jar"), Files::classes(&format!("p{number}.C")));
    }
    project.jar("mods/x_2.13-4.0.jar", Files::new().manifest("Automatic-Module-Name: org.exam\n ple.é$_"));
    project.java(EVERYTHING).on_every_jdk().boots();
}

#[test]
fn a_name_must_be_one_that_java_allows() {
    let project = Project::new();
    for name in ["foo_2.13-1.0", "native-lib", "1st", "---", "a-true", "a-1x", "jsp-api.2"] {
        project.jar(&format!("lib/{name}.jar"), Files::classes("p.C"));
        project.java(&format!("-p lib/{name}.jar")).fails_with("Unable to derive module descriptor");
    }
    for (number, name) in ["my-lib", "a.default", "", "a..b", "a.b ", "_"].iter().enumerate() {
        project
            .jar(&format!("n{number}.jar"), Files::new().manifest(&format!("Automatic-Module-Name: {name}")));
        project.java(&format!("-p n{number}.jar")).fails_with("Unable to derive module descriptor");
    }
}

#[test]
fn only_classes_make_packages() {
    let project = Project::new();
    let files = Files::classes("p.C p.enum.C a-b.C META-INF.x.C BOOT-INF.classes.q.C").file("res/x.txt", "");
    project.jar("mods/a.jar", files.file("sub/module-info.class", "").manifest("Class-Path: ../b.jar"));
    project.jar("b.jar", Files::classes("b.B")).jar("top.jar", Files::classes("Top"));
    project.jar("mods/nothing.jar", Files::new());
    project.java(EVERYTHING).ask("p.C p.enum.C a-b.C b.B").on_every_jdk().boots();
    project.java("-p top.jar").fails_with("Top.class found in top-level directory");
}

#[test]
fn service_files_become_provides() {
    let project = Project::new();
    let driver = |providers| Files::classes("p.C").service("java.sql.Driver", providers);
    for (name, files) in [
        ("comments", driver("# note\r\n p.C # why\r\n\r\np.Absent\np.C")),
        ("empty", driver("# nothing\n")),
        ("elsewhere", driver("q.C\n")),
        ("unnamed", driver("C\n")),
        ("illegal", driver("p.C p.D\n")),
        ("bom", driver("\u{feff}p.C\n")),
        ("odd", Files::classes("p.C").service("not-a-name", "q.C").service("sub/a.B", "q.C")),
        ("bare", Files::classes("p.C").service("Driver", "p.C")),
        (
            "groovy",
            Files::classes("p.C").service("org.codehaus.groovy.runtime.ExtensionModule", "moduleName=x"),
        ),
    ] {
        project.jar(&format!("{name}.jar"), files);
        project.java(&format!("-p {name}.jar")).ask("p.C").agrees();
    }
    project.java("-p elsewhere.jar").on_every_jdk().fails_with("Provider class q.C not in");
}

#[test]
fn the_manifest_matters_to_an_automatic_module_alone() {
    let project = Project::new();
    let explicit =
        Files::module("b").service("java.sql.Driver", "q.C").manifest("Automatic-Module-Name: x-y");
    project.jar("b.jar", explicit).jar("a.jar", Files::classes("p.C").manifest("Main-Class: q.Main"));
    project.jar("broken.jar", Files::classes("p.C").file(MANIFEST, "oops\n"));
    project.jar("c.jar", Files::module("c; exports c").file(MANIFEST, "oops\n"));
    project.java("-p a.jar:b.jar --add-modules b -m a").on_every_jdk().boots();
    project.java("-p broken.jar").on_every_jdk().agrees();
    project.java("-p c.jar --add-modules c").ask("c.Api").on_every_jdk().agrees();
}

#[test]
fn one_automatic_module_brings_in_all() {
    let project = module_project(&[
        "app; requires one; main app.Main",
        "above; requires passes",
        "passes; requires transitive two",
        "optional; requires static one",
        "idle",
    ]);
    project.jar("mods/one.jar", Files::classes("one.C")).jar("more/two.jar", Files::classes("two.C"));
    project.jar("more/app.jar", Files::classes("shadowed.C"));
    project.java("-p mods:more -m app").ask("one.C two.C shadowed.C").on_every_jdk().starts();
    project.java("-p mods:more --add-modules above,optional").on_every_jdk().boots();
    project.java("-p mods:more --add-modules optional").ask("one.C").boots();
    project.java("-p mods:more --limit-modules java.base --add-modules one").boots();
    project.jar("driver.jar", Files::classes("d.D").service("java.sql.Driver", "d.D"));
    project.java("-p mods:more:driver.jar").ask("one.C d.D").boots();
}
