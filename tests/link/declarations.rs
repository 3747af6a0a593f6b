//! What a jar says of an absent library decides how loud its absence is.

use crate::judging::{findings, link};
use crate::support::{Project, newest_jdk};

fn pom(dependencies: &[(&str, &str)]) -> String {
    let listed = dependencies.iter().map(|(artifact, more)| {
        format!("<dependency><groupId>org.{artifact}</groupId><artifactId>{artifact}-core</artifactId>{more}</dependency>")
    });
    format!("<project><dependencies>{}</dependencies></project>", String::from_iter(listed))
}

/// `kit.Kit` uses the absent `org.fast` far from its caller, near to it, and where nothing calls.
fn project() -> Project {
    let project = Project::new();
    for name in ["fast", "safe", "slim"] {
        project.write(
            &format!("s/{name}/Engine.java"),
            format!("package org.{name}; public class Engine {{ public static void go() {{ }} }}"),
        );
    }
    project.write(
        "s/Kit.java",
        "package kit; public class Kit { public static void far(int n) { a(n); } static void a(int n) { b(n); }
         static void b(int n) { c(n); } static void c(int n) { near(n); } public static void idle() { }
         public static void near(int n) { if (n > 0) org.fast.Engine.go(); }
         static void never() { org.safe.Engine.go(); org.slim.Engine.go(); } }",
    );
    for (name, call) in [("Far", "far(a.length)"), ("Near", "near(a.length)"), ("Idle", "idle()")] {
        project.write(&format!("s/{name}.java"), format!("package app; public class {name} {{ public static void main(String[] a) {{ kit.Kit.{call}; }} }}"));
    }
    project.build("javac -nowarn --release 9 -d out s/**\njar cf app.jar -C out app");
    project
}

fn warnings(project: &Project, main: &str, pom: &str, imports: &str) -> String {
    project
        .write("meta/META-INF/maven/kit/kit/pom.xml", pom)
        .write("manifest", format!("Import-Package: {imports}\n"));
    project.build("jar cfm kit-1.jar manifest -C out kit -C meta META-INF");
    let launch = project.java(&format!("-cp app.jar:kit-1.jar app.{main}"));
    launch.run_java(newest_jdk(), &[]).succeeded();
    let report = link(&launch, newest_jdk(), &[]);
    let loud = findings(&report).iter().filter(|finding| finding["severity"] != "note");
    Vec::from_iter(loud.map(|finding| finding["subject"].as_str().unwrap())).join(" ")
}

#[test]
fn an_optional_library_is_a_note_unless_the_application_selects_it() {
    let project = project();
    assert_eq!(warnings(&project, "Far", "", "kit"), "org.fast");
    assert_eq!(warnings(&project, "Far", &"<a>".repeat(300_000), "kit"), "org.fast");
    assert_eq!(warnings(&project, "Far", "<project><malformed", "kit"), "org.fast");
    assert_eq!(warnings(&project, "Far", "", "org.fast;resolution:=optional"), "");
    for more in ["<optional>true</optional>", "<scope>provided</scope>"] {
        assert_eq!(warnings(&project, "Far", &pom(&[("fast", more)]), "org.fast"), "");
        assert_eq!(warnings(&project, "Near", &pom(&[("fast", more)]), "kit"), "org.fast");
    }
}

#[test]
fn a_library_that_is_needed_is_a_warning_though_nothing_calls_it() {
    let project = project();
    assert_eq!(warnings(&project, "Idle", "", "kit"), "");
    assert_eq!(warnings(&project, "Idle", &pom(&[("safe", "")]), "kit"), "org.safe");
    assert_eq!(warnings(&project, "Idle", "", "org.safe"), "org.safe");
    assert_eq!(warnings(&project, "Idle", &pom(&[("safe", "<scope>test</scope>")]), "kit"), "");
    let exclusion = "<exclusions><exclusion><artifactId>safe-core</artifactId></exclusion></exclusions>";
    assert_eq!(warnings(&project, "Idle", &pom(&[("safe", ""), ("other", exclusion)]), "kit"), "");
    assert_eq!(
        warnings(&project, "Idle", &pom(&[("fast", ""), ("safe", ""), ("slim", "")]), "kit"),
        "dependencies"
    );
}

#[test]
fn the_pom_of_what_was_shaded_in_is_not_the_jars_own() {
    let project = project();
    for (version, expected) in [("1", "org.safe"), ("3.9", "")] {
        let properties = format!("artifactId=net\nversion={version}");
        project.write("meta/META-INF/maven/kit/kit/pom.properties", properties);
        assert_eq!(warnings(&project, "Idle", &pom(&[("safe", "")]), "kit"), expected);
    }
}

#[test]
fn a_module_descriptor_counts_on_the_class_path_too() {
    let project = project();
    project
        .write("m/org.fast/module-info.java", "module org.fast { }")
        .write("m/org.safe/module-info.java", "module org.safe { }");
    project.write("m/kit/module-info.java", "module kit { requires static org.fast; requires org.safe; }");
    project.build("javac -nowarn --release 9 -d mods --module-source-path m m/**");
    let descriptor = std::fs::read(project.path("mods/kit/module-info.class")).unwrap();
    project
        .write("kit/module-info.class", descriptor)
        .write("kit/kit/Kit.class", std::fs::read(project.path("out/kit/Kit.class")).unwrap());
    project.build("jar cf kit.jar -C kit .");
    let report = link(&project.java("-cp app.jar:kit.jar app.Far"), newest_jdk(), &[]);
    let severities =
        findings(&report).iter().map(|finding| format!("{} {}", finding["subject"], finding["severity"]));
    assert_eq!(
        Vec::from_iter(severities).join(", ").replace('"', ""),
        "org.safe warning, org.fast note, org.slim note"
    );
}
