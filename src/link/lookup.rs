//! Searching a hierarchy for a field or method (JVMS 5.4.3.2 to 5.4.3.4), and selecting the method
//! that a call runs (5.4.6).

use bootlayer_modules::classfile::access::{
    ABSTRACT, INTERFACE, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC, VARARGS,
};
use bootlayer_modules::define::{Class, ClassId, Classes, MemberInfo};
use hashbrown::HashSet;
use smallvec::SmallVec;

pub const OBJECT: &str = "java/lang/Object";
/// What `Object` has in every release, for runtimes that are described without members.
const OBJECT_METHODS: [&str; 10] = [
    "<init>",
    "clone",
    "equals",
    "finalize",
    "getClass",
    "hashCode",
    "notify",
    "notifyAll",
    "toString",
    "wait",
];

/// A field or method that a class declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    pub class: ClassId,
    pub index: u16,
    pub access: u16,
}

/// What a search comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    Found(Declared),
    Missing,
    /// It passed a class whose members are not known.
    Unknown,
}

/// What a virtual call comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Runs(Declared),
    Abstract,
    /// Several default methods apply.
    Ambiguous,
    /// An interface's method is implemented by one that is not public.
    NotPublic(Declared),
    Unknown,
}

impl Declared {
    pub fn of(class: ClassId, member: MemberInfo<'_>) -> Self {
        Self { class, index: member.index as u16, access: member.access }
    }

    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }
}

/// A class and all its supertypes, each once: the superclasses upwards, then the interfaces.
pub fn supertypes(classes: &Classes<'_>, id: ClassId) -> SmallVec<[ClassId; 16]> {
    const WORTH_HASHING: usize = 128;
    let mut all: SmallVec<[ClassId; 16]> = classes.ancestry(id).map(|(id, _)| id).collect();
    let (mut next, mut seen) = (0, HashSet::<ClassId>::new());
    while let Some(&id) = all.get(next) {
        next += 1;
        for &interface in &classes.get(id).interfaces {
            if all.len() >= WORTH_HASHING && seen.is_empty() {
                seen.extend(&all);
            }
            if if seen.is_empty() { !all.contains(&interface) } else { seen.insert(interface) } {
                all.push(interface);
            }
        }
    }
    all
}

pub fn is_subclass(classes: &Classes<'_>, class: ClassId, of: ClassId) -> bool {
    classes.ancestry(class).any(|(id, _)| id == of)
}

pub fn is_subtype(classes: &Classes<'_>, class: ClassId, of: ClassId) -> bool {
    match classes.get(of).is(INTERFACE) {
        true => supertypes(classes, class).contains(&of),
        false => is_subclass(classes, class, of),
    }
}

/// The class's own field, else one of its interfaces', else the same of its superclass.
pub fn field(classes: &Classes<'_>, start: ClassId, name: &str, descriptor: &str) -> Search {
    let (mut pending, mut seen) = (SmallVec::<[ClassId; 8]>::from_elem(start, 1), HashSet::new());
    let mut outcome = Search::Missing;
    while let Some(id) = pending.pop() {
        let class = classes.get(id);
        if let Some(field) = class.fields.find(name, descriptor) {
            return Search::Found(Declared::of(id, field));
        }
        if !class.has_members() && &*class.name != OBJECT {
            outcome = Search::Unknown;
        }
        pending.extend(class.superclass);
        pending.extend(class.interfaces.iter().rev().copied().filter(|&interface| seen.insert(interface)));
    }
    outcome
}

fn may_hide(class: &Class<'_>, method: &str) -> bool {
    !class.has_members() && (&*class.name != OBJECT || OBJECT_METHODS.contains(&method))
}

