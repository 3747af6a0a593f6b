//! Faults as findings: one for each cause, with the way there and the cure.

mod causes;
mod jdk_uses;
mod left_out;
mod mismatches;
mod places;
mod suspects;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use bootlayer_modules::define::Classes;
use bootlayer_modules::linking::LinkCause;
use hashbrown::{HashMap, HashSet};
use serde_json::json;

use super::reach::RankedError;
use super::recorded::InRun;
use super::scan::ErrorSite;
use crate::analysis::load_errors::LoadErrors;
use crate::finding::{Edit, Finding, Reach, Severity, code};
use crate::simulation::Simulation;
use crate::simulation::libraries::Library;
use crate::text::{counted, some_of};
pub use jdk_uses::{jdk_modules, jdk_uses};
use mismatches::Blamed;
use suspects::{Evidence, Mismatch, Trace};

/// How many places, classes and members a finding lists in its JSON.
const MOST_LISTED: usize = 50;

/// What the wording of findings can look at.
pub struct Context<'a, 'j> {
    pub simulation: &'a Simulation,
    pub classes: &'a Classes<'j>,
    pub load_errors: LoadErrors<'a, 'j>,
    evidence: OnceLock<Evidence>,
}

impl Reach {
    fn severity(self) -> Severity {
        match self {
            Self::Certain => Severity::Error,
            Self::Possible => Severity::Warning,
            Self::Guarded | Self::Unreached => Severity::Note,
        }
    }
}

impl<'a, 'j> Context<'a, 'j> {
    pub(super) fn new(simulation: &'a Simulation, classes: &'a Classes<'j>) -> Self {
        Self {
            simulation,
            classes,
            load_errors: LoadErrors::new(simulation, classes),
            evidence: OnceLock::new(),
        }
    }

