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
        self.locals.get(index).copied().unwrap_or(Type::Other)
    }

    #[inline]
    pub fn store(&mut self, index: usize, kind: Type) {
        if self.local(index) != kind {
            self.locals.resize(self.locals.len().max(index + 1), Type::Other);
            self.locals[index] = kind;
            self.locals_changed = true;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        // Pushing two and keeping as many as it takes spares a branch that is hard to predict.
        let height = self.stack.len() + value.slots;
        self.stack.extend_from_slice(&[value.kind; 2]);
        self.stack.truncate(height);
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

    /// Pops slots whose types do not matter, and pushes primitives.
    #[inline(always)]
    pub fn replace(&mut self, popped: usize, pushed: usize) -> Followed {
        self.stack.truncate(self.below(popped)?);
        self.push(Value { kind: Type::Other, slots: pushed });
        Ok(())
    }

    /// Copies the top `slots`, to below the `skipped` slots under them.
    pub fn duplicate(&mut self, slots: usize, skipped: usize) -> Followed {
        let start = self.below(slots + skipped)?;
        if slots + skipped == 1 {
            self.stack.push(self.stack[start]);
            return Ok(());
        }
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
        self.locals
            .iter_mut()
            .chain(&mut self.stack)
            .filter(|slot| **slot == before)
            .for_each(|slot| *slot = after);
    }
}
