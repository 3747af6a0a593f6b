//! What one instruction does to the frame, and what it demands of its operands.

use super::frame::Frame;
use super::names::BAD_CONSTANT;
use super::types::{Reference, Type};
use super::{Followed, Hierarchy, Malformed, Verifier};
use crate::classfile::opcode::*;
use crate::classfile::{Code, Handler, Instruction, Member, access, tag};

/// The slots that `int`, `long`, `float`, `double` and a reference take: the order within each
/// family of opcodes.
const WIDTH: [usize; 5] = [1, 2, 1, 2, 1];

/// The instructions that are treated alike. One look-up decodes an opcode, and one jump acts on it.
#[derive(Clone, Copy)]
#[repr(u8, align(4))]
enum Action {
    /// It makes no reference and demands no class: the slots that it pops and pushes.
    Plain(u8, u8),
    /// It pushes the reference in this local.
    Load(u8),
    /// It pops that many slots into a local, which is its operand unless it is given here.
    Store(u8, Option<u8>),
    GetStatic,
    GetField,
    PutField,
    InvokeVirtual,
    InvokeSpecial,
    InvokeStatic,
    InvokeInterface,
    Duplicate,
    Cast,
    Return,
    Rare,
}

static ACTIONS: [Action; 256] = by_opcode!(Action::Rare, |opcode| match opcode {
    ILOAD..ALOAD => Action::Plain(0, WIDTH[(opcode - ILOAD) as usize] as u8),
    ILOAD_0..ALOAD_0 => Action::Plain(0, WIDTH[(opcode - ILOAD_0) as usize / 4] as u8),
    ALOAD_0..=ALOAD_3 => Action::Load(opcode - ALOAD_0),
    ISTORE..=ASTORE => Action::Store(WIDTH[(opcode - ISTORE) as usize] as u8, None),
    ISTORE_0..=ASTORE_3 => {
        Action::Store(WIDTH[(opcode - ISTORE_0) as usize / 4] as u8, Some((opcode - ISTORE_0) % 4))
    }
    GETSTATIC => Action::GetStatic,
    GETFIELD => Action::GetField,
    PUTFIELD => Action::PutField,
    INVOKEVIRTUAL => Action::InvokeVirtual,
    INVOKESPECIAL => Action::InvokeSpecial,
    INVOKESTATIC => Action::InvokeStatic,
    INVOKEINTERFACE => Action::InvokeInterface,
    DUP => Action::Duplicate,
    CHECKCAST => Action::Cast,
    ARETURN => Action::Return,
    ACONST_NULL | LDC | LDC_W | ALOAD | AALOAD | DUP_X1..=SWAP | JSR | JSR_W | RET | ATHROW => Action::Rare,
    PUTSTATIC | INVOKEDYNAMIC..=ANEWARRAY | MULTIANEWARRAY => Action::Rare,
    _ => Action::Plain(plain_effect(opcode).0 as u8, plain_effect(opcode).1 as u8),
});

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
        self.spend(method.descriptor_bytes().len())?;
        let shape = self.names.shape(method.descriptor_index(), false)?;
        let Frame { locals, stack, locals_changed } = &mut self.frame;
        locals.clear();
        stack.clear();
        *locals_changed = true;
        if method.access() & access::STATIC == 0 && method.name_bytes() != b"<clinit>" {
            let constructs = method.name_bytes() == b"<init>" && self.this != Reference::OBJECT;
            locals.push(if constructs { Type::UNINITIALIZED_THIS } else { Type::of(self.this) });
        }
        locals.extend_from_slice(&self.names.tables.operands[shape.operands()]);
        self.result = shape.result.kind;
        Ok(())
    }

    /// Each handler with the type that it catches, which must be a `Throwable`.
    pub(super) fn handlers(&mut self, code: &Code<'c>) -> Followed<Vec<(Handler, Type)>> {
        let mut handlers = Vec::with_capacity(code.handlers().len());
        for handler in code.handlers() {
            let caught = match handler.catch_type {
                0 => Reference::THROWABLE,
                index => self.names.constant(index)?,
            };
            handlers.push((handler, Type::of(caught)));
        }
        for row in 0..handlers.len() {
            // The older verifier starts from the last.
            let (handler, caught) = handlers[if self.infers { handlers.len() - 1 - row } else { row }];
            self.offset = handler.handler.into();
            self.assign(caught, Type::of(Reference::THROWABLE));
        }
        Ok(handlers)
    }

    #[inline(always)]
    pub(super) fn step(&mut self, instruction: &Instruction<'c>, code: &Code<'c>) -> Followed {
        let constant = || instruction.operands.first_chunk().map_or(0, |&index| u16::from_be_bytes(index));
        let made = match ACTIONS[usize::from(instruction.opcode)] {
            Action::Plain(popped, pushed) => return self.frame.replace(popped, pushed),
            Action::Load(local) => self.frame.local(local.into()),
            Action::Store(slots, local) => {
                let local = local.map_or_else(|| instruction.local().unwrap_or_default(), u16::from);
                return self.store_local(local.into(), slots.into());
            }
            Action::GetStatic => return self.use_member::<GETSTATIC>(constant(), code),
            Action::GetField => return self.use_member::<GETFIELD>(constant(), code),
            Action::PutField => return self.use_member::<PUTFIELD>(constant(), code),
            Action::InvokeVirtual => return self.use_member::<INVOKEVIRTUAL>(constant(), code),
            Action::InvokeSpecial => return self.use_member::<INVOKESPECIAL>(constant(), code),
            Action::InvokeStatic => return self.use_member::<INVOKESTATIC>(constant(), code),
            Action::InvokeInterface => return self.use_member::<INVOKEINTERFACE>(constant(), code),
            Action::Duplicate => self.frame.stack[self.frame.below(1)?],
            Action::Cast => {
                self.frame.pop()?;
                Type::of(self.names.constant(constant())?)
            }
            Action::Return => return self.pop_operand(self.result),
            Action::Rare => return self.rare_step(*instruction, code),
        };
        self.frame.stack.push(made);
        Ok(())
    }

    #[inline(never)]
    fn rare_step(&mut self, instruction: Instruction<'c>, code: &Code<'c>) -> Followed {
        let opcode = instruction.opcode;
        let constant = || instruction.constant().unwrap_or_default();
        let made = match opcode {
            ACONST_NULL => Type::NULL,
            LDC | LDC_W => self.loaded_constant(constant())?,
            ALOAD => self.frame.local(instruction.local().unwrap_or_default().into()),
            AALOAD => {
                let (_index, array) = (self.frame.pop()?, self.frame.pop()?);
                match array.reference().filter(|array| array.is_array()) {
                    Some(array) => Type::of(array.with_dimensions(array.dimensions - 1)),
                    None if array == Type::NULL => Type::NULL,
                    None => Type::OTHER,
                }
            }
            DUP..=DUP2_X2 => {
                let index = usize::from(opcode - DUP);
                return self.frame.duplicate(1 + index / 3, index % 3);
            }
            SWAP => return self.frame.swap(),
            JSR | JSR_W | RET if !self.infers => {
                return Err(Malformed("a subroutine in a class with stack maps"));
            }
            JSR | JSR_W => Type::return_address(instruction.targets().next().unwrap_or_default() as u16),
            ATHROW => return self.pop_operand(Type::of(Reference::THROWABLE)),
            PUTSTATIC => return self.use_member::<PUTSTATIC>(constant(), code),
            INVOKEDYNAMIC => return self.use_member::<INVOKEDYNAMIC>(constant(), code),
            NEW => Type::uninitialized(instruction.offset as u16),
            NEWARRAY | ANEWARRAY | MULTIANEWARRAY => {
                let last = instruction.operands.last().copied().unwrap_or_default();
                self.frame.replace(if opcode == MULTIANEWARRAY { last } else { 1 }, 0)?;
                let named = if opcode == NEWARRAY {
                    Reference::primitive_array(last)
                } else {
                    self.names.constant(constant())
                }?;
                Type::of(named.with_dimensions(named.dimensions.saturating_add((opcode == ANEWARRAY).into())))
            }
            _ => return Ok(()),
        };
        self.frame.stack.push(made);
        Ok(())
    }

    fn loaded_constant(&mut self, index: u16) -> Followed<Type> {
        let pool = self.class.pool();
        Ok(Type::of(match pool.tag(index) {
            tag::INTEGER | tag::FLOAT => return Ok(Type::OTHER),
            tag::STRING => Reference::STRING,
            tag::CLASS => Reference::CLASS,
            tag::METHOD_HANDLE => Reference::METHOD_HANDLE,
            tag::METHOD_TYPE => Reference::METHOD_TYPE,
            _ => {
                let [_, _, descriptor] = pool.typed_name_links(index).ok_or(BAD_CONSTANT)?;
                self.spend(pool.utf8_bytes(descriptor).ok_or(BAD_CONSTANT)?.len())?;
                return Ok(self.names.shape(descriptor, true)?.result.kind);
            }
        }))
    }

    fn store_local(&mut self, index: usize, slots: usize) -> Followed {
        self.spend(index.saturating_sub(self.frame.locals.len()))?;
        for slot in index..index + slots {
            let kind = self.frame.pop()?;
            self.frame.store(slot, if slots == 1 { kind } else { Type::OTHER });
        }
        Ok(())
    }
}
