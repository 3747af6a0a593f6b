//! Linking a class: the verifier runs on it and its supertypes, and loads the types that it must compare.

use crate::classfile::ClassFile;
use crate::define::{ClassId, Classes};
use crate::linking::{LinkFailure, Linker};
use hashbrown::HashSet;

/// Runs `inspect` on a class's file, unless the class is the runtime's own, which is taken to be sound.
pub(super) fn inspect<R>(
    classes: &Classes<'_>,
    id: ClassId,
    inspect: impl FnOnce(&ClassFile<'_>) -> Option<R>,
) -> Option<R> {
    let class = classes.get(id);
    if class.is_the_runtimes() {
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
    let first_failure =
        |id| inspect(classes, id, |file| Linker::new(classes, id).verify(file).into_iter().next());
    supertypes_first(classes, id).into_iter().find_map(first_failure).map_or(Ok(()), Err)
}
