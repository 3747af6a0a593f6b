//! The verifier, run on a defined class. It loads the types that it must compare.

use std::sync::Arc;

use super::Linker;
use crate::classfile::verifier::{
    self, ConstantOffsets, Hierarchy, TypeId, VerifierError, VerifierErrorKind,
};
use crate::classfile::{ClassFile, Throwable, access};
use crate::define::{Class, ClassId, LoadError};
use crate::loader::LoaderId;
use crate::symbol::Symbol;

/// Why a loaded class can't be linked or reflected on.
#[derive(Clone, Debug)]
pub struct LinkFailure {
    /// What is thrown.
    pub throwable: Throwable,
    /// The class whose method is at fault.
    pub class: ClassId,
    /// That method's name and descriptor.
    pub method: String,
    /// Why the type that it needs can't be loaded, unless its code is what is refused.
    pub load_error: Option<Arc<LoadError>>,
    /// The class that lacks the supertype which the code expects, if that is the trouble.
    pub unassignable: Option<ClassId>,
}

impl Hierarchy for &Linker<'_, '_> {
    type Error = Arc<LoadError>;

    fn load(&mut self, internal_name: &str) -> Result<TypeId, Self::Error> {
        Linker::load(self, internal_name).map(|id| TypeId(id.0))
    }

    fn is_interface(&self, t: TypeId) -> bool {
        self.classes.get(ClassId(t.0)).is(access::INTERFACE)
    }

    fn superclass(&self, t: TypeId) -> Option<TypeId> {
        self.classes.get(ClassId(t.0)).superclass.map(|id| TypeId(id.0))
    }

    fn name(&self, t: TypeId) -> &str {
        &self.classes.get(ClassId(t.0)).name
    }

    fn is_protected_from(&mut self, user: TypeId, owner: TypeId, name: &str, descriptor: &str) -> bool {
        let symbol = Symbol::of_member(name, descriptor);
        let members = |class: &'_ Class<'_>| {
            let members = if descriptor.starts_with('(') { &class.methods } else { &class.fields };
            members.find_row(symbol).map(|(_, member)| member.is(access::PROTECTED))
        };
        let mut ancestry = self.classes.ancestry(ClassId(owner.0));
        // A class whose members are not known may well override the protected one.
        let found = ancestry.find_map(|(_, class)| {
            Some((class, members(class).or((!class.has_members()).then_some(false))?))
        });
        found.is_some_and(|(class, is_protected)| {
            is_protected && !class.shares_package_with(self.classes.get(ClassId(user.0)))
        })
    }
}

impl Linker<'_, '_> {
    /// What the verifier finds in the class, in its order.
    pub fn verify(&self, file: &ClassFile<'_>) -> Vec<LinkFailure> {
        self.verify_noting(file, &mut ConstantOffsets::default())
    }

    /// The same, and notes where the code uses constants.
    pub fn verify_noting(&self, file: &ClassFile<'_>, offsets: &mut ConstantOffsets) -> Vec<LinkFailure> {
        let (jvm, id, loader) = (self.classes.jvm(), self.id, self.class.place.loader);
        if loader == LoaderId::BOOT || !jvm.switches.verify {
            return Vec::new();
        }
        let failure = |VerifierError { method, kind, .. }: VerifierError<Arc<LoadError>>| {
            let refused = |message| (Throwable::new("java.lang.VerifyError", message), None);
            let unassignable = match &kind {
                VerifierErrorKind::NotAssignable { from, .. } => self.load(from).ok(),
                _ => None,
            };
            let (throwable, load_error) = match kind {
                VerifierErrorKind::Unloadable { error, .. } => (error.as_linked(), Some(error)),
                VerifierErrorKind::NotAssignable { from, to } => {
                    refused(format!("Type '{from}' is not assignable to '{to}'"))
                }
                VerifierErrorKind::Malformed(message) => refused(message),
                VerifierErrorKind::TooLarge => return None,
            };
            Some(LinkFailure { throwable, class: id, method, load_error, unassignable })
        };
        verifier::verify_noting(file, &mut &*self, offsets).into_iter().filter_map(failure).collect()
    }
}
