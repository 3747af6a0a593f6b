//! The few methods in which a probe or a failure can decide what runs, found from the scans alone.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::graph::Graph;
use crate::analysis::link::scan::{ClassScan, Edge, Node, Part};

/// It has a reference that fails, or calls what has.
pub const FAILS: u8 = 1;
/// It loads a class by a name that it may be given, or calls what does.
pub const LOADS_BY_NAME: u8 = 2;
/// What it gives can be the answer of a probe. Of a class's initialisation: so can its fields.
pub const PROBES: u8 = 4;
/// It may never return, or calls what exits.
pub const MAY_NEVER_RETURN: u8 = 8;
/// What runs in it can depend on any of these.
const IS_WORTH_EVALUATING: u8 = 16;
/// Its class has a static initialiser or a constructor that fails.
const MAY_HAVE_NO_INSTANCES: u8 = 32;

/// In each round, these marks pass from a method to its callers.
const ROUNDS: [u8; 3] =
    [FAILS | LOADS_BY_NAME | PROBES | MAY_NEVER_RETURN, FAILS | LOADS_BY_NAME | PROBES, PROBES];

/// The marks of each node, by its number.
pub struct Marks(Vec<u8>);

/// Each round asks of millions of edges whether they lead to a changed node. A set this small stays in the
/// processor's cache, and answers for nearly all.
const SLOTS: usize = 1 << 20;

#[inline]
fn slot(node: Node) -> usize {
    node.class.index().wrapping_mul(2_654_435_761).wrapping_add(node.number as usize) % SLOTS
}

fn if_so(holds: bool, marks: u8) -> u8 {
    if holds { marks } else { 0 }
}

impl Marks {
    pub fn of(graph: &Graph<'_, '_>) -> Self {
        let mut marks = Self(vec![0; graph.size()]);
        let mut changed = marks.add(graph, graph.scans.unordered().flat_map_iter(own_marks).collect());
        for passed in ROUNDS {
            let of_callers = graph.scans.unordered().flat_map_iter(|one| {
                let edges =
                    one.edges_to(|to| changed.contains(slot(to)) && marks.at(graph, to) & passed != 0);
                let marked = edges.map(|(index, edge)| {
                    (Part::Method(index).of(one.id), marks.of_caller(graph, one, index, edge, passed))
                });
                marked.filter(|&(node, new)| new & !marks.at(graph, node) != 0)
            });
            changed = marks.add(graph, of_callers.collect());
        }
        let testing = graph.scans.unordered().flat_map_iter(|one| {
            let decided =
                one.conditions.iter().filter(|condition| marks.may_answer_probe(graph, condition.asks));
            decided.map(|condition| (Part::Method(condition.method).of(one.id), IS_WORTH_EVALUATING))
        });
        marks.add(graph, testing.collect());
        marks
    }

    /// Gives the slots of the nodes whose marks have changed.
    fn add(&mut self, graph: &Graph<'_, '_>, all: Vec<(Node, u8)>) -> FixedBitSet {
        let mut changed = FixedBitSet::with_capacity(SLOTS);
        for (node, marks) in all {
            changed.insert(slot(node));
            self.0[graph.number(node)] |= marks;
            let initializes = match node.part() {
                Part::Method(index) => {
                    graph.classes.get(node.class).methods.rows()[usize::from(index)].is_initializer()
                }
                _ => true,
            };
            if initializes {
                changed.extend([Part::Init, Part::Instance].map(|part| slot(part.of(node.class))));
                let is_constructor = matches!(node.part(), Part::Method(index) if graph.initializer(node.class) != Some(index));
                self.0[graph.number(Part::Init.of(node.class))] |=
                    marks & (PROBES | if_so(!is_constructor, FAILS));
                self.0[graph.number(Part::Instance.of(node.class))] |=
                    if_so(marks & FAILS != 0, MAY_HAVE_NO_INSTANCES | FAILS);
            }
        }
        changed
    }

    fn of_caller(&self, graph: &Graph<'_, '_>, caller: &ClassScan, index: u16, edge: Edge, passed: u8) -> u8 {
        let (callee, method) = (self.at(graph, edge.to) & passed, caller.methods[usize::from(index)]);
        let catches =
            |mark, exception| callee & mark != 0 && edge.guards.meets(ThrowableKinds::of(exception));
        let probes = catches(FAILS, "NoClassDefFoundError")
            || catches(FAILS, "NoSuchMethodError")
            || catches(LOADS_BY_NAME, "ClassNotFoundException");
        // To initialise a class is not to ask it.
        let inherited = if matches!(edge.to.part(), Part::Method(_)) { callee } else { callee & FAILS };
        inherited
            | if_so(probes, PROBES | IS_WORTH_EVALUATING)
            | if_so(method.has_guards && callee & MAY_NEVER_RETURN != 0, IS_WORTH_EVALUATING)
    }

    #[inline]
    pub fn at(&self, graph: &Graph<'_, '_>, node: Node) -> u8 {
        self.0[graph.number(node)]
    }

    /// Whether a method probes, or can give a field that its class has set by a probe.
    #[inline]
    pub fn may_answer_probe(&self, graph: &Graph<'_, '_>, node: Node) -> bool {
        (self.at(graph, node) | self.at(graph, Part::Init.of(node.class))) & PROBES != 0
    }

    #[inline]
    pub fn is_worth_evaluating(&self, graph: &Graph<'_, '_>, node: Node) -> bool {
        let mark = if node.part() == Part::Instance { MAY_HAVE_NO_INSTANCES } else { IS_WORTH_EVALUATING };
        self.at(graph, node) & mark != 0
    }
}

fn own_marks(one: &ClassScan) -> impl Iterator<Item = (Node, u8)> {
    let of_methods = one.methods.iter().enumerate().map(|(index, method)| {
        let marks = if_so(method.probes, PROBES | IS_WORTH_EVALUATING)
            | if_so(method.loads_by_name, LOADS_BY_NAME)
            | if_so(method.may_never_return, MAY_NEVER_RETURN);
        (Part::Method(index as u16).of(one.id), marks)
    });
    let failing = one.sites.iter().filter_map(|site| site.node);
    let failing = failing.map(|node| (node, FAILS | if_so(node.part() != Part::Link, IS_WORTH_EVALUATING)));
    of_methods.filter(|&(_, marks)| marks != 0).chain(failing)
}
