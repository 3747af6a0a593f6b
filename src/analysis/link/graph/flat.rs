//! The reached part of the call graph as flat arrays.

use rayon::prelude::*;

use super::Graph;
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::scan::Node;

/// How many classes one task flattens.
const CLASSES_PER_TASK: usize = 1024;
const WORD: usize = usize::BITS as usize;

/// The nodes that runs get to. Each has a position here: the count of those with lower numbers.
pub struct FlatGraph<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    /// The position of the first node in each word of the set of reached nodes.
    ranks: Vec<u32>,
    pub nodes: Vec<Node>,
}

/// The steps between those nodes.
pub struct Steps {
    /// Where the steps from each node start, and then where the last one's end.
    starts: Vec<u32>,
    all: Vec<Step>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub to: u32,
    pub guards: ThrowableKinds,
}

impl Steps {
    #[inline]
    pub fn from(&self, position: u32) -> &[Step] {
        let [start, end] = [position, position + 1].map(|at| self.starts[at as usize] as usize);
        &self.all[start..end]
    }
}

impl<'g, 'a, 'j> FlatGraph<'g, 'a, 'j> {
    pub fn of(graph: &'g Graph<'a, 'j>) -> (Self, Steps) {
        let rank = |count: &mut u32, word: &usize| Some(std::mem::replace(count, *count + word.count_ones()));
        let ranks = graph.dispatch.reached.as_slice().iter().scan(0, rank).collect();
        let mut flat = Self { graph, ranks, nodes: Vec::new() };
        let tasks = (0..graph.class_count()).into_par_iter().step_by(CLASSES_PER_TASK);
        let parts: Vec<_> = tasks.map(|first| flat.flatten(first)).collect();
        let (mut starts, mut all) =
            (vec![0], Vec::with_capacity(parts.iter().map(|(_, steps)| steps.len()).sum()));
        for (nodes, steps) in parts {
            flat.nodes.extend(nodes.iter().map(|(node, _)| node));
            starts.extend(nodes.iter().map(|(_, end)| all.len() as u32 + end));
            all.extend(steps);
        }
        (flat, Steps { starts, all })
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
                let guards = if is_taken && graph.runs(to) { guards } else { ThrowableKinds::BARRED };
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

    /// The position of a node that is reached.
    #[inline]
    pub fn position(&self, node: Node) -> u32 {
        let number = self.graph.number(node);
        let below = self.graph.dispatch.reached.as_slice()[number / WORD] & ((1 << (number % WORD)) - 1);
        self.ranks[number / WORD] + below.count_ones()
    }
}
