//! References resolved through the loaders, and which of them a run reaches.
//!
//! Every class is loaded and scanned once (`scan`), its constants resolved as the JVM would, unless an earlier
//! link's scan still holds (`cache`). The calls that the scans keep say what a run can reach (`graph`, `flow`, `reach`),
//! and interpreting `main` says what it must (`certain`). Faults are then grouped by cause (`findings`).

mod blind_spots;
mod broken;
mod cache;
mod catching;
mod certain;
mod declarations;
mod entries;
pub(crate) mod findings;
mod flow;
mod frame;
mod graph;
mod jdk;
pub(crate) mod lookups;
mod needs;
mod reach;
pub(crate) mod recorded;
mod scan;
mod services;
pub(crate) mod usage;

use bootlayer_modules::define::Classes;
use hashbrown::HashSet;

pub use crate::finding::Reach;
use crate::simulation::Simulation;
pub use blind_spots::{BlindSpot, blind_spots};
pub use bootlayer_modules::linking::LinkCause;
pub(crate) use bootlayer_modules::linking::LinkError;
pub use broken::{BrokenReference, broken_references};
pub(crate) use broken::{CLOSED, MISCONFIGURED};
pub use cache::Cache;
use catching::ThrowableKinds;
use entries::OwnCode;
pub use entries::{StartingPoints, StartingPointsError, UnknownEntry};
use findings::Context;
use graph::{Dispatch, EntryKind, Graph, Paths};
use jdk::Jdk;
use lookups::Lookups;
use rayon::prelude::*;
pub(crate) use reach::RankedError;
pub(crate) use scan::ErrorSite;
use scan::{Scanner, UnscannedFiles};

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The classes that are scanned.
    pub done: usize,
    /// The class files of the launch. Copies that never load are among them, and are not scanned.
    pub total: usize,
}

/// What `link` is asked besides the launch.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// More starting points: `a.B`, `a.B.run`, or `a.*` for a package and those below it.
    pub entries: &'a [String],
    /// What frameworks start, in place of [`StartingPoints::built_in`].
    pub starting_points: Option<&'a StartingPoints>,
    /// Called every few classes, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Where to take up the work of an earlier link, and to leave this one's.
    pub cache: Option<&'a Cache>,
}

impl<'a> Options<'a> {
    /// For work that links more than once: the same options, with this cache unless they have one.
    pub(crate) fn or_cache(self, cache: &'a Cache) -> Self {
        Self { cache: self.cache.or(Some(cache)), ..self }
    }
}

/// All faults of a launch, ranked and not yet grouped.
pub(crate) struct Analysis<'a, 'j> {
    pub cx: &'a Context<'a, 'j>,
    pub faults: Vec<RankedError>,
    pub lookups: Lookups<'a, 'j>,
    pub graph: &'a Graph<'a, 'j>,
    own: &'a OwnCode<'a>,
    /// None where there is no starting point.
    paths: Option<&'a Paths<'a, 'a, 'j>>,
}

