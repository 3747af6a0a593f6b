//! How surely a run meets a fault. In each program `Tool` is absent.

use crate::judging::{findings, judge, link};
use crate::library::{self, BUILD_PROGRAMS};
use crate::support::{Project, newest_jdk};

const PROBE: &str = "static boolean has(String name) { try { Class.forName(name); return true; } catch (ClassNotFoundException e) { return false; } }";

const FAR: &str = "static void a() { b(); } static void b() { c(); } static void c() { d(); } static void d() { e(); } static void e() { f(); } static void f() { g(); } static void g() { Tool.use(); }";

/// The reach, the body of `main`, and other members.
const CASES: &[(&str, &str, &str)] = &[
    ("certain", "Tool.use();", ""),
    ("certain", "", "static { Tool.use(); }"),
    ("certain", "if (args.length > 0) Tool.use(); else new Tool();", ""),
    (
        "certain",
        "make().run();",
        "static Runnable make() { return new Job(); } static class Job implements Runnable { public void run() { Tool.use(); } }",
    ),
    (
        "certain",
        "new Outer(() -> Tool.use()).go();",
        "static class Outer { Runnable job; Outer(Runnable job) { this.job = Objects.requireNonNull(job); } void go() { job.run(); } }",
    ),
    ("certain", "JOB.run();", "static final Runnable JOB = () -> Tool.use();"),
    ("certain", "go(true);", "static void go(boolean really) { if (really) Tool.use(); }"),
    (
        "certain",
        "go(args);",
        "static void go(String[] all) { if (all.length > 9) throw new IllegalArgumentException(); Tool.use(); }",
    ),
    (
        "certain",
        "for (String arg : args) System.out.println(arg); System.out.println(args.length > 0 ? 1 : 2); Tool.use();",
        "",
    ),
    ("certain", "try { System.out.println(\"a\" + args.length); Tool.use(); } catch (Exception e) { }", ""),
    ("certain", "try { Tool.use(); } catch (NoSuchMethodError e) { }", ""),
    ("certain", "Class.forName(\"lib.Tool\");", ""),
    ("certain", "try { Integer.parseInt(\"x\"); } catch (RuntimeException e) { } Tool.use();", ""),
    ("certain", "switch (2) { case 1: return; case 2: Tool.use(); break; case 3: return; }", ""),
    ("certain", "while (true) { Tool.use(); }", ""),
    ("possible", "if (args.length > 0) Tool.use();", ""),
    ("possible", "if (args.length == 0) return; Tool.use();", ""),
    ("possible", "if (args.length == 0) quit(); Tool.use();", "static void quit() { System.exit(0); }"),
    ("possible", "Arrays.asList(1).forEach(one -> System.exit(0)); Tool.use();", ""),
    (
        "possible",
        "Thread t = new Thread() { public void run() { System.exit(0); } }; t.start(); t.join(); Tool.use();",
        "",
    ),
    ("possible", "go(false);", "static void go(boolean really) { if (really) Tool.use(); }"),
    (
        "possible",
        "on = true; Arrays.asList(1).forEach(one -> on = false); if (on) Tool.use();",
        "static boolean on;",
    ),
    ("possible", "boolean on = true; if (args.length == 0) on = false; if (on) Tool.use();", ""),
    (
        "guarded",
        "try { go(); } catch (IllegalStateException e) { }",
        "static void go() { fail(); Tool.use(); } static void fail() { throw new IllegalStateException(); }",
    ),
    (
        "possible",
        "try { System.out.println(args[0]); Tool.use(); } catch (IndexOutOfBoundsException e) { }",
        "",
    ),
    (
        "possible",
        "try { new java.io.FileReader(\"none\"); Tool.use(); } catch (java.io.IOException e) { }",
        "",
    ),
    ("possible", "try { Tool.use(); } finally { System.exit(0); }", ""),
    ("possible", "Object none = System.getProperty(\"none\"); if (none instanceof Tool) return;", ""),
    ("possible", "for (String arg : args) Tool.use();", ""),
    ("possible", "assert new Tool() != null;", ""),
    ("possible", "Runnable never = () -> Tool.use();", ""),
    ("possible", "Thread t = new Thread(() -> Tool.use()); t.start(); t.join();", ""),
    ("guarded", "try { Tool.use(); } catch (NoClassDefFoundError e) { }", ""),
    ("guarded", "try { go(); } catch (Throwable e) { }", "static void go() { Tool.use(); }"),
    ("guarded", "try { Class.forName(\"lib.Tool\"); Tool.use(); } catch (ClassNotFoundException e) { }", ""),
    (
        "guarded",
        "try { Class.forName(\"lib.Tool\"); } catch (ClassNotFoundException e) { return; } Tool.use();",
        "",
    ),
    ("guarded", "if (has(\"lib.Tool\")) Tool.use();", PROBE),
    ("guarded", "if (!has(\"lib.Tool\")) return; go();", "static void go() { Tool.use(); } PROBE"),
    (
        "guarded",
        "if (HAS) new Support().go();",
        "static final boolean HAS = has(\"lib.Tool\"); static class Support { void go() { Tool.use(); } } PROBE",
    ),
    // A probe guards only the branch that it decides.
    ("possible", "System.out.println(Runtime.version()); if (args.length > 0) Tool.use();", ""),
    ("possible", "if (Runtime.version().major() >= 9 && args.length > 0) Tool.use();", ""),
    ("guarded", "if (Runtime.version().major() < 9) Tool.use();", ""),
    ("guarded", "if (System.getProperty(\"java.vm.name\").startsWith(\"Dalvik\")) Tool.use();", ""),
    ("possible", "if (has(\"lib.Api\") && args.length > 0) Tool.use();", PROBE),
    ("possible", "if (!has(\"lib.Tool\") && args.length > 0) Tool.use();", PROBE),
    ("possible", "if (has(\"lib.Tool\")) System.out.println(); if (args.length > 0) Tool.use();", PROBE),
    ("possible", "try { Class.forName(args[0]); } catch (Exception e) { return; } Tool.use();", ""),
    ("guarded", "boolean absent = !has(\"lib.Tool\"); while (!absent) Tool.use();", PROBE),
    (
        "guarded",
        "if (ClassLoader.getSystemClassLoader().getResource(\"lib/Tool.class\") != null) Tool.use();",
        "",
    ),
    ("guarded", "if (ModuleLayer.boot().findModule(\"lib\").isPresent()) Tool.use();", ""),
    (
        "guarded",
        "try { String.class.getMethod(\"fly\"); Tool.use(); } catch (NoSuchMethodException e) { }",
        "",
    ),
    (
        "guarded",
        "if (Found.tool()) Tool.use();",
        "static class Found { private static Class<?> type; static { try { type = Class.forName(\"lib.Tool\"); } catch (ClassNotFoundException e) { } } static boolean tool() { return type != null; } }",
    ),
    (
        "guarded",
        "Runnable job = has(\"lib.Tool\") ? new Support() : () -> { }; job.run();",
        "static class Support implements Runnable { public void run() { Tool.use(); } } PROBE",
    ),
    (
        "guarded",
        "if (has(\"lib.Tool\")) support = new Support(); if (support != null) support.go();",
        "static Support support; static class Support { void go() { Tool.use(); } } PROBE",
    ),
    // A handler that throws or exits is no guard, and one far away only reports.
    (
        "possible",
        "try { if (args.length > 0) Tool.use(); } catch (Throwable e) { throw new IllegalStateException(e); }",
        "",
    ),
    ("possible", "try { if (args.length > 0) Tool.use(); } catch (LinkageError e) { System.exit(1); }", ""),
    (
        "possible",
        "try { if (args.length > 0) Tool.use(); } catch (Error e) { die(); }",
        "static void die() { quit(2); } static void quit(int status) { System.exit(status); }",
    ),
    (
        "possible",
        "try { if (args.length > 0) Tool.use(); } catch (Error e) { wrap(e); }",
        "static void wrap(Error e) { throw new IllegalStateException(e); }",
    ),
    (
        "possible",
        "try { try { if (args.length > 0) Tool.use(); } catch (Error e) { die(); } } catch (Exception e) { }",
        "static void die() { System.exit(2); }",
    ),
    (
        "possible",
        "try { try { if (args.length > 0) Tool.use(); } catch (Error e) { wrap(e); } } catch (ClassNotFoundException e) { }",
        "static void wrap(Error e) throws ClassNotFoundException { throw new IllegalStateException(e); }",
    ),
    ("guarded", "try { Tool.use(); } catch (Error e) { } System.exit(0);", ""),
    (
        "guarded",
        "try { Class.forName(\"lib.Tool\"); return; } catch (Exception e) { } try { Class.forName(\"lib.Tool\"); } catch (Exception e) { }",
        "",
    ),
    ("possible", "try { a(); } catch (Throwable e) { }", FAR),
    ("guarded", "try { a(); } catch (NoClassDefFoundError e) { }", FAR),
    // What can't be constructed has no instances.
    (
        "guarded",
        "Job job; try { job = new Fancy(); } catch (Throwable e) { job = () -> { }; } job.go();",
        "interface Job { void go(); } static class Fancy implements Job { Fancy() { Tool.use(); } public void go() { Tool.use(); } }",
    ),
    (
        "guarded",
        "Job job; try { job = make(); } catch (Throwable e) { job = () -> { }; } job.go();",
        "interface Job { void go(); } static Job make() { Tool.use(); return new Fancy(); } static class Fancy implements Job { public void go() { Tool.use(); } }",
    ),
    ("unreached", "", "static void never() { Tool.use(); }"),
    (
        "unreached",
        "Job job = new Good(); job.go();",
        "interface Job { void go(); } static class Good implements Job { public void go() { } } static class Bad implements Job { public void go() { Tool.use(); } }",
    ),
    ("unreached", "Object type = Lazy.class;", "static class Lazy { static { Tool.use(); } }"),
    ("none", "", "Tool field; List<Tool> all; private void takes(Tool tool) { Tool local = null; }"),
];

