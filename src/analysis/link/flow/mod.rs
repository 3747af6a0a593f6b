//! Which instructions of a method can run in this launch, and which of its handlers let the program go on.
//!
//! A probe for a class or member has an answer that the launch settles, and so has a reference that fails. Those
//! answers are carried along the method's control flow, through small methods and fields that hold them, so a probe
//! guards just the branch that it decides. Only methods in which that can matter are read again (`marks`).

mod calls;
mod evaluate;
mod marks;
mod reflection;

use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::ClassId;
use bootlayer_modules::linking::DeclaredMember;
use bootlayer_modules::symbol::Symbol;
use dashmap::DashMap;
use fixedbitset::FixedBitSet;
use hashbrown::DefaultHashBuilder;
use quick_cache::sync::Cache;

use super::catching::{Guards, ThrowableKinds};
use super::graph::Graph;
use super::scan::{Edge, Node, Part};
use evaluate::Body;
use marks::Marks;

/// How many calls and fields may lie between a jump and the probe that decides it.
const DEEPEST_CALL: u8 = 6;

/// How many class files are kept, since methods mostly call their own class and the same few helpers.
const FILES_AT_HAND: usize = 512;

/// What is known of a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Value {
    #[default]
    Unknown,
    Null,
    /// Anything but null.
    Object,
    Int(i32),
    Text(Symbol),
    Class(ClassId),
    /// What `Runtime.version()` gives.
    RuntimeVersion,
    /// The name of the JVM or of its vendor.
    PlatformName,
}

/// How an instruction or a whole method ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// It gives this, and throws nothing.
    Gives(Value),
    /// It gives this, unless it throws.
    MayGive(Value),
    /// It always throws these linkage errors, which a user could mend.
    Fails(ThrowableKinds),
    /// It asks by name for a class or member that is not there, and throws this. What follows is written for the
    /// case that it is there, so there is nothing to mend.
    FindsNothing(ThrowableKinds),
    /// It throws something else, or ends the process.
    NeverReturns,
}

/// What differs in a method from what its scan says.
pub struct MethodFlow {
    /// By offset: the instructions that can run, once the faults before them that nothing catches are mended.
    runs: FixedBitSet,
    /// Those that can run as things are.
    runs_unmended: Option<FixedBitSet>,
    guards: Guards,
}

/// Evaluates methods. An answer depends on its question alone, so threads can share them.
pub struct Flows<'g, 'a, 'j> {
    graph: &'g Graph<'a, 'j>,
    marks: Marks,
    texts: DashMap<Symbol, String, DefaultHashBuilder>,
    /// By method, arguments and the depth that is left.
    outcomes: DashMap<(Node, Vec<Value>, u8), Outcome, DefaultHashBuilder>,
    fields: DashMap<(DeclaredMember, u8), Value, DefaultHashBuilder>,
    files: Cache<ClassId, Arc<Vec<u8>>>,
}

impl MethodFlow {
    pub fn runs(&self, offset: u16) -> bool {
        self.runs.contains(offset.into())
    }

    /// Whether a run can take an edge. No instance comes of code behind a failure.
    pub fn takes(&self, edge: Edge) -> bool {
        let unmended = self.runs_unmended.as_ref().filter(|_| edge.to.part() == Part::Instance);
        unmended.unwrap_or(&self.runs).contains(edge.offset.into())
    }

    pub fn guards_at(&self, offset: u16) -> ThrowableKinds {
        self.guards.at(offset.into())
    }
}

impl<'g, 'a, 'j> Flows<'g, 'a, 'j> {
    pub fn new(graph: &'g Graph<'a, 'j>) -> Self {
        let (texts, outcomes, fields) = Default::default();
        let files = Cache::new(FILES_AT_HAND);
        Self { graph, marks: Marks::of(graph), texts, outcomes, fields, files }
    }

    /// Whether [`Self::of_methods`] or [`Self::can_be_constructed`] can have anything to say of a node.
    #[inline]
    pub fn is_worth_asking(&self, node: Node) -> bool {
        self.marks.is_worth_evaluating(self.graph, node)
    }

    /// The flows of some methods of one class, for any arguments.
    pub fn of_methods(&self, class: ClassId, methods: impl Iterator<Item = u16>) -> Vec<(Node, MethodFlow)> {
        let of_method = |file: &ClassFile<'_>, index| {
            let body = Body::of(self, class, file, index, DEEPEST_CALL)?;
            let mended = body.evaluate(Vec::new(), true);
            let guards =
                Guards::knowing(&body.code, file.pool(), &|offset| mended.never_return.contains(&offset));
            let runs_unmended = (!mended.failures.is_empty()).then(|| body.evaluate(Vec::new(), false).runs);
            Some((Part::Method(index).of(class), MethodFlow { runs: mended.runs, runs_unmended, guards }))
        };
        self.with_file(class, |file| Some(methods.filter_map(|index| of_method(file, index)).collect()))
            .unwrap_or_default()
    }

    /// False if the initialisation of a class always fails, or each of its constructors does.
    pub fn can_be_constructed(&self, class: ClassId) -> bool {
        let methods = self.graph.classes.methods_of(class).filter(|(_, row)| row.is_initializer());
        let initializer = self.graph.initializer(class);
        let mut constructors = methods.filter(|(method, _)| Some(method.index) != initializer).peekable();
        let returns =
            |(method, _)| self.outcome(Node::body(method), Vec::new(), DEEPEST_CALL).value().is_some();
        self.failure_to_initialize(class, DEEPEST_CALL).is_none()
            && (constructors.peek().is_none() || constructors.any(returns))
    }

    fn with_file<R>(&self, class: ClassId, read: impl FnOnce(&ClassFile<'_>) -> Option<R>) -> Option<R> {
        let inflate = || self.graph.classes.get(class).bytes().map(|bytes| Arc::new(bytes.into_owned()));
        let bytes = self.files.get_or_insert_with(&class, inflate).ok()?;
        read(&ClassFile::parse(&bytes).ok()?)
    }
}

impl Value {
    fn is_null(self) -> Option<bool> {
        match self {
            Self::Unknown | Self::Int(_) => None,
            known => Some(known == Self::Null),
        }
    }

    /// What is known of a slot that may hold either.
    fn or(self, other: Self) -> Self {
        match (self.is_null(), other.is_null()) {
            _ if self == other => self,
            (Some(false), Some(false)) => Self::Object,
            _ => Self::Unknown,
        }
    }
}

impl Outcome {
    const UNKNOWN: Self = Self::MayGive(Value::Unknown);

    fn class_not_found() -> Self {
        Self::FindsNothing(ThrowableKinds::of("ClassNotFoundException"))
    }

    fn value(self) -> Option<Value> {
        match self {
            Self::Gives(value) | Self::MayGive(value) => Some(value),
            Self::Fails(_) | Self::FindsNothing(_) | Self::NeverReturns => None,
        }
    }
}
