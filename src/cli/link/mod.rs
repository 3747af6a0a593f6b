//! `bootlayer link` and `bootlayer explain`.

use std::io::Write;

use clap::Subcommand;

use super::{Outcome, Selection};

#[derive(Subcommand)]
pub enum LinkCommand {}

impl LinkCommand {
    pub fn run(self, _outer: Selection, _out: &mut dyn Write) -> Outcome {
        match self {}
    }
}
