//! A marker in any secret place, under any one typing mistake, appears in no output.

use std::sync::Arc;

use bootlayer::exec::without_secrets;
use bootlayer::finding::baseline::Baseline;
use bootlayer::finding::policy::Policy;
use bootlayer::launch::{Invocation, Variables};
use bootlayer::modules::runtime::Runtime;
use bootlayer::report::TextOptions;
use bootlayer::report::launcher;
use bootlayer::report::resolve::Resolution;
use bootlayer::{Setup, check, link, releases};

use crate::support::{Class, Files, Project, setting};
use crate::{ask, assert_ends};

/// `§` stands for the secret.
const LINES: [&str; 19] = [
    "-Ddb.password=§ -cp out:gone.jar Main",
    "-cp out -Dp=§ Main",
    "-cp out:a.jar -Durl=jdbc:pg://me:§@db/x?a=b,§ app.Main",
    "-Xmx1g -Dp=§== -ea -Dq=§ -jar a.jar",
    "-XX:+UseG1GC -Dssl.key=§ -Xlog:gc -Dq=§ -jar a.jar",
    "-XX:ErrorFile=e.log -Dp=§ -XX:OnError=§ -jar a.jar",
    "-javaagent:agent.jar=§ -jar a.jar",
    "-javaagent:gone.jar=key=§ -cp out Main",
    "-agentlib:x=§ -agentpath:x.so=§ -jar a.jar",
    "-ea -Xrunx:§ -agentlib:jdwp=address=§ -jar a.jar",
    "--add-opens java.base/java.io=ALL-UNNAMED -Dp=§ -jar a.jar",
    "--add-modules m -Dp=§ -p m.jar -Dq=§ -m m/m.Main §",
    "--patch-module m=out -Dp=§ -p m.jar -m m §",
    "-cp out Main §",
    "-cp a.jar app.Main --token § run",
    "-cp out Main -p § -u§",
    "-cp out Main --password=§ @§",
    "-jar a.jar §",
    "-jar a.jar --spring.datasource.password=§ -Dlate=§",
];
const MARKERS: [&str; 3] = ["hunter2", "S3CR3T", "xK9_tQ7wZ"];

fn project() -> Project {
    let project = Project::new();
    let main = |name| Files::new().class(Class::main(name).version(52, 0));
    project.dir("out", main("Main"));
    project.jar("a.jar", main("app.Main").manifest("Main-Class: app.Main"));
    project.jar("agent.jar", Files::classes("Agent").manifest("Premain-Class: Agent"));
    project.jar("m.jar", Files::module("m; main m.Main"));
    project
}

/// The line as it is, and with each one mistake.
fn mistyped(line: &str) -> Vec<String> {
    let mut all = vec![line.to_owned()];
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        all.extend([" ", "\"", "-"].map(|extra| format!("{before}{extra}{c}{after}")));
        let instead: &[&str] = match c {
            '§' => &[],
            '=' => &["", " ", ":"],
            '-' => &["", "\u{2013}"],
            ':' => &["", "=", ";"],
            'D' | 'X' => &["", "d", "x"],
            _ => &[""],
        };
        all.extend(instead.iter().map(|other| format!("{before}{other}{after}")));
    }
    let words: Vec<&str> = line.split(' ').collect();
    for at in 0..words.len() {
        all.push([&words[..at], &words[at + 1..]].concat().join(" "));
        let mut swapped = words.clone();
        swapped.swap(at, at.saturating_sub(1));
        all.push(swapped.join(" "));
    }
    all
}

