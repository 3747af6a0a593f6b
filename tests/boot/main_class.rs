//! Finding, loading and checking the main class.

use crate::module_project;
use crate::support::class::{ABSTRACT, MAIN, PRIVATE, PUBLIC, STATIC, SUPER};
use crate::support::{Class, Files, Project};

#[test]
fn a_main_class_that_cannot_load_is_explained() {
    let project = Project::new();
    let files = Files::new()
        .class(Class::main("a.Main"))
        .class(Class::main("a.Orphan").extends("a.Gone"))
        .class(Class::main("a.Future").version(200, 0))
        .class(Class::main("a.Signature").method(PUBLIC, "take", "(La/Gone;)V"))
        .class(Class::main("a.Private").method(PRIVATE, "take", "(La/Gone;)V"))
        .class(Class::main("java.evil.Main"))
        .file("a/Text.class", "not a class file");
    project.dir("out", files);
    project.java("-cp out a/Main").starts();
    project.java("-cp out a.Private").on_every_jdk().agrees();
    for name in ["a.Gone", "a.Main.class", "a.Orphan", "out/a/Main"] {
        project.java(&format!("-cp out:. {name}")).fails_with("Could not find or load main class");
    }
    project.java("-cp out/a Main").on_every_jdk().fails_with("wrong name");
    project.java("-cp out a.Future").fails_with("LinkageError occurred while loading main class");
    project.java("-cp out a.Text").fails_with("ClassFormatError");
    project.java("-cp out a.Signature").on_every_jdk().fails_with("a/Gone");
    project.java("-cp out java.evil.Main").fails_with("Prohibited package name");
}

#[test]
fn which_method_may_be_main_depends_on_the_release() {
    let project = Project::new();
    let with_main = |name, flags, descriptor| Class::new(name).method(flags, "main", descriptor);
    let constructed = |class: Class, flags| class.method(flags, "<init>", "()V");
    let classes = [
        Class::new("None"),
        Class::main("Hidden").flags(SUPER),
        Class::new("Inherits").extends("Hidden"),
        Class::interface("Interface").method(PUBLIC | STATIC, "main", MAIN),
        with_main("Returns", PUBLIC | STATIC, "([Ljava/lang/String;)I"),
        with_main("NotPublic", STATIC, MAIN),
        with_main("Private", PRIVATE | STATIC, MAIN),
        with_main("NoArguments", PUBLIC | STATIC, "()V"),
        constructed(with_main("Instance", PUBLIC, MAIN), PUBLIC),
        constructed(with_main("Unmakeable", PUBLIC, "()V"), PRIVATE),
        constructed(with_main("Abstract", PUBLIC, "()V").flags(PUBLIC | ABSTRACT), PUBLIC),
    ];
    project.dir("out", classes.iter().cloned().fold(Files::new(), Files::class));
    for class in &classes {
        project.java(&format!("-cp out {}", class.name)).on_every_jdk().agrees();
    }
    for name in ["NoArguments", "Instance", "Unmakeable"] {
        project.java(&format!("--enable-preview -cp out {name}")).on_releases(21..).agrees();
    }
}

#[test]
fn a_javafx_application_needs_its_module() {
    let project = Project::new();
    let application = Class::main("a.Fx").extends("javafx.application.Application");
    project.dir("out", Files::classes("javafx.application.Application").class(application));
    project.java("-cp out a.Fx").fails_with("JavaFX runtime components are missing");
}

#[test]
fn a_main_module_supplies_or_holds_the_main_class() {
    let project = module_project(&["a; main a.Main; requires b", "b; exports b"]);
    project.jar("mods/auto.jar", Files::new().class(Class::main("c.Main")).manifest("Main-Class: c.Main"));
    project.jar("mods/d.jar", Files::module("d").class(Class::main("d.Orphan").extends("d.Gone")));
    project.java("-p mods -m a").starts();
    project.java("-p mods -m auto").starts();
    project.java("-p mods -m a/a/Main").on_every_jdk().agrees();
    project.java("-p mods -m b").on_every_jdk().fails_with("MainClass attribute");
    project.java("-p mods -m a/a.Gone").fails_with("a.Gone in module a");
    project.java("-p mods -m a/b.Api").fails_with("b.Api in module a");
    project.java("-p mods -m a/").agrees();
    project.java("-p mods -m d/d.Orphan").on_every_jdk().fails_with("d.Orphan");
    project.java("-p mods -m a.Main").fails_with("Module a.Main not found");
    project.java("-p mods a.Main").fails_with("Could not find or load main class");
    project.java("-p mods --add-modules a a.Main").starts();
}

#[test]
fn a_source_file_runs_through_the_compiler() {
    let project = module_project(&["a"]);
    let source = "class Hello { public static void main(String[] a) {} }";
    project.write("Hello.java", source).write("script", source);
    project.java("-p mods Hello.java").on_every_jdk().boots();
    project.java("--source 11 script").on_releases(11..).starts();
    project.java("--limit-modules java.base Hello.java").on_releases(11..).agrees();
    project.java("Gone.java").fails_with("Could not find or load main class");
}
