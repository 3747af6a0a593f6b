//! The library at fault is named, once, and following the fix makes the program run.

use serde_json::{Value, json};

use crate::judging::{explain, findings, judge, link};
use crate::support::{Jdk, Project, jdks, maven, newest_jdk};

fn causes(report: &Value) -> Vec<&Value> {
    findings(report).iter().filter(|one| one["caused_by"].is_null() && one["severity"] != "note").collect()
}

/// The one cause that `link` gives for a launch that fails.
fn cause(project: &Project, jdk: &Jdk, line: &str) -> Value {
    let verdict = judge(&project.java(line), jdk);
    assert_ne!(verdict.run.status, Some(0), "{line}");
    let [only] = causes(&verdict.report)[..] else { panic!("{:#}", verdict.report) };
    only.clone()
}

fn says(finding: &Value, key: &str, words: &str) {
    assert!(finding[key].to_string().contains(words), "wanted {words} in the {key} of {finding:#}");
}

fn main(project: &Project, body: &str) {
    project.write(
        "Main.java",
        format!("public class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}"),
    );
}

#[test]
fn an_old_jackson_core_is_one_finding_and_its_effects_can_be_allowed() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project.link("new", maven::libraries(&["com.fasterxml.jackson.core:jackson-databind:2.19.0"]));
    project.link("old", maven::libraries(&["com.fasterxml.jackson.core:jackson-core:2.13.5"]));
    let path = "new/jackson-databind-2.19.0.jar:new/jackson-annotations-2.19.0.jar";
    main(&project, "new com.fasterxml.jackson.databind.ObjectMapper().readTree(\"[1.5]\");");
    project.build(&format!("javac -cp {path}:new/jackson-core-2.19.0.jar -d out Main.java"));
    let line = format!("-cp out:{path}:old/jackson-core-2.13.5.jar Main");
    let found = cause(&project, jdk, &line);
    assert_eq!(
        found["message"],
        "jackson-core 2.13.5 is too old for jackson-databind 2.19.0, which was built against 2.19.0"
    );
    assert_eq!(found["libraries"], json!(["jackson-core-2.13.5.jar", "jackson-databind-2.19.0.jar"]));
    says(&found, "fix", "use jackson-core 2.19.0, or a version of jackson-databind");
    project
        .java(&line.replace("old/jackson-core-2.13.5", "new/jackson-core-2.19.0"))
        .run_java(jdk, &[])
        .succeeded();

    let report = link(&project.java(&line), jdk, &[]);
    let effects =
        Vec::from_iter(findings(&report).iter().filter(|one| one["caused_by"] == "library-mismatch"));
    assert!(effects.len() > 10 && effects.iter().all(|one| one["caused_by_subject"] == "jackson-core"));
    let allowed =
        Vec::from_iter(effects.iter().map(|one| format!("--allow={}", one["code"].as_str().unwrap())));
    let status = |options: &[&str]| {
        project.java(&line).run_bootlayer(jdk, &[&["link", "--deny=warnings"], options].concat()).status
    };
    assert_eq!(status(&Vec::from_iter(allowed.iter().map(String::as_str))), Some(0));
    assert_eq!(status(&["--allow=field-missing"]), Some(1));
    assert_eq!(status(&["--write-baseline=known.json"]), Some(0));
    // A baseline of an earlier release has the effects alone.
    let mut baseline: Value =
        serde_json::from_slice(&std::fs::read(project.path("known.json")).unwrap()).unwrap();
    baseline["accepted"].as_object_mut().unwrap().remove("library-mismatch").unwrap();
    project.write("known.json", baseline.to_string());
    assert_eq!(status(&["--baseline=known.json"]), Some(0));
}

#[test]
fn the_blame_goes_to_the_jar_that_had_what_is_missing() {
    let (project, jdk) = (Project::new(), &jdks()[0]);
    project.write("o/Base.java", "package json; public class Base {}");
    project.write("n/Base.java", "package json; public class Base { public static int gap; }");
    project.write("n/Extra.java", "package json.ext; public class Extra {}");
    project.write(
        "l/Pretty.java",
        "package orm; public class Pretty extends json.Base { public Pretty() { gap = 1; } }",
    );
    project
        .write("l/More.java", "package orm; public class More { public More() { new json.ext.Extra(); } }");
    project.write("A.java", "public class A { public static void main(String[] a) { new orm.Pretty(); } }");
    project.write("B.java", "public class B { public static void main(String[] a) { new orm.More(); } }");
    project.write("manifest", "Class-Path: json-1.0.jar\n").build(
        "javac --release 8 -d old o/**\njavac --release 8 -d new n/**\njavac --release 8 -cp new -d lib l/**
         javac --release 8 -cp lib:new -d out A.java B.java
         jar cf json-1.0.jar -C old .\njar cfm orm-9.0.jar manifest -C lib .",
    );
    for class in ["A", "B"] {
        let found = cause(&project, jdk, &format!("-cp out:orm-9.0.jar {class}"));
        assert_eq!(found["libraries"], json!(["json-1.0.jar", "orm-9.0.jar"]));
        says(&found, "notes", "which the Class-Path of orm-9.0.jar brings");
        says(&found, "fix", "use the version of json that orm 9.0 was built against");
        project.java(&format!("-cp out:new:orm-9.0.jar {class}")).run_java(jdk, &[]).succeeded();
    }
}

