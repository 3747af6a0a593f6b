//! What one instruction does to the frame, and what it demands of its operands.

use super::types::{BAD_CONSTANT, Reference, Type, Value};
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::*;
use crate::classfile::{Code, Handler, Instruction, Member, access, tag};

/// The slots that `int`, `long`, `float`, `double` and a reference take: the order within each
/// family of opcodes.
const WIDTH: [usize; 5] = [1, 2, 1, 2, 1];
const REFERENCE: u8 = 4;

/// The slots popped and pushed by an instruction that makes no reference and demands no class.
static PLAIN_EFFECTS: [(usize, usize); 256] = by_opcode!((0, 0), |opcode| plain_effect(opcode));

/// The width of an opcode's type, in a family that has that many.
const fn width(opcode: u8, first: u8, kinds: u8) -> usize {
    WIDTH[((opcode - first) % kinds) as usize]
}

/// The slots popped and pushed by an instruction of arithmetic, comparison or array access, or a
/// numeric constant. Zeros for one that moves references or uses the constant pool.
pub const fn plain_effect(opcode: u8) -> (usize, usize) {
    match opcode {
        LCONST_0 | LCONST_1 | DCONST_0 | DCONST_1 | LDC2_W => (0, 2),
        ICONST_M1..=SIPUSH => (0, 1),
        LALOAD | DALOAD => (2, 2),
        IALOAD..=SALOAD | FCMPL | FCMPG => (2, 1),
        LASTORE | DASTORE => (4, 0),
        IASTORE..=SASTORE => (3, 0),
        IADD..=DREM => (2 * width(opcode, IADD, 4), width(opcode, IADD, 4)),
        INEG..=DNEG => (width(opcode, INEG, 4), width(opcode, INEG, 4)),
        ISHL..=LUSHR => (1 + width(opcode, ISHL, 2), width(opcode, ISHL, 2)),
        IAND..=LXOR => (2 * width(opcode, IAND, 2), width(opcode, IAND, 2)),
        I2L..=I2S => {
            // Each of the four types converts to the other three, and then an int is narrowed.
            const RESULTS: [usize; 15] = [2, 1, 2, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 1, 1];
            let index = (opcode - I2L) as usize;
            (WIDTH[index / 3], RESULTS[index])
        }
        LCMP | DCMPL | DCMPG => (4, 1),
        POP | IFEQ..=IFLE | IFNULL | IFNONNULL | TABLESWITCH | LOOKUPSWITCH | MONITORENTER | MONITOREXIT => {
            (1, 0)
        }
        POP2 | IF_ICMPEQ..=IF_ACMPNE => (2, 0),
        IRETURN..=DRETURN => (width(opcode, IRETURN, 4), 0),
        ARRAYLENGTH | INSTANCEOF => (1, 1),
        _ => (0, 0),
    }
}

impl<'c, H: Hierarchy> Verifier<'c, H> {
    /// Sets the frame to the method's parameters.
    pub(super) fn start_frame(&mut self, method: Member<'c>) -> Followed {
        self.frame.set(&[], &[]);
        let locals = &mut self.frame.locals;
        if method.access() & access::STATIC == 0 && method.name_bytes() != b"<clinit>" {
            let constructs = method.name_bytes() == b"<init>" && self.this != Reference::OBJECT;
            locals.push(if constructs { Type::UninitializedThis } else { Type::Reference(self.this) });
        }
        self.widths.clear();
        self.widths.resize(locals.len(), 1);
        let parameter = |value: Value| {
            locals.extend(value.types());
            self.widths.push(value.slots);
        };
        self.result = self.names.method(method.descriptor_bytes(), parameter)?.kind;
        self.spend(method.descriptor_bytes().len())
    }

    /// Each handler with the type that it catches, which must be a `Throwable`.
    pub(super) fn handlers(&mut self, code: &Code<'c>) -> Followed<Vec<(Handler, Type)>> {
        let mut handlers = Vec::with_capacity(code.handlers().len());
        for handler in code.handlers() {
            let caught = match handler.catch_type {
                0 => Reference::THROWABLE,
                index => self.names.constant(index)?,
            };
            handlers.push((handler, Type::Reference(caught)));
        }
        for row in 0..handlers.len() {
            // The older verifier starts from the last.
            let (handler, caught) = handlers[if self.infers { handlers.len() - 1 - row } else { row }];
            self.offset = handler.handler.into();
            self.assign(caught, Type::Reference(Reference::THROWABLE));
        }
        Ok(handlers)
    }

