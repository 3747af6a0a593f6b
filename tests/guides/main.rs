//! Runs each `$ command` of the README and the guides, and compares what it prints with the lines below it.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use support::process::{bootlayer, command};
use support::{Project, newest_jdk, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each command, with its output. That ends at the next command, or at the first line that is not indented.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut all, mut is_open) = (Vec::<(&str, Vec<&str>)>::new(), false);
    for line in page.lines().filter(|line| !line.is_empty()) {
        if let Some(command) = line.strip_prefix("    $ ") {
            all.push((command, Vec::new()));
            is_open = true;
        } else if let Some(output) = line.strip_prefix("    ").filter(|_| is_open) {
            all.last_mut().unwrap().1.push(output);
        } else {
            is_open = false;
        }
    }
    all
}

/// Without the numbers that differ between machines or updates of the JDK.
fn steady(line: &str) -> String {
    let varies = ["JDK 25", " ms", " ns", " MB", "\tat "].iter().any(|sign| line.contains(sign));
    let words = line
        .split_whitespace()
        .map(|word| word.replace(|c: char| varies && (c.is_ascii_digit() || ".,".contains(c)), ""));
    words.collect::<Vec<_>>().join(" ")
}

/// A line `...` stands for any lines.
fn fits(expected: &[String], printed: &[String]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
#[ignore = "needs JDK 25"]
fn the_examples_print_what_the_pages_show() {
    let guides = Path::new(ROOT).join("docs/guides").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let tools =
        [PathBuf::from(bootlayer().get_program()).parent().unwrap().into(), newest_jdk().home.join("bin")];
    let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(env!("PATH")))).unwrap();
    for page in guides.chain([Path::new(ROOT).join("README.md")]) {
        let (project, text) = (Project::new(), std::fs::read_to_string(&page).unwrap());
        run(command("cp").arg("-r").arg(Path::new(ROOT).join("examples")).arg(project.root())).succeeded();
        assert!(!examples(&text).is_empty(), "{} has no example", page.display());
        for (line, expected) in examples(&text) {
            let mut shell = command("sh");
            shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(project.root());
            let output = run(shell.env("PATH", &path).env("JAVA_HOME", &newest_jdk().home)).stdout;
            let printed = output.replace(project.root().to_str().unwrap(), "$PWD");
            let printed = Vec::from_iter(printed.lines().filter(|line| !line.trim().is_empty()).map(steady));
            let expected = Vec::from_iter(expected.into_iter().map(steady));
            assert!(fits(&expected, &printed), "{}: {line}\n{output}", page.display());
        }
    }
}

#[test]
fn help_explains_every_code() {
    let codes = run(bootlayer().args(["help", "findings"])).succeeded().stdout;
    assert!(codes.lines().count() > 40);
    for code in codes.lines().map(|line| line.split_whitespace().next().unwrap()) {
        let help = run(bootlayer().args(["help", code])).succeeded().stdout;
        assert!(help.starts_with(code) && help.lines().all(|line| !line.trim_end().ends_with(':')), "{help}");
    }
    assert!(run(bootlayer().args(["help", "link"])).succeeded().says("Usage: bootlayer link"));
}