#[test]
fn the_odd_scala_version_a_renamed_api_and_a_slip_of_case_are_named() {
    let (project, jdk) = (Project::new(), &jdks()[0]);
    project.write("o/Seq.java", "package scala; public class Seq { public static void old() {} }");
    project.write("n/Seq.java", "package scala; public class Seq {}");
    project.write("n/Filter.java", "package javax.servlet; public class Filter {}");
    project.write("o/Filter.java", "package jakarta.servlet; public class Filter {}");
    project.write("o/Util.java", "package text; public class Util {}");
    project.write("n/UTIL.java", "package text; public class UTIL {}");
    project.write("l/Cat.java", "package cats; public class Cat { public Cat() { scala.Seq.old(); } }");
    for (name, class) in [("A", "cats.Cat"), ("B", "jakarta.servlet.Filter"), ("C", "text.Util")] {
        project.write(
            &format!("m/{name}.java"),
            format!("public class {name} {{ public static void main(String[] a) {{ new {class}(); }} }}"),
        );
    }
    project.write("lib/.keep", "").build(
        "javac --release 8 -d old o/**\njavac --release 8 -d new n/**\njavac --release 8 -cp old -d cats l/**
         javac --release 8 -cp old:cats -d out m/**
         jar cf lib/scala-library-2.13.1.jar -C new scala\njar cf lib/cats_2.12-1.0.jar -C cats .
         jar cf lib/servlet-api-4.0.jar -C new javax\njar cf lib/text_2.13-1.0.jar -C new text",
    );
    let found = cause(&project, jdk, "-cp out:lib/* A");
    says(&found, "message", "cats_2.12 1.0 is for Scala 2.12, and the other jars are for Scala 2.13");
    assert_eq!(
        (&found["fix"], &found["libraries"][0]),
        (&json!("use cats_2.13"), &json!("cats_2.12-1.0.jar"))
    );
    let found = cause(&project, jdk, "-cp out:lib/* B");
    says(&found, "message", "servlet-api 4.0 has javax.servlet, and no jar has jakarta.servlet");
    says(
        &cause(&project, jdk, "-cp out:lib/* C"),
        "message",
        "text.UTIL, which differs in case from text.Util",
    );
}

#[test]
#[ignore = "needs JDK 8"]
fn target_without_release_is_named_and_its_fix_works() {
    let (project, jdk) = (Project::new(), &jdks()[0]);
    main(&project, "java.nio.ByteBuffer.allocate(1).flip();");
    project.build("javac -nowarn -source 8 -target 8 -d out Main.java");
    says(&cause(&project, jdk, "-cp out Main"), "fix", "compile out with --release 8, or run on JDK 11");
    project.java("-cp out Main").run_java(newest_jdk(), &[]).succeeded();
    project.build("javac --release 8 -d out Main.java").java("-cp out Main").run_java(jdk, &[]).succeeded();
}

#[test]
fn a_name_from_a_configuration_is_not_said_to_be_used_by_code() {
    let (project, jdk) = (Project::new(), newest_jdk());
    main(&project, "Class.forName(a[0]);");
    let launch = project.build("javac -d out Main.java").java("-cp out Main org.gone.Thing");
    let report = explain(&launch, jdk, &launch.run_java(jdk, &[]).stderr);
    assert_eq!(causes(&report)[0]["message"], "no jar has org.gone");
}

#[test]
fn a_hot_fix_on_the_class_path_becomes_a_patch() {
    let (project, jdk) = (Project::new(), newest_jdk());
    project.write(
        "src/java/util/EmptyStackException.java",
        "package java.util; public class EmptyStackException extends RuntimeException { public String toString() { return \"fixed\"; } }",
    );
    main(&project, "System.out.print(new java.util.EmptyStackException());");
    project
        .build("javac -d out Main.java\njavac --patch-module java.base=src -d fix src/java/util/EmptyStackException.java");
    let report = project.java("-cp fix:out Main").run_bootlayer(jdk, &["check", "--format=json"]).json();
    says(causes(&report)[0], "fix", "--patch-module java.base=fix");
    let fixed =
        crate::support::Launch::new(&project, serde_json::from_value(report["fixed_args"].clone()).unwrap());
    assert_eq!(fixed.run_java(jdk, &[]).stdout, "fixed");
}
