//! What a recorded run says of faults: its classes are starting points, and what it used or what has changed since
//! comes first.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE};
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::linking::LinkCause;
use bootlayer_modules::parallel;
use bootlayer_modules::source::class_entry;
use hashbrown::{HashMap, HashSet};

use super::findings::Context;
use super::graph::EntryKind;
use super::reach::RankedError;
use super::scan::{ErrorSite, Node, Part};
use crate::analysis::load_errors::Neighbours;
use crate::finding::{Finding, Reach, Severity, code};
use crate::simulation::Simulation;
use crate::text::{counted, some_of};

/// How near a fault lies to what the run did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum InRun {
    /// The run loaded the class that no longer loads, or it loaded the user and one of the two jars has changed.
    Broken,
    /// One of the two jars has changed.
    Changed,
    /// The run loaded the class that holds it.
    Loaded,
    #[default]
    Not,
}

/// The classes of the run that still load.
pub fn loaded(simulation: &Simulation, classes: &Classes<'_>) -> Vec<ClassId> {
    let found = parallel::map(&simulation.recorded_classes(), |&(loader, _, name)| {
        classes.load(loader, InternalName::of_dotted(name)).ok()
    });
    found.into_iter().flatten().filter(|&id| !classes.get(id).is_the_runtimes()).collect()
}

/// Which of their methods ran is not recorded, so any may.
pub fn starting_points(classes: &Classes<'_>, loaded: &[ClassId]) -> Vec<Node> {
    let nodes_of = |&id: &ClassId| {
        let whole = if classes.get(id).is(ABSTRACT | INTERFACE) { Part::Init } else { Part::Instance };
        (0..classes.get(id).methods.rows().len())
            .map(|index| Part::Method(index as u16))
            .chain([whole])
            .map(move |part| part.of(id))
    };
    loaded.iter().flat_map(nodes_of).collect()
}

pub fn weigh(cx: &Context<'_, '_>, loaded: &[ClassId], faults: &mut [RankedError]) {
    let Some(recording) = &cx.simulation.setup.recording else { return };
    let lasting = cx
        .simulation
        .recorded_classes()
        .into_iter()
        .filter(|(_, source, _)| !is_gone_as_temporary(cx, source));
    let (loaded, names): (HashSet<ClassId>, HashSet<&str>) =
        (loaded.iter().copied().collect(), lasting.map(|(.., name)| name).collect());
    let changed: HashSet<&str> = cx
        .classes
        .jvm()
        .roots()
        .map(|(_, root)| root.location())
        .filter(|location| recording.has_changed(location))
        .collect();
    let has_changed = |id: ClassId| changed.contains(cx.classes.get(id).place.root.location());
    let touches_change = |site: &ErrorSite| {
        site.from.is_some_and(has_changed)
            || match (
                &site.fault.cause,
                site.fault.absent_class().map(|name| cx.load_errors.neighbours(name)),
            ) {
                (_, Some(Neighbours::InPackage(roots))) => {
                    roots.iter().any(|root| changed.contains(root.location()))
                }
                (_, Some(Neighbours::Around(root) | Neighbours::Renamed(_, root))) => {
                    changed.contains(root.location())
                }
                (LinkCause::Unloadable(error), _) => {
                    error.location.as_deref().is_some_and(|location| changed.contains(location))
                }
                (LinkCause::Other, _) => site.fault.unassignable.is_some_and(has_changed),
                (
                    LinkCause::ClassDenied(id, _)
                    | LinkCause::MemberMissing(id)
                    | LinkCause::MemberDenied(id)
                    | LinkCause::Incompatible(id)
                    | LinkCause::Unimplemented(id),
                    _,
                ) => cx.classes.supertypes(*id).iter().any(|&id| has_changed(id)),
            }
    };
    // The run can have defined a class of that name in a loader that the user does not see.
    let is_lost = |site: &ErrorSite| match (&site.fault.cause, site.fault.absent_class()) {
        (_, Some(name)) => {
            names.contains(name) && cx.load_errors.is_nowhere(name)
                || site.from.is_none() && names.contains(&*site.fault.class) && !changed.is_empty()
        }
        (LinkCause::Unloadable(error), None) => names.contains(&*error.class) && !changed.is_empty(),
        _ => false,
    };
    for fault in faults.iter_mut().filter(|fault| !fault.site.guarded) {
        let is_in_loaded =
            fault.site.from.map_or(names.contains(&*fault.site.fault.class), |from| loaded.contains(&from));
        let is_changed = !changed.is_empty() && fault.reach <= Reach::Possible && touches_change(&fault.site);
        fault.in_run = match (is_in_loaded, is_changed) {
            (true, _) if is_changed || is_lost(&fault.site) => InRun::Broken,
            (_, true) => InRun::Changed,
            (true, _) => InRun::Loaded,
            _ => InRun::Not,
        };
        if fault.in_run == InRun::Broken {
            (fault.reach, fault.is_only_declared) = (fault.reach.min(Reach::Possible), false);
        } else if fault.reach == Reach::Possible
            && !is_changed
            && (fault.start == EntryKind::Recorded || fault.is_only_declared)
        {
            // The run did without it, and what guards the call is not known.
            fault.is_only_declared |= fault.site.fault.absent_class().is_some();
        }
    }
}

