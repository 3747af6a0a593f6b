//! The class path's elements, wildcards, `Class-Path` and agents.

use crate::support::class::{PUBLIC, STATIC};
use crate::support::{Class, Files, Project};
use crate::{COPIES, class_path_project};

#[test]
fn an_empty_element_is_the_working_directory() {
    let project = class_path_project();
    project.dir(".", Files::classes("p.Same Top"));
    for options in ["", "-cp ''", "-cp :a.jar", "-cp a.jar:", "-cp gone.jar::a.jar", "-m jdk.jartool"] {
        project.java(options).ask("p.Same Top").boots();
    }
    project.java("-cp '' -m jdk.jartool").ask("Top").on_every_jdk().boots();
    project.java("").env("CLASSPATH", "").ask("Top").boots();
}

#[test]
fn elements_are_files_of_any_name_or_directories() {
    let project = class_path_project();
    project.jar("x.zip", Files::classes("x.Zip")).jar("no suffix%20é#", Files::classes("x.Odd"));
    project.dir("dir.jar", Files::classes("x.Dir")).write("notes.txt", "text").link("loop", "loop");
    project.link("dangling.jar", "gone").link("linked.jar", "b.jar").dir("deep/er", Files::classes("x.Deep"));
    let path =
        "gone:notes.txt:loop:dangling.jar:x.zip:no suffix%20é#:dir.jar:linked.jar:b.jar:deep/../a.jar:deep";
    let classes = "x.Zip x.Odd x.Dir x.Deep er.x.Deep";
    project.java(&format!("-cp '{path}'")).ask(classes).ask(COPIES).on_every_jdk().boots();
    project
        .java("-cp 'a.jar;b.jar:c.jar/:file:$ROOT/app.jar: a.jar:gone/../b.jar'")
        .ask(COPIES)
        .on_every_jdk()
        .boots();
}

#[test]
fn a_wildcard_takes_jars_in_directory_order() {
    let project = Project::new();
    let names = ["z.jar", "a.jar", "m.JAR", "q.Jar", ".dot.jar", "y.zip", "sub/deep.jar", "k.jar", "x:y.jar"];
    for (number, name) in names.iter().enumerate() {
        project.jar(&format!("lib/{name}"), Files::classes(&format!("p.Same p.C{number}")));
    }
    project.dir("lib/dir.jar", Files::classes("p.Dir")).dir("lib", Files::classes("p.Loose"));
    project.jar("top.jar", Files::classes("p.Top")).dir("empty/*", Files::classes("p.Star"));
    let classes = "p.Same p.C0 p.C1 p.C2 p.C3 p.C4 p.C5 p.C6 p.C7 p.C8 p.Dir p.Loose p.Top p.Star";
    for options in [
        "-cp lib/*",
        "--class-path=*:empty/*:gone/*",
        "-cp lib/*.jar:lib*:lib/**:*/*:lib/*/",
        "-Djava.class.path=lib/*",
        "-Xbootclasspath/a:lib/*",
    ] {
        project.java(options).ask(classes).boots();
    }
    project.java("").env("CLASSPATH", "lib/*").ask(classes).boots();
    project.write("args", "-cp \"lib/*\"").java("@args").ask(classes).boots();
}

fn pointing_to(class_path: &str) -> Files {
    Files::classes("q.Holder").manifest(&format!("Class-Path: {class_path}"))
}

#[test]
fn class_path_entries_come_depth_first_after_their_jar() {
    let project = class_path_project();
    project.jar("first.jar", pointing_to("gone.jar  sub/inner.jar b.jar"));
    project.jar("sub/inner.jar", pointing_to("../c.jar ../first.jar inner.jar"));
    project.java("-cp first.jar:a.jar").ask(COPIES).ask("q.Holder no.Such").on_every_jdk().boots();
    project.java("-cp sub/inner.jar:a.jar").ask(COPIES).ask("q.Holder no.Such").boots();
}

