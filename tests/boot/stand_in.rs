//! `bootlayer java` in place of the launcher's reporting options. Every other test compares `--dry-run`.

use crate::module_project;
use crate::support::{Files, Project};

fn project() -> Project {
    let project = module_project(&[
        "app@1.0; requires static transitive lib; requires auto; uses lib.Api; main app.Main; packages app x.y",
        "lib; exports lib; exports lib.b to app z; opens lib.c; opens lib.d to app; provides lib.Api with b.B a.A",
        "open wide; exports wide; requires transitive java.sql",
    ]);
    let auto = Files::classes("auto.C auto.sub.D").service("java.sql.Driver", "auto.C");
    project.jar("mods/auto-2.1.jar", auto.manifest("Main-Class: auto.C"));
    project.dir("mods/exploded é", Files::module("exploded")).dir("fix", Files::classes("fresh.C"));
    project
}

#[test]
fn list_modules() {
    let project = project();
    for options in [
        "--list-modules",
        "-p mods --list-modules",
        "--list-modules -p mods --limit-modules wide --add-modules exploded",
        "--upgrade-module-path mods/wide.jar --list-modules",
    ] {
        project.java(options).on_every_jdk().prints_the_same();
    }
    project.java("--add-modules nope --list-modules").prints_the_same();
}

#[test]
fn describe_module() {
    let project = project();
    for module in ["java.base", "java.sql", "app", "lib", "auto"] {
        project.java(&format!("-p mods --describe-module {module}")).on_every_jdk().prints_the_same();
    }
    for options in ["-d wide", "--describe-module=exploded", "-d nope", "--patch-module lib=fix -d lib", "-d"]
    {
        project.java(&format!("-p mods {options}")).prints_the_same();
    }
    project.java("--limit-modules java.base -d java.sql").prints_the_same();
}

#[test]
fn validate_modules() {
    let project = project();
    project.jar("shadow/lib.jar", Files::module("lib")).jar("shadow/sql.jar", Files::module("java.sql"));
    project
        .jar("clash/x.jar", Files::classes("wide.C org.w3c.dom.C"))
        .jar("needy.jar", Files::module("n; requires z"));
    project.jar("twice/a-1.jar", Files::classes("a.C")).jar("twice/a-2.jar", Files::classes("a.C"));
    project.jar("bad/native.jar", Files::new()).write("text/a.jar", "not a zip").write("notes.txt", "");
    for path in ["mods", "mods:shadow", "mods:clash", "twice", "bad:text:mods", "needy.jar:gone", "notes.txt"]
    {
        project.java(&format!("-p {path} --validate-modules")).on_every_jdk().prints_the_same();
    }
    project.java("--upgrade-module-path shadow --validate-modules").on_every_jdk().prints_the_same();
    project.java("--validate-modules --add-modules nope").prints_the_same();
}

#[test]
fn show_module_resolution() {
    let project = project();
    for options in ["-p mods -m app", "-p mods --limit-modules wide,app --add-modules lib -m app"] {
        project
            .java(&format!("--show-module-resolution --dry-run {options}"))
            .on_every_jdk()
            .prints_the_same();
    }
    project.java("--show-module-resolution --limit-modules java.logging --list-modules").prints_the_same();
}
