//! What a use of a field or method demands of its operands.

use super::names::{BAD_CONSTANT, Shape};
use super::types::{Reference, Type};
use super::{Followed, Hierarchy, Malformed, TypeId, Verifier};
use crate::classfile::opcode::*;
use crate::classfile::{Code, Pool, Reader, decode, tag};

/// The members that a class uses, each decoded once.
#[derive(Default)]
pub(super) struct Uses {
    /// For each constant, one more than its place in `known`, or 0.
    places: Vec<u16>,
    known: Vec<Use>,
    /// The class's superclasses, each with the length of its name, once they are needed.
    superclasses: Vec<(TypeId, usize)>,
}

#[derive(Clone, Copy)]
struct Use {
    shape: Shape,
    /// No reference for a call site.
    owner: Type,
    constructs: bool,
    /// False once it is known to be no protected member of a superclass in another package.
    may_be_protected: bool,
}

impl Uses {
    /// Forgets all, to start on another class.
    pub fn reset(&mut self, pool: &Pool<'_>) {
        self.places.clear();
        self.places.resize(pool.count().into(), 0);
        self.known.clear();
        self.superclasses.clear();
    }
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    /// Pops a value that must be of this type.
    pub(super) fn pop_operand(&mut self, demanded: Type) -> Followed {
        let operand = self.frame.pop()?;
        self.assign(operand, demanded);
        Ok(())
    }

    /// The member's place in `known`.
    #[inline(always)]
    fn member(&mut self, index: u16) -> Followed<usize> {
        match *self.uses.places.get(usize::from(index)).ok_or(BAD_CONSTANT)? {
            0 => self.decode_member(index),
            place => Ok(usize::from(place) - 1),
        }
    }

    #[inline(never)]
    fn decode_member(&mut self, index: u16) -> Followed<usize> {
        let pool = self.class.pool();
        let [owner, name, descriptor] = pool.typed_name_links(index).ok_or(BAD_CONSTANT)?;
        self.spend(pool.utf8_bytes(descriptor).ok_or(BAD_CONSTANT)?.len())?;
        let has_owner = pool.tag(index) < tag::DYNAMIC;
        let owner = if has_owner { Type::of(self.names.constant(owner)?) } else { Type::OTHER };
        let is_field = pool.tag(index) == tag::FIELDREF;
        self.uses.known.push(Use {
            shape: self.names.shape(descriptor, is_field)?,
            owner,
            constructs: pool.utf8_bytes(name).ok_or(BAD_CONSTANT)? == b"<init>",
            may_be_protected: has_owner && owner != Type::of(self.this),
        });
        self.uses.places[usize::from(index)] = self.uses.known.len() as u16;
        Ok(self.uses.known.len() - 1)
    }

    /// Each opcode gets a copy without the tests that it decides.
    #[inline(never)]
    pub(super) fn use_member<const OPCODE: u8>(&mut self, index: u16, code: &Code<'c>) -> Followed {
        let place = self.member(index)?;
        let Use { shape, owner, constructs, may_be_protected } = self.uses.known[place];
        if shape.is_field != (OPCODE <= PUTFIELD) {
            return Err(BAD_CONSTANT);
        }
        let operands = if matches!(OPCODE, GETSTATIC | GETFIELD) { 0..0 } else { shape.operands() };
        self.spend(operands.len() + 1)?;
        let has_receiver = owner.is_reference() & !matches!(OPCODE, GETSTATIC | PUTSTATIC | INVOKESTATIC);
        let demanded = match OPCODE {
            INVOKESPECIAL if constructs => Type::OTHER,
            INVOKESPECIAL => self.special_receiver(owner)?,
            _ if has_receiver => owner,
            _ => Type::OTHER,
        };
        let base = self.frame.below(operands.len() + usize::from(has_receiver))?;
        let receiver = self.frame.stack.get(base).copied().unwrap_or_default();
        let first = base + usize::from(has_receiver);
        let check = |verifier: &mut Self, slot: usize| {
            let demanded = verifier.names.tables.operands[operands.start + slot];
            verifier.assign(verifier.frame.stack[first + slot], demanded);
        };
        // The older verifier checks operands from the deepest up, and the newer from the top down.
        if self.infers {
            self.assign(receiver, demanded);
            (0..operands.len()).for_each(|slot| check(self, slot));
        } else {
            (0..operands.len()).rev().for_each(|slot| check(self, slot));
            self.assign(receiver, demanded);
        }
        self.frame.stack.truncate(base);
        if (OPCODE == INVOKESPECIAL) & constructs {
            self.construct(receiver, index, code)?;
        } else if may_be_protected
            & matches!(OPCODE, GETFIELD | PUTFIELD | INVOKEVIRTUAL)
            & (receiver != Type::of(self.this))
            && let Some((receiver, owner)) = receiver.reference().zip(owner.reference())
        {
            self.uses.known[place].may_be_protected = self.check_protected(receiver, owner, index);
        }
        if !matches!(OPCODE, PUTSTATIC | PUTFIELD) {
            self.frame.push(shape.result);
        }
        Ok(())
    }

