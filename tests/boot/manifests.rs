//! `-jar`, and manifests as people save them.

use crate::support::files::MANIFEST;
use crate::support::{Class, Files, Project};
use crate::{COPIES, class_path_project};

fn app() -> Files {
    Files::new().class(Class::main("app.Main"))
}

#[test]
fn a_jar_that_cannot_be_run_is_named() {
    let project = class_path_project();
    project.write("text.jar", "not a zip").write("empty.jar", "").dir("folder", app());
    project.jar("library.jar", app().manifest("Created-By: hand"));
    project.java("-jar gone.jar").on_every_jdk().fails_with("Unable to access jarfile gone.jar");
    project.java("-jar library.jar").fails_with("no main manifest attribute, in library.jar");
    for jar in ["text.jar", "empty.jar", "folder", "a.jar", "app.jar:a.jar"] {
        project.java(&format!("-jar {jar}")).on_every_jdk().fails_with(jar);
    }
}

/// Each manifest is tried with `-jar`, and on the class path.
fn each_agrees(manifests: &[(&str, &[u8])]) {
    let project = class_path_project();
    for (name, manifest) in manifests {
        project.jar(&format!("{name}.jar"), app().file(MANIFEST, *manifest));
        project.java(&format!("-jar {name}.jar")).ask(COPIES).agrees();
        project.java(&format!("-cp {name}.jar:c.jar")).ask(COPIES).boots();
    }
}

#[test]
fn manifests_may_be_written_in_many_ways() {
    each_agrees(&[
        ("crlf", b"Manifest-Version: 1.0\r\nMain-Class: app.Main\r\nClass-Path: b.jar\r\n\r\n"),
        ("cr", b"Main-Class: app.Main\rClass-Path: b.jar\r"),
        ("case", b"main-class: app/Main  \nCLASS-PATH: b.jar\n"),
        ("wrapped", b"Main-Class: app.\n Main\nClass-Path: b.j\r\n ar\n  a.jar\n"),
        ("latin1", b"Built-By: Ren\xe9\nMain-Class: app.Main\nClass-Path: b.jar\n"),
    ]);
}

#[test]
fn the_last_of_two_attributes_wins() {
    let project = Project::new();
    project.jar("x.jar", app().manifest("Main-Class: app.Gone\nMain-Class: app.Main"));
    project.java("-jar x.jar").starts();
}

#[test]
fn parts_of_a_manifest_are_lost_in_silence() {
    each_agrees(&[
        ("no-last-newline", b"Main-Class: app.Main\nClass-Path: b.jar"),
        ("main-unended", b"Class-Path: b.jar\nMain-Class: app.Main"),
        ("wrap-unended", b"Main-Class: app.Main\nClass-Path: b.jar\n  a.jar"),
        ("in-section", b"Main-Class: app.Main\n\nName: app/\nClass-Path: b.jar\n"),
        ("with-suffix", b"Main-Class: app.Main.class\n"),
        ("nothing", b""),
    ]);
}

#[test]
fn a_malformed_manifest_spoils_the_jar() {
    let long = format!("Main-Class: app.Main\nClass-Path: {}b.jar\n", "gone.jar ".repeat(70));
    each_agrees(&[
        ("no-space", b"Main-Class:app.Main\nClass-Path: b.jar\n"),
        ("no-colon", b"Main-Class: app.Main\nhello\n"),
        ("bom", b"\xef\xbb\xbfManifest-Version: 1.0\nMain-Class: app.Main\nClass-Path: b.jar\n"),
        ("blank-line", b"Main-Class: app.Main\n\nClass-Path: b.jar\n"),
        ("bad-name", b"Main-Class: app.Main\nbuild.number: 7\n"),
        ("comment", b"# made by hand\nMain-Class: app.Main\nClass-Path: b.jar\n"),
        ("empty-value", b"Main-Class: app.Main\nClass-Path:\n b.jar\n"),
        ("indented", b" Main-Class: app.Main\n"),
        ("long-line", long.as_bytes()),
    ]);
}

#[test]
fn the_manifests_own_name_may_be_in_any_case() {
    let project = class_path_project();
    project.jar("x.jar", app().file("meta-inf/manifest.mf", "Main-Class: app.Main\nClass-Path: b.jar\n"));
    project.java("-jar x.jar").ask(COPIES).on_every_jdk().agrees();
    project.java("-cp x.jar").ask(COPIES).boots();
}

#[test]
fn only_the_main_jar_grants_access() {
    let project = Project::new();
    let opens = "Add-Opens: java.base/jdk.internal.misc  nope/x java.base/nope java.base a/b/c";
    let exports = "Add-Exports: java.base/jdk.internal.ref java.base/sun.nio.ch=ALL-UNNAMED";
    project.jar("x.jar", app().manifest(&format!("Main-Class: app.Main\n{opens}\n{exports}")));
    project.jar("outer.jar", Files::new().manifest("Main-Class: app.Main\nClass-Path: x.jar"));
    project.jar("lost.jar", Files::new().manifest(&format!("Main-Class: app.Main\n{opens}")));
    project.java("-jar x.jar").on_every_jdk().starts();
    project.java("-jar outer.jar").starts();
    project.java("-cp x.jar app.Main").starts();
    project.java("-jar lost.jar").fails_with("Could not find or load main class");
}

#[test]
fn launcher_attributes_of_newer_releases_are_checked() {
    let project = Project::new();
    project.jar("native.jar", app().manifest("Main-Class: app.Main\nEnable-Native-Access: app"));
    project.jar("agent.jar", app().manifest("Main-Class: app.Main\nLauncher-Agent-Class: app.Gone"));
    project.java("-jar native.jar").on_every_jdk().agrees();
    project.java("--limit-modules java.base -jar agent.jar").starts();
}

#[test]
fn a_modular_jar_run_with_jar_is_unnamed() {
    let project = Project::new();
    project.jar("x.jar", Files::module("app; requires gone; main app.Main").manifest("Main-Class: app.Main"));
    project.java("-jar x.jar").ask("app.Main module-info").starts();
    project.java("-p x.jar -jar x.jar").ask("app.Main").starts();
}
