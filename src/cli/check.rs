//! `bootlayer check`.

use std::io::Write;

use clap::Args;

use super::findings::{FindingArgs, FindingFormat};
use super::selection::LaunchArgs;
use super::{Outcome, Selection, output};
use crate::check;

/// Find every problem of a launch at once, and a command line that works
#[derive(Args)]
#[command(
    after_help = "Example:\n  bootlayer check -- java -p mods --patch-module app=build/tests -m app/app.Main"
)]
pub struct Check {
    #[command(flatten)]
    report: FindingArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Check {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let policy = self.report.policy()?;
        let simulation = self.launch.simulate(outer)?;
        let (report, patches) = check::report(simulation, &policy);
        if self.report.format == FindingFormat::Text {
            output::text(out, |text| check::write_patches(simulation, &patches, self.report.verbose, text))?;
        }
        self.report.print(&report, out)
    }
}
