//! White-box tests with real JUnit 5 and TestNG, launched as build tools do and as people first try.

use crate::judge::Judged;
use crate::support::Project;

const JUNIT: [&str; 11] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-platform-commons",
    "junit-platform-console",
    "junit-platform-engine",
    "junit-platform-launcher",
    "junit-platform-reporting",
    "opentest4j",
    "opentest4j-reporting-events",
    "opentest4j-reporting-schema",
    "apiguardian-api",
];
const CONSOLE: &str = "org.junit.platform.console.ConsoleLauncher";
const SELECTION: &str = "--disable-banner -c shop.PriceTest";

/// The module `shop` in `classes/`, its test in `tests/`, and Debian's JUnit in `junit/`.
fn project() -> Project {
    let project = Project::new();
    for name in JUNIT.into_iter().chain(["picocli"]) {
        let jar = std::fs::read(format!("/usr/share/java/{name}.jar")).expect("scripts/test installs junit5");
        project.write(&format!("junit/{name}.jar"), jar);
    }
    project.write("main/module-info.java", "module shop {}");
    project.write(
        "main/shop/Price.java",
        "package shop; class Price { static int of(int count) { return 3 * count; } }",
    );
    project.write(
        "test/shop/PriceTest.java",
        "package shop; import org.junit.jupiter.api.*;
         class PriceTest { @Test void triples() { Assertions.assertEquals(6, Price.of(2)); } }",
    );
    project.write("plain/Price.java", "package shop; class Price { static int of(int count) { return 0; } }");
    project.build(
        "javac --release 9 -d classes main/**
         javac --release 9 -nowarn -implicit:none -d tests -cp junit/junit-jupiter-api.jar:junit/opentest4j.jar:junit/apiguardian-api.jar plain/** test/**",
    );
    std::fs::remove_file(project.path("tests/shop/Price.class")).unwrap();
    project
}

#[test]
fn a_naive_launch_on_the_module_path_gets_to_passing_tests_in_one_step() {
    let project = project();
    let line = format!("-p classes:junit --patch-module shop=tests -m MODULE/{CONSOLE} {SELECTION}");
    let console = project
        .java("-p junit --add-modules ALL-MODULE-PATH")
        .run_bootlayer(crate::support::newest_jdk(), &["resolve", "--format", "json"])
        .json();
    let mut modules = console["modules"].as_array().unwrap().iter();
    let console = modules
        .find(|module| module["packages"].to_string().contains("\"org.junit.platform.console\""))
        .unwrap();
    let checked = project
        .java(&line.replace("MODULE", console["name"].as_str().unwrap()))
        .on_releases(11..)
        .gives("patch-module-not-resolved module-not-read");
    let fixed = checked.report["fixed_args"].to_string();
    assert!(fixed.contains("--add-opens") && !fixed.contains("ALL-UNNAMED"), "{fixed}");
    assert!(checked.fixed_run.unwrap().says("1 tests successful"));
}

#[test]
fn the_launch_of_surefire_is_clean_and_needs_each_of_its_options() {
    let project = project();
    let (opens, reads) = ("--add-opens\nshop/shop=ALL-UNNAMED\n", "--add-reads\nshop=ALL-UNNAMED\n");
    let launch = |grants: &str| {
        let args = format!(
            "--module-path\n\"classes\"\n--class-path\n\"tests:junit/*\"\n--patch-module\nshop=\"tests\"\n{grants}--add-modules\nALL-MODULE-PATH\n{CONSOLE}"
        );
        project.write("surefireargs", args).java(&format!("@surefireargs {SELECTION}")).on_releases(11..)
    };
    launch(&[opens, reads].concat()).gives("").unfixed();
    assert!(launch(reads).gives("test-package-not-open").fixed_run.unwrap().says("1 tests successful"));
    assert!(launch(opens).gives("module-not-read").fixed_run.unwrap().says("1 tests successful"));
}

#[test]
fn the_launch_of_gradle_may_name_resources_that_were_never_built() {
    let project = project();
    project.dir("build", crate::support::Files::new());
    let patch = "--patch-module shop=tests:build/resources/test --add-opens shop/shop=ALL-UNNAMED --add-reads shop=ALL-UNNAMED";
    let line = format!(
        "-p classes --add-modules ALL-MODULE-PATH {patch} -cp 'junit/*:build/resources/main' {CONSOLE} {SELECTION}"
    );
    project.java(&line).on_releases(11..).gives("");
}

#[test]
fn testng_is_found_by_its_packages() {
    let project = crate::judge::project();
    project.write(
        "ng/some-name.jar",
        std::fs::read("/usr/share/java/testng.jar").expect("scripts/test installs testng"),
    );
    project.write(
        "test/app/Checks.java",
        "package app; public class Checks { @org.testng.annotations.Test public void works() {} }",
    );
    project.build("javac --release 9 -proc:none -d tests -cp ng/some-name.jar test/**");
    let checked = project
        .java("-p mods:ng --add-modules some.name --patch-module app=tests -m app")
        .gives("test-package-not-open");
    checked.saying("--add-exports app/app=some.name");
}
