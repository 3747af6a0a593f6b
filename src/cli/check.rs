//! `bootlayer check`.

use std::io::Write;
use std::sync::Arc;

use clap::Args;

use super::findings::FindingArgs;
use super::plugin::{self, Plugin};
use super::selection::{BareTarget, LaunchArgs};
use super::{Outcome, Selection, output};
use crate::finding::policy::Policy;
use crate::launch::Setup;
use crate::simulation::Simulation;
use crate::text::some_of;
use crate::verdict::{self, Report};
use crate::watch::{Footprint, Snapshot, Watcher};

/// Find every problem of a launch at once, and a command line that works
#[derive(Args)]
#[command(
    after_help = "Example:\n  bootlayer check -- java -p mods --patch-module app=build/tests -m app/app.Main"
)]
pub struct Check {
    /// Check again whenever a file of the launch changes, until interrupted
    #[arg(long, conflicts_with = "write_baseline")]
    watch: bool,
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

impl Check {
    pub fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let (policy, outer) = (self.report.settle(&outer.team)?, self.target.or(outer));
        if self.watch {
            bootlayer_modules::source::let_builds_replace_jars();
            self.keep_checking(self.launch.setup(outer)?, &policy, out)
        } else if self.project {
            let (project, simulation) = plugin::simulate(&self.launch, outer)?;
            let mut report = Report { fixed: None, ..verdict::check_at_once(simulation, &policy) };
            project.advise(&mut report, Default::default(), &mut Plugin);
            self.report.print(report, out)
        } else if let Some(launches) = self.launch.recorded(&outer)? {
            let reports =
                launches.into_iter().map(|(file, launch)| (file, verdict::check(launch, &policy).0));
            self.report.print_all(reports.collect(), out)
        } else {
            self.print(self.launch.simulate(outer)?, &policy, out)
        }
    }

    fn print(&self, simulation: &Simulation, policy: &Policy, out: &mut dyn Write) -> Outcome {
        self.report.print(verdict::check(simulation, policy).0, out)
    }

    /// Reports go to `out`, one after another, and what changed between them to stderr.
    fn keep_checking(&self, mut setup: Setup, policy: &Policy, out: &mut dyn Write) -> Outcome {
        let watcher = Watcher::default();
        let mut footprint = Arc::<Footprint>::default();
        loop {
            match Snapshot::take(setup.clone(), &[&footprint], |_| true) {
                Ok(snapshot) => {
                    let mut report = Vec::new();
                    let outcome = self.print(&snapshot.simulation, policy, &mut report);
                    // If a file changed meanwhile, the watcher is about to say so.
                    if !snapshot.is_disturbed() {
                        let is_sound = outcome?;
                        out.write_all(&report).and_then(|()| out.flush())?;
                        if output::reader_has_left() {
                            return Ok(is_sound);
                        }
                    }
                    (setup, footprint) = (snapshot.simulation.setup, snapshot.footprint);
                }
                Err(unreadable) => {
                    output::text(&mut output::stderr(), |text| text.line(&unreadable.mistake))?;
                    footprint = unreadable.footprint;
                }
            }
            let changed = watcher.wait(&footprint, || true).unwrap_or_default();
            let changed =
                changed.iter().map(|path| path.strip_prefix(setup.files.cwd()).unwrap_or(path).display());
            output::text(&mut output::stderr(), |text| {
                text.line("");
                text.line(format_args!("changed: {}", some_of(changed, 3)));
            })?;
        }
    }
}
