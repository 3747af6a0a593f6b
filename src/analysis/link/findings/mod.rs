//! Faults as findings: one for each cause, with the way there and the cure.

mod causes;
mod jdk_uses;
mod left_out;

use std::collections::BTreeSet;
use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Class, ClassId, Classes};
use bootlayer_modules::linking::LinkCause;
use hashbrown::{HashMap, HashSet};
use serde_json::json;

use super::reach::RankedError;
use super::scan::{ErrorSite, Node, Part};
use crate::analysis::load_errors::LoadErrors;
use crate::finding::{Edit, Finding, Reach, Severity, code};
use crate::simulation::Simulation;
use crate::text::{counted, some_of};
pub use jdk_uses::{jdk_modules, jdk_uses};

/// How many places, classes and members a finding lists in its JSON.
const MOST_LISTED: usize = 50;
/// A longer chain of calls is cut in the middle, in text.
const LONGEST_CHAIN: usize = 8;

/// What the wording of findings can look at.
pub struct Context<'a, 'j> {
    pub simulation: &'a Simulation,
    pub classes: &'a Classes<'j>,
    pub(super) load_errors: LoadErrors<'a, 'j>,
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
        Self { simulation, classes, load_errors: LoadErrors::new(simulation, classes) }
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
            (members[0].reach, members[0].reach != Reach::Certain && is_just_absent)
        });
        let is_only_declared = Vec::from_iter(groups.iter().map(|(_, members)| members[0].is_only_declared));
        let findings = groups.into_iter().map(|(finding, members)| self.complete(finding, &members));
        left_out::gather(findings.collect(), &is_only_declared)
    }

    fn complete(&self, mut finding: Finding, members: &[&RankedError]) -> Finding {
        let RankedError { site, reach, chain, need, is_only_declared } = members[0];
        let (fault, chain) = (&site.fault, self.chain(chain));
        let place = site.from.map(|from| self.place(from, site));
        let outcome = match reach {
            Reach::Certain => "every run throws",
            Reach::Possible if *is_only_declared => {
                "a call that was not followed, such as one by reflection, can throw"
            }
            Reach::Possible => "a run can throw",
            Reach::Guarded if need.as_ref().is_some_and(|need| need.is_optional) => {
                "a run that selects it would throw"
            }
            Reach::Guarded => "the code is ready for",
            Reach::Unreached => "code that nothing calls would throw",
        };
        let mut notes = vec![format!("{outcome} {}", fault.throwable)];
        notes.extend(place.iter().map(|place| format!("at {place}")));
        notes.extend(need.iter().map(|need| need.evidence.clone()));
        if chain.len() > 1 {
            let (head, tail) = (
                &chain[..chain.len().min(LONGEST_CHAIN / 2)],
                &chain[(LONGEST_CHAIN / 2)
                    .max(chain.len().saturating_sub(LONGEST_CHAIN / 2))
                    .min(chain.len())..],
            );
            let gap =
                (chain.len() > LONGEST_CHAIN).then(|| format!("({} more)", chain.len() - LONGEST_CHAIN));
            notes.push(format!(
                "by way of {}",
                head.iter().chain(&gap).chain(tail).map(String::as_str).collect::<Vec<_>>().join(" -> ")
            ));
        }
        let (mut named, mut holders) = (HashSet::new(), HashSet::new());
        let firsts =
            members.iter().filter(|one| named.insert((&one.site.fault.class, &one.site.fault.member)));
        let reaches: Vec<(String, Reach)> = firsts.map(|one| (one.site.fault.target(), one.reach)).collect();
        let targets: BTreeSet<String> = reaches.iter().map(|(target, _)| target.clone()).collect();
        finding.faults = reaches.into_iter().filter(|(_, reach)| *reach <= Reach::Possible).rev().collect();
        let users = members.iter().filter_map(|one| Some(self.classes.get(one.site.from?)));
        let users = users.filter(|user| holders.insert(user.place.root.location()));
        let users: BTreeSet<&str> = users.map(|user| self.location(user)).collect();
        if members.len() > 1 {
            let jars = if users.is_empty() { String::new() } else { format!(" in {}", some_of(&users, 3)) };
            notes.push(format!("{}{jars}, to {}", counted(members.len(), "reference"), some_of(&targets, 3)));
        }
        finding.notes.splice(..0, notes);
        finding.severity = reach.severity();
        let listed = members.iter().take(MOST_LISTED).map(|one| {
            let from = one.site.from.map(|from| self.user(from, one.site.method));
            json!({"from": from, "to": one.site.fault.target(), "exception": one.site.fault.throwable.exception, "reach": one.reach})
        });
        (finding.throwing(fault.throwable.exception).detail("jvm_message", &*fault.throwable.message))
            .about(&*fault.class)
            .detail("member", fault.member.as_ref().map(ToString::to_string))
            .reached(*reach)
            .detail("from", place)
            .detail("chain", chain)
            .detail("count", members.len())
            .detail("references", listed.collect::<Vec<_>>())
    }

    /// Whether a class is part of the runtime.
    pub fn is_the_runtimes(&self, id: ClassId) -> bool {
        self.classes.get(id).is_the_runtimes()
    }

    pub(super) fn location(&self, class: &Class<'j>) -> &'j str {
        self.simulation.short(class.place.root.location())
    }

    pub(super) fn user(&self, id: ClassId, method: Option<u16>) -> String {
        let class = self.classes.get(id);
        method.map_or_else(
            || class.dotted_name(),
            |index| format!("{}.{}", class.dotted_name(), class.methods.get(index.into()).name),
        )
    }

    /// As a stack trace would have it, and the jar.
    fn place(&self, id: ClassId, site: &ErrorSite) -> String {
        let class = self.classes.get(id);
        let source = || {
            let bytes = class.bytes().ok()?;
            let file = ClassFile::parse(&bytes).ok()?;
            let line = file.methods().nth(site.method?.into())?.code()?.line(site.offset.into())?;
            Some(format!("({}:{line})", file.source_file()?))
        };
        let detail = match site.node.map(|node| node.part()) {
            Some(Part::Link) => ", which is verified even if it never runs,".into(),
            _ => source().unwrap_or_default(),
        };
        format!("{}{detail} in {}", self.user(id, site.method), self.location(class))
    }

    pub(super) fn chain(&self, nodes: &[Node]) -> Vec<String> {
        let step = |(at, node): (usize, &Node)| match node.part() {
            Part::Method(index) => Some(self.user(node.class, Some(index))),
            _ if at > 0 && at + 1 < nodes.len() => None,
            Part::Virtual(index) => Some(self.user(node.class, Some(index))),
            Part::Link | Part::Init | Part::Instance => Some(self.user(node.class, None)),
        };
        let mut steps: Vec<String> = nodes.iter().enumerate().filter_map(step).collect();
        steps.dedup();
        steps
    }

    /// Whether a run gets to a fault while it initialises the class of this dotted name.
    pub fn is_in_initializer(&self, fault: &RankedError, class: &str) -> bool {
        let mut nodes = fault.chain.iter().chain(&fault.site.node);
        nodes.any(|node| {
            let initializes = !matches!(node.part(), Part::Method(index) | Part::Virtual(index) if self.classes.get(node.class).methods.get(index.into()).name != "<clinit>");
            initializes && self.classes.get(node.class).dotted_name() == class
        })
    }
}
