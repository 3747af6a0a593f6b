//! What a launch could do without, and how it could run as modules.

pub mod jlink;
pub mod modularize;
mod placement;
pub mod probes;
pub mod unused;

use crate::analysis::link::usage::{self, Usage};
use crate::analysis::link::{Options, UnknownEntry, analyse};
use crate::simulation::Simulation;

/// Why there is no plan.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    /// A starting point names nothing.
    #[error(transparent)]
    UnknownEntry(#[from] UnknownEntry),
    /// The launch is not one that a plan can be made for.
    #[error("no plan can be made, since {0}")]
    Unsuitable(String),
    /// A file can't be written.
    #[error("{0}: {1}")]
    Io(String, std::io::Error),
}

/// A plan must keep what a launch does, so the launch must work.
fn ensure_runs(simulation: &Simulation) -> Result<(), PlanError> {
    let reason = match () {
        () if !simulation.release().has_modules() => {
            "JDK 8 has no modules; name a newer one with --jdk or --release"
        }
        () if !simulation.runs() => "the launch does not start; `bootlayer check` says why",
        () => return Ok(()),
    };
    Err(PlanError::Unsuitable(reason.into()))
}

fn usage_of(simulation: &Simulation, options: Options<'_>) -> Result<Usage, UnknownEntry> {
    analyse(simulation, options, &[], usage::of)
}
