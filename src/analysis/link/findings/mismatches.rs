//! One finding for a library of the wrong version, with the classes and members that fail as its effects.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Context;
use super::suspects::{Blame, standing};
use crate::finding::{Finding, Severity, code};
use crate::simulation::libraries::{Library, compare};
use crate::text::some_of;

/// A finding, with each pair of libraries that it comes from.
pub struct Blamed {
    pub finding: Finding,
    /// All with one culprit.
    pub blames: Vec<Blame>,
    /// Whether its fix is better than a change of version, as where a copy that would do is shadowed.
    pub has_cure: bool,
}

impl Context<'_, '_> {
    /// Puts each culprit's findings behind one that names it. A single one is given that name itself.
    pub(super) fn by_library(&self, all: Vec<Blamed>) -> Vec<Finding> {
        let mut groups: Vec<Vec<Blamed>> = Vec::new();
        let mut positions = hashbrown::HashMap::new();
        for one in all {
            let culprit = one.blames.first().map(|blame| &blame.culprit).filter(|culprit| culprit.is_jar());
            let position =
                culprit.map(|culprit| *positions.entry(Arc::as_ptr(culprit)).or_insert(groups.len()));
            match position.and_then(|position| groups.get_mut(position)) {
                Some(group) => group.push(one),
                None => groups.push(vec![one]),
            }
        }
        groups.into_iter().flat_map(|group| self.summed_up(group)).collect()
    }

    fn summed_up(&self, group: Vec<Blamed>) -> Vec<Finding> {
        let is_loud = |one: &Blamed| one.finding.severity != Severity::Note;
        let mut blames: Vec<&Blame> = Vec::new();
        for blame in group.iter().filter(|one| is_loud(one) == is_loud(&group[0])).flat_map(|one| &one.blames)
        {
            blames.extend(
                (!blames.iter().any(|known| Arc::ptr_eq(&known.other, &blame.other))).then_some(blame),
            );
        }
        let Some(Blame { culprit, .. }) = blames.first() else {
            return group.into_iter().map(|one| one.finding).collect();
        };
        let (message, fix) = self.describe(culprit, &blames);
        let fix = if group[0].has_cure { group[0].finding.fix.clone() } else { fix };
        let libraries =
            Vec::from_iter([culprit].into_iter().chain(blames.iter().map(|blame| &blame.other)).cloned());
        let provenance = Vec::from_iter(
            libraries.iter().take(2).filter_map(|library| self.simulation.provenance(library)),
        );
        let (subject, is_jar) = (culprit.name.clone(), culprit.is_jar());
        let blamed = |one: Blamed| {
            let finding = if one.has_cure {
                one.finding
            } else {
                Finding { libraries: Vec::new(), ..one.finding }.fix(&fix)
            };
            finding.blaming(libraries.iter().map(|library| library.root.location()))
        };
        let mut effects = Vec::from_iter(group.into_iter().map(blamed));
        let mut cause = effects[0].clone();
        cause.notes.extend(provenance);
        if effects.len() == 1 {
            let message = if is_jar { format!("{message}: {}", cause.message) } else { cause.message };
            return vec![Finding { message, ..cause }];
        }
        let cause = Finding {
            code: code::LIBRARY_MISMATCH,
            subject,
            message,
            faults: Default::default(),
            edits: Vec::new(),
            caused_by: None,
            ..cause
        };
        effects.iter_mut().for_each(|effect| effect.caused_by = Some((cause.code, cause.subject.clone())));
        [vec![cause], effects].concat()
    }

    /// What is wrong between a library and the others, and what to do.
    fn describe(&self, culprit: &Arc<Library>, blames: &[&Blame]) -> (String, String) {
        let (evidence, name) = (self.evidence.get().expect("blame rests on it"), &culprit.name);
        let others = some_of(blames.iter().map(|blame| &blame.other), 3);
        if let (true, Some(own), Some(usual)) =
            (evidence.has_other_scala(culprit), culprit.scala_version(), evidence.usual_scala())
        {
            let wanted = name
                .rsplit_once('_')
                .map_or(format!("{name} {usual}"), |(stem, _)| format!("{stem}_{usual}"));
            return (
                format!("{culprit} is for Scala {own}, and the other jars are for Scala {usual}"),
                format!("use {wanted}"),
            );
        }
        let expecting = blames.iter().filter(|blame| !blame.is_user);
        let declared =
            expecting.filter_map(|blame| Some((blame.other.built_against(culprit)?, &blame.other)));
        let declared = declared.min_by(|(one, _), (other, _)| compare(other, one));
        let of_family = culprit
            .version_of_family(&evidence.all)
            .filter(|version| culprit.version.as_deref() != Some(version));
        let wanted = of_family.or(declared.map(|(version, _)| version));
        let by_user =
            || blames.iter().filter(|blame| blame.is_user).find_map(|blame| standing(&blame.other, culprit));
        let order = culprit.version.as_deref().zip(wanted).map(|(own, wanted)| compare(own, wanted));
        let verb = match order.or_else(|| by_user().map(Ordering::reverse)) {
            Some(Ordering::Less) => "is too old for",
            Some(Ordering::Greater) => "is too new for",
            _ => "does not fit",
        };
        let message = match declared.filter(|(version, _)| Some(*version) == wanted) {
            Some((version, user)) if blames.len() == 1 => {
                format!("{culprit} {verb} {user}, which was built against {version}")
            }
            Some((version, user)) => {
                let rest = blames.iter().map(|blame| &blame.other).filter(|other| !Arc::ptr_eq(other, user));
                format!(
                    "{culprit} {verb} {user}, which was built against {version}, and for {}",
                    some_of(rest, 2)
                )
            }
            None => format!("{culprit} {verb} {others}"),
        };
        let (first, other) = (blames[0], &blames[0].other);
        let this_way = match wanted {
            Some(version) => format!("use {name} {version}"),
            None if first.is_user => format!("use a version of {name} that was built against {other}"),
            None => format!("use the version of {name} that {other} was built against"),
        };
        let that_way = match (first.is_user, culprit.built_against(other)) {
            _ if blames.len() > 1 => format!("versions of the others that go with {culprit}"),
            (true, Some(version)) => format!("{} {version}", other.name),
            (true, None) => format!("the version of {} that {culprit} was built against", other.name),
            (false, _) if other.version.is_some() => {
                format!("a version of {} that was built against {culprit}", other.name)
            }
            (false, _) => format!("change the code in {other} to use what {culprit} has"),
        };
        (message, format!("{this_way}, or {that_way}"))
    }
}
