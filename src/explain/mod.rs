//! The cause, in one launch, of an error that a JVM printed.

mod direct;
mod doubts;
mod matching;
mod pasted;

use std::cell::LazyCell;

use crate::finding::policy::Policy;
use crate::finding::report::Report;
use crate::finding::{Finding, Severity, settle};
use crate::link::{self, Analysis, Options, code};
use crate::simulation::Simulation;
pub use pasted::{Thrown, errors_in, read_errors};

/// The cause of each error, as an error. If none has one, a note that this launch would not throw them, or
/// that it can't be told.
pub fn explain(simulation: &Simulation, errors: &[Thrown], options: Options<'_>) -> Vec<Finding> {
    // The last of a chain of causes is the first to blame.
    let errors: Vec<&Thrown> = errors.iter().rev().collect();
    let at_start = link::findings::of_start(simulation, &crate::check::findings(simulation), Vec::new());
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
        found.extend(match doubt {
            Some((thrown, reason)) => Some(not_explained(thrown, &reason)),
            None => errors.first().map(|thrown| not_reproduced(simulation, thrown, !at_start.is_empty())),
        });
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
    .detail("exception", thrown.exception.clone())
}

/// The whole answer of `explain`, with a command line that mends what options can.
pub fn report<'s>(
    simulation: &'s Simulation,
    errors: &[Thrown],
    options: Options<'_>,
    policy: &Policy,
) -> Report<'s> {
    let own_cache = link::Cache::default();
    let options = options.or_cache(&own_cache);
    let found = explain(simulation, errors, options);
    let is_reproduced =
        found.iter().all(|finding| ![code::NOT_REPRODUCED, code::NOT_EXPLAINED].contains(&finding.code));
    // The fixed line must not trade this error for another that is certain.
    let certain = |launch: &Simulation| {
        let mut findings = link::link(launch, options).unwrap_or_default().findings;
        findings.retain(|finding| finding.severity == Severity::Error);
        findings
    };
    let known = LazyCell::new(|| certain(simulation));
    let again = |attempt: &Simulation| {
        let is_new = |finding: &Finding| known.iter().all(|old| old.key() != finding.key());
        settle(
            explain(attempt, errors, options)
                .into_iter()
                .chain(certain(attempt).into_iter().filter(is_new))
                .collect(),
        )
    };
    let mut report = Report::new(simulation, found, policy, &again);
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
