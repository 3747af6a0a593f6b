//! Verification by type checking: one pass, in which each jump must fit the frame declared for it.

use super::stack_map::StackMap;
use super::types::Type;
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::{ASTORE_3, ISTORE};
use crate::classfile::{Code, Handler, Instruction};

impl<'c, H: Hierarchy> Verifier<'c, H> {
    pub(super) fn check(&mut self, code: &Code<'c>) -> Followed {
        let handlers = self.handlers(code)?;
        self.offset = 0;
        let map = self.stack_map(code.stack_map_table())?;
        let followed = match handlers.is_empty() {
            true => self.sweep::<false>(code, &handlers, &map),
            false => self.sweep::<true>(code, &handlers, &map),
        };
        self.spare_map = map;
        followed
    }

    /// Most methods catch nothing, and get a loop that does not ask.
    #[inline(never)]
    fn sweep<const CATCHES: bool>(
        &mut self,
        code: &Code<'c>,
        handlers: &[(Handler, Type)],
        map: &StackMap,
    ) -> Followed {
        let (mut instructions, end) = (code.instructions(), code.bytes().len() as u32);
        let (mut next_frame, mut next_handler, mut reachable) = (0, 0, true);
        while instructions.offset() < end {
            self.offset = instructions.offset();
            if map.offset(next_frame) == Some(self.offset) {
                let (locals, stack) = map.frame(next_frame);
                if reachable {
                    self.fit(locals, stack)?;
                }
                self.spend(locals.len() + stack.len())?;
                self.frame.set(locals, stack);
                next_frame += 1;
            } else if !reachable {
                return Err(Malformed("code after a jump has no frame in the stack map"));
            }
            let stop = map.offset(next_frame).map_or(end, |frame| frame.min(end));
            loop {
                let instruction = instructions.read()?;
                self.offsets.note(&instruction);
                // A handler sees the locals as they were before a store, and after anything else.
                let stores = matches!(instruction.opcode, ISTORE..=ASTORE_3);
                if CATCHES && stores {
                    self.fit_handlers(handlers, map, &mut next_handler)?;
                }
                self.step(&instruction, code)?;
                if instruction.jumps() {
                    self.fit_targets(instruction, map)?;
                }
                if CATCHES && !stores {
                    self.fit_handlers(handlers, map, &mut next_handler)?;
                }
                (self.offset, reachable) = (instructions.offset(), instruction.falls_through());
                if !reachable | (self.offset >= stop) {
                    self.offset = instruction.offset;
                    break;
                }
            }
        }
        if reachable { Err(Malformed("control falls off the end of the code")) } else { Ok(()) }
    }

    #[inline(never)]
    fn fit_targets(&mut self, jump: Instruction<'_>, map: &StackMap) -> Followed {
        for target in jump.targets() {
            let (locals, stack) = map.target(target)?;
            self.fit(locals, stack)?;
        }
        Ok(())
    }

    fn fit(&mut self, locals: &[Type], stack: &[Type]) -> Followed {
        if stack.len() != self.frame.stack.len() {
            return Err(Malformed("the height of the stack differs from that in the stack map"));
        }
        self.fit_locals(locals)?;
        stack.iter().enumerate().for_each(|(slot, &declared)| self.assign(self.frame.stack[slot], declared));
        self.spend(stack.len())
    }

    fn fit_locals(&mut self, locals: &[Type]) -> Followed {
        for (slot, &declared) in locals.iter().enumerate().take(self.frame.locals.len()) {
            self.assign(self.frame.local(slot), declared);
        }
        self.spend(locals.len())
    }

    /// Checks the handlers that cover this instruction. Nothing is new to them until a local
    /// changes or the code reaches `next_start`, where another handler's range begins.
    #[inline(always)]
    fn fit_handlers(
        &mut self,
        handlers: &[(Handler, Type)],
        map: &StackMap,
        next_start: &mut u32,
    ) -> Followed {
        if !std::mem::take(&mut self.frame.locals_changed) && self.offset < *next_start {
            return Ok(());
        }
        *next_start = self.fit_covering(handlers, map)?;
        Ok(())
    }

    /// Gives the offset at which the next handler's range begins.
    #[inline(never)]
    fn fit_covering(&mut self, handlers: &[(Handler, Type)], map: &StackMap) -> Followed<u32> {
        let mut next_start = u32::MAX;
        for &(handler, caught) in handlers {
            if u32::from(handler.start) > self.offset {
                next_start = next_start.min(handler.start.into());
            } else if handler.covers(self.offset) {
                let (locals, &[declared]) = map.target(handler.handler.into())? else {
                    return Err(Malformed("the stack at a handler is not just the exception"));
                };
                self.fit_locals(locals)?;
                self.assign(caught, declared);
            }
        }
        self.spend(handlers.len() / 4).map(|()| next_start)
    }
}
