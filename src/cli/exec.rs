//! `bootlayer exec`, `bootlayer shim`, and what a shim's `java` does.

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;

use bootlayer_modules::platform::RealPath;
use clap::Args;
use serde::{Deserialize, Serialize};

use super::findings::{Denied, FindingFormat};
use super::hand_over::hand_over;
use super::selection::LaunchArgs;
use super::team::TeamOptions;
use super::{Failure, Outcome, Selection, complain, output, runtime};
use crate::analysis::check;
use crate::exec::shim::{self, java_of};
use crate::exec::write_report;
use crate::finding::Severity;
use crate::finding::baseline::Baseline;
use crate::finding::policy::{Allowance, Policy};
use crate::render::text::TextOptions;
use crate::simulation::Simulation;
use crate::text::printable;
use crate::verdict::{self, Report};

/// Check a launch, and then become that java
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer exec --report target/launches/ -- java -jar app.jar")]
pub struct Exec {
    /// How to print findings on standard error
    #[arg(long, value_enum, default_value_t)]
    format: FindingFormat,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    launch: LaunchArgs,
}

/// Make a JAVA_HOME whose java checks each launch and then runs the real JDK's
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer shim target/jdk && JAVA_HOME=$PWD/target/jdk mvn verify")]
pub struct Shim {
    /// A directory that is new, empty, or a shim already
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The real JDK [default: JAVA_HOME, or java on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
    /// Let reports hold the application's arguments, and the values of all properties and agent options
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    gate: Gate,
}

/// What stops a launch, and what is said of it.
#[derive(Args, Default, Serialize, Deserialize)]
#[command(next_help_heading = "Report", about = None, long_about = None)]
#[serde(default)]
pub struct Gate {
    /// Write each launch and its findings as JSON: to FILE, beside it if it is taken, or into it if it ends in /
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Run the launch even if a patch would not be applied, or --deny warnings would stop it
    #[arg(long)]
    never_block: bool,
    /// Print nothing unless there is an error
    #[arg(long, short)]
    quiet: bool,
    /// Stop the launch for any warning or error
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// Count the findings of a code, or those about one subject, as notes; repeatable
    #[arg(long, value_name = "CODE[=SUBJECT]", value_parser = |text: &str| text.parse::<Allowance>().map(|_| text.to_owned()))]
    allow: Vec<String>,
    /// Count the findings in FILE, which `check --write-baseline` writes, as notes
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// A shim's `--show-secrets`.
    #[arg(skip)]
    show_secrets: bool,
}

impl Exec {
    pub fn run(mut self, outer: Selection) -> Outcome {
        self.gate.take_from(&outer.team);
        let (selection, mut line) = (self.launch.selection.or(outer), self.launch.line);
        if selection.pid.is_some()
            || selection.replay.is_some()
            || selection.target.is_some()
            || line.is_empty()
        {
            return Err("`bootlayer exec` runs the command line that follows --, and no other".into());
        }
        if !runtime::is_java(&line[0]) {
            line.insert(0, java_of(&runtime::real_home(selection.jdk.as_deref())?).into());
        }
        self.gate.pass(&selection, &line, self.format)
    }
}

impl Shim {
    pub fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        self.gate.take_from(&outer.team);
        self.gate.policy()?;
        self.gate.show_secrets = self.show_secrets || outer.show_secrets;
        for path in [&mut self.gate.report, &mut self.gate.baseline].into_iter().flatten() {
            *path = std::path::absolute(&path)?;
        }
        let jdk = runtime::real_home(self.jdk.or(outer.jdk).as_deref())?;
        let shim = shim::Shim { jdk, options: self.gate };
        shim.make(&self.directory, &std::env::current_exe()?)?;
        let (java, jdk) = (java_of(&self.directory), shim.jdk.display());
        writeln!(out, "{}", printable(&format!("{} checks each launch, and runs {jdk}", java.display())))?;
        Ok(true)
    }
}

/// Does a shim's work, if this program is the `java` of one.
pub fn as_shim() -> Option<Outcome> {
    let program = std::env::current_exe().ok().filter(|path| runtime::is_java(path.as_os_str()))?;
    let program = program.real_path().ok()?;
    let run = |shim: shim::Shim<Gate>| {
        let line: Vec<_> =
            [java_of(&shim.jdk).into()].into_iter().chain(std::env::args_os().skip(1)).collect();
        shim.options.pass(&Selection::default(), &line, FindingFormat::Text)
    };
    Some(shim::Shim::at(program.ancestors().nth(2)?).transpose()?.map_err(Failure::from).and_then(run))
}

