//! Which failures the handlers of a method catch.

use bootlayer_modules::classfile::opcode::{
    ALOAD, ALOAD_0, ALOAD_3, ATHROW, IRETURN, JSR, JSR_W, RET, RETURN,
};
use bootlayer_modules::classfile::{Code, Handler, Instruction, Pool};
use hashbrown::HashSet;

const ERROR: &str = "Error";
const LINKAGE: &str = "LinkageError";
const INCOMPATIBLE: &str = "IncompatibleClassChangeError";
const EXCEPTION: &str = "Exception";
const REFLECTIVE: &str = "ReflectiveOperationException";
const RUNTIME: &str = "RuntimeException";

/// What can be predicted, by its name below `java.lang`, with its superclasses below `Throwable`.
const THROWN: [(&str, &[&str]); 16] = [
    (LINKAGE, &[ERROR]),
    ("NoClassDefFoundError", &[LINKAGE, ERROR]),
    ("VerifyError", &[LINKAGE, ERROR]),
    ("UnsupportedClassVersionError", &["ClassFormatError", LINKAGE, ERROR]),
    ("ExceptionInInitializerError", &[LINKAGE, ERROR]),
    (INCOMPATIBLE, &[LINKAGE, ERROR]),
    ("NoSuchMethodError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("NoSuchFieldError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("IllegalAccessError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("AbstractMethodError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("InstantiationError", &[INCOMPATIBLE, LINKAGE, ERROR]),
    ("ClassNotFoundException", &[REFLECTIVE, EXCEPTION]),
    ("NoSuchFieldException", &[REFLECTIVE, EXCEPTION]),
    ("reflect/InaccessibleObjectException", &[RUNTIME, EXCEPTION]),
    ("UnsupportedOperationException", &[RUNTIME, EXCEPTION]),
    ("SecurityException", &[RUNTIME, EXCEPTION]),
];

/// A set of the kinds of throwable that can be predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kinds(u16);

impl Kinds {
    pub const ALL: Self = Self(u16::MAX);

    /// The kind of a throwable, by its dotted name.
    pub fn of(exception: &str) -> Self {
        let name = match exception.strip_prefix("java.lang.") {
            Some("ClassFormatError") => "UnsupportedClassVersionError".into(),
            Some(name) => name.replace('.', "/"),
            None => "SecurityException".into(),
        };
        Self(1 << THROWN.iter().position(|(thrown, _)| *thrown == name).unwrap_or(0))
    }

    /// What a handler for the class of this internal name catches.
    fn caught_by(class: &str) -> Self {
        let Some(name) = class.strip_prefix("java/lang/") else {
            return if class == "java/security/AccessControlException" { Self::of(class) } else { Self(0) };
        };
        let catches = |(thrown, above): &(&str, &[&str])| {
            name == "Throwable" || *thrown == name || above.contains(&name)
        };
        Self(THROWN.iter().enumerate().map(|(bit, row)| u16::from(catches(row)) << bit).sum())
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The handlers of one method that stop a failure, rather than clean up and pass it on.
#[derive(Default)]
pub struct Guards(Vec<(Handler, Kinds)>);

impl Guards {
    pub fn of(code: &Code<'_>, pool: &Pool<'_>) -> Self {
        let mut instructions = None;
        let guard = |handler: Handler| {
            let kinds = pool.class(handler.catch_type).map_or(Kinds::ALL, |class| Kinds::caught_by(&class));
            let stops = kinds != Kinds::default()
                && !rethrows(
                    instructions.get_or_insert_with(|| code.instructions().collect::<Vec<_>>()),
                    handler,
                );
            stops.then_some((handler, kinds))
        };
        Self(code.handlers().filter_map(guard).collect())
    }

    /// What is caught at an instruction.
    #[inline]
    pub fn at(&self, offset: u32) -> Kinds {
        Kinds(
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

/// Whether every way out of a handler throws what it caught, as `finally` and `try` with resources do.
pub fn rethrows(instructions: &[Instruction<'_>], handler: Handler) -> bool {
    /// Longer handlers are taken to do more than clean up.
    const LONGEST: usize = 400;
    let Some(first) = position(instructions, handler.handler.into()) else { return false };
    let caught = instructions[first].local();
    let (mut pending, mut seen, mut throws) = (vec![first], HashSet::new(), false);
    while let Some(at) = pending.pop() {
        let Some(instruction) = instructions.get(at).filter(|_| seen.len() < LONGEST) else { return false };
        if !seen.insert(at) {
            continue;
        }
        match instruction.opcode {
            IRETURN..=RETURN => return false,
            ATHROW if at == first => throws = true,
            ATHROW => {
                let before = &instructions[at.saturating_sub(1)];
                throws = matches!(before.opcode, ALOAD | ALOAD_0..=ALOAD_3) && before.local() == caught;
                // Monitors are left between the load and the throw by compilers that keep it on the stack.
                if !throws && caught.is_some() {
                    return false;
                }
            }
            RET => {}
            opcode => {
                pending.extend(instruction.targets().filter_map(|target| position(instructions, target)));
                pending
                    .extend((instruction.falls_through() || matches!(opcode, JSR | JSR_W)).then_some(at + 1));
            }
        }
    }
    throws
}