/// The line on the command line, in an argfile, or with its first words in a variable.
fn invocation(project: &Project, line: &str, place: usize) -> Invocation {
    let words = |text: &str| Invocation::new(text.split(' ').filter(|word| !word.is_empty()));
    match place {
        0 => words(line),
        1 => {
            project.write("args", line);
            Invocation::new(["@args"])
        }
        _ => {
            let target = ["-jar", "-cp", "-p "].iter().filter_map(|word| line.find(word)).min().unwrap_or(0);
            let name = [Variables::LAUNCHER, Variables::FIRST][place % 2];
            let variables = Variables::from_lookup(|asked| (asked == name).then(|| line[..target].into()));
            Invocation { variables, ..words(&line[target..]) }
        }
    }
}

fn all_output(project: &Project, runtime: &Arc<Runtime>, invocation: Invocation) -> String {
    let files = bootlayer::modules::source::Files::new(project.root());
    let simulation = Setup::new(runtime.clone(), files, invocation).simulate();
    let (report, _) = check::report(&simulation, &Policy::default());
    let linked = link::report(&simulation, Default::default(), &Policy::default()).unwrap();
    let printed = launcher::Output::of(&simulation);
    let json = serde_json::json!([
        without_secrets(&report).unwrap(),
        linked,
        report.to_sarif(),
        Baseline::new(String::new(), &report.findings, Default::default()),
        Resolution::of(&simulation).errors,
        simulation.launch.shown_options().collect::<Vec<_>>(),
    ]);
    let text = report.to_text(TextOptions { verbose: true, ..TextOptions::default() });
    format!("{text}{}{}{json}", printed.out.as_str(), printed.err.as_str())
}

#[test]
fn no_typing_mistake_lets_one_out() {
    let (project, mut random) = (project(), fastrand::Rng::with_seed(setting("BOOTLAYER_TEST_SEED", 1)));
    let runtimes = [8, 25, 25].map(|release| Arc::new(releases::built_in(release).unwrap()));
    let mut lines: Vec<String> = LINES.iter().flat_map(|line| mistyped(line)).collect();
    random.shuffle(&mut lines);
    for line in lines.iter().cycle().take(setting("BOOTLAYER_TEST_MISTAKES", 1200) as usize) {
        let (marker, runtime) = (random.choice(MARKERS).unwrap(), random.choice(&runtimes).unwrap());
        let (line, place) = (line.replace('§', marker), random.usize(..4));
        let output = all_output(&project, runtime, invocation(&project, &line, place));
        if let Some(at) = output.find(marker) {
            let around = &output[output.floor_char_boundary(at.saturating_sub(60))..at + marker.len()];
            project.report(format!("JDK {}, place {place}: {line}\n    {around:?}", runtime.release));
        }
    }
}

#[test]
fn a_hidden_word_is_pointed_at_by_its_place() {
    let project = project();
    assert_ends(&ask(&project, "check", "-cp out hunter2"), 1, "the main class <argument-3> is not found");
    assert_ends(&ask(&project, "check", "-cp out com.example.Gone"), 1, "com.example.Gone is not found");
    assert_ends(&ask(&project, "check", "-cp out main"), 1, "fix: write Main");
    project.write("args", "-cp out\n--password=hunter2 Main");
    assert_ends(&ask(&project, "check", "@args"), 1, "Unrecognized option: --password=...");
}

#[test]
fn they_are_shown_on_request() {
    let project = project();
    let line = "-Dp=hunter2 -cp out:gone.jar Main hunter3";
    let fixed = |options: &str| {
        ask(&project, &format!("check --format json {options}"), line).json()["fixed_args"].take()
    };
    assert!(fixed("").is_null());
    for option in ["--show-secrets", "--print-args"] {
        assert_eq!(fixed(option), serde_json::json!(["-Dp=hunter2", "-cp", "out", "Main", "hunter3"]));
    }
    let refused = ask(&project, "check --show-secrets", "--password=hunter2 -cp out hunter3");
    assert!(refused.says("Unrecognized option: --password=hunter2") && refused.says("hunter3"), "{refused}");
    ask(&project, "exec --show-secrets --report r.json", line);
    assert!(std::fs::read_to_string(project.path("r.json")).unwrap().contains("hunter3"));
}
