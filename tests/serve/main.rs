//! `serve`, `check --watch` and the graphs, through the real binary, with real JVMs and a browser as clients.

// The fixtures have symbolic links, and the tests send signals.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod api;
mod batches;
mod bytes;
mod explorer;
mod graphs;
mod guards;
mod server;
mod swap;

use support::{Class, Files, Project};

/// The command line of [`project`].
const LAUNCH: &str = "-p mods -cp a.jar:b.jar:classes -m app/app.Main";

/// Two modules, two jars that both have `p.Same`, and a directory of classes.
fn project() -> Project {
    let project = Project::new();
    project.jar("mods/lib.jar", Files::module("lib; requires java.sql; exports lib.api"));
    project.jar(
        "mods/app.jar",
        Files::module("app; requires lib; requires java.sql").class(Class::main("app.Main")),
    );
    project.jar("a.jar", Files::classes("p.Same p.A").file("version.txt", "1"));
    project.jar("b.jar", Files::classes("p.Same p.B").file("version.txt", "shadowed"));
    project.dir("classes", Files::classes("q.Loose").file("note.txt", "1"));
    project
}
