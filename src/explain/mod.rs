//! The cause, in one launch, of an error that a JVM printed.

mod direct;
mod matching;
mod pasted;

use hashbrown::HashSet;

use crate::finding::policy::Policy;
use crate::finding::report::Report;
use crate::finding::{Finding, Severity, settle};
use crate::link::{self, Analysis, Options, code};
use crate::simulation::Simulation;
pub use pasted::{Thrown, errors_in};

/// A log can repeat itself without end; this many different errors are explained.
const MOST_ERRORS: usize = 200;

/// The cause of each error, as an error. If the launch would throw none of them, a note that says so.
pub fn explain(simulation: &Simulation, errors: &[Thrown], options: Options<'_>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    // The last of a chain of causes is the first to blame.
    let errors: Vec<&Thrown> = errors
        .iter()
        .rev()
        .filter(|thrown| seen.insert((&thrown.exception, &thrown.message)))
        .take(MOST_ERRORS)
        .collect();
    let at_start = link::findings::of_start(simulation, &crate::check::findings(simulation), Vec::new());
    if !at_start.is_empty() && errors.iter().any(|thrown| thrown.is_from_start()) {
        return at_start;
    }
    let in_code = |analysis: &Analysis<'_, '_>| {
        let cause = |thrown: &&Thrown| {
            matching::cause(analysis, thrown).or_else(|| direct::cause(&analysis.cx, thrown))
        };
        let causes = errors.iter().filter_map(|thrown| {
            Some(Finding { severity: Severity::Error, ..cause(thrown)? }.detail("pasted", thrown.to_string()))
        });
        causes.collect::<Vec<_>>()
    };
    let needs_code = simulation.boots() && errors.iter().any(|thrown| !thrown.is_from_start());
    let mut found =
        if needs_code { link::analyse(simulation, options, in_code).unwrap_or_default() } else { Vec::new() };
    if found.is_empty() {
        found.extend(errors.first().map(|thrown| not_reproduced(simulation, thrown, !at_start.is_empty())));
        found.extend(at_start);
    }
    settle(found)
}

/// The whole answer of `explain`, with a command line that mends what options can.
pub fn report<'s>(
    simulation: &'s Simulation,
    errors: &[Thrown],
    options: Options<'_>,
    policy: &Policy,
) -> Report<'s> {
    let found = explain(simulation, errors, options);
    let is_reproduced = found.iter().all(|finding| finding.code != code::NOT_REPRODUCED);
    let mut report = Report::new(simulation, found, policy, &|attempt| explain(attempt, errors, options));
    report.details.insert("reproduced".into(), is_reproduced.into());
    report
}

fn not_reproduced(simulation: &Simulation, thrown: &Thrown, fails_earlier: bool) -> Finding {
    let reason = if fails_earlier { ", since it does not start" } else { "" };
    // The message is not repeated: it can quote anything that the application knew.
    let what = thrown.exception.as_deref().unwrap_or("refusal to start");
    let message = format!("this launch would not throw that {what} on {}{reason}", simulation.runtime_name());
    Finding::new(code::NOT_REPRODUCED, Severity::Note, what, message)
        .note("the error may come from another command line or JDK, or from code that an agent or a custom loader adds")
        .fix("give the command line of the JVM that threw it, and its loaders with --layers")
        .detail("exception", thrown.exception.clone())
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
