//! `exec --report`, and `--replay`.

use std::fs;

use crate::support::{Files, Project, bootlayer, run};
use crate::{echo_project, java};

fn reports(project: &Project, directory: &str) -> Vec<serde_json::Value> {
    let read = |file: std::io::Result<fs::DirEntry>| fs::read(file.unwrap().path()).unwrap();
    fs::read_dir(project.path(directory))
        .unwrap()
        .map(|file| serde_json::from_slice(&read(file)).unwrap())
        .collect()
}

#[test]
fn launches_at_once_each_get_a_file() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for (number, report) in (0..12).zip(["out/r.json", "out/"].iter().cycle()) {
            let project = &project;
            scope.spawn(move || {
                project.bootlayer(&format!("exec --report {report} -- {} app.Absent{number}", java()))
            });
        }
    });
    let mut mains: Vec<_> =
        reports(&project, "out").iter().map(|report| report["launch"]["args"].to_string()).collect();
    mains.sort();
    mains.dedup();
    assert_eq!(mains.len(), 12);
    assert!(project.path("out/r.json").exists() && project.path("out/launch.json").exists());
}

#[test]
fn a_report_has_no_secret_and_replays_once_its_argfile_is_gone() {
    let project = echo_project();
    project.jar("m.jar", Files::module("m; exports m"));
    project.write("args", "-Da=hunter1 -p m.jar --add-modules m,absent -cp echo.jar:gone.jar Echo hunter2");
    let in_launch = |words: &[&str]| {
        let mut command = bootlayer();
        command.env("JAVA_TOOL_OPTIONS", "-Db='hunter3 x' --add-opens=java.base/java.io=m");
        command
            .env("JDK_JAVA_OPTIONS", "-Dc=hunter4 --add-reads m=java.sql")
            .env("_JAVA_OPTIONS", "-agentlib:x=hunter5");
        run(command
            .args(words)
            .args(["--", &java(), "-Dd=hunter6", "@args", "hunter7"])
            .current_dir(project.root()))
    };
    let (checked, resolved) =
        (in_launch(&["check", "--format=json"]).json(), in_launch(&["resolve", "--format=json"]).json());
    let stopped = in_launch(&["exec", "--deny=warnings", "--format=json", "--report", "r.json"]);
    let report = fs::read_to_string(project.path("r.json")).unwrap();
    assert!(report.contains("module-not-found") && !report.contains("hunter"), "{report}");
    assert!(stopped.says("module-not-found") && !stopped.says("hunter"), "{stopped}");

    fs::remove_file(project.path("args")).unwrap();
    let replay = |command| {
        run(bootlayer().args([command, "--format=json", "--replay"]).arg(project.path("r.json"))).json()
    };
    let messages = |json: &serde_json::Value| -> Vec<_> {
        json["findings"].as_array().unwrap().iter().map(|finding| finding["message"].clone()).collect()
    };
    assert_eq!(messages(&replay("check")), messages(&checked));
    assert_eq!(replay("resolve")["modules"], resolved["modules"]);
}

#[test]
fn a_launch_through_a_manifest_only_jar_replays_once_that_is_gone() {
    let project = echo_project();
    project.jar("tmp/booter.jar", Files::new().manifest("Main-Class: Echo\nClass-Path: ../echo.jar"));
    assert_eq!(
        project.bootlayer(&format!("exec --report r.json -- {} -jar tmp/booter.jar", java())).status,
        Some(7)
    );
    fs::remove_file(project.path("tmp/booter.jar")).unwrap();
    assert_eq!(project.bootlayer("check --replay r.json --format json").succeeded().json()["starts"], true);
}

#[test]
fn a_report_that_cannot_be_written_stops_nothing_and_another_file_is_not_replayed() {
    let project = echo_project();
    let output = project.bootlayer(&format!("exec --report echo.jar/r.json -- {} -jar echo.jar", java()));
    assert!(output.status == Some(7) && output.says("no report was written"), "{output}");
    let output = project.bootlayer("check --replay echo.jar");
    assert!(output.status == Some(2) && output.says("echo.jar is not a report"), "{output}");
}
