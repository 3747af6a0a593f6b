//! Each `fixed_args` makes a program run that did not.

use crate::judging::{explain, findings, judge, link, with_severity};
use crate::library::{self, BUILD_PROGRAMS};
use crate::support::{Jdk, Launch, Project, jdks, modular_jdks, newest_jdk};

fn assert_cured(project: &Project, jdk: &Jdk, line: &str, code: &str) {
    let launch = project.java(line);
    let verdict = judge(&launch, jdk);
    assert_ne!(verdict.run.status, Some(0), "{line}");
    assert_eq!(
        with_severity(&verdict.report, "error").first().map(|finding| &finding["code"]),
        Some(&code.into()),
        "{:#}",
        verdict.report
    );
    for report in [explain(&launch, jdk, &verdict.run.stderr), verdict.report] {
        let args =
            serde_json::from_value(report["fixed_args"].clone()).unwrap_or_else(|_| panic!("{report:#}"));
        Launch::new(project, args).run_java(jdk, &[]).succeeded();
    }
}

#[test]
fn a_shadowed_copy_that_has_the_member_goes_first() {
    let project = Project::new();
    library::program(&project, "Main", "Api.run();", "");
    let jars = "jar cf lib/old.jar -C no-run .\njar cf new.jar -C whole .";
    project.write("lib/.keep", "").build(
        &(library::write(&project, |version| matches!(version, "whole" | "no-run")) + BUILD_PROGRAMS + jars),
    );
    for line in ["-cp app:lib/old.jar:new.jar app.Main", "-cp app:lib/*:./new.jar app.Main"] {
        assert_cured(&project, &jdks()[0], line, "method-missing");
    }
}

#[test]
fn modules_get_the_least_options() {
    let project = Project::new();
    project.write("src/lib/module-info.java", "module lib { exports lib; }");
    project.write(
        "src/lib/lib/Api.java",
        "package lib; public class Api { private static int secret; public static void run() {} }",
    );
    project
        .write("src/lib/inner/Part.java", "package inner; public class Part { public static void run() {} }");
    project.write("src/app/module-info.java", "module app { }");
    let programs = [
        ("Reads", "lib.Api.run();"),
        ("Inner", "inner.Part.run();"),
        ("Opens", "Class.forName(\"lib.Api\").getDeclaredField(\"secret\").setAccessible(true);"),
        ("Uses", "java.util.ServiceLoader.load(Runnable.class);"),
    ];
    for (name, body) in programs {
        let source = format!(
            "package app; public class {name} {{ public static void main(String[] args) throws Exception {{ {body} }} }}"
        );
        project.write(&format!("src/app/app/{name}.java"), source);
    }
    project.build(
        "javac --release 9 -nowarn -d mods/lib src/lib/**
         javac --release 9 -nowarn -p mods/lib --add-modules lib --add-reads app=lib --add-exports lib/inner=app -d mods/app src/app/**",
    );
    for jdk in [&modular_jdks()[0], newest_jdk()] {
        assert_cured(&project, jdk, "-p mods -m app/app.Reads", "module-not-read");
        assert_cured(&project, jdk, "-p mods --add-modules lib -m app/app.Inner", "module-not-read");
        assert_cured(
            &project,
            jdk,
            "-p mods --add-modules lib -cp mods/app app.Inner",
            "package-not-exported",
        );
        assert_cured(&project, jdk, "-p mods --add-modules lib -m app/app.Opens", "package-not-open");
        let undeclared = judge(&project.java("-p mods -m app/app.Uses"), jdk).report;
        assert_eq!(with_severity(&undeclared, "error")[0]["code"], "service-not-declared");
    }
    let report = link(&project.java("-p mods --add-modules lib -m app/app.Reads"), newest_jdk(), &[]);
    assert_eq!(report["fixed_options"], serde_json::json!([{"add": ["--add-reads", "app=lib"]}]));
}

#[test]
fn what_old_code_does_to_the_jdk_fails_just_where_the_jvm_says() {
    let project = Project::new();
    let programs = [
        ("Opens", "String.class.getDeclaredField(\"value\").setAccessible(true);"),
        ("Public", "String.class.getDeclaredMethod(\"length\").setAccessible(true);"),
        ("Hidden", "java.lang.reflect.Field.class.getDeclaredField(\"modifiers\");"),
        ("Subjects", "javax.security.auth.Subject.getSubject(java.security.AccessController.getContext());"),
        (
            "Handles",
            "try { int one = (int) java.lang.invoke.MethodHandles.constant(int.class, 1).invokeExact(); } catch (Error e) { throw e; } catch (Throwable e) { }",
        ),
    ];
    programs.iter().for_each(|(name, body)| library::program(&project, name, body, ""));
    project.build(&(library::write(&project, |version| version == "whole") + BUILD_PROGRAMS));
    for (jdk, (name, _)) in jdks().iter().flat_map(|jdk| programs.iter().map(move |program| (jdk, program))) {
        let verdict = judge(&project.java(&format!("-cp app app.{name}")), jdk);
        assert_eq!(
            verdict.run.status == Some(0),
            with_severity(&verdict.report, "error").is_empty(),
            "{name} on {}",
            jdk.release
        );
    }
    assert_cured(&project, newest_jdk(), "-cp app app.Opens", "package-not-open");
}

#[test]
fn uses_of_the_jdk_are_noted_and_its_modules_listed_as_jdeps_lists_them() {
    let project = Project::new();
    let body = "static void old(sun.misc.Unsafe unsafe, java.sql.Connection c) { unsafe.getInt(0L); System.loadLibrary(\"x\"); \
                System.runFinalization(); java.util.logging.Logger.getGlobal(); java.util.prefs.Preferences.userRoot(); }";
    project
        .write("src/Old.java", format!("class Old {{ {body} }}"))
        .build("javac -nowarn -d old src/Old.java");
    let (jdk, launch) = (newest_jdk(), project.java("-cp old"));
    let report = link(&launch, jdk, &[]);
    let codes: Vec<_> = findings(&report).iter().map(|finding| finding["code"].as_str().unwrap()).collect();
    let expected = [
        (0, "native-library-not-found"),
        (0, "jdk-internal-api"),
        (18, "jdk-api-for-removal"),
        (23, "unsafe-memory-access"),
        (24, "native-access"),
    ];
    assert_eq!(
        codes,
        expected.iter().filter(|(since, _)| jdk.release >= *since).map(|(_, code)| *code).collect::<Vec<_>>()
    );
    assert!(
        !link(&project.java("--enable-native-access=ALL-UNNAMED -cp old"), jdk, &[])
            .to_string()
            .contains("\"native-access")
    );
    let theirs = crate::support::run(
        std::process::Command::new(jdk.tool("jdeps")).arg("--print-module-deps").arg(project.path("old")),
    )
    .succeeded();
    for launch in [launch, project.java("--limit-modules java.sql,jdk.unsupported -cp old")] {
        assert_eq!(launch.run_bootlayer(jdk, &["link", "--print-module-deps"]).stdout, theirs.stdout);
    }
}
