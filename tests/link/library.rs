//! A small library, and versions of it that break its users.

use crate::support::Project;

const SOURCES: [(&str, &str); 8] = [
    (
        "Api",
        "public class Api { public static int count; public int size; public Api() {} public static void run() {} \
         public String name() { return \"api\"; } protected void hook() {} public static Shape shape() { return new Square(); } }",
    ),
    (
        "Shape",
        "public interface Shape { int area(); default String label() { return \"shape\"; } static int zero() { return 0; } }",
    ),
    ("Square", "public class Square implements Shape { public int area() { return 1; } }"),
    ("Base", "public abstract class Base { public void work() {} public void all() { work(); } }"),
    ("Tool", "public class Tool { public static void use() {} public void spin() {} }"),
    ("Failure", "public class Failure extends RuntimeException {}"),
    ("Child", "public class Child extends Api {}"),
    ("Named", "public interface Named {}"),
];

/// A class, a text in it and what takes its place. No text drops the class.
type Edit = (&'static str, &'static str, &'static str);

/// Each version's name, and its edits.
pub const VERSIONS: [(&str, &[Edit]); 24] = [
    ("whole", &[]),
    ("no-tool", &[("Tool", "", "")]),
    ("no-failure", &[("Failure", "", "")]),
    ("no-base", &[("Base", "", "")]),
    ("no-run", &[("Api", "public static void run() {}", "")]),
    ("no-count", &[("Api", "public static int count;", "")]),
    ("long-size", &[("Api", "int size", "long size")]),
    ("other-result", &[("Api", "String name", "Object name")]),
    ("other-constructor", &[("Api", "public Api() {}", "public Api(int... sizes) {}")]),
    ("private-run", &[("Api", "public static void run", "private static void run")]),
    ("package-size", &[("Api", "public int size", "int size")]),
    ("protected-name", &[("Api", "public String name", "protected String name")]),
    ("final-count", &[("Api", "static int count;", "static final int count = 1;")]),
    ("instance-run", &[("Api", "static void run", "void run")]),
    ("static-size", &[("Api", "public int size", "public static int size")]),
    ("hidden-tool", &[("Tool", "public class", "class")]),
    ("abstract-tool", &[("Tool", "public class", "public abstract class")]),
    (
        "tool-interface",
        &[("Tool", "class Tool", "interface Tool"), ("Tool", "public void spin() {}", "void spin();")],
    ),
    (
        "shape-class",
        &[
            ("Shape", "interface Shape { int", "abstract class Shape { public abstract int"),
            ("Shape", "default ", "public "),
            ("Shape", "static ", "public static "),
            ("Square", "implements", "extends"),
        ],
    ),
    ("abstract-work", &[("Base", "void work() {}", "abstract void work();")]),
    (
        "abstract-label",
        &[
            ("Shape", "default String label() { return \"shape\"; }", "String label();"),
            ("Square", "{ public", "{ public String label() { return null; } public"),
        ],
    ),
    ("final-hook", &[("Api", "protected void", "protected final void")]),
    ("orphan-child", &[("Child", " extends Api", "")]),
    ("rival-label", &[("Named", "{}", "{ default String label() { return \"named\"; } }")]),
];

/// Writes the versions, and gives the lines that compile each into a directory of its name.
pub fn write(project: &Project, wanted: impl Fn(&str) -> bool) -> String {
    let mut script = String::new();
    for (version, edits) in VERSIONS.iter().filter(|(version, _)| wanted(version)) {
        for (class, source) in SOURCES.iter().filter(|(class, _)| !edits.contains(&(class, "", ""))) {
            let edited = edits.iter().filter(|edit| edit.0 == *class).fold(
                source.to_string(),
                |source, (_, old, new)| {
                    assert!(source.contains(old), "{version}: {old}");
                    source.replacen(old, new, 1)
                },
            );
            project.write(&format!("src/{version}/lib/{class}.java"), format!("package lib; {edited}"));
        }
        script += &format!("javac --release 8 -nowarn -d {version} src/{version}/**\n");
    }
    script
}

/// A class in the package `app` whose `main` has this body.
pub fn program(project: &Project, name: &str, body: &str, members: &str) {
    let source = format!(
        "package app; import lib.*; import java.util.*;\npublic class {name} {{ public static void main(String[] args) throws Exception {{\n{body}\n}}\n{members}\n}}"
    );
    project.write(&format!("src/app/app/{name}.java"), source);
}

pub const BUILD_PROGRAMS: &str = "javac --release 8 -nowarn -cp whole -d app src/app/**\n";
