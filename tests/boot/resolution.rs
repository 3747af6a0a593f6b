//! Readability and service binding.

use crate::module_project;
use crate::support::{Files, Project};

#[test]
fn transitive_requirements_are_read_through() {
    let project = module_project(&[
        "a; requires b; requires java.se",
        "b; requires transitive c; requires private",
        "c; requires transitive d; requires static transitive e; requires static transitive gone",
        "open d@2.0-rc+1; exports d to a gone",
        "e; opens e; opens e.some to b java.base; exports e.some",
        "private",
    ]);
    project.java("-p mods --add-modules a").on_every_jdk().boots();
    project.java("-p mods --add-modules a,e").on_every_jdk().boots();
}

#[test]
fn a_static_requirement_pulls_nothing_in() {
    let project =
        module_project(&["a; requires static b; requires static gone", "b; exports b; requires missing"]);
    project.java("-p mods --add-modules a").ask("b.Api").boots();
    project.java("-p mods --add-modules a,b").fails_with("Module missing not found, required by b");
}

#[test]
fn binding_runs_to_a_fixed_point() {
    let project = module_project(&[
        "app; requires spi; uses spi.Api; main app.Main",
        "spi; exports spi; exports second",
        "first; requires spi; requires helper; provides spi.Api with first.Impl",
        "helper; requires spi; uses second.Api",
        "second; requires spi; provides second.Api with impl.Impl; resolution 1",
        "incubating; requires spi; provides spi.Api with incubating.Impl; resolution 9",
        "unused; requires spi; provides spi.Other with unused.Impl",
        "driver; requires java.sql; provides java.sql.Driver with driver.Impl",
    ]);
    project
        .java("-p mods -m app")
        .ask("first.Impl impl.Impl unused.Impl driver.Impl")
        .on_every_jdk()
        .starts();
    project.java("-p mods").ask("driver.Impl first.Impl").boots();
    project.java("-p mods --limit-modules spi -m app").ask("first.Impl").starts();
}

#[test]
fn a_provider_that_nobody_named_can_stop_the_launch() {
    let project =
        module_project(&["driver; requires java.sql; requires gone; provides java.sql.Driver with d.D"]);
    project.java("-p mods").fails_with("Module gone not found, required by driver");
    project.java("-p mods --limit-modules java.sql").boots();
}

#[test]
fn what_javac_and_jar_make_resolves() {
    let project = Project::new();
    project.write("src/api/module-info.java", "module api { requires transitive java.sql; exports api; }");
    project.write("src/api/api/Greeter.java", "package api; public interface Greeter {}");
    let app =
        "@Deprecated open module app { requires api; uses api.Greeter; provides api.Greeter with app.Main; }";
    project.write("src/app/module-info.java", app);
    let main = "package app; public class Main implements api.Greeter { public static void main(String[] a) {} \
                static class Inner { long big = 1L << 40; Runnable r = () -> {}; } }";
    project.write("src/app/app/Main.java", main).dir("mods", Files::new());
    project.build(
        "javac --release 9 -d out --module-source-path src --module-version 3.1 src/**
         jar --create --file mods/api.jar --module-version 1.0-ea -C out/api .
         jar --create --no-compress --file mods/app.jar --main-class app.Main -C out/app .",
    );
    for options in ["-p mods -m app", "-p out -m app/app.Main", "-cp mods/* app.Main"] {
        project.java(options).ask("app.Main app.Main$Inner api.Greeter").on_every_jdk().starts();
    }
}
