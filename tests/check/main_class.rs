//! Main classes, agents and system loaders that do not start.

use crate::judge::{Judged, project};
use crate::support::{Class, Files};

#[test]
fn a_main_class_that_is_named_wrongly() {
    let project = project();
    project.dir("out/classes", Files::new().class(Class::main("org.shop.Start")));
    project.jar("run.jar", Files::new().class(Class::main("Run")).manifest("Main-Class: Run"));
    let fixed = |line: &str, to: &str| drop(project.java(line).gives("main-class-not-found").fixed(to));
    fixed("-cp main Main.class", "-cp main Main");
    fixed("-cp out/classes Start", "-cp out/classes org.shop.Start");
    fixed("-cp out org.shop.Start", "-cp out:out/classes org.shop.Start");
    fixed("-cp out/classes/org/shop Start", "-cp out/classes/org/shop:out/classes org.shop.Start");
    fixed("-p mods -m app/app.Mian", "-p mods -m app/app.Main");
    fixed("-p mods -m lib/app.Main", "-p mods -m app/app.Main");
    fixed("-p mods app/app.Main", "-p mods -m app/app.Main");
    fixed("run.jar input", "-jar run.jar input");
    fixed("-cp mods/lib.jar run.jar Run", "-cp mods/lib.jar:run.jar Run");
    fixed("-Dname=two words -cp main Main", "-Dname=two words -cp main Main");
}

#[test]
fn a_main_class_that_does_not_load() {
    let project = project();
    project.dir(
        "cp",
        Files::new()
            .class(Class::main("Orphan").extends("lib.Api"))
            .class(Class::main("New").version(99, 0))
            .class("Idle"),
    );
    project
        .java("-cp cp New")
        .gives("class-version-too-new main-class-unusable")
        .tracing("main-class-unusable", "class-version-too-new");
    project.java("-cp cp Idle").gives("main-class-unusable").saying("Main method not found");
    project.java("-cp cp Orphan").gives("library-missing main-class-unusable").saying("lib.Api").unfixed();
    project
        .java("-p mods -cp cp Orphan")
        .gives("module-not-read main-class-unusable")
        .fixed("-p mods -cp cp --add-modules lib Orphan");
}

#[test]
fn the_verifier_loads_what_the_main_class_catches() {
    let project = project();
    project.write("src/Run.java", "public class Run { public static void main(String[] a) {} void never() { try { never(); } catch (Gone e) {} } }");
    project
        .write("src/Gone.java", "class Gone extends RuntimeException {}")
        .build("javac --release 9 -d out src/**");
    project.java("-cp out Run").gives("");
    std::fs::remove_file(project.path("out/Gone.class")).unwrap();
    project.java("-cp out Run").gives("class-missing main-class-unusable").saying("Run.never");
}

#[test]
fn agents_and_system_loaders_must_load() {
    let project = project();
    project.write("src/Agent.java", "public class Agent { public static void premain(String options) {} }");
    project.write(
        "src/Loader.java",
        "public class Loader extends ClassLoader { public Loader(ClassLoader parent) { super(parent); } }",
    );
    project
        .write("agent.mf", "Premain-Class: Agent\n")
        .build("javac --release 9 -d out src/**\njar cfm agent.jar agent.mf -C out .");
    project.java("-javaagent:agent.jar -cp main Main").gives("").saying("not simulated");
    project
        .java("-javaagent:agnet.jar=port=1 -cp main Main")
        .gives("path-not-found")
        .fixed("-javaagent:agent.jar=port=1 -cp main Main");
    project.java("-Djava.system.class.loader=Loader -cp main:out Main").gives("").saying("not simulated");
    project.java("-Djava.system.class.loader=Agent -cp main:out Main").gives("hook-not-loadable");
    project.java("-Djava.system.class.loader=Gone -cp main Main").gives("hook-not-loadable");
}
