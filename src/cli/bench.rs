//! `bootlayer bench`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::{self, Format};
use super::selection::{BareTarget, LaunchArgs};
use super::which::names_in;
use super::{Outcome, Selection};
use crate::query::bench::{Measurements, all_class_names};
use crate::query::resolve::write_errors;

/// Time package-to-module look-ups and resolution on a launch
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer bench -- java --add-modules ALL-SYSTEM -cp 'lib/*'")]
pub struct Bench {
    /// Dotted class names to look up, one a line [default: every class of the launch]
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    target: BareTarget,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Bench {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = self.launch.simulate(self.target.or(outer))?;
        let list = match &self.names {
            Some(path) => {
                std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?
            }
            None => all_class_names(simulation).join("\n"),
        };
        let measurements = Measurements::take(simulation, &names_in(&list).collect::<Vec<_>>());
        match self.format {
            Format::Json => output::json(out, &measurements)?,
            Format::Text => output::text(out, |text| measurements.write(text))?,
        }
        if !simulation.boots() {
            output::text(&mut std::io::stderr(), |text| write_errors(simulation, text))?;
        }
        Ok(simulation.boots())
    }
}
