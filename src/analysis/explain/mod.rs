//! The cause, in one launch, of an error that a JVM printed.

mod direct;
mod doubts;
mod lookups;
mod matching;
mod pasted;

use std::collections::BTreeSet;

use crate::analysis::link::{self, Analysis, Options, RankedError, Reach};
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
        let of_error = |thrown: &&Thrown| {
            // A log's line can go on with anything that the application knew.
            let pasted = if simulation.setup.shows_secrets {
                Some(thrown.to_string())
            } else {
                thrown.exception.clone()
            };
            let findings = cause(analysis, thrown).unwrap_or_default().into_iter();
            findings.map(move |finding| {
                Finding { severity: Severity::Error, ..finding }.detail("pasted", pasted.clone())
            })
        };
        errors.iter().flat_map(of_error).collect::<Vec<_>>()
    };
    let needs_code = simulation.boots() && errors.iter().any(|thrown| !thrown.is_from_start());
    let frames =
        Vec::from_iter(errors.iter().filter_map(|thrown| thrown.starting_point()).collect::<BTreeSet<_>>());
    let mut found = needs_code
        .then(|| link::analyse(simulation, options, &frames, in_code).ok())
        .flatten()
        .unwrap_or_default();
    if found.is_empty()
        && at_start.iter().any(|finding| errors.iter().any(|thrown| thrown.exception == finding.exception))
    {
        return at_start;
    }
    // An error that any code may throw is mostly a wrapper, or has nothing to do with the others.
    let of_linking = Vec::from_iter(errors.iter().copied().filter(|thrown| thrown.is_of_linking()));
    let errors = if of_linking.is_empty() { errors } else { of_linking };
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

/// One cause, with its effects. What code is known to fail on comes before what only the message names.
fn cause(analysis: &Analysis<'_, '_>, thrown: &Thrown) -> Option<Vec<Finding>> {
    let worded = |faults: Vec<RankedError>| {
        // The error has shown that a run gets there.
        let met = faults.into_iter().map(|fault| RankedError {
            reach: fault.reach.min(Reach::Possible),
            is_only_declared: false,
            ..fault
        });
        let findings = analysis.cx.grouped(&Vec::from_iter(met));
        findings.chunk_by(|_, next| next.caused_by.is_some()).next().map(<[_]>::to_vec)
    };
    let unwrapped = thrown.unwrapped();
    let forms = || [thrown].into_iter().chain(&unwrapped);
    let in_code = |form: &Thrown| {
        let of_linking = form.is_of_linking().then(|| matching::faults(analysis, form)).flatten();
        of_linking.or_else(|| Some(vec![lookups::in_code(analysis, form)?]))
    };
    // A name that is cut short is absent too. If one word stands between it and the stack, that is its end.
    let is_cut = !thrown.frames.is_empty() && thrown.details.split_whitespace().count() == 1;
    let whole = unwrapped.first().filter(|_| is_cut).unwrap_or(thrown);
    // No name is made up by these, since they only match what the launch has.
    let of_modules = || forms().find_map(|form| direct::of_modules(analysis.cx, form));
    let alone = |finding| {
        vec![Finding { exception: thrown.exception.clone(), reach: Some(Reach::Possible), ..finding }]
    };
    (forms().find_map(in_code).or_else(|| Some(vec![lookups::by_name(analysis, whole)?])).and_then(worded))
        .or_else(|| of_modules().or_else(|| direct::of_name(analysis.cx, whole)).map(alone))
        .or_else(|| worded(vec![lookups::at_frame(analysis, thrown)?]))
        .or_else(|| lookups::lost_overlay(analysis, thrown).map(alone))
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
    /// The innermost method of the application that is known to have run, as `a.B.run`.
    fn starting_point(&self) -> Option<String> {
        let top = self.frames.iter().position(|frame| Some(&**frame) == self.own_frame());
        let of_summary = || self.summary.as_ref().map(|(class, _)| format!("{class}.*"));
        top.map(|top| format!("{}.{}", self.frames[top], self.methods[top])).or_else(of_summary)
    }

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
