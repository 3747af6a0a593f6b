//! The nodes of the call graph, and the edges that start in one class.

use std::ops::Range;

use bootlayer_modules::define::{ClassId, TaggedClassId};
use bootlayer_modules::linking::DeclaredMember;

use crate::analysis::link::catching::ThrowableKinds;

/// Something that a run can get to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub class: ClassId,
    /// The position of its part among those of the class. Loops over edges use it without a branch.
    pub number: u32,
}

/// The things of a class that a run can get to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// The verifier runs on it.
    Link,
    /// It is initialised.
    Init,
    /// An instance is made.
    Instance,
    /// The body of the method at this position.
    Method(u16),
    /// A virtual call of that method.
    Virtual(u16),
}

/// A step from a method to what it calls, makes or initialises.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: Node,
    pub offset: u16,
    /// What is caught there.
    pub guards: ThrowableKinds,
}

/// The edges of one class. A large launch has millions, so each is packed into eight bytes.
#[derive(Debug, Default)]
pub struct Edges {
    /// The tag has the number of the class's part in 18 bits, and then the offset.
    packed: Box<[TaggedClassId]>,
    /// Empty where nothing is guarded.
    guards: Box<[ThrowableKinds]>,
}

impl Part {
    #[inline]
    pub fn of(self, class: ClassId) -> Node {
        let number = match self {
            Self::Link => 0,
            Self::Init => 1,
            Self::Instance => 2,
            Self::Method(index) => 3 + 2 * u32::from(index),
            Self::Virtual(index) => 4 + 2 * u32::from(index),
        };
        Node { class, number }
    }

    /// How many parts a class with that many methods has.
    pub fn count(methods: usize) -> usize {
        3 + 2 * methods
    }
}

impl Node {
    /// The body of a method.
    #[inline]
    pub fn body(method: DeclaredMember) -> Self {
        Part::Method(method.index).of(method.class)
    }

    #[inline]
    pub fn part(self) -> Part {
        match self.number {
            0 => Part::Link,
            1 => Part::Init,
            2 => Part::Instance,
            number if number % 2 == 1 => Part::Method(((number - 3) / 2) as u16),
            number => Part::Virtual(((number - 4) / 2) as u16),
        }
    }
}

#[inline]
fn pack(to: Node, offset: u16) -> TaggedClassId {
    TaggedClassId::new(to.class, u64::from(to.number) << u16::BITS | u64::from(offset))
}

#[inline]
fn target(packed: TaggedClassId) -> Node {
    Node { class: packed.class(), number: (packed.tag() >> u16::BITS) as u32 }
}

impl Edges {
    pub fn of(edges: &[Edge]) -> Self {
        let is_guarded = edges.iter().any(|edge| edge.guards != ThrowableKinds::default());
        Self {
            packed: edges.iter().map(|edge| pack(edge.to, edge.offset)).collect(),
            guards: if is_guarded { edges.iter().map(|edge| edge.guards).collect() } else { Box::default() },
        }
    }

    #[inline]
    pub fn at(&self, positions: Range<usize>) -> impl Iterator<Item = Edge> + use<'_> {
        positions.map(|at| Edge {
            to: target(self.packed[at]),
            offset: self.packed[at].tag() as u16,
            guards: self.guards.get(at).copied().unwrap_or_default(),
        })
    }

    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = Node> {
        self.packed.iter().copied().map(target)
    }

    /// Changes the class that each edge leads to, as far as `change` can.
    pub fn renumber(&mut self, change: impl Fn(&mut ClassId) -> Option<()>) -> Option<()> {
        self.packed.iter_mut().try_for_each(|packed| {
            let mut to = target(*packed);
            change(&mut to.class).map(|()| *packed = pack(to, packed.tag() as u16))
        })
    }
}
