//! `record`, and what `--replay` makes of its files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::process::{bootlayer, command, words};
use crate::support::{Files, Jdk, Output, Project, jdks, jlink_jdk, modular_jdks, newest_jdk, run};
use crate::{echo, echo_project, java};

fn host_project() -> Project {
    let project = Project::new();
    project
        .write("Host.java", include_str!("Host.java"))
        .write("Task.java", "package plugin; public class Task implements Runnable { public void run() { lib.Util.help(); } }")
        .write("Util.java", "package lib; public class Util { public static void help() {} }")
        .dir("app/plugins", Files::new())
        .dir("app/scripts", Files::classes("script.A"))
        .build(
            "javac --release 8 -d out Task.java Util.java
             javac --release 8 -d app/classes Host.java
             jar cf app/plugins/task-1.0.jar -C out plugin
             jar cf app/plugins/util-2.0.jar -C out lib",
        );
    project
}

fn recorder(project: &Project, jdk: &Jdk, line: &str) -> Command {
    let mut record = bootlayer();
    record.current_dir(project.path("app")).env("XDG_CACHE_HOME", project.path("the cache"));
    record.args(["record", "--output", "runs", "--"]).arg(jdk.tool("java")).args(words(line));
    record
}

fn replay(project: &Project, directory: &str, line: &str) -> Output {
    run(bootlayer().current_dir(project.path(directory)).args(words(line)).args(["--replay", "runs"]))
}

fn recordings(directory: &Path) -> Vec<PathBuf> {
    let files = directory.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|end| end == "json")).collect()
}

fn locations(project: &Project, which: Output) -> Vec<String> {
    let place = |row: &Value| row["location"].as_str().unwrap().replace(&project.expand("$ROOT/"), "");
    which.succeeded().json().as_array().unwrap().iter().map(place).collect()
}

#[test]
fn every_release_is_recorded_without_secrets_and_the_recording_moves_with_the_project() {
    for jdk in jdks() {
        let project = host_project();
        run(recorder(&project, jdk, "-Dpassword=hunter2 -cp classes Host hunter2").env("TOKEN", "hunter2"))
            .succeeded();
        let text = std::fs::read_to_string(&recordings(&project.path("app/runs"))[0]).unwrap();
        assert!(
            !text.contains("hunter2")
                && !text.contains("bootlayer.agent")
                && !text.contains("java.instrument"),
            "{text}"
        );

        std::fs::rename(project.path("app"), project.path("moved")).unwrap();
        let which = replay(&project, "moved", "which Host plugin.Task lib.Util script.A --format json");
        let expected = ["classes", "plugins/task-1.0.jar", "plugins/util-2.0.jar", "scripts"];
        assert_eq!(
            locations(&project, which),
            expected.map(|place| format!("moved/{place}")),
            "JDK {}",
            jdk.release
        );
        let link = replay(&project, "moved", "link --deny warnings --format json").succeeded();
        assert_eq!(link.json()["blind_spots"], serde_json::json!([]), "{link}");
        assert!(replay(&project, "moved", "check --notes").succeeded().says("are inferred"));
    }
}

#[test]
fn a_recording_judges_tomorrows_jars() {
    let project = host_project();
    run(&mut recorder(&project, newest_jdk(), "-cp classes Host")).succeeded();
    let first = || replay(&project, "app", "link --format json").json()["findings"][0].clone();
    std::fs::remove_file(project.path("app/plugins/util-2.0.jar")).unwrap();
    assert_eq!(first()["exception"], "java.lang.NoClassDefFoundError");
    project.jar("app/plugins/util-1.0.jar", Files::classes("lib.Util"));
    assert!(run(&mut recorder(&project, newest_jdk(), "-XX:+Wrong")).says("Unrecognized VM option"));
    let finding = first();
    assert_eq!(finding["exception"], "java.lang.NoSuchMethodError");
    assert!(finding["severity"] != "note" && finding["libraries"][0] == "util-1.0.jar", "{finding}");
}

#[test]
fn a_written_layer_file_agrees_with_the_run_until_it_is_edited() {
    let project = host_project();
    run(&mut recorder(&project, newest_jdk(), "-cp classes Host")).succeeded();
    replay(&project, "app", "check --write-layers layers.toml").succeeded();
    let text = std::fs::read_to_string(project.path("app/layers.toml")).unwrap();
    assert!(text.contains("\"plugins/*\""), "{text}");
    replay(&project, "app", "check --layers layers.toml --deny warnings").succeeded();
    assert_eq!(replay(&project, "app", "check --write-layers layers.toml").status, Some(2));

    project.write("app/layers.toml", text.replace("plugins/*", "plugins/task-1.0.jar"));
    let check = replay(&project, "app", "check --layers layers.toml");
    assert!(
        check.says("layer-file-differs") && check.says("add plugins/util-2.0.jar to the path"),
        "{check}"
    );
}

