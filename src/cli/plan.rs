//! `bootlayer modularize` and `bootlayer jlink`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::{self, Format};
use super::selection::{BareTarget, LaunchArgs};
use super::{Failure, Outcome, Selection};
use crate::analysis::link::Options;
use crate::plan::jlink::RuntimePlan;
use crate::plan::modularize::ModulePlan;
use crate::render::text::write_target;
use crate::simulation::Simulation;

/// Plan the move of a launch from the class path to the module path
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer modularize --write modules -- java -cp 'lib/*' app.Main")]
pub struct Modularize {
    /// Write the argfile, the links that rename jars, and a module-info.java for each of your own jars into DIR
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    /// List every jar, and the whole command line
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    common: PlanArgs,
}

/// Say which of the JDK's modules a launch needs, and give the jlink command
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer jlink app.jar")]
pub struct Jlink {
    #[command(flatten)]
    common: PlanArgs,
}

#[derive(Args)]
struct PlanArgs {
    /// A further starting point, as for link; repeatable
    #[arg(long, value_name = "NAME")]
    entry: Vec<String>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    target: BareTarget,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl PlanArgs {
    fn simulate(&mut self, outer: Selection) -> Result<(&'static Simulation, Options<'_>), Failure> {
        self.entry.extend_from_slice(&outer.team.entry);
        Ok((
            self.launch.simulate(self.target.or(outer))?,
            Options { entries: &self.entry, ..Options::default() },
        ))
    }
}

impl Modularize {
    pub fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let (simulation, options) = self.common.simulate(outer)?;
        let plan = ModulePlan::of(simulation, options, self.write.as_deref())?;
        output::ensure_unchanged(simulation)?;
        match self.common.format {
            Format::Json => output::json(out, &plan)?,
            Format::Text => output::text(out, |text| {
                write_target(simulation, self.verbose, text);
                plan.write(self.verbose, text);
            })?,
        }
        Ok(true)
    }
}

impl Jlink {
    pub fn run(mut self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let (simulation, options) = self.common.simulate(outer)?;
        let plan = RuntimePlan::of(simulation, options)?;
        output::ensure_unchanged(simulation)?;
        match self.common.format {
            Format::Json => output::json(out, &plan)?,
            Format::Text => output::text(out, |text| {
                write_target(simulation, false, text);
                plan.write(text);
            })?,
        }
        Ok(true)
    }
}