impl Gate {
    fn take_from(&mut self, team: &TeamOptions) {
        self.allow.extend(team.allowances.iter().map(ToString::to_string));
        self.baseline = self.baseline.take().or(team.baseline.clone());
        self.deny = self.deny.take().or((team.deny == Some(Denied::Warnings)).then(|| "warnings".into()));
    }

    fn policy(&self) -> Result<Policy, Failure> {
        Ok(Policy {
            allowed: self.allow.iter().map(|text| text.parse()).collect::<Result<_, _>>()?,
            baseline: self.baseline.as_deref().map(Baseline::read).transpose()?,
            denies_warnings: self.deny.is_some(),
        })
    }

    /// Returns only if the launch is stopped, or its program can't be run.
    fn pass(&self, selection: &Selection, line: &[OsString], format: FindingFormat) -> Outcome {
        let verdict = catch_unwind(AssertUnwindSafe(|| self.judge(selection, line, format)));
        match verdict.unwrap_or_else(|_| Err("bootlayer has failed".into())) {
            Ok(false) if !self.never_block => {
                complain("java was not started; --never-block would start it all the same");
                return Ok(false);
            }
            Ok(_) => {}
            Err(failure) => complain(format_args!("this launch runs unchecked: {failure}")),
        }
        let mut command = Command::new(&line[0]);
        if let Some(directory) = &selection.cwd {
            command.current_dir(directory);
        }
        let error = hand_over(&mut command, &line[1..]);
        Err(format!("{} can't be run: {error}", Path::new(&line[0]).display()).into())
    }

    /// Whether the launch may run.
    fn judge(&self, selection: &Selection, line: &[OsString], format: FindingFormat) -> Outcome {
        let policy = self.policy()?;
        let show_secrets = selection.show_secrets || self.show_secrets;
        let setup = Selection { leaves_pipes: true, show_secrets, ..selection.clone() }.setup(line)?;
        if setup.runtime.home.is_none() && selection.jdk.is_none() && selection.release.is_none() {
            return Err("its runtime was not found".into());
        }
        // Neither is freed, since that takes time and the process is about to be replaced.
        let simulation = &*Box::leak(Box::new(setup.simulate()));
        ensure_judgeable(simulation, line)?;
        let report = &*Box::leak(Box::new(verdict::check_at_once(simulation, &policy)));
        output::ensure_unchanged(simulation)?;
        if let Some(path) = &self.report
            && let Err(error) = write_report(report, path)
        {
            complain(format_args!("no report was written to {}: {error}", path.display()));
        }
        let least = if self.quiet { Severity::Error } else { Severity::Warning };
        if report.findings.iter().any(|finding| finding.severity <= least) {
            // A closed standard error changes nothing about the launch.
            let _ = print(report, format);
        }
        // A JVM that fails says so itself, and a mistake here must not take a service down.
        let is_unapplied = |finding| check::is_unapplied_patch(&simulation.launch, finding);
        let runs_unpatched = report.findings.iter().any(is_unapplied) && simulation.runs();
        Ok(!runs_unpatched && (report.is_sound() || !policy.denies_warnings))
    }
}

/// The JVM can read what bootlayer can't: a name that is not UTF-8.
fn ensure_judgeable(simulation: &Simulation, line: &[OsString]) -> Result<(), Failure> {
    let (launch, files) = (&simulation.launch, &simulation.setup.files);
    let options = &line[..line.len().saturating_sub(launch.application_arguments.len())];
    let is_path = |word: &&OsString| !word.as_encoded_bytes().starts_with(b"-D");
    if options.iter().filter(is_path).any(|word| word.to_str().is_none()) || files.cwd().to_str().is_none() {
        return Err("one of its paths is not UTF-8".into());
    }
    Ok(())
}

fn print(report: &Report<'_>, format: FindingFormat) -> Result<(), Failure> {
    let err = &mut io::stderr();
    let colour = anstream::AutoStream::choice(err) != anstream::ColorChoice::Never;
    let text = match format {
        FindingFormat::Json => format!("{}\n", crate::exec::without_secrets(report)?),
        _ => format.render(report, TextOptions { colour, ..TextOptions::default() })?,
    };
    Ok(err.write_all(text.as_bytes())?)
}
