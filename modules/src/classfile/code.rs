//! Method bodies and their instructions.

use super::opcode::*;
use super::{Attributes, Flaw, FormatError, Pool, Reader};

/// The `Code` attribute of a method.
#[derive(Clone, Copy, Debug)]
pub struct Code<'c> {
    /// The most slots that the operand stack holds.
    pub max_stack: u16,
    /// The number of slots for local variables.
    pub max_locals: u16,
    bytecode: Reader<'c>,
    handlers: &'c [[u8; 8]],
    attributes: Attributes<'c>,
}

/// A row of the exception table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The offset of the first instruction that it covers.
    pub start: u16,
    /// The offset after the last one.
    pub end: u16,
    /// The offset of the handler's code.
    pub handler: u16,
    /// The index of the class that it catches, or 0 for every exception.
    pub catch_type: u16,
}

impl Handler {
    /// Whether it covers the instruction at that offset.
    pub fn covers(&self, offset: u32) -> bool {
        (u32::from(self.start)..u32::from(self.end)).contains(&offset)
    }
}

impl<'c> Code<'c> {
    #[inline]
    pub(super) fn read(pool: &'c Pool<'c>, mut reader: Reader<'c>) -> Result<Self, FormatError> {
        let [max_stack, max_locals] = reader.u16s()?;
        let length = reader.u32()?;
        let bytecode = reader.section(length as usize)?;
        let handlers = reader.table()?;
        let _count = reader.u16()?;
        let attributes = Attributes::new(pool, reader);
        Ok(Self { max_stack, max_locals, bytecode, handlers, attributes })
    }

    /// The bytecode.
    pub fn bytes(&self) -> &'c [u8] {
        self.bytecode.rest()
    }

    /// The instructions in order. They end early at one that cannot be read.
    pub fn instructions(&self) -> Instructions<'c> {
        Instructions { reader: self.bytecode, start: self.bytecode.offset() }
    }

    /// The instructions from an offset on.
    pub fn instructions_from(&self, offset: u32) -> Instructions<'c> {
        let mut instructions = self.instructions();
        let _ = instructions.reader.take((offset as usize).min(self.bytes().len()));
        instructions
    }

    /// The instruction at an offset, if it uses a constant.
    #[inline]
    pub fn constant_use(&self, offset: u32) -> Option<ConstantUse> {
        let (&opcode, rest) = self.bytes().get(offset as usize..)?.split_first()?;
        let length = OPERAND_LENGTHS[usize::from(opcode)];
        let index = match *rest.get(..length.into()).filter(|_| CONSTANT_USERS[usize::from(opcode)])? {
            [high, low, ..] => u16::from_be_bytes([high, low]),
            [index] => index.into(),
            [] => return None,
        };
        Some(ConstantUse { offset, opcode, index, next: offset + 1 + u32::from(length) })
    }

    /// The exception table, in the order in which it is searched.
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + Clone + use<'c> {
        self.handlers.iter().map(|row| {
            let [start, end, handler, catch_type] = Reader::new(row).u16s().unwrap_or_default();
            Handler { start, end, handler, catch_type }
        })
    }

    /// The attributes of the body.
    pub fn attributes(&self) -> Attributes<'c> {
        self.attributes
    }

    /// The content of the `StackMapTable` attribute.
    #[inline]
    pub fn stack_map_table(&self) -> Option<&'c [u8]> {
        self.attributes.get("StackMapTable")
    }

    /// The internal name of the exception that it makes and throws before it has taken any branch.
    pub fn thrown_at_once<'p>(&self, pool: &Pool<'p>) -> Option<std::borrow::Cow<'p, str>> {
        let end = self.instructions().find(|step| step.jumps() || !step.falls_through())?;
        (end.opcode == ATHROW && self.handlers.is_empty()).then_some(())?;
        pool.class(self.instructions().find(|step| step.opcode == NEW)?.constant()?)
    }

    /// The source line of the instruction at that offset.
    pub fn line(&self, offset: u32) -> Option<u16> {
        let tables = self.attributes.filter(|(name, _)| *name == b"LineNumberTable");
        let rows = tables.filter_map(|(_, content)| Reader::new(content).table::<4>().ok()).flatten();
        let rows = rows.filter_map(|row| Reader::new(row).u16s().ok());
        rows.filter(|&[start, _]| u32::from(start) <= offset).max().map(|[_, line]| line)
    }
}

/// An instruction that uses a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstantUse {
    /// The distance from the start of the bytecode.
    pub offset: u32,
    /// One of [`opcode`](super::opcode).
    pub opcode: u8,
    /// The constant's.
    pub index: u16,
    /// The offset after it.
    pub next: u32,
}

/// One instruction. A `wide` prefix is folded into the instruction that it widens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'c> {
    /// The distance from the start of the bytecode.
    pub offset: u32,
    /// One of [`opcode`](super::opcode), and never `WIDE`.
    pub opcode: u8,
    /// Whether it had a `wide` prefix.
    pub wide: bool,
    /// The bytes after the opcode, without a switch's padding.
    pub operands: &'c [u8],
}

impl<'c> Instruction<'c> {
    /// The first operand, which is one byte wide or two.
    #[inline]
    fn first(&self, two_bytes: bool) -> Option<u16> {
        let mut operands = Reader::new(self.operands);
        if two_bytes { operands.u16().ok() } else { operands.u8().ok().map(u16::from) }
    }

    /// Whether it has a [`constant`](Self::constant).
    #[inline]
    pub fn uses_constant(&self) -> bool {
        CONSTANT_USERS[usize::from(self.opcode)]
    }

