//! Ordinary machines and files: wrappers of `java`, limits, permissions, pipes and UTF-16.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use crate::support::process::command;
use crate::support::{Class, Files, Project, bootlayer, jdks, run};
use crate::{ask, assert_ends, java};

fn project() -> Project {
    let project = Project::new();
    project.dir("out", Files::new().class(Class::main("Main").version(52, 0)));
    project
}

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.path(path), Permissions::from_mode(mode)).unwrap();
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_runtime_behind_a_wrapper_is_found() {
    let project = project();
    for jdk in jdks() {
        let script = format!("#!/bin/sh\nexec '{}' \"$@\"\n", jdk.tool("java").display());
        // A program can't be run while another thread's child holds it open for writing.
        project.write("script", script).dir("manager/bin", Files::new());
        run(command("install").args(["-m755", "script", "manager/bin/java"]).current_dir(project.root()))
            .succeeded();
        let with_wrapper = |line: &str| {
            run(bootlayer()
                .args(line.split(' '))
                .env("PATH", project.path("manager/bin"))
                .current_dir(project.root()))
        };
        for line in [
            "check --format json -- java -cp out Main",
            "check --format json -- -cp out Main",
            "check --format json --jdk manager",
        ] {
            assert_eq!(with_wrapper(line).json()["runtime"]["home"], *jdk.home.to_string_lossy());
        }
        assert_ends(&with_wrapper("exec --deny warnings -- java -cp out:gone Main"), 1, "path-not-found");
        assert_ends(&with_wrapper("shim shim"), 0, &jdk.home.to_string_lossy());
    }
}

#[test]
fn a_low_limit_on_open_files_changes_nothing() {
    let project = project();
    (0..100).for_each(|number| {
        _ = project.jar(&format!("mods/m{number}x.jar"), Files::classes(&format!("p{number}.A")))
    });
    let program = bootlayer().get_program().to_owned();
    let script = format!(
        "ulimit -n 24; exec \"$0\" link -- {} -p mods --add-modules ALL-MODULE-PATH -cp out Main",
        java()
    );
    let output = run(command("sh").args(["-c", &script]).arg(program).current_dir(project.root()));
    assert_ends(&output, 0, "101 classes linked");
}

#[test]
fn a_file_without_read_permission_is_named_as_such() {
    const NOBODY: u32 = 65534;
    let project = project();
    project
        .jar("a.jar", Files::module("a; main a.Main").manifest("Main-Class: a.Main"))
        .write("args", "-cp out Main");
    project.dir("closed", Files::classes("b.B"));
    run(command("install").arg("-m755").arg(bootlayer().get_program()).arg(project.path("bootlayer")))
        .succeeded();
    for (path, mode) in [("", 0o755), ("a.jar", 0), ("args", 0), ("closed", 0)] {
        set_mode(&project, path, mode);
    }
    for (line, status) in [
        ("-cp out:a.jar Main", 0),
        ("-cp out:closed Main", 0),
        ("-cp out:closed/b.jar Main", 0),
        ("-jar a.jar", 1),
        ("-p a.jar -m a", 1),
        ("@args", 1),
    ] {
        for name in ["check", "link"] {
            let mut program = command(project.path("bootlayer"));
            // Root may read everything.
            if project.root().metadata().unwrap().uid() == 0 {
                program.uid(NOBODY);
            }
            let output = run(program
                .args([name, "--release", "25", "--"])
                .args(line.split(' '))
                .current_dir(project.root()));
            assert_ends(&output, status, "[path-unreadable]: this user has no permission to read");
        }
    }
    set_mode(&project, "closed", 0o755);
}

#[test]
fn an_argfile_may_be_a_pipe() {
    let project = project();
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"-cp out:gone.jar Main").unwrap();
    drop(writer);
    let output = run(bootlayer()
        .args(["check", "--", &java(), "@/dev/stdin"])
        .current_dir(project.root())
        .stdin(reader));
    assert_ends(&output, 0, "java -cp out Main");
}

#[test]
fn logs_layer_files_and_properties_may_be_in_utf_16() {
    let project = project();
    project.write(
        "log",
        utf16("Caused by: java.lang.ClassNotFoundException: lib.Gone\n\tat Main.main(Main.java:1)\n"),
    );
    assert_ends(&ask(&project, "explain log", "-cp out Main"), 1, "lib.Gone");
    project.jar("caf\u{e9} 1.jar", Files::classes("a.A"));
    project.write("layers.toml", utf16("[loaders.tools]\npath = [\"{{the jar}}\"]\n"));
    project.write("p.properties", utf16("# a comment\nthe\\ jar : caf\\u00e9 \\\n   1.jar\n"));
    let output =
        ask(&project, "which a.A --loader tools --layers layers.toml --layers-properties p.properties", "");
    assert_ends(&output, 0, "caf\u{e9} 1.jar");
}
