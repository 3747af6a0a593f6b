//! `bootlayer jmod`, beside the JDK's.

use crate::support::process::command;
use crate::support::{Files, Project, modular_jdks, newest_jdk, run};

#[test]
fn list_and_describe_print_what_jmod_does() {
    let project = Project::new();
    let closed = "a; requires transitive java.sql; requires static java.xml; exports a.z; exports a.b to y x; \
                  opens a.c; opens a.d to x; uses a.z.Api; provides a.z.Api with a.p.Z a.p.A";
    project
        .dir("a", Files::module(closed))
        .dir("b", Files::module("open b; exports b"))
        .write("conf/b.txt", "b");
    project.build(
        "jmod create --class-path a --module-version 1.2 --main-class a.p.A a.jmod
         jmod create --class-path b --config conf b.jmod",
    );
    let mut files = vec![project.path("a.jmod"), project.path("b.jmod")];
    files.extend(
        modular_jdks().iter().map(|jdk| jdk.home.join("jmods/java.base.jmod")).rfind(|base| base.exists()),
    );
    for (file, verb) in files.iter().flat_map(|file| [(file, "describe"), (file, "list")]) {
        let theirs = run(command(newest_jdk().tool("jmod")).arg(verb).arg(file)).succeeded();
        let ours = project.bootlayer(&format!("jmod {verb} '{}'", file.display())).succeeded();
        assert_eq!(ours.stdout, theirs.stdout, "{verb} {}", file.display());
    }
    project.java("-p a.jmod --add-modules a").fails_with("JMOD format not supported at execution time");
}

#[test]
fn other_files_are_refused() {
    let project = Project::new();
    project.jar("a.jar", Files::module("a")).write("cut.jmod", b"JM\x01\x00PK");
    for file in ["a.jar", "cut.jmod", "absent.jmod"] {
        let output = project.bootlayer(&format!("jmod describe {file}"));
        assert!(output.status == Some(2) && output.says(file), "{output}");
    }
}
