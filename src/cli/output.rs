//! Writing an answer.

use std::io::{self, Write};

use clap::ValueEnum;
use serde::Serialize;

use super::Failure;
use crate::report::text::Text;
use crate::simulation::Simulation;

/// The formats that every command has.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn text(out: &mut dyn Write, write: impl FnOnce(&mut Text)) -> io::Result<()> {
    let mut text = Text::default();
    write(&mut text);
    out.write_all(text.as_str().as_bytes())
}

/// To be called once the answer is worked out, and before it is written.
pub fn ensure_unchanged(simulation: &Simulation) -> Result<(), Failure> {
    match simulation.setup.files.rewritten() {
        Some(path) => {
            Err(format!("{} changed while it was being read; run the command again", path.display()).into())
        }
        None => Ok(()),
    }
}
