//! One pass over one class: its faults, its calls, and its uses of the JDK. No bytes are kept.

mod edges;
mod jdk_uses;
mod launch;
mod lookups;
mod method;
mod reflection;

use std::cell::Cell;
use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::verifier::ConstantOffsets;
use bootlayer_modules::define::{ClassId, Classes, Successors};
use bootlayer_modules::linking::{DeclaredMember, Dependencies, LinkCause, LinkError, Linker, NameAndType};
use bootlayer_modules::resolve::ModuleId;
use bootlayer_modules::source::class_entry;
use bootlayer_modules::symbol::Symbol;
use smallvec::SmallVec;

use super::catching::ThrowableKinds;
use super::jdk::Jdk;
use super::lookups::FailedLookup;
use super::services::Provider;
use crate::analysis::test_classes::{TEST_CASE, annotated_for};
use edges::Edges;
pub use edges::{Edge, Node, Part};
pub use launch::{Scans, UnscannedFiles, lock};
pub use lookups::{Asked, Lookup, Request, ResultUse};
pub use method::lambda_body;

/// A jump in a method that tests the answer of another method or of a field.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub method: u16,
    /// The method, or for a field its class's initialisation.
    pub asks: Node,
}

/// A place where something would fail.
#[derive(Clone, Debug)]
pub struct ErrorSite {
    /// The class to blame, unless the fault is that a class can't be defined.
    pub from: Option<ClassId>,
    /// The position of the method that holds it.
    pub method: Option<u16>,
    /// What a run must get to for it to fail. None if nothing that is followed leads there.
    pub node: Option<Node>,
    pub offset: u16,
    pub fault: Arc<LinkError>,
    pub guarded: bool,
    /// Whether the failure may come later than this place, or not at all.
    pub is_doubtful: bool,
    /// The cause, if what fails is no reference but a look-up by name.
    pub lookup: Option<Arc<FailedLookup>>,
}

/// A use of the JDK that works, and is worth knowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JdkUse {
    pub kind: JdkUseKind,
    /// The position of the method that makes it.
    pub method: u16,
    pub class: ClassId,
    pub member: Option<DeclaredMember>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum JdkUseKind {
    Internal,
    ForRemoval,
    UnsafeMemory,
    NativeLoading,
    FieldMutation,
}

/// What is kept of a method.
#[derive(Clone, Copy, Debug, Default)]
pub struct MethodScan {
    /// Where its edges end; they start where the last method's do.
    edges_end: u32,
    /// It can end the process as a sound run would, or change what links.
    pub halts: bool,
    /// It can end the process with a status that means failure.
    pub gives_up: bool,
    /// It tries whether a class or member is there, or asks for the JDK's name or version.
    pub probes: bool,
    /// It loads a class whose name is not a constant.
    pub loads_by_name: bool,
    /// It calls `exit`, or has no instruction that returns.
    pub may_never_return: bool,
    /// How many members it makes accessible that are known by name.
    pub known_openings: u8,
    /// It makes a class loader or a layer.
    pub makes_loader: bool,
    /// It catches some of the failures that are predicted.
    pub has_guards: bool,
}

/// What is kept of a class.
#[derive(Debug)]
pub struct ClassScan {
    pub id: ClassId,
    pub is_test: bool,
    pub is_annotated: bool,
    /// Whether its instances have all the abstract methods of its supertypes.
    pub implements_all: bool,
    pub methods: Vec<MethodScan>,
    edges: Edges,
    pub conditions: Vec<Condition>,
    pub sites: Vec<ErrorSite>,
    pub jdk_uses: Vec<JdkUse>,
    pub lookups: Vec<Lookup>,
    /// The runtime's modules that its code names.
    pub modules: SmallVec<ModuleId, 4>,
    /// The packages, in internal form, that its descriptors name and that may be a module's of the runtime.
    pub packages: SmallVec<Symbol, 2>,
    /// None if it must be scanned again for another launch.
    dependencies: Option<Dependencies>,
}

/// What all scans share.
pub struct Scanner<'a, 'j> {
    pub classes: &'a Classes<'j>,
    pub jdk: &'a Jdk,
    pub providers: &'a [Provider],
    /// Whether calls will be followed from a starting point.
    pub has_entries: bool,
}

impl ErrorSite {
    pub fn of_class(from: Option<ClassId>, node: Option<Node>, fault: LinkError) -> Self {
        Self {
            from,
            method: None,
            node,
            offset: 0,
            fault: fault.into(),
            guarded: false,
            is_doubtful: false,
            lookup: None,
        }
    }

    /// What a handler must catch to guard against it.
    pub fn kind(&self) -> ThrowableKinds {
        self.lookup.as_ref().map_or_else(|| ThrowableKinds::thrown_by(&self.fault), |lookup| lookup.kind)
    }
}

