//! The findings that come and go.

use bootlayer_modules::origin::Origin;
use hashbrown::HashMap;
use serde::Serialize;

use super::{Delta, Pair};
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

/// A finding that becomes worse counts as added, and one that becomes milder as removed.
pub fn compare(
    simulations: Pair<&Simulation>,
    options: Options<'_>,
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
    Ok(Delta {
        added: only_in(simulations.after, &after, &before),
        removed: only_in(simulations.before, &before, &after),
    })
}

fn mended(simulation: &Simulation) -> Option<Simulation> {
    let args = verdict::check(simulation, &Policy::default()).0.fixed?.args;
    let invocation = Invocation { args, ..simulation.setup.invocation.clone() };
    Some(Setup { invocation, ..simulation.setup.clone() }.simulate())
}

fn only_in(simulation: &Simulation, these: &[Finding], others: &[Finding]) -> Vec<Reported> {
    let others: HashMap<_, _> = others.iter().map(|other| (other.key(), other.severity)).collect();
    let is_own = |finding: &&Finding| {
        // These say what was not looked at, which is no change to the launch.
        ![code::MEMBERS_NOT_CHECKED, code::NOTHING_TO_LINK].contains(&finding.code)
            && others.get(&finding.key()).is_none_or(|&severity| finding.severity < severity)
    };
    let reported =
        |finding: &Finding| Reported { finding: finding.clone(), json: finding.to_json(simulation) };
    these.iter().filter(is_own).map(reported).collect()
}
