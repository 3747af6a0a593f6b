//! Linking a class: the verifier runs on it and its supertypes, and loads the types that it must compare.

use std::sync::Arc;

use bootlayer_modules::classfile::verifier::{self, Fault, FaultKind, Hierarchy, TypeId};
use bootlayer_modules::classfile::{ClassFile, Throwable, access};
use bootlayer_modules::define::{Class, ClassId, Classes, LoadError};
use bootlayer_modules::loader::LoaderId;
use hashbrown::HashSet;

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
}

/// The classes that one loader sees, for the verifier.
pub struct Verification<'a, 'j> {
    /// The run.
    pub classes: &'a Classes<'j>,
    /// The defining loader of the class being verified.
    pub loader: LoaderId,
}

impl Hierarchy for Verification<'_, '_> {
    type Error = Arc<LoadError>;

    fn load(&mut self, internal_name: &str) -> Result<TypeId, Self::Error> {
        self.classes.load(self.loader, internal_name).map(|id| TypeId(id.0))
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
        let members = |class: &'_ Class<'_>| {
            let members = if descriptor.starts_with('(') { &class.methods } else { &class.fields };
            members.find(name, descriptor).map(|member| member.is(access::PROTECTED))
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

/// What the verifier finds in one class, in its order.
pub fn verify_class(classes: &Classes<'_>, id: ClassId, file: &ClassFile<'_>) -> Vec<LinkFailure> {
    let (jvm, loader) = (classes.jvm(), classes.get(id).place.loader);
    if loader == LoaderId::BOOT || !jvm.switches.verify {
        return Vec::new();
    }
    let failure = |Fault { method, kind, .. }: Fault<Arc<LoadError>>| {
        let refused = |message| (Throwable::new("java.lang.VerifyError", message), None);
        let (throwable, load_error) = match kind {
            FaultKind::Unloadable { error, .. } => (error.as_linked(), Some(error)),
            FaultKind::NotAssignable { from, to } => {
                refused(format!("Type '{from}' is not assignable to '{to}'"))
            }
            FaultKind::Malformed(message) => refused(message),
            FaultKind::TooLarge => return None,
        };
        Some(LinkFailure { throwable, class: id, method, load_error })
    };
    verifier::verify(file, jvm.release(), &mut Verification { classes, loader })
        .into_iter()
        .filter_map(failure)
        .collect()
}

/// Runs `inspect` on a class's file, unless the class is the runtime's own, which is taken to be sound.
pub(super) fn inspect<R>(
    classes: &Classes<'_>,
    id: ClassId,
    inspect: impl FnOnce(&ClassFile<'_>) -> Option<R>,
) -> Option<R> {
    let class = classes.get(id);
    if class.place.root.location().starts_with("jrt:") || !class.place.root.source.has_code() {
        return None;
    }
    let bytes = class.bytes().ok()?;
    inspect(&ClassFile::parse(&bytes).ok()?)
}

/// The class and all its supertypes, each after its own supertypes, superclasses before interfaces.
pub(super) fn supertypes_first(classes: &Classes<'_>, id: ClassId) -> Vec<ClassId> {
    let (mut order, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![(id, false)]);
    while let Some((id, is_expanded)) = pending.pop() {
        if is_expanded {
            order.push(id);
        } else if seen.insert(id) {
            let class = classes.get(id);
            pending.push((id, true));
            pending.extend(class.interfaces.iter().rev().chain(&class.superclass).map(|&id| (id, false)));
        }
    }
    order
}

pub(super) fn link(classes: &Classes<'_>, id: ClassId) -> Result<(), LinkFailure> {
    let first_failure = |id| inspect(classes, id, |file| verify_class(classes, id, file).into_iter().next());
    supertypes_first(classes, id).into_iter().find_map(first_failure).map_or(Ok(()), Err)
}
