//! Who reads whom, and the cycles that forbid an answer.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::DfsPostOrder;

use super::{Configuration, Module, ModuleId};
use crate::fault::Fault;
use crate::release::Release;

/// Sets of modules that automatic modules bring along.
struct Automatic {
    own: FixedBitSet,
    visible: FixedBitSet,
    everything: FixedBitSet,
}

pub(super) fn connect(configuration: &mut Configuration, release: Release, faults: &mut Vec<Fault>) {
    let dependences = Dependences::of(configuration);
    for node in configuration.graph.node_indices() {
        for &(target, _) in dependences.from(node) {
            if let Some(target) = configuration.node(target) {
                configuration.graph.add_edge(node, target, ());
            }
        }
    }
    let automatic = Automatic::of(configuration);
    let mut has_cycle = false;
    let mut walk = DfsPostOrder::empty(&configuration.graph);
    for start in configuration.graph.node_indices() {
        walk.move_to(start);
        while let Some(node) = walk.next(&configuration.graph) {
            has_cycle |= configuration
                .graph
                .neighbors(node)
                .any(|target| configuration.graph[target].reads.is_empty());
            let (reads, implies) =
                read(configuration, node, dependences.from(node), automatic.as_ref(), release);
            let module = &mut configuration.graph[node];
            (module.reads, module.implies) = (reads, implies);
        }
    }
    if has_cycle {
        faults.extend(cycles(configuration));
    }
}

/// Each module's `requires` that found a module, with whether it is transitive, in one list.
struct Dependences {
    targets: Vec<(ModuleId, bool)>,
    starts: Vec<usize>,
}

impl Dependences {
    fn of(configuration: &Configuration) -> Self {
        let mut targets = Vec::with_capacity(4 * configuration.graph.node_count());
        let mut starts = Vec::with_capacity(configuration.graph.node_count() + 1);
        for module in configuration.modules() {
            starts.push(targets.len());
            let requires = module.descriptor().requires.iter();
            targets
                .extend(requires.filter_map(|one| Some((configuration.find(&one.name)?.id, one.transitive))));
        }
        starts.push(targets.len());
        Self { targets, starts }
    }

    fn from(&self, node: NodeIndex) -> &[(ModuleId, bool)] {
        &self.targets[self.starts[node.index()]..self.starts[node.index() + 1]]
    }
}

impl Automatic {
    /// None where this configuration has no automatic module.
    fn of(configuration: &Configuration) -> Option<Self> {
        let is_automatic = |module: &&Module| module.descriptor().is_automatic();
        let bit = |module: &Module| module.id.0 as usize;
        configuration.modules().find(is_automatic)?;
        let visible = || configuration.modules().chain(configuration.inherited());
        Some(Self {
            own: configuration.modules().filter(is_automatic).map(bit).collect(),
            visible: visible().filter(is_automatic).map(bit).collect(),
            everything: visible().map(bit).collect(),
        })
    }
}

/// What a module reads and what reading it implies, given the same of its dependences.
fn read(
    configuration: &Configuration,
    node: NodeIndex,
    dependences: &[(ModuleId, bool)],
    automatic: Option<&Automatic>,
    release: Release,
) -> (FixedBitSet, FixedBitSet) {
    let module = &configuration.graph[node];
    let mut reads = FixedBitSet::with_capacity(configuration.end_id() as usize);
    let mut implies = FixedBitSet::new();
    for &(id, transitive) in dependences {
        let Some(target) = configuration.get(id) else { continue };
        for set in [Some(&mut reads), transitive.then_some(&mut implies)].into_iter().flatten() {
            set.grow_and_insert(id.0 as usize);
            set.union_with(&target.implies);
        }
        let is_inherited = configuration.node(id).is_none();
        if is_inherited
            && target.descriptor().is_automatic()
            && release.implies_automatic_modules_of_parents()
        {
            let others = target.read_modules().filter_map(|other| configuration.get(other));
            reads.extend(
                others.filter(|other| other.descriptor().is_automatic()).map(|other| other.id.0 as usize),
            );
        }
    }
    match automatic {
        Some(automatic) if module.descriptor().is_automatic() => reads.union_with(&automatic.everything),
        Some(automatic) if !reads.is_disjoint(&automatic.own) => reads.union_with(&automatic.visible),
        _ => {}
    }
    reads.remove(module.id.0 as usize);
    (reads, implies)
}

/// One shortest cycle for each knot of modules that require one another.
fn cycles(configuration: &Configuration) -> Vec<Fault> {
    let mut knots = kosaraju_scc(&configuration.graph);
    knots.retain(|knot| knot.len() > 1);
    knots.iter_mut().for_each(|knot| knot.sort_unstable());
    knots.sort_unstable();
    let reference = |node: NodeIndex| configuration.graph[node].reference.clone();
    let cycle =
        |knot: &Vec<NodeIndex>| shortest_cycle(configuration, knot).into_iter().map(reference).collect();
    knots.iter().map(cycle).map(Fault::Cycle).collect()
}

fn shortest_cycle(configuration: &Configuration, knot: &[NodeIndex]) -> Vec<NodeIndex> {
    let (start, members) = (knot[0], knot.iter().collect::<HashSet<_>>());
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for next in configuration.graph.neighbors(node).filter(|next| members.contains(next)) {
            if next == start {
                let mut cycle: Vec<_> =
                    std::iter::successors(Some(node), |at| came_from.get(at).copied()).collect();
                cycle.reverse();
                return cycle;
            }
            if came_from.try_insert(next, node).is_ok() {
                queue.push_back(next);
            }
        }
    }
    knot.to_vec()
}