fn is_gone_as_temporary(cx: &Context<'_, '_>, source: &str) -> bool {
    let setup = &cx.simulation.setup;
    setup.recording.as_ref().is_some_and(|recording| recording.was_temporary(&setup.files, source))
}

/// Puts first each file of the run whose classes are all gone, since nothing need name a plug-in's classes.
pub fn with_lost_files(cx: &Context<'_, '_>, mut found: Vec<Finding>) -> Vec<Finding> {
    let (simulation, mut by_source, mut order) = (cx.simulation, HashMap::<&str, Vec<_>>::new(), Vec::new());
    for (loader, source, name) in simulation.recorded_classes() {
        by_source
            .entry(source)
            .or_insert_with(|| {
                order.push(source);
                Vec::new()
            })
            .push((loader, name));
    }
    let mut lost = Vec::new();
    for source in order {
        let is_absent = |&(loader, name): &(_, &str)| {
            simulation.jvm().find_class_file(loader, &class_entry(name)).is_none()
        };
        let classes = &by_source[source];
        if !classes.iter().all(is_absent)
            || is_gone_as_temporary(cx, source)
            || simulation.jvm().roots().any(|(_, root)| root.location() == source)
        {
            continue;
        }
        let (names, brief) =
            (Vec::from_iter(classes.iter().map(|(_, name)| *name)), simulation.brief(source));
        let message =
            format!("the recorded run loaded {} from {brief}, which is gone", counted(names.len(), "class"));
        let finding =
            Finding::new(code::LIBRARY_MISSING, Severity::Warning, simulation.short(source), message)
                .note(format!("such as {}", some_of(&names, 2)))
                .fix(format!("bring back {brief}, or record the run again if it is no longer needed"))
                .throwing("java.lang.NoClassDefFoundError")
                .about(names[0])
                .reached(Reach::Possible)
                .blaming([source]);
        let libraries: HashSet<&str> = names.iter().map(|name| cx.load_errors.library_of(name)).collect();
        let follows = |one: &&mut Finding| {
            one.caused_by.is_none()
                && one.severity != Severity::Note
                && [code::LIBRARY_MISSING, code::CLASS_MISSING].contains(&one.code)
                && (libraries.contains(&*one.subject)
                    || one.class.as_deref().is_some_and(|class| names.contains(&class)))
        };
        found
            .iter_mut()
            .filter(follows)
            .for_each(|one| one.caused_by = Some((finding.code, finding.subject.clone())));
        lost.push(finding);
    }
    [lost, found].concat()
}
