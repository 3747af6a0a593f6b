//! Runs scenes in `java/Host.java` and in bootlayer, and compares the two line by line.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use bootlayer::launch::Invocation;
use bootlayer::modules::access::{Access, Audience, ModuleOrUnnamed};
use bootlayer::modules::runtime::Runtime;
use bootlayer::modules::source::Files;
use bootlayer::report::loaders::Structure;
use bootlayer::report::question::{Kind, Question, Row};
use bootlayer::{Setup, Simulation};
use tempfile::TempDir;

use crate::scene::Scene;
use crate::support::maven::libraries;
use crate::support::process::{QUICK_START, command, words};
use crate::support::transcript::comparable;
use crate::support::{Jdk, Project, newest_jdk, run};

pub const FELIX: &str = "org.apache.felix:org.apache.felix.framework:7.0.5";
pub const EQUINOX: &str = "org.eclipse.platform:org.eclipse.osgi:3.24.300";
pub const TOMCATS: [&str; 3] = [
    "org.apache.tomcat.embed:tomcat-embed-core:9.0.98",
    "org.apache.tomcat.embed:tomcat-embed-core:10.1.59",
    "org.apache.tomcat.embed:tomcat-embed-core:11.0.24",
];

/// The class path of an artifact from Maven.
pub fn class_path(artifact: &str) -> String {
    format!("{}/*", libraries(&[artifact]).display())
}

/// The compiled `java` directory.
fn host_classes() -> &'static Path {
    static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/layers/java").read_dir().unwrap();
        let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("layers-host");
        let mut javac = command(newest_jdk().tool("javac"));
        javac.args([
            "-source",
            "8",
            "-target",
            "8",
            "-Xlint:all,-options,-path,-classfile",
            "-Werror",
            "-cp",
        ]);
        javac.arg([TOMCATS[0], FELIX].map(class_path).join(":")).arg("-d").arg(&classes);
        run(javac.args(sources.map(|source| source.unwrap().path()))).succeeded();
        classes
    });
    &CLASSES
}

/// Plays the scenes in one JVM, which `options` and `class_path` shape. Gives the JVM's answers, each
/// after its question, for the test to make sure of its fixture.
pub fn play(project: &Project, jdk: &Jdk, options: &str, class_path: &str, scenes: &[Scene]) -> String {
    let (args, answers) = ask_jvm(project, jdk, options, class_path, scenes);
    compare(project, jdk, args, scenes.iter().zip(&answers))
}

/// The same for those scenes that two containers agree on. The specification leaves them some choice.
pub fn play_in_both(project: &Project, jdk: &Jdk, class_paths: [String; 2], scenes: &[Scene]) -> String {
    let [(args, first), (_, second)] = class_paths.map(|path| {
        let (args, mut answers) = ask_jvm(project, jdk, "", &path, scenes);
        let messages = answers
            .iter_mut()
            .flatten()
            .filter(|answer| answer.starts_with("throws") && !answer.ends_with("no loader"));
        messages.for_each(|answer| answer.truncate(answer.find(':').unwrap_or(answer.len())));
        (args, answers)
    });
    let agreed = scenes.iter().zip(&first).zip(&second).filter(|((_, first), second)| first == second);
    let agreed = Vec::from_iter(agreed.map(|(pair, _)| pair));
    eprintln!("they agree on {} of {} scenes", agreed.len(), scenes.len());
    assert!(2 * agreed.len() > scenes.len());
    compare(project, jdk, args, agreed.into_iter())
}