#[test]
fn each_fault_has_its_reach() {
    let project = Project::new();
    for (index, (_, body, members)) in CASES.iter().enumerate() {
        library::program(&project, &format!("P{index}"), body, &members.replace("PROBE", PROBE));
    }
    project.build(
        &(library::write(&project, |version| matches!(version, "whole" | "no-tool"))
            + &BUILD_PROGRAMS.replace("--release 8", "--release 9")),
    );
    for (index, (reach, body, _)) in CASES.iter().enumerate() {
        let is_own = |name: &str| name.split(['$', '.']).next() == Some(&format!("P{index}"));
        for file in std::fs::read_dir(project.path("app/app"))
            .unwrap()
            .flatten()
            .filter(|file| is_own(&file.file_name().to_string_lossy()))
        {
            project.write(
                &format!("only{index}/app/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
        let launch = project.java(&format!("-cp only{index}:no-tool app.P{index}"));
        let verdict = judge(&launch, newest_jdk());
        assert_eq!(verdict.run.status != Some(0), *reach == "certain", "{body}: {}", verdict.run.stderr);
        let reaches: Vec<_> =
            findings(&verdict.report).iter().map(|finding| finding["reach"].as_str().unwrap()).collect();
        if reaches.join(" ") != reach.replace("none", "") {
            project.report(format!("{body}: {reaches:?}, not {reach}"));
        }
    }
}

#[test]
fn entries_providers_and_tests_are_starting_points() {
    let project = Project::new();
    library::program(
        &project,
        "Main",
        "",
        "static void first() { second(); } static void second() { Tool.use(); }",
    );
    project.write(
        "src/app/app/Job.java",
        "package app; public class Job implements Runnable { public void run() { lib.Api.run(); } }",
    );
    project.write("src/app/org/junit/Test.java", "package org.junit; public @interface Test {}");
    project.write(
        "src/app/app/ApiTest.java",
        "package app; class ApiTest { @org.junit.Test void counts() { lib.Api.count++; } }",
    );
    project.build(
        &(library::write(&project, |version| matches!(version, "whole" | "no-tool" | "no-run" | "no-count"))
            + BUILD_PROGRAMS),
    );
    project.write("app/META-INF/services/java.lang.Runnable", "app.Job\n");
    let only = |line: &str, options: &[&str]| {
        let report = link(&project.java(line), newest_jdk(), options);
        assert_eq!(findings(&report).len(), 1, "{report:#}");
        (findings(&report)[0]["reach"].to_string(), findings(&report)[0]["chain"].to_string())
    };
    let possible = |chain: &str| ("\"possible\"".to_owned(), chain.to_owned());
    assert_eq!(only("-cp app:no-tool app.Main", &[]).0, "\"unreached\"");
    assert_eq!(only("-cp app:no-tool", &[]), possible("[]"));
    assert_eq!(
        only("-cp app:no-tool", &["--entry", "app.Main.first"]),
        possible(r#"["app.Main.first","app.Main.second"]"#)
    );
    assert_eq!(only("-cp app:no-run app.Main", &[]), possible(r#"["app.Job","app.Job.run"]"#));
    assert_eq!(only("-cp app:no-count app.Main", &[]), possible(r#"["app.ApiTest.counts"]"#));
    let unknown = project.java("-cp app").run_bootlayer(newest_jdk(), &["link", "--entry", "app.Mian"]);
    assert!(unknown.status == Some(2) && unknown.says("app.Mian"), "{}", unknown.stderr);
}
