//! `modularize`, `jlink`, `link --unused` and `bench`, with a real JVM to follow what they say.

use crate::support::process::{command, words};
use crate::support::{Files, Project, newest_jdk, run};

const LAUNCH: &str = "-cp app.jar:fast-native-1.0.jar:more.jar:old-xml.jar:idle.jar app.Main";

/// A jar with an illegal name, one that shares its package, one that the JDK has, and one that nothing uses.
fn project() -> Project {
    let project = Project::new();
    project
        .write("src/lib/A.java", "package lib; public class A { public static int a() { return B.b(); } }");
    project.write("src/lib/B.java", "package lib; class B { static int b() { return 42; } }");
    project.write(
        "src/app/Main.java",
        "package app; public class Main { public static void main(String[] args) {
            System.out.println(lib.A.a() + \" \" + new java.sql.Date(0).getTime() + \" \" + Main.class.getModule().isNamed()); } }",
    );
    project.build(
        "javac --release 9 -d out src/**
         jar cf app.jar -C out app
         jar cf fast-native-1.0.jar -C out lib/A.class
         jar cf more.jar -C out lib/B.class",
    );
    project
        .jar("old-xml.jar", Files::classes("org.w3c.dom.Node"))
        .jar("idle.jar", Files::classes("idle.Idle"));
    project
}

fn java(project: &Project, line: &str) -> String {
    run(command(newest_jdk().tool("java")).current_dir(project.root()).args(words(line))).succeeded().stdout
}

#[test]
fn a_plan_runs_and_never_overwrites_what_was_edited() {
    let (project, line) = (project(), format!("modularize --write plan --format json -- {LAUNCH}"));
    let plan = project.bootlayer(&line).succeeded().json();
    let places = Vec::from_iter(plan["jars"].as_array().unwrap().iter().map(|jar| &jar["place"]));
    assert_eq!(places, ["module-path", "patch", "module-path", "dropped", "module-path"]);
    assert_eq!(java(&project, "@plan/java.args"), "42 0 true\n");
    let descriptor = std::fs::read_to_string(project.path("plan/src/app/module-info.java")).unwrap();
    assert!(descriptor.contains("requires java.sql;"), "{descriptor}");

    project.bootlayer(&line).succeeded();
    project.write("plan/java.args", "mine");
    assert_eq!(project.bootlayer(&line).status, Some(2));
    assert_eq!(std::fs::read(project.path("plan/java.args")).unwrap(), b"mine");
}

#[test]
fn the_modules_for_jlink_are_enough() {
    let project = project();
    let plan = project.bootlayer(&format!("jlink --format json -- {LAUNCH}")).succeeded().json();
    let modules = plan["args"][1].as_str().unwrap();
    assert!(!modules.contains("java.desktop"), "{modules}");
    assert_eq!(java(&project, &format!("--limit-modules {modules} {LAUNCH}")), "42 0 false\n");
}

#[test]
fn unused_jars_and_options_are_named() {
    let line = "link --unused --format json -- --add-opens java.base/java.nio=ALL-UNNAMED \
                -cp app.jar:fast-native-1.0.jar:more.jar:idle.jar app.Main";
    let report = project().bootlayer(line).json();
    let unused = report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == "unused");
    let unused = Vec::from_iter(unused.map(|finding| finding["subject"].as_str().unwrap()));
    assert!(
        unused.len() == 2 && unused.contains(&"idle.jar") && unused.concat().contains("java.nio"),
        "{unused:?}"
    );
}

#[test]
fn bench_counts_and_times_the_look_ups_of_a_start_up() {
    let project = project();
    java(&project, &format!("-Xlog:class+load:file=classes.log {LAUNCH}"));
    let output = project.bootlayer(&format!("bench --class-log classes.log --jvm -- {LAUNCH}")).succeeded();
    // The three classes lie in the first, the second and the third jar.
    assert!(output.says("6, or 2.0 for each class") && output.says(" ms"), "{}", output.stdout);
}
