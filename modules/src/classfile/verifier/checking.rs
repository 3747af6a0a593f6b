//! Verification by type checking: one pass, in which each jump must fit the frame declared for it.

use super::stack_map::StackMap;
use super::types::Type;
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::{ASTORE_3, ISTORE};
use crate::classfile::{Code, Handler};

impl<'c, H: Hierarchy> Verifier<'c, H> {
    pub(super) fn check(&mut self, code: &Code<'c>) -> Followed {
        let handlers = self.handlers(code)?;
        self.offset = 0;
        let map = self.stack_map(code.stack_map_table())?;
        let (mut instructions, mut next_frame, mut reachable) = (code.instructions(), 0, true);
        let (mut next_handler, mut frame_offset) = (0, map.offset(0));
        while (instructions.offset() as usize) < code.bytes().len() {
            self.offset = instructions.offset();
            let instruction = instructions.read()?;
            if frame_offset == Some(self.offset) {
                let (locals, stack) = map.frame(next_frame);
                if reachable {
                    self.fit(locals, stack)?;
                }
                self.spend(locals.len() + stack.len())?;
                self.frame.set(locals, stack);
                next_frame += 1;
                frame_offset = map.offset(next_frame);
            } else if !reachable {
                return Err(Malformed("code after a jump has no frame in the stack map"));
            }
            // A handler sees the locals as they were before a store, and after anything else.
            let stores = matches!(instruction.opcode, ISTORE..=ASTORE_3);
            if !handlers.is_empty() && stores {
                self.fit_handlers(&handlers, &map, &mut next_handler)?;
            }
            self.step(&instruction, code)?;
            if instruction.jumps() {
                for target in instruction.targets() {
                    let (locals, stack) = map.target(target)?;
                    self.fit(locals, stack)?;
                }
            }
            if !handlers.is_empty() && !stores {
                self.fit_handlers(&handlers, &map, &mut next_handler)?;
            }
            reachable = instruction.falls_through();
        }
        self.spare_map = map;
        if reachable { Err(Malformed("control falls off the end of the code")) } else { Ok(()) }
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
        locals.iter().enumerate().for_each(|(slot, &declared)| self.assign(self.frame.local(slot), declared));
        self.spend(locals.len())
    }

    /// Checks the handlers that cover this instruction. Nothing is new to them until a local
    /// changes or the code reaches `next_start`, where another handler's range begins.
    #[inline]
    fn fit_handlers(
        &mut self,
        handlers: &[(Handler, Type)],
        map: &StackMap,
        next_start: &mut u32,
    ) -> Followed {
        if !std::mem::take(&mut self.frame.locals_changed) && self.offset < *next_start {
            return Ok(());
        }
        *next_start = u32::MAX;
        for &(handler, caught) in handlers {
            if u32::from(handler.start) > self.offset {
                *next_start = (*next_start).min(handler.start.into());
            } else if handler.covers(self.offset) {
                let (locals, &[declared]) = map.target(handler.handler.into())? else {
                    return Err(Malformed("the stack at a handler is not just the exception"));
                };
                self.fit_locals(locals)?;
                self.assign(caught, declared);
            }
        }
        self.spend(handlers.len() / 4)
    }
}
