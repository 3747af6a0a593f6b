//! Which classes HotSpot's verifier loads when it links a class, and which assignments it refuses.
//!
//! The types of the operand stack and the locals are followed through each method: by the stack map
//! in classes of version 50 and later (JVMS 4.10.1), and by inference in older ones (JVMS 4.10.2).
//! Only references are told apart, since only they make the verifier load a class; code that
//! confuses primitives or uses an object before its constructor is let through.

mod checking;
mod frame;
mod inference;
mod members;
mod names;
mod offsets;
mod relations;
mod stack_map;
mod step;
mod subroutines;
mod types;

use super::{ClassFile, FormatError, Member, Truncated};
use crate::release::Release;
pub use offsets::ConstantOffsets;
use relations::Verifier;
pub use step::plain_effect;

/// A loaded class, numbered by the [`Hierarchy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub u32);

/// The classes as the loader of the class being verified sees them.
pub trait Hierarchy {
    /// Why a class cannot be loaded.
    type Error;

    /// Loads a class with its supertypes. Each name is asked for once, perhaps the verified class's too.
    fn load(&mut self, internal_name: &str) -> Result<TypeId, Self::Error>;

    /// Whether the class is an interface.
    fn is_interface(&self, t: TypeId) -> bool;

    /// The class's direct superclass.
    fn superclass(&self, t: TypeId) -> Option<TypeId>;

    /// The class's name, in internal form.
    fn name(&self, t: TypeId) -> &str;

    /// Whether the field or method that a search from `owner` finds is protected and declared in
    /// another run-time package than that of `user`, a subclass of `owner`. Such a member may only
    /// be used on instances of `user` (JVMS 4.10.1.8). By default this check is not made.
    fn is_protected_from(&mut self, user: TypeId, owner: TypeId, name: &str, descriptor: &str) -> bool {
        let _ = (user, owner, name, descriptor);
        false
    }
}

/// A reason why the class would not link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifierError<E> {
    /// The name and descriptor of the method, such as `main([Ljava/lang/String;)V`.
    pub method: String,
    /// The offset of the instruction, or of the handler whose class is at fault.
    pub offset: u32,
    /// What is wrong.
    pub kind: VerifierErrorKind<E>,
}

/// What the verifier ran into. Names are in internal form, and an array's is its descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VerifierErrorKind<E> {
    /// A class that it needs cannot be loaded, and the JVM throws the loader's error.
    Unloadable {
        /// The class.
        name: String,
        /// The hierarchy's answer.
        error: E,
    },
    /// A value is not of the type that its use demands: a `VerifyError`.
    NotAssignable {
        /// The value's type.
        from: String,
        /// The type demanded.
        to: String,
    },
    /// The code cannot be followed: a `VerifyError`.
    Malformed(String),
    /// The code is past our own limit of work, so nothing is known of it. A JVM has no such limit.
    TooLarge,
}

/// Why a method is given up.
struct Malformed(&'static str);

impl From<Truncated> for Malformed {
    fn from(error: Truncated) -> Self {
        FormatError::from(error).into()
    }
}

impl From<FormatError> for Malformed {
    fn from(_: FormatError) -> Self {
        Malformed("the code or its stack map cannot be read")
    }
}

const TOO_LARGE: &str = "the code is too large to follow";

type Followed<T = ()> = Result<T, Malformed>;

/// Verifies a class, and goes on after a fault: there is one for each class that cannot be loaded
/// and each pair that is not assignable. Within a method the order is the JVM's. Methods are taken
/// in the order of the file, where the JVM's order depends on the addresses of their names.
/// JDK 8 to 25 load the same classes, so the release makes no difference.
pub fn verify<H: Hierarchy>(
    class: &ClassFile<'_>,
    _release: Release,
    hierarchy: &mut H,
) -> Vec<VerifierError<H::Error>> {
    verify_noting(class, hierarchy, &mut ConstantOffsets::default())
}

/// As [`verify`], and notes where the code uses constants.
pub fn verify_noting<H: Hierarchy>(
    class: &ClassFile<'_>,
    hierarchy: &mut H,
    offsets: &mut ConstantOffsets,
) -> Vec<VerifierError<H::Error>> {
    let mut verifier = Verifier::new(class, hierarchy, offsets);
    if class.major() >= 50 {
        let is_refusal = |fault: &VerifierError<_>| {
            !matches!(fault.kind, VerifierErrorKind::Unloadable { .. } | VerifierErrorKind::TooLarge)
        };
        // Version 50 alone gets a second chance, from the older verifier.
        let fails_over =
            |verifier: &Verifier<'_, H>| class.major() == 50 && verifier.faults.iter().any(is_refusal);
        for (position, method) in class.methods().enumerate() {
            verifier.follow(position, method);
            if fails_over(&verifier) {
                break;
            }
        }
        if !fails_over(&verifier) {
            return verifier.into_faults();
        }
        verifier.faults.retain(|fault| !is_refusal(fault));
        verifier.refused.clear();
    }
    verifier.infers = true;
    class.methods().enumerate().for_each(|(position, method)| verifier.follow(position, method));
    verifier.into_faults()
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    fn follow(&mut self, position: usize, method: Member<'c>) {
        let Some(code) = method.try_code() else { return };
        self.enter(method);
        let followed = code.map_err(Malformed::from).and_then(|code| {
            self.start_frame(method)?;
            if self.infers {
                return self.infer(&code);
            }
            let start = self.offsets.start(&code);
            self.check(&code).map(|()| self.offsets.finish(position, start))
        });
        match followed {
            Ok(()) => {}
            Err(Malformed(TOO_LARGE)) => self.report(VerifierErrorKind::TooLarge),
            Err(Malformed(why)) => self.report(VerifierErrorKind::Malformed(why.to_owned())),
        }
    }
}
