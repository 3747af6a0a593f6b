//! The JVM's rules for modules, layers and class loaders, without a JVM.

pub mod classfile;
pub mod descriptor;
pub mod release;
