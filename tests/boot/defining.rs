//! The checks that a class passes when it is defined.

use crate::module_project;
use crate::support::class::{ABSTRACT, FINAL, INTERFACE, PUBLIC, SUPER};
use crate::support::{Class, Files, Project, modular_jdks};

/// Puts the classes on the class path and asks every JDK for each.
fn load_each(classes: impl IntoIterator<Item = Class>) {
    let classes = Vec::from_iter(classes);
    let project = Project::new();
    project.jar("a.jar", classes.iter().cloned().fold(Files::new(), Files::class));
    let launch = classes.iter().fold(project.java("-cp a.jar"), |launch, class| launch.ask(&class.name));
    launch.on_every_jdk().boots();
}

#[test]
fn class_versions() {
    let versions =
        [(44, 0), (45, 3), (52, 7), (53, 0), (53, 1), (55, 0), (55, 1), (56, 1), (61, 0), (65, 0), (200, 0)];
    load_each(
        versions.map(|(major, minor)| Class::new(&format!("v.V{major}_{minor}")).version(major, minor)),
    );
}

#[test]
fn preview_classes_need_their_own_release_and_the_option() {
    for jdk in modular_jdks() {
        let (project, major) = (Project::new(), jdk.release + 44);
        let preview = |name, major| Class::new(name).version(major, 0xFFFF);
        let classes = [preview("Older", major - 1), preview("Own", major), preview("Newer", major + 1)];
        project.dir("out", classes.into_iter().fold(Files::new(), Files::class));
        project.java("-cp out").ask("Older Own Newer").on(jdk).boots();
        project.java("--enable-preview -cp out").ask("Older Own Newer").on(jdk).agrees();
    }
}

#[test]
fn supertypes_must_load_and_be_of_the_right_kind() {
    let class = Class::new;
    load_each([
        class("p.Class"),
        Class::interface("p.Interface"),
        class("p.Final").flags(PUBLIC | FINAL | SUPER),
        class("p.Future").version(200, 0),
        class("p.Sound").extends("p.Class").implements("p.Interface").implements("java.sql.Wrapper"),
        class("p.Orphan").extends("p.Gone"),
        class("p.GrandOrphan").extends("p.Orphan"),
        class("p.InterfacesFirst").extends("p.Future").implements("p.Gone"),
        class("p.ChildOfFuture").extends("p.Future"),
        class("p.Own").extends("p.Own"),
        class("p.Hen").extends("p.Egg"),
        class("p.Egg").extends("p.Hen"),
        class("p.Chick").extends("p.Hen"),
        Class::interface("p.Loop").implements("p.Loop"),
        class("p.ExtendsInterface").extends("p.Interface"),
        class("p.ImplementsClass").implements("p.Class"),
        class("p.ExtendsFinal").extends("p.Final"),
        class("p.ExtendsString").extends("java.lang.String"),
        class("p.Twice").implements("p.Interface").implements("p.Interface"),
        Class::interface("p.InterfaceWithSuper").extends("p.Class"),
        class("p.FinalMethod").method(PUBLIC | FINAL, "run", "()V"),
        class("p.Overrides").extends("p.FinalMethod").method(PUBLIC, "run", "()V"),
    ]);
}

#[test]
fn supertypes_must_be_accessible() {
    let class = Class::new;
    load_each([
        class("p.Hidden").flags(SUPER),
        class("p.HiddenInterface").flags(INTERFACE | ABSTRACT),
        class("p.Neighbour").extends("p.Hidden").implements("p.HiddenInterface"),
        class("q.Stranger").extends("p.Hidden"),
        class("q.Implementer").implements("p.HiddenInterface"),
        class("q.OldInternal").extends("sun.net.www.URLConnection"),
        class("q.NewInternal").extends("jdk.internal.loader.BuiltinClassLoader"),
        class("java.mine.C"),
        class("java.C"),
        class("javas.C"),
        class("q.ChildOfProhibited").extends("java.mine.C"),
    ]);
}

#[test]
fn a_sealed_class_names_its_subclasses() {
    load_each([
        Class::new("p.Sealed").permits("p.Permitted").permits("q.Far").permits("q.Shy"),
        Class::new("p.Permitted").extends("p.Sealed"),
        Class::new("q.Far").extends("p.Sealed"),
        Class::new("q.Shy").extends("p.Sealed").flags(SUPER),
        Class::new("p.Intruder").extends("p.Sealed"),
        Class::new("p.Constant").implements("java.lang.constant.ConstantDesc"),
    ]);
}

