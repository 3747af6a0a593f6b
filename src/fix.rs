//! Trying fixes. A command line is offered only if simulating it shows the faults gone and no new error.

use std::rc::Rc;

use bootlayer_modules::loader::LoaderId;
use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use crate::finding::{Code, Edit, Finding, Severity, edited};
use crate::launch::Setup;
use crate::launch::{Input, Invocation, Word, has_stand_in};
use crate::simulation::Simulation;

/// One fix can bring the next fault to light: a module that is now resolved does not read another.
const MOST_ROUNDS: usize = 12;

/// A command line that works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixed {
    /// All the arguments of `java`.
    pub args: Vec<String>,
    /// How its options differ from the launch's, without secrets. Empty if a hidden word changes.
    pub changes: Vec<Change>,
    /// Its options and its target as reports show them. Empty if a hidden word changes.
    pub shown_args: Vec<String>,
    /// Whether `args` has arguments of the application, or another word that reports hide.
    pub holds_secrets: bool,
}

/// An option, as its arguments, that only one of two command lines has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Only the old one.
    Remove(Vec<String>),
    /// Only the new one.
    Add(Vec<String>),
}

type Examine<'a> = &'a dyn Fn(&Simulation) -> Vec<Finding>;
type Key = (Code, String);

/// Whose fixes a command line is to have.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    ErrorsAndWarnings,
    /// Of warnings, those that only add options.
    ErrorsAndAdditions,
    Errors,
}

/// Makes the edits of the findings, and of those that `examine` then gives, until none is left.
/// None if nothing can be mended by options, or if the launch would still not start.
pub fn mend(simulation: &Simulation, findings: &[Finding], examine: Examine<'_>) -> Option<Fixed> {
    mend_unless(simulation, findings, examine, &|_| false)
}

/// As [`mend`]. `does_harm` has the last word on a line that changes which classes a launch without errors loads.
pub(crate) fn mend_unless(
    simulation: &Simulation,
    findings: &[Finding],
    examine: Examine<'_>,
    does_harm: &dyn Fn(&Simulation) -> bool,
) -> Option<Fixed> {
    // If the fix of some warning does harm, the rest can still be mended without it.
    let mut scopes = vec![Scope::ErrorsAndWarnings, Scope::ErrorsAndAdditions, Scope::Errors];
    scopes.dedup_by_key(|scope| fixable(simulation, findings, *scope, &HashSet::new()).count());
    let has_errors = findings.iter().any(|finding| finding.severity == Severity::Error);
    let is_harmless =
        |fixed: &Rc<Simulation>| has_errors || loads_the_same(simulation, fixed) || !does_harm(fixed);
    let mut lines = scopes.into_iter().filter_map(|scope| mend_within(scope, simulation, findings, examine));
    lines.find(is_harmless).map(|fixed| Fixed::of(simulation, &fixed))
}

fn mend_within(
    scope: Scope,
    original: &Simulation,
    findings: &[Finding],
    examine: Examine<'_>,
) -> Option<Rc<Simulation>> {
    let errors = |findings: &[Finding]| -> HashSet<Key> {
        findings.iter().filter(|finding| finding.severity == Severity::Error).map(key).collect()
    };
    let (known_errors, known_faults) = (errors(findings), faults(findings));
    let (mut best, mut futile, mut tried) = (None, HashSet::new(), HashSet::new());
    let mut latest: Option<(Rc<Simulation>, Vec<Finding>)> = None;
    for _ in 0..MOST_ROUNDS {
        let (simulation, findings) =
            latest.as_ref().map_or((original, findings), |(simulation, findings)| (simulation, findings));
        let targets: Vec<&Finding> = fixable(simulation, findings, scope, &futile).collect();
        // The first round may mend such a fault in passing. After it, none will.
        if targets.is_empty() || (latest.is_some() && is_stuck(simulation, findings)) {
            break;
        }
        let invocation = &simulation.setup.invocation;
        let args = edited(invocation, &simulation.launch, targets.iter().flat_map(|finding| &finding.edits));
        // Two jars can each have a member that the other lacks, and then take turns at the front.
        if !tried.insert(args.clone()) {
            break;
        }
        let attempt =
            Setup { invocation: Invocation { args, ..invocation.clone() }, ..simulation.setup.clone() };
        let attempt = Rc::new(attempt.simulate());
        let found = examine(&attempt);
        let loud: HashMap<_, _> = found
            .iter()
            .filter(|now| now.severity != Severity::Note)
            .map(|now| (now.key(), &now.edits))
            .collect();
        let persists = |target: &&&Finding| loud.get(&target.key()) == Some(&&target.edits);
        let failed: Vec<Key> = targets.iter().filter(persists).map(|target| key(target)).collect();
        drop(loud);
        if failed.len() == targets.len() {
            futile.extend(failed);
            continue;
        }
        // With the same classes, a new fault is one that stood behind another, and no fault of the fix.
        let breaks_something = || {
            known_errors.is_empty()
                && !faults(&found).is_subset(&known_faults)
                && !loads_the_same(original, &attempt)
        };
        if attempt.runs()
            && attempt.launch.has_purpose() >= original.launch.has_purpose()
            && errors(&found).is_subset(&known_errors)
            && !attempt.setup.invocation.args.iter().any(|argument| has_stand_in(argument))
            && !breaks_something()
        {
            best = Some(attempt.clone());
        }
        latest = Some((attempt, found));
    }
    best
}

