//! What a verdict may rest on: no false error, no false pass, and no secret in a report.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod errors;
mod machines;
mod passes;
mod secrets;
mod stored;

use support::{Output, Project, newest_jdk};

/// Compiles sources, given as `Name: text`, into `out` for every JDK.
fn compile(project: &Project, sources: &[&str]) {
    for (name, text) in sources.iter().map(|source| source.split_once(": ").unwrap()) {
        project.write(&format!("s/{name}.java"), text);
    }
    project.build("javac -nowarn --release 8 -d out s/**");
}

/// The source of the main class `M`.
fn main_class(body: &str) -> String {
    format!("M: public class M {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

fn java() -> String {
    newest_jdk().tool("java").display().to_string()
}

/// Runs a line on the newest JDK.
fn run_java(project: &Project, line: &str) -> Output {
    project.java(line).run_java(newest_jdk(), &[])
}

/// Runs a command of bootlayer's on a line for the newest JDK.
fn ask(project: &Project, command: &str, line: &str) -> Output {
    project.bootlayer(&format!("{command} -- {} {line}", java()))
}

#[track_caller]
fn assert_ends(output: &Output, status: i32, words: &str) {
    assert!(output.status == Some(status) && output.says(words), "wanted {status} and `{words}`: {output}");
}