/// The JVM's command line, and the answers for each scene.
fn ask_jvm(
    project: &Project,
    jdk: &Jdk,
    options: &str,
    class_path: &str,
    scenes: &[Scene],
) -> (Vec<String>, Vec<Vec<String>>) {
    let exchange = TempDir::new().unwrap();
    let [script, answers] = ["script", "answers"].map(|name| exchange.path().join(name));
    let lines = scenes.iter().flat_map(|scene| ["scene".into()].into_iter().chain(scene.script()));
    fs::write(&script, lines.collect::<Vec<String>>().join("\n")).unwrap();
    let path = [host_classes().to_str().unwrap(), class_path].join(":");
    let args =
        [words(options), vec!["-cp".into(), path.trim_end_matches(':').into(), "Host".into()]].concat();
    run(command(jdk.tool("java"))
        .current_dir(project.root())
        .args(QUICK_START)
        .args(&args)
        .args([&script, &answers]))
    .succeeded();

    let answers = fs::read_to_string(answers).unwrap();
    let mut answers = answers.lines().map(String::from);
    let of_scene = |scene: &Scene| answers.by_ref().take(scene.script().len() + 1).skip(1).collect();
    (args, scenes.iter().map(of_scene).collect())
}

fn compare<'a>(
    project: &Project,
    jdk: &Jdk,
    args: Vec<String>,
    answers: impl Iterator<Item = (&'a Scene, &'a Vec<String>)>,
) -> String {
    let mut transcript = String::new();
    let setup = Setup::new(
        Arc::new(Runtime::open(&jdk.home).unwrap()),
        Files::new(project.root()),
        Invocation::new(args),
    );
    for (scene, theirs) in answers {
        let file = format!("{}.toml", scene.name);
        project.write(&file, scene.toml());
        let simulation = setup.clone().with_layer_file(Some(&project.path(&file)), None).unwrap().simulate();
        let script = scene.script();
        let theirs: Vec<_> = theirs.iter().map(String::as_str).collect();
        transcript.extend(
            script
                .iter()
                .zip(&theirs)
                .map(|(line, answer)| format!("{} => {answer}\n", line.replace('\t', " "))),
        );
        let found = differences(&simulation, scene, &theirs);
        if !found.is_empty() {
            project.report(format!(
                "{file} on JDK {}:\n  {}",
                jdk.release,
                found[..found.len().min(6)].join("\n  ")
            ));
        }
    }
    transcript
}

fn differences(simulation: &Simulation, scene: &Scene, theirs: &[&str]) -> Vec<String> {
    let (made, answers) = theirs.split_at(scene.tables.len());
    let errors: Vec<_> = simulation.errors().iter().map(ToString::to_string).collect();
    if let Some(thrown) = made.iter().find_map(|answer| answer.strip_prefix("throws ")) {
        // Which of several faults of one kind the JVM meets first depends on hashing.
        let is_same_kind =
            errors.first().is_some_and(|first| first.split(':').next() == thrown.split(':').next());
        let agrees = is_same_kind && (errors.len() > 1 || wording(&errors[0]) == wording(thrown));
        return Vec::from_iter(
            (!agrees).then(|| format!("the JVM throws {thrown}; bootlayer has {errors:?}")),
        );
    }
    if !errors.is_empty() {
        return vec![format!("the JVM makes everything; bootlayer has {errors:?}")];
    }
    let mut found = Vec::new();
    for ((table, name, _), theirs) in scene.tables.iter().zip(made).filter(|(_, answer)| **answer != "made") {
        let ours = if *table == "osgi" { bundles(simulation, name) } else { modules(simulation, name) };
        found.extend(crate::support::compare::sets(
            name,
            theirs.split_terminator("; ").map(String::from),
            ours,
        ));
    }
    // On JDK 9, getResources fails in a layer whose loader has no parent.
    let is_void = |answer: &str| {
        answer.ends_with("no loader")
            || (simulation.release().0 == 9 && answer.ends_with("NullPointerException"))
    };
    let questions: Vec<_> =
        scene.questions.iter().zip(answers).filter(|(_, answer)| !is_void(answer)).collect();
    for batch in
        questions.chunk_by(|(a, _), (b, _)| a[..2] == b[..2]).filter(|_| found.is_empty()).collect::<Vec<_>>()
    {
        let [verb, loader, _] = batch[0].0;
        let kind = serde_json::from_value(verb.as_str().into()).unwrap_or(Kind::Class);
        let question = Question {
            kind,
            loaders: vec![loader.clone()],
            steps: scene.questions.len() < 200,
            init: verb == "init",
        };
        let names: Vec<_> = batch.iter().map(|([.., name], _)| name).collect();
        for (row, (asked, theirs)) in simulation.which(&question, &names).unwrap().iter().zip(batch) {
            let (ours, theirs) = (answer(simulation, row), theirs.split(':').next().unwrap());
            found.extend(
                (ours != theirs)
                    .then(|| format!("{}: the JVM has `{theirs}`, bootlayer `{ours}`", asked.join(" "))),
            );
        }
    }
    found
}

