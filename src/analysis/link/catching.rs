//! Which failures the handlers of a method catch.

use std::sync::LazyLock;

use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{Code, Handler, Instruction, Pool};
use bootlayer_modules::linking::LinkError;
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::jdk::is_exit;
use crate::text::simple_name;

const ERROR: &str = "Error";
const LINKAGE: &str = "LinkageError";
const INCOMPATIBLE: &str = "IncompatibleClassChangeError";
const EXCEPTION: &str = "Exception";
const REFLECTIVE: &str = "ReflectiveOperationException";
const RUNTIME: &str = "RuntimeException";

/// What can be predicted, by its simple name, with its superclasses below `Throwable`.
const THROWN: [(&str, &[&str]); 22] = [
    (LINKAGE, &[ERROR]),
    ("NoClassDefFoundError", &[LINKAGE, ERROR]),
    ("VerifyError", &[LINKAGE, ERROR]),
    ("ClassFormatError", &[LINKAGE, ERROR]),
    ("ExceptionInInitializerError", &[LINKAGE, ERROR]),
    (INCOMPATIBLE, &[LINKAGE, ERROR]),
    ("NoSuchMethodError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("NoSuchFieldError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("IllegalAccessError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("AbstractMethodError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("ServiceConfigurationError", &[ERROR]),
    ("ClassNotFoundException", &[REFLECTIVE, EXCEPTION]),
    ("NoSuchFieldException", &[REFLECTIVE, EXCEPTION]),
    ("InaccessibleObjectException", &[RUNTIME, EXCEPTION]),
    ("UnsupportedOperationException", &[RUNTIME, EXCEPTION]),
    ("SecurityException", &[RUNTIME, EXCEPTION]),
    ("UnsatisfiedLinkError", &[LINKAGE, ERROR]),
    ("ClassCastException", &[RUNTIME, EXCEPTION]),
    ("IllegalArgumentException", &[RUNTIME, EXCEPTION]),
    ("MissingResourceException", &[RUNTIME, EXCEPTION]),
    ("NoSuchElementException", &[RUNTIME, EXCEPTION]),
    ("NullPointerException", &[RUNTIME, EXCEPTION]),
];

fn like(name: &str) -> &str {
    match name {
        "UnsupportedClassVersionError" => "ClassFormatError",
        "InstantiationError" => "AbstractMethodError",
        "NoSuchMethodException" => "NoSuchFieldException",
        "AccessControlException" => "SecurityException",
        other => other,
    }
}

/// A set of the kinds of throwable that can be predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThrowableKinds(u32);

impl ThrowableKinds {
    /// What a handler for anything catches.
    pub const ALL: Self = Self((1 << THROWN.len()) - 1);
    /// A failure that no handler is ready for: it throws nothing, or what the compiler makes callers catch.
    pub const UNEXPECTED: Self = Self(1 << 30);
    /// Stands on a step that no run takes, in place of what is caught there.
    pub const BARRED: Self = Self(Self::ALL.0 | Self::UNEXPECTED.0);
    /// Nothing stops this, so it finds the ways that take no heed of guards.
    pub const UNSTOPPED: Self = Self(1 << 31);

    /// The kind of a throwable, by its dotted or simple name. Rare ones share the kind of a like one.
    pub fn of(exception: &str) -> Self {
        let name = like(simple_name(exception));
        Self(1 << THROWN.iter().position(|(thrown, _)| *thrown == name).unwrap_or(0))
    }

    /// The kind of what an error throws.
    pub fn thrown_by(error: &LinkError) -> Self {
        Self::of(error.throwable.exception)
    }

    /// What a handler for the class of this internal name catches.
    pub fn caught_by(class: &str) -> Self {
        let Some((_, name)) = class.rsplit_once('/').filter(|_| class.starts_with("java/")) else {
            return Self(0);
        };
        let name = like(name);
        let catches = |(thrown, above): &(&str, &[&str])| {
            name == "Throwable" || *thrown == name || above.contains(&name)
        };
        Self(THROWN.iter().enumerate().map(|(bit, row)| u32::from(catches(row)) << bit).sum())
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this is what a handler for `Throwable` or `Error` catches, which expects nothing in particular.
    pub fn is_catch_all(self) -> bool {
        static ERRORS: LazyLock<ThrowableKinds> =
            LazyLock::new(|| ThrowableKinds::caught_by("java/lang/Error"));
        self != Self::BARRED && ERRORS.without(self).is_empty()
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The handlers of one method after which the program goes on. One that throws or exits guards nothing.
#[derive(Default)]
pub struct Guards(Vec<(Handler, ThrowableKinds)>);

impl Guards {
    pub fn of(code: &Code<'_>, pool: &Pool<'_>) -> Self {
        Self::knowing(code, pool, &|_| false)
    }

    /// The same where it is known which calls, by their offsets, never return.
    pub fn knowing(code: &Code<'_>, pool: &Pool<'_>, never_returns: &dyn Fn(u32) -> bool) -> Self {
        if code.handlers().len() == 0 {
            return Self::default();
        }
        let mut instructions = None;
        let ends = |one: &Instruction<'_>| {
            let call = || pool.member(one.constant()?);
            matches!(one.opcode, INVOKEVIRTUAL..=INVOKESTATIC)
                && (never_returns(one.offset) || call().is_some_and(|call| is_exit(&call.owner, &call.name)))
        };
        let guard = |handler: Handler| {
            let kinds = pool
                .class(handler.catch_type)
                .map_or(ThrowableKinds::ALL, |class| ThrowableKinds::caught_by(&class));
            let stops = !kinds.is_empty() && {
                let instructions =
                    instructions.get_or_insert_with(|| code.instructions().collect::<SmallVec<_, 128>>());
                match follow(instructions, handler, &ends) {
                    (Ending::Throws, positions) => rejoins(instructions, handler, &positions),
                    (ending, _) => ending == Ending::GoesOn,
                }
            };
            stops.then_some((handler, kinds))
        };
        Self(code.handlers().filter_map(guard).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is caught at an instruction.
    #[inline]
    pub fn at(&self, offset: u32) -> ThrowableKinds {
        ThrowableKinds(
            self.0
                .iter()
                .filter(|(handler, _)| handler.covers(offset))
                .fold(0, |all, (_, kinds)| all | kinds.0),
        )
    }
}

/// The position of the instruction at an offset.
pub fn position(instructions: &[Instruction<'_>], offset: u32) -> Option<usize> {
    instructions.binary_search_by_key(&offset, |instruction| instruction.offset).ok()
}

/// How a handler's code ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every way out throws what was caught, as `finally` and `try` with resources do.
    Rethrows,
    /// Every way out throws something.
    Throws,
    /// The program can go on.
    GoesOn,
}

/// How a handler ends, and the positions of its instructions unless it goes on. A call that `ends` counts as a throw.
pub fn follow(
    instructions: &[Instruction<'_>],
    handler: Handler,
    ends: &dyn Fn(&Instruction<'_>) -> bool,
) -> (Ending, HashSet<usize>) {
    /// Longer handlers are taken to do more than clean up.
    const LONGEST: usize = 400;
    let first = position(instructions, handler.handler.into()).unwrap_or(instructions.len());
    let (mut pending, mut seen, mut ending) = (vec![first], HashSet::new(), Ending::GoesOn);
    while let Some(at) = pending.pop() {
        let Some(instruction) = instructions.get(at).filter(|_| seen.len() < LONGEST) else {
            return (Ending::GoesOn, seen);
        };
        if !seen.insert(at) {
            continue;
        }
        match instruction.opcode {
            IRETURN..=RETURN => return (Ending::GoesOn, seen),
            ATHROW => {
                // Some compilers keep the exception on the stack while they clean up.
                let (caught, before) = (&instructions[first], &instructions[at.saturating_sub(1)]);
                let is_stored = matches!(caught.opcode, ASTORE | ASTORE_0..=ASTORE_3);
                let is_same = match before.opcode {
                    ALOAD | ALOAD_0..=ALOAD_3 if is_stored => before.local() == caught.local(),
                    opcode => at == first || !is_stored && opcode == MONITOREXIT,
                };
                ending = if is_same && ending != Ending::Throws { Ending::Rethrows } else { Ending::Throws };
            }
            _ if ends(instruction) => ending = Ending::Throws,
            _ => pending.extend(successors(instructions, at)),
        }
    }
    (ending, seen)
}

/// Whether a handler goes on to where its `try` block does, as in a `main` that ends with `exit` either way.
fn rejoins(instructions: &[Instruction<'_>], handler: Handler, positions: &HashSet<usize>) -> bool {
    let (mut pending, mut seen) =
        (Vec::from_iter(position(instructions, handler.start.into())), HashSet::new());
    while let Some(at) = pending.pop() {
        if positions.contains(&at) {
            return true;
        }
        pending.extend(successors(instructions, at).filter(|&next| seen.insert(next)));
    }
    false
}

/// Where control can go from an instruction, exceptions aside. A subroutine is taken to return.
pub fn successors<'a>(instructions: &'a [Instruction<'_>], at: usize) -> impl Iterator<Item = usize> + 'a {
    let instruction = &instructions[at];
    let goes_on = (instruction.falls_through() || matches!(instruction.opcode, JSR | JSR_W))
        && at + 1 < instructions.len();
    goes_on
        .then_some(at + 1)
        .into_iter()
        .chain(instruction.targets().filter_map(|target| position(instructions, target)))
}
