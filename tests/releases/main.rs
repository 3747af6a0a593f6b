//! Descriptions of runtimes, built in or in a file, compared with the real JDKs; and jmod files.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod built_in;
mod files;
mod jmod;
mod others;