    #[inline(always)]
    pub(super) fn step(&mut self, instruction: &Instruction<'c>, code: &Code<'c>) -> Followed {
        let opcode = instruction.opcode;
        let constant = || instruction.constant().unwrap_or_default();
        let made = match opcode {
            ACONST_NULL => Type::Null,
            LDC | LDC_W => self.loaded_constant(constant())?,
            ILOAD..=ALOAD => return self.load_local(instruction, opcode - ILOAD),
            ILOAD_0..=ALOAD_3 => return self.load_local(instruction, (opcode - ILOAD_0) / 4),
            ISTORE..=ASTORE => return self.store_local(instruction, opcode - ISTORE),
            ISTORE_0..=ASTORE_3 => return self.store_local(instruction, (opcode - ISTORE_0) / 4),
            AALOAD => match (self.frame.pop()?, self.frame.pop()?).1 {
                Type::Reference(array) if array.is_array() => {
                    Type::Reference(array.with_dimensions(array.dimensions - 1))
                }
                Type::Null => Type::Null,
                _ => Type::Other,
            },
            DUP..=DUP2_X2 => {
                let index = usize::from(opcode - DUP);
                return self.frame.duplicate(1 + index / 3, index % 3);
            }
            SWAP => return self.frame.swap(),
            JSR | JSR_W | RET if !self.infers => {
                return Err(Malformed("a subroutine in a class with stack maps"));
            }
            JSR | JSR_W => Type::ReturnAddress(instruction.targets().next().unwrap_or_default() as u16),
            ARETURN => return self.pop_operand(self.result),
            ATHROW => return self.pop_operand(Type::Reference(Reference::THROWABLE)),
            GETSTATIC..=INVOKEDYNAMIC => return self.use_member(opcode, constant(), code),
            NEW => Type::Uninitialized(instruction.offset as u16),
            NEWARRAY | ANEWARRAY | CHECKCAST | MULTIANEWARRAY => {
                let last = instruction.operands.last().copied().unwrap_or_default();
                self.frame.replace(if opcode == MULTIANEWARRAY { last.into() } else { 1 }, 0)?;
                let named = if opcode == NEWARRAY {
                    Reference::primitive_array(last)
                } else {
                    self.names.constant(constant())
                }?;
                Type::Reference(
                    named.with_dimensions(named.dimensions.saturating_add((opcode == ANEWARRAY).into())),
                )
            }
            _ => {
                let (popped, pushed) = PLAIN_EFFECTS[usize::from(opcode)];
                return self.frame.replace(popped, pushed);
            }
        };
        self.frame.stack.push(made);
        Ok(())
    }

    fn loaded_constant(&mut self, index: u16) -> Followed<Type> {
        let pool = self.class.pool();
        Ok(Type::Reference(match pool.tag(index) {
            tag::INTEGER | tag::FLOAT => return Ok(Type::Other),
            tag::STRING => Reference::STRING,
            tag::CLASS => Reference::CLASS,
            tag::METHOD_HANDLE => Reference::METHOD_HANDLE,
            tag::METHOD_TYPE => Reference::METHOD_TYPE,
            _ => return Ok(self.names.value(&mut pool.typed_name(index).ok_or(BAD_CONSTANT)?.2)?.kind),
        }))
    }

    #[inline(always)]
    fn load_local(&mut self, instruction: &Instruction<'_>, family: u8) -> Followed {
        let index = instruction.local().unwrap_or_default().into();
        let kind = if family == REFERENCE { self.frame.local(index) } else { Type::Other };
        self.frame.push(Value { kind, slots: WIDTH[usize::from(family)] });
        Ok(())
    }

    fn store_local(&mut self, instruction: &Instruction<'_>, family: u8) -> Followed {
        let index = usize::from(instruction.local().unwrap_or_default());
        self.spend(index.saturating_sub(self.frame.locals.len()))?;
        for slot in index..index + WIDTH[usize::from(family)] {
            let kind = self.frame.pop()?;
            self.frame.store(slot, kind);
        }
        Ok(())
    }
}
