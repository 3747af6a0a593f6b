//! The oracle itself: were it blind, every comparison would pass.

use serde_json::json;

use crate::support::compare::{self, rows};
use crate::support::copies::Copies;
use crate::support::{Class, Files, Project, jdks, modular_jdks, oracle};

#[test]
fn names_the_loader_or_the_error_on_every_jdk() {
    let project = Project::new();
    project
        .jar("a.jar", Files::new().class(Class::main("a.Main")).class(Class::new("a.B").extends("a.Gone")));
    for jdk in jdks() {
        let verdict =
            oracle::consult(&project.java("-cp a.jar a.Main").ask("a.Main a.B java.util.List"), jdk);
        let classes = &verdict.report.expect("a report")["classes"];
        assert_eq!(verdict.output.status, Some(0));
        assert_eq!(classes[0]["loader"], "app");
        assert_eq!(classes[0]["source"], json!(project.path("a.jar")));
        assert_eq!(classes[1]["error"], "java.lang.NoClassDefFoundError");
        assert_eq!(classes[1]["message"], "a/Gone");
        assert_eq!(classes[2]["loader"], "boot");
    }
}

#[test]
fn leaves_the_roots_alone_and_sees_added_edges() {
    let project = Project::new();
    project.write("src/module-info.java", "module a { exports a to java.base; }");
    project
        .write("src/a/Main.java", "package a; public class Main { public static void main(String[] a) {} }");
    project.build("javac --release 9 -d out src/** \n jar -cfe a.jar a.Main -C out .");
    for jdk in modular_jdks() {
        let launch = project.java("--limit-modules java.base -p a.jar --add-opens a/a=ALL-UNNAMED -m a");
        let report = oracle::consult(&launch, jdk).report.expect("a report");
        let modules = rows(&report["modules"]);
        let a = modules.iter().find(|module| module["name"] == "a").unwrap();
        let expected = json!({"loader": "app", "reads": ["java.base"], "opens": {"a": ["ALL-UNNAMED"]},
                              "exports": {"a": ["java.base", "ALL-UNNAMED"]}});
        assert_eq!(modules.len(), 2);
        assert_eq!(compare::fields("a", &expected, a), [""; 0]);
        assert_eq!(compare::fields("a", &json!({"reads": [], "loader": "boot"}), a).len(), 2);
    }
}

#[test]
fn tells_the_copies_of_a_class_apart() {
    let project = Project::new();
    let versioned = Files::classes("a.A").versioned(9, Files::classes("a.A")).manifest("Multi-Release: true");
    project.jar("a.jar", versioned).dir("boot", Files::classes("b.B")).dir("other", Files::classes("b.B"));
    for jdk in modular_jdks() {
        let launch = project.java("-Xbootclasspath/a:boot -cp a.jar:other").ask("a.A b.B");
        let verdict = oracle::consult(&launch, jdk);
        let accepts = |row: usize, location: &str, entry: &str| {
            let jvm = &verdict.report.as_ref().expect("a report")["classes"][row];
            let mut ours = jvm.clone();
            ours["location"] = json!(project.path(location));
            ours["entry"] = json!(entry);
            compare::class(&launch, &verdict, &mut Copies::default(), jvm, &ours).is_empty()
        };
        assert!(accepts(0, "a.jar", "META-INF/versions/9/a/A.class"));
        assert!(!accepts(0, "a.jar", "a/A.class"));
        assert!(accepts(1, "boot", "b/B.class"));
        assert!(!accepts(1, "other", "b/B.class"));
    }
}
