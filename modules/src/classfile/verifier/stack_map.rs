//! The `StackMapTable` attribute (JVMS 4.7.4), expanded to whole frames.

use std::ops::Range;

use super::types::{Type, Value};
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::Reader;

const BAD_FRAME: Malformed = Malformed("an illegal frame in the stack map");

/// The frames that a method declares, by rising offset.
#[derive(Default)]
pub(super) struct StackMap {
    frames: Vec<DeclaredFrame>,
    /// The slots of all frames. Frames with the same locals share them.
    slots: Vec<Type>,
}

struct DeclaredFrame {
    offset: u32,
    locals: Range<usize>,
    stack: Range<usize>,
}

impl StackMap {
    /// The offset of the frame with that number.
    pub fn offset(&self, number: usize) -> Option<u32> {
        self.frames.get(number).map(|frame| frame.offset)
    }

    /// The locals and the stack of the frame with that number.
    pub fn frame(&self, number: usize) -> (&[Type], &[Type]) {
        let DeclaredFrame { locals, stack, .. } = &self.frames[number];
        (&self.slots[locals.clone()], &self.slots[stack.clone()])
    }

    /// The locals and the stack at the target of a jump.
    pub fn target(&self, offset: u32) -> Followed<(&[Type], &[Type])> {
        let number = self.frames.binary_search_by_key(&offset, |frame| frame.offset);
        Ok(self.frame(number.map_err(|_| Malformed("the target of a jump has no frame in the stack map"))?))
    }
}

impl<H: Hierarchy> Verifier<'_, H> {
    /// Expands a table, starting from the current frame, which holds the method's parameters.
    pub(super) fn stack_map(&mut self, table: Option<&[u8]>) -> Followed<StackMap> {
        let mut map = std::mem::take(&mut self.spare_map);
        map.frames.clear();
        let Some(mut reader) = table.map(Reader::new) else { return Ok(map) };
        map.slots.clone_from(&self.frame.locals);
        let mut locals = 0..map.slots.len();
        for _ in 0..reader.u16()? {
            let kind = reader.u8()?;
            let delta = match kind {
                0..128 => u16::from(kind % 64),
                128..247 => return Err(BAD_FRAME),
                _ => reader.u16()?,
            };
            if let 248..=250 = kind {
                for _ in kind..251 {
                    let last = *map.slots[locals.clone()].last().ok_or(BAD_FRAME)?;
                    locals.end -= 1 + usize::from(last == Type::SECOND_HALF);
                }
            } else if kind > 251 {
                let start = map.slots.len();
                let added = if kind == 255 {
                    reader.u16()?
                } else {
                    self.spend(locals.len())?;
                    map.slots.extend_from_within(locals);
                    u16::from(kind - 251)
                };
                for _ in 0..added {
                    self.declared_type(&mut reader)?.append_to(&mut map.slots);
                }
                locals = start..map.slots.len();
            }
            let start = map.slots.len();
            for _ in 0..if kind == 255 { reader.u16()? } else { matches!(kind, 64..128 | 247).into() } {
                self.declared_type(&mut reader)?.append_to(&mut map.slots);
            }
            let offset = map.frames.last().map_or(0, |last| last.offset + 1) + u32::from(delta);
            map.frames.push(DeclaredFrame { offset, locals: locals.clone(), stack: start..map.slots.len() });
        }
        Ok(map)
    }

    #[inline(always)]
    fn declared_type(&mut self, reader: &mut Reader<'_>) -> Followed<Value> {
        let (kind, slots) = match reader.u8()? {
            7 => (Type::of(self.names.constant(reader.u16()?)?), 1),
            primitive @ 0..=4 => (Type::OTHER, 1 + u8::from(primitive > 2)),
            5 => (Type::NULL, 1),
            6 => (Type::UNINITIALIZED_THIS, 1),
            8 => (Type::uninitialized(reader.u16()?), 1),
            _ => return Err(BAD_FRAME),
        };
        Ok(Value { kind, slots })
    }
}
