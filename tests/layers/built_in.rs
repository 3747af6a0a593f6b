//! Resources and services of the boot, platform and application loaders.

use serde_json::json;

use crate::host::play;
use crate::scene::{Scene, assert_said, marked, provider};
use crate::support::{Class, Files, Project, modular_jdks, newest_jdk};

#[test]
fn resources_follow_encapsulation_and_then_the_paths() {
    let project = Project::new();
    let everywhere =
        "shut/r.txt shown/r.txt friends/r.txt api/r.txt top.txt no-package/r.txt javax/sql/r.txt";
    let content = everywhere.replace("javax/sql/r.txt", "shut.A shown.A friends.A api.A");
    project.jar(
        "mods/m.jar",
        marked("mods/m.jar", &content).descriptor("m; exports api; opens shown; opens friends to java.sql"),
    );
    for name in ["auto", "other.auto", "third"] {
        let place = format!("mods/{name}.jar");
        project.jar(&place, marked(&place, &format!("{name}.A {}/r.txt top.txt", name.replace('.', "/"))));
    }
    project.dir("patch", marked("patch", "shown/r.txt patched.txt"));
    project.jar("cp.jar", marked("cp.jar", everywhere).manifest("Class-Path: next.jar"));
    project.jar("next.jar", marked("next.jar", "top.txt auto/r.txt"));
    project.jar("append.jar", marked("append.jar", "top.txt shut/r.txt"));
    let names = format!(
        "{everywhere} auto/r.txt patched.txt shut/A.class java/sql/Date.class java/lang/Object.class /top.txt"
    );
    let scenes = [Scene::new("resources").ask("resource", "app platform", &names)];
    let options = "-p mods --add-modules ALL-MODULE-PATH --patch-module m=patch --add-opens m/shut=ALL-UNNAMED -Xbootclasspath/a:append.jar";
    for jdk in modular_jdks() {
        let said = play(&project, jdk, options, "cp.jar", &scenes);
        assert_said(
            &said,
            &["app api/r.txt => cp.jar of cp.jar", "app shown/r.txt => patch of patch cp.jar"],
        );
    }
}

#[test]
fn services_are_found_and_refused_as_by_the_jvm() {
    let project = Project::new();
    let services = "Fine Missing Stranger Unmakeable Unlinkable Spaced Illegal Named Factory Absent Shy";
    let types = services
        .split(' ')
        .fold(Files::new(), |files, name| files.class(Class::interface(&format!("s.{name}"))));
    let module = types
        .class(Class::interface("inner.Hidden"))
        .class(provider("inner.Named", "s.Named"))
        .class(provider("inner.Fine", "s.Fine"))
        .class(provider("inner.Shy", "s.Shy").flags(0x0020))
        .class(Class::new("inner.Maker").method(0x0009, "provider", "()Ls/Factory;"))
        .service("s.Named", "inner.Named")
        .descriptor("m; exports s; provides s.Fine with inner.Fine; provides s.Factory with inner.Maker; provides s.Absent with inner.Absent; provides s.Shy with inner.Shy");
    project.jar("mods/m.jar", module);
    let on_class_path = Files::classes("p.Stranger")
        .class(provider("p.Fine", "s.Fine"))
        .class(Class::new("p.Unmakeable").implements("s.Unmakeable"))
        .class(provider("p.Unlinkable", "s.Unlinkable").implements("p.Gone"))
        .class(provider("p.Driver", "java.sql.Driver"))
        .service("java.sql.Driver", "p.Driver")
        .service("s.Fine", "p.Fine # ours\r\ninner.Fine\np.Fine")
        .service("s.Missing", "p.Missing")
        .service("s.Stranger", "p.Stranger")
        .service("s.Unmakeable", "p.Unmakeable")
        .service("s.Unlinkable", "p.Unlinkable")
        .service("s.Spaced", "p.Fine p.Fine")
        .service("s.Illegal", "\u{feff}p.Fine")
        .service("s.Named", "inner.Named");
    project.jar("cp.jar", on_class_path);
    let ours =
        services.split(' ').map(|name| format!("s.{name} ")).collect::<String>() + "inner.Hidden s.Nothing";
    let of_jdk = "java.sql.Driver java.nio.file.spi.FileSystemProvider java.util.spi.ToolProvider java.security.Provider";
    let scene = Scene::new("services").with("loaders", "alone", json!({"parent": "boot"}));
    let scenes = [scene.ask("service", "app platform boot alone", &format!("{ours} {of_jdk}"))];
    for jdk in modular_jdks() {
        let said = play(&project, jdk, "-p mods --add-modules m", "cp.jar", &scenes);
        assert_said(
            &said,
            &[
                "app s.Fine => inner.Fine@app p.Fine@app",
                "app java.sql.Driver => p.Driver@app",
                "platform java.sql.Driver => \n",
            ],
        );
    }

    let which = |words: &str| {
        project.bootlayer(&format!(
            "which --service {words} --jdk {} -- -p mods -cp cp.jar",
            newest_jdk().home.display()
        ))
    };
    let from_platform = which("java.sql.Driver --loader platform");
    assert!(
        from_platform.says("cp.jar: platform does not see the service files of loader app"),
        "{from_platform}"
    );
    assert_eq!(from_platform.status, Some(1));
}
