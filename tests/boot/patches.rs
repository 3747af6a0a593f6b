//! `--patch-module`.

use crate::module_project;
use crate::support::{Class, Files, Project};

const APP: &str = "-p mods -m app";

fn project() -> Project {
    let project =
        module_project(&["app; requires lib; main app.Main", "lib; exports lib", "idle; exports idle"]);
    project.jar("one.jar", Files::classes("lib.Api lib.One fresh.C Top").file("data/x.txt", ""));
    project
        .dir("two", Files::classes("lib.Api lib.Two more.C Top").file("conf/x.txt", "").file("hid/.x", ""));
    project
}

#[test]
fn elements_are_searched_in_order_before_the_module() {
    let project = project();
    for path in ["one.jar:two", "gone:gone.jar:two:one.jar", "$ROOT/two/", "one.jar::"] {
        let launch = project.java(&format!("--patch-module lib={path} {APP}"));
        launch.ask("lib.Api lib.One lib.Two fresh.C more.C Top").on_every_jdk().starts();
    }
    project.java(&format!("--patch-module=lib=* {APP}")).ask("lib.Api").starts();
}

#[test]
fn system_modules_of_every_loader_can_be_patched() {
    let project = Project::new();
    project.jar("base.jar", Files::classes("java.util.zip.Adler32 java.lang.Mine java.fresh.C"));
    project.dir("base", Files::classes("java.util.Timer other.C"));
    project.dir("log", Files::classes("java.util.logging.Level log.C"));
    project.dir("sql", Files::classes("java.sql.Date java.sql.Mine java.sql.sub.C"));
    project.jar("javac.jar", Files::classes("com.sun.tools.javac.Main tool.C"));
    let patches = "java.base=base.jar:base java.logging=log java.sql=sql jdk.compiler=javac.jar";
    let options: String = patches.split(' ').map(|patch| format!(" --patch-module {patch}")).collect();
    project
        .java(&options)
        .ask("java.util.zip.Adler32 java.lang.Mine java.fresh.C java.util.Timer other.C java.util.Vector")
        .ask("java.util.logging.Level log.C java.sql.Date java.sql.Mine java.sql.sub.C java.sql.Array")
        .ask("com.sun.tools.javac.Main tool.C")
        .on_every_jdk()
        .boots();
}

#[test]
fn new_packages_take_part_in_the_checks() {
    let project = project();
    project.dir("clash", Files::new().file("app/x.txt", "")).dir("bold", Files::classes("java.bold.C"));
    project.dir("sql", Files::classes("javax.sql.C")).jar("mods/auto.jar", Files::classes("auto.C"));
    project.java(&format!("--patch-module lib=clash {APP}")).fails_with("Package app in both");
    project.java(&format!("--patch-module app=two {APP}")).fails_with("Module app contains package lib");
    project.java(&format!("--patch-module lib=bold {APP}")).fails_with("prohibited package name");
    project.java("--patch-module java.xml=sql").on_every_jdk().agrees();
    project.java("-p mods --add-modules auto --patch-module auto=two").ask("more.C").on_every_jdk().boots();
    project.java(&format!("--patch-module lib=two --add-exports lib/more=app {APP}")).starts();
}

#[test]
fn a_patch_has_no_descriptor_and_no_class_path() {
    let project = project();
    let files = Files::module("lib; requires gone; exports fresh").manifest("Class-Path: one.jar");
    project.jar("full.jar", files.clone()).dir("full", files);
    for path in ["full.jar", "full"] {
        let launch = project.java(&format!("--patch-module lib={path} {APP}")).ask("fresh.Api lib.One");
        launch.boots_saying("module-info.class ignored in patch");
    }
}

#[test]
fn a_patch_does_not_make_a_root() {
    let project = project();
    project
        .java(&format!("--patch-module idle=two {APP}"))
        .ask("more.C")
        .boots_saying("Unknown module: idle");
    project.java("--patch-module nope=two").ask("more.C").boots_saying("Unknown module: nope");
}

#[test]
fn a_patch_may_supply_the_main_class() {
    let project = project();
    project.dir("tests", Files::new().class(Class::main("app.test.Run")));
    project.java("--patch-module app=tests -p mods -m app/app.test.Run").starts();
}

#[test]
fn malformed_and_repeated_patches_are_fatal() {
    let project = project();
    project.write("text.jar", "not a zip");
    project
        .java("--patch-module lib=two --patch-module lib=one.jar")
        .fails_with("lib specified more than once");
    project.java("--patch-module java.base=two --patch-module java.base=two").fails_with("more than once");
    for patch in
        ["lib", "lib=", "=two", "lib=text.jar", "idle=text.jar", "java.base=text.jar", "nope=text.jar"]
    {
        project.java(&format!("--patch-module {patch} {APP}")).on_every_jdk().agrees();
    }
}
