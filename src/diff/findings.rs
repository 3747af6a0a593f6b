//! The findings that come and go.

use bootlayer_modules::origin::Origin;
use hashbrown::HashMap;
use serde::Serialize;

use super::{Counterparts, Delta, Pair};
use crate::analysis::check;
use crate::analysis::link::{Cache, Options, UnknownEntry};
use crate::analysis::linkage;
use crate::finding::code;
use crate::finding::policy::Policy;
use crate::finding::{Finding, Severity, settle};
use crate::launch::Invocation;
use crate::launch::Setup;
use crate::simulation::Simulation;
use crate::verdict;

/// A finding of one of the launches. It serialises as in `check`'s JSON.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Reported {
    /// The finding.
    #[serde(skip)]
    pub finding: Finding,
    json: serde_json::Value,
}

/// A finding that becomes worse, or has a new or surer fault, counts as added, and one that becomes milder as removed.
pub fn compare(
    simulations: Pair<&Simulation>,
    options: Options<'_>,
    policy: &Policy,
    counterparts: &Counterparts,
    unchecked: &mut Vec<String>,
) -> Result<Delta<Reported>, UnknownEntry> {
    let own_cache = Cache::default();
    let options = options.or_cache(&own_cache);
    let mut linkage = |simulation: &Simulation,
                       checked: &[Finding],
                       which: &str|
     -> Result<Option<Vec<Finding>>, UnknownEntry> {
        if simulation.boots() {
            return Ok(Some(linkage::link_beside(simulation, options, checked)?.findings));
        }
        // One rejected option should not hide all that would break next.
        let Some(mended) = mended(simulation) else {
            unchecked.push(format!("linkage, since the {which} launch does not boot"));
            return Ok(None);
        };
        unchecked.push(format!("linkage of the {which} launch as it stands: it does not boot, and was linked with the fixes of `check`"));
        let findings = linkage::link(&mended, options)?.findings;
        Ok(Some(findings.into_iter().map(|finding| finding.at(Origin::default())).collect()))
    };
    let mut found = simulations.map(check::findings);
    if let (Some(before), Some(after)) = (
        linkage(simulations.before, &found.before, "first")?,
        linkage(simulations.after, &found.after, "second")?,
    ) {
        // What can be thrown is likelier to crash a run than what `check` warns of.
        for (all, linked) in [(&mut found.before, before), (&mut found.after, after)] {
            let checked: HashMap<_, _> =
                all.iter().map(|one| ((one.code, one.subject.clone()), one.severity)).collect();
            let is_news = |one: &Finding| {
                checked.get(&(one.code, one.subject.clone())).is_none_or(|&known| one.severity < known)
            };
            let first_warning =
                all.iter().position(|one| one.caused_by.is_none() && one.severity != Severity::Error);
            let at = first_warning.unwrap_or(all.len());
            all.splice(at..at, linked.into_iter().filter(is_news));
        }
    }
    let Pair { before, after } = found.map(settle);
    let earlier = |subject: &str| counterparts.earlier_subject(subject);
    let mut added = only_in(&after, &earlier, &before, &str::to_owned);
    let removed = only_in(&before, &str::to_owned, &after, &earlier).into_iter();
    let is_still_there = |gone: &Finding| {
        added.iter().any(|new| new.code == gone.code && earlier(&new.subject) == gone.subject)
    };
    let removed = Vec::from_iter(removed.filter(|gone| !is_still_there(gone)));
    policy.excuse(&mut added, simulations.after.runs());
    policy.harden(&mut added);
    let reported = |simulation, findings: Vec<Finding>| {
        Vec::from_iter(
            findings.into_iter().map(|finding| Reported { json: finding.to_json(simulation), finding }),
        )
    };
    Ok(Delta { added: reported(simulations.after, added), removed: reported(simulations.before, removed) })
}

fn mended(simulation: &Simulation) -> Option<Simulation> {
    let args = verdict::check(simulation, &Policy::default()).0.fixed?.args;
    let invocation = Invocation { args, ..simulation.setup.invocation.clone() };
    Some(Setup { invocation, ..simulation.setup.clone() }.simulate())
}

/// Each side comes with the way to write its subjects, so that a jar has one name in both.
fn only_in(
    these: &[Finding],
    subject: &dyn Fn(&str) -> String,
    others: &[Finding],
    other_subject: &dyn Fn(&str) -> String,
) -> Vec<Finding> {
    let others: HashMap<_, _> =
        others.iter().map(|other| ((other.code, other_subject(&other.subject)), other)).collect();
    let is_own = |finding: &Finding| {
        let is_worse = |other: &&Finding| {
            let is_news = |(fault, reach)| other.faults.get(fault).is_none_or(|was| reach < was);
            finding.severity < other.severity
                || finding.severity != Severity::Note && finding.faults.iter().any(is_news)
        };
        // These say what was not looked at, which is no change to the launch.
        ![code::MEMBERS_NOT_CHECKED, code::NOTHING_TO_LINK].contains(&finding.code)
            && others.get(&(finding.code, subject(&finding.subject))).is_none_or(is_worse)
    };
    these.iter().filter(|one| is_own(one)).cloned().collect()
}
