//! Whether a run gets to each fault, and the shortest chain of calls that leads there.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::catching::ThrowableKinds;
use super::graph::{Graph, Reachable};
use super::needs::Need;
use super::scan::{ErrorSite, Node};
use crate::finding::Reach;

/// A fault, with how a run gets there.
#[derive(Clone, Debug)]
pub(crate) struct RankedError {
    pub site: ErrorSite,
    pub reach: Reach,
    /// From a starting point to the fault.
    pub chain: Vec<Node>,
    /// For an absent library: whether the jar that uses it can do without it.
    pub need: Option<Arc<Need>>,
    /// Whether it is possible only by that, with no unguarded call followed to it.
    pub is_only_declared: bool,
}

impl RankedError {
    pub fn new(site: ErrorSite, reach: Reach, chain: Vec<Node>) -> Self {
        Self { site, reach, chain, need: None, is_only_declared: false }
    }
}

/// Ranks faults that are not certain. `reachable` is none where there is no starting point.
pub(super) fn rank(
    reachable: Option<&Reachable<'_, '_, '_>>,
    graph: &Graph<'_, '_>,
    sites: Vec<ErrorSite>,
) -> Vec<RankedError> {
    let reached_node =
        |site: &ErrorSite| site.node.filter(|&node| reachable.is_some_and(|all| all.has(node)));
    let rank = |site: ErrorSite| {
        let is_guarded = match site.node.and_then(|node| graph.dispatch.flow(graph, node)) {
            Some(flow) => {
                !flow.runs(site.offset)
                    || flow.guards_at(site.offset).meets(ThrowableKinds::thrown_by(&site.fault))
            }
            None => site.guarded,
        };
        let reach = match (is_guarded, reached_node(&site).is_some() || reachable.is_none()) {
            (true, _) => Reach::Guarded,
            (false, true) => Reach::Possible,
            (false, false) => Reach::Unreached,
        };
        RankedError::new(ErrorSite { guarded: is_guarded, ..site }, reach, Vec::new())
    };
    let mut ranked: Vec<RankedError> = sites.into_iter().map(rank).collect();
    let Some(reachable) = reachable else { return ranked };
    // One search takes no heed of guards. The others are one for each kind of error that is still possible.
    let mut searches = BTreeMap::<ThrowableKinds, Vec<(usize, Node)>>::new();
    for (position, one) in ranked.iter().enumerate() {
        let Some(node) = reached_node(&one.site) else { continue };
        let own = (one.reach == Reach::Possible).then(|| ThrowableKinds::thrown_by(&one.site.fault));
        own.into_iter()
            .chain([ThrowableKinds::default()])
            .for_each(|kinds| searches.entry(kinds).or_default().push((position, node)));
    }
    let search = |(kinds, targets): (ThrowableKinds, Vec<(usize, Node)>)| {
        let paths = reachable.paths(kinds);
        targets.into_iter().map(move |(position, node)| (position, paths.chain(node)))
    };
    for (position, chain) in searches.into_par_iter().flat_map_iter(search).collect::<Vec<_>>() {
        match chain {
            Some(chain) => ranked[position].chain = chain,
            None => ranked[position].reach = Reach::Guarded,
        }
    }
    ranked
}
