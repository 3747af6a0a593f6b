//! Launches that are rare, but that people do make.

use crate::support::{Class, Files, Project};
use crate::{COPIES, class_path_project, module_project};

#[test]
fn paths_spelt_in_roundabout_ways() {
    let project = module_project(&["a; main a.Main"]);
    project.dir("fix", Files::classes("a.New")).link("here", ".");
    for options in
        ["-p ./mods/../mods/ --patch-module a=./fix/.", "-p here/mods//a.jar --patch-module a=here/fix"]
    {
        project.java(&format!("{options} -m a")).ask("a.Main a.New").starts();
        project.java(&format!("{options} --describe-module a")).prints_the_same();
    }
    project.java("-p mods/a.jar/ -m a").agrees();
    project.java("-p 'mods;other' -m a").fails_with("Module a not found");
    project.java("-p mods/* -m a").fails_with("Module a not found");
}

#[test]
fn a_jar_on_both_paths_or_patched_into_itself() {
    let project = module_project(&["a; exports a; packages a", "b; exports b"]);
    project.jar("mods/auto.jar", Files::classes("auto.C a-b.C"));
    project.java("-p mods --add-modules a,auto -cp mods/*").ask("a.Api b.Api auto.C a-b.C").boots();
    project.java("-p mods --add-modules a --patch-module a=mods/a.jar:mods/b.jar").ask("a.Api b.Api").boots();
    project.java("-p mods --add-modules auto --patch-module auto=mods/b.jar").ask("b.Api").boots();
}

#[test]
fn the_main_class_may_come_from_the_jdk_or_through_class_path() {
    let project = class_path_project();
    project.jar("thin.jar", Files::new().manifest("Main-Class: sun.tools.jar.Main\nClass-Path: b.jar"));
    project.java("-jar thin.jar").ask(COPIES).starts();
    project.java("com.sun.tools.javac.Main").starts();
    project.java("-m jdk.compiler/com.sun.tools.javac.Main").starts();
    project.java("java.lang.String").fails_with("Main method not found");
    project.java("-cp app.jar app.jar").fails_with("Could not find or load main class");
    project.java("-cp app.jar ''").agrees();
    project.java("-cp app.jar –Xmx1g app.Main").fails_with("Could not find or load main class");
}

#[test]
fn launch_targets_that_conflict() {
    let project = class_path_project();
    project.jar("m.jar", Files::module("m; main m.Main"));
    for options in
        ["-p m.jar -jar -m m", "-jar -cp a.jar app.jar", "-p m.jar -m m -jar app.jar", "-- -jar app.jar"]
    {
        project.java(options).ask(COPIES).agrees();
    }
}

#[test]
fn a_shaded_jar_keeps_a_dependencys_descriptor_and_signature() {
    let project = Project::new();
    let app =
        || Files::new().class(Class::main("app.Main")).manifest("Main-Class: app.Main\nMulti-Release: true");
    project.jar("shaded.jar", app().versioned(9, Files::module("lib; exports lib; packages lib")));
    project.java("-p shaded.jar -m lib/app.Main").ask("lib.Api app.Main").fails_with("app.Main");
    project.jar("remnant.jar", app().file("META-INF/LIB.SF", "Signature-Version: 1.0\n\n"));
    project.java("-jar remnant.jar").starts();
}

#[test]
fn class_path_may_name_a_jar_that_is_broken_or_already_listed() {
    let project = class_path_project();
    project.write("text.jar", "not a zip");
    project.jar("x.jar", Files::new().manifest("Class-Path: text.jar c.jar ./b.jar x.jar"));
    project.java("-cp x.jar:b.jar:c.jar").ask(COPIES).boots();
    project.java("-cp b.jar:x.jar").ask(COPIES).boots();
}
