//! References resolved through the loaders, and which of them a run reaches.
//!
//! Every class is loaded and scanned once (`survey`, `scan`), its constants resolved as the JVM would
//! (`resolver`, `lookup`). The calls that the scans keep say what a run can reach (`graph`, `reach`), and
//! interpreting `main` says what it must (`certain`). Faults are then grouped by cause (`findings`).

mod broken;
mod catching;
mod certain;
pub mod code;
mod entries;
pub(crate) mod findings;
mod frame;
mod graph;
mod hierarchy;
mod jdk;
mod lookup;
mod names;
mod reach;
mod resolver;
mod scan;
mod services;
mod survey;

use hashbrown::HashSet;

use crate::check;
pub use crate::finding::Reach;
use crate::finding::policy::Policy;
use crate::finding::report::Report;
use crate::finding::{Finding, settle};
use crate::simulation::Simulation;
pub(crate) use broken::{Break, CLOSED, MISCONFIGURED};
pub use broken::{Breakage, BrokenReference, broken_references};
use catching::Kinds;
pub use entries::UnknownEntry;
use findings::Context;
use graph::Graph;
use reach::Paths;
pub(crate) use reach::Reached;
pub(crate) use scan::Site;
use scan::{Scanned, Scanner};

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
    /// Called after each class, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// The process ends with this answer, so freeing what it took is left to the system.
    pub is_last: bool,
}

/// What linking a launch finds.
#[derive(Clone, Debug, Default)]
pub struct Linkage {
    /// Worst first, each with `exception`, `class` and `reach` among its details.
    pub findings: Vec<Finding>,
    /// The runtime's modules that the code needs, less those that the others bring, as jlink takes them.
    pub jdk_modules: Vec<String>,
    /// How many classes were scanned.
    pub classes: usize,
}

/// All faults of a launch, ranked and not yet grouped.
pub(crate) struct Analysis<'a, 'j> {
    pub cx: Context<'a, 'j>,
    pub faults: Vec<Reached>,
    scanned: &'a [Scanned],
    graph: &'a Graph<'a, 'j>,
    /// None where there is no starting point.
    paths: Option<Paths>,
}

/// The linkage errors that a launch can meet. One that does not start has the errors of `check` too.
pub fn link(simulation: &Simulation, options: Options<'_>) -> Result<Linkage, UnknownEntry> {
    link_beside(simulation, options, &check::findings(simulation))
}

/// `checked` are the findings of `check` on this launch.
fn link_beside(
    simulation: &Simulation,
    options: Options<'_>,
    checked: &[Finding],
) -> Result<Linkage, UnknownEntry> {
    if !simulation.boots() {
        return Ok(Linkage {
            findings: findings::of_start(simulation, checked, Vec::new()),
            ..Linkage::default()
        });
    }
    analyse(simulation, options, |analysis| {
        let mut found = analysis.cx.grouped(&analysis.faults);
        let jdk_modules = findings::jdk_modules(simulation.jvm(), analysis.scanned, &found);
        found.extend(findings::remarks(analysis));
        found.extend(findings::also_of_check(checked, &found));
        let mut found = findings::of_start(simulation, checked, found);
        if analysis.scanned.is_empty() && analysis.faults.is_empty() && simulation.runs() {
            found.push(findings::nothing_to_link());
        }
        Linkage { findings: settle(found), jdk_modules, classes: analysis.scanned.len() }
    })
}

/// The whole answer of `link`, with one command line that has the fixes of `check` too, and has been linked.
pub fn report<'s>(
    simulation: &'s Simulation,
    options: Options<'_>,
    policy: &Policy,
) -> Result<Report<'s>, UnknownEntry> {
    let both = |launch: &Simulation, options| -> Result<_, UnknownEntry> {
        let checked = check::findings(launch);
        let linkage = link_beside(launch, options, &checked)?;
        let all = policy.applied(launch, settle([&linkage.findings[..], &checked].concat()));
        Ok((linkage, all))
    };
    let (linkage, all) = both(simulation, options)?;
    // A line that loses a starting point is no better than the one it came from.
    let again = |attempt: &Simulation| {
        both(attempt, Options { is_last: false, ..options }).map_or_else(|_| all.clone(), |(_, found)| found)
    };
    let fixed = check::fixing::mend(simulation, &all, &again);
    let mut report = Report::with_fixed(simulation, linkage.findings, policy, fixed);
    report.details.insert("classes".into(), linkage.classes.into());
    report.details.insert("jdk_modules".into(), linkage.jdk_modules.into());
    Ok(report)
}

pub(crate) fn analyse<R>(
    simulation: &Simulation,
    options: Options<'_>,
    conclude: impl FnOnce(&Analysis<'_, '_>) -> R,
) -> Result<R, UnknownEntry> {
    let jvm = simulation.jvm();
    let (jdk, providers, (classes, backlog)) =
        (jdk::Jdk::of(jvm), services::declared(jvm), survey::recording(jvm));
    let starts = entries::starts(simulation, &classes);
    let has_entries = !starts.is_empty() || !options.entries.is_empty();
    let scanner = Scanner { classes: &classes, jdk: &jdk, providers: &providers, has_entries };
    let survey = scanner.survey(simulation.contested(), &backlog, options.progress.unwrap_or(&drop));
    let mut given: Vec<_> = starts.iter().flat_map(|start| start.nodes(&classes)).collect();
    for entry in options.entries {
        given.extend(entries::named(&classes, &survey.scanned, entry)?);
    }
    let mut graph = Graph::new(&classes, &jdk, &survey.scanned);
    let entries = if has_entries {
        vec![given, entries::implied(&graph, &survey.scanned, &providers)]
    } else {
        Vec::new()
    };
    let in_dispatch = graph.dispatch_from(&entries.concat());
    let paths = has_entries.then(|| Paths::of(&graph, &entries, Kinds::default(), &mut Default::default()));
    let is_predictable = !simulation.launch.has_code_before_main();
    let mut faults = starts
        .last()
        .filter(|_| is_predictable)
        .map(|&start| certain::faults(&graph, start))
        .unwrap_or_default();
    let sites = survey.scanned.iter().flat_map(|scanned| &scanned.sites).chain(&survey.undefinable).cloned();
    faults.extend(reach::rank(
        &graph,
        &entries,
        paths.as_ref(),
        in_dispatch.into_iter().chain(sites).collect(),
    ));
    let faults = surest_first(faults);
    let cx = Context::new(simulation, &classes, &jdk);
    let conclusion = conclude(&Analysis { cx, faults, scanned: &survey.scanned, graph: &graph, paths });
    if options.is_last {
        std::mem::forget((survey, classes));
    }
    Ok(conclusion)
}

/// Orders faults by reach and then by the length of the way there, and keeps one of a kind for each method.
fn surest_first(mut faults: Vec<Reached>) -> Vec<Reached> {
    faults.sort_by_cached_key(|one| {
        let steps = if one.reach == Reach::Certain { 0 } else { one.chain.len().wrapping_sub(1) };
        (one.reach, one.site.from.is_none(), steps)
    });
    let (mut seen, all) = (HashSet::with_capacity(faults.len()), faults.iter());
    let is_first = all.map(move |Reached { site, .. }| {
        let Break { class, throwable, .. } = &*site.fault;
        seen.insert((site.from, site.method, class, throwable.exception, &throwable.message))
    });
    let mut is_first = is_first.collect::<Vec<_>>().into_iter();
    faults.retain(|_| is_first.next() == Some(true));
    faults
}