    /// One finding for each cause. The faults come surest first, and the first of a cause speaks for it.
    pub fn grouped<'f>(&self, faults: impl IntoIterator<Item = &'f RankedError>) -> Vec<Finding> {
        let (mut groups, mut positions) = (Vec::<(Finding, Vec<&RankedError>)>::new(), HashMap::new());
        let mut known = HashMap::<_, usize>::new();
        for fault in faults {
            // One absent class is met thousands of times. Its first user in a module has said all there is to say.
            let (ErrorSite { from, fault: broken, .. }, classes) = (&fault.site, self.classes);
            let absence = match &broken.cause {
                LinkCause::Unloadable(error) => Some((
                    Arc::as_ptr(error),
                    broken.throwable.exception,
                    from.and_then(|from| classes.get(from).place.module),
                )),
                _ => None,
            };
            if let Some(&position) = absence.and_then(|absence| known.get(&absence)) {
                groups[position].1.push(fault);
                continue;
            }
            let cause = self.cause(&fault.site);
            let position = *positions.entry((cause.code, cause.subject.clone())).or_insert(groups.len());
            known.extend(absence.map(|absence| (absence, position)));
            match groups.get_mut(position) {
                Some((finding, members)) => {
                    members.push(fault);
                    let edits: Vec<_> =
                        cause.edits.into_iter().filter(|edit| !finding.edits.contains(edit)).collect();
                    let is_needed = fault.reach <= Reach::Possible
                        && (finding.edits.is_empty()
                            || edits.iter().all(|edit| matches!(edit, Edit::Add(_))));
                    finding.edits.extend(edits.into_iter().filter(|_| is_needed));
                }
                None => groups.push((cause, vec![fault])),
            }
        }
        // First what is there and does not match, or is declared to be needed; then the nearest to a starting point.
        groups.sort_by_key(|(finding, members)| {
            let is_needed = members.iter().any(|one| {
                one.reach == Reach::Possible && one.need.as_ref().is_some_and(|need| !need.is_optional)
            });
            let is_just_absent = finding.code == code::LIBRARY_MISSING && !is_needed;
            (
                members[0].reach,
                members[0].in_run.min(InRun::Loaded),
                members[0].reach != Reach::Certain && is_just_absent,
            )
        });
        let is_only_declared = Vec::from_iter(groups.iter().map(|(_, members)| members[0].is_only_declared));
        let mut all =
            Vec::from_iter(groups.into_iter().map(|(finding, members)| self.blamed(finding, &members)));
        // Those that a library of the wrong version accounts for are not left out.
        let left_out = all
            .iter_mut()
            .zip(is_only_declared)
            .filter(|(one, is_only_declared)| *is_only_declared && one.blames.is_empty());
        let left_out = left_out::gather(left_out.map(|(one, _)| &mut one.finding).collect());
        self.by_library(all).into_iter().chain(left_out).collect()
    }

    /// The finding of a group, with the library that it lies in.
    fn blamed(&self, mut finding: Finding, members: &[&RankedError]) -> Blamed {
        let (first, mut seen) = (members[0], HashSet::new());
        let root = |site: &ErrorSite| site.from.map(|from| self.classes.get(from).place.root.location());
        let as_loud =
            members.iter().filter(|one| (one.reach <= Reach::Possible) == (first.reach <= Reach::Possible));
        let sites = Vec::from_iter(as_loud.map(|one| &one.site).filter(|site| seen.insert(root(site))));
        let mut users: Vec<Arc<Library>> = Vec::new();
        for user in sites.iter().filter_map(|site| self.user_of(site)) {
            users.extend((!users.iter().any(|known| Arc::ptr_eq(known, &user))).then_some(user));
        }
        // A jar that names the absent library has said that it is one of its own.
        let is_named_apart = |mismatch: &Mismatch| {
            mismatch.trace == Trace::Surroundings && first.need.as_ref().is_some_and(|need| need.is_artifact)
        };
        let mismatch = self.mismatch(&first.site).filter(|mismatch| !is_named_apart(mismatch));
        let mut blames = Vec::from_iter(mismatch.iter().filter_map(|mismatch| self.blame(mismatch)));
        if let Some(culprit) = blames.first().map(|blame| blame.culprit.clone()) {
            let others = sites[1..].iter().filter_map(|site| self.blame(&self.mismatch(site)?));
            blames.extend(others.filter(|blame| Arc::ptr_eq(&blame.culprit, &culprit)));
        }
        let has_cure = !finding.libraries.is_empty();
        finding.users = users.iter().map(|user| user.root.location().into()).collect();
        let is_nowhere =
            first.site.fault.absent_class().is_some_and(|name| self.load_errors.is_nowhere(name));
        // With no place in any code, the name came at run time.
        let is_named = first.site.node.is_some() || first.site.from.is_none();
        if is_nowhere && is_named && !users.is_empty() && finding.code != code::SERVICE_PROVIDER_BROKEN {
            let verb = if users.len() == 1 { "uses" } else { "use" };
            finding.message = format!("{}, which {} {verb}", finding.message, some_of(&users, 2));
        }
        if let Some(Mismatch { suspects, .. }) = mismatch.filter(|_| blames.is_empty() && !has_cure) {
            if finding.code == code::LIBRARY_MISSING {
                let near = &suspects[0];
                finding.notes.push(format!(
                    "{} has the packages around it",
                    self.simulation.brief(near.root.location())
                ));
                finding.fix = format!("{}, or use a version of {} that has it", finding.fix, near.name);
            }
            finding = finding.blaming(suspects.iter().map(|suspect| suspect.root.location()));
        }
        let finding = finding.blaming(users.iter().take(MOST_LISTED).map(|user| user.root.location()));
        Blamed { finding: self.complete(finding, members), blames, has_cure }
    }

    fn complete(&self, mut finding: Finding, members: &[&RankedError]) -> Finding {
        let RankedError { site, reach, chain, need, is_only_declared, .. } = members[0];
        let (fault, place) = (&site.fault, site.from.map(|from| self.place(from, site)));
        let outcome = match reach {
            Reach::Certain => "every run throws",
            Reach::Possible if *is_only_declared => {
                "a call that was not followed, such as one by reflection, can throw"
            }
            Reach::Possible => "a run can throw",
            Reach::Guarded
                if !site.guarded
                    && (site.lookup.is_some() || need.as_ref().is_some_and(|need| need.is_optional)) =>
            {
                "a run that selects it would throw"
            }
            Reach::Guarded => "the code is ready for",
            Reach::Unreached => "code that nothing calls would throw",
        };
        let exception = |site: &ErrorSite| {
            site.lookup.as_ref().map_or(Some(site.fault.throwable.exception), |lookup| lookup.exception)
        };
        let thrown = if site.lookup.is_some() {
            exception(site).map(String::from)
        } else {
            Some(fault.throwable.to_string())
        };
        let mut notes = Vec::from_iter(thrown.map(|thrown| format!("{outcome} {thrown}")));
        notes.extend(need.iter().map(|need| need.evidence.clone()));
        notes.append(&mut finding.notes);
        let target = |site: &ErrorSite| {
            if site.lookup.is_some() { site.fault.throwable.message.clone() } else { site.fault.target() }
        };
        let mut named = HashSet::new();
        let firsts =
            members.iter().filter(|one| named.insert((&one.site.fault.class, &one.site.fault.member)));
        let reaches: Vec<(String, Reach)> = firsts.map(|one| (target(&one.site), one.reach)).collect();
        finding.faults = reaches.into_iter().filter(|(_, reach)| *reach <= Reach::Possible).rev().collect();
        if members.len() > 1 {
            let users =
                members.iter().filter_map(|one| Some(self.classes.get(one.site.from?).place.root.location()));
            let users: BTreeSet<&str> = HashSet::<&str>::from_iter(users)
                .into_iter()
                .map(|user| self.simulation.brief(user))
                .collect();
            let jars = if users.is_empty() { String::new() } else { format!(" in {}", some_of(&users, 3)) };
            notes.push(format!("it would fail at {}{jars}", counted(members.len(), "place")));
        }
        let listed = members.iter().take(MOST_LISTED).map(|one| {
            let from = one.site.from.map(|from| self.user(from, one.site.method));
            json!({"from": from, "to": target(&one.site), "exception": exception(&one.site), "reach": one.reach})
        });
        let source = self.own_source(site, chain).filter(|_| *reach <= Reach::Possible);
        let (severity, chain, exception) =
            (reach.severity(), self.chain(chain), exception(site).map(String::from));
        Finding { notes, severity, place, source, chain, exception, ..finding }
            .detail("jvm_message", site.lookup.is_none().then_some(&*fault.throwable.message))
            .about(&*fault.class)
            .detail("member", fault.member.as_ref().map(ToString::to_string))
            .reached(*reach)
            .detail("count", members.len())
            .detail("references", listed.collect::<Vec<_>>())
    }
}
