//! Where a class's code uses constants. The verifier notes that on its way, which spares linking a walk of its own.

use std::ops::Range;

use crate::classfile::{Code, Instruction};

/// For each method, the offsets of the instructions that use a constant.
#[derive(Debug, Default)]
pub struct ConstantOffsets {
    /// Those from `length` on are spare room.
    offsets: Vec<u32>,
    length: usize,
    /// None for a method that the verifier has not been through.
    methods: Vec<Option<Range<usize>>>,
}

impl ConstantOffsets {
    /// Forgets all, to start on another class.
    pub fn clear(&mut self) {
        self.length = 0;
        self.methods.clear();
    }

    /// Those of the method at this position, whose code is walked now if it has not been.
    pub fn of_method(&mut self, position: usize, code: &Code<'_>) -> &[u32] {
        let known = self.methods.get(position).cloned().flatten();
        let range = known.unwrap_or_else(|| {
            let start = self.start(code);
            code.instructions().for_each(|instruction| self.note(&instruction));
            start..self.length
        });
        &self.offsets[range]
    }

    /// Makes room for a method, and gives where its offsets will start.
    pub(super) fn start(&mut self, code: &Code<'_>) -> usize {
        // An instruction that uses a constant takes two bytes at least.
        self.offsets.resize(self.offsets.len().max(self.length + code.bytes().len() / 2 + 1), 0);
        self.length
    }

    /// Writing each offset, and keeping only some, spares a branch that is hard to predict.
    #[inline(always)]
    pub(super) fn note(&mut self, instruction: &Instruction<'_>) {
        self.offsets[self.length] = instruction.offset;
        self.length += usize::from(instruction.uses_constant());
    }

    /// Takes all that was noted since `start` for the whole of a method.
    pub(super) fn finish(&mut self, position: usize, start: usize) {
        self.methods.resize(position, None);
        self.methods.push(Some(start..self.length));
    }
}
