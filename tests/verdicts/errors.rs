//! An error needs all that it depends on to have been simulated.

use std::fs;

use crate::support::{Class, Files, Jdk, Project, jdks, modular_jdks};
use crate::{ask, assert_ends, compile, main_class, run_java};

/// `check` has an error just where the JVM fails.
fn assert_agrees(project: &Project, jdk: &Jdk, line: &str) {
    let launch = project.java(line);
    let (theirs, ours) = (launch.run_java(jdk, &[]), launch.run_bootlayer(jdk, &["check"]));
    assert_eq!(ours.status, theirs.status, "JDK {}: {line}\n{theirs}\n{ours}", jdk.release);
}

#[test]
fn options_can_be_unlocked_and_locked_again() {
    let project = Project::new();
    project.dir("out", Files::new().class(Class::main("M").version(52, 0)));
    let [unlock, lock] = ['+', '-'].map(|sign| format!("-XX:{sign}UnlockDiagnosticVMOptions"));
    for jdk in jdks() {
        assert_agrees(&project, jdk, &format!("{unlock} -XX:-LogVMOutput {lock} -cp out M"));
        assert_agrees(&project, jdk, &format!("{unlock} {lock} -XX:-LogVMOutput -cp out M"));
        assert_agrees(&project, jdk, "-XX:-UnlockExperimentalVMOptions -cp out M");
    }
}

#[test]
fn jvmci_needs_its_module_on_old_releases_only() {
    let project = Project::new();
    project.dir("out", Files::new().class(Class::main("M").version(52, 0)));
    let can_link: Vec<_> = modular_jdks().iter().filter(|jdk| jdk.release >= 11 && jdk.can_link()).collect();
    assert!(!can_link.is_empty(), "the tests need a JDK whose jlink works");
    for jdk in can_link {
        project.build_with(jdk, &format!("jlink --add-modules java.base --output image{}", jdk.release));
        let image = Jdk::at(&project.path(&format!("image{}", jdk.release)));
        for options in ["-XX:+EnableJVMCI", "-XX:+EnableJVMCI -XX:-EnableJVMCI"] {
            assert_agrees(&project, &image, &format!("-XX:+UnlockExperimentalVMOptions {options} -cp out M"));
        }
    }
}

#[test]
fn the_security_manager_is_a_class_of_the_launch() {
    let project = Project::new();
    let manager = |name| {
        format!(
            "{name}: public class {name} extends SecurityManager {{ public void checkPermission(java.security.Permission p) {{}} }}"
        )
    };
    compile(&project, &[&main_class(""), &manager("allow"), &manager("Own")]);
    project.dir("bare", Files::new().class(Class::main("M").version(52, 0)));
    for jdk in jdks() {
        for rest in ["allow -cp out M", "allow -cp bare M", "Own -cp out M", "Own -cp bare M", "M -cp out M"]
        {
            assert_agrees(&project, jdk, &format!("-Djava.security.manager={rest}"));
        }
    }
}

#[test]
fn a_system_loader_or_an_agent_may_supply_the_main_class() {
    let project = Project::new();
    compile(
        &project,
        &[
            &main_class("System.out.println(\"ran\");"),
            "L: import java.net.*; public class L extends URLClassLoader { public L(ClassLoader p) throws Exception { super(new URL[] { new java.io.File(\"real.jar\").toURI().toURL() }, p); } }",
            "A: public class A { public static void premain(String s, java.lang.instrument.Instrumentation i) throws Exception { i.appendToSystemClassLoaderSearch(new java.util.jar.JarFile(\"real.jar\")); } }",
        ],
    );
    project.jar("real.jar", Files::new().file("M.class", fs::read(project.path("out/M.class")).unwrap()));
    project.jar("agent.jar", Files::new().manifest("Premain-Class: A"));
    fs::remove_file(project.path("out/M.class")).unwrap();
    for line in ["-Djava.system.class.loader=L -cp out M", "-javaagent:agent.jar -cp out M"] {
        assert_ends(&run_java(&project, line), 0, "ran");
        assert_ends(&ask(&project, "check", line), 0, "may start");
        assert_ends(&ask(&project, "link", line), 0, "warning[main-class-not-found]");
        assert_ends(&ask(&project, "exec", line), 0, "ran");
    }
    assert_ends(&ask(&project, "check", "-cp out M"), 1, "error[main-class-not-found]");
}

#[test]
fn exec_leaves_a_launch_that_will_fail_to_the_jvm() {
    let project = Project::new();
    let output = ask(&project, "exec", "--add-modules absent Main");
    assert!(
        output.says("error[module-not-found]") && output.stdout.contains("Module absent not found"),
        "{output}"
    );
    assert_ends(
        &ask(&project, "exec --deny warnings", "--add-modules absent Main"),
        1,
        "java was not started",
    );
}

#[test]
fn exec_stops_for_a_patch_of_which_nothing_applies() {
    let project = Project::new();
    project.jar("m.jar", Files::module("m; main m.Main"));
    project.write("sources/m/Main.java", "package m; class Main {}").write("sources/.gitignore", "");
    project.dir("empty", Files::new()).jar("jars/fix.jar", Files::classes("m.Extra"));
    project.dir("descriptor", Files::new().descriptor("m")).write("resources/m/a.txt", "");
    let exec = |patch: &str| ask(&project, "exec", &format!("-p m.jar --patch-module m={patch} -m m"));
    for patch in ["sources", "empty", "jars", "descriptor", "gone", "empty:gone"] {
        assert_ends(&exec(patch), 1, "java was not started");
    }
    for patch in ["resources", "empty:resources", "sources:jars/fix.jar"] {
        assert_eq!(exec(patch).status, Some(0), "{patch}");
    }
}

#[test]
fn a_built_in_release_has_the_findings_of_the_real_jdk() {
    let project = Project::new();
    compile(&project, &["M: public class M extends java.util.ArrayList<String> { public static void main(String[] a) throws Exception {
        new java.util.ArrayList<String>().clone();
        if (a.length > 0) String.class.getDeclaredField(\"value\").setAccessible(true);
        if (a.length > 1) Thread.currentThread().countStackFrames();
        if (a.length > 2) javax.security.auth.Subject.getSubject(null);
        if (a.length > 3) System.runFinalization();
        if (a.length > 4) String.class.getDeclaredField(\"gone\"); } }"]);
    let built_in: Vec<_> =
        jdks().iter().filter(|jdk| bootlayer::releases::BUILT_IN.contains(&jdk.release)).collect();
    assert!(!built_in.is_empty(), "the tests need a JDK of a built-in release");
    for jdk in built_in {
        let findings = |runtime: String| -> Vec<_> {
            let report =
                project.bootlayer(&format!("link --format json {runtime} -- -cp out M")).succeeded().json();
            let key = |finding: &serde_json::Value| {
                ["code", "severity", "subject", "reach"].map(|field| finding[field].clone())
            };
            report["findings"].as_array().unwrap().iter().map(key).collect()
        };
        let real = findings(format!("--jdk {}", jdk.home.display()));
        assert!(real.iter().any(|[code, ..]| code == "reflected-member-missing"));
        assert_eq!(findings(format!("--release {}", jdk.release)), real);
    }
}
