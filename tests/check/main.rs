//! `check`, judged by real JVMs: `starts` is compared with `java --dry-run`, and every fixed command line is run.

#[path = "../support/mod.rs"]
mod support;

mod conflicts;
mod judge;
mod main_class;
mod modules;
mod options;
mod patches;
mod reports;
mod test_launches;
