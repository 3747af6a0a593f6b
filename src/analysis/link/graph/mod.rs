//! The calls between methods. A virtual call goes to the classes that a run can make instances of.

mod dispatch;
mod flat;
mod paths;
mod subtypes;

use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE};
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::symbol::Symbol;
use rayon::prelude::*;

use super::catching::ThrowableKinds;
use super::jdk::Jdk;
use super::scan::{ClassScan, Node, Part, Scans};
pub use dispatch::Dispatch;
pub use paths::{EntryKind, Paths};
pub use subtypes::Subtypes;

/// The scanned classes, with a number for each node.
pub struct Graph<'a, 'j> {
    pub classes: &'a Classes<'j>,
    pub jdk: &'a Jdk,
    pub scans: &'a Scans,
    /// The number of each class's first node, and then the count of all.
    starts: Vec<u32>,
    static_initializer: Symbol,
    /// Empty until it has been worked out for some starting points.
    pub dispatch: Dispatch,
}

impl<'a, 'j> Graph<'a, 'j> {
    pub fn new(classes: &'a Classes<'j>, jdk: &'a Jdk, scans: &'a Scans) -> Self {
        let nodes_of = |index| {
            classes.id_at(index).map_or(0, |id| Part::count(classes.get(id).methods.rows().len()) as u32)
        };
        let mut starts: Vec<u32> =
            (0..classes.count()).into_par_iter().with_min_len(1024).map(nodes_of).collect();
        let total = starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
        starts.push(total);
        let static_initializer = Symbol::of_member("<clinit>", "()V");
        Self { classes, jdk, scans, starts, static_initializer, dispatch: Dispatch::default() }
    }

    #[inline]
    pub fn scanned(&self, id: ClassId) -> Option<&'a ClassScan> {
        self.scans.get(id)
    }

    pub fn class_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn size(&self) -> usize {
        self.starts[self.class_count()] as usize
    }

    /// The number of a node whose class was loaded by the scan.
    #[inline]
    pub fn number(&self, node: Node) -> usize {
        (self.starts[node.class.index()] + node.number) as usize
    }

    /// Whether calls lead there from a starting point.
    pub fn reaches(&self, node: Node) -> bool {
        self.dispatch.reached.contains(self.number(node))
    }

    /// Whether a run gets there with the answers that its probes have in this launch.
    #[inline]
    pub fn runs(&self, node: Node) -> bool {
        self.dispatch.running.contains(self.number(node))
    }

    pub fn initializer(&self, id: ClassId) -> Option<u16> {
        self.classes.get(id).methods.find_row(self.static_initializer).map(|(index, _)| index as u16)
    }

    /// Shows `visit` what must be initialised before a class: its superclass, and its interfaces that have code
    /// (JVMS 5.5).
    pub fn initialized_before(&self, id: ClassId, mut visit: impl FnMut(ClassId)) {
        let class = self.classes.get(id);
        let has_code = |&id: &ClassId| {
            let interface = self.classes.get(id);
            interface.is(INTERFACE)
                && interface.methods.rows().iter().any(|method| method.is_virtual() && !method.is(ABSTRACT))
        };
        class.superclass.into_iter().for_each(&mut visit);
        for &direct in class.interfaces.iter().filter(|_| !class.is(INTERFACE)) {
            self.classes.supertypes(direct).iter().copied().filter(has_code).for_each(&mut visit);
        }
    }

    /// Shows `visit` each step from a node, with whether a run can take it and what is guarded against there.
    #[inline]
    pub fn steps(&self, node: Node, visit: impl FnMut(Node, bool, ThrowableKinds)) {
        self.steps_with(&self.dispatch, node, visit);
    }

    #[inline]
    fn steps_with(&self, dispatch: &Dispatch, node: Node, mut visit: impl FnMut(Node, bool, ThrowableKinds)) {
        let (id, scanned) = (node.class, self.scanned(node.class));
        let mut plain = |to: Node| visit(to, true, ThrowableKinds::default());
        match (node.part(), scanned) {
            (Part::Virtual(_), _) => dispatch.targets(node).iter().copied().for_each(plain),
            (_, None) => {}
            (Part::Link, _) => {
                let class = self.classes.get(id);
                class
                    .superclass
                    .iter()
                    .chain(&class.interfaces)
                    .for_each(|&above| plain(Part::Link.of(above)));
            }
            (Part::Init, _) => {
                plain(Part::Link.of(id));
                self.initialized_before(id, |above| plain(Part::Init.of(above)));
                self.initializer(id).into_iter().for_each(|index| plain(Part::Method(index).of(id)));
            }
            (Part::Instance, _) => {
                plain(Part::Init.of(id));
                dispatch.targets(node).iter().copied().for_each(plain);
            }
            (Part::Method(index), Some(scanned)) => match dispatch.flow(self, node) {
                Some(flow) => scanned
                    .edges(index)
                    .for_each(|edge| visit(edge.to, flow.takes(edge), flow.guards_at(edge.offset))),
                None => scanned.edges(index).for_each(|edge| visit(edge.to, true, edge.guards)),
            },
        }
    }
}
