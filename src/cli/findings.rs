//! The options of the commands that report findings.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::team::TeamOptions;
use super::{Failure, Outcome, output};
use crate::finding::baseline::Baseline;
use crate::finding::policy::{Allowance, Policy};
use crate::render::json::json_of_all;
use crate::render::sarif::sarif_of_all;
use crate::render::summary::Summary;
use crate::render::text::TextOptions;
use crate::target::with_archive_names;
use crate::text::{counted, printable};
use crate::verdict::{Extent, Report};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingFormat {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Denied {
    Warnings,
    Errors,
}

// What `diff` has too.
#[derive(Args, Clone)]
#[command(next_help_heading = "Report")]
pub struct GateArgs {
    /// How to print the report [default: text]
    #[arg(long, value_enum)]
    format: Option<FindingFormat>,
    /// Also write the report to FILE, which ends in .html, .md, .sarif, .json or .txt; repeatable
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    write_report: Vec<(PathBuf, FindingFormat)>,
    /// Count warnings as errors too, or only errors [default: errors]
    #[arg(long, value_enum, value_name = "WHAT")]
    deny: Option<Denied>,
    /// Count the findings of a code, or those about one subject, as notes; repeatable
    #[arg(long, value_name = "CODE[=SUBJECT]")]
    allow: Vec<Allowance>,
    /// Count the findings in FILE as notes, and warn of patches whose originals have changed since
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show everything in full
    #[arg(long, short)]
    pub verbose: bool,
}

fn report_file(path: &str) -> Result<(PathBuf, FindingFormat), &'static str> {
    let format = match path.rsplit('.').next() {
        Some("md") => Some(FindingFormat::Markdown),
        Some("txt") => Some(FindingFormat::Text),
        end => end.and_then(|end| FindingFormat::from_str(end, true).ok()),
    };
    Ok((path.into(), format.ok_or("its name must end in .html, .md, .sarif, .json or .txt")?))
}

impl GateArgs {
    /// Takes from the team's file what the command line leaves open, and gives the policy.
    pub fn settle(&mut self, team: &TeamOptions) -> Result<Policy, Failure> {
        (self.format, self.verbose) = (self.format.or(team.format), self.verbose || team.verbose);
        Ok(Policy {
            allowed: [&self.allow[..], &team.allowances].concat(),
            baseline: self
                .baseline
                .as_ref()
                .or(team.baseline.as_ref())
                .map(|file| Baseline::read(file))
                .transpose()?,
            denies_warnings: self.deny.or(team.deny) == Some(Denied::Warnings),
        })
    }

    /// Writes each report that is asked for. `render` is told whether its text goes to standard output.
    pub fn write(
        &self,
        out: &mut dyn Write,
        render: impl Fn(FindingFormat, bool) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        for (path, format) in &self.write_report {
            let text = render(*format, false)?;
            let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            made.and_then(|()| std::fs::write(path, with_archive_names(text.as_bytes()).unwrap_or(text)))
                .map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(out.write_all(render(self.format.unwrap_or_default(), true)?.as_bytes())?)
    }
}

pub fn json_line(value: &impl Serialize) -> Result<String, Failure> {
    Ok(serde_json::to_string(value)? + "\n")
}

impl FindingFormat {
    pub fn render(self, report: &Report<'_>, options: TextOptions) -> Result<String, Failure> {
        match self {
            Self::Text => Ok(report.to_text(options)),
            Self::Json => json_line(report),
            Self::Sarif => json_line(&report.to_sarif()),
            Self::Markdown => Ok(report.summary().to_markdown()),
            Self::Html => Ok(report.summary().to_html()),
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Report")]
pub struct FindingArgs {
    #[command(flatten)]
    gate: GateArgs,
    /// Record today's findings, and what each patch replaces, in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Print the whole fixed command line, with its properties and the application's arguments
    #[arg(long)]
    print_args: bool,
    /// List the notes, which are otherwise only counted
    #[arg(long)]
    notes: bool,
    #[arg(skip)]
    policy: Policy,
}

impl FindingArgs {
    pub fn settle(&mut self, team: &TeamOptions) -> Result<Policy, Failure> {
        // A baseline is written from the findings as they are.
        let unread = self.write_baseline.as_ref().map(|_| team.without_baseline());
        self.notes |= team.notes;
        self.policy = self.gate.settle(unread.as_ref().unwrap_or(team))?;
        Ok(self.policy.clone())
    }

    fn text_options(&self, is_for_stdout: bool) -> TextOptions {
        TextOptions {
            verbose: self.gate.verbose,
            prints_args: self.print_args,
            colour: is_for_stdout
                && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            lists_notes: self.notes,
            width: output::width().filter(|_| is_for_stdout),
        }
    }

    /// Prints the report, and writes the baseline if that is asked for.
    pub fn print(&self, mut report: Report<'_>, out: &mut dyn Write) -> Outcome {
        let is_sound = self.conclude(std::slice::from_mut(&mut report))?;
        self.gate
            .write(out, |format, is_for_stdout| format.render(&report, self.text_options(is_for_stdout)))?;
        Ok(is_sound)
    }

    /// The same for the launches in a directory of reports, each with its file.
    pub fn print_all(&self, launches: Vec<(PathBuf, Report<'_>)>, out: &mut dyn Write) -> Outcome {
        let (files, mut reports): (Vec<_>, Vec<_>) = launches.into_iter().unzip();
        let is_sound = self.conclude(&mut reports)?;
        let named = || files.iter().map(|file| printable(&file.to_string_lossy()).into_owned()).zip(&reports);
        let summary = || Summary::of_all(named().map(|(file, report)| (file, report.summary())).collect());
        self.gate.write(out, |format, is_for_stdout| match format {
            FindingFormat::Text => {
                let options = self.text_options(is_for_stdout);
                let each: String = named()
                    .map(|(file, report)| format!("== {file}\n{}\n", report.to_text(options)))
                    .collect();
                let failing = reports.iter().filter(|report| !report.is_sound()).count();
                Ok(format!("{each}{}, {failing} with errors\n", counted(reports.len(), "distinct launch")))
            }
            FindingFormat::Json => json_line(&json_of_all(&files, &reports)?),
            FindingFormat::Sarif => json_line(&sarif_of_all(&reports)),
            FindingFormat::Markdown => Ok(summary().to_markdown()),
            FindingFormat::Html => Ok(summary().to_html()),
        })?;
        Ok(is_sound)
    }

    fn conclude(&self, reports: &mut [Report<'_>]) -> Outcome {
        for report in reports.iter_mut() {
            output::ensure_unchanged(report.simulation)?;
            report.fixed.iter_mut().for_each(|fixed| fixed.holds_secrets &= !self.print_args);
        }
        if let Some(first) = reports
            .first()
            .filter(|one| one.simulation.boots() && !matches!(one.extent, Extent::Explained { .. }))
        {
            let all = Vec::from_iter(reports.iter().flat_map(|report| &report.findings));
            let unused = self.policy.unused(&all, matches!(first.extent, Extent::Linked { .. }));
            reports[0].findings.extend(unused);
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
}
