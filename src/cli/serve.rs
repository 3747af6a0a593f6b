//! `bootlayer serve`.

use std::io::Write;

use clap::Subcommand;

use super::{Outcome, Selection};

#[derive(Subcommand)]
pub enum ServeCommand {}

impl ServeCommand {
    pub fn run(self, _outer: Selection, _out: &mut dyn Write) -> Outcome {
        match self {}
    }
}
