//! What a use of a field or method demands of its operands.

use std::ops::Range;

use super::types::{BAD_CONSTANT, Reference, Type, Value};
use super::{Followed, Hierarchy, Malformed, TypeId, Verifier};
use crate::classfile::opcode::*;
use crate::classfile::{Code, Pool, Reader, decode, tag};

/// The members that a class uses, each decoded once.
#[derive(Default)]
pub(super) struct Uses {
    /// For each constant, one more than its place in `known`, or 0.
    places: Vec<u16>,
    known: Vec<Use>,
    /// The operands of them all that demand more than `Object`: the slot among their own, and the type.
    demands: Vec<(usize, Reference)>,
    /// The class's superclasses, each with the length of its name, once they are needed.
    superclasses: Vec<(TypeId, usize)>,
}

#[derive(Clone)]
struct Use {
    /// None for a call site.
    owner: Option<Reference>,
    is_field: bool,
    constructs: bool,
    /// The slots of the parameters, or of the field's value.
    slots: usize,
    demands: Range<usize>,
    result: Value,
}

impl Uses {
    /// Forgets all, to start on another class.
    pub fn reset(&mut self, pool: &Pool<'_>) {
        self.places.clear();
        self.places.resize(pool.count().into(), 0);
        self.known.clear();
        self.demands.clear();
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

    #[inline(always)]
    fn member(&mut self, index: u16) -> Followed<Use> {
        match *self.uses.places.get(usize::from(index)).ok_or(BAD_CONSTANT)? {
            0 => self.decode_member(index),
            place => Ok(self.uses.known[usize::from(place) - 1].clone()),
        }
    }

    fn decode_member(&mut self, index: u16) -> Followed<Use> {
        let pool = self.class.pool();
        let (owner, name, descriptor) = pool.typed_name(index).ok_or(BAD_CONSTANT)?;
        self.spend(descriptor.len())?;
        let owner = (pool.tag(index) < tag::DYNAMIC).then(|| self.names.constant(owner)).transpose()?;
        let (demands, is_field) = (&mut self.uses.demands, pool.tag(index) == tag::FIELDREF);
        let (start, mut slots) = (demands.len(), 0);
        let mut operand = |value: Value| {
            if let Type::Reference(class) = value.kind
                && class != Reference::OBJECT
            {
                demands.push((slots, class));
            }
            slots += value.slots;
        };
        let result = if is_field {
            self.names.value(&mut { descriptor }).inspect(|&value| operand(value))
        } else {
            self.names.method(descriptor, operand)
        }?;
        let member = Use {
            owner,
            is_field,
            constructs: name == b"<init>",
            slots,
            demands: start..demands.len(),
            result,
        };
        self.uses.known.push(member.clone());
        self.uses.places[usize::from(index)] = self.uses.known.len() as u16;
        Ok(member)
    }

    pub(super) fn use_member(&mut self, opcode: u8, index: u16, code: &Code<'c>) -> Followed {
        let Use { owner, is_field, constructs, mut slots, mut demands, result } = self.member(index)?;
        if is_field != (opcode <= PUTFIELD) {
            return Err(BAD_CONSTANT);
        }
        self.spend(slots + 1)?;
        if matches!(opcode, GETSTATIC | GETFIELD) {
            (slots, demands) = (0, 0..0);
        }
        let demanded_receiver = match owner {
            Some(_) if opcode == INVOKESPECIAL && constructs => Some(Type::Other),
            Some(owner) if opcode == INVOKESPECIAL => {
                self.check_supertype(owner)?;
                Some(Type::Reference(self.this))
            }
            _ => {
                owner.filter(|_| !matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC)).map(Type::Reference)
            }
        };
        let base = self.frame.below(slots + usize::from(demanded_receiver.is_some()))?;
        let first = self.frame.stack.len() - slots;
        let receiver = self.frame.stack.get(base).copied().unwrap_or(Type::Other);
        let demanded_receiver = demanded_receiver.unwrap_or(Type::Other);
        let check = |verifier: &mut Self, demand: usize| {
            let (slot, class) = verifier.uses.demands[demand];
            verifier.assign(verifier.frame.stack[first + slot], Type::Reference(class));
        };
        // The older verifier checks operands from the deepest up, and the newer from the top down.
        if self.infers {
            self.assign(receiver, demanded_receiver);
            demands.for_each(|demand| check(self, demand));
        } else {
            demands.rev().for_each(|demand| check(self, demand));
            self.assign(receiver, demanded_receiver);
        }
        self.frame.stack.truncate(base);
        match (opcode, owner, receiver) {
            (INVOKESPECIAL, _, receiver) if constructs => self.construct(receiver, index, code)?,
            (GETFIELD | PUTFIELD | INVOKEVIRTUAL, Some(owner), Type::Reference(receiver)) => {
                self.check_protected(receiver, owner, index)
            }
            _ => {}
        }
        if !matches!(opcode, PUTSTATIC | PUTFIELD) {
            self.frame.push(result);
        }
        Ok(())
    }

    /// `invokespecial` may only name this class or a supertype. A direct one is not loaded again.
    fn check_supertype(&mut self, owner: Reference) -> Followed {
        if owner == self.this {
            return Ok(());
        }
        let name = decode(self.names.bytes(owner.element));
        let direct = self.class.super_name().into_iter().chain(self.class.interfaces());
        let (count, is_direct) =
            direct.fold((0, false), |(count, found), direct| (count + 1, found || direct == name));
        if !is_direct {
            self.assign(Type::Reference(self.this), Type::Reference(owner));
        }
        self.spend(count)
    }

    fn construct(&mut self, receiver: Type, constructor: u16, code: &Code<'c>) -> Followed {
        let class = match receiver {
            Type::UninitializedThis => self.this,
            Type::Uninitialized(offset) => {
                let operand = code.bytes().get(usize::from(offset) + 1..).unwrap_or_default();
                let class = self.names.constant(Reader::new(operand).u16()?)?;
                self.check_protected(class, class, constructor);
                class
            }
            _ => return Err(Malformed("a constructor is called on an object that is not new")),
        };
        self.frame.initialize(receiver, Type::Reference(class));
        self.spend((self.frame.locals.len() + self.frame.stack.len()) / 8)
    }

    /// A protected member of a superclass in another package may only be used on this class's instances.
    #[inline(always)]
    fn check_protected(&mut self, receiver: Reference, owner: Reference, member: u16) {
        if receiver == self.this || owner == self.this || owner.is_array() {
            return;
        }
        let Some((user, owner)) = self.as_superclass(owner) else { return };
        let Some((_, name, descriptor)) = self.class.pool().typed_name(member) else { return };
        let clones_array = receiver.is_array() && name == b"clone";
        if !clones_array && self.hierarchy.is_protected_from(user, owner, &decode(name), &decode(descriptor))
        {
            self.assign(Type::Reference(receiver), Type::Reference(self.this));
        }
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
