//! What an installed binary offers: help, completions, man pages, and good manners in a pipeline.

#[path = "../support/mod.rs"]
mod support;

mod layout;

use support::{Project, bootlayer, newest_jdk, run};

/// Every command and subcommand, as its words, with its help.
fn commands() -> Vec<(Vec<String>, String)> {
    let (mut pending, mut found) = (vec![Vec::<String>::new()], Vec::new());
    while let Some(words) = pending.pop() {
        let help = run(bootlayer().arg("help").args(&words)).succeeded().stdout;
        let listed =
            help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        for row in listed.filter(|line| !line.starts_with("   ") && !line.starts_with("  help")) {
            let (name, summary) =
                row.trim().split_once(' ').unwrap_or_else(|| panic!("{row} has no summary"));
            assert!(!summary.is_empty());
            pending.push([&words[..], &[name.into()]].concat());
        }
        found.push((words, help));
    }
    assert!(found.len() > 15, "{found:?}");
    found
}

#[test]
fn every_command_has_an_example_and_a_man_page() {
    let project = Project::new();
    project.bootlayer("man --dir man1").succeeded();
    for (words, help) in commands() {
        let example = help.split_once("Example").unwrap_or_else(|| panic!("{words:?} has no example")).1;
        assert!(words.iter().all(|word| example.contains(word)), "{words:?}: {example}");
        let name = words.iter().fold("bootlayer".to_owned(), |name, word| format!("{name}-{word}"));
        let page = std::fs::read_to_string(project.path(&format!("man1/{name}.1"))).unwrap();
        assert!(page.contains("Example"), "{page}");
    }
    assert!(project.bootlayer("man").succeeded().says("bootlayer\\-check(1)"));
}

#[test]
fn completions_know_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(bootlayer().args(["completions", shell])).succeeded();
        assert!(script.says("never-block") && script.says("write-baseline"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let image = newest_jdk().home.join("lib/modules");
    let lines: [&[&str]; 8] = [
        &["--help"],
        &["resolve", "--release=25", "--format=json"],
        &["check", "--release=25", "--format=sarif"],
        &["which", "--release=25", "java.lang.String"],
        &["--release=25", "java", "--list-modules"],
        &["image", "list", image.to_str().unwrap()],
        &["completions", "bash"],
        &["man"],
    ];
    for line in lines {
        let (_, writer) = std::io::pipe().unwrap();
        let output = bootlayer().args(line).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(0), ""),
            "{line:?}"
        );
    }
}
