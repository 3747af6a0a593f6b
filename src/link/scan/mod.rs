//! One pass over one class: its faults, its calls, and its uses of the JDK. No bytes are kept.

mod jdk_uses;
mod method;
mod reflection;

use std::cell::Cell;
use std::sync::Arc;

use bootlayer_modules::classfile::{ClassFile, tag};
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::resolve::ModuleId;
use smallvec::SmallVec;

use super::broken::Break;
use super::catching::Kinds;
use super::hierarchy;
use super::jdk::Jdk;
use super::lookup::Declared;
use super::names::Signature;
use super::resolver::Resolver;
use super::services::Provider;
use crate::start::verify_class;
pub use jdk_uses::{changes_loading, is_exit};
pub use method::lambda_body;

/// Something that a run can get to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub class: ClassId,
    pub part: Part,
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

impl Part {
    pub fn of(self, class: ClassId) -> Node {
        Node { class, part: self }
    }
}

/// A step from a method to what it calls, makes or initialises.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: Node,
    pub offset: u16,
    /// What is caught there, or has been probed for.
    pub guards: Kinds,
}

/// A stretch of a method that runs, or does not, by the answer of another method or of a field.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub method: u16,
    pub from: u16,
    pub until: u16,
    /// The method, or for a field its class's initialisation.
    pub asks: Node,
}

/// A place where something would fail.
#[derive(Clone, Debug)]
pub struct Site {
    /// The class to blame, unless the fault is that a class can't be defined.
    pub from: Option<ClassId>,
    /// The position of the method that holds it.
    pub method: Option<u16>,
    /// What a run must get to for it to fail. None if nothing that is followed leads there.
    pub node: Option<Node>,
    pub offset: u16,
    pub fault: Arc<Break>,
    pub guarded: bool,
    /// Whether the failure may come later than this place, or not at all.
    pub is_doubtful: bool,
}

/// A use of the JDK that works, and is worth knowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub topic: Topic,
    /// The position of the method that makes it.
    pub method: u16,
    pub class: ClassId,
    pub member: Option<Declared>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Internal,
    ForRemoval,
    UnsafeMemory,
    NativeLoading,
}

/// What is kept of a method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outline {
    /// Where its edges end; they start where the last method's do.
    edges_end: u32,
    /// It can end the process as a sound run would, or change what links.
    pub halts: bool,
    /// It can end the process with a status that means failure.
    pub gives_up: bool,
    /// It tries whether a class or member is there.
    pub probes: bool,
}

/// What is kept of a class.
#[derive(Debug)]
pub struct Scanned {
    pub id: ClassId,
    pub methods: Vec<Outline>,
    edges: Vec<Edge>,
    /// In the order of their methods.
    pub conditions: Vec<Condition>,
    pub sites: Vec<Site>,
    pub remarks: Vec<Remark>,
    /// The runtime's modules that it names.
    pub modules: SmallVec<[ModuleId; 4]>,
    pub is_test: bool,
}

/// What all scans share.
pub struct Scanner<'a, 'j> {
    pub classes: &'a Classes<'j>,
    pub jdk: &'a Jdk,
    pub providers: &'a [Provider],
    /// Whether calls will be followed from a starting point.
    pub has_entries: bool,
}

impl Site {
    pub fn of_class(from: Option<ClassId>, node: Option<Node>, fault: Break) -> Self {
        Self { from, method: None, node, offset: 0, fault: fault.into(), guarded: false, is_doubtful: false }
    }
}

impl Scanned {
    pub fn edges(&self, method: u16) -> &[Edge] {
        let end = |method: usize| self.methods.get(method).map_or(0, |outline| outline.edges_end as usize);
        self.edges.get(end(usize::from(method).wrapping_sub(1))..end(method.into())).unwrap_or_default()
    }

    pub fn conditions(&self, method: u16) -> &[Condition] {
        let later =
            &self.conditions[self.conditions.partition_point(|condition| condition.method < method)..];
        &later[..later.partition_point(|condition| condition.method == method)]
    }

    fn needs(&mut self, module: Option<ModuleId>) {
        self.modules.extend(module.filter(|module| !self.modules.contains(module)));
    }
}

thread_local! {
/// Where a thread gathers edges. Growing and shrinking a list for each class fragments the heap.
static SPARE_EDGES: Cell<Vec<Edge>> = Cell::default();
}

impl Scanner<'_, '_> {
    pub fn scan(&self, id: ClassId, file: &ClassFile<'_>) -> Scanned {
        let (classes, class) = (self.classes, self.classes.get(id));
        let mut scanned = Scanned {
            id,
            methods: Vec::with_capacity(class.methods.iter().len()),
            edges: SPARE_EDGES.take(),
            conditions: Vec::new(),
            sites: Vec::new(),
            remarks: Vec::new(),
            modules: SmallVec::new(),
            is_test: self.has_entries && is_test(classes, id, file),
        };
        let link = Some(Part::Link.of(id));
        for failure in verify_class(classes, id, file) {
            let Signature { name, descriptor } = Signature::split(&failure.method);
            let method = class.methods.find(&name, &descriptor).map(|method| method.index as u16);
            scanned.sites.push(Site {
                method,
                ..Site::of_class(Some(id), link, Break::in_verifier(classes, failure))
            });
        }
        let conflicts = hierarchy::conflicting_overrides(classes, id).into_iter();
        scanned.sites.extend(conflicts.map(|fault| Site::of_class(Some(id), link, fault)));
        let uncallable = hierarchy::uncallable(classes, id).into_iter();
        scanned.sites.extend(uncallable.map(|(_, fault)| Site::of_class(Some(id), None, fault)));
        let mut pass = method::Pass::new(self, Resolver::new(classes, id, file), &mut scanned);
        class.superclass.iter().chain(&class.interfaces).for_each(|&above| pass.note_class(above));
        file.fields().for_each(|field| pass.note_declared_types(field));
        for method in file.methods() {
            pass.note_declared_types(method);
            pass.method(method);
        }
        let exact = scanned.edges.drain(..).collect();
        SPARE_EDGES.set(std::mem::replace(&mut scanned.edges, exact));
        scanned.conditions.shrink_to_fit();
        scanned
    }
}

/// Whether JUnit or TestNG would run methods of it.
fn is_test(classes: &Classes<'_>, id: ClassId, file: &ClassFile<'_>) -> bool {
    let pool = file.pool();
    let is_mark = |text: &[u8]| {
        (text.starts_with(b"Lorg/junit/") || text.starts_with(b"Lorg/testng/"))
            && (text.ends_with(b"Test;") || text.ends_with(b"/TestFactory;"))
    };
    pool.tags().any(|(index, kind)| kind == tag::UTF8 && pool.utf8_bytes(index).is_some_and(is_mark))
        || classes.ancestry(id).skip(1).any(|(_, class)| &*class.name == "junit/framework/TestCase")
}
