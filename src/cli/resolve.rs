//! `bootlayer resolve`.

use std::io::Write;

use clap::Args;

use super::output::{self, Format};
use super::selection::LaunchArgs;
use super::{Outcome, Selection};
use crate::report::resolve::{self, Resolution};
use crate::report::why::Why;

/// Show which modules resolve, or every reason that the JVM would not boot
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer resolve --why java.sql -- java -p mods -m app/app.Main")]
pub struct Resolve {
    /// Show the chain from a root to this module, or why it is left out
    #[arg(long, value_name = "MODULE")]
    why: Option<String>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Resolve {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = self.launch.simulate(outer)?;
        let why = self.why.map(|module| Why::of(simulation, &module));
        let is_sound = simulation.boots() && why.as_ref().is_none_or(|why| why.resolved);
        output::ensure_unchanged(simulation)?;
        match (self.format, why) {
            (Format::Json, why) => output::json(out, &Resolution { why, ..Resolution::of(simulation) })?,
            (Format::Text, None) => output::text(out, |text| resolve::write(simulation, text))?,
            (Format::Text, Some(why)) => output::text(out, |text| {
                why.write(simulation, text);
                if !simulation.boots() {
                    resolve::write_errors(simulation, text);
                }
            })?,
        }
        Ok(is_sound)
    }
}
