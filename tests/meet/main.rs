//! `exec`, `shim`, `record`, `--pid`, `--replay` and `diff`, with real JVMs.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod diff;
mod exec;
#[cfg(target_os = "linux")]
mod pid;
mod record;
mod reports;
mod shim;

use std::fs::File;
use std::process::Command;
use std::sync::LazyLock;

use support::process::QUICK_START;
use support::{Files, Output, Project, newest_jdk, run};

/// A project with `echo.jar`, whose main class `Echo` prints all that it was given, and exits with 7.
fn echo_project() -> Project {
    static CLASS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let project = Project::new();
        project.write("Echo.java", include_str!("Echo.java")).build("javac --release 8 Echo.java");
        std::fs::read(project.path("Echo.class")).unwrap()
    });
    let project = Project::new();
    project.jar("echo.jar", Files::new().manifest("Main-Class: Echo").file("Echo.class", CLASS.clone()));
    project
}

fn java() -> String {
    newest_jdk().tool("java").to_str().unwrap().into()
}

/// Runs `Echo` through a program that stands for `java`, with awkward arguments, variables and input.
fn echo(project: &Project, java: &mut Command) -> Output {
    let input = File::open(project.write("input", "one\ntwo\n").path("input")).unwrap();
    java.args(QUICK_START).args(["-jar", "echo.jar", "", "a b", "--help", "$HOME", "--", "*"]);
    run(java.env("not.a-shell.name", "kept").env_remove("PWD").current_dir(project.root()).stdin(input))
}

#[track_caller]
fn assert_same_run(ours: &Output, theirs: &Output) {
    assert!(
        theirs.status == Some(7) && theirs.says("two") && theirs.says("not.a-shell.name=kept"),
        "{theirs}"
    );
    assert_eq!((ours.status, &ours.stderr), (theirs.status, &theirs.stderr));
    assert!(ours.stdout == theirs.stdout, "the output differs");
}
