//! Artifacts as targets, `diff` as a gate, and the reports and options of a team.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod built;
mod gate;
mod plans;
mod reports;
mod scripts;
mod team;

use std::sync::LazyLock;

use support::{Files, Output, Project, newest_jdk};

const MAIN: &str = "package shop;\n\npublic class Main {\n    public static void main(String[] args) {\n        System.out.println();\n        lib.Util.help();\n    }\n}";

/// `shop.Main`, which calls `lib.Util.help` in its line 6, and the library that has that method.
static CLASSES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let project = Project::new();
    project
        .write("Main.java", MAIN)
        .write("Util.java", "package lib; public class Util { public static void help() {} }")
        .build("javac --release 8 -d . Main.java Util.java");
    ["shop/Main.class", "lib/Util.class"].map(|path| std::fs::read(project.path(path)).unwrap())
});

fn app(headers: &str) -> Files {
    Files::new().manifest(headers).file("shop/Main.class", CLASSES[0].clone())
}

fn library(is_sound: bool) -> Files {
    if is_sound {
        Files::new().file("lib/Util.class", CLASSES[1].clone())
    } else {
        Files::classes("lib.Util")
    }
}

/// The words, on the newest JDK.
fn on_jdk(project: &Project, words: &str) -> Output {
    project.bootlayer(&format!("--jdk {} {words}", newest_jdk().home.display()))
}

#[track_caller]
fn assert_refused(output: Output, reason: &str) {
    assert!(output.status == Some(2) && output.says(reason), "{output}");
}
