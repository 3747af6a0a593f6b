//! Exit statuses, the choice of runtime, and what each command writes where.

use std::fs;

use crate::support::{Files, Output, Project, bootlayer, modular_jdks, newest_jdk, run};
use crate::{class_path_project, module_project};

fn with_jdk(project: &Project, line: &str) -> Output {
    project.bootlayer(&format!("--jdk '{}' {line}", newest_jdk().home.display()))
}

#[test]
fn a_faulty_launch_or_a_missing_name_is_1_with_a_report() {
    let project = class_path_project();
    project.write("text.jar", "not a zip");
    for (line, status, words) in [
        ("resolve", 0, "java.base"),
        ("resolve -- java -jar app.jar", 0, "java.base"),
        ("which p.A -- -cp a.jar", 0, "a.jar"),
        ("which p.A p.B -- -cp a.jar", 1, "ClassNotFoundException"),
        ("resolve -- --add-modules nope", 1, "Module nope not found"),
        ("resolve -- -p text.jar", 1, "text.jar"),
        ("resolve -- @gone", 1, "gone"),
        ("which p.A -- --add-modules nope", 1, "nope"),
    ] {
        let output = with_jdk(&project, line);
        assert!(output.status == Some(status) && output.stdout.contains(words), "{line}: {output}");
    }
}

#[test]
fn a_wrong_call_is_2_with_a_message_on_stderr() {
    let project = Project::new();
    project.write("damaged/lib/modules", "not an image").dir("empty", Files::new());
    for (output, words) in [
        (project.bootlayer("resolve --jdk gone"), "gone"),
        (project.bootlayer("resolve --jdk empty"), "empty"),
        (project.bootlayer("resolve --jdk damaged"), "modules"),
        (project.bootlayer("frobnicate"), "frobnicate"),
        (with_jdk(&project, "resolve --format yaml"), "yaml"),
        (with_jdk(&project, "which"), "NAME"),
        (with_jdk(&project, "which a.B --loader nope"), "nope"),
        (with_jdk(&project, "bench --names gone.txt"), "gone.txt"),
    ] {
        assert!(output.status == Some(2) && output.stdout.is_empty(), "{output}");
        assert!(output.stderr.contains(words), "no {words:?}: {output}");
    }
}

#[test]
fn the_runtime_is_the_command_lines_java_then_java_home_then_path() {
    let project = Project::new();
    let (wanted, decoy) = (&modular_jdks()[0], newest_jdk());
    project.link("bin/java", wanted.tool("java"));
    let resolve = |args: &[&str], home: Option<&std::path::Path>| {
        let mut command = bootlayer();
        command
            .current_dir(project.root())
            .env("PATH", project.path("bin"))
            .envs(home.map(|h| ("JAVA_HOME", h)));
        run(command.args(["resolve", "--format", "json"]).args(args)).succeeded().json()["modules"].take()
    };
    let expected = resolve(&["--jdk", wanted.home.to_str().unwrap()], None);
    assert!(expected.is_array());
    assert!(resolve(&["--", "java"], Some(&decoy.home)) == expected, "java, found on PATH");
    assert!(resolve(&["--", "bin/java"], Some(&decoy.home)) == expected, "a path to java");
    assert!(resolve(&[], None) == expected, "PATH");
    let from_home = resolve(&[], Some(&decoy.home));
    assert!(from_home == resolve(&["--jdk", decoy.home.to_str().unwrap()], None), "JAVA_HOME");
}

#[test]
fn names_come_from_stdin() {
    let project = class_path_project();
    project.write("names", "p.A\r\njava.sql.Date\n");
    let mut command = bootlayer();
    command.current_dir(project.root()).stdin(fs::File::open(project.path("names")).unwrap());
    command
        .args(["which", "-", "--format", "json", "--jdk"])
        .arg(&newest_jdk().home)
        .args(["--", "-cp", "a.jar"]);
    let rows = run(&mut command).succeeded().json();
    assert_eq!([&rows[0]["loader"], &rows[1]["loader"]], ["app", "platform"]);
}

#[test]
fn why_gives_the_chain_from_a_root() {
    let project =
        module_project(&["app; requires middle; main app.Main", "middle; requires leaf", "leaf", "idle"]);
    let chain = with_jdk(&project, "resolve --why leaf -- -p mods -m app").succeeded();
    assert!(["app", "middle", "leaf"].iter().all(|name| chain.stdout.contains(name)), "{chain}");
    assert!(with_jdk(&project, "resolve --why idle -- -p mods -m app").stdout.contains("idle"));
}

#[test]
fn bench_counts_the_names_that_a_module_owns() {
    let project = Project::new();
    project.write("names", "java.lang.String\njava.sql.Nope\nno.such.C\nTop\n");
    let figures = with_jdk(&project, "bench --names names --format json").succeeded().json();
    assert_eq!([&figures["names"], &figures["owned"]], [4, 2]);
    assert!(
        figures["lookup_ns"].as_f64() > Some(0.0) && figures["resolve_us"].as_f64() > Some(0.0),
        "{figures}"
    );
}

#[test]
fn output_is_the_same_on_every_run() {
    let project =
        module_project(&["a; packages p q", "b; packages p q", "c; requires x; requires y; packages p"]);
    for line in ["resolve --format json", "resolve -- -p mods --add-modules ALL-MODULE-PATH"] {
        let first = with_jdk(&project, line).stdout;
        assert!(!first.is_empty() && (0..3).all(|_| with_jdk(&project, line).stdout == first), "{line}");
    }
}
