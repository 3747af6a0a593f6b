//! `bootlayer shim`.

use std::fs;

use crate::support::process::command;
use crate::support::{Project, bootlayer, jdks, newest_jdk, run};
use crate::{assert_same_run, echo, echo_project};

fn make(project: &Project, words: &str) -> crate::Output {
    project.bootlayer(&format!("shim --jdk '{}' {words}", newest_jdk().home.display()))
}

#[test]
fn a_program_runs_through_a_shim_as_it_does_without() {
    let project = echo_project();
    // The second round makes the same directory a shim of another JDK.
    for jdk in [&jdks()[0], newest_jdk()] {
        project.bootlayer(&format!("shim shim --jdk '{}'", jdk.home.display())).succeeded();
        let theirs = echo(&project, &mut command(jdk.tool("java")));
        assert_same_run(&echo(&project, &mut command(project.path("shim/bin/java"))), &theirs);
        let javac = |path| run(command(path).arg("-version")).succeeded().to_string();
        assert_eq!(javac(project.path("shim/bin/javac")), javac(jdk.tool("javac")));
    }
    let stopped = run(command("java").env("PATH", project.path("shim/bin")).arg("Absent"));
    assert!(stopped.status == Some(1) && stopped.says("main-class-not-found"), "{stopped}");
}

#[test]
fn an_unedited_start_script_is_checked() {
    let project = Project::new();
    make(&project, "shim --report out/").succeeded();
    let mvn = |options| {
        run(command("mvn").arg("--version").env("JAVA_HOME", project.path("shim")).env("MAVEN_OPTS", options))
    };
    assert!(mvn("").succeeded().stdout.contains("Apache Maven"));
    let report = fs::read_to_string(project.path("out/launch.json")).unwrap();
    assert!(report.contains("org.codehaus.plexus.classworlds.launcher.Launcher"), "{report}");
    let stopped = mvn("--add-modules java.sqll");
    assert!(stopped.status == Some(1) && stopped.stderr.contains("module-not-found"), "{stopped}");
}

#[test]
fn a_shim_of_a_shim_stands_for_the_real_jdk() {
    let project = Project::new();
    make(&project, "shim").succeeded();
    let again = run(bootlayer().arg("shim").arg(project.path("shim")).env("JAVA_HOME", project.path("shim")));
    assert!(again.succeeded().says(newest_jdk().home.to_str().unwrap()));
    run(command(project.path("shim/bin/java")).arg("-version")).succeeded();
}

#[test]
fn it_writes_neither_into_the_jdk_nor_over_what_it_did_not_make() {
    let project = Project::new();
    project.write("jdk/bin/java", "real").write("jdk/lib/modules", "").write("mine/notes", "mine");
    project.link("link", project.path("jdk"));
    for directory in ["jdk", "jdk/new/shim", "link/shim", "absent/../jdk/shim", "mine", "mine/notes", "."] {
        let output = project.bootlayer(&format!("shim --jdk jdk {directory}"));
        assert_eq!(output.status, Some(2), "{directory}: {output}");
    }
    // A shim whose bin has become a link into the JDK is mended, and not written through.
    project.bootlayer("shim --jdk jdk shim").succeeded();
    fs::remove_dir_all(project.path("shim/bin")).unwrap();
    project.link("shim/bin", project.path("jdk/bin")).bootlayer("shim --jdk jdk shim").succeeded();
    let count = |directory| fs::read_dir(project.path(directory)).unwrap().count();
    assert_eq!(["jdk", "jdk/bin", "mine"].map(count), [2, 1, 1]);
    assert_eq!(fs::read(project.path("jdk/bin/java")).unwrap(), b"real");
}
