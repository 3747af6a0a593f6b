//! `bootlayer java`.

use std::ffi::OsString;
use std::io::Write;

use clap::Args;

use super::selection::LaunchArgs;
use super::{Outcome, Selection, output};
use crate::launch::Action;
use crate::render::launcher::Output;

/// Stand in for java --list-modules, --describe-module, --validate-modules, --show-module-resolution and --dry-run
#[derive(Args)]
#[command(after_help = "Options of bootlayer's own go before the word java.\n\n\
                        Example:\n  bootlayer --jdk /opt/jdk-25 java -p mods --validate-modules")]
pub struct Java {
    /// The arguments of java
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "ARGS")]
    args: Vec<OsString>,
}

impl Java {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = LaunchArgs { selection: Selection::default(), line: self.args }.simulate(outer)?;
        let launch = &simulation.launch;
        if matches!(launch.action, Action::Run | Action::Inform)
            && !launch.shows_resolution
            && launch.refusals.is_empty()
        {
            return Err(
                "`bootlayer java` runs no program: give --dry-run, --list-modules, --describe-module, \
                        --validate-modules or --show-module-resolution"
                    .into(),
            );
        }
        let starts_main = matches!(launch.action, Action::Run | Action::DryRun) && simulation.boots();
        if starts_main && simulation.start_is_in_doubt() {
            return Err("can't tell whether the main class loads: an agent or a system class loader may supply or rewrite it".into());
        }
        let printed = Output::of(simulation);
        output::ensure_unchanged(simulation)?;
        output::stderr().write_all(printed.err.as_str().as_bytes())?;
        out.write_all(printed.out.as_str().as_bytes())?;
        Ok(printed.succeeds)
    }
}
