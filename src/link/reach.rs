//! Whether a run gets to each fault, and the shortest chain of calls that leads there.

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::catching::Kinds;
use super::graph::Graph;
use super::scan::{Node, Site};
use crate::finding::Reach;

/// A fault, with how a run gets there.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    pub site: Site,
    pub reach: Reach,
    /// From a starting point to the fault.
    pub chain: Vec<Node>,
}

/// For each node that is reached, the one before it. A starting point is its own.
pub(super) struct Paths(Vec<Option<Node>>);

impl Paths {
    /// The shortest ways from the first group of entries, then from the next, on which nothing guards against `kinds`.
    pub fn of(
        graph: &Graph<'_, '_>,
        entries: &[Vec<Node>],
        kinds: Kinds,
        probes: &mut HashMap<Node, bool>,
    ) -> Self {
        let mut before = vec![None; graph.size()];
        for group in entries {
            let mut queue: VecDeque<Node> =
                group.iter().copied().filter(|&entry| before[graph.number(entry)].is_none()).collect();
            queue.iter().for_each(|&entry| before[graph.number(entry)] = Some(entry));
            while let Some(node) = queue.pop_front() {
                graph.steps(node, |to, offset, guards| {
                    let slot = &mut before[graph.number(to)];
                    let mut is_probed = || {
                        kinds != Kinds::default()
                            && offset.is_some_and(|offset| graph.is_behind_probe(node, offset, probes))
                    };
                    if slot.is_none() && !guards.meets(kinds) && !is_probed() {
                        *slot = Some(node);
                        queue.push_back(to);
                    }
                });
            }
        }
        Self(before)
    }

    pub fn has(&self, graph: &Graph<'_, '_>, node: Node) -> bool {
        self.0[graph.number(node)].is_some()
    }

    fn chain(&self, graph: &Graph<'_, '_>, to: Node) -> Vec<Node> {
        let before = |&node: &Node| self.0[graph.number(node)].filter(|&before| before != node);
        let mut chain: Vec<Node> = std::iter::successors(Some(to), before).collect();
        chain.reverse();
        chain
    }
}

/// Ranks faults that are not certain. `all` is none where there is no starting point.
pub(super) fn rank(
    graph: &Graph<'_, '_>,
    entries: &[Vec<Node>],
    all: Option<&Paths>,
    sites: Vec<Site>,
) -> Vec<Reached> {
    let mut probes = HashMap::new();
    let rank = |site: Site| {
        let node = site.node.filter(|&node| all.is_some_and(|paths| paths.has(graph, node)));
        let is_guarded = site.guarded
            || site.node.is_some_and(|node| graph.is_behind_probe(node, site.offset, &mut probes));
        let reach = match (is_guarded, node.is_some() || all.is_none()) {
            (true, _) => Reach::Guarded,
            (false, true) => Reach::Possible,
            (false, false) => Reach::Unreached,
        };
        Reached {
            chain: node.zip(all).map(|(node, paths)| paths.chain(graph, node)).unwrap_or_default(),
            site,
            reach,
        }
    };
    let mut ranked: Vec<Reached> = sites.into_iter().map(rank).collect();
    let mut by_kind: HashMap<Kinds, Vec<&mut Reached>> = HashMap::new();
    for one in ranked.iter_mut().filter(|one| one.reach == Reach::Possible && !one.chain.is_empty()) {
        by_kind.entry(one.site.fault.kind()).or_default().push(one);
    }
    for (kinds, group) in by_kind {
        let open = Paths::of(graph, entries, kinds, &mut probes);
        for one in group {
            match one.site.node.filter(|&node| open.has(graph, node)) {
                Some(node) => one.chain = open.chain(graph, node),
                None => one.reach = Reach::Guarded,
            }
        }
    }
    ranked
}
