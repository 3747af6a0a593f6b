//! The JVM's rules for modules, layers and class loaders, without a JVM.
//!
//! [`boot::boot`] turns a [`runtime::Runtime`] and options into a [`jvm::Jvm`], and
//! [`define::Classes`] loads classes in it. Nothing here prints or reads the environment: faults
//! and ignored inputs are values, returned beside a partial result.

pub mod access;
pub mod boot;
pub mod classfile;
pub mod define;
pub mod descriptor;
pub mod fault;
pub mod finder;
mod hash_order;
pub mod ignored;
pub mod initialize;
mod internal_name;
pub mod jvm;
pub mod layer;
pub mod legacy;
pub mod linking;
pub mod loader;
pub mod origin;
pub mod osgi;
mod package_key;
pub mod parallel;
pub mod platform;
pub mod release;
pub mod resolve;
pub mod roots;
pub mod runtime;
pub mod services;
pub mod source;
pub mod start;
pub mod symbol;

pub use internal_name::InternalName;
