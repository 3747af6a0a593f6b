//! The layers and loaders that an application would create.
//!
//! `file` reads the `keys` of a layer file into a [`Description`], with the help of `layrry` and
//! `properties`, and `build` adds what it describes to the JVM.

mod build;
pub mod code;
mod description;
mod error;
mod file;
mod findings;
mod keys;
mod layrry;
mod outline;
mod properties;

pub use build::Built;
pub(crate) use build::build;
pub use description::{Description, MAX_DEFINITIONS, Mistake};
pub use error::{LayerError, LayerErrorKind};
pub use file::MAX_FILE_SIZE;
pub use findings::findings;
pub use keys::{Definition, LayerKeys, LoaderKeys, Loaders, OrderKey, OsgiKeys};

/// The name of the loader that Spring Boot's launcher makes.
pub const SPRING_BOOT: &str = "spring-boot";
