//! What a use of a field or method demands of its operands.

use smallvec::SmallVec;

use super::types::{BAD_CONSTANT, Reference, Type};
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::*;
use crate::classfile::{Code, Reader, decode};

/// The type demanded of each slot, from the deepest.
type Operands = SmallVec<[Type; 16]>;

impl<'c, H: Hierarchy> Verifier<'c, H> {
    /// Pops slots that must be of those types, and gives the deepest. The older verifier checks them
    /// from the deepest up, and the newer from the top down.
    pub(super) fn pop_operands(&mut self, demanded: &[Type]) -> Followed<Type> {
        let base = self.frame.below(demanded.len())?;
        for turn in 0..demanded.len() {
            let slot = if self.infers { turn } else { demanded.len() - 1 - turn };
            self.assign(self.frame.stack[base + slot], demanded[slot]);
        }
        Ok(self.frame.stack.drain(base..).next().unwrap_or(Type::Other))
    }

    pub(super) fn access_field(&mut self, opcode: u8, index: u16) -> Followed {
        let (owner, name, descriptor) = self.class.pool().typed_name(index).ok_or(BAD_CONSTANT)?;
        self.spend(descriptor.len() / 16)?;
        let value = self.names.value(&mut { descriptor })?;
        let owner = matches!(opcode, GETFIELD | PUTFIELD).then(|| self.names.constant(owner)).transpose()?;
        let stores = matches!(opcode, PUTSTATIC | PUTFIELD);
        let mut operands: Operands = owner.map(Type::Reference).into_iter().collect();
        if stores {
            operands.extend(value.types());
        }
        let receiver = self.pop_operands(&operands)?;
        if let Some(owner) = owner {
            self.check_protected(receiver, owner, name, descriptor);
        }
        if !stores {
            self.frame.push(value);
        }
        Ok(())
    }

    pub(super) fn invoke(&mut self, opcode: u8, index: u16, code: &Code<'c>) -> Followed {
        let (owner, name, descriptor) = self.class.pool().typed_name(index).ok_or(BAD_CONSTANT)?;
        self.spend(descriptor.len() / 4)?;
        let has_receiver = !matches!(opcode, INVOKESTATIC | INVOKEDYNAMIC);
        let owner = has_receiver.then(|| self.names.constant(owner)).transpose()?;
        let constructs = name == b"<init>";
        let mut operands = Operands::new();
        operands.extend(owner.map(|owner| match opcode {
            INVOKESPECIAL if constructs => Type::Other,
            INVOKESPECIAL => {
                self.check_supertype(owner);
                Type::Reference(self.this)
            }
            _ => Type::Reference(owner),
        }));
        let result = self.names.method(descriptor, |parameter| operands.extend(parameter.types()))?;
        let receiver = self.pop_operands(&operands)?;
        match (opcode, owner) {
            (INVOKESPECIAL, _) if constructs => self.construct(receiver, descriptor, code)?,
            (INVOKEVIRTUAL, Some(owner)) => self.check_protected(receiver, owner, name, descriptor),
            _ => {}
        }
        self.frame.push(result);
        Ok(())
    }

    /// `invokespecial` may only name this class or a supertype. A direct one is not loaded again.
    fn check_supertype(&mut self, owner: Reference) {
        let name = decode(self.names.bytes(owner.element));
        if owner != self.this
            && !self
                .class
                .super_name()
                .into_iter()
                .chain(self.class.interfaces())
                .any(|direct| direct == name)
        {
            self.assign(Type::Reference(self.this), Type::Reference(owner));
        }
    }

    fn construct(&mut self, receiver: Type, descriptor: &[u8], code: &Code<'c>) -> Followed {
        let class = match receiver {
            Type::UninitializedThis => self.this,
            Type::Uninitialized(offset) => {
                let operand = code.bytes().get(usize::from(offset) + 1..).unwrap_or_default();
                let class = self.names.constant(Reader::new(operand).u16()?)?;
                self.check_protected(Type::Reference(class), class, b"<init>", descriptor);
                class
            }
            _ => return Err(Malformed("a constructor is called on an object that is not new")),
        };
        self.frame.initialize(receiver, Type::Reference(class));
        self.spend((self.frame.locals.len() + self.frame.stack.len()) / 8)
    }

    /// A protected member of a superclass in another package may only be used on this class's instances.
    fn check_protected(&mut self, receiver: Type, owner: Reference, name: &[u8], descriptor: &[u8]) {
        let Type::Reference(receiver) = receiver else { return };
        if receiver == self.this
            || owner == self.this
            || owner.is_array()
            || receiver.is_array() && name == b"clone"
        {
            return;
        }
        let Some(user) = self.load(self.this.element) else { return };
        let owner = self.names.bytes(owner.element);
        let Some(owner) = self.lineage(user).find(|&class| self.hierarchy.name(class).as_bytes() == owner)
        else {
            return;
        };
        if self.hierarchy.is_protected_from(user, owner, &decode(name), &decode(descriptor)) {
            self.assign(Type::Reference(receiver), Type::Reference(self.this));
        }
    }
}
