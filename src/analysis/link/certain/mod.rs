//! The faults that every run of the main class meets.
//!
//! `main` is interpreted along the one path that all runs share, with what is known of constants,
//! objects and lambdas. Where runs can part (at a jump on an unknown value, or at an exception that
//! something may catch) all code is skipped up to where they meet again. It stops for good at
//! anything that may end the process or change what links. So it can miss a fault, which is then
//! only possible, and does not invent one.

mod calls;
mod handlers;
mod skip;
mod step;

use std::borrow::Cow;
use std::rc::Rc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::access::STATIC;
use bootlayer_modules::define::{Cause, ClassId, Classes};
use bootlayer_modules::linking::{DeclaredMember, LOADER_CONFLICT, LinkCause, Linker, Resolver};
use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};

use super::Reach;
use super::catching::ThrowableKinds;
use super::entries::Start;
use super::frame::Frame;
use super::graph::Graph;
use super::reach::RankedError;
use super::scan::{ErrorSite, Node, Part};
use handlers::{Catch, Risk};
use step::Body;

/// Beyond these limits calls are skipped, and not followed.
const DEEPEST_CALL: usize = 48;
const MOST_CALLS_OF_A_METHOD: u8 = 24;
const MOST_STEPS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Value {
    #[default]
    Unknown,
    Null,
    Int(i32),
    /// Some object.
    Something,
    /// An array of this length.
    Array(i32),
    /// The object at this position of the heap.
    Object(usize),
}

enum Object {
    Instance(ClassId),
    Lambda { name: String, kind: u8, body: DeclaredMember, captured: Vec<Value> },
}

/// Why the shared path is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Leave {
    /// Runs can part at the current instruction of the activation at this depth.
    Part(usize),
    /// Nothing more is certain.
    Stop,
}

type Followed<T = Value> = Result<T, Leave>;

/// A method that is running.
struct Activation {
    node: Node,
    offset: u32,
    catches: Vec<Catch>,
    is_initializer: bool,
}

/// A field of an object, or with no object a static one.
type Slot = (Option<usize>, DeclaredMember);

struct Run<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    classes: &'a Classes<'j>,
    main: ClassId,
    activations: Vec<Activation>,
    heap: Vec<Object>,
    final_fields: HashMap<Slot, Value>,
    /// Forgotten whenever code runs that is not followed.
    other_fields: HashMap<Slot, Value>,
    has_lost_track: bool,
    /// An object has been made that may end the process when the JDK calls it.
    is_armed: bool,
    entered: HashSet<Node>,
    calls: HashMap<DeclaredMember, u8>,
    steps: usize,
    bytes: HashMap<ClassId, Rc<Cow<'j, [u8]>>>,
    /// The nodes from which nothing leads to the end of the process.
    harmless: FixedBitSet,
    found: Vec<RankedError>,
}

/// The faults in the order in which they are met, each as if those before it were mended.
pub fn faults(graph: &Graph<'_, '_>, start: Start) -> Vec<RankedError> {
    let mut run = Run {
        graph,
        classes: graph.classes,
        main: start.class,
        activations: Vec::new(),
        heap: Vec::new(),
        final_fields: HashMap::new(),
        other_fields: HashMap::new(),
        has_lost_track: false,
        is_armed: false,
        entered: HashSet::new(),
        calls: HashMap::new(),
        steps: 0,
        bytes: HashMap::new(),
        harmless: FixedBitSet::with_capacity(graph.size()),
        found: Vec::new(),
    };
    let _ = run.start(start);
    run.found
}

