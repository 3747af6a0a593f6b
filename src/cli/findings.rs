//! The options of the commands that report findings.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Failure, Outcome, output};
use crate::finding::baseline::Baseline;
use crate::finding::policy::{Allowance, Policy};
use crate::render::json::json_of_all;
use crate::render::sarif::sarif_of_all;
use crate::render::text::TextOptions;
use crate::text::counted;
use crate::verdict::Report;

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
    format: FindingFormat,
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
    /// List the notes, which are otherwise only counted
    #[arg(long)]
    notes: bool,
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
        TextOptions {
            verbose: self.verbose,
            prints_args: self.print_args,
            colour,
            lists_notes: self.notes,
            width: output::width(),
        }
    }

    /// Prints the report, and writes the baseline if that is asked for.
    pub fn print(&self, mut report: Report<'_>, out: &mut dyn Write) -> Outcome {
        let is_sound = self.conclude(std::slice::from_mut(&mut report))?;
        match self.format {
            FindingFormat::Text => self.write_text(&report, out)?,
            FindingFormat::Json => output::json(out, &report)?,
            FindingFormat::Sarif => output::json(out, &report.to_sarif())?,
        }
        Ok(is_sound)
    }

    /// The same for the launches in a directory of reports, each with its file.
    pub fn print_all(&self, launches: Vec<(PathBuf, Report<'_>)>, out: &mut dyn Write) -> Outcome {
        let (files, mut reports): (Vec<_>, Vec<_>) = launches.into_iter().unzip();
        let is_sound = self.conclude(&mut reports)?;
        match self.format {
            FindingFormat::Text => {
                for (file, report) in files.iter().zip(&reports) {
                    output::text(out, |text| text.line(format_args!("== {}", file.display())))?;
                    self.write_text(report, out)?;
                    writeln!(out)?;
                }
                let failing = reports.iter().filter(|report| !report.is_sound()).count();
                writeln!(out, "{}, {failing} with errors", counted(reports.len(), "distinct launch"))?;
            }
            FindingFormat::Json => output::json(out, &json_of_all(&files, &reports)?)?,
            FindingFormat::Sarif => output::json(out, &sarif_of_all(&reports))?,
        }
        Ok(is_sound)
    }

    fn conclude(&self, reports: &mut [Report<'_>]) -> Outcome {
        for report in reports.iter_mut() {
            output::ensure_unchanged(report.simulation)?;
            report.fixed.iter_mut().for_each(|fixed| fixed.holds_secrets &= !self.print_args);
        }
        if let Some(path) = &self.write_baseline {
            let findings: Vec<_> = reports.iter().flat_map(|report| &report.findings).cloned().collect();
            let originals =
                reports.iter().flat_map(|report| crate::analysis::check::originals(report.simulation));
            let runtime = reports.first().map(|report| report.simulation.runtime_name()).unwrap_or_default();
            Baseline::new(runtime, &findings, originals.collect()).write(path)?;
        }
        // What was just accepted does not count, as it won't in the next run.
        Ok(reports
            .iter()
            .all(|report| report.is_sound() || (self.write_baseline.is_some() && report.simulation.runs())))
    }

    fn write_text(&self, report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(report.to_text(self.text_options(&io::stdout())).as_bytes())
    }
}
