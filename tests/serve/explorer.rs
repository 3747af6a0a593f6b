//! The explorer in headless Chromium. `explorer.js` has what is done in each scene.

use crate::server::{self, Server};
use crate::support::process::command;
use crate::support::{Class, Files, Project, newest_jdk, run};
use crate::{LAUNCH, project};

fn play(scene: &str, project: &Project, server: &Server) {
    let browser = std::env::var("BOOTLAYER_TEST_BROWSER").unwrap_or("chromium".into());
    let browser = which::which(browser).expect("this test needs chromium and node: run scripts/test");
    let mut node = command("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serve/browser.js")).arg(browser).arg(&server.base);
    run(node.arg(scene).current_dir(project.root())).succeeded();
}

fn play_on(scene: &str, project: &Project, options: &str, launch: &str) {
    play(scene, project, &Server::start(project, options, launch));
}

#[test]
fn the_explorer_works_in_a_browser() {
    let project = project();
    project.jar("b.jar", Files::classes("p.Same p.<img>"));
    project.jar("next.jar", Files::module("lib@2.0; requires java.sql; exports lib.api"));
    project.write("layers.toml", "[loaders.'<img src=x>']");
    play_on("tour", &project, "--layers layers.toml", LAUNCH);
}

#[test]
fn a_missing_module_shows_where_it_is_required() {
    let project = Project::new();
    let app = Files::module("shop.app; requires shop.api; requires other").class(Class::main("app.Main"));
    play_on("missingModule", project.jar("mods/app.jar", app), "", "-p mods -m shop.app/app.Main");
}

#[test]
fn modules_of_one_name_are_told_apart() {
    let project = project();
    for (layer, version) in [("one", "1.0"), ("two", "2.0")] {
        project.jar(&format!("{layer}/lib.jar"), Files::module(&format!("lib@{version}")));
        project.jar(&format!("{layer}/plugin.jar"), Files::module(&format!("plugin.{layer}; requires lib")));
    }
    project.write("layers.toml", "[layers.one]\npath = ['one']\n[layers.two]\npath = ['two']");
    play_on("layers", &project, "--layers layers.toml", "-cp a.jar");
}

#[test]
fn a_large_framework_keeps_its_wires() {
    let (project, name) = (project(), "Bundle-ManifestVersion: 2\nBundle-SymbolicName:");
    for at in 0..40 {
        let manifest = format!("{name} b{at}\nExport-Package: p{at}\nImport-Package: p0");
        project.jar(&format!("bundles/b{at}.jar"), Files::classes(&format!("p{at}.C")).manifest(&manifest));
    }
    project
        .jar("bundles/lonely.jar", Files::new().manifest(&format!("{name} lonely\nImport-Package: absent")));
    project.write("layers.toml", "[osgi.f]\nbundles = ['bundles']");
    play_on("bundles", &project, "--layers layers.toml", "-cp a.jar");
}

#[test]
fn a_hundred_modules_open_where_they_are_connected() {
    let project = Project::new();
    for at in 0..100 {
        let requires = if (80..99).contains(&at) { "; requires m99" } else { "" };
        project.jar(&format!("mods/m{at}.jar"), Files::module(&format!("m{at}{requires}")));
    }
    play_on("manyModules", &project, "", "-p mods --add-modules ALL-MODULE-PATH");
}

#[test]
fn the_header_is_green_only_for_a_launch_that_starts_now() {
    let project = project();
    play_on("serverDown", &project, "", LAUNCH);
    project.jar("next.jar", Files::module("app; requires gone").class(Class::main("app.Main")));
    play_on("refusedChange", &project, "", LAUNCH);
}

#[test]
fn another_line_is_compared_with_the_served_one() {
    let project = project();
    project.jar("a.jar", Files::classes("p.Same").class(Class::main("app.Main")));
    project.jar("next.jar", Files::classes("p.Same p.New"));
    play_on("trying", &project, "", "-cp a.jar:b.jar app.Main --add-opens java.base/java.lang=ALL-UNNAMED");
}

#[test]
fn search_finds_what_was_meant() {
    let project = Project::new();
    project
        .jar("a.jar", Files::classes("org.spark.Context org.spark.ContextCleaner").file("logback.xml", ""));
    play_on("searching", &project, "", "-cp a.jar");
}

#[test]
fn fixes_are_copied_with_their_quotes_and_can_be_tried() {
    let project = project();
    project.dir("my dir", Files::classes("lib.api.Added"));
    play_on("fixedLine", &project, "", "-p mods -cp 'my dir' -m app/app.Main");
}

#[test]
fn a_class_path_is_drawn_as_libraries() {
    let project = Project::new();
    let mut build = command(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/orders/build"));
    run(build.arg(project.root()).env("JAVA_HOME", &newest_jdk().home)).succeeded();
    play_on("libraries", &project, "", "-jar broken/orders.jar");
}

#[test]
fn what_is_missing_is_named_and_is_no_library() {
    let project = Project::new();
    project.write("Gone.java", "package p; public class Gone {}");
    project.write("Main.java", "public class Main { public static void main(String[] a) { new p.Gone(); } }");
    project.build("javac -d zebra Main.java Gone.java").jar("apple.jar", Files::classes("p.Kept"));
    std::fs::remove_file(project.path("zebra/p/Gone.class")).unwrap();
    play_on("missingClass", &project, "", "-cp zebra:apple.jar Main");
}

#[test]
fn the_loaders_of_a_recording_are_drawn() {
    let project = project();
    let host = "public class Host { public static void main(String[] a) throws Exception { new java.net.URLClassLoader(\
                new java.net.URL[] { new java.io.File(\"a.jar\").toURI().toURL() }).loadClass(\"p.A\"); } }";
    project.write("Host.java", host).build("javac -d host Host.java");
    let java = newest_jdk().tool("java");
    run(&mut server::command(&project, &format!("record --output runs -- {} -cp host Host", java.display())))
        .succeeded();
    play("recording", &project, &Server::of(&mut server::command(&project, "serve --replay runs")));
}
