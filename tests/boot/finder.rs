//! What a module path holds.

use crate::module_project;
use crate::support::{Files, Project};

#[test]
fn an_entry_is_a_jar_an_exploded_module_or_a_directory_of_them() {
    let project = module_project(&["a@1.0; exports a"]);
    project.dir("mods/folder", Files::module("b; exports b")).dir("exploded", Files::module("c; exports c"));
    project.jar("single.jar", Files::module("d; exports d")).jar("mods/sub/deep.jar", Files::module("deep"));
    project.jar("mods/upper.JAR", Files::module("upper")).jar("mods/z.zip", Files::module("zip"));
    project
        .dir("mods/plain", Files::classes("e.E"))
        .write("mods/notes.txt", "")
        .dir("classes", Files::classes("f.F"));
    project.jar("far/g.jar", Files::module("g; exports g")).link("mods/link.jar", "../far/g.jar");
    project
        .jar("mods/.hidden.jar", Files::module("hidden"))
        .jar("exploded/inner.jar", Files::module("inner"));
    let path = "gone:gone.jar:mods:exploded:single.jar:classes:far/*";
    let launch = project.java(&format!("-p {path} --add-modules ALL-MODULE-PATH"));
    launch.ask("a.Api b.Api c.Api d.Api e.E f.F g.Api").on_every_jdk().boots();
}

#[test]
fn the_first_module_of_a_name_wins() {
    let project = module_project(&["a@1; exports a", "java.sql; exports mine", "java.base; exports base"]);
    project.jar("later/a.jar", Files::module("a@2; exports a; exports more"));
    project
        .java("-p later:mods/a.jar:mods/java.sql.jar --add-modules a,java.sql")
        .ask("a.Api more.Api mine.Api")
        .boots();
    project
        .java("-p mods/a.jar:later:mods/a.jar --add-modules ALL-MODULE-PATH")
        .ask("a.Api more.Api")
        .boots();
    project.java("-p mods/java.base.jar").on_every_jdk().agrees();
}

#[test]
fn a_bad_entry_is_fatal_even_if_unused() {
    let project = Project::new();
    project.write("notes.txt", "").jar("a.zip", Files::module("a")).write("text/a.jar", "not a zip");
    project.jar("twice/a-1.jar", Files::module("a")).dir("twice/a", Files::module("a"));
    project.write("empty/a.jar", "").write("junk/a/module-info.class", "not a class");
    project.java("-p notes.txt").fails_with("Module format not recognized: notes.txt");
    project.java("-p a.zip").fails_with("Module format not recognized: a.zip");
    project.java("-p twice").fails_with("Two versions of module a found in twice");
    project.java("-p text").fails_with("Error reading");
    project.java("-p empty/a.jar").fails_with("Error reading");
    project.java("-p junk").fails_with("Error reading module: junk/a");
    project.java("-p ./text// --limit-modules java.base").on_every_jdk().agrees();
    project.java("-p text --add-modules nope").fails_with("Error reading");
}

#[test]
fn broken_links_on_the_module_path() {
    let project = Project::new();
    project.link("dangling/a.jar", "gone").link("looping/a.jar", "a.jar").link("loop", "loop");
    project.dir("exploded", Files::module("a; exports a")).link("exploded/a/up", "..");
    project.dir("far", Files::classes("b.B")).link("exploded/b", "../far/b").link("alias", "exploded");
    project.link("exploded/c/B.class", "../../far/b/B.class");
    for path in ["dangling", "dangling/a.jar", "looping", "loop", "exploded", "alias"] {
        project
            .java(&format!("-p {path} --add-modules ALL-MODULE-PATH"))
            .ask("a.Api b.B")
            .on_every_jdk()
            .agrees();
    }
}

#[test]
fn a_jmod_is_not_for_run_time() {
    let project = Project::new();
    project.dir("a", Files::module("a; exports a")).dir("mods", Files::new());
    project.build("jmod create --class-path a mods/a.jmod");
    project.java("-p mods/a.jmod --add-modules a").fails_with("JMOD format not supported at execution time");
    project.java("-p mods --add-modules a").on_every_jdk().agrees();
    project.java("-cp mods/a.jmod").ask("a.Api classes.a.Api").boots();
}

#[test]
fn packages_are_listed_or_scanned() {
    let project = Project::new();
    let content = |declaration: &str, prefix: &str| {
        let names = [
            "res/x.txt",
            "a-b/x.txt",
            "enum/x.txt",
            "hid/.keep",
            ".git/x",
            "empty/",
            "1st/x",
            "é/x",
            "_/x",
            "var/x",
        ];
        let files = Files::module(declaration).class(&*format!("{prefix}.inner.C")).file("META-INF/x", "");
        names
            .iter()
            .fold(files.file("top.txt", ""), |files, name| files.file(&format!("{prefix}/{name}"), ""))
    };
    project.jar("mods/a.jar", content("a", "a")).dir("mods/b", content("b", "b"));
    project.jar("mods/c.jar", content("c; packages c.listed c.res", "c"));
    project.jar(
        "mods/d.jar",
        Files::module("d").file("d.e/f/x.txt", "").file("/g/x.txt", "").file("h//x.txt", ""),
    );
    let launch = project.java("-p mods --add-modules ALL-MODULE-PATH -cp mods/c.jar");
    launch.ask("a.inner.C b.inner.C c.inner.C").on_every_jdk().boots();
}

#[test]
fn a_class_in_the_unnamed_package_matters_only_to_a_scan() {
    let project = Project::new();
    project
        .jar("scanned.jar", Files::module("a").class("Top"))
        .dir("exploded", Files::module("a").class("Top"));
    project.jar("listed.jar", Files::module("a; packages a").class("Top"));
    project.java("-p scanned.jar").fails_with("Top.class found in top-level directory");
    project.java("-p exploded").fails_with("Top.class found in top-level directory");
    project.java("-p listed.jar --add-modules a").ask("Top").boots();
}