impl Run<'_, '_, '_> {
    fn start(&mut self, Start { class, main }: Start) -> Followed {
        self.initialize(class)?;
        let main = main.ok_or(Leave::Stop)?;
        if main.is(STATIC) {
            return self.call(main, vec![Value::Something]);
        }
        let this = self.instantiate(class)?;
        let constructor = self.classes.get(class).methods.find("<init>", "()V").ok_or(Leave::Stop)?;
        self.call(DeclaredMember::of(class, constructor), vec![this])?;
        self.call(main, vec![this, Value::Something])
    }

    fn is_followed(&self, id: ClassId) -> bool {
        self.graph.scanned(id).is_some() && !self.classes.get(id).is_the_runtimes()
    }

    fn initialize(&mut self, id: ClassId) -> Followed<()> {
        // A stack in place of recursion, since a hierarchy can be of any depth.
        let mut pending = vec![(id, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                self.run_initializer(id)?;
            } else if self.is_followed(id) && !self.entered.contains(&Part::Init.of(id)) {
                self.link(id)?;
                self.entered.insert(Part::Init.of(id));
                pending.push((id, true));
                let mut above = Vec::new();
                self.graph.initialized_before(id, |id| above.push(id));
                pending.extend(above.into_iter().rev().map(|above| (above, false)));
            }
        }
        Ok(())
    }

    fn link(&mut self, id: ClassId) -> Followed<()> {
        if self.entered.contains(&Part::Link.of(id)) {
            return Ok(());
        }
        for &above in self.classes.supertypes(id).iter().rev() {
            let node = Part::Link.of(above);
            if !self.entered.contains(&node) {
                let sites = self.graph.scanned(above).into_iter().flat_map(|scanned| &scanned.sites);
                sites.filter(|site| site.node == Some(node)).try_for_each(|site| self.meet(site))?;
                self.entered.insert(node);
            }
        }
        Ok(())
    }

    /// Code that was skipped may have run the initialiser already, in another state.
    fn run_initializer(&mut self, id: ClassId) -> Followed<()> {
        let Some(index) = self.graph.initializer(id) else { return Ok(()) };
        let may_have_run = self.has_lost_track;
        if may_have_run {
            self.lose_track();
        }
        let outcome = self.call(DeclaredMember { class: id, index, access: STATIC }, Vec::new());
        if may_have_run {
            self.lose_track();
        }
        outcome.map(drop)
    }

    fn lose_track(&mut self) {
        self.has_lost_track = true;
        self.other_fields.clear();
    }

    fn instantiate(&mut self, id: ClassId) -> Followed {
        if !self.is_followed(id) {
            return Ok(Value::Something);
        }
        self.initialize(id)?;
        let mut callbacks = Vec::new();
        self.graph.steps(Part::Instance.of(id), |to, _, _| {
            callbacks.extend(Some(to).filter(|to| to.part() != Part::Init))
        });
        self.is_armed = self.is_armed || self.may_halt(callbacks);
        Ok(self.allocate(Object::Instance(id)))
    }

    fn allocate(&mut self, object: Object) -> Value {
        self.heap.push(object);
        Value::Object(self.heap.len() - 1)
    }

    /// Runs a method's body.
    fn call(&mut self, method: DeclaredMember, arguments: Vec<Value>) -> Followed {
        let node = Part::Method(method.index).of(method.class);
        let count = self.calls.entry(method).or_default();
        *count = count.saturating_add(1);
        if *count > MOST_CALLS_OF_A_METHOD || self.activations.len() > DEEPEST_CALL || self.steps > MOST_STEPS
        {
            return self.pass_over(vec![node], Risk::Anything);
        }
        let class = self.classes.get(method.class);
        let bytes = self
            .bytes
            .entry(method.class)
            .or_insert_with(|| Rc::new(class.bytes().unwrap_or_default()))
            .clone();
        let file = ClassFile::parse(&bytes).map_err(|_| Leave::Stop)?;
        let member = file.methods().nth(method.index.into()).ok_or(Leave::Stop)?;
        let Some(code) = member.code() else { return self.pass_over(Vec::new(), Risk::Anything) };
        let linker = Linker::new(self.classes, method.class);
        let mut body = Body {
            node,
            initializes: member.name_bytes().starts_with(b"<"),
            instructions: code.instructions().collect(),
            resolver: Resolver::new(&linker, &file),
            frame: Frame { locals: arguments, stack: Vec::new() },
            scanned: self.graph.scanned(method.class).ok_or(Leave::Stop)?,
            method: method.index,
        };
        let catches = code.handlers().map(|handler| self.catch(&body, handler)).collect();
        self.activations.push(Activation {
            node,
            offset: 0,
            catches,
            is_initializer: member.name_bytes() == b"<clinit>",
        });
        let outcome = self.execute(&mut body);
        self.activations.pop();
        outcome
    }

    /// Lets code run that is not followed.
    fn pass_over(&mut self, nodes: Vec<Node>, risk: Risk) -> Followed {
        if self.is_armed || self.may_halt(nodes) {
            return Err(Leave::Stop);
        }
        self.lose_track();
        self.risk(risk, self.activations.len()).map(|()| Value::Unknown)
    }

    /// Whether anything that these nodes lead to can end the process, or change what links. A library that
    /// gives up with a status of failure is no more in the way than one that throws.
    fn may_halt(&mut self, mut pending: Vec<Node>) -> bool {
        let (graph, mut visited) = (self.graph, Vec::new());
        while let Some(node) = pending.pop() {
            if self.harmless.put(graph.number(node)) {
                continue;
            }
            visited.push(graph.number(node));
            if let (Part::Method(index), Some(scanned)) = (node.part(), graph.scanned(node.class)) {
                let (method_scan, root) =
                    (scanned.methods[usize::from(index)], |id| self.classes.get(id).place.root);
                if method_scan.halts
                    || method_scan.gives_up && std::ptr::eq(root(node.class), root(self.main))
                {
                    visited.into_iter().for_each(|number| self.harmless.remove(number));
                    return true;
                }
            }
            graph.steps(node, |to, _, _| pending.push(to));
        }
        false
    }

    /// The run has come to a fault. It is certain unless something catches it.
    fn meet(&mut self, site: &ErrorSite) -> Followed<()> {
        if site.is_doubtful || self.depends_on_order(site) {
            return self.risk(Risk::Anything, self.activations.len());
        }
        self.throw(ThrowableKinds::thrown_by(&site.fault))?;
        let chain = self.activations.iter().map(|activation| activation.node).chain(site.node);
        let mut chain: Vec<Node> = chain.collect();
        chain.dedup();
        self.found.push(RankedError::new(site.clone(), Reach::Certain, chain));
        Ok(())
    }

    /// Some faults need two classes to be loaded, and the scan has loaded more than a run does.
    fn depends_on_order(&self, site: &ErrorSite) -> bool {
        let LinkCause::Unloadable(error) = &site.fault.cause else {
            return site.fault.throwable.exception == LOADER_CONFLICT;
        };
        let Cause::SplitPackage(other) = &error.cause else { return false };
        let package = error.class.rsplit_once('.').unwrap_or_default().0;
        let mut used = self.entered.iter().map(|node| self.classes.get(node.class));
        !used.any(|class| *class.package == *package && class.place.root.location() == other)
    }
}
