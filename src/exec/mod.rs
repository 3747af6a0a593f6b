//! Meeting a launch where it happens: recording it, reading it from a running JVM, and the shim.

pub mod agent;
pub mod process;
mod record;
pub mod shim;

pub use record::{Record, without_secrets, write_report};
