//! `bootlayer bench`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::output::{self, Format};
use super::selection::{BareTarget, LaunchArgs};
use super::which::names_in;
use super::{Outcome, Selection, jvm_timing};
use crate::plan::probes::{StartUp, classes_in_log};
use crate::query::bench::{Measurements, all_class_names};
use crate::query::resolve::write_errors;
use crate::text::decoded;

/// Count what finding classes costs a start-up, and time bootlayer's own look-ups
#[derive(Args)]
#[command(
    after_help = "Example:\n  bootlayer bench --replay runs --jvm\n  bootlayer bench -- java --add-modules ALL-SYSTEM -cp 'lib/*'"
)]
pub struct Bench {
    /// Dotted class names to look up, one a line [default: every class of the launch]
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// The classes of a start-up, as -Xlog:class+load:file=FILE writes them [default: those of a recording]
    #[arg(long, value_name = "FILE")]
    class_log: Option<PathBuf>,
    /// Also time the loading of those classes on the real JVM
    #[arg(long)]
    jvm: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    target: BareTarget,
    #[command(flatten)]
    launch: LaunchArgs,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    measurements: Measurements,
    start_up: Option<StartUp>,
}

impl Bench {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = self.launch.simulate(self.target.or(outer))?;
        let read = |path: &PathBuf| {
            std::fs::read(path)
                .map(|bytes| decoded(&bytes).into_owned())
                .map_err(|error| format!("{}: {error}", path.display()))
        };
        let list = self.names.as_ref().map_or_else(|| Ok(all_class_names(simulation).join("\n")), read)?;
        let log = self.class_log.as_ref().map(read).transpose()?;
        let recorded = simulation.recorded_classes().into_iter().map(|(.., name)| name).collect();
        let loaded = log.as_deref().map_or(recorded, classes_in_log);
        let mut start_up =
            Some(&loaded).filter(|names| !names.is_empty()).map(|names| StartUp::of(simulation, names));
        match start_up.as_mut().filter(|one| one.classes > 0) {
            Some(start_up) if self.jvm => jvm_timing::measure(simulation, start_up)?,
            None if self.jvm || log.is_some() => {
                return Err("no class of this class path is in the log or the recording; write a log with -Xlog:class+load:file=FILE, and give it to --class-log".into());
            }
            _ => {}
        }
        let measurements = Measurements::take(simulation, &names_in(&list).collect::<Vec<_>>());
        match self.format {
            Format::Json => output::json(out, &Answer { measurements, start_up })?,
            Format::Text => output::text(out, |text| {
                match start_up {
                    Some(start_up) => start_up.write(text),
                    None => {
                        text.line("to see what look-ups cost your application, give --class-log or --replay")
                    }
                }
                text.line("");
                text.line("bootlayer's own tables, which say nothing of a JVM's speed:");
                measurements.write(text);
            })?,
        }
        if !simulation.boots() {
            output::text(&mut std::io::stderr(), |text| write_errors(simulation, text))?;
        }
        Ok(simulation.boots())
    }
}