impl ClassScan {
    #[inline]
    pub fn edges(&self, method: u16) -> impl Iterator<Item = Edge> + use<'_> {
        let end = |method: usize| self.methods.get(method).map_or(0, |one| one.edges_end as usize);
        self.edges.at(end(usize::from(method).wrapping_sub(1))..end(method.into()))
    }

    /// The edges to wanted nodes, each with the method in which it starts.
    #[inline]
    pub fn edges_to(&self, is_wanted: impl Fn(Node) -> bool) -> impl Iterator<Item = (u16, Edge)> {
        let calls = self.edges.targets().enumerate().filter(move |&(_, to)| is_wanted(to));
        calls.flat_map(|(at, _)| {
            let method = self.methods.partition_point(|method| method.edges_end as usize <= at) as u16;
            self.edges.at(at..at + 1).map(move |edge| (method, edge))
        })
    }

    /// The scan of a class in an earlier link as that of `id`, if scanning it again would come to the same.
    fn carry_over(
        mut self: Box<Self>,
        id: ClassId,
        classes: &Classes<'_>,
        successors: &Successors<'_, '_>,
    ) -> Option<Box<Self>> {
        self.dependencies =
            Some(self.dependencies.take()?.carry_over(classes.get(id), classes, successors)?);
        self.id = id;
        let renumber = |class: &mut ClassId| {
            *class = successors.of(*class)?;
            Some(())
        };
        self.edges.renumber(renumber)?;
        self.conditions.iter_mut().try_for_each(|condition| renumber(&mut condition.asks.class))?;
        for jdk_use in &mut self.jdk_uses {
            renumber(&mut jdk_use.class)?;
            jdk_use.member.iter_mut().try_for_each(|member| renumber(&mut member.class))?;
        }
        for module in &mut self.modules {
            *module = successors.module(*module)?;
        }
        Some(self)
    }

    fn needs(&mut self, module: Option<ModuleId>) {
        self.modules.extend(module.filter(|module| !self.modules.contains(module)));
    }
}

thread_local! {
/// Where a thread gathers edges and offsets. Growing and shrinking lists for each class fragments the heap.
static SPARE: Cell<(Vec<Edge>, ConstantOffsets)> = Cell::default();
}

impl Scanner<'_, '_> {
    fn scan(&self, id: ClassId, file: &ClassFile<'_>) -> Box<ClassScan> {
        let (classes, class) = (self.classes, self.classes.get(id));
        let (linker, unimplemented) = (Linker::new(classes, id), classes.unimplemented_methods(id));
        let mut scanned = Box::new(ClassScan {
            implements_all: unimplemented.is_empty(),
            packages: SmallVec::new(),
            dependencies: None,
            id,
            methods: Vec::with_capacity(class.methods.rows().len()),
            edges: Edges::default(),
            is_annotated: file.attribute("RuntimeVisibleAnnotations").is_some(),
            conditions: Vec::new(),
            sites: Vec::new(),
            jdk_uses: Vec::new(),
            lookups: Vec::new(),
            modules: SmallVec::new(),
            is_test: self.has_entries && is_test(classes, id, file),
        });
        let link = Some(Part::Link.of(id));
        let (mut edges, mut offsets) = SPARE.take();
        for failure in linker.verify_noting(file, &mut offsets) {
            let NameAndType { name, descriptor } = NameAndType::split(&failure.method);
            let method = class.methods.find(&name, &descriptor).map(|method| method.index as u16);
            scanned.sites.push(ErrorSite {
                method,
                ..ErrorSite::of_class(Some(id), link, LinkError::in_verifier(classes, failure))
            });
        }
        let conflicts = linker.conflicting_overrides().into_iter();
        scanned.sites.extend(conflicts.map(|fault| ErrorSite::of_class(Some(id), link, fault)));
        scanned
            .sites
            .extend(unimplemented.into_iter().map(|fault| ErrorSite::of_class(Some(id), None, fault)));
        // From a starting point, the calls that are followed find these.
        if !self.has_entries {
            let conflicts = classes.conflicting_defaults(id).into_iter();
            scanned.sites.extend(conflicts.map(|fault| ErrorSite::of_class(Some(id), None, fault)));
        }
        let mut pass = method::CodeScanner::new(self, &linker, file, edges, &mut scanned);
        class.superclass.iter().chain(&class.interfaces).for_each(|&above| pass.note_class(above));
        file.fields().for_each(|field| pass.note_declared_types(field));
        for method in file.methods() {
            pass.note_declared_types(method);
            pass.method(method, &mut offsets);
        }
        edges = pass.edges;
        scanned.edges = Edges::of(&edges);
        edges.clear();
        offsets.clear();
        SPARE.set((edges, offsets));
        scanned.conditions.shrink_to_fit();
        scanned.dependencies = linker.dependencies().filter(|_| scanned.sites.is_empty());
        if class.is_the_runtimes() {
            scanned.jdk_uses.clear();
            scanned.lookups.clear();
            scanned.sites.retain(|site| meets_a_patch(classes, &site.fault));
        }
        scanned
    }
}

/// The runtime's own code is at fault only where it meets a patch.
fn meets_a_patch(classes: &Classes<'_>, fault: &LinkError) -> bool {
    match &fault.cause {
        LinkCause::Unloadable(error) => {
            let (jvm, entry) = (classes.jvm(), class_entry(&error.class));
            let copy = error.home.and_then(|(loader, _)| jvm.find_class_file(loader, &entry));
            copy.is_some_and(|copy| !jvm.is_the_runtimes(copy.loader, copy.root))
        }
        LinkCause::ClassDenied(id, _)
        | LinkCause::MemberMissing(id)
        | LinkCause::MemberDenied(id)
        | LinkCause::Incompatible(id)
        | LinkCause::Unimplemented(id) => !classes.get(*id).is_the_runtimes(),
        LinkCause::Other => false,
    }
}

/// Whether JUnit or TestNG would run methods of it.
fn is_test(classes: &Classes<'_>, id: ClassId, file: &ClassFile<'_>) -> bool {
    let test_case = Symbol::of(TEST_CASE);
    annotated_for(file).is_some() || classes.ancestry(id).skip(1).any(|(_, class)| class.symbol == test_case)
}
