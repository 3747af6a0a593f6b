//! `bootlayer exec`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use crate::support::process::command;
use crate::support::{bootlayer, jdks, newest_jdk, run};
use crate::{assert_same_run, echo, echo_project, java};

#[test]
fn a_sound_launch_runs_as_it_does_without() {
    let project = echo_project();
    for jdk in [&jdks()[0], newest_jdk()] {
        let theirs = echo(&project, &mut command(jdk.tool("java")));
        assert_same_run(&echo(&project, bootlayer().args(["exec", "--"]).arg(jdk.tool("java"))), &theirs);
        assert_same_run(
            &echo(&project, bootlayer().args(["exec", "--jdk"]).arg(&jdk.home).arg("--")),
            &theirs,
        );
    }
}

#[test]
fn an_error_stops_the_launch_unless_it_is_let_through() {
    let project = echo_project();
    let exec = |options| {
        project.bootlayer(&format!("exec {options} -- {} --patch-module nope=echo.jar -jar echo.jar", java()))
    };
    let stopped = exec("");
    assert_eq!((stopped.status, &*stopped.stdout), (Some(1), ""));
    assert!(stopped.says("error[patch-unknown-module]") && !stopped.says("done\n"), "{stopped}");
    let reported = exec("--never-block");
    assert!(reported.status == Some(7) && reported.stderr.contains("patch-unknown-module"), "{reported}");
    assert!(reported.stdout.starts_with("[]\n"));
    let allowed = exec("--allow patch-unknown-module");
    assert!(allowed.status == Some(7) && !allowed.says("patch-unknown-module]"), "{allowed}");
}

#[test]
fn a_warning_is_printed_and_stops_only_if_denied() {
    let project = echo_project();
    let exec =
        |options| project.bootlayer(&format!("exec {options} -- {} -cp echo.jar:gone.jar Echo", java()));
    let outcomes =
        ["", "--quiet", "--deny warnings"].map(exec).map(|run| (run.status, run.says("path-not-found")));
    assert_eq!(outcomes, [(Some(7), true), (Some(7), false), (Some(1), true)]);
}

#[test]
fn the_jvm_is_the_same_process_and_gets_its_signals() {
    let project = echo_project();
    let mut exec = bootlayer();
    exec.args(["exec", "--", &java(), "-jar", "echo.jar"]).current_dir(project.root());
    let mut jvm = exec.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _open_input = jvm.stdin.take();
    BufReader::new(jvm.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    run(command("sh").args(["-c", &format!("kill -TERM {}", jvm.id())])).succeeded();
    // The JVM's own handler makes this status; a wrapper would have died of the signal.
    assert_eq!(jvm.wait().unwrap().code(), Some(143));
}

#[test]
fn a_launch_that_cannot_be_judged_still_runs() {
    let project = echo_project();
    let assert_unchecked = |status: Option<i32>, stderr: &str| {
        assert!(status == Some(7) && stderr.contains("runs unchecked"), "{status:?}: {stderr}");
    };

    let output = project.bootlayer(&format!("exec --jdk nowhere -- {} -jar echo.jar", java()));
    assert_unchecked(output.status, &output.stderr);

    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"-jar echo.jar").unwrap();
    drop(writer);
    let output = run(bootlayer()
        .args(["exec", "--", &java(), "@/dev/stdin"])
        .current_dir(project.root())
        .stdin(reader));
    assert_unchecked(output.status, &output.stderr);

    let path = OsStr::from_bytes(b"echo.jar:caf\xe9.jar");
    let output = run(bootlayer()
        .args(["exec", "--", &java(), "-cp"])
        .arg(path)
        .arg("Echo")
        .current_dir(project.root()));
    assert_unchecked(output.status, &output.stderr);
}

#[test]
fn a_missing_java_is_named() {
    let output = echo_project().bootlayer("exec -- /no/such/bin/java -jar echo.jar");
    assert!(output.status == Some(2) && output.says("/no/such/bin/java can't be run"), "{output}");
}
