//! `bootlayer link` and `bootlayer explain`.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use super::findings::{FindingArgs, FindingFormat};
use super::selection::LaunchArgs;
use super::{Failure, Outcome, Selection, output};
use crate::explain;
use crate::link::{self, Options, Progress};

/// Shorter runs are over before a bar could be read.
const WORTH_A_BAR: usize = 10_000;
/// The most bytes of a log that `explain` reads.
const MAX_LOG_SIZE: u64 = 256 << 20;

#[derive(Subcommand)]
pub enum LinkCommand {
    Link(Link),
    Explain(Explain),
}

/// Find the linkage errors that would come after a clean start
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer link -- java -cp 'lib/*' app.Main")]
pub struct Link {
    /// Follow calls from here too: a class, CLASS.METHOD, or PACKAGE.*; repeatable
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// Print only the JDK's modules that the launch needs, as jlink's --add-modules takes them
    #[arg(long, conflicts_with = "format")]
    print_module_deps: bool,
    #[command(flatten)]
    report: FindingArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

/// Say why this launch throws an error, from its stack trace or a log
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer explain app.log -- java -cp 'lib/*' app.Main")]
pub struct Explain {
    /// The text that holds the error [default: stdin]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    report: FindingArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl LinkCommand {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        match self {
            Self::Link(command) => command.run(outer, out),
            Self::Explain(command) => command.run(outer, out),
        }
    }
}

/// Does the work with a bar on stderr, if that is a terminal.
fn with_progress<R>(entries: &[String], work: impl FnOnce(Options<'_>) -> R) -> R {
    let style = ProgressStyle::with_template("linking {wide_bar} {pos}/{len} classes");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let advance = |Progress { done, total }| {
        if total >= WORTH_A_BAR && done % 512 == 0 {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    let result = work(Options { entries, progress: Some(&advance), is_last: true });
    bar.finish_and_clear();
    result
}

impl Link {
    fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.report.policy()?;
        let simulation = self.launch.simulate(outer)?;
        if self.print_module_deps && simulation.boots() {
            let linkage = with_progress(&self.entry, |options| link::link(simulation, options))?;
            output::ensure_unchanged(simulation)?;
            output::text(out, |text| text.line(linkage.jdk_modules.join(",")))?;
            return Ok(true);
        }
        let report = with_progress(&self.entry, |options| link::report(simulation, options, &policy))?;
        let is_sound = self.report.print(&report, out)?;
        let modules = report.details["jdk_modules"].as_array().filter(|modules| !modules.is_empty());
        if let Some(modules) = modules.filter(|_| self.report.format == FindingFormat::Text) {
            output::text(out, |text| {
                text.wrapped("JDK modules needed: ", modules.iter().filter_map(|name| name.as_str()))
            })?;
        }
        Ok(is_sound)
    }
}

impl Explain {
    fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.report.policy()?;
        let simulation = self.launch.simulate(outer)?;
        let errors = self.errors()?;
        let report = with_progress(&[], |options| explain::report(simulation, &errors, options, &policy));
        self.report.print(&report, out)
    }

    fn errors(&self) -> Result<Vec<explain::Thrown>, Failure> {
        let file = self.file.as_deref().filter(|path| path.as_os_str() != "-");
        let (name, mut bytes) = (file.map_or("stdin".into(), |path| path.display().to_string()), Vec::new());
        let source: io::Result<Box<dyn Read>> = match file {
            Some(path) => std::fs::File::open(path).map(|file| Box::new(file) as _),
            None => Ok(Box::new(io::stdin())),
        };
        source
            .and_then(|source| source.take(MAX_LOG_SIZE + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("{name}: {error}"))?;
        if bytes.len() as u64 > MAX_LOG_SIZE {
            return Err(format!(
                "{name}: more than {} MiB; give the part that holds the error",
                MAX_LOG_SIZE >> 20
            )
            .into());
        }
        let errors = explain::errors_in(&String::from_utf8_lossy(&bytes));
        if errors.is_empty() {
            return Err(format!(
                "{name}: no error of class loading, linking or starting a JVM is in this text"
            )
            .into());
        }
        Ok(errors)
    }
}