    /// `invokespecial` may only name this class or a supertype. A direct one is not loaded again.
    fn special_receiver(&mut self, owner: Type) -> Followed<Type> {
        let Some(owner) = owner.reference().filter(|&owner| owner != self.this) else { return Ok(owner) };
        let name = decode(self.names.bytes(owner.element));
        let direct = self.class.super_name().into_iter().chain(self.class.interfaces());
        let (count, is_direct) =
            direct.fold((0, false), |(count, found), direct| (count + 1, found || direct == name));
        if !is_direct {
            self.assign(Type::of(self.this), Type::of(owner));
        }
        self.spend(count).map(|()| Type::of(self.this))
    }

    fn construct(&mut self, receiver: Type, constructor: u16, code: &Code<'c>) -> Followed {
        let class = match receiver.offset_of_new() {
            Some(offset) => {
                let operand = code.bytes().get(usize::from(offset) + 1..).unwrap_or_default();
                let class = self.names.constant(Reader::new(operand).u16()?)?;
                self.check_protected(class, class, constructor);
                class
            }
            None if receiver == Type::UNINITIALIZED_THIS => self.this,
            None => return Err(Malformed("a constructor is called on an object that is not new")),
        };
        self.frame.initialize(receiver, Type::of(class));
        self.spend((self.frame.locals.len() + self.frame.stack.len()) / 8)
    }

    /// A protected member of a superclass in another package may only be used on this class's instances.
    /// Says whether the member is one.
    #[inline(never)]
    fn check_protected(&mut self, receiver: Reference, owner: Reference, member: u16) -> bool {
        if owner == self.this || owner.is_array() {
            return false;
        }
        let Some((user, owner)) = self.as_superclass(owner) else { return false };
        let Some((_, name, descriptor)) = self.class.pool().typed_name(member) else { return false };
        let is_protected = self.hierarchy.is_protected_from(user, owner, &decode(name), &decode(descriptor));
        if is_protected && !(receiver.is_array() && name == b"clone") {
            self.assign(Type::of(receiver), Type::of(self.this));
        }
        is_protected
    }

    /// This class and the given one, if that is one of its superclasses.
    fn as_superclass(&mut self, class: Reference) -> Option<(TypeId, TypeId)> {
        let this = self.load(self.this.element)?;
        if self.uses.superclasses.is_empty() {
            let mut superclasses = std::mem::take(&mut self.uses.superclasses);
            superclasses
                .extend(self.lineage(this).skip(1).map(|above| (above, self.hierarchy.name(above).len())));
            self.uses.superclasses = superclasses;
        }
        let name = self.names.bytes(class.element);
        let named = |&&(above, length): &&(TypeId, usize)| {
            length == name.len() && self.hierarchy.name(above).as_bytes() == name
        };
        self.uses.superclasses.iter().find(named).map(|&(above, _)| (this, above))
    }
}
