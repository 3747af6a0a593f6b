//! `diff` of two artifacts.

use serde_json::json;

use crate::support::{Class, Files, Project};
use crate::{app, library, on_jdk};

fn distribution(project: &Project, name: &str, jars: Vec<(&str, Files)>) {
    let jars = jars
        .into_iter()
        .fold(Files::new(), |all, (jar, files)| all.file(&format!("{name}/lib/{jar}"), files.zipped()));
    project.jar(&format!("{name}.zip"), jars);
}

#[test]
fn it_fails_for_a_new_fault_and_leads_with_the_library() {
    let project = Project::new();
    distribution(&project, "base", vec![("app-1.0.jar", app("")), ("util-2.0.jar", library(true))]);
    distribution(&project, "older", vec![("app-1.1.jar", app("")), ("util-1.0.jar", library(false))]);
    distribution(&project, "gone", vec![("app-1.0.jar", app(""))]);
    on_jdk(&project, "diff base.zip older.zip").succeeded();
    for (name, change) in
        [("older", "util: 2.0 -&gt; 1.0, which breaks: "), ("gone", "util: 2.0 is removed, which breaks: ")]
    {
        let diff = on_jdk(&project, &format!("diff base.zip {name}.zip --deny warnings --format markdown"));
        assert!(
            diff.status == Some(1) && diff.says(change) && diff.says("<details>") && !diff.says("app: "),
            "{diff}"
        );
        on_jdk(&project, &format!("diff {name}.zip base.zip --deny warnings")).succeeded();
    }
    on_jdk(&project, "diff base.zip older.zip --deny warnings --allow method-missing").succeeded();
    assert_eq!(on_jdk(&project, "diff base.zip older.zip --launch shop.Main").status, Some(1));
}

#[test]
fn an_old_fault_passes_though_its_jars_move_and_are_renamed() {
    let project = Project::new();
    let twin = |method| Files::new().class(Class::new("twin.A").method(1, method, "()V"));
    let content = [app(""), library(false), twin("one"), twin("two")];
    let jars = |names: [&'static str; 4]| names.into_iter().zip(content.clone()).collect();
    distribution(&project, "base", jars(["app.jar", "util.jar", "x.jar", "y.jar"]));
    distribution(&project, "moved", jars(["shop-2.jar", "helpers.jar", "x-1.jar", "z.jar"]));
    assert!(on_jdk(&project, "check base.zip").says("warning[duplicate-class]"));
    let diff = on_jdk(&project, "diff base.zip moved.zip --deny warnings --format json").succeeded().json();
    assert_eq!(
        [&diff["libraries"], &diff["classes"], &diff["findings"]["added"], &diff["findings"]["removed"]],
        [&json!([]); 4]
    );
}

#[test]
fn a_further_fault_under_an_old_finding_is_new() {
    let project = Project::new();
    project
        .write(
            "Util.java",
            "package lib; public class Util { public static void a() {} public static class B {} }",
        )
        .write("one/A.java", "class A { void run() { lib.Util.a(); } }")
        .write("two/A.java", "class A { void run() { lib.Util.a(); new lib.Util.B(); } }")
        .build("javac -d util Util.java\njavac -cp util one/A.java\njavac -cp util two/A.java")
        .build("jar cf one.jar -C one A.class\njar cf two.jar -C two A.class");
    assert_eq!(on_jdk(&project, "diff one.jar two.jar --deny warnings").status, Some(1));
}
