//! Multi-release jars on each kind of path.

use crate::support::files::MANIFEST;
use crate::support::{Class, Files, Output, Project};

const CLASSES: &str = "p.All p.Base p.V9 p.V11 p.V17 p.V21 p.V99 p.Odd n11.C n21.C META-INF.versions.9.p.V9";

fn layered() -> Files {
    let files = [21, 9, 99, 11, 17].iter().fold(Files::classes("p.All p.Base"), |files, release| {
        files.versioned(release, Files::classes(&format!("p.All p.V{release} n{release}.C")))
    });
    ["7", "09", "x", "11.0"].iter().fold(files, |files, name| files.versioned(name, Files::classes("p.Odd")))
}

#[test]
fn the_highest_version_up_to_the_release_wins() {
    let project = Project::new();
    project.jar("a.jar", layered().manifest("multi-release: TRUE"));
    for options in [
        "-cp a.jar",
        "-p a.jar --add-modules a",
        "-Xbootclasspath/a:a.jar",
        "--patch-module java.sql=a.jar",
        "-Djdk.util.jar.version=11 -cp a.jar",
        "-Djdk.util.jar.version=7 -cp a.jar",
        "-Djdk.util.jar.version=99 -cp a.jar",
        "-Djdk.util.jar.version=11 -p a.jar --add-modules a",
    ] {
        project.java(options).ask(CLASSES).on_every_jdk().agrees();
    }
    project.java("-Djdk.util.jar.enableMultiRelease=false -cp a.jar").ask(CLASSES).boots();
}

#[test]
fn the_attribute_must_say_true_in_a_jars_main_section() {
    let project = Project::new();
    project.dir("folder", layered().manifest("Multi-Release: true"));
    project.java("-cp folder").ask(CLASSES).boots();
    for (name, manifest) in [
        ("false", "Multi-Release: false\n"),
        ("spaced", "Multi-Release: true \n"),
        ("unended", "Multi-Release: true"),
        ("wrapped", "Multi-Release: tr\n ue\n"),
        ("section", "A: b\n\nName: p/\nMulti-Release: true\n"),
    ] {
        project.jar(&format!("{name}.jar"), layered().file(MANIFEST, manifest));
        project.java(&format!("-cp {name}.jar")).ask(CLASSES).on_every_jdk().boots();
    }
}

#[test]
fn the_descriptor_is_versioned_too() {
    let project = Project::new();
    let files = Files::classes("p.C")
        .versioned(9, Files::new().descriptor("nine; exports p"))
        .versioned(17, Files::module("seventeen; exports q").file("res/x.txt", ""));
    project.jar("marked.jar", files.clone().manifest("Multi-Release: true")).jar("unmarked.jar", files);
    for jar in ["marked.jar", "unmarked.jar"] {
        project
            .java(&format!("-p {jar} --add-modules ALL-MODULE-PATH"))
            .ask("p.C q.Api")
            .on_every_jdk()
            .boots();
    }
}

#[test]
fn version_8_counts_on_newer_releases() {
    let project = Project::new();
    let files = Files::classes("p.C").versioned(8, Files::classes("p.C q.C"));
    project.jar("a.jar", files.manifest("Multi-Release: true"));
    project.java("-cp a.jar").ask("p.C q.C").on_every_jdk().boots();
    project.java("-p a.jar --add-modules a").ask("p.C q.C").on_every_jdk().agrees();
}

#[test]
fn a_version_that_is_no_number_fails_at_the_first_jar() {
    let (project, main) = (Project::new(), || Files::new().class(Class::main("p.Main")));
    project.jar("lib/m.jar", main().manifest("Main-Class: p.Main")).dir("classes", main());
    project.dir("exploded/e", Files::module("e"));
    for line in [
        "-cp lib/m.jar p.Main",
        "-cp lib/m.jar:classes p.Main",
        "-cp classes:lib/m.jar p.Main",
        "-jar lib/m.jar",
        "-p lib -cp classes p.Main",
        "-p exploded -cp classes p.Main",
        "--patch-module java.sql=lib/m.jar -cp classes p.Main",
        "--patch-module java.sql=exploded -cp classes p.Main",
    ] {
        let launch = project.java(&format!("-Djdk.util.jar.version=x --dry-run {line}"));
        for jdk in launch.chosen_jdks() {
            let (theirs, ours) = (launch.run_java(jdk, &[]), launch.run_stand_in(jdk, &[]));
            let start = |output: &Output| {
                (
                    output.status,
                    format!("{}{}", output.stdout, output.stderr).lines().take(2).collect::<String>(),
                )
            };
            assert_eq!(start(&ours), start(&theirs), "{line} on {}", jdk.release);
        }
    }
}
