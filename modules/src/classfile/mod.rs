//! Class files, borrowed and lazy.
//!
//! [`ClassFile::parse`] finds where each constant and table starts and decodes nothing else.
//! [`ClassFile::parse_as_jvm`] first makes the checks that HotSpot makes, in its order and words.

mod annotation;
mod class;
mod code;
mod constant;
mod jvm;
mod member;
pub mod opcode;
mod pool;
mod reader;
pub mod signature;
pub mod verifier;

pub use annotation::{Annotation, ElementValue};
pub use class::{BootstrapMethod, ClassFile};
pub use code::{Code, ConstantUse, Handler, Instruction, Instructions};
pub use constant::{Constant, Dynamic, MemberRef, MethodHandle, RefKind};
pub use jvm::Rules;
pub use member::{Attributes, Member};
pub(crate) use pool::as_ascii;
pub use pool::{Pool, PoolLayout, decode, tag};
pub use reader::{Flaw, FormatError};
pub(crate) use reader::{Reader, Truncated};

/// The first four bytes of every class file.
pub(crate) const MAGIC: u32 = 0xCAFE_BABE;

/// The major and minor version, if the bytes start as a class file does.
pub fn version(bytes: &[u8]) -> Option<(u16, u16)> {
    let mut reader = Reader::new(bytes);
    let (magic, minor, major) = (reader.u32().ok()?, reader.u16().ok()?, reader.u16().ok()?);
    (magic == MAGIC).then_some((major, minor))
}

/// An exception as the JVM would throw it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{exception}: {message}")]
pub struct Throwable {
    /// The dotted name of its class, such as `java.lang.ClassFormatError`.
    pub exception: &'static str,
    /// Its message, in the JVM's words.
    pub message: String,
}

impl Throwable {
    /// An exception of the named class.
    pub fn new(exception: &'static str, message: impl Into<String>) -> Self {
        Self { exception, message: message.into() }
    }
}

/// The access flags of classes, fields and methods (JVMS 4.1, 4.5 and 4.6).
pub mod access {
    /// Accessible from any package.
    pub const PUBLIC: u16 = 0x0001;
    /// Accessible within the nest.
    pub const PRIVATE: u16 = 0x0002;
    /// Accessible within the package and from subclasses.
    pub const PROTECTED: u16 = 0x0004;
    /// A member of the class and not of its instances.
    pub const STATIC: u16 = 0x0008;
    /// Cannot be extended, overridden or assigned again.
    pub const FINAL: u16 = 0x0010;
    /// A class whose `invokespecial` has the modern meaning.
    pub const SUPER: u16 = 0x0020;
    /// A method that holds its monitor.
    pub const SYNCHRONIZED: u16 = 0x0020;
    /// A field that is never cached.
    pub const VOLATILE: u16 = 0x0040;
    /// A method that the compiler made to forward a call.
    pub const BRIDGE: u16 = 0x0040;
    /// A field that is not serialised.
    pub const TRANSIENT: u16 = 0x0080;
    /// A method of variable arity.
    pub const VARARGS: u16 = 0x0080;
    /// A method that is not written in bytecode.
    pub const NATIVE: u16 = 0x0100;
    /// An interface.
    pub const INTERFACE: u16 = 0x0200;
    /// A class without instances, or a method without a body.
    pub const ABSTRACT: u16 = 0x0400;
    /// A `strictfp` method.
    pub const STRICT: u16 = 0x0800;
    /// Absent from the source.
    pub const SYNTHETIC: u16 = 0x1000;
    /// An annotation interface.
    pub const ANNOTATION: u16 = 0x2000;
    /// An enum class or one of its constants.
    pub const ENUM: u16 = 0x4000;
    /// A module descriptor.
    pub const MODULE: u16 = 0x8000;
}
