//! The shortest unguarded way to each node, for all kinds of error in one search.
//!
//! The search carries the set of kinds that no handler on the way catches. It enters a node again only for kinds
//! that have not been there, so most nodes are entered once.

use super::Graph;
use super::flat::{FlatGraph, Step};
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::scan::Node;

/// A handler for everything that lies more steps than this from a fault reports it, and does not stand in for it.
const REACH_OF_A_CATCH_ALL: u8 = 6;
const NONE: u32 = u32::MAX;

/// Where a way starts. Ways are sought from each kind in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    /// A frame of the stack trace that is being explained.
    Frame,
    /// The main class, or `--entry`.
    #[default]
    Given,
    /// What an agent, an argument or a framework starts.
    Reflection,
    /// A service provider, a test or a patch, which runs only if something asks for it.
    Implied,
    /// Any method of a class that a recorded run loaded.
    Recorded,
}

/// The first time that some kinds of error get to a node.
#[derive(Clone, Copy)]
struct Arrival {
    position: u32,
    kinds: ThrowableKinds,
    /// The arrival that it comes from.
    from: u32,
    /// The arrival at the same node before this one.
    earlier: u32,
    /// How many steps it lies behind a handler for everything.
    behind_catch_all: u8,
    start: EntryKind,
}

/// What the search has found.
pub struct Paths<'g, 'a, 'j> {
    flat: FlatGraph<'g, 'a, 'j>,
    arrivals: Vec<Arrival>,
    /// For each node, the kinds that have been there and its last arrival.
    visits: Vec<(ThrowableKinds, u32)>,
}

impl<'g, 'a, 'j> Paths<'g, 'a, 'j> {
    /// `entries` are those from which the graph's dispatch was worked out.
    pub fn of(graph: &'g Graph<'a, 'j>, entries: &[(EntryKind, Vec<Node>)], kinds: ThrowableKinds) -> Self {
        let (flat, steps) = FlatGraph::of(graph);
        let (count, kinds) = (flat.nodes.len(), kinds.with(ThrowableKinds::UNSTOPPED));
        let visits = vec![(ThrowableKinds::default(), NONE); count];
        let mut paths = Self { flat, arrivals: Vec::with_capacity(count + count / 4), visits };
        let (mut groups, mut next, mut caught) = (entries.iter(), 0, Vec::new());
        loop {
            match groups.next() {
                Some(&(start, ref nodes)) => {
                    for position in Vec::from_iter(nodes.iter().map(|&node| paths.flat.position(node))) {
                        let behind_catch_all = u8::MAX;
                        paths.arrive(Arrival {
                            position,
                            kinds,
                            from: NONE,
                            earlier: NONE,
                            behind_catch_all,
                            start,
                        });
                    }
                }
                None if caught.is_empty() => return paths,
                None => caught.drain(..).for_each(|arrival| paths.arrive(arrival)),
            }
            while let Some(&here) = paths.arrivals.get(next) {
                let behind_catch_all = here.behind_catch_all.saturating_add(1);
                for &Step { to, guards } in steps.from(here.position) {
                    let onward = Arrival { position: to, from: next as u32, behind_catch_all, ..here };
                    paths.arrive(Arrival { kinds: here.kinds.without(guards), ..onward });
                    if here.kinds.meets(guards) && guards.is_catch_all() {
                        caught.push(Arrival {
                            kinds: here.kinds.among(guards),
                            behind_catch_all: 0,
                            ..onward
                        });
                    }
                }
                next += 1;
            }
        }
    }

    #[inline]
    fn arrive(&mut self, arrival: Arrival) {
        let (seen, last) = &mut self.visits[arrival.position as usize];
        let kinds = arrival.kinds.without(*seen);
        if !kinds.is_empty() {
            *seen = seen.with(kinds);
            let earlier = std::mem::replace(last, self.arrivals.len() as u32);
            self.arrivals.push(Arrival { kinds, earlier, ..arrival });
        }
    }

    /// The way from a starting point to a reached node, unless all are guarded against this kind.
    pub fn chain(&self, to: Node, kind: ThrowableKinds) -> Option<(EntryKind, Vec<Node>)> {
        let at = |index: u32| self.arrivals.get(index as usize);
        let (_, last) = self.visits[self.flat.position(to) as usize];
        let end = std::iter::successors(at(last), |one| at(one.earlier)).find(|one| one.kinds.meets(kind))?;
        (end.behind_catch_all >= REACH_OF_A_CATCH_ALL).then_some(())?;
        let way = std::iter::successors(Some(end), |one| at(one.from));
        let mut chain: Vec<Node> = way.map(|one| self.flat.nodes[one.position as usize]).collect();
        chain.reverse();
        Some((end.start, chain))
    }
}
