//! The files that earlier releases stored, in `tests/stored`.

use std::fs;

use crate::support::process::command;
use crate::support::{Class, Files, Project, newest_jdk, run};
use crate::{ask, assert_ends, compile, main_class};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/b6c9254");

#[test]
fn a_baseline_of_format_1_hides_what_it_did_unless_that_is_certain() {
    let project = Project::new();
    for (body, status) in [("if (a.length > 0) lib.Gone.go();", 0), ("lib.Gone.go();", 1)] {
        compile(
            &project,
            &[&main_class(body), "Gone: package lib; public class Gone { public static void go() {} }"],
        );
        fs::remove_dir_all(project.path("out/lib")).unwrap();
        let output =
            ask(&project, &format!("link --deny warnings --baseline {STORED}/baseline.json"), "-cp out M");
        assert_eq!(output.status, Some(status), "{output}");
    }
}

#[test]
fn a_description_of_format_1_gives_no_false_error() {
    let project = Project::new();
    compile(
        &project,
        &[
            "M: public class M extends java.util.ArrayList<String> { public static void main(String[] a) { new java.util.ArrayList<String>().clone(); } }",
        ],
    );
    let output =
        project.bootlayer(&format!("link --notes --deny warnings --jdk {STORED}/base-17.jdk -- -cp out M"));
    assert_ends(&output, 0, "members-not-checked");
    project.dir(
        "out",
        Files::new().class(Class::new("T").extends("java.lang.Thread").method(0x101, "join", "()V")),
    );
    assert_ends(
        &project.bootlayer(&format!("which T --jdk {STORED}/base-17.jdk -- -cp out")),
        1,
        "overrides final method",
    );
}

#[test]
fn a_report_replays_and_a_layer_file_opens() {
    let project = Project::new();
    project.dir("out", Files::new().class(Class::main("M").version(52, 0)));
    for replayed in [format!("{STORED}/launch.json"), STORED.into()] {
        assert_ends(
            &project.bootlayer(&format!("check --cwd . --replay {replayed}")),
            0,
            "gone.jar does not exist",
        );
    }
    project.write("layers.toml", fs::read(format!("{STORED}/layers.toml")).unwrap());
    project.jar("plugins/p.jar", Files::module("p; exports p")).jar("tools.jar", Files::classes("t.T"));
    assert_ends(&ask(&project, "which p.Api --loader plugins --layers layers.toml", ""), 0, "plugins/p.jar");
    assert_ends(&ask(&project, "which t.T --loader tools --layers layers.toml", ""), 0, "tools.jar");
}

#[test]
fn a_shim_keeps_its_settings() {
    let (project, home) = (Project::new(), newest_jdk().home.to_string_lossy());
    project.dir("out", Files::new().class(Class::main("M")));
    project.bootlayer(&format!("shim shim --jdk {home}")).succeeded();
    let settings = fs::read_to_string(format!("{STORED}/bootlayer-shim.json")).unwrap();
    project.write("shim/bootlayer-shim.json", settings.replace("/opt/jdk-17", &home));
    let java = |path| {
        run(command(project.path("shim/bin/java")).args(["-cp", path, "M"]).current_dir(project.root()))
    };
    java("out").succeeded();
    assert_ends(&java("out:gone"), 1, "java was not started");
}

/// `merged-codes.json` has each fault under the code that it had then.
#[test]
fn a_baseline_of_format_1_hides_a_fault_whose_code_has_changed() {
    let project = Project::new();
    project.jar("mods/lib.jar", Files::module("lib; exports lib").class("lib.Api"));
    project
        .jar("app.jar", Files::new().class(Class::main("M")).class(Class::main("User").extends("lib.Api")));
    let output = ask(&project, "link --deny warnings", "-p mods -cp app.jar");
    assert!(output.status == Some(1) && output.stdout.contains("module-not-read"), "{output}");
    let command = format!("link --deny warnings --baseline {STORED}/merged-codes.json");
    let output = ask(&project, &command, "-p mods -cp app.jar");
    assert_eq!(output.status, Some(0), "{output}");
}
