//! Verification by type inference: the code is swept from start to end until no frame changes, and
//! classes are loaded to merge the types that meet where paths join.

use super::frame::Frame;
use super::subroutines::Subroutine;
use super::types::Type;
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::{JSR, JSR_W, RET};
use crate::classfile::{Code, Handler, Instruction};

/// A method's instructions, and what is known at those where paths can join.
pub(super) struct Flow<'c> {
    pub instructions: Vec<Instruction<'c>>,
    pub handlers: Vec<(Handler, Type)>,
    pub subroutines: Vec<Subroutine>,
    pub points: Vec<Point>,
}

#[derive(Clone, Default)]
pub(super) struct Point {
    /// Whether a frame is kept here. Elsewhere it follows from the instruction before.
    kept: bool,
    pub changed: bool,
    pub frame: Option<Box<Frame>>,
}

impl Flow<'_> {
    /// The number of the instruction at that offset.
    pub fn number(&self, offset: u32) -> Followed<usize> {
        let number = self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset);
        number.map_err(|_| Malformed("a jump to where no instruction starts"))
    }
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    pub(super) fn infer(&mut self, code: &Code<'c>) -> Followed {
        let mut flow = self.flow(code)?;
        self.join(&mut flow, 0, None)?;
        while let Some(first) = flow.points.iter().position(|point| point.changed) {
            self.spend(flow.points.len() / 4)?;
            for number in first..flow.points.len() {
                if let Point { changed: changed @ true, frame: Some(frame), .. } = &mut flow.points[number] {
                    *changed = false;
                    self.frame.set(&frame.locals, &frame.stack);
                    self.run(&mut flow, number, code)?;
                }
            }
        }
        Ok(())
    }

    fn flow(&mut self, code: &Code<'c>) -> Followed<Flow<'c>> {
        let (mut reader, mut instructions) =
            (code.instructions(), Vec::with_capacity(code.bytes().len() / 2));
        while (reader.offset() as usize) < code.bytes().len() {
            instructions.push(reader.read()?);
        }
        let points = vec![Point::default(); instructions.len()];
        let mut flow = Flow { instructions, handlers: self.handlers(code)?, subroutines: Vec::new(), points };
        for number in 0..flow.points.len() {
            let instruction = flow.instructions[number];
            flow.points[number].kept |= matches!(instruction.opcode, JSR | JSR_W | RET);
            if !instruction.jumps() {
                continue;
            }
            for target in instruction.targets() {
                let target = flow.number(target)?;
                flow.points[target].kept = true;
            }
        }
        for (handler, _) in &flow.handlers {
            for offset in [handler.start, handler.handler] {
                let number = flow.number(offset.into())?;
                flow.points[number].kept = true;
            }
        }
        flow.subroutines = self.subroutines(&flow)?;
        Ok(flow)
    }

    /// Follows the code from one kept frame to the next.
    fn run(&mut self, flow: &mut Flow<'c>, start: usize, code: &Code<'c>) -> Followed {
        for number in start.. {
            let instruction = flow.instructions[number];
            self.offset = instruction.offset;
            self.spend(1)?;
            if std::mem::take(&mut self.frame.locals_changed) {
                self.spend(flow.handlers.len() / 4)?;
                for row in 0..flow.handlers.len() {
                    let (handler, caught) = flow.handlers[row];
                    if handler.covers(self.offset) {
                        self.join(flow, flow.number(handler.handler.into())?, Some(caught))?;
                    }
                }
            }
            self.step(&instruction, code)?;
            if instruction.falls_through() && flow.points.get(number + 1).is_none_or(|next| next.kept) {
                self.join(flow, number + 1, None)?;
            }
            if instruction.jumps() {
                for target in instruction.targets() {
                    self.join(flow, flow.number(target)?, None)?;
                }
            }
            match instruction.opcode {
                JSR | JSR_W => flow.revisit_returns(&instruction),
                RET => self.leave_subroutine(flow, &instruction)?,
                _ => {}
            }
            if !instruction.falls_through() || flow.points[number + 1].kept {
                break;
            }
        }
        Ok(())
    }

    /// Merges the current frame into that of an instruction. A handler's stack is just `caught`.
    pub(super) fn join(&mut self, flow: &mut Flow<'c>, number: usize, caught: Option<Type>) -> Followed {
        let point = flow.points.get_mut(number).ok_or(Malformed("control falls off the end of the code"))?;
        let arriving = std::mem::take(&mut self.frame);
        let stack = if caught.is_some() { caught.as_slice() } else { &arriving.stack };
        let work = 1 + arriving.locals.len() + stack.len();
        match &mut point.frame {
            Some(known) if known.stack.len() != stack.len() => {
                return Err(Malformed("paths join with stacks of different heights"));
            }
            Some(known) => {
                point.changed |= known.locals.len() > arriving.locals.len();
                known.locals.truncate(arriving.locals.len());
                point.changed |= self.widen(&mut known.locals, &arriving.locals);
                point.changed |= self.widen(&mut known.stack, stack);
            }
            None => {
                let frame =
                    Frame { locals: arriving.locals.clone(), stack: stack.to_vec(), locals_changed: false };
                *point = Point { kept: true, changed: true, frame: Some(Box::new(frame)) };
            }
        }
        self.frame = arriving;
        self.spend(work)
    }

    /// Widens the known types to take in those that arrive, and says whether any changed.
    fn widen(&mut self, known: &mut [Type], arriving: &[Type]) -> bool {
        let mut changed = false;
        for (known, &arriving) in known.iter_mut().zip(arriving) {
            let merged = self.merge(arriving, *known);
            changed |= std::mem::replace(known, merged) != merged;
        }
        changed
    }
}
