//! `--pid`, on JVMs that the tests start.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::process::{QUICK_START, command};
use crate::support::{Files, bootlayer, jdks, newest_jdk, run};
use crate::{echo_project, java};

/// A running `Echo`, which ends when its input is closed.
struct Running(Child);

impl Running {
    fn start(java: &mut Command) -> Self {
        let mut child =
            java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        assert!(BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap() > 0);
        Self(child)
    }

    fn ask(&self, words: &[&str]) -> crate::Output {
        run(bootlayer().args(words).args(["--pid", &self.0.id().to_string()]))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

#[test]
fn it_agrees_with_the_same_command_line() {
    let project = echo_project();
    project.jar("a b.jar", Files::classes("p.Same")).jar("c.jar", Files::classes("p.Same"));
    let launch = |command: &mut Command| {
        command
            .env("CLASSPATH", "echo.jar:a b.jar:c.jar:gone.jar")
            .env("JAVA_TOOL_OPTIONS", "-Xbootclasspath/a:c.jar");
        command.args(QUICK_START).args(["Echo", "", "x"]).current_dir(project.root());
    };
    for jdk in [&jdks()[0], newest_jdk()] {
        let mut java = command(jdk.tool("java"));
        launch(&mut java);
        let jvm = Running::start(&mut java);
        for words in [&["check", "--format=json"][..], &["which", "p.Same"], &["resolve"]] {
            let mut direct = bootlayer();
            launch(direct.args(words).arg("--").arg(jdk.tool("java")));
            assert_eq!(jvm.ask(words).succeeded().stdout, run(&mut direct).stdout);
        }
        assert!(jvm.ask(&["check"]).says("gone.jar"));
        assert!(jvm.ask(&["check", "--release", "11"]).says("JDK 11"));
    }
}

#[test]
fn a_deleted_argfile_is_not_taken_for_a_fault() {
    let project = echo_project();
    let jvm = Running::start(
        command(java()).arg("@args").current_dir(project.write("args", "-jar echo.jar").root()),
    );
    jvm.ask(&["check"]).succeeded();
    std::fs::remove_file(project.path("args")).unwrap();
    let output = jvm.ask(&["check"]);
    assert!(output.status == Some(2) && output.says("argfile args has been deleted"), "{output}");
}

#[test]
fn what_is_no_jvm_is_refused() {
    for (pid, words) in [(std::process::id(), "not a java launcher"), (u32::MAX, "no such process")] {
        let output = run(bootlayer().args(["check", "--pid", &pid.to_string()]));
        assert!(output.status == Some(2) && output.says(words), "{output}");
    }
}
