//! Runtimes that can't be run here: newer releases and other VMs. And a locale that can't name a file.

use crate::support::process::bootlayer;
use crate::support::{Class, Files, Project, newest_jdk, run};

fn project() -> Project {
    let project = Project::new();
    project.jar("app.jar", Files::new().class(Class::main("app.Main")));
    project
}

#[test]
fn releases_26_and_27_follow_their_notes_and_say_so() {
    let project = project();
    project.jar("new.jar", Files::new().class(Class::main("app.Main").version(70, 0)));
    let check = |release: u16, line: &str| {
        run(bootlayer().current_dir(project.root()).args(format!("--release {release} {line}").split(' ')))
    };
    for (line, last_that_fails, first_that_works) in [
        ("check -- -cp new.jar app.Main", 25, 26),
        ("check -- -noverify -cp app.jar app.Main", 27, 26),
        ("check -- -Xverify:none -cp app.jar app.Main", 27, 26),
        ("which java.applet.Applet", 26, 25),
    ] {
        assert_eq!(check(last_that_fails, line).status, Some(1), "{line}");
        check(first_that_works, line).succeeded();
    }
    assert!(check(26, "check -- -cp app.jar app.Main").says("was not measured"));
    assert!(!check(25, "check -- -cp app.jar app.Main").says("was not measured"));
}

#[test]
fn the_options_of_another_vm_are_not_judged() {
    let project = project();
    project.link("j9/lib/modules", newest_jdk().home.join("lib/modules"));
    let release = std::fs::read_to_string(newest_jdk().home.join("release")).unwrap();
    let check = || {
        let line = "--jdk j9 check -- -Xnojit -XX:+Whatever -cp app.jar app.Main";
        run(bootlayer().current_dir(project.root()).args(line.split(' ')))
    };
    project.write("j9/release", &release);
    assert_eq!(check().status, Some(1));
    project.write("j9/release", release + "JVM_VARIANT=\"Openj9\"\n");
    let output = check().succeeded();
    assert!(output.says("not judged: -Xnojit") && output.says("OpenJ9"), "{}", output.stdout);
}

#[test]
fn a_path_that_the_locale_can_not_name_is_not_found() {
    let project = project();
    project.jar("José/app.jar", Files::new().class(Class::main("app.Main")));
    for locale in ["C", "C.UTF-8"] {
        let launch = project.java("-cp José/app.jar app.Main").env("LC_ALL", locale);
        let jvm = launch.run_java(newest_jdk(), &["--dry-run".into()]);
        assert_eq!(launch.run_bootlayer(newest_jdk(), &["check"]).status, jvm.status, "{locale}");
    }
}