#[test]
fn access_crosses_modules_and_loaders() {
    let project =
        module_project(&["lib; exports lib; exports friends to other; opens opened", "far; exports far"]);
    let supertypes = ["lib.Api", "friends.Api", "opened.Api", "far.Api", "path.C"];
    let children = |package: &str, files| {
        let child =
            |name: &&str| Class::new(&format!("{package}.Of_{}", name.replace('.', "_"))).extends(name);
        supertypes.iter().map(child).fold(files, Files::class)
    };
    let (in_module, on_path) =
        (children("app", Files::module("app; requires lib")), children("u", Files::new()));
    let entries = in_module.entries.iter().chain(&on_path.entries);
    let names: String = entries.map(|(name, _)| name.replace(".class", " ").replace('/', ".")).collect();
    project.jar("mods/app.jar", in_module);
    project.jar("a.jar", on_path.class("path.C").class(Class::new("split.Child").extends("split.Parent")));
    let upward = Class::new("boot.Child").extends("java.sql.Date");
    project.jar("boot.jar", Files::new().class(Class::new("split.Parent").flags(SUPER)).class(upward));
    for grants in ["", "--add-reads app=far,ALL-UNNAMED --add-exports lib/friends=app,ALL-UNNAMED"] {
        let launch = project
            .java(&format!("-p mods --add-modules app,far -Xbootclasspath/a:boot.jar -cp a.jar {grants}"));
        launch.ask(&names).ask("split.Child boot.Child [Lboot.Child;").on_every_jdk().boots();
    }
}

#[test]
fn damaged_and_misplaced_class_files() {
    let project = Project::new();
    let whole = |name| Class::main(name).bytes();
    let files = Files::new()
        .file("p/Empty.class", "")
        .file("p/Text.class", "public class Text {}")
        .file("p/CutEarly.class", &whole("p.CutEarly")[..30])
        .file("p/CutLate.class", whole("p.CutLate").split_last().unwrap().1)
        .file("p/Padded.class", [whole("p.Padded"), vec![0]].concat())
        .file("p/Moved.class", whole("q.Moved"))
        .file("p/MovedFuture.class", Class::new("q.X").version(200, 0).bytes())
        .class(Class::new("p.Child").extends("p.Moved"))
        .class(Class::new("p.Contradiction").flags(PUBLIC | FINAL | ABSTRACT))
        .descriptor("a");
    let names = "p.Empty p.Text p.CutEarly p.CutLate p.Padded p.Moved p.MovedFuture p.Child module-info";
    project.jar("a.jar", files).jar("good.jar", Files::classes("p.Empty p.Text p.Moved"));
    for options in ["-cp a.jar:good.jar", "-p a.jar --add-modules a", "-Xbootclasspath/a:a.jar -cp good.jar"]
    {
        project.java(options).ask(names).ask("p.Contradiction").on_every_jdk().boots();
    }
}

#[test]
fn sealing_depends_on_the_order_of_loading() {
    let project = Project::new();
    let sections = "Sealed: true\n\nName: open/\nSealed: false";
    project.jar("sealed.jar", Files::classes("p.In p.In2 open.In Top").manifest(sections));
    project.jar("one.jar", Files::classes("q.In q.sub.In").manifest("\nName: q/\nSealed: TRUE"));
    let child = Class::new("p.Child").extends("p.In");
    project.dir(
        "out",
        Files::classes("p.Out open.Out q.Out q.sub.Out Other").class(child).class(Class::main("p.Main")),
    );
    let launch = |main: &str| project.java(&format!("-cp sealed.jar:one.jar:out {main}")).on_every_jdk();
    launch("").ask("p.In p.Out p.In2 open.In open.Out q.In q.Out q.sub.In q.sub.Out Top Other").boots();
    launch("").ask("p.Child p.Out p.In q.Out q.In").boots();
    launch("p.Main").ask("p.In").starts();
    project
        .java("-p one.jar --add-modules one --patch-module one=out")
        .ask("q.In q.Out")
        .on_every_jdk()
        .boots();
}
