//! `bootlayer diff`.

use serde_json::{Value, json};

use crate::support::{Class, Files, Project};
use crate::{echo_project, java};

fn diff(project: &Project, line: &str) -> Value {
    project.bootlayer(&format!("diff --format json {line}")).json()
}

fn codes(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// Each changed class, as `NAME BEFORE AFTER` with the last part of each location.
fn moves(diff: &Value) -> Vec<String> {
    let last = |place: &Value| {
        place["location"].as_str().map_or("-", |path| path.rsplit('/').next().unwrap()).to_owned()
    };
    let describe = |row: &Value| {
        format!("{} {} {}", row["name"].as_str().unwrap(), last(&row["before"]), last(&row["after"]))
    };
    diff["classes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn a_launch_does_not_differ_from_itself() {
    let project = echo_project();
    let output =
        project.bootlayer(&format!("diff -- {} -jar echo.jar --versus -jar echo.jar", java())).succeeded();
    assert!(output.says("both start\nnothing changes for the application\n"), "{output}");
    assert_eq!(output.stdout.lines().count(), 4);
    assert_eq!(project.bootlayer("diff -- -jar echo.jar").status, Some(2));
}

#[test]
fn two_class_paths_differ_by_the_copies_that_win() {
    let project = Project::new();
    project.jar("a.jar", Files::classes("p.Same p.A")).jar("b.jar", Files::classes("p.Same p.B"));
    project.jar("c.jar", Files::classes("p.C"));
    let found = diff(&project, "--release 21 -- -cp a.jar:b.jar:c.jar --versus -cp b.jar:a.jar:gone.jar");
    assert_eq!(moves(&found), ["p.C c.jar -", "p.Same a.jar b.jar"]);
    assert!(codes(&found["findings"]["added"]).contains(&"path-not-found"));
}

#[test]
fn two_module_graphs_differ_by_modules_reads_and_grants() {
    let project = Project::new();
    project
        .jar("mods/a.jar", Files::module("a; exports a.api; main a.Main"))
        .jar("mods/b.jar", Files::module("b"));
    let more = "--add-modules b --add-reads a=b --add-opens a/a=b --add-exports java.base/sun.nio.ch=a";
    let modules =
        &diff(&project, &format!("--release 17 -- -p mods -m a --versus -p mods {more} -m a"))["modules"];
    assert_eq!((&modules["added"], &modules["removed"]), (&json!(["b"]), &json!([])));
    let [own, jdk] = &modules["changed"].as_array().unwrap()[..] else { panic!("{modules}") };
    assert_eq!((&own["reads"]["added"], &own["opens"]["added"]), (&json!(["b"]), &json!(["a=b"])));
    assert_eq!(jdk["exports"]["added"], json!(["sun.nio.ch=a"]));
}

#[test]
fn an_upgrade_shows_a_rejected_option_and_what_breaks_behind_it() {
    let project = Project::new();
    let classes = Files::new().class(Class::main("a.Main").extends("sun.misc.BASE64Encoder"));
    project.jar("a.jar", classes.class(Class::new("a.Xml").extends("javax.xml.bind.JAXBException")));
    project.jar(
        "b.jar",
        Files::classes("org.w3c.dom.Extra").class(Class::new("b.Xml").extends("javax.xml.bind.JAXB")),
    );
    let line = "--release 8 --other-release 25 -- -XX:+UseConcMarkSweepGC -cp a.jar:b.jar";
    let found = diff(&project, line);
    assert_eq!(found["starts"], json!({"before": true, "after": false}));
    let added = codes(&found["findings"]["added"]);
    assert!(added[0] == "option-rejected" && added.contains(&"library-missing"), "{added:?}");
    let lost = [
        "javax.xml.bind.JAXB rt.jar -",
        "javax.xml.bind.JAXBException rt.jar -",
        "org.w3c.dom.Extra b.jar -",
    ];
    assert_eq!(moves(&found), [&lost[..], &["sun.misc.BASE64Encoder rt.jar -"]].concat());
    assert_eq!(project.bootlayer(&format!("diff {line}")).status, Some(1));
}

#[test]
fn a_dead_option_and_a_method_that_now_throws_come_before_the_churn() {
    let project = Project::new();
    let source = "public class Who { public static void main(String[] args) { javax.security.auth.Subject.getSubject(null); } }";
    project.write("Who.java", source).build("javac --release 11 -d out Who.java");
    let option = "--add-opens=java.base/sun.security.action=ALL-UNNAMED";
    let output = project.bootlayer(&format!("diff --release 17 --other-release 25 -- {option} -cp out Who"));
    let (findings, churn) = output.stdout.split_once("within the JDK").unwrap();
    assert!(findings.contains("sun.security.action") && findings.contains("getSubject"), "{output}");
    assert!(churn.contains("jdk.random") && output.stdout.lines().count() < 30, "{}", output.stdout);
}

#[test]
fn a_patch_is_named_if_what_it_replaces_has_changed() {
    let project = Project::new();
    let module = Files::module("m; exports m").class("m.Same");
    project
        .jar("old/m.jar", module.clone())
        .jar("new/m.jar", module.class(Class::new("m.Api").implements("java.io.Serializable")));
    project.dir("fix", Files::classes("m.Api m.Same"));
    let rest = "--add-modules m --patch-module m=fix";
    let found = diff(&project, &format!("--release 21 -- -p old {rest} --versus -p new {rest}"));
    assert_eq!(found["patches"], json!([{"module": "m", "changed": ["m/Api.class"]}]));
}

#[test]
fn recorded_launches_can_be_compared() {
    let project = echo_project();
    project.jar("extra.jar", Files::classes("p.Extra"));
    for (report, path) in [("ide.json", "echo.jar:extra.jar"), ("maven.json", "echo.jar")] {
        project.bootlayer(&format!("exec --report {report} -- {} -cp {path} Echo", java()));
    }
    assert_eq!(
        moves(&diff(&project, "--replay ide.json --other-replay maven.json")),
        ["p.Extra extra.jar -"]
    );
}
