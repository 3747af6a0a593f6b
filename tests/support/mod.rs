//! What the integration tests share: JDKs, fixtures, and a real JVM to judge bootlayer's answers.
//!
//! ```ignore
//! let project = Project::new();
//! project.jar("mods/a.jar", Files::module("a; requires java.sql; exports a.api"));
//! project.jar("old.jar", Files::classes("javax.sql.Extra"));
//! project.java("-p mods --add-modules a -cp old.jar").ask("a.api.Api javax.sql.Extra").boots();
//! project.java("--add-modules b").fails_with("Module b not found");
//! ```
//!
//! A project gathers the differences of all its launches, and fails the test when it is dropped.

// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports)]

pub mod class;
pub mod compare;
pub mod copies;
pub mod descriptor;
pub mod files;
pub mod jdk;
pub mod launch;
pub mod maven;
pub mod oracle;
pub mod process;
pub mod project;
pub mod shop;
pub mod transcript;

pub use class::Class;
pub use files::Files;
pub use jdk::{Jdk, jdks, jlink_jdk, modular_jdks, newest_jdk};
pub use launch::Launch;
pub use process::{Output, bootlayer, run};
pub use project::Project;

/// A number that a variable may override, such as a seed or a count.
pub fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable)
        .map_or(default, |text| text.parse().unwrap_or_else(|error| panic!("{variable}={text}: {error}")))
}
