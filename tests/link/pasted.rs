//! `explain` gives the same cause however a log, a framework or a terminal has wrapped the JVM's words.

use serde_json::json;

use crate::judging::explain;
use crate::support::{Project, jdks};

fn wrappings(trace: &str) -> Vec<String> {
    let first = trace.lines().next().unwrap().trim_start_matches("Exception in thread \"main\" ");
    let (class, message) = first.split_once(": ").unwrap();
    let short = class.trim_start_matches("java.lang.").trim_end_matches("Error");
    let fields = json!({"message": "request failed", "thrown": {"name": class, "message": message}});
    let broken_at = |width: usize| {
        let lines = trace.lines().flat_map(|line| line.as_bytes().chunks(width));
        lines.map(|line| String::from_utf8_lossy(line) + "\n").collect::<String>()
    };
    let mut all = vec![
        format!("org.acme.StartException: no start [cause={first}], giving up"),
        format!("java.lang.ExceptionInInitializerError: Exception {first} [in thread \"main\"]"),
        json!({"message": "request failed", "error.type": class, "error.message": message}).to_string(),
        format!("2027-01-02 app {fields}"),
        format!("{fields:#}"),
        format!("[ERROR]   Main.main:1 » {short} {message}"),
        format!("[ERROR]   Main.main:1 {short} {}...", &message[..message.len() - 2]),
        format!("Main > main() FAILED\n    {class} at Main.java:1"),
    ];
    all.extend([30, 45, 61, 70].map(broken_at));
    if short == "NoSuchMethod" {
        all.push(format!(
            "The attempt was made from the following location:\n\n    Main.main(Main.java:1)\n\n\
             The following method did not exist:\n\n    {message}\n\nAction:\n"
        ));
    }
    all
}

#[test]
fn every_wrapping_has_the_same_cause() {
    let project = Project::new();
    project.write("o/Form.java", "package org.forms; public class Form {}");
    project.write(
        "n/Form.java",
        "package org.forms; public class Form { public void title(String s, int n) {} }",
    );
    project.write("n/GoneWithTheWind.java", "package org.forms; public class GoneWithTheWind {}");
    project.write(
        "Main.java",
        "public class Main { public static void main(String[] a) { \
         if (a.length > 0) new org.forms.Form().title(\"x\", 1); else new org.forms.GoneWithTheWind(); } }",
    );
    project.build("javac --release 8 -d old o/**\njavac --release 8 -d new n/**\njavac --release 8 -cp new -d out Main.java");
    for jdk in [&jdks()[0], jdks().last().unwrap()] {
        for (argument, code) in [("x", "method-missing"), ("", "class-missing")] {
            let launch = project.java(&format!("-cp out:old Main {argument}"));
            let trace = launch.run_java(jdk, &[]).stderr;
            for text in wrappings(trace.split("Caused by").next().unwrap()) {
                project.write("pasted.log", &text);
                let output = launch.run_bootlayer(jdk, &["explain", "pasted.log"]);
                let is_right = output.says(&format!("error[{code}]")) && output.says(": 1 error");
                launch.report(jdk, Vec::from_iter((!is_right).then(|| format!("{text}\n{output}"))));
            }
        }
    }
}

#[test]
fn the_line_after_a_name_is_not_taken_for_its_end() {
    let project = Project::new();
    project
        .write("Main.java", "public class Main { public static void main(String[] a) {} }")
        .build("javac --release 8 -d out Main.java");
    let log = "java.lang.ClassNotFoundException: Main\n  java.base/jdk.internal.loader.BuiltinClassLoader.loadClass(Unknown Source)\nbye";
    assert_eq!(
        explain(&project.java("-cp out Main"), &jdks()[0], log)["findings"][0]["code"],
        "not-reproduced"
    );
}
