//! Faults between a class and its supertypes that defining it lets through.

use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE};
use bootlayer_modules::classfile::signature;
use bootlayer_modules::define::{ClassId, Classes, MemberInfo};
use bootlayer_modules::loader::LoaderId;

use super::broken::{Break, Breakage, ILLEGAL_ACCESS, INCOMPATIBLE};
use super::lookup::{self, Declared, Selection};
use super::names::Signature;

pub const LOADER_CONFLICT: &str = "java.lang.LinkageError";

/// The methods of its supertypes that can't be called on an instance of a class, and why.
pub fn uncallable(classes: &Classes<'_>, id: ClassId) -> Vec<(Declared, Break)> {
    let class = classes.get(id);
    let mut found = Vec::new();
    if class.is(ABSTRACT | INTERFACE) {
        return found;
    }
    for above in lookup::supertypes(classes, id) {
        let supertype = classes.get(above);
        if supertype.is(ABSTRACT | INTERFACE) {
            let methods = supertype.methods.with(ABSTRACT).map(|method| Declared::of(above, method));
            found.extend(methods.filter_map(|method| Some((method, dispatch_failure(classes, id, method)?))));
        }
    }
    found
}

/// What a virtual call of `method` throws on an instance of `receiver`, if it throws.
pub fn dispatch_failure(classes: &Classes<'_>, receiver: ClassId, method: Declared) -> Option<Break> {
    let (exception, complaint, cause) = match lookup::select(classes, receiver, method) {
        Selection::Runs(_) | Selection::Unknown => return None,
        Selection::Abstract => (
            "java.lang.AbstractMethodError",
            "does not define or inherit an implementation of",
            Breakage::Unimplemented(method.class),
        ),
        Selection::Ambiguous => {
            (INCOMPATIBLE, "inherits conflicting default methods for", Breakage::Incompatible(method.class))
        }
        Selection::NotPublic(found) => {
            (ILLEGAL_ACCESS, "has no public implementation of", Breakage::MemberDenied(found.class))
        }
    };
    let (class, declarer) = (classes.get(receiver), classes.get(method.class));
    let MemberInfo { name, descriptor, .. } = declarer.methods.get(method.index.into());
    let spelt = Signature::new(name, descriptor).within(&declarer.dotted_name());
    let message = format!("Receiver class {} {complaint} '{spelt}'", class.dotted_name());
    Some(Break::new(&class.name, exception, message, cause).of(name, descriptor))
}

/// The methods of a class, its own or inherited, that override one whose loader means other classes by the
/// same names (JVMS 5.4.2).
pub fn conflicting_overrides(classes: &Classes<'_>, id: ClassId) -> Vec<Break> {
    let class = classes.get(id);
    if class.place.loader <= LoaderId::APP {
        return Vec::new();
    }
    let supertypes = lookup::supertypes(classes, id);
    let foreign =
        supertypes.iter().copied().filter(|&above| classes.get(above).place.loader != class.place.loader);
    let conflicts = |above: ClassId| {
        let overrides = move |own: &MemberInfo<'_>| {
            own.is_virtual()
                && classes
                    .get(above)
                    .methods
                    .find(own.name, own.descriptor)
                    .is_some_and(|other| other.is_virtual())
        };
        class
            .methods
            .iter()
            .filter(overrides)
            .filter_map(move |own| loader_conflict(classes, id, above, own.name, own.descriptor))
    };
    let inherited = |&interface: &ClassId| {
        classes.get(interface).methods.iter().filter(MemberInfo::is_virtual).filter_map(move |method| {
            match lookup::select(classes, id, Declared::of(interface, method)) {
                Selection::Runs(found) if found.class != id => {
                    loader_conflict(classes, found.class, interface, method.name, method.descriptor)
                }
                _ => None,
            }
        })
    };
    let interfaces =
        supertypes.iter().filter(|&&above| !class.is(INTERFACE) && classes.get(above).is(INTERFACE));
    foreign.flat_map(conflicts).chain(interfaces.flat_map(inherited)).collect()
}

/// A type in a member's descriptor that is one class to its user and another to its declarer (JVMS 5.3.4).
#[inline]
pub fn loader_conflict(
    classes: &Classes<'_>,
    user: ClassId,
    declarer: ClassId,
    name: &str,
    descriptor: &str,
) -> Option<Break> {
    let loaders = [user, declarer].map(|id| classes.get(id).place.loader);
    // The built-in loaders agree on every name that two of them can load.
    if loaders[0] == loaders[1] || loaders[0].max(loaders[1]) <= LoaderId::APP {
        return None;
    }
    let differs = |class: &&str| matches!(loaders.map(|loader| classes.load(loader, class)), [Ok(one), Ok(other)] if one != other);
    let class = signature::classes(descriptor).find(differs)?;
    let [first, second] = loaders.map(|loader| &classes.jvm().loader(loader).name);
    let message = format!(
        "loader constraint violation: the loaders '{first}' and '{second}' have different classes for {}, which '{}' uses",
        class.replace('/', "."),
        Signature::new(name, descriptor).within(&classes.get(declarer).dotted_name()),
    );
    Some(Break::new(class, LOADER_CONFLICT, message, Breakage::Other))
}
