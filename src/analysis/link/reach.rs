//! Whether a run gets to each fault, and the shortest chain of calls that leads there.

use std::sync::Arc;

use super::catching::ThrowableKinds;
use super::graph::{EntryKind, Graph, Paths};
use super::needs::Need;
use super::recorded::InRun;
use super::scan::{ErrorSite, Node};
use crate::finding::Reach;

/// A fault, with how a run gets there.
#[derive(Clone, Debug)]
pub(crate) struct RankedError {
    pub site: ErrorSite,
    pub reach: Reach,
    /// From a starting point to the fault.
    pub chain: Vec<Node>,
    pub start: EntryKind,
    pub in_run: InRun,
    /// For an absent library: whether the jar that uses it can do without it.
    pub need: Option<Arc<Need>>,
    /// Whether it is possible only by that, with no unguarded call followed to it.
    pub is_only_declared: bool,
}

impl RankedError {
    pub fn new(site: ErrorSite, reach: Reach, chain: Vec<Node>) -> Self {
        Self {
            site,
            reach,
            chain,
            start: EntryKind::default(),
            in_run: InRun::Not,
            need: None,
            is_only_declared: false,
        }
    }
}

/// Ranks a fault that is not certain. `paths` is none where there is no starting point.
pub(super) fn rank(paths: Option<&Paths<'_, '_, '_>>, graph: &Graph<'_, '_>, site: ErrorSite) -> RankedError {
    let kind = site.kind();
    let guarded = match site.node.and_then(|node| graph.dispatch.flow(graph, node)) {
        Some(flow) => !flow.runs(site.offset) || flow.guards_at(site.offset).meets(kind),
        None => site.guarded,
    };
    let reached = paths.zip(site.node).filter(|&(_, node)| graph.reaches(node));
    let way = |kind| reached.and_then(|(paths, node)| paths.chain(node, kind));
    let unguarded = (!guarded).then(|| way(kind)).flatten();
    let reach = match reached {
        _ if guarded => Reach::Guarded,
        Some(_) if unguarded.is_none() => Reach::Guarded,
        None if paths.is_some() => Reach::Unreached,
        _ => Reach::Possible,
    };
    let (start, chain) = unguarded.or_else(|| way(ThrowableKinds::UNSTOPPED)).unwrap_or_default();
    RankedError { start, ..RankedError::new(ErrorSite { guarded, ..site }, reach, chain) }
}