/// `frames` are methods that are known to have run, such as `a.B.run`.
pub(crate) fn analyse<R>(
    simulation: &Simulation,
    options: Options<'_>,
    frames: &[String],
    conclude: impl FnOnce(&Analysis<'_, '_>) -> R,
) -> Result<R, UnknownEntry> {
    let (jvm, earlier) = (simulation.jvm(), options.cache.and_then(Cache::take));
    let earlier = earlier.filter(|earlier| earlier.run.suits(jvm));
    let classes = Classes::new(jvm).in_bulk();
    let (classes, unscanned) =
        UnscannedFiles::of(earlier.iter().fold(classes, |classes, link| classes.after(&link.run)));
    let (jdk, providers) = (Jdk::default(), services::declared(jvm));
    let starts = entries::starts(simulation, &classes);
    let has_entries = !starts.is_empty()
        || !options.entries.is_empty()
        || simulation.setup.recording.is_some()
        || !simulation.setup.own_code.is_empty();
    let scanner = Scanner { classes: &classes, jdk: &jdk, providers: &providers, has_entries };
    let progress = options.progress.unwrap_or(&drop);
    let scans = scanner.scan_all(simulation.contested(), &unscanned, earlier.as_ref(), progress);
    let mut given: Vec<_> = starts.iter().flat_map(|start| start.nodes(&classes)).collect();
    for entry in options.entries {
        given.extend(entries::named(&classes, &scans, entry)?);
    }
    let loaded = recorded::loaded(simulation, &classes);
    let mut graph = Graph::new(&classes, &jdk, &scans);
    let (own, table) = (
        OwnCode::of(simulation, &classes, &scans, &starts),
        options.starting_points.unwrap_or(StartingPoints::built_in()),
    );
    let entries = || {
        vec![
            (EntryKind::Frame, entries::of_frames(&classes, &scans, frames)),
            (EntryKind::Given, given),
            (EntryKind::Reflection, entries::by_reflection(simulation, &graph, &own, table)),
            (EntryKind::Implied, entries::implied(&graph, &own, table, &providers)),
            (EntryKind::Recorded, recorded::starting_points(&classes, &loaded)),
        ]
    };
    let entries = has_entries.then(entries).unwrap_or_default();
    graph.dispatch = Dispatch::from(&graph, entries.iter().flat_map(|(_, nodes)| nodes).copied().collect());
    let cx = Context::new(simulation, &classes);
    let lookups = Lookups::new(&cx, &graph, &own, table, &providers, has_entries);
    let start = starts.last().filter(|_| !simulation.launch.has_code_before_main());
    let certain = || start.map(|&start| certain::faults(&graph, start)).unwrap_or_default();
    let others = || {
        let in_code =
            scans.sorted(&classes, |one| !one.sites.is_empty()).into_iter().flat_map(|one| &one.sites);
        let sites = graph.dispatch.failures.iter().chain(in_code).chain(&scans.undefinable).cloned();
        let sites = Vec::from_iter(sites.chain(lookups.failures()));
        let reached = sites.iter().filter(|site| site.node.is_some_and(|node| graph.reaches(node)));
        let kinds = reached.fold(ThrowableKinds::default(), |kinds, site| kinds.with(site.kind()));
        let paths = has_entries.then(|| Paths::of(&graph, &entries, kinds));
        let ranked: Vec<_> =
            sites.into_par_iter().map(|site| reach::rank(paths.as_ref(), &graph, site)).collect();
        (ranked, paths)
    };
    let (mut faults, (ranked, paths)) = rayon::join(certain, others);
    faults.extend(ranked);
    needs::weigh(&cx, &own, &mut faults);
    recorded::weigh(&cx, &loaded, &mut faults);
    let faults = likeliest_first(faults);
    cx.learn_from(&faults);
    let conclusion =
        conclude(&Analysis { cx: &cx, faults, lookups, graph: &graph, own: &own, paths: paths.as_ref() });
    if let Some(cache) = options.cache {
        cache.keep(classes, scans, has_entries);
    }
    Ok(conclusion)
}

/// Orders faults by reach, by how surely their way starts and by its length, and keeps one of a kind for each method.
fn likeliest_first(mut faults: Vec<RankedError>) -> Vec<RankedError> {
    faults.sort_by_cached_key(|one| {
        let steps = if one.reach == Reach::Certain { 0 } else { one.chain.len().wrapping_sub(1) };
        (
            one.reach,
            one.is_only_declared,
            one.in_run,
            one.site.from.is_none(),
            one.start.max(EntryKind::Reflection),
            steps,
        )
    });
    let (mut seen, all) = (HashSet::with_capacity(faults.len()), faults.iter());
    let is_first = all.map(move |RankedError { site, .. }| {
        let LinkError { class, throwable, .. } = &*site.fault;
        seen.insert((site.from, site.method, class, throwable.exception, &throwable.message))
    });
    let mut is_first = is_first.collect::<Vec<_>>().into_iter();
    faults.retain(|_| is_first.next() == Some(true));
    faults
}