    /// The index of the constant that it uses.
    #[inline]
    pub fn constant(&self) -> Option<u16> {
        if self.uses_constant() { self.first(self.opcode != LDC) } else { None }
    }

    /// The local variable that it loads, stores, increments or returns through.
    #[inline]
    pub fn local(&self) -> Option<u16> {
        match self.opcode {
            ILOAD..=ALOAD | ISTORE..=ASTORE | IINC | RET => self.first(self.wide),
            ILOAD_0..=ALOAD_3 => Some(u16::from((self.opcode - ILOAD_0) % 4)),
            ISTORE_0..=ASTORE_3 => Some(u16::from((self.opcode - ISTORE_0) % 4)),
            _ => None,
        }
    }

    /// Whether it has [`targets`](Self::targets).
    #[inline]
    pub fn jumps(&self) -> bool {
        JUMPS[usize::from(self.opcode)]
    }

    /// The offsets to which it can jump. A switch's default comes first.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = u32> + use<'c> {
        let words = self.operands.as_chunks::<4>().0;
        let (first, cases, step) = match self.opcode {
            IFEQ..=JSR | IFNULL | IFNONNULL => (self.first(true).map(|jump| i32::from(jump as i16)), None, 1),
            GOTO_W | JSR_W | TABLESWITCH | LOOKUPSWITCH => {
                let step = if self.opcode == LOOKUPSWITCH { 2 } else { 1 };
                (words.first().copied().map(i32::from_be_bytes), words.get(3..), step)
            }
            _ => (None, None, 1),
        };
        let cases = cases.unwrap_or_default().iter().step_by(step).copied().map(i32::from_be_bytes);
        let offset = self.offset;
        first.into_iter().chain(cases).map(move |jump| offset.wrapping_add_signed(jump))
    }

    /// Whether the next instruction can run straight after this one.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !STOPS[usize::from(self.opcode)]
    }
}

/// The instructions of a method.
#[derive(Clone, Debug)]
pub struct Instructions<'c> {
    reader: Reader<'c>,
    start: usize,
}

impl<'c> Instructions<'c> {
    /// The offset of the next instruction.
    #[inline]
    pub fn offset(&self) -> u32 {
        (self.reader.offset() - self.start) as u32
    }

    /// The next instruction, or why it cannot be read, in which case the position stays.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Instruction<'c>, FormatError> {
        let (offset, mut reader) = (self.offset(), self.reader);
        let opcode = reader.u8()?;
        let length = OPERAND_LENGTHS[usize::from(opcode)];
        if length == IRREGULAR {
            return self.read_irregular();
        }
        let operands = reader.take(length.into())?;
        self.reader = reader;
        Ok(Instruction { offset, opcode, wide: false, operands })
    }

    #[inline(always)]
    fn read_irregular(&mut self) -> Result<Instruction<'c>, FormatError> {
        let (offset, mut reader) = (self.offset(), self.reader);
        let invalid = |opcode| self.reader.error(Flaw::Instruction(opcode));
        let mut opcode = reader.u8()?;
        let wide = opcode == WIDE;
        let length = match opcode {
            WIDE => {
                opcode = reader.u8()?;
                match opcode {
                    ILOAD..=ALOAD | ISTORE..=ASTORE | RET => 2,
                    IINC => 4,
                    _ => return Err(invalid(WIDE)),
                }
            }
            TABLESWITCH | LOOKUPSWITCH => {
                reader.take(3 - offset as usize % 4)?;
                switch_length(opcode, reader).ok_or_else(|| invalid(opcode))?
            }
            _ => return Err(invalid(opcode)),
        };
        let operands = reader.take(length)?;
        self.reader = reader;
        Ok(Instruction { offset, opcode, wide, operands })
    }
}

static CONSTANT_USERS: [bool; 256] = by_opcode!(false, |opcode| matches!(
    opcode,
    LDC..=LDC2_W | GETSTATIC..=NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | MULTIANEWARRAY
));
static JUMPS: [bool; 256] =
    by_opcode!(false, |opcode| matches!(opcode, IFEQ..=JSR | TABLESWITCH | LOOKUPSWITCH | IFNULL..=JSR_W));
static STOPS: [bool; 256] =
    by_opcode!(false, |opcode| matches!(opcode, GOTO..=RETURN | ATHROW | GOTO_W | JSR_W));

/// Stands for a length that depends on what follows, and for an opcode that does not exist.
const IRREGULAR: u8 = u8::MAX;

/// The length of each instruction's operands.
static OPERAND_LENGTHS: [u8; 256] = by_opcode!(IRREGULAR, |opcode| match opcode {
    WIDE | TABLESWITCH | LOOKUPSWITCH => IRREGULAR,
    BIPUSH | LDC | ILOAD..=ALOAD | ISTORE..=ASTORE | RET | NEWARRAY => 1,
    SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => 2,
    NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 2,
    MULTIANEWARRAY => 3,
    INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 4,
    _ => 0,
});

/// The length of a switch's operands, from its default on.
fn switch_length(opcode: u8, mut operands: Reader<'_>) -> Option<usize> {
    let mut next = || operands.i32().ok().map(i64::from);
    let (_default, second) = (next()?, next()?);
    let words = match opcode {
        TABLESWITCH => next().filter(|&high| high >= second).map(|high| 4 + high - second)?,
        _ => (second >= 0).then_some(2 + 2 * second)?,
    };
    usize::try_from(4 * words).ok()
}

impl<'c> Iterator for Instructions<'c> {
    type Item = Instruction<'c>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.read().ok()
    }
}
