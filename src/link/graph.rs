//! The calls between methods. A virtual call goes to the classes that a run can make instances of.

use bootlayer_modules::classfile::access::{ABSTRACT, FINAL, INTERFACE, PROTECTED, PUBLIC};
use bootlayer_modules::define::{ClassId, Classes};
use fixedbitset::FixedBitSet;
use hashbrown::HashMap;

use super::catching::Kinds;
use super::hierarchy::dispatch_failure;
use super::jdk::Jdk;
use super::lookup::{self, Declared, OBJECT, Selection};
use super::scan::{Node, Part, Scanned, Site};

/// How many calls may lie between a tested answer and the probe that gave it.
const PROBE_DEPTH: u8 = 2;

/// The scanned classes, with a number for each node.
pub struct Graph<'a, 'j> {
    pub classes: &'a Classes<'j>,
    pub jdk: &'a Jdk,
    scanned: Vec<Option<&'a Scanned>>,
    /// The number of each class's first node, and then the count of all.
    starts: Vec<u32>,
    /// The methods that a virtual call runs, and that the JDK can call on an instance.
    dispatch: HashMap<Node, Vec<Node>>,
}

impl<'a, 'j> Graph<'a, 'j> {
    pub fn new(classes: &'a Classes<'j>, jdk: &'a Jdk, all: &'a [Scanned]) -> Self {
        let mut scanned = vec![None; classes.count()];
        all.iter().for_each(|one| scanned[one.id.0 as usize] = Some(one));
        let mut starts = vec![0];
        for id in 0..scanned.len() {
            starts.push(starts[id] + 3 + 2 * classes.get(ClassId(id as u32)).methods.iter().len() as u32);
        }
        Self { classes, jdk, scanned, starts, dispatch: HashMap::new() }
    }

