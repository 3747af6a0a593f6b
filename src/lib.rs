//! Says what a JVM would do with a `java` command line, without starting one.

pub mod cli;
pub mod vm_options;
