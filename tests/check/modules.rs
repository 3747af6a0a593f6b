//! Modules that can't be found, read or resolved together.

use crate::judge::{Judged, project};
use crate::support::{Class, Files};

#[test]
fn a_sound_launch_has_nothing_to_fix() {
    project().java("-p mods -m app").gives("").unfixed();
}

#[test]
fn a_missing_module_is_found_where_it_really_is() {
    let project = project();
    project.jar("libs/deep/extra.jar", Files::module("extra; exports extra"));
    let gives = |line: &str, codes: &str| project.java(line).gives(codes);
    gives("-p mods/app.jar -cp mods/lib.jar -m app", "module-not-found")
        .saying("required by app")
        .fixed("-p mods/app.jar:mods/lib.jar -m app");
    gives("-p mods:libs --add-modules extra -m app", "module-not-found path-ignored")
        .saying("libs/deep/extra.jar");
    gives("-p mod -m app", "module-not-found path-not-found")
        .tracing("module-not-found", "path-not-found")
        .fixed("-p mods -m app");
    gives("-p mods/* -m app", "module-not-found path-not-found")
        .tracing("module-not-found", "path-not-found")
        .fixed("-p mods -m app");
    gives("-p mods/lib.jar -p mods/app.jar -m app", "module-not-found option-has-no-effect")
        .fixed("-p mods/app.jar:mods/lib.jar -m app");
    gives("-p mods -m ap/app.Main", "module-not-found").fixed("-p mods -m app/app.Main");
    gives("-p mods --limit-modules java.base -m app", "module-not-found")
        .fixed("-p mods --limit-modules java.base,lib -m app");
    gives("--add-modules java.gone.long.ago -cp main Main", "module-not-found")
        .saying("does not include it")
        .unfixed();
}

#[test]
fn a_descriptor_that_only_a_multi_release_jar_would_show() {
    let project = project();
    project.jar("mods/thing.jar", Files::classes("mr.A").versioned(9, Files::new().descriptor("mr")));
    project.java("-p mods --add-modules mr -m app").gives("module-not-found").saying("Multi-Release: true");
}

#[test]
fn a_jar_that_cannot_be_a_module_names_the_entry_or_name_at_fault() {
    let project = project();
    project.jar("a/fast-native-1.0.jar", Files::classes("a.A"));
    project.jar("b/old.jar", Files::classes("Loose"));
    project.jar("c/user.jar", Files::module("user; requires old"));
    project
        .java("-p mods:a -m app")
        .gives("invalid-module-name")
        .saying("'native'")
        .fixed("-p mods -cp a/fast-native-1.0.jar -m app");
    project
        .java("-p mods:b:c --add-modules user -m app")
        .gives("invalid-module module-not-found")
        .saying("Loose.class")
        .tracing("module-not-found", "invalid-module")
        .unfixed();
}

#[test]
fn all_faults_come_at_once() {
    let project = project();
    project.jar("mods/a.jar", Files::module("a; requires b; requires gone"));
    project.jar("mods/b.jar", Files::module("b; requires a"));
    project.jar("mods/x_2.13-1.jar", Files::classes("x.X"));
    project
        .java("-p mods:nowhere --add-modules a -Xmx1q -m app")
        .gives("module-not-found module-cycle invalid-module-name option-rejected path-not-found")
        .unfixed();
}

#[test]
fn a_split_package_names_its_jars_and_not_their_reader() {
    let project = project();
    project.jar("plain/one.jar", Files::classes("p.A q.A"));
    project.jar("plain/two.jar", Files::classes("p.B q.B"));
    project.jar("named/a.jar", Files::module("a").file("config/a.txt", ""));
    project.jar("named/b.jar", Files::module("b").file("config/b.txt", ""));
    let merged = project.java("-p plain --add-modules ALL-MODULE-PATH -cp main Main").gives("split-package");
    assert_eq!(merged.report["findings"].as_array().unwrap().len(), 1);
    merged.saying("both plain/one.jar and plain/two.jar").fixed(
        "-p plain/one.jar --add-modules ALL-MODULE-PATH -cp main --patch-module one=plain/two.jar Main",
    );
    project
        .java("-p named --add-modules a,b -cp main Main")
        .gives("split-package")
        .saying("config/b.txt")
        .unfixed();
}