    pub fn scanned(&self, id: ClassId) -> Option<&'a Scanned> {
        *self.scanned.get(id.0 as usize)?
    }

    pub fn size(&self) -> usize {
        self.starts[self.scanned.len()] as usize
    }

    /// The number of a node whose class was loaded by the scan.
    pub fn number(&self, node: Node) -> usize {
        let within = match node.part {
            Part::Link => 0,
            Part::Init => 1,
            Part::Instance => 2,
            Part::Method(index) => 3 + 2 * usize::from(index),
            Part::Virtual(index) => 4 + 2 * usize::from(index),
        };
        self.starts[node.class.0 as usize] as usize + within
    }

    pub fn initializer(&self, id: ClassId) -> Option<u16> {
        self.classes.get(id).methods.find("<clinit>", "()V").map(|method| method.index as u16)
    }

    /// What must be initialised before a class: its superclass, and its interfaces that have code (JVMS 5.5).
    pub fn initialized_before(&self, id: ClassId) -> impl Iterator<Item = ClassId> {
        let class = self.classes.get(id);
        let interfaces = class
            .interfaces
            .iter()
            .filter(|_| !class.is(INTERFACE))
            .flat_map(|&direct| lookup::supertypes(self.classes, direct));
        let has_code = |&id: &ClassId| {
            let interface = self.classes.get(id);
            interface.is(INTERFACE)
                && interface.methods.iter().any(|method| method.is_virtual() && !method.is(ABSTRACT))
        };
        class.superclass.into_iter().chain(interfaces.filter(has_code))
    }

    /// Shows `visit` each step from a node, with the offset of its instruction and what is guarded against there.
    pub fn steps(&self, node: Node, mut visit: impl FnMut(Node, Option<u16>, Kinds)) {
        let (id, scanned) = (node.class, self.scanned(node.class));
        let mut plain = |to: Node| visit(to, None, Kinds::default());
        match (node.part, scanned) {
            (Part::Virtual(_), _) => self.dispatch.get(&node).into_iter().flatten().copied().for_each(plain),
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
                self.initialized_before(id).for_each(|above| plain(Part::Init.of(above)));
                self.initializer(id).into_iter().for_each(|index| plain(Part::Method(index).of(id)));
            }
            (Part::Instance, _) => {
                plain(Part::Init.of(id));
                self.dispatch.get(&node).into_iter().flatten().copied().for_each(plain);
            }
            (Part::Method(index), Some(scanned)) => {
                scanned.edges(index).iter().for_each(|edge| visit(edge.to, Some(edge.offset), edge.guards))
            }
        }
    }

    /// Finds where virtual calls go in runs from these nodes, and gives those that fail there.
    pub fn dispatch_from(&mut self, entries: &[Node]) -> Vec<Site> {
        let (mut seen, mut pending) = (FixedBitSet::with_capacity(self.size()), entries.to_vec());
        let mut instances: HashMap<ClassId, Vec<ClassId>> = HashMap::new();
        let mut calls: HashMap<ClassId, Vec<u16>> = HashMap::new();
        let (mut failures, mut unanswered) = (Vec::new(), Vec::new());
        while let Some(node) = pending.pop().or_else(|| self.assume_receiver(&mut unanswered, &instances)) {
            if seen.put(self.number(node)) {
                continue;
            }
            let mut pairs = Vec::new();
            match node.part {
                Part::Instance if self.scanned(node.class).is_some() => {
                    for above in lookup::supertypes(self.classes, node.class) {
                        instances.entry(above).or_default().push(node.class);
                        pairs.extend(
                            calls.get(&above).into_iter().flatten().map(|&index| (node.class, above, index)),
                        );
                    }
                    self.dispatch.insert(node, self.callbacks(node.class));
                }
                Part::Virtual(index) => {
                    calls.entry(node.class).or_default().push(index);
                    pairs.extend(
                        instances
                            .get(&node.class)
                            .into_iter()
                            .flatten()
                            .map(|&receiver| (receiver, node.class, index)),
                    );
                    unanswered.push(node);
                }
                _ => {}
            }
            for (receiver, declarer, index) in pairs {
                let (class, call) = (self.classes.get(declarer), Part::Virtual(index).of(declarer));
                let method = Declared::of(declarer, class.methods.get(index.into()));
                match lookup::select(self.classes, receiver, method) {
                    // What the JDK declares is reached through the instance, wherever the call stands.
                    Selection::Runs(_) if self.jdk.owns(class) => {}
                    Selection::Runs(found) => {
                        let (targets, body) = (
                            self.dispatch.entry(call).or_default(),
                            Part::Method(found.index).of(found.class),
                        );
                        if targets.last() != Some(&body) {
                            targets.push(body);
                            pending.push(body);
                        }
                    }
                    _ if self.classes.get(receiver).is(ABSTRACT | INTERFACE) => {}
                    _ => failures.extend(
                        dispatch_failure(self.classes, receiver, method)
                            .map(|fault| Site::of_class(Some(receiver), Some(call), fault)),
                    ),
                }
            }
            self.steps(node, |to, _, _| {
                pending.extend(Some(to).filter(|&to| !seen.contains(self.number(to))))
            });
        }
        failures
    }

    /// An object that no `new` accounts for comes from reflection, and runs the method as it is declared.
    fn assume_receiver(
        &mut self,
        calls: &mut Vec<Node>,
        instances: &HashMap<ClassId, Vec<ClassId>>,
    ) -> Option<Node> {
        let call = std::iter::from_fn(|| calls.pop()).find(|call| !instances.contains_key(&call.class))?;
        let Part::Virtual(index) = call.part else { return None };
        let body = Part::Method(index).of(call.class);
        self.dispatch.entry(call).or_default().push(body);
        Some(body)
    }

    /// The methods of an instance that the JDK knows, and so may call.
    fn callbacks(&self, id: ClassId) -> Vec<Node> {
        let classes = self.classes;
        let (known, own): (Vec<_>, Vec<_>) =
            lookup::supertypes(classes, id).into_iter().partition(|&above| self.jdk.owns(classes.get(above)));
        let mut found = Vec::new();
        for &above in &known {
            let methods = classes
                .get(above)
                .methods
                .with(PUBLIC | PROTECTED)
                .filter(|method| method.is_virtual() && !method.is(FINAL));
            found.extend(methods.filter_map(|method| {
                match lookup::select(classes, id, Declared::of(above, method)) {
                    Selection::Runs(found) if own.contains(&found.class) => {
                        Some(Part::Method(found.index).of(found.class))
                    }
                    _ => None,
                }
            }));
        }
        if known
            .iter()
            .map(|&above| classes.get(above))
            .any(|class| !class.has_members() && &*class.name != OBJECT)
        {
            let methods = |&above: &ClassId| {
                classes
                    .get(above)
                    .methods
                    .with(PUBLIC | PROTECTED)
                    .map(move |method| Part::Method(method.index as u16).of(above))
            };
            found.extend(own.iter().flat_map(methods));
        }
        found
    }

    /// Whether an instruction runs only by the answer of a probe for a class or member.
    pub fn is_behind_probe(&self, node: Node, offset: u16, known: &mut HashMap<Node, bool>) -> bool {
        let (Part::Method(index), Some(scanned)) = (node.part, self.scanned(node.class)) else {
            return false;
        };
        let mut around = scanned
            .conditions(index)
            .iter()
            .filter(|condition| (condition.from..condition.until).contains(&offset));
        around.any(|condition| {
            *known.entry(condition.asks).or_insert_with(|| self.answers_probe(condition.asks))
        })
    }

    fn answers_probe(&self, asked: Node) -> bool {
        let methods = &self.classes.get(asked.class).methods;
        let is_set_by_probe = || {
            let initializers = methods.iter().filter(|method| method.name.starts_with('<'));
            initializers
                .into_iter()
                .any(|method| self.probes(Part::Method(method.index as u16).of(asked.class), PROBE_DEPTH))
        };
        match asked.part {
            Part::Method(index) if methods.get(index.into()).descriptor == "()Z" => {
                self.probes(asked, PROBE_DEPTH) || is_set_by_probe()
            }
            Part::Method(_) => self.probes(asked, PROBE_DEPTH),
            _ => is_set_by_probe(),
        }
    }

    fn probes(&self, node: Node, depth: u8) -> bool {
        let (Part::Method(index), Some(scanned)) = (node.part, self.scanned(node.class)) else {
            return false;
        };
        scanned.methods[usize::from(index)].probes
            || depth > 0 && scanned.edges(index).iter().any(|edge| self.probes(edge.to, depth - 1))
    }
}
