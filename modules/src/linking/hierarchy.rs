//! Errors between a class and its supertypes that defining it lets through.

use super::error::ILLEGAL_ACCESS;
use super::{
    DeclaredMember, INCOMPATIBLE, LOADER_CONFLICT, LinkCause, LinkError, Linker, NameAndType, Selection,
};
use crate::classfile::access::{ABSTRACT, INTERFACE};
use crate::classfile::signature;
use crate::define::{ClassId, Classes, MemberInfo};
use crate::loader::LoaderId;

impl Classes<'_> {
    /// What each abstract method of its supertypes throws that can't be called on an instance of a class.
    pub fn unimplemented_methods(&self, id: ClassId) -> Vec<LinkError> {
        let mut found = Vec::new();
        if self.get(id).is(ABSTRACT | INTERFACE) {
            return found;
        }
        for &above in self.supertypes(id).iter().filter(|&&above| self.get(above).is(ABSTRACT | INTERFACE)) {
            let methods = self.methods_of(above).filter(|(method, _)| method.is(ABSTRACT));
            found.extend(methods.filter_map(|(method, _)| self.dispatch_failure(id, method)));
        }
        found
    }

    /// What each method throws for which a class inherits two defaults, neither of which overrides the other.
    pub fn conflicting_defaults(&self, id: ClassId) -> Vec<LinkError> {
        let class = self.get(id);
        if class.is(ABSTRACT | INTERFACE) || class.interfaces.is_empty() {
            return Vec::new();
        }
        let (supertypes, mut counts) = (self.supertypes(id), hashbrown::HashMap::<_, u32>::new());
        let interfaces = supertypes.iter().filter(|&&above| self.get(above).is(INTERFACE));
        let defaults = interfaces
            .flat_map(|&above| self.methods_of(above))
            .filter(|(method, row)| row.is_virtual() && !method.is(ABSTRACT));
        let seconds = defaults
            .filter(|(_, row)| *counts.entry(row.symbol).and_modify(|count| *count += 1).or_insert(1) == 2);
        let ambiguous =
            seconds.filter(|&(method, _)| matches!(self.select(id, method), Selection::Ambiguous));
        ambiguous.filter_map(|(method, _)| self.dispatch_failure(id, method)).collect()
    }

    /// What a virtual call of `method` throws on an instance of `receiver`, if it throws.
    pub fn dispatch_failure(&self, receiver: ClassId, method: DeclaredMember) -> Option<LinkError> {
        let (exception, complaint, cause) = match self.select(receiver, method) {
            Selection::Runs(_) | Selection::Unknown => return None,
            Selection::Abstract => (
                "java.lang.AbstractMethodError",
                "does not define or inherit an implementation of",
                LinkCause::Unimplemented(method.class),
            ),
            Selection::Ambiguous => (
                INCOMPATIBLE,
                "inherits conflicting default methods for",
                LinkCause::Incompatible(method.class),
            ),
            Selection::NotPublic(found) => {
                (ILLEGAL_ACCESS, "has no public implementation of", LinkCause::MemberDenied(found.class))
            }
        };
        let (class, declarer) = (self.get(receiver), self.get(method.class));
        let MemberInfo { name, descriptor, .. } = declarer.methods.get(method.index.into());
        let spelt = NameAndType::new(name, descriptor).within(&declarer.dotted_name());
        let message = format!("Receiver class {} {complaint} '{spelt}'", class.dotted_name());
        Some(LinkError::new(&class.name, exception, message, cause).of(name, descriptor))
    }
}

impl Linker<'_, '_> {
    /// The methods of the class, its own or inherited, that override one whose loader means other classes by
    /// the same names (JVMS 5.4.2).
    pub fn conflicting_overrides(&self) -> Vec<LinkError> {
        let Self { classes, id, class, .. } = *self;
        if class.place.loader <= LoaderId::APP {
            return Vec::new();
        }
        let conflict = |user, declarer, method: DeclaredMember| {
            let MemberInfo { name, descriptor, .. } =
                classes.get(method.class).methods.get(method.index.into());
            self.loader_conflict(user, declarer, name, descriptor)
        };
        let virtual_methods = |id| classes.methods_of(id).filter(|(_, row)| row.is_virtual());
        let (supertypes, mut found) = (classes.supertypes(id), Vec::new());
        for &above in
            supertypes.iter().filter(|&&above| classes.get(above).place.loader != class.place.loader)
        {
            let overriding = virtual_methods(id).filter(|(_, own)| {
                classes.get(above).methods.find_row(own.symbol).is_some_and(|(_, other)| other.is_virtual())
            });
            found.extend(overriding.filter_map(|(own, _)| conflict(id, above, own)));
        }
        for &above in
            supertypes.iter().filter(|&&above| !class.is(INTERFACE) && classes.get(above).is(INTERFACE))
        {
            found.extend(virtual_methods(above).filter_map(|(method, _)| match classes.select(id, method) {
                Selection::Runs(inherited) if inherited.class != id => {
                    conflict(inherited.class, above, method)
                }
                _ => None,
            }));
        }
        found
    }

    /// A type in a member's descriptor that is one class to its user and another to its declarer (JVMS 5.3.4).
    #[inline]
    pub(super) fn loader_conflict(
        &self,
        user: ClassId,
        declarer: ClassId,
        name: &str,
        descriptor: &str,
    ) -> Option<LinkError> {
        let classes = self.classes;
        let loaders = [user, declarer].map(|id| classes.get(id).place.loader);
        // The built-in loaders agree on every name that two of them can load.
        if loaders[0] == loaders[1] || loaders[0].max(loaders[1]) <= LoaderId::APP {
            return None;
        }
        let differs = |class: &&str| {
            let both = loaders.map(|loader| self.load_through(loader, class));
            matches!(both, [Ok(one), Ok(other)] if one != other)
        };
        let class = signature::classes(descriptor).find(differs)?;
        let [first, second] = loaders.map(|loader| &classes.jvm().loader(loader).name);
        let message = format!(
            "loader constraint violation: the loaders '{first}' and '{second}' have different classes for {}, which '{}' uses",
            class.replace('/', "."),
            NameAndType::new(name, descriptor).within(&classes.get(declarer).dotted_name()),
        );
        Some(LinkError::new(class, LOADER_CONFLICT, message, LinkCause::Other))
    }
}
