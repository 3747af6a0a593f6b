//! The options of the commands that report findings.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Failure, Outcome, output};
use crate::finding::baseline::Baseline;
use crate::finding::policy::{Allowance, Policy};
use crate::finding::report::{Report, TextOptions};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum FindingFormat {
    #[default]
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Denied {
    Warnings,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Report")]
pub struct FindingArgs {
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    pub format: FindingFormat,
    /// Count warnings as errors
    #[arg(long, value_enum, value_name = "WHAT")]
    deny: Option<Denied>,
    /// Count the findings of a code, or those about one subject, as notes; repeatable
    #[arg(long, value_name = "CODE[=SUBJECT]")]
    allow: Vec<Allowance>,
    /// Count the findings in FILE as notes, and warn of patches whose originals have changed since
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record today's findings, and what each patch replaces, in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Print the whole fixed command line, with its properties and the application's arguments
    #[arg(long)]
    print_args: bool,
    /// Show every finding in full, and the options in force with their origins
    #[arg(long, short)]
    pub verbose: bool,
}

impl FindingArgs {
    pub fn policy(&self) -> Result<Policy, Failure> {
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(Policy { allowed: self.allow.clone(), baseline, denies_warnings: self.deny.is_some() })
    }

    /// How to write text to a stream, which gets colour if it is a terminal that wants it.
    pub fn text_options(&self, stream: &impl anstream::stream::RawStream) -> TextOptions {
        let colour = anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never;
        TextOptions { verbose: self.verbose, prints_args: self.print_args, colour }
    }

    /// Prints the report, and writes the baseline if that is asked for.
    pub fn print(&self, report: &Report<'_>, out: &mut dyn Write) -> Outcome {
        let simulation = report.simulation;
        output::ensure_unchanged(simulation)?;
        if let Some(path) = &self.write_baseline {
            Baseline::new(simulation.runtime_name(), &report.findings, crate::check::originals(simulation))
                .write(path)?;
        }
        match self.format {
            FindingFormat::Text => {
                out.write_all(report.to_text(self.text_options(&io::stdout())).as_bytes())?
            }
            FindingFormat::Json => output::json(out, report)?,
            FindingFormat::Sarif => output::json(out, &report.to_sarif())?,
        }
        // What was just accepted does not count, as it won't in the next run.
        Ok(report.is_sound() || (self.write_baseline.is_some() && simulation.runs()))
    }
}
