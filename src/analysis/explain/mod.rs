//! The cause, in one launch, of an error that a JVM printed.

mod direct;
mod doubts;
mod matching;
mod pasted;

use crate::analysis::link::{self, Analysis, Options};
use crate::finding::code;
use crate::finding::{Finding, Severity, settle};
use crate::simulation::Simulation;
pub use pasted::{Thrown, errors_in, read_errors};

/// The cause of each error, as an error. If none has one, a note that this launch would not throw them, or
/// that it can't be told.
pub fn explain(simulation: &Simulation, errors: &[Thrown], options: Options<'_>) -> Vec<Finding> {
    // The last of a chain of causes is the first to blame.
    let errors: Vec<&Thrown> = errors.iter().rev().collect();
    let at_start =
        super::linkage::of_start(simulation, &crate::analysis::check::findings(simulation), Vec::new());
    if !at_start.is_empty() && errors.iter().any(|thrown| thrown.is_from_start()) {
        return at_start;
    }
    let in_code = |analysis: &Analysis<'_, '_>| {
        let cause = |thrown: &&Thrown| {
            matching::cause(analysis, thrown).or_else(|| direct::cause(&analysis.cx, thrown))
        };
        let causes = errors.iter().filter_map(|thrown| {
            let finding = Finding { severity: Severity::Error, ..cause(thrown)? };
            // A log's line can go on with anything that the application knew.
            let pasted = if simulation.setup.shows_secrets {
                Some(thrown.to_string())
            } else {
                thrown.exception.clone()
            };
            Some(finding.detail("pasted", pasted))
        });
        causes.collect::<Vec<_>>()
    };
    let needs_code = simulation.boots() && errors.iter().any(|thrown| !thrown.is_from_start());
    let mut found =
        if needs_code { link::analyse(simulation, options, in_code).unwrap_or_default() } else { Vec::new() };
    if found.is_empty() {
        let doubtful = errors.iter().filter(|_| at_start.is_empty());
        let doubt = doubtful
            .into_iter()
            .find_map(|thrown| Some((thrown, doubts::about(simulation, thrown, &errors)?)));
        let note = match doubt {
            Some((thrown, reason)) => Some((thrown, not_explained(thrown, &reason))),
            None => errors
                .first()
                .map(|thrown| (thrown, not_reproduced(simulation, thrown, !at_start.is_empty()))),
        };
        found.extend(note.map(|(thrown, note)| Finding { exception: thrown.exception.clone(), ..note }));
        found.extend(at_start);
    }
    settle(found)
}

fn not_explained(thrown: &Thrown, reason: &str) -> Finding {
    let what = thrown.exception.as_deref().unwrap_or("refusal to start");
    Finding::new(
        code::NOT_EXPLAINED,
        Severity::Note,
        what,
        format!("can't tell what causes that {what}: {reason}"),
    )
    .fix("`bootlayer link` lists the faults that it can see in this launch")
}

fn not_reproduced(simulation: &Simulation, thrown: &Thrown, fails_earlier: bool) -> Finding {
    let reason = if fails_earlier { ", since it does not start" } else { "" };
    // The message is not repeated: it can quote anything that the application knew.
    let what = thrown.exception.as_deref().unwrap_or("refusal to start");
    let message = format!("this launch would not throw that {what} on {}{reason}", simulation.runtime_name());
    Finding::new(code::NOT_REPRODUCED, Severity::Note, what, message)
        .note("the error may come from another command line or JDK, or from code that an agent or a custom loader adds")
        .fix("give the command line of the JVM that threw it, and its loaders with --layers")
}

impl Thrown {
    /// Whether it comes before any code of the application runs.
    fn is_from_start(&self) -> bool {
        self.exception.as_ref().is_none_or(|name| {
            name.starts_with("java.lang.module.") || name.ends_with("LayerInstantiationException")
        })
    }
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.exception {
            Some(exception) => write!(f, "{exception}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
