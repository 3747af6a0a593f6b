//! Searching a hierarchy for a field or method (JVMS 5.4.3.2 to 5.4.3.4), and selecting the method
//! that a call runs (5.4.6).

use std::borrow::Cow;

use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::classfile::access::{ABSTRACT, INTERFACE, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC, VARARGS};
use crate::define::{Class, ClassId, Classes, MemberInfo, MemberRow};
use crate::symbol::Symbol;

/// Longer lists of supertypes are not kept, since they would take memory by the square of a hierarchy's depth.
const MOST_KEPT_SUPERTYPES: usize = 128;

/// The internal name of `java.lang.Object`.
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
pub struct DeclaredMember {
    /// The class that declares it.
    pub class: ClassId,
    /// Its position among that class's fields, or among its methods.
    pub index: u16,
    /// Its access flags.
    pub access: u16,
}

/// What a search comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberSearch {
    /// The member.
    Found(DeclaredMember),
    /// There is no such member.
    Missing,
    /// It passed a class whose members are not known.
    Unknown,
}

/// What a virtual call comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// This method runs.
    Runs(DeclaredMember),
    /// Nothing implements it.
    Abstract,
    /// Several default methods apply.
    Ambiguous,
    /// An interface's method is implemented by one that is not public.
    NotPublic(DeclaredMember),
    /// It passed a class whose members are not known.
    Unknown,
}

impl DeclaredMember {
    /// A member of this class.
    pub fn of(class: ClassId, member: MemberInfo<'_>) -> Self {
        Self { class, index: member.index as u16, access: member.access }
    }

    #[inline]
    fn in_row(class: ClassId, (index, row): (usize, &MemberRow)) -> Self {
        Self { class, index: index as u16, access: row.access }
    }

    /// Whether it has any of these access flags.
    #[inline]
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }
}

impl Class<'_> {
    /// A method of `MethodHandle` or `VarHandle` that takes any descriptor (JVMS 2.9.3).
    #[inline]
    pub(super) fn polymorphic_method<'n>(&self, name: impl Fn() -> &'n str) -> Option<MemberInfo<'_>> {
        self.has_polymorphic_methods.then_some(())?;
        self.methods.with(NATIVE).find(|method| method.name == name() && method.is(VARARGS))
    }

    #[inline]
    fn virtual_method(&self, symbol: Symbol) -> Option<(usize, &MemberRow)> {
        self.methods.find_row(symbol).filter(|(_, row)| row.is_virtual())
    }

    #[inline]
    fn may_hide<'n>(&self, method: impl FnOnce() -> &'n str) -> bool {
        !self.has_members() && (&*self.name != OBJECT || OBJECT_METHODS.contains(&method()))
    }
}

