//! Delegation among the three built-in loaders.

use crate::support::compare::rows;
use crate::support::{Files, Project, modular_jdks};
use crate::{COPIES, class_path_project, module_project};

#[test]
fn a_modules_package_is_never_sought_on_a_path() {
    let project = module_project(&["a; packages a a.concealed"]);
    let classes = "javax.sql.Extra javax.sql.DataSource javax.sql.sub.C sun.launcher.Extra java.lang.Extra \
                   com.sun.tools.javac.Extra a.C a.concealed.C a.sub.C javax.Extra javax.annotation.Nonnull";
    project.jar("old.jar", Files::classes(classes));
    for options in ["-cp old.jar", "-Xbootclasspath/a:old.jar", "--limit-modules java.base -cp old.jar"] {
        project.java(&format!("-p mods --add-modules a {options}")).ask(classes).on_every_jdk().boots();
    }
}

#[test]
fn the_boot_path_comes_before_the_class_path() {
    let project = class_path_project();
    project.dir("boot", Files::classes("java.mine.C Top")).write("text.jar", "not a zip");
    project.jar("pointer.jar", Files::new().manifest("Class-Path: b.jar"));
    let options =
        "-Xbootclasspath/a:gone:text.jar:pointer.jar:c.jar -Xbootclasspath/a:boot:app.jar -cp a.jar";
    project.java(&format!("{options} app.Main")).ask(COPIES).ask("java.mine.C Top").on_every_jdk().starts();
    project.dir(".", Files::classes("Here"));
    project
        .java("-Xbootclasspath/a: -Xbootclasspath/a::b.jar -cp a.jar")
        .ask(COPIES)
        .ask("Here")
        .on_every_jdk()
        .boots();
}

#[test]
fn an_array_belongs_to_its_elements_loader() {
    let deepest = format!("{}I", "[".repeat(255));
    class_path_project()
        .java("-cp a.jar")
        .ask("[I [[Z [Ljava.lang.String; [[Ljava.sql.Date; [Lp.A; [Lp.Gone; [Lcom.sun.tools.javac.Main;")
        .ask("[V [ [L; [Lp.A [Lp/A; [II [X Lp.A; p.A[] int void")
        .ask(&format!("{deepest} [{deepest}"))
        .on_every_jdk()
        .boots();
}

#[test]
fn odd_names_are_not_found() {
    let project = Project::new();
    let files = Files::classes("p.A p.A$1 p.é p.package-info").file("p/Folder.class/", "");
    project.jar("a.jar", files.clone()).dir("out", files);
    for path in ["a.jar", "out"] {
        project
            .java(&format!("-cp {path}"))
            .ask("p.A$1 p.é p.package-info p/A p.a p.A.class .p.A p..A p.A. p p. . java/lang/String module-info")
            .ask("p.Folder java.util.Map.Entry java.util.Map$Entry java.lang.module-info")
            .boots();
    }
}

#[test]
fn the_platform_loader_reaches_down_to_modules_but_not_to_the_class_path() {
    let project = module_project(&["a; exports a"]);
    project.jar("lib.jar", Files::classes("p.C"));
    let launch = project.java("-p mods --add-modules a -cp lib.jar");
    for jdk in modular_jdks() {
        let loaders = |loader| {
            let words = [
                "which",
                "--format",
                "json",
                "--loader",
                loader,
                "a.Api",
                "p.C",
                "java.sql.Date",
                "java.io.File",
            ];
            let answers = launch.run_bootlayer(jdk, &words).json();
            let loader_of = |row: &serde_json::Value| row["error"].is_null().then(|| row["loader"].clone());
            serde_json::json!(Vec::from_iter(rows(&answers).iter().map(loader_of)))
        };
        assert_eq!(loaders("platform"), serde_json::json!(["app", null, "platform", "boot"]));
        assert_eq!(loaders("boot"), serde_json::json!([null, null, null, "boot"]));
    }
}
