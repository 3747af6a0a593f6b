//! The code that runs only by the answer of a probe for a class or member.

use bootlayer_modules::define::ClassId;
use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::Graph;
use crate::analysis::link::scan::{ClassScan, Condition, Node, Part};

/// How many calls may lie between a tested answer and the probe that gave it.
const PROBE_DEPTH: u8 = 2;

/// For each method that has any, the conditions that test the answer of a probe.
pub struct Probes(HashMap<Node, Vec<Condition>>);

/// Some methods, which are quick to tell from the many in other classes.
struct Methods {
    classes: FixedBitSet,
    nodes: HashSet<Node>,
}

impl Methods {
    fn extend(&mut self, nodes: Vec<Node>) {
        self.classes.extend(nodes.iter().map(|node| node.class.index()));
        self.nodes.extend(nodes);
    }

    #[inline]
    fn has_some_of(&self, class: ClassId) -> bool {
        self.classes.contains(class.index())
    }

    #[inline]
    fn has(&self, node: Node) -> bool {
        self.has_some_of(node.class) && matches!(node.part(), Part::Method(_)) && self.nodes.contains(&node)
    }
}

impl Probes {
    pub fn of(graph: &Graph<'_, '_>) -> Self {
        let mut probing =
            Methods { classes: FixedBitSet::with_capacity(graph.class_count()), nodes: HashSet::new() };
        let direct = graph.scans.unordered().filter(|one| one.probes).flat_map_iter(|one| {
            let methods = (0..).zip(&one.methods).filter(|(_, method)| method.probes);
            methods.map(|(index, _): (u32, _)| Part::Method(index as u16).of(one.id))
        });
        probing.extend(direct.collect());
        for _ in 0..PROBE_DEPTH {
            let callers = graph.scans.unordered().flat_map_iter(|one| {
                one.callers_of(|to| probing.has(to)).map(|index| Part::Method(index).of(one.id))
            });
            probing.extend(callers.collect());
        }
        let answers_probe = |asked: Node| {
            let methods = &graph.classes.get(asked.class).methods;
            let is_set_by_probe = || {
                let mut all = graph.classes.methods_of(asked.class);
                all.any(|(method, row)| row.is_initializer() && probing.has(Node::body(method)))
            };
            match asked.part() {
                Part::Method(index) => {
                    probing.has(asked) || is_set_by_probe() && methods.get(index.into()).descriptor == "()Z"
                }
                _ => is_set_by_probe(),
            }
        };
        let in_class = |one: &ClassScan| {
            let asking = one.conditions.iter().filter(|condition| probing.has_some_of(condition.asks.class));
            let probed = asking.filter(|condition| answers_probe(condition.asks));
            probed
                .map(|&condition| (Part::Method(condition.method).of(one.id), condition))
                .collect::<Vec<_>>()
        };
        let mut by_method = HashMap::<Node, Vec<Condition>>::new();
        for (method, condition) in graph.scans.unordered().flat_map_iter(in_class).collect::<Vec<_>>() {
            by_method.entry(method).or_default().push(condition);
        }
        Self(by_method)
    }

    /// Whether the instruction at an offset of this node runs only by the answer of a probe.
    pub fn in_node(&self, node: Node) -> impl Fn(u16) -> bool {
        let conditions = self.0.get(&node).map_or(&[][..], Vec::as_slice);
        move |offset| conditions.iter().any(|condition| (condition.from..condition.until).contains(&offset))
    }
}