#[test]
fn two_modules_of_one_name() {
    let project = project();
    project.jar("two/x-9.jar", Files::classes("x.A"));
    project.jar("two/x-10.jar", Files::classes("x.A"));
    project.jar("old/lib.jar", Files::module("lib@0.1; exports lib"));
    project.java("-p mods:two -m app").gives("duplicate-module").fixed("-p mods:two/x-10.jar -m app");
    project.java("-p old:mods -m app").gives("duplicate-module").saying("version 0.1");
    project.java("-p mods:mods -m app").gives("");
}

#[test]
fn entries_and_providers_that_a_module_never_gives() {
    let project = project();
    project.jar("a/stale.jar", Files::module("stale; packages kept").class("kept.A").class("shaded.B"));
    project.jar("b/plain.jar", Files::classes("b.B").service("java.lang.Runnable", "b.Gone"));
    project.jar(
        "c/named.jar",
        Files::module("named").class(Class::new("c.Driver")).service("java.sql.Driver", "c.Driver"),
    );
    project.dir("res", Files::new().file("conf.txt", ""));
    let launch = |path: &str| project.java(&format!("-p {path} --add-modules ALL-MODULE-PATH -cp main Main"));
    launch("a").gives("entry-ignored").saying("shaded/B.class");
    launch("b").gives("service-provider-broken").saying("b.Gone");
    launch("c").gives("entry-ignored").saying("provides java.sql.Driver with c.Driver");
    project.java("-p mods:res -m app").gives("path-ignored").fixed("-p mods --patch-module app=res -m app");
}

#[test]
fn code_that_uses_a_module_which_is_not_resolved_or_not_read() {
    let project = project();
    project.write("src/lib/module-info.java", "module lib { exports lib; }");
    project.write("src/lib/lib/Api.java", "package lib; public class Api { public static void run() {} }");
    project.write(
        "use/use/Main.java",
        "package use; public class Main { public static void main(String[] a) { lib.Api.run(); } }",
    );
    project.build("javac --release 9 -d out/lib src/**\njavac --release 9 -cp out/lib -d cp use/**");
    project
        .java("-p out -cp cp use.Main")
        .gives("module-not-read")
        .fixed("-p out -cp cp --add-modules lib use.Main");
    project.dir("cp", Files::new().descriptor("use"));
    project
        .java("-p out:cp -m use/use.Main")
        .gives("module-not-read")
        .fixed("-p out:cp --add-modules lib --add-reads use=lib -m use/use.Main");
    project.java("-p out -cp main Main").gives("").saying("no module of the module path is resolved");
}

#[test]
fn a_module_whose_file_is_not_named_jar() {
    let project = project();
    std::fs::rename(project.path("mods/lib.jar"), project.path("mods/lib.JAR")).unwrap();
    project
        .java("-p mods -m app")
        .gives("module-not-found path-ignored")
        .tracing("module-not-found", "path-ignored");
}

#[test]
fn a_provider_in_a_split_package_is_not_blamed() {
    let project = project();
    project.jar("split/a.jar", Files::classes("shared.A"));
    let provider = Files::module("b; provides java.lang.Runnable with shared.B; packages shared");
    project.jar("split/b.jar", provider.class(Class::new("shared.B")));
    project.java("-p split --add-modules a,b -cp main Main").gives("split-package");
}

#[test]
fn a_patch_that_misses_its_module_follows_from_the_mistyped_path() {
    let project = project();
    project.dir("fix", Files::classes("lib.Extra"));
    project
        .java("-p mod --patch-module lib=fix -m app")
        .gives("module-not-found patch-unknown-module path-not-found")
        .tracing("patch-unknown-module", "path-not-found");
}
