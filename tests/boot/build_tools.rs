//! Launches in the shapes that build tools and start scripts give them.

use crate::support::{Class, Files, Project};

const CLASSES: &str = "shop.Api shop.ApiTest shop.it.Helper org.junit.Api org.mock.Mock booter.Main";

/// A module with tests, a modular test framework, a plain library, and a runner on the class path.
fn project() -> Project {
    let project = Project::new();
    let main = Files::module("shop@1.0-SNAPSHOT; exports shop; requires mock").file("app.properties", "");
    project.dir("my shop/target/classes", main);
    let tests = Files::classes("shop.it.Helper").class(Class::new("shop.ApiTest").extends("org.junit.Api"));
    project.dir("my shop/target/test-classes", tests.file("fixtures/one.json", "{}"));
    project
        .jar("repo/junit-5.10.2.jar", Files::module("org.junit; exports org.junit; requires java.logging"));
    project.jar("repo/mock-2.0-beta.jar", Files::classes("org.mock.Mock"));
    project.jar("repo/booter.jar", Files::new().class(Class::main("booter.Main")));
    project
}

#[test]
fn tests_patched_into_their_module_from_an_argfile() {
    let project = project();
    let argfile = r#"--module-path
"$ROOT/my shop/target/classes:$ROOT/repo/mock-2.0-beta.jar"
--class-path
"$ROOT/repo/booter.jar:$ROOT/my shop/target/test-classes:$ROOT/repo/junit-5.10.2.jar"
--patch-module
shop="$ROOT/my shop/target/test-classes"
--add-opens
shop/shop=ALL-UNNAMED
--add-opens
shop/shop.it=ALL-UNNAMED
--add-modules
ALL-MODULE-PATH
--add-reads
shop=ALL-UNNAMED
booter.Main"#;
    project.write("surefireargs", project.expand(argfile));
    project
        .java("-ea @surefireargs target/surefire 2024-01-01T00-00-00 tmp")
        .ask(CLASSES)
        .on_every_jdk()
        .starts();
}

#[test]
fn a_manifest_only_jar_with_a_long_wrapped_class_path() {
    let project = project();
    let urls = "file:$ROOT/repo/booter.jar ../my%20shop/target/test-classes/ ../my%20shop/target/classes/ \
                file://$ROOT/repo/junit-5.10.2.jar file://localhost$ROOT/repo/mock-2.0-beta.jar";
    let line = format!("Class-Path: {}", project.expand(urls));
    let wrapped = line.as_bytes().chunks(70).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\r\n ");
    project.jar("tmp/booter.jar", Files::new().manifest(&format!("{wrapped}\r\nMain-Class: booter.Main\r")));
    project.java("-jar $ROOT/tmp/booter.jar").ask(CLASSES).on_every_jdk().starts();
}

#[test]
fn a_start_script_that_passes_options_for_every_release() {
    let options = "-XX:+IgnoreUnrecognizedVMOptions --add-modules=java.se --add-opens=java.base/java.nio=ALL-UNNAMED \
                   --add-opens=java.base/sun.security.action=ALL-UNNAMED --enable-native-access=ALL-UNNAMED \
                   -XX:+NoSuchFlag --no-such-option -Djdk.reflect.useDirectMethodHandle=false";
    project().java(&format!("-cp conf/:repo/* {options} booter.Main")).ask(CLASSES).on_every_jdk().starts();
}

#[test]
fn resources_in_a_directory_of_their_own_on_the_module_path() {
    let project = project();
    project.dir("resources", Files::new().file("shop/messages.properties", "").file("logo.png", ""));
    let path = "'my shop/target/classes:resources:repo'";
    project.java(&format!("-p {path} --add-modules shop -m booter/booter.Main")).ask(CLASSES).starts();
    project.java(&format!("-p {path} --patch-module shop=resources --add-modules shop")).ask(CLASSES).boots();
}
