//! The reached part of the call graph as flat arrays, and the shortest ways through it.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::Graph;
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::scan::Node;

/// How many classes one task flattens.
const CLASSES_PER_TASK: usize = 1024;
/// A handler for everything that lies more steps than this from a fault reports it, and does not stand in for it.
const REACH_OF_A_CATCH_ALL: u8 = 6;
const WORD: usize = usize::BITS as usize;

/// The nodes that runs get to. Each has a position here: the count of those with lower numbers.
pub struct Reachable<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    /// The position of the first node in each word of the set of reached nodes.
    ranks: Vec<u32>,
    nodes: Vec<Node>,
    /// Where the steps from each node start, and then where the last one's end.
    starts: Vec<u32>,
    steps: Vec<Step>,
    /// Ways are sought from the first group, then from the next.
    entries: Vec<Vec<u32>>,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Step {
    to: u32,
    guards: ThrowableKinds,
}

/// For each node that a search got to, the position of the one before it. A starting point is its own.
pub struct Paths<'r, 'g, 'a, 'j> {
    within: &'r Reachable<'g, 'a, 'j>,
    is_seen: FixedBitSet,
    is_near_catch: FixedBitSet,
    before: Vec<u32>,
}

impl<'g, 'a, 'j> Reachable<'g, 'a, 'j> {
    /// `entries` are those from which the graph's dispatch was worked out.
    pub fn of(graph: &'g Graph<'a, 'j>, entries: &[Vec<Node>]) -> Self {
        let rank = |count: &mut u32, word: &usize| Some(std::mem::replace(count, *count + word.count_ones()));
        let ranks = graph.dispatch.reached.as_slice().iter().scan(0, rank).collect();
        let mut all =
            Self { graph, ranks, nodes: Vec::new(), starts: vec![0], steps: Vec::new(), entries: Vec::new() };
        let tasks = (0..graph.class_count()).into_par_iter().step_by(CLASSES_PER_TASK);
        let parts: Vec<_> = tasks.map(|first| all.flatten(first)).collect();
        all.steps.reserve_exact(parts.iter().map(|(_, steps)| steps.len()).sum());
        for (nodes, steps) in parts {
            all.nodes.extend(nodes.iter().map(|(node, _)| node));
            all.starts.extend(nodes.iter().map(|(_, end)| all.steps.len() as u32 + end));
            all.steps.extend(steps);
        }
        all.entries =
            entries.iter().map(|group| group.iter().map(|&node| all.position(node)).collect()).collect();
        all
    }

    /// The reached nodes of some classes, each with the end of its steps.
    fn flatten(&self, first_class: usize) -> (Vec<(Node, u32)>, Vec<Step>) {
        let (graph, mut nodes, mut steps) = (self.graph, Vec::new(), Vec::new());
        // A method often calls the same thing again. After an unguarded step there, another is of no use to any search.
        let (mut class, mut unguarded) = (first_class, [(usize::MAX, 0); 256]);
        let [start, end] =
            [class, graph.class_count().min(class + CLASSES_PER_TASK)].map(|at| graph.starts[at] as usize);
        for number in (start..end).filter(|&number| graph.dispatch.reached.contains(number)) {
            class += graph.starts[class + 1..].iter().take_while(|&&next| next as usize <= number).count();
            let id = graph.classes.id_at(class).expect("the graph numbers only classes that are defined");
            let node = Node { class: id, number: number as u32 - graph.starts[class] };
            graph.steps(node, |to, is_taken, guards| {
                let guards = if is_taken && self.runs(to) { guards } else { ThrowableKinds::BARRED };
                let to = self.position(to);
                let last = &mut unguarded[to as usize % 256];
                if *last != (number, to) {
                    steps.push(Step { to, guards });
                    if guards == ThrowableKinds::default() {
                        *last = (number, to);
                    }
                }
            });
            nodes.push((node, steps.len() as u32));
        }
        (nodes, steps)
    }

    /// Whether a run gets there with the answers that its probes have in this launch.
    #[inline]
    pub fn runs(&self, node: Node) -> bool {
        self.graph.dispatch.running.contains(self.graph.number(node))
    }

    pub fn has(&self, node: Node) -> bool {
        self.graph.dispatch.reached.contains(self.graph.number(node))
    }

    #[inline]
    fn position(&self, node: Node) -> u32 {
        let number = self.graph.number(node);
        let below = self.graph.dispatch.reached.as_slice()[number / WORD] & ((1 << (number % WORD)) - 1);
        self.ranks[number / WORD] + below.count_ones()
    }

    fn steps_from(&self, from: u32) -> &[Step] {
        let [start, end] = [from, from + 1].map(|at| self.starts[at as usize] as usize);
        &self.steps[start..end]
    }

    /// The shortest ways on which nothing guards against `kinds`.
    pub fn paths(&self, kinds: ThrowableKinds) -> Paths<'_, 'g, 'a, 'j> {
        let count = self.nodes.len();
        let (mut is_seen, mut before) = (FixedBitSet::with_capacity(count), vec![0; count]);
        let (mut queue, mut next, mut caught) = (Vec::with_capacity(count), 0, Vec::new());
        let mut is_near_catch = FixedBitSet::with_capacity(count);
        // With each node, the queue has how far it lies behind a handler for everything.
        let mut enqueue = |queue: &mut Vec<_>, from: u32, to: u32, distance: u8| {
            if !is_seen.put(to as usize) {
                before[to as usize] = from;
                is_near_catch.set(to as usize, distance < REACH_OF_A_CATCH_ALL);
                queue.push((to, distance));
            }
        };
        let mut groups = self.entries.iter();
        loop {
            match groups.next() {
                Some(group) => group.iter().for_each(|&entry| enqueue(&mut queue, entry, entry, u8::MAX)),
                None if caught.is_empty() => return Paths { within: self, is_seen, is_near_catch, before },
                None => caught.drain(..).for_each(|(from, to)| enqueue(&mut queue, from, to, 0)),
            }
            while let Some(&(from, distance)) = queue.get(next) {
                next += 1;
                for &Step { to, guards } in self.steps_from(from) {
                    if !guards.stops(kinds) {
                        enqueue(&mut queue, from, to, distance.saturating_add(1));
                    } else if guards.is_catch_all() {
                        caught.push((from, to));
                    }
                }
            }
        }
    }
}

impl Paths<'_, '_, '_, '_> {
    /// The way from a starting point to a reached node, unless all are guarded.
    pub fn chain(&self, to: Node) -> Option<Vec<Node>> {
        let is_open =
            |&last: &u32| self.is_seen.contains(last as usize) && !self.is_near_catch.contains(last as usize);
        let last = Some(self.within.position(to)).filter(is_open)?;
        let before = |&at: &u32| Some(self.before[at as usize]).filter(|&before| before != at);
        let way = std::iter::successors(Some(last), before);
        let mut chain: Vec<Node> = way.map(|at| self.within.nodes[at as usize]).collect();
        chain.reverse();
        Some(chain)
    }
}
