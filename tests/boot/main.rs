//! The launcher, the boot layer and the built-in loaders, compared with real JVMs.

#[path = "../support/mod.rs"]
mod support;

mod oracle;
