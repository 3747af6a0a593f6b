//! The layers and loaders that an application would create.
//!
//! `file` reads the `keys` of a layer file into a [`Description`], with the help of `layrry` and
//! `properties`.

mod description;
mod file;
mod keys;
pub(crate) mod layrry;
mod outline;
mod properties;

pub(crate) use description::Entry;
pub use description::{Description, MAX_DEFINITIONS, Mistake};
pub use file::MAX_FILE_SIZE;
pub use keys::{Definition, LayerKeys, LoaderKeys, Loaders, OrderKey, OsgiKeys};

/// The name of the loader that Spring Boot's launcher makes.
pub const SPRING_BOOT: &str = "spring-boot";
