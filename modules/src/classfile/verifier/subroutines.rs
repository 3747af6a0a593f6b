//! `jsr` and `ret` (JVMS 4.10.2.5). After a subroutine, the locals that it writes have its types,
//! and the others have those of the caller.

use std::collections::{BTreeMap, BTreeSet};

use super::inference::Flow;
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::Instruction;
use crate::classfile::opcode::{ASTORE_3, ISTORE, JSR, JSR_W, RET};

/// Instructions are given by their numbers.
pub(super) struct Subroutine {
    offset: u32,
    calls: Vec<usize>,
    returns: Vec<usize>,
    written: BTreeSet<usize>,
}

fn called(instruction: &Instruction<'_>) -> Option<u32> {
    matches!(instruction.opcode, JSR | JSR_W).then(|| instruction.targets().next())?
}

impl Flow<'_> {
    fn subroutine(&self, offset: u32) -> Option<usize> {
        self.subroutines.binary_search_by_key(&offset, |subroutine| subroutine.offset).ok()
    }

    /// A subroutine has a new caller to return to, even if its own frames stay as they are.
    pub fn revisit_returns(&mut self, call: &Instruction<'_>) {
        let Some(index) = called(call).and_then(|offset| self.subroutine(offset)) else { return };
        for &number in &self.subroutines[index].returns {
            self.points[number].changed |= self.points[number].frame.is_some();
        }
    }
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    /// The method's subroutines, by rising offset.
    pub(super) fn subroutines(&mut self, flow: &Flow<'c>) -> Followed<Vec<Subroutine>> {
        let mut calls = BTreeMap::<u32, Vec<usize>>::new();
        for (number, instruction) in flow.instructions.iter().enumerate() {
            if let Some(offset) = called(instruction) {
                calls.entry(offset).or_default().push(number);
            }
        }
        calls.into_iter().map(|(offset, calls)| self.survey(flow, offset, calls)).collect()
    }

    /// Finds the stores and returns that a subroutine can reach.
    fn survey(&mut self, flow: &Flow<'c>, offset: u32, calls: Vec<usize>) -> Followed<Subroutine> {
        let mut subroutine = Subroutine { offset, calls, returns: Vec::new(), written: BTreeSet::new() };
        let (mut pending, mut seen) = (vec![flow.number(offset)?], BTreeSet::new());
        while let Some(number) = pending.pop() {
            let Some(instruction) = flow.instructions.get(number).filter(|_| seen.insert(number)) else {
                continue;
            };
            self.spend(8 + flow.handlers.len() + instruction.operands.len())?;
            match instruction.opcode {
                ISTORE..=ASTORE_3 => subroutine.written.extend(instruction.local().map(usize::from)),
                RET => subroutine.returns.push(number),
                _ => {}
            }
            if instruction.falls_through() || called(instruction).is_some() {
                pending.push(number + 1);
            }
            // A handler that also covers what lies before the subroutine does not lead back into it.
            let handlers = flow.handlers.iter().map(|(handler, _)| handler);
            let inner = handlers
                .filter(|handler| u32::from(handler.start) >= offset && handler.covers(instruction.offset));
            for target in instruction.targets().chain(inner.map(|handler| handler.handler.into())) {
                pending.push(flow.number(target)?);
            }
        }
        Ok(subroutine)
    }

    /// Carries the frame at a `ret` to the instruction after each call that has been reached.
    pub(super) fn leave_subroutine(
        &mut self,
        flow: &mut Flow<'c>,
        instruction: &Instruction<'_>,
    ) -> Followed {
        let address = self.frame.local(instruction.local().unwrap_or_default().into());
        let index = address.offset_of_subroutine().and_then(|offset| flow.subroutine(offset.into()));
        let index = index.ok_or(Malformed("a ret without a return address"))?;
        let at_return = self.frame.clone();
        for call in flow.subroutines[index].calls.clone() {
            self.spend(flow.subroutines[index].written.len() + flow.subroutines[index].returns.len())?;
            let Some(at_call) = &flow.points[call].frame else { continue };
            self.frame.set(&at_call.locals, &at_return.stack);
            for &local in &flow.subroutines[index].written {
                self.frame.store(local, at_return.local(local));
            }
            self.join(flow, call + 1, None)?;
        }
        Ok(())
    }
}
