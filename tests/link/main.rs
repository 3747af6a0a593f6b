//! `link` and `explain`, compared with what programs throw on real JVMs.

// The command lines use `:` between paths.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod breakage;
mod commands;
mod constraints;
mod cures;
mod declarations;
mod frameworks;
mod judging;
mod library;
mod lookups;
mod mismatches;
mod pasted;
mod reach;
mod real_programs;
mod reuse;
mod white_box;
mod wording;
