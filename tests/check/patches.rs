//! The patch audit.

use serde_json::json;

use crate::judge::{Judged, project};
use crate::support::{Class, Files, Project};

#[test]
fn each_path_lists_what_it_replaces_adds_and_cannot_do() {
    let project = project();
    project.dir("one", Files::classes("lib.Api lib.More").file("lib/a.txt", ""));
    project.jar("two.jar", Files::classes("lib.Api Loose").descriptor("lib; exports lib"));
    let checked =
        project.java("-p mods --patch-module lib=one:two.jar -m app").gives("entry-ignored patch-shadowed");
    let [one, two] = checked.report["patches"].as_array().unwrap().as_slice() else {
        panic!("{:#}", checked.report)
    };
    assert_eq!(
        (&one["replaces"], &one["adds"]),
        (&json!(["lib/Api.class"]), &json!(["lib/More.class", "lib/a.txt"]))
    );
    assert_eq!(two["ignored"], json!(["Loose.class", "lib/Api.class", "module-info.class"]));
    assert_eq!(two["path"], json!(project.path("two.jar")));
}

#[test]
fn a_patch_that_is_not_applied() {
    let project = project();
    project
        .dir("build/classes", Files::classes("lib.Api"))
        .dir("other", Files::new().class(Class::interface("lib.Api")));
    project
        .dir("sql", Files::classes("java.sql.Extra"))
        .dir("new", Files::new().class(Class::new("lib.Api").version(99, 0)));
    let good = "-p mods --patch-module lib=build/classes -m app";
    let with = |patch: &str, codes: &str| {
        project.java(&format!("-p mods --patch-module {patch} -m app")).gives(codes)
    };
    with("lbi=build/classes", "patch-unknown-module").fixed(good);
    with("app=build/classes", "split-package").fixed(good);
    with("lib=build", "patch-wrong-root").saying("classes/lib/Api.class declares lib.Api").fixed(good);
    with("lib=build/classes/lib", "patch-wrong-root").fixed(good);
    with("lib=build/clases", "path-not-found").fixed(good);
    with("lib=build/classes:other", "patch-shadowed");
    with("lib=new", "class-version-too-new");
    with("java.sql=sql", "patch-module-not-resolved")
        .fixed("-p mods --patch-module java.sql=sql --add-modules java.sql -m app");
    with("lib=build/classes --patch-module lib=main", "option-rejected");
}

#[test]
fn a_patch_cannot_change_the_descriptor() {
    let project = project();
    project.dir("reads", Files::new().descriptor("app; requires lib; requires java.sql").class("app.More"));
    project.dir("serves", Files::classes("app.Task").service("java.lang.Runnable", "app.Task"));
    project.dir("adds", Files::classes("extra.A"));
    let with = |patch: &str, codes: &str| {
        project.java(&format!("-p mods --patch-module app={patch} -m app")).gives(codes)
    };
    with("reads", "patch-descriptor-ignored")
        .fixed("-p mods --patch-module app=reads --add-modules java.sql --add-reads app=java.sql -m app");
    with("serves", "patch-descriptor-ignored").saying("registers no provider").unfixed();
    with("adds", "patch-package-not-exported").unfixed();
}

/// `app` calls `lib.Api.greet`, and `patch` is the body of the class that replaces `lib.Api`.
fn compiled(patch: &str) -> Project {
    let project = Project::new();
    project.write("src/lib/module-info.java", "module lib { exports lib; }");
    project.write("src/lib/lib/Api.java", "package lib; public class Api { public static void greet(String who) {} public static void idle() {} }");
    project.write("src/app/module-info.java", "module app { requires lib; }");
    project.write(
        "src/app/app/Main.java",
        "package app; public class Main { public static void main(String[] a) { lib.Api.greet(\"\"); } }",
    );
    project.write("patch/lib/Api.java", format!("package lib; public class Api {{ {patch} }}"));
    project.write("tool/tool/Log.java", "package tool; public class Log { public static void say() {} }");
    project.build(
        "javac --release 9 -d mods --module-source-path src src/**
         javac --release 9 -d cp tool/**
         javac --release 9 -cp cp -d fix patch/**",
    );
    project
}

const PATCHED: &str = "-p mods -cp cp --patch-module lib=fix -m app/app.Main";

#[test]
fn a_patch_may_drop_only_what_nobody_uses() {
    compiled("public static void greet(String who) {}").java(PATCHED).gives("");
    compiled("public static void greet(Object who) {}")
        .java(PATCHED)
        .gives("patch-incompatible")
        .saying("NoSuchMethodError");
    compiled("static void greet(String who) {}")
        .java(PATCHED)
        .gives("patch-incompatible")
        .saying("IllegalAccessError");
    compiled("public void greet(String who) {}")
        .java(PATCHED)
        .gives("patch-incompatible")
        .saying("IncompatibleClassChangeError");
}

#[test]
fn a_patch_gets_just_the_modules_that_it_uses() {
    compiled("public static void greet(String who) { tool.Log.say(); new java.sql.Date(0); }")
        .java(PATCHED)
        .gives("module-not-read")
        .fixed("-p mods -cp cp --patch-module lib=fix --add-reads lib=ALL-UNNAMED --add-modules java.sql --add-reads lib=java.sql -m app/app.Main");
}

#[test]
fn the_baseline_tells_when_a_patch_has_gone_stale() {
    let project = project();
    project.dir("fix", Files::classes("lib.Api"));
    let home = crate::support::newest_jdk().home.display();
    let check = |options: &str| {
        project.bootlayer(&format!("check --jdk '{home}' {options} -- -p mods --patch-module lib=fix -m app"))
    };
    check("--write-baseline base.json").succeeded();
    check("--baseline base.json --deny warnings").succeeded();
    project
        .jar("mods/lib.jar", Files::module("lib; exports lib").class(Class::new("lib.Api").version(52, 0)));
    let stale = check("--baseline base.json --deny warnings");
    assert!(
        stale.status == Some(1) && stale.says("error[patch-stale]: lib/Api.class in lib has changed"),
        "{stale:?}"
    );
    check("--write-baseline base.json").succeeded();
    check("--baseline base.json --deny warnings").succeeded();
}
