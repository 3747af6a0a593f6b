//! Damaged input, pasted text of many shapes, and the manual.

use crate::judging::{explain, findings, link, with_severity};
use crate::library::{self, BUILD_PROGRAMS};
use crate::support::{Files, Project, newest_jdk};

#[test]
fn a_class_that_cannot_be_parsed_is_one_finding_and_the_run_goes_on() {
    let project = Project::new();
    library::program(&project, "Main", "Api.run(); Tool.use(); new Square();", "");
    project.build(&(library::write(&project, |version| version == "whole") + BUILD_PROGRAMS));
    project.write("app/app/Torn.class", "not a class");
    let report = link(&project.java("-cp app app.Main"), newest_jdk(), &[]);
    let summary: Vec<_> = findings(&report)
        .iter()
        .map(|one| format!("{} {} {}", one["code"], one["reach"], one["count"]))
        .collect();
    assert_eq!(summary, [r#""library-missing" "certain" 3"#, r#""class-not-loadable" "unreached" 1"#]);
}

#[test]
fn damaged_classes_never_stop_a_run() {
    let project = Project::new();
    let body = "for (int i = 0; i < 3; i++) try { Runnable r = () -> new Api().name(); r.run(); Class.forName(\"lib.Tool\").getDeclaredFields(); } finally { Api.count++; }";
    library::program(&project, "Main", body, "");
    project.build(&(library::write(&project, |version| version == "whole") + BUILD_PROGRAMS));
    let (whole, mut random) =
        (std::fs::read(project.path("app/app/Main.class")).unwrap(), fastrand::Rng::with_seed(1));
    for round in 0..crate::support::setting("BOOTLAYER_TEST_LAUNCHES", 80) {
        let mut bytes = whole.clone();
        bytes[random.usize(whole.len() / 2..whole.len())] = random.u8(..);
        project.write("app/app/Main.class", bytes);
        let output = project.java("-cp app:whole app.Main").run_bootlayer(newest_jdk(), &["link"]);
        assert!(matches!(output.status, Some(0 | 1)), "round {round}: {}", output.stderr);
    }
}

#[test]
fn errors_are_found_in_logs_and_in_the_words_of_any_release() {
    let project = Project::new();
    library::program(&project, "Main", "Api.run();", "");
    project
        .build(&(library::write(&project, |version| matches!(version, "whole" | "no-run")) + BUILD_PROGRAMS));
    let (broken, sound) = (project.java("-cp app:no-run app.Main"), project.java("-cp app:whole app.Main"));
    for text in [
        "java.lang.NoSuchMethodError: lib.Api.run()V",
        "NoSuchMethodError: 'void lib.Api.run()'\r\n",
        "12:00 INFO up\n12:01 \x1b[31mERROR\x1b[0m x.Wrapper: failed; nested exception is java.lang.NoSuchMethodError: lib.Api.run()V\n12:01 \tat app//app.Main.main(Main.java:3)\n",
        r#"{"level":"ERROR","trace":"java.lang.NoSuchMethodError: 'void lib.Api.run()'\n\tat app.Main.main(Main.java:3)\n"}"#,
    ] {
        assert_eq!(findings(&explain(&broken, newest_jdk(), text))[0]["code"], "method-missing", "{text}");
        assert_eq!(findings(&explain(&sound, newest_jdk(), text))[0]["code"], "not-reproduced", "{text}");
    }
    assert_eq!(
        explain(&broken, newest_jdk(), "java.lang.NoClassDefFoundError: lib/Api")["reproduced"],
        false
    );
    for other in ["lib.Tool.run()V", "lib.Api.run(I)V"] {
        project.write("other.log", format!("java.lang.NoSuchMethodError: {other}"));
        let output = broken.run_bootlayer(newest_jdk(), &["explain", "other.log"]);
        assert!(
            output.status == Some(2) && output.says("no code of this launch refers to that member"),
            "{output}"
        );
    }
    assert_eq!(
        findings(&explain(&sound, newest_jdk(), "java.lang.ClassNotFoundException: org.h2.Driver"))[0]["subject"],
        "org.h2"
    );
    project.write("plain.log", "all is well");
    assert_eq!(sound.run_bootlayer(newest_jdk(), &["explain", "plain.log"]).status, Some(2));
}

#[test]
fn a_launch_that_does_not_start_has_the_findings_of_check() {
    let project = Project::new();
    project.jar("mods/a.jar", Files::module("a; requires gone"));
    for (line, code) in
        [("-p mods --add-modules a Main", "module-not-found"), ("-cp mods Main", "main-class-not-found")]
    {
        let launch = project.java(line);
        let run = launch.run_java(newest_jdk(), &[]);
        for report in
            [link(&launch, newest_jdk(), &[]), explain(&launch, newest_jdk(), &(run.stdout + &run.stderr))]
        {
            assert!(
                with_severity(&report, "error").iter().any(|finding| finding["code"] == code),
                "{report:#}"
            );
        }
    }
}

#[test]
fn a_provider_that_is_not_there_is_explained() {
    let project = Project::new();
    library::program(
        &project,
        "Main",
        "for (Runnable job : ServiceLoader.load(Runnable.class)) job.run();",
        "",
    );
    project.build(&(library::write(&project, |version| version == "whole") + BUILD_PROGRAMS));
    project.write("app/META-INF/services/java.lang.Runnable", "app.Gone\n");
    let verdict = crate::judging::judge(&project.java("-cp app app.Main"), newest_jdk());
    assert!(verdict.run.says("ServiceConfigurationError"));
}
