//! Inputs that are huge, deep, looping or changing: each gets an answer or a clear refusal, and never a signal.

#[path = "../support/mod.rs"]
mod support;

use bootlayer::Setup;
use bootlayer::launch::Invocation;
use bootlayer::modules::define::{Cause, Classes};
use bootlayer::modules::loader::LoaderId;
use bootlayer::modules::runtime::Runtime;

use serde_json::Value;
use support::{Class, Files, Output, Project, bootlayer, newest_jdk, run};

const COUNT: usize = 10_000;

fn ask(project: &Project, words: &str, line: &str) -> Output {
    project.bootlayer(&format!("{words} --jdk '{}' -- {line}", newest_jdk().home.display()))
}

#[test]
fn a_chain_of_ten_thousand_modules_resolves_and_its_cycle_is_named() {
    let project = Project::new();
    let link = |from: usize, to: &str| {
        project.dir(&format!("mods/m{from}"), Files::new().descriptor(&format!("m{from}; requires {to}")));
    };
    (1..COUNT).for_each(|index| link(index - 1, &format!("m{index}")));
    link(COUNT - 1, "java.logging");
    let why = ask(&project, &format!("resolve --why m{}", COUNT - 1), "-p mods --add-modules m0").succeeded();
    assert_eq!(why.stdout.lines().count(), COUNT + 1);
    link(COUNT - 1, "m0");
    assert!(ask(&project, "check", "-p mods --add-modules m0").says("error[module-cycle]"));
}

#[test]
fn a_hierarchy_ten_thousand_classes_deep_loads_and_links() {
    let project = Project::new();
    let mut files = Files::new()
        .class(Class::new("deep.C0"))
        .class(Class::main("deep.Main").extends(&format!("deep.C{}", COUNT - 1)));
    let classes = (1..COUNT)
        .map(|index| Class::new(&format!("deep.C{index}")).extends(&format!("deep.C{}", index - 1)));
    files.entries.extend(classes.map(|class| (class.entry(), class.bytes())));
    project.write(
        "deep.jar",
        files.zipped_with(
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        ),
    );
    for command in ["which deep.Main", "check", "link"] {
        ask(&project, command, "-cp deep.jar deep.Main").succeeded();
    }
}

#[test]
fn loops_of_manifests_and_of_links_end() {
    let project = Project::new();
    project.jar(
        "a.jar",
        Files::new().class(Class::main("Main")).manifest("Class-Path: b.jar a.jar again/a.jar"),
    );
    project.jar("b.jar", Files::classes("b.B").manifest("Class-Path: a.jar"));
    project.link("again", ".").link("self.jar", "self.jar");
    for command in ["which b.B", "check", "link"] {
        ask(&project, command, "-cp a.jar:self.jar:. Main").succeeded();
    }
    assert!(ask(&project, "resolve", "-p self.jar").says("Too many levels of symbolic links"));
}

#[test]
fn inputs_past_a_limit_are_refused_by_name() {
    let project = Project::new();
    std::fs::File::create(project.path("huge.args")).unwrap().set_len(1 << 30).unwrap();
    assert!(
        ask(&project, "check", "@huge.args")
            .says("huge.args can't be read: larger than bootlayer's limit of 16 MiB")
    );

    let mut jar = Files::classes("a.A").zipped();
    let record = jar.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    jar[record + 24..record + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    project.write("claims.jar", jar);
    assert!(
        ask(&project, "which a.A", "-cp claims.jar")
            .says("claims.jar can't be read: larger than bootlayer's limit of 256 MiB")
    );
}

#[test]
fn a_jar_that_is_rewritten_during_a_command_is_an_error() {
    let project = Project::new();
    project.jar("a.jar", Files::classes("a.A").class(Class::main("Main")));
    let runtime = Runtime::open(&newest_jdk().home).unwrap().into();
    let files = bootlayer::modules::source::Files::new(project.root());
    let simulation = Setup::new(runtime, files.clone(), Invocation::new(["-cp", "a.jar", "Main"])).simulate();
    let classes = Classes::new(simulation.jvm());
    assert!(simulation.start(&classes).is_ok() && files.rewritten().is_none());
    project.write("a.jar", "");
    let error = classes.for_name(LoaderId::APP, "a.A").unwrap_err();
    assert_eq!(error.cause, Cause::Unreadable("the file changed while it was being read".into()));
    assert_eq!(files.rewritten(), Some(project.path("a.jar")));
}

#[test]
fn output_is_the_same_for_any_number_of_threads() {
    let project = Project::new();
    for index in 0..40 {
        let classes = format!("shared.A p{}.B own{index}.C", index % 7);
        project.jar(
            &format!("lib/j{index}.jar"),
            Files::classes(&classes).class(Class::main(&format!("own{index}.Main")).extends("gone.Base")),
        );
    }
    for line in ["-cp lib/* own0.Main", "-cp lib/*", "-p lib --add-modules ALL-MODULE-PATH"] {
        for name in ["resolve", "check", "link"] {
            let answers = ["1", "2", "7"].map(|threads| -> Value {
                let mut command = bootlayer();
                command.current_dir(project.root()).env("RAYON_NUM_THREADS", threads);
                run(command
                    .args([name, "--format", "json", "--jdk"])
                    .arg(&newest_jdk().home)
                    .arg("--")
                    .args(line.split(' ')))
                .json()
            });
            assert!(answers.iter().all(|answer| *answer == answers[0]), "{name} -- {line}");
        }
    }
}

#[test]
fn control_characters_in_names_cannot_drive_the_terminal() {
    let project = Project::new();
    let name = "a.\u{1b}[2J\u{9b}B";
    project.jar("\u{1b}]0;x.jar", Files::classes(name).class(Class::main("Main").extends(name)));
    project.jar("copy.jar", Files::classes(name));
    for command in [&format!("which '{name}'"), "check --verbose", "link", "resolve --why '\u{1b}'"] {
        for line in ["-cp '\u{1b}]0;x.jar:copy.jar' Main", "-p '\u{1b}]0;x.jar'"] {
            let output = ask(&project, command, line);
            assert!(
                output.status != Some(2) && !output.says("\u{1b}") && !output.says("\u{9b}"),
                "{output:?}"
            );
        }
    }
}