#[test]
fn class_path_entries_are_urls() {
    let project = class_path_project();
    project.dir("classes", Files::classes("p.Same p.Dir")).jar("with space.jar", Files::classes("p.Same"));
    project.jar("a+b.jar", Files::classes("p.Same"));
    for (number, value) in [
        "classes/",
        "classes b.jar/",
        "with%20space.jar",
        "with space.jar a+b.jar",
        "$ROOT/b.jar",
        "file:$ROOT/b.jar file://$ROOT/c.jar",
        "file:b.jar",
        "* ./*.jar a.jar,b.jar",
        "a.jar\tb.jar",
        "b.jar#part c.jar?query",
        "foo:bar.jar b.jar",
        "C:\\lib\\a.jar b.jar",
        "a.jar:b.jar",
        ". ./ classes/../b.jar gone/../c.jar",
    ]
    .iter()
    .enumerate()
    {
        project.jar(&format!("{number}.jar"), pointing_to(&project.expand(value)));
        let launch = project.java(&format!("-cp {number}.jar -Dvalue='{value}'"));
        launch.ask("q.Holder p.Dir").ask(COPIES).boots();
    }
}

/// Before JDK 25 the first look-up to reach such an entry throws, which bootlayer does not simulate.
#[test]
#[ignore = "needs JDK 25 or later"]
fn a_bad_percent_escape_is_skipped() {
    let project = class_path_project();
    project.jar("x.jar", pointing_to("100%.jar b.jar"));
    project.java("-cp x.jar").ask(COPIES).on_releases(25..).boots();
}

#[test]
fn class_path_is_relative_to_the_jars_real_place() {
    let project = class_path_project();
    project.jar("real/x.jar", pointing_to("a.jar next.jar")).jar("real/a.jar", Files::classes("p.Same"));
    project.link("x.jar", "real/x.jar").link("real/next.jar", "../far/next.jar");
    project.jar("far/next.jar", pointing_to("b.jar"));
    project.jar("far/b.jar", Files::classes("p.B")).jar("real/b.jar", Files::classes("p.B"));
    project.java("-cp x.jar").ask(COPIES).on_every_jdk().boots();
}

#[test]
fn a_class_path_through_a_looping_link_ends() {
    let project = class_path_project();
    project.jar("x.jar", pointing_to("again/x.jar b.jar")).link("again", ".");
    project.java("-cp x.jar").ask("q.Holder no.Such").boots();
}

#[test]
fn an_index_replaces_class_path_on_older_releases() {
    let project = class_path_project();
    let index = "JarIndex-Version: 1.0\n\nx.jar\nq\n\nc.jar\np\n\n";
    project.jar("x.jar", pointing_to("b.jar").file("META-INF/INDEX.LIST", index));
    project.java("-cp x.jar").ask("q.Holder").ask(COPIES).on_every_jdk().boots();
}

#[test]
fn an_agent_joins_the_class_path_and_may_extend_the_boot_path() {
    let project = class_path_project();
    let premain = Class::new("agent.Agent").method(PUBLIC | STATIC, "premain", "(Ljava/lang/String;)V");
    let agent = Files::classes("p.Same").class(premain);
    project.jar("agent.jar", agent.manifest("Premain-Class: agent.Agent\nBoot-Class-Path: c.jar"));
    let for_the_oracle = "--add-opens java.base/jdk.internal.loader=ALL-UNNAMED";
    let launch =
        project.java(&format!("{for_the_oracle} -javaagent:agent.jar=x --limit-modules java.base -cp a.jar"));
    launch.ask("agent.Agent").ask(COPIES).on_every_jdk().boots();
    project
        .java("-javaagent:gone.jar -jar app.jar")
        .fails_with("Error opening zip file or JAR manifest missing");
    project.java("-javaagent:app.jar -jar app.jar").fails_with("Failed to find Premain-Class");
}
