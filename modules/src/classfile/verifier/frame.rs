//! The types of the locals and the operand stack at one instruction.

use super::types::{Type, Value};
use super::{Followed, Malformed};

const UNDERFLOW: Malformed = Malformed("the operand stack underflows");

/// Locals past the end of `locals` are unusable.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// Whether a local has changed since the exception handlers last saw them.
    pub locals_changed: bool,
}

impl Frame {
    pub fn set(&mut self, locals: &[Type], stack: &[Type]) {
        locals.clone_into(&mut self.locals);
        stack.clone_into(&mut self.stack);
        self.locals_changed = true;
    }

    #[inline]
    pub fn local(&self, index: usize) -> Type {
        self.locals.get(index).copied().unwrap_or(Type::OTHER)
    }

    #[inline]
    pub fn store(&mut self, index: usize, kind: Type) {
        if self.local(index) != kind {
            self.locals.resize(self.locals.len().max(index + 1), Type::OTHER);
            self.locals[index] = kind;
            self.locals_changed = true;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        value.append_to(&mut self.stack);
    }

    #[inline]
    pub fn pop(&mut self) -> Followed<Type> {
        self.stack.pop().ok_or(UNDERFLOW)
    }

    /// The index of the lowest of the top `slots`.
    #[inline]
    pub fn below(&self, slots: usize) -> Followed<usize> {
        self.stack.len().checked_sub(slots).ok_or(UNDERFLOW)
    }

    /// Pops slots whose types do not matter, and pushes at most two of a primitive.
    #[inline(always)]
    pub fn replace(&mut self, popped: u8, pushed: u8) -> Followed {
        self.stack.truncate(self.below(popped.into())?);
        self.push(Value { kind: Type::OTHER, slots: pushed });
        Ok(())
    }

    /// Copies the top `slots`, to below the `skipped` slots under them.
    pub fn duplicate(&mut self, slots: usize, skipped: usize) -> Followed {
        let start = self.below(slots + skipped)?;
        self.stack.extend_from_within(start + skipped..);
        self.stack[start..].rotate_right(slots);
        Ok(())
    }

    pub fn swap(&mut self) -> Followed {
        let start = self.below(2)?;
        self.stack.swap(start, start + 1);
        Ok(())
    }

    /// Gives every copy of an object its class, once its constructor is called.
    pub fn initialize(&mut self, before: Type, after: Type) {
        self.locals_changed |= self.locals.contains(&before);
        for slots in [&mut self.locals, &mut self.stack] {
            slots.iter_mut().for_each(|slot| *slot = if *slot == before { after } else { *slot });
        }
    }
}
