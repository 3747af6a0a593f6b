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

pub mod check;
pub mod cli;
pub mod copies;
pub mod diff;
pub mod exec;
pub mod explain;
pub mod finding;
pub mod graph;
pub mod launch;
pub mod layers;
pub mod link;
pub mod measure;
pub mod releases;
pub mod report;
pub mod serve;
pub mod simulation;
pub mod start;
mod text;
pub mod vm_options;
pub mod watch;
pub mod whereabouts;

pub use bootlayer_modules as modules;
pub use simulation::{Setup, Simulation};