/// The method that a reference to a class or interface resolves to.
pub fn method(classes: &Classes<'_>, start: ClassId, name: &str, descriptor: &str) -> Search {
    let is_interface = classes.get(start).is(INTERFACE);
    for (id, class) in classes.ancestry(start) {
        let found = class.methods.find(name, descriptor).or_else(|| polymorphic(class, name));
        let is_inherited = |found: &MemberInfo<'_>| {
            id == start || !is_interface || found.access & (PUBLIC | STATIC) == PUBLIC
        };
        match found.filter(is_inherited) {
            Some(found) => return Search::Found(Declared::of(id, found)),
            None if may_hide(class, name) => return Search::Unknown,
            None if name == "<init>" => return Search::Missing,
            None => {}
        }
    }
    let Some(candidates) = most_specific(classes, start, name, descriptor) else { return Search::Unknown };
    let best = candidates.iter().find(|candidate| !candidate.is(ABSTRACT)).or(candidates.first());
    best.map_or(Search::Missing, |&found| Search::Found(found))
}

/// A method of `MethodHandle` or `VarHandle` that takes any descriptor (JVMS 2.9.3).
pub fn polymorphic<'c>(class: &'c Class<'_>, name: &str) -> Option<MemberInfo<'c>> {
    matches!(&*class.name, "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle").then_some(())?;
    class.methods.iter().find(|method| method.name == name && method.is(NATIVE) && method.is(VARARGS))
}

/// The superinterfaces' methods that no other one overrides. None if an interface's members are not known.
fn most_specific(
    classes: &Classes<'_>,
    start: ClassId,
    name: &str,
    descriptor: &str,
) -> Option<SmallVec<[Declared; 4]>> {
    let mut candidates = SmallVec::<[Declared; 4]>::new();
    for id in supertypes(classes, start) {
        let class = classes.get(id);
        if class.is(INTERFACE) {
            class.has_members().then_some(())?;
            let found = class.methods.find(name, descriptor).filter(MemberInfo::is_virtual);
            candidates.extend(found.map(|found| Declared::of(id, found)));
        }
    }
    let mut next = 0;
    while let Some(&Declared { class, .. }) = candidates.get(next).filter(|_| candidates.len() > 1) {
        let above = supertypes(classes, class);
        candidates.retain(|other| !above[1..].contains(&other.class));
        next = candidates.iter().position(|other| other.class == class).map_or(next, |at| at + 1);
    }
    Some(candidates)
}

/// The method that a virtual call of `resolved` runs on an instance of `receiver`.
pub fn select(classes: &Classes<'_>, receiver: ClassId, resolved: Declared) -> Selection {
    if resolved.is(PRIVATE) {
        return Selection::Runs(resolved);
    }
    let declarer = classes.get(resolved.class);
    let MemberInfo { name, descriptor, .. } = declarer.methods.get(resolved.index.into());
    let own = |class: &Class<'_>| {
        class.methods.find(name, descriptor).filter(MemberInfo::is_virtual).map(|found| found.access)
    };
    // A package-private method is overridden from another package only by way of a wider one in its own.
    let is_widened_above = |id| {
        let mut between = classes.ancestry(id).take_while(|&(above, _)| above != resolved.class);
        between.any(|(_, class)| {
            class.shares_package_with(declarer)
                && own(class).is_some_and(|access| access & (PUBLIC | PROTECTED) != 0)
        })
    };
    for (id, class) in classes.ancestry(receiver) {
        match class.methods.find(name, descriptor).filter(MemberInfo::is_virtual) {
            Some(found)
                if resolved.is(PUBLIC | PROTECTED)
                    || class.shares_package_with(declarer)
                    || is_widened_above(id) =>
            {
                return match Declared::of(id, found) {
                    found if declarer.is(INTERFACE) && !found.is(PUBLIC) => Selection::NotPublic(found),
                    found if found.is(ABSTRACT) => Selection::Abstract,
                    found => Selection::Runs(found),
                };
            }
            None if may_hide(class, name) => return Selection::Unknown,
            _ => {}
        }
    }
    let Some(mut defaults) = most_specific(classes, receiver, name, descriptor) else {
        return Selection::Unknown;
    };
    defaults.retain(|candidate| !candidate.is(ABSTRACT));
    match defaults[..] {
        [] => Selection::Abstract,
        [only] => Selection::Runs(only),
        _ => Selection::Ambiguous,
    }
}
