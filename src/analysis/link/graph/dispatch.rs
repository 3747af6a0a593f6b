//! Where virtual calls go: to the classes of which the reached code makes instances.

use bootlayer_modules::classfile::access::{ABSTRACT, FINAL, INTERFACE, PROTECTED, PUBLIC};
use bootlayer_modules::define::ClassId;
use bootlayer_modules::linking::{DeclaredMember, OBJECT, Selection};
use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Graph;
use crate::analysis::link::scan::{ErrorSite, Node, Part};

type Targets = SmallVec<[Node; 2]>;

/// What runs from some starting points get to.
#[derive(Default)]
pub struct Dispatch {
    /// By the number of each node.
    pub(super) reached: FixedBitSet,
    /// The methods that a virtual call runs, and that the JDK can call on an instance.
    targets: Vec<Targets>,
    positions: HashMap<Node, u32>,
    /// The calls that fail on a receiver.
    pub failures: Vec<ErrorSite>,
}

/// What is known so far of one class or interface.
#[derive(Clone, Default)]
struct Uses {
    /// Its subtypes that have instances.
    receivers: SmallVec<[ClassId; 4]>,
    /// Its methods that are called, each with the position of its targets.
    calls: Vec<(DeclaredMember, u32)>,
}

struct Walk<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    found: Dispatch,
    pending: Vec<Node>,
    /// By class.
    uses: Vec<Uses>,
    /// The calls that may still have no receiver, each with the position of its targets.
    unanswered: Vec<(DeclaredMember, u32)>,
}

impl Dispatch {
    /// Follows all calls from these nodes.
    pub fn from(graph: &Graph<'_, '_>, entries: Vec<Node>) -> Self {
        let found = Self { reached: FixedBitSet::with_capacity(graph.size()), ..Self::default() };
        let uses = vec![Uses::default(); if entries.is_empty() { 0 } else { graph.class_count() }];
        let mut walk = Walk { graph, found, pending: entries, uses, unanswered: Vec::new() };
        while let Some(node) = walk.pending.pop().or_else(|| walk.assume_receiver()) {
            if !walk.found.reached.put(graph.number(node)) {
                walk.enter(node);
            }
        }
        walk.found
    }

    pub(super) fn targets(&self, node: Node) -> &[Node] {
        self.positions.get(&node).map_or(&[], |&position| &self.targets[position as usize])
    }

    fn add(&mut self, node: Node, targets: Targets) -> u32 {
        let position = self.targets.len() as u32;
        self.targets.push(targets);
        self.positions.insert(node, position);
        position
    }
}

impl Walk<'_, '_, '_> {
    fn enter(&mut self, node: Node) {
        let graph = self.graph;
        match node.part() {
            Part::Instance if graph.scanned(node.class).is_some() => self.instantiate(node),
            Part::Virtual(index) => return self.call(node, index),
            _ => {}
        }
        graph.steps_with(&self.found, node, |to, _, _| {
            if !self.found.reached.contains(graph.number(to)) {
                self.pending.push(to);
            }
        });
    }

    fn instantiate(&mut self, node: Node) {
        for above in self.graph.classes.supertypes(node.class).iter().map(|above| above.index()) {
            self.uses[above].receivers.push(node.class);
            for call in 0..self.uses[above].calls.len() {
                self.select(node.class, self.uses[above].calls[call]);
            }
        }
        let callbacks = self.callbacks(node.class);
        if !callbacks.is_empty() {
            self.found.add(node, callbacks);
        }
    }

    fn call(&mut self, node: Node, index: u16) {
        let access = self.graph.classes.get(node.class).methods.rows()[usize::from(index)].access;
        let call =
            (DeclaredMember { class: node.class, index, access }, self.found.add(node, Targets::new()));
        let declarer = node.class.index();
        self.uses[declarer].calls.push(call);
        for receiver in 0..self.uses[declarer].receivers.len() {
            self.select(self.uses[declarer].receivers[receiver], call);
        }
        self.unanswered.push(call);
    }

    fn select(&mut self, receiver: ClassId, (method, targets): (DeclaredMember, u32)) {
        let (graph, classes) = (self.graph, self.graph.classes);
        // What the JDK declares is reached through the instance, wherever the call stands.
        let is_the_runtimes = classes.get(method.class).is_the_runtimes();
        if is_the_runtimes
            && method.is(ABSTRACT)
            && graph.scanned(receiver).is_some_and(|one| one.implements_all)
        {
            return;
        }
        match classes.select(receiver, method) {
            Selection::Runs(_) if is_the_runtimes => {}
            Selection::Runs(found) => {
                let (targets, body) = (&mut self.found.targets[targets as usize], Node::body(found));
                if targets.last() != Some(&body) {
                    targets.push(body);
                    self.pending.push(body);
                }
            }
            _ if classes.get(receiver).is(ABSTRACT | INTERFACE) => {}
            _ => {
                let call = Some(Part::Virtual(method.index).of(method.class));
                let failure = classes.dispatch_failure(receiver, method);
                self.found
                    .failures
                    .extend(failure.map(|fault| ErrorSite::of_class(Some(receiver), call, fault)));
            }
        }
    }

    /// An object that no `new` accounts for comes from reflection, and runs the method as it is declared.
    fn assume_receiver(&mut self) -> Option<Node> {
        let (method, targets) = std::iter::from_fn(|| self.unanswered.pop())
            .find(|(method, _)| self.uses[method.class.index()].receivers.is_empty())?;
        self.found.targets[targets as usize].push(Node::body(method));
        Some(Node::body(method))
    }

    /// The methods of an instance that the JDK knows, and so may call.
    fn callbacks(&self, id: ClassId) -> Targets {
        let (classes, supertypes) = (self.graph.classes, self.graph.classes.supertypes(id));
        let is_known = |&id: &ClassId| classes.get(id).is_the_runtimes();
        let known = || supertypes.iter().copied().filter(is_known);
        let visible = |id| classes.methods_of(id).filter(|(method, _)| method.is(PUBLIC | PROTECTED));
        let overridable =
            known().flat_map(visible).filter(|(method, row)| row.is_virtual() && !method.is(FINAL));
        let overriding = overridable.filter_map(|(method, _)| match classes.select(id, method) {
            Selection::Runs(found) if !is_known(&found.class) => Some(Node::body(found)),
            _ => None,
        });
        let mut found: Targets = overriding.collect();
        if known().map(|above| classes.get(above)).any(|class| !class.has_members() && &*class.name != OBJECT)
        {
            let own = supertypes.iter().copied().filter(|id| !is_known(id));
            found.extend(own.flat_map(visible).map(|(method, _)| Node::body(method)));
        }
        found
    }
}