impl Classes<'_> {
    /// A class and all its supertypes, each once: the superclasses upwards, then the interfaces.
    #[inline]
    pub fn supertypes(&self, id: ClassId) -> Cow<'_, [ClassId]> {
        self.get(id).supertypes.get().map_or_else(|| self.list_supertypes(id), |kept| Cow::Borrowed(kept))
    }

    fn list_supertypes(&self, id: ClassId) -> Cow<'_, [ClassId]> {
        let mut all: SmallVec<ClassId, 64> = self.ancestry(id).map(|(id, _)| id).collect();
        let (mut next, mut seen) = (0, HashSet::<ClassId>::new());
        while let Some(&id) = all.get(next) {
            next += 1;
            for &interface in &self.get(id).interfaces {
                if all.len() >= MOST_KEPT_SUPERTYPES && seen.is_empty() {
                    seen.extend(&all);
                }
                if if seen.is_empty() { !all.contains(&interface) } else { seen.insert(interface) } {
                    all.push(interface);
                }
            }
        }
        match all.len() <= MOST_KEPT_SUPERTYPES {
            true => Cow::Borrowed(self.get(id).supertypes.get_or_init(|| all[..].into())),
            false => Cow::Owned(all.into_vec()),
        }
    }

    /// The methods that a class declares.
    #[inline]
    pub fn methods_of(&self, id: ClassId) -> impl Iterator<Item = (DeclaredMember, &MemberRow)> {
        self.get(id)
            .methods
            .rows()
            .iter()
            .enumerate()
            .map(move |found| (DeclaredMember::in_row(id, found), found.1))
    }

    /// Whether a class is the other, or extends it.
    pub fn is_subclass(&self, class: ClassId, of: ClassId) -> bool {
        self.ancestry(class).any(|(id, _)| id == of)
    }

    /// Whether a class is the other, or extends or implements it.
    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        self.supertypes(class).contains(&of)
    }

    /// The class's own field, else one of its interfaces', else the same of its superclass.
    pub fn resolve_field(&self, start: ClassId, name: &str, descriptor: &str) -> MemberSearch {
        let (mut pending, mut seen) = (SmallVec::<ClassId, 8>::new(), HashSet::new());
        let (symbol, mut outcome, mut id) =
            (Symbol::of_member(name, descriptor), MemberSearch::Missing, start);
        loop {
            let class = self.get(id);
            if let Some(field) = class.fields.find_row(symbol) {
                return MemberSearch::Found(DeclaredMember::in_row(id, field));
            }
            if !class.has_members() && &*class.name != OBJECT {
                outcome = MemberSearch::Unknown;
            }
            pending.extend(class.superclass);
            pending
                .extend(class.interfaces.iter().rev().copied().filter(|&interface| seen.insert(interface)));
            let Some(next) = pending.pop() else { return outcome };
            id = next;
        }
    }

    /// The method that a reference to a class or interface resolves to.
    pub fn resolve_method(&self, start: ClassId, name: &str, descriptor: &str) -> MemberSearch {
        self.resolve_method_symbol(start, Symbol::of_member(name, descriptor), || name)
    }

    /// The same for a caller that has the symbol. The name is seldom needed.
    #[inline]
    pub(super) fn resolve_method_symbol<'n>(
        &self,
        start: ClassId,
        symbol: Symbol,
        name: impl Fn() -> &'n str,
    ) -> MemberSearch {
        if let Some(own) = self.get(start).methods.find_row(symbol) {
            return MemberSearch::Found(DeclaredMember::in_row(start, own));
        }
        let Some(recent) = &self.recent else { return self.search_method(start, &name, symbol) };
        let known = recent.method(start, symbol).and_then(|(class, index)| {
            let row = self.get(class).methods.rows().get(usize::from(index))?;
            (row.symbol == symbol).then_some(DeclaredMember { class, index, access: row.access })
        });
        known.map(MemberSearch::Found).unwrap_or_else(|| {
            let search = self.search_method(start, &name, symbol);
            // A polymorphic method has another symbol than the one that is asked for.
            if let MemberSearch::Found(found) = search
                && !self.get(found.class).has_polymorphic_methods
            {
                recent.set_method(start, symbol, found.class, found.index);
            }
            search
        })
    }

    fn search_method<'n>(&self, start: ClassId, name: &dyn Fn() -> &'n str, symbol: Symbol) -> MemberSearch {
        let is_interface = self.get(start).is(INTERFACE);
        for (id, class) in self.ancestry(start) {
            let found = class.methods.find_row(symbol).map(|found| DeclaredMember::in_row(id, found));
            let found =
                found.or_else(|| class.polymorphic_method(name).map(|found| DeclaredMember::of(id, found)));
            let is_inherited = |found: &DeclaredMember| {
                id == start || !is_interface || found.access & (PUBLIC | STATIC) == PUBLIC
            };
            match found.filter(is_inherited) {
                Some(found) => return MemberSearch::Found(found),
                None if class.may_hide(name) => return MemberSearch::Unknown,
                None if id == start && name() == "<init>" => return MemberSearch::Missing,
                None => {}
            }
        }
        let Some(candidates) = self.most_specific(start, symbol) else { return MemberSearch::Unknown };
        let best = candidates.iter().find(|candidate| !candidate.is(ABSTRACT)).or(candidates.first());
        best.map_or(MemberSearch::Missing, |&found| MemberSearch::Found(found))
    }

    /// The superinterfaces' methods that no other one overrides. None if an interface's members are not known.
    fn most_specific(&self, start: ClassId, symbol: Symbol) -> Option<SmallVec<DeclaredMember, 4>> {
        let mut candidates = SmallVec::<DeclaredMember, 4>::new();
        for &id in self.supertypes(start).iter() {
            let class = self.get(id);
            if class.is(INTERFACE) {
                class.has_members().then_some(())?;
                if let Some(found) = class.virtual_method(symbol) {
                    candidates.push(DeclaredMember::in_row(id, found));
                }
            }
        }
        let mut next = 0;
        while let Some(&DeclaredMember { class, .. }) = candidates.get(next).filter(|_| candidates.len() > 1)
        {
            let above = self.supertypes(class);
            candidates.retain(|other| !above[1..].contains(&other.class));
            next = candidates.iter().position(|other| other.class == class).map_or(next, |at| at + 1);
        }
        Some(candidates)
    }

    /// The method that a virtual call of `resolved` runs on an instance of `receiver`.
    pub fn select(&self, receiver: ClassId, resolved: DeclaredMember) -> Selection {
        if resolved.is(PRIVATE) {
            return Selection::Runs(resolved);
        }
        let declarer = self.get(resolved.class);
        let symbol = declarer.methods.rows()[usize::from(resolved.index)].symbol;
        // A package-private method is overridden from another package only by way of a wider one in its own.
        let is_widened_above = |id| {
            let mut between = self.ancestry(id).take_while(|&(above, _)| above != resolved.class);
            between.any(|(_, class)| {
                class.shares_package_with(declarer)
                    && class.virtual_method(symbol).is_some_and(|(_, own)| own.is(PUBLIC | PROTECTED))
            })
        };
        for (id, class) in self.ancestry(receiver) {
            match class.virtual_method(symbol) {
                Some(found)
                    if resolved.is(PUBLIC | PROTECTED)
                        || class.shares_package_with(declarer)
                        || is_widened_above(id) =>
                {
                    return match DeclaredMember::in_row(id, found) {
                        found if declarer.is(INTERFACE) && !found.is(PUBLIC) => Selection::NotPublic(found),
                        found if found.is(ABSTRACT) => Selection::Abstract,
                        found => Selection::Runs(found),
                    };
                }
                None if class.may_hide(|| declarer.methods.get(resolved.index.into()).name) => {
                    return Selection::Unknown;
                }
                _ => {}
            }
        }
        let Some(mut defaults) = self.most_specific(receiver, symbol) else { return Selection::Unknown };
        defaults.retain(|candidate| !candidate.is(ABSTRACT));
        match defaults[..] {
            [] => Selection::Abstract,
            [only] => Selection::Runs(only),
            _ => Selection::Ambiguous,
        }
    }
}