#[test]
fn the_command_keeps_its_streams_arguments_and_status() {
    let project = echo_project();
    let mut record = bootlayer();
    record.env("XDG_CACHE_HOME", project.root()).args(["record", "--output", "runs", "--", &java()]);
    let ours = echo(&project, &mut record);
    let theirs = echo(&project, command(java()).env("XDG_CACHE_HOME", project.root()));
    let lines = |output: &Output| {
        let both = output.stdout.lines().chain(output.stderr.lines());
        Vec::from_iter(
            both.filter(|line| !line.contains("bootlayer-agent") && !line.contains("=kept"))
                .map(String::from),
        )
    };
    assert_eq!((ours.status, lines(&ours)), (Some(7), lines(&theirs)));
}

#[test]
fn a_killed_server_leaves_a_recording() {
    let (project, started) = (host_project(), Instant::now());
    let mut server = recorder(&project, newest_jdk(), "-cp classes Host and wait").spawn().unwrap();
    let has_all = |file: &PathBuf| std::fs::read_to_string(file).unwrap().contains("script.A");
    while !recordings(&project.path("app/runs")).iter().any(has_all) && started.elapsed().as_secs() < 60 {
        std::thread::sleep(Duration::from_millis(50));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(locations(&project, replay(&project, "app", "which script.A --format json")), ["app/scripts"]);
}

#[test]
fn layers_and_what_code_granted_are_recorded() {
    let project = Project::new();
    let host = r#"package host; import java.lang.module.*; import java.util.*;
        public class Main { public static void main(String[] args) throws Exception {
            ModuleFinder finder = ModuleFinder.of(java.nio.file.Paths.get("plugins"));
            Configuration resolved = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("plugin"));
            ModuleLayer layer = ModuleLayer.boot().defineModulesWithOneLoader(resolved, Main.class.getClassLoader());
            Main.class.getModule().addOpens("host", layer.findModule("plugin").get());
            layer.findLoader("plugin").loadClass("plugin.Api");
        } }"#;
    project
        .write("src/Main.java", host)
        .write("src/module-info.java", "module host {}")
        .build("javac --release 9 -d app/host src/**")
        .jar("app/plugins/plugin.jar", Files::module("plugin; exports plugin"));
    for jdk in modular_jdks() {
        let _ = std::fs::remove_dir_all(project.path("app/runs"));
        run(&mut recorder(&project, jdk, "-p host -m host/host.Main")).succeeded();
        let graph = replay(&project, "app", "resolve --format json").succeeded().json();
        let module =
            |name: &str| graph["modules"].as_array().unwrap().iter().find(|module| module["name"] == name);
        assert_eq!(module("plugin").unwrap()["layer"], "layer");
        assert_eq!(module("host").unwrap()["opens"], serde_json::json!({"host": ["plugin"]}));
        assert!(module("java.instrument").is_none());
    }
}

#[test]
fn a_runtime_that_takes_no_agent_runs_unrecorded_and_says_so() {
    let project = host_project();
    project.build_with(jlink_jdk(), "jlink --add-modules java.base --output image");
    let small = Jdk::at(&project.path("image"));
    assert!(
        run(&mut recorder(&project, &small, "-cp classes Host"))
            .succeeded()
            .says("lacks the module java.instrument")
    );
}

#[test]
fn the_agent_in_the_binary_matches_its_source() {
    let (project, root) = (Project::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let (built, kept) = (project.path("built.jar"), root.join("src/exec/agent.jar"));
    run(command(root.join("agent/build")).arg(&built).env("JAVA_HOME", &newest_jdk().home)).succeeded();
    // Another compiler numbers the constants otherwise, and names its helpers otherwise.
    let [built, kept] = [built, kept].map(|jar| {
        let archive = zip::ZipArchive::new(std::fs::File::open(&jar).unwrap()).unwrap();
        let names = archive.file_names().map(|name| name.unwrap().into_owned());
        let mut classes =
            Vec::from_iter(names.filter_map(|name| Some(name.strip_suffix(".class")?.to_owned())));
        classes.sort();
        let listing = run(command(newest_jdk().tool("javap"))
            .args(["-p", "-c", "-constants", "-cp"])
            .arg(jar)
            .args(classes));
        let is_number = |word: &str| word.starts_with('#') || word.ends_with(':');
        Vec::from_iter(
            listing.succeeded().stdout.split_whitespace().filter(|word| !is_number(word)).map(String::from),
        )
    });
    assert!(kept.len() > 1000 && built == kept, "run agent/build, with the newest JDK under test");
}