/// The JVM names two clashing modules in either order, and starts a cycle anywhere. Which of two
/// packages or readers it blames for one clash depends on hashing too.
fn wording(error: &str) -> BTreeSet<String> {
    let is_choice = |word: &str| (error.contains(" export") || error.contains("Cycle")) && word.len() <= 6;
    comparable(error)
        .split(' ')
        .filter(|word| !is_choice(word) && !word.starts_with('@'))
        .map(String::from)
        .collect()
}

fn modules(simulation: &Simulation, layer: &str) -> Vec<String> {
    let jvm = simulation.jvm();
    let name = |party| match party {
        ModuleOrUnnamed::Module(id) => Some(format!("{}/{}", jvm.layer_of(id).name, jvm.module(id).name())),
        ModuleOrUnnamed::Unnamed => None,
    };
    let mut lines = Vec::new();
    for (module, _) in jvm.find_layer(layer).unwrap().modules() {
        lines.extend(
            jvm.read_by(module.id).filter_map(name).map(|other| format!("{} reads {other}", module.name())),
        );
        for package in &module.descriptor().packages {
            if let Audience::Only(parties) = jvm.audience(module.id, package, Access::Export) {
                lines.extend(
                    parties
                        .into_iter()
                        .filter_map(name)
                        .map(|other| format!("{} gives {package} to {other}", module.name())),
                );
            }
        }
    }
    lines
}

fn bundles(simulation: &Simulation, framework: &str) -> Vec<String> {
    let refused = &simulation.layers.frameworks.iter().find(|found| found.name == framework).unwrap().refused;
    let mut lines: Vec<_> = refused
        .iter()
        .map(|(path, _)| format!("{} refused", simulation.short(path.value.to_str().unwrap())))
        .collect();
    for bundle in Structure::of(simulation).bundles.iter().filter(|bundle| bundle.framework == framework) {
        lines.push(format!("{} {}resolved", bundle.loader, if bundle.resolved { "" } else { "un" }));
        lines.extend(
            bundle
                .imports
                .iter()
                .map(|(package, from)| format!("{} imports {package} from {from}", bundle.loader)),
        );
    }
    lines
}

/// A row in the host's words.
fn answer(simulation: &Simulation, row: &Row<'_>) -> String {
    let place = |location: Option<&str>| {
        let relative = location.map(|location| simulation.short(location));
        relative.filter(|relative| Some(*relative) != location).unwrap_or_default().to_owned()
    };
    match row {
        Row::Class(row) => match (row.error, &row.initializes) {
            (Some(error), _) => format!("throws {error}"),
            (None, Some(run)) => run.join(" "),
            (None, None) => {
                let place = place(row.location);
                let sealed = if row.sealed && !place.is_empty() { " sealed" } else { "" };
                format!("{} {place}{sealed}{}", row.loader.unwrap(), if row.signed { " signed" } else { "" })
            }
        },
        Row::Resource(row) => {
            let content =
                |location| if row.name.ends_with(".class") { "class".into() } else { place(location) };
            let copies: Vec<_> = row.copies.iter().map(|copy| content(copy.location)).collect();
            format!("{} of {}", copies.first().map_or("none", String::as_str), copies.join(" "))
        }
        Row::Service(row) => {
            let mut providers: Vec<_> =
                row.providers.iter().map(|found| format!("{}@{}", found.name, found.loader)).collect();
            providers.sort();
            row.error.map_or(providers.join(" "), |error| format!("throws {error}"))
        }
    }
}