/// The classes and members that a run can fail on.
pub(crate) fn faults(findings: &[Finding]) -> HashSet<&str> {
    let loud = findings.iter().filter(|finding| finding.severity != Severity::Note);
    loud.flat_map(|finding| finding.faults.keys().map(String::as_str)).collect()
}

/// Whether every loader has the same modules, patches and path in both.
fn loads_the_same(one: &Simulation, other: &Simulation) -> bool {
    fn locations(simulation: &Simulation) -> impl Iterator<Item = (LoaderId, &str)> {
        simulation.jvm().roots().map(|(loader, root)| (loader, root.location()))
    }
    locations(one).eq(locations(other))
}

/// Whether something keeps the JVM from booting that no option mends.
fn is_stuck(simulation: &Simulation, findings: &[Finding]) -> bool {
    let blocks = |finding: &Finding| finding.exception.is_some() && finding.severity == Severity::Error;
    let is_beyond_options =
        |group: &[Finding]| group.iter().any(blocks) && group.iter().all(|finding| finding.edits.is_empty());
    !simulation.boots() && findings.chunk_by(|_, next| next.caused_by.is_some()).any(is_beyond_options)
}

fn key(finding: &Finding) -> Key {
    (finding.code, finding.subject.clone())
}

/// Of a cause and what follows from it, the first that has edits: mending that one mends the rest.
fn fixable<'a>(
    simulation: &'a Simulation,
    findings: &'a [Finding],
    scope: Scope,
    futile: &HashSet<Key>,
) -> impl Iterator<Item = &'a Finding> {
    let is_fixable = move |finding: &&Finding| {
        let is_wanted = match (finding.severity, scope) {
            (Severity::Error, _) | (Severity::Warning, Scope::ErrorsAndWarnings) => true,
            (Severity::Warning, Scope::ErrorsAndAdditions) => {
                finding.edits.iter().all(|edit| matches!(edit, Edit::Add(_)))
            }
            _ => false,
        };
        is_wanted
            && !finding.edits.is_empty()
            && finding.edits.iter().all(|edit| edit.is_possible(&simulation.launch))
            && !futile.contains(&key(finding))
    };
    findings
        .chunk_by(|_, next| next.caused_by.is_some())
        .filter_map(move |group| group.iter().find(is_fixable))
}

impl Fixed {
    fn of(original: &Simulation, fixed: &Simulation) -> Self {
        let [mut before, mut after] =
            [original, fixed].map(|side| Vec::from_iter(side.launch.shown_options()));
        // A change that can't be shown can't be followed, and the others do not work without it.
        let known: HashSet<&str> = original.launch.words.iter().map(|word| &*word.text).collect();
        if fixed.launch.words.iter().any(|word| word.shown() != word.text && !known.contains(&*word.text)) {
            (before, after) = Default::default();
        }
        let only_in = |these: &[Vec<String>], those: &[Vec<String>]| {
            let those: HashSet<_> = those.iter().collect();
            these.iter().filter(|option| !those.contains(option)).cloned().collect::<Vec<_>>()
        };
        let removed = only_in(&before, &after).into_iter().map(Change::Remove);
        let changes = removed.chain(only_in(&after, &before).into_iter().map(Change::Add)).collect();
        let launch = &fixed.launch;
        let is_secret = |(position, word): (usize, &Word)| {
            word.input == Input::CommandLine
                && (word.shown() != word.text || launch.application_arguments.contains(&position))
        };
        let holds_secrets = !fixed.setup.shows_secrets && launch.words.iter().enumerate().any(is_secret);
        Self { args: fixed.setup.invocation.args.clone(), changes, shown_args: after.concat(), holds_secrets }
    }
}
