//! The checks on a resolved graph, and the order in which the JVM makes them.

use crate::module_project;
use crate::support::compare::rows;
use crate::support::{Files, Project, newest_jdk};

const EVERYTHING: &str = "-p mods --add-modules ALL-MODULE-PATH";

#[test]
fn cycles() {
    let cycle = ["a; requires b", "b; requires c", "c; requires static a"];
    module_project(&cycle).java("-p mods --add-modules a").on_every_jdk().fails_with("Cycle detected");
    module_project(&cycle).java("-p mods --add-modules b").boots();
}

#[test]
fn a_package_has_one_supplier() {
    let two = ["app; requires a; requires b", "a; exports p", "b; exports p to app"];
    module_project(&two).java(EVERYTHING).fails_with("export package p to module app");
    let own = ["app; requires a; packages p", "a; exports p"];
    module_project(&own)
        .java(EVERYTHING)
        .fails_with("Module app contains package p, module a exports package p");
    let jdk = ["app; packages java.util"];
    module_project(&jdk).java(EVERYTHING).fails_with("module java.base exports package java.util to app");
}

#[test]
fn automatic_modules_clash_with_everything() {
    let project = Project::new();
    project.jar("mods/a.jar", Files::classes("p.A")).jar("mods/b.jar", Files::classes("p.B"));
    project
        .jar("xml.jar", Files::classes("org.w3c.dom.Node"))
        .jar("internal.jar", Files::classes("sun.launcher.X"));
    project.java(EVERYTHING).with_rival_faults().fails_with("contains package p");
    project
        .java("-p xml.jar --add-modules xml")
        .fails_with("module java.xml exports package org.w3c.dom to xml");
    project.java("-p xml.jar --add-modules xml --limit-modules java.base").ask("org.w3c.dom.Node").boots();
    project.java("-p internal.jar --add-modules internal").fails_with("Package sun.launcher in both");
}

#[test]
fn a_service_must_be_visible() {
    for declaration in [
        "a; uses spi.Api",
        "a; provides spi.Api with a.Impl",
        "a; requires static gone; uses spi.Api",
        "a; requires static spi; provides spi.Api with a.Impl",
    ] {
        let project = module_project(&[declaration, "spi; exports spi"]);
        project.java(&format!("-p mods --add-modules a -Dis='{declaration}'")).on_every_jdk().agrees();
    }
}

#[test]
fn a_package_has_one_module_even_if_concealed() {
    module_project(&["a; packages p", "b; exports p"])
        .java(EVERYTHING)
        .fails_with("Package p in both module");
    let project = module_project(&["a; packages javax.sql"]);
    project.java(EVERYTHING).fails_with("Package javax.sql in both module");
}

#[test]
fn java_packages_are_prohibited() {
    module_project(&["a; exports java.mine"])
        .java(EVERYTHING)
        .on_every_jdk()
        .fails_with("prohibited package name");
    module_project(&["a; exports java"]).java(EVERYTHING).on_every_jdk().agrees();
    module_project(&["java.mine; exports javax.mine; exports javafoo"]).java(EVERYTHING).boots();
}

#[test]
fn only_some_system_modules_can_be_upgraded() {
    let project = module_project(&["java.compiler@99; exports javax.tools", "java.sql; exports javax.sql"]);
    project.jar("mods/java.logging.jar", Files::module("java.logging"));
    project.jar("auto/java.compiler.jar", Files::classes("javax.tools.Api"));
    let upgrade =
        |path: &str, options: &str| project.java(&format!("--upgrade-module-path {path} {options}"));
    let compiler = "javax.tools.Api javax.tools.Tool";
    upgrade("mods/java.compiler.jar", "--limit-modules java.compiler").ask(compiler).on_every_jdk().boots();
    upgrade("auto", "--limit-modules java.compiler").ask(compiler).boots();
    upgrade("mods/java.sql.jar", "--limit-modules java.sql").on_every_jdk().agrees();
    upgrade("mods/java.logging.jar", "--limit-modules java.logging")
        .on_every_jdk()
        .fails_with("java.logging");
    upgrade("mods/java.sql.jar", "--limit-modules java.base").boots();
}

#[test]
fn recorded_hashes_tie_modules_together() {
    let project = Project::new();
    project
        .dir("lib", Files::module("lib; exports lib"))
        .jar("mods/app.jar", Files::module("app; requires lib"));
    project.build("jar --create --file lib.jar --module-path mods --hash-modules app -C lib .");
    project.jar("rebuilt/app.jar", Files::module("app@2; requires lib"));
    project.dir("exploded", Files::module("app; requires lib"));
    // JDK 9 hashes a jar in another way than the later release that recorded the hash.
    project.java("-p mods:lib.jar --add-modules app").on_every_jdk().agrees();
    project.java("-p rebuilt:lib.jar --add-modules app").fails_with("recorded in lib");
    project
        .java("-p exploded:lib.jar --add-modules app")
        .fails_with("Unable to compute the hash of module app");
    project.java("-p mods:lib.jar --add-modules app --patch-module app=exploded").on_releases(11..).boots();
}

/// One fault of each step, in the JVM's order.
const FAULTS: [(&[&str], &str); 5] = [
    (&["needy; requires gone"], "Module gone not found"),
    (&["hen; requires egg", "egg; requires hen"], "Cycle detected"),
    (&["blind; uses s.S"], "does not read a module that exports s"),
    (&["left; packages p", "right; packages p"], "Package p in both"),
    (&["bold; packages java.bold"], "prohibited package name"),
];

#[test]
fn the_earliest_step_gives_the_first_error() {
    for first in 0..FAULTS.len() - 1 {
        let declarations =
            Vec::from_iter(FAULTS[first..].iter().flat_map(|(modules, _)| modules.iter().copied()));
        module_project(&declarations).java(EVERYTHING).fails_with(FAULTS[first].1);
    }
}

#[test]
fn every_fault_is_reported_at_once() {
    let project = module_project(&FAULTS.map(|(modules, _)| modules).concat());
    let report =
        project.java(EVERYTHING).run_bootlayer(newest_jdk(), &["resolve", "--format", "json"]).json();
    for (_, words) in FAULTS {
        let has_it = rows(&report["errors"]).iter().any(|error| error["message"].to_string().contains(words));
        assert!(has_it, "no {words:?} in {}", report["errors"]);
    }
}
