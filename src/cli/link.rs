//! `bootlayer link` and `bootlayer explain`.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use super::findings::FindingArgs;
use super::plugin::{self, Plugin};
use super::selection::{BareTarget, LaunchArgs};
use super::{Failure, Outcome, Selection, output};
use crate::analysis::explain;
use crate::analysis::link::{Cache, Options, Progress, StartingPoints};
use crate::analysis::linkage;
use crate::finding::code;
use crate::finding::policy::Policy;
use crate::finding::{Code, Finding, Severity};
use crate::plan::jlink::RuntimePlan;
use crate::plan::unused;
use crate::simulation::Simulation;
use crate::verdict::{self, Report};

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
#[command(after_help = "Example:\n  bootlayer link app.jar\n  bootlayer link -- java -cp 'lib/*' app.Main")]
pub struct Link {
    /// Follow calls from here too: a class, CLASS.METHOD, or PACKAGE.*; repeatable
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// Add a TOML file's rules for what a framework starts by reflection; repeatable
    #[arg(long, value_name = "FILE")]
    starting_points: Vec<PathBuf>,
    /// Print only the JDK's modules that the launch needs, as jlink's --add-modules takes them
    #[arg(long, conflicts_with = "format")]
    print_module_deps: bool,
    /// Also report the jars, and the --add-opens, --add-exports, --add-reads and --add-modules, that nothing needs
    #[arg(long, conflicts_with = "print_module_deps")]
    unused: bool,
    /// Read a project from a build tool's plugin, on standard input
    #[arg(long, conflicts_with_all = ["artifact", "target", "replay", "pid", "line"])]
    project: bool,
    #[command(flatten)]
    report: FindingArgs,
    #[command(flatten)]
    target: BareTarget,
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
fn with_progress<R>(asked: Options<'_>, work: impl FnOnce(Options<'_>) -> R) -> R {
    let style = ProgressStyle::with_template("linking {wide_bar} {pos}/{len} classes");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let advance = |Progress { done, total }| {
        if total >= WORTH_A_BAR {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    // It is never freed, since the process is about to end and freeing takes time.
    let cache = Some(&*Box::leak(Box::<Cache>::default()));
    let result = work(Options { progress: Some(&advance), cache, ..asked });
    bar.finish_and_clear();
    result
}

impl Link {
    fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.report.settle(&outer.team)?;
        let mut table = StartingPoints::built_in().clone();
        self.starting_points
            .iter()
            .chain(&outer.team.starting_points)
            .try_for_each(|file| table.read_more(file))?;
        self.entry.extend_from_slice(&outer.team.entry);
        let outer = self.target.or(outer);
        let asked = Options { entries: &self.entry, starting_points: Some(&table), ..Options::default() };
        if self.project {
            let (project, simulation) = plugin::simulate(&self.launch, outer)?;
            let options = Options { cache: Some(Box::leak(Box::default())), ..asked };
            let mut report = verdict::link_without_fix(simulation, options, &policy)?;
            project.advise(&mut report, options, &mut Plugin);
            return self.report.print(report, out);
        }
        if let Some(launches) = self.launch.recorded(&outer)?.filter(|_| !self.print_module_deps) {
            return self.link_all(launches, asked, &policy, out);
        }
        let simulation = self.launch.simulate(outer)?;
        if self.print_module_deps && simulation.boots() {
            let linkage = with_progress(asked, |options| linkage::link(simulation, options))?;
            output::ensure_unchanged(simulation)?;
            refuse_on(code::NOTHING_TO_LINK, &linkage.findings)?;
            let plan = RuntimePlan::of(simulation, asked);
            let more = plan.map(|plan| plan.beyond(&simulation.setup.runtime, &linkage.jdk_modules));
            let mut modules = [linkage.jdk_modules, more.unwrap_or_default()].concat();
            modules.sort_unstable();
            output::text(out, |text| text.line(modules.join(",")))?;
            return Ok(true);
        }
        let report = self.link(simulation, asked, &policy)?;
        output::ensure_unchanged(simulation)?;
        refuse_on(code::NOTHING_TO_LINK, &report.findings)?;
        self.report.print(report, out)
    }

    fn link<'s>(
        &self,
        simulation: &'s Simulation,
        asked: Options<'_>,
        policy: &Policy,
    ) -> Result<Report<'s>, Failure> {
        with_progress(asked, |options| {
            let mut unused = if self.unused { unused::findings(simulation, options)? } else { Vec::new() };
            policy.excuse(&mut unused, true);
            policy.harden(&mut unused);
            let mut report = verdict::link(simulation, options, policy)?;
            let at = report
                .findings
                .iter()
                .position(|one| one.caused_by.is_none() && one.severity == Severity::Note);
            let at = at.unwrap_or(report.findings.len());
            report.findings.splice(at..at, unused);
            Ok(report)
        })
    }

    /// Some launches of a build run only the JDK's own tools.
    fn link_all(
        &self,
        launches: Vec<(PathBuf, &Simulation)>,
        asked: Options<'_>,
        policy: &Policy,
        out: &mut dyn Write,
    ) -> Outcome {
        let (mut reports, mut refusal) = (Vec::new(), None);
        for (file, launch) in launches {
            let report = self.link(launch, asked, policy)?;
            match refuse_on(code::NOTHING_TO_LINK, &report.findings) {
                Ok(()) => reports.push((file, report)),
                Err(failure) => refusal = Some(failure),
            }
        }
        refusal.filter(|_| reports.is_empty()).map_or_else(|| self.report.print_all(reports, out), Err)
    }
}

/// A finding of this code says that the command could not do its job.
fn refuse_on(code: Code, findings: &[Finding]) -> Result<(), Failure> {
    let finding = findings.iter().find(|finding| finding.code == code);
    finding.map_or(Ok(()), |finding| Err(format!("{}; {}", finding.message, finding.fix).into()))
}

impl Explain {
    fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.report.settle(&outer.team)?;
        let simulation = self.launch.simulate(outer)?;
        let errors = self.errors()?;
        let report = with_progress(Options::default(), |options| {
            verdict::explain(simulation, &errors, options, &policy)
        });
        refuse_on(code::NOT_EXPLAINED, &report.findings)?;
        self.report.print(report, out)
    }

    fn errors(&self) -> Result<Vec<explain::Thrown>, Failure> {
        let file = self.file.as_deref().filter(|path| path.as_os_str() != "-");
        let name = file.map_or("stdin".into(), |path| path.display().to_string());
        let source: io::Result<Box<dyn Read>> = match file {
            Some(path) => std::fs::File::open(path).map(|file| Box::new(file) as _),
            None => Ok(Box::new(io::stdin())),
        };
        let failed = |error: io::Error| format!("{name}: {error}");
        let mut source = source.map_err(failed)?.take(MAX_LOG_SIZE + 1);
        let errors = explain::read_errors(&mut source).map_err(failed)?;
        if source.limit() == 0 {
            let most = MAX_LOG_SIZE >> 20;
            return Err(format!("{name}: more than {most} MiB; give the part that holds the error").into());
        }
        if errors.is_empty() {
            return Err(format!("{name}: can't tell, since no error of class loading, linking or starting a JVM is in this text").into());
        }
        Ok(errors)
    }
}
