//! Where virtual calls go: to the classes of which the reached code makes instances.

use bootlayer_modules::classfile::access::{ABSTRACT, FINAL, INTERFACE, PROTECTED, PUBLIC};
use bootlayer_modules::define::ClassId;
use bootlayer_modules::linking::{DeclaredMember, OBJECT, Selection};
use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Graph;
use crate::analysis::link::flow::{Flows, MethodFlow};
use crate::analysis::link::scan::{ErrorSite, Node, Part};

type Targets = SmallVec<Node, 2>;

/// What runs from some starting points get to.
#[derive(Default)]
pub struct Dispatch {
    /// By the number of each node.
    pub(super) reached: FixedBitSet,
    /// Those of them that are not behind a probe that fails.
    pub(super) running: FixedBitSet,
    /// The methods that were evaluated, and their numbers.
    flows: HashMap<Node, MethodFlow>,
    has_flow: FixedBitSet,
    /// The classes whose construction always fails.
    without_instances: HashSet<ClassId>,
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
    receivers: SmallVec<ClassId, 4>,
    /// Its methods that are called, each with the position of its targets.
    calls: Vec<(DeclaredMember, u32)>,
}

struct Walk<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    found: Dispatch,
    pending: Vec<Node>,
    /// None once all that runs has been found.
    flows: Option<&'g Flows<'g, 'a, 'j>>,
    /// The nodes that wait to be evaluated, many at once.
    unevaluated: Vec<Node>,
    /// Where the steps lead that no run takes.
    barred: Vec<Node>,
    /// The classes of which such steps make instances.
    made_when_barred: HashSet<ClassId>,
    /// By class.
    uses: Vec<Uses>,
    /// The calls that may still have no receiver, each with the position of its targets.
    unanswered: Vec<(DeclaredMember, u32)>,
}

impl Dispatch {
    /// Follows all calls from these nodes: first those that a run can take, and then the others.
    pub fn from(graph: &Graph<'_, '_>, entries: Vec<Node>) -> Self {
        let none = || FixedBitSet::with_capacity(graph.size());
        let (found, flows) =
            (Self { reached: none(), has_flow: none(), ..Self::default() }, Flows::new(graph));
        let uses = vec![Uses::default(); if entries.is_empty() { 0 } else { graph.class_count() }];
        let (unanswered, unevaluated, barred, made_when_barred) = Default::default();
        let mut walk = Walk {
            graph,
            found,
            pending: entries,
            flows: Some(&flows),
            uses,
            unanswered,
            unevaluated,
            barred,
            made_when_barred,
        };
        if walk.pending.is_empty() {
            let sites = graph.scans.unordered().flat_map_iter(|one| &one.sites).filter_map(|site| site.node);
            walk.evaluate(&flows, sites.filter(|&node| flows.is_worth_asking(node)).collect());
        }
        walk.follow();
        walk.found.running = walk.found.reached.clone();
        (walk.flows, walk.pending) = (None, std::mem::take(&mut walk.barred));
        let mut without_instances = Vec::from_iter(std::mem::take(&mut walk.found.without_instances));
        without_instances
            .sort_by_key(|&id| (graph.classes.get(id).place.loader, &graph.classes.get(id).name));
        without_instances.into_iter().for_each(|id| walk.enter(Part::Instance.of(id)));
        walk.follow();
        walk.found
    }

    /// What evaluating a method has found, if that was worth doing.
    #[inline]
    pub fn flow(&self, graph: &Graph<'_, '_>, node: Node) -> Option<&MethodFlow> {
        self.has_flow.contains(graph.number(node)).then(|| &self.flows[&node])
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
    fn follow(&mut self) {
        loop {
            if let Some(node) = self.pending.pop() {
                if self.found.reached.put(self.graph.number(node)) {
                    continue;
                }
                match self.flows.is_some_and(|flows| flows.is_worth_asking(node)) {
                    true => self.unevaluated.push(node),
                    false => self.enter(node),
                }
            } else if let Some(flows) = self.flows.filter(|_| !self.unevaluated.is_empty()) {
                let nodes = std::mem::take(&mut self.unevaluated);
                self.evaluate(flows, nodes.clone());
                nodes.into_iter().for_each(|node| self.enter(node));
            } else if let Some(body) = self.assume_receiver() {
                self.pending.push(body);
            } else {
                return;
            }
        }
    }

    fn evaluate(&mut self, flows: &Flows<'_, '_, '_>, mut nodes: Vec<Node>) {
        nodes.sort_unstable_by_key(|node| (node.class, node.number));
        nodes.dedup();
        let of_class = |nodes: &[Node]| {
            let class = nodes[0].class;
            let methods = Vec::from_iter(nodes.iter().filter_map(|node| match node.part() {
                Part::Method(index) => Some(index),
                _ => None,
            }));
            let fails = nodes.contains(&Part::Instance.of(class)) && !flows.can_be_constructed(class);
            (
                fails.then_some(class),
                if methods.is_empty() { Vec::new() } else { flows.of_methods(class, methods.into_iter()) },
            )
        };
        for (failing, methods) in
            nodes.par_chunk_by(|one, next| one.class == next.class).map(of_class).collect::<Vec<_>>()
        {
            self.found.without_instances.extend(failing);
            self.found.has_flow.extend(methods.iter().map(|(node, _)| self.graph.number(*node)));
            self.found.flows.extend(methods);
        }
    }

    fn enter(&mut self, node: Node) {
        let graph = self.graph;
        match node.part() {
            Part::Instance if self.found.without_instances.contains(&node.class) => {}
            Part::Instance if graph.scanned(node.class).is_some() => self.instantiate(node),
            Part::Virtual(index) => return self.call(node, index),
            _ => {}
        }
        graph.steps_with(&self.found, node, |to, is_taken, _| {
            if !self.found.reached.contains(graph.number(to)) {
                if is_taken || self.flows.is_none() {
                    return self.pending.push(to);
                }
                self.barred.push(to);
                self.made_when_barred.extend((to.part() == Part::Instance).then_some(to.class));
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
                self.found.failures.extend(failure.map(|fault| ErrorSite {
                    guarded: self.flows.is_none(),
                    ..ErrorSite::of_class(Some(receiver), call, fault)
                }));
            }
        }
    }

    /// An object that no `new` accounts for comes from reflection, and runs the method as it is declared.
    fn assume_receiver(&mut self) -> Option<Node> {
        let (method, targets) = std::iter::from_fn(|| self.unanswered.pop()).find(|(method, _)| {
            self.uses[method.class.index()].receivers.is_empty()
                && !self.found.without_instances.contains(&method.class)
                && !self.made_when_barred.contains(&method.class)
        })?;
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
