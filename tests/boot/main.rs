//! The launcher, the boot layer and the built-in loaders, compared with real JVMs.

// The command lines use `:` between paths, and the fixtures have symbolic links.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod argfiles;
mod automatic_modules;
mod build_tools;
mod class_path;
mod consistency;
mod damaged_jars;
mod defining;
mod descriptors;
mod example;
mod exit_status;
mod finder;
mod grants;
mod images;
mod lookup;
mod main_class;
mod manifests;
mod multi_release;
mod oddities;
mod options;
mod oracle;
mod patches;
mod random;
mod real_jars;
mod resolution;
mod roots;
mod stand_in;
mod variables;

use support::{Class, Files, Project};

/// A project with `app.jar` (main class `app.Main`), and `a.jar`, `b.jar` and `c.jar`, which each hold a copy
/// of `p.Same` and a class of their own: `p.A`, `p.B` or `p.C`.
fn class_path_project() -> Project {
    let project = Project::new();
    project.jar("app.jar", Files::new().manifest("Main-Class: app.Main").class(Class::main("app.Main")));
    for name in ["a", "b", "c"] {
        project.jar(&format!("{name}.jar"), Files::classes(&format!("p.Same p.{}", name.to_uppercase())));
    }
    project
}

/// Shows which of the jars of [`class_path_project`] are searched, and which first.
const COPIES: &str = "p.Same p.A p.B p.C app.Main";

/// A project with these modules, each as `mods/NAME.jar`.
fn module_project(declarations: &[&str]) -> Project {
    let project = Project::new();
    for declaration in declarations {
        let name = declaration.trim_start_matches("open ").split([';', '@']).next().unwrap();
        project.jar(&format!("mods/{name}.jar"), Files::module(declaration));
    }
    project
}
