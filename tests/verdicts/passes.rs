//! A pass means that it was checked.

use std::fs;

use crate::support::process::command;
use crate::support::{Class, Files, Project, newest_jdk, run};
use crate::{ask, assert_ends, compile, java, main_class, run_java};

#[test]
fn a_baseline_hides_no_fault_that_is_new_or_surer() {
    let project = Project::new();
    let build = |body: &str| {
        let whole = "Lib: public class Lib { static void one() {} static void two() {} }";
        compile(&project, &[&main_class(body), whole]);
        project.dir("out", Files::new().class(Class::new("Lib")));
    };
    let gate = || ask(&project, "link --baseline known.json --deny warnings", "-cp out M");
    build("if (a.length > 0) Lib.one();");
    ask(&project, "link --deny warnings --write-baseline known.json", "-cp out M").succeeded();
    assert_ends(&gate(), 0, "1 allowed");
    build("if (a.length > 0) Lib.one(); if (a.length > 1) Lib.two();");
    assert_ends(&gate(), 1, "new, or surer than in the baseline: void Lib.two()");
    build("Lib.one();");
    assert_ends(&gate(), 1, "every run throws");
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let project = Project::new();
    let path: Vec<String> = (0..1000).map(|number| format!("gone{number}.jar")).collect();
    for options in [&["check", "--verbose"][..], &["check", "--format=json"], &["which", "a.B"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut bootlayer = crate::support::bootlayer();
        bootlayer
            .args(options)
            .args(["--", &java(), "-cp", &path.join(":"), "M"])
            .current_dir(project.root());
        let status = bootlayer.stderr(writer.try_clone().unwrap()).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(1), "{options:?}");
    }
}

#[test]
fn link_refuses_a_launch_without_classes() {
    let project = Project::new();
    project.dir("target/classes", Files::classes("a.A"));
    for (options, line) in [("", ""), ("", "-cp target"), ("--print-module-deps", "-cp gone")] {
        assert_ends(&ask(&project, &format!("link {options}"), line), 2, "there is no class to link");
    }
    assert_ends(&ask(&project, "link", "-cp target/classes"), 0, "1 class linked");
}

#[test]
fn explain_denies_only_what_it_has_simulated() {
    let project = Project::new();
    project.dir("out", Files::classes("a.B").class(Class::main("M")));
    let explain = |log: &str| ask(project.write("log", log), "explain log", "-cp out M");
    for log in [
        "java.lang.ClassCastException: class a.B cannot be cast to class M\n\tat M.main(M.java:1)",
        "java.lang.UnsupportedOperationException\n\tat M.main(M.java:1)",
        "java.lang.NoClassDefFoundError: Could not initialize class a.B",
        "java.lang.NoSuchMethodException: a.B.run()",
        "java.lang.NoSuchMethodError: 'void a.B.run()'",
        "java.lang.ClassNotFoundException: a.B\n\tat java.base/java.net.URLClassLoader.findClass(URLClassLoader.java:1)",
        "java.lang.NoClassDefFoundError: a/B\n\tat plugin.Other.run(Other.java:1)",
        "Error occurred during initialization of VM\nCould not reserve enough space for object heap",
    ] {
        assert_ends(&explain(log), 2, "can't tell");
    }
    assert_ends(&explain("java.lang.NoClassDefFoundError: a/B\n\tat M.main(M.java:1)"), 0, "would not throw");
    assert_ends(&explain("Error: Could not find or load main class M"), 0, "would not throw");
}

#[test]
fn a_provider_that_cannot_be_made_is_reported() {
    let project = Project::new();
    compile(
        &project,
        &[
            &main_class("for (Runnable one : java.util.ServiceLoader.load(Runnable.class)) {}"),
            "Sound: public class Sound implements Runnable { public void run() {} }",
            "Other: public class Other {}",
            "Partial: public abstract class Partial implements Runnable {}",
            "Closed: public class Closed implements Runnable { Closed() {} public void run() {} }",
            "Hidden: class Hidden implements Runnable { public Hidden() {} public void run() {} }",
        ],
    );
    for provider in ["Sound", "Other", "Partial", "Closed", "Hidden"] {
        project.dir("out", Files::new().service("java.lang.Runnable", provider));
        let throws = run_java(&project, "-cp out M").says("ServiceConfigurationError");
        assert_eq!(throws, provider != "Sound");
        for command in ["check", "link"] {
            let output = ask(&project, &format!("{command} --deny warnings"), "-cp out M");
            assert_ends(&output, throws.into(), if throws { "1 error" } else { "nothing to report" });
        }
    }
}

#[test]
fn a_fixed_line_has_the_fixes_of_both_commands_and_breaks_nothing() {
    let project = Project::new();
    project.write(
        "s/javax/sql/Extra.java",
        "package javax.sql; public class Extra { public static void go() {} }",
    );
    project.write(
        "s/app/M.java",
        "package app; public class M { public static void main(String[] a) throws Exception {
        if (a.length == 0) javax.sql.Extra.go(); else new java.sql.Date(0);
        if (a.length > 1) String.class.getDeclaredField(\"value\").setAccessible(true); } }",
    );
    project.build("javac -nowarn --release 8 -d out s/**\n jar cf app.jar -C out app");
    fs::remove_dir_all(project.path("out/app")).unwrap();
    project.jar(
        "pad.jar",
        Files {
            entries: (0..3100)
                .map(|number| Class::new(&format!("pad.P{number}")))
                .map(|class| (class.entry(), class.bytes()))
                .collect(),
        },
    );
    let line = "-p app.jar -cp out:pad.jar:gone.jar -m app/app.M";
    run_java(&project, line).succeeded();
    for name in ["check", "link"] {
        let report = ask(&project, &format!("{name} --format json"), line).json();
        let fixed: Vec<&str> =
            report["fixed_args"].as_array().into_iter().flatten().filter_map(|word| word.as_str()).collect();
        if !fixed.is_empty() {
            run(command(newest_jdk().tool("java")).args(&fixed).current_dir(project.root())).succeeded();
        }
        assert!(
            name == "check" || fixed.contains(&"--add-opens") && !fixed.concat().contains("gone.jar"),
            "{fixed:?}"
        );
    }
}

#[test]
fn a_directory_of_reports_is_replayed_launch_by_launch() {
    let project = Project::new();
    project.dir("out", Files::new().class(Class::main("Main")));
    let replay = |command: &str| project.bootlayer(&format!("{command} --replay runs"));
    ask(&project, "exec --report runs/", "-version");
    assert_ends(&replay("check"), 2, "no report of a launch with a main class");
    for line in ["-cp out Main one", "-cp out Main two"] {
        ask(&project, "exec --report runs/", line);
    }
    assert_ends(&replay("check"), 0, "1 distinct launch, 0 with errors");
    assert_ends(&replay("which Main"), 0, "Main: out");
    ask(&project, "exec --report runs/", "-cp out Absent");
    for command in ["check", "link"] {
        assert_ends(&replay(command), 1, "2 distinct launches, 1 with errors");
        let json = replay(&format!("{command} --format json")).json();
        assert_eq!((&json["starts"], json["launches"].as_array().unwrap().len()), (&false.into(), 2));
        assert_eq!(json["findings"][0]["code"], "main-class-not-found");
        assert_eq!(
            replay(&format!("{command} --format sarif")).json()["runs"][0]["results"][0]["ruleId"],
            "main-class-not-found"
        );
    }
    assert_ends(&replay("resolve"), 2, "takes one launch");
}
