//! Says what a JVM would do with a `java` command line, without starting one.
//!
//! A [`Setup`] names a runtime, a working directory and a command line. Simulating it gives a
//! [`Simulation`], from which every report is made. The JVM's rules themselves are in [`modules`].
//!
//! ```
//! use bootlayer::launch::Invocation;
//! use bootlayer::modules::source::Files;
//! use bootlayer::{Setup, check, releases};
//!
//! let line = Invocation::new(["--add-modules", "java.xml.bind"]);
//! let setup = Setup::new(releases::built_in(25)?.into(), Files::new(std::env::current_dir()?), line);
//! let simulation = setup.simulate();
//! assert_eq!(simulation.errors()[0].message, "Module java.xml.bind not found");
//! assert_eq!(check::findings(&simulation)[0].code.name, "module-not-found");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Data flows down this list: a module uses only those above it, which `tests/install` checks.
mod text;

mod known;

pub mod launch;

pub mod releases;

pub mod target;

pub mod simulation;

pub mod finding;

mod analysis;

mod fix;

mod verdict;

pub mod project;

mod query;

mod render;

pub mod diff;

pub mod plan;

pub mod exec;

#[cfg(feature = "cli")]
mod watch;

#[cfg(feature = "cli")]
pub mod serve;

#[cfg(feature = "cli")]
pub mod cli;

pub use bootlayer_modules as modules;
pub use launch::{Setup, layers, vm_options};
pub use simulation::Simulation;

/// Every problem of a launch at once.
pub mod check {
    pub use crate::analysis::check::{PatchAudit, findings, is_unapplied_patch, originals};
    pub use crate::verdict::{check as report, check_at_once as report_at_once};
}

/// The linkage errors that would come at run time.
pub mod link {
    pub use crate::analysis::link::{
        BlindSpot, BrokenReference, Cache, Options, Progress, StartingPoints, StartingPointsError,
        UnknownEntry, broken_references,
    };
    pub use crate::analysis::linkage::{Linkage, link};
    pub use crate::finding::Reach;
    pub use crate::verdict::{link as report, link_without_fix as report_without_fix};
}

/// The cause of an error that a JVM printed.
pub mod explain {
    pub use crate::analysis::explain::{Thrown, errors_in, explain, read_errors};
    pub use crate::verdict::explain as report;
}

/// The answers of the commands, as values that serialise to their JSON and write themselves as text.
pub mod report {
    pub use crate::fix::{Change, Fixed};
    pub use crate::query::{RuntimeInfo, loaders, question, resolve, resource, service, trace, which, why};
    pub use crate::render::json::json_of_all;
    pub use crate::render::launcher;
    pub use crate::render::sarif::sarif_of_all;
    pub use crate::render::summary::Summary;
    pub use crate::render::text::TextOptions;
    pub use crate::text::Text;
    pub use crate::verdict::{Extent, Report};
}

pub use query::bench as measure;
pub use render::graph;
