//! An operand stack and locals that hold what is known of each slot.

use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::verifier::plain_effect;
use bootlayer_modules::classfile::{Code, Instruction, Member, Pool, access, signature};
use hashbrown::{HashMap, HashSet};

/// The slots of a method. The default value stands for an unknown one.
#[derive(Clone, Default, PartialEq)]
pub struct Frame<V> {
    pub locals: Vec<V>,
    pub stack: Vec<V>,
}

pub fn slots(field: &str) -> usize {
    match field {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

pub fn parameter_slots(method: &str) -> usize {
    signature::parameters(method).map(slots).sum()
}

pub fn is_load(opcode: u8) -> bool {
    matches!(opcode, ILOAD..=ALOAD_3)
}

pub fn is_store(opcode: u8) -> bool {
    matches!(opcode, ISTORE..=ASTORE_3)
}

pub fn can_throw(opcode: u8) -> bool {
    matches!(opcode, LDC..=LDC2_W | IALOAD..=SALOAD | IASTORE..=SASTORE | IDIV | LDIV | IREM | LREM | GETSTATIC..=MONITOREXIT | MULTIANEWARRAY)
}

/// The value of an instruction that pushes a small `int`.
pub fn small_int(instruction: &Instruction<'_>) -> Option<i32> {
    match (instruction.opcode, instruction.operands) {
        (ICONST_M1..=ICONST_5, _) => Some(i32::from(instruction.opcode) - i32::from(ICONST_0)),
        (BIPUSH, &[byte]) => Some((byte as i8).into()),
        (SIPUSH, &[high, low]) => Some(i16::from_be_bytes([high, low]).into()),
        _ => None,
    }
}

/// How many slots an instruction pops, and how many it pushes.
pub fn effect(instruction: &Instruction<'_>, pool: &Pool<'_>) -> (usize, usize) {
    let width = |family: u8| if matches!(family, 1 | 3) { 2 } else { 1 };
    match instruction.opcode {
        ACONST_NULL | LDC | LDC_W | NEW | JSR | JSR_W => (0, 1),
        opcode @ ILOAD..=ALOAD => (0, width(opcode - ILOAD)),
        opcode @ ILOAD_0..=ALOAD_3 => (0, width((opcode - ILOAD_0) / 4)),
        opcode @ ISTORE..=ASTORE => (width(opcode - ISTORE), 0),
        opcode @ ISTORE_0..=ASTORE_3 => (width((opcode - ISTORE_0) / 4), 0),
        opcode @ DUP..=DUP2_X2 => {
            let (copied, passed) = (1 + usize::from(opcode - DUP) / 3, usize::from(opcode - DUP) % 3);
            (copied + passed, 2 * copied + passed)
        }
        SWAP => (2, 2),
        ARETURN | ATHROW => (1, 0),
        NEWARRAY | ANEWARRAY | CHECKCAST => (1, 1),
        MULTIANEWARRAY => (instruction.operands.last().map_or(0, |&count| count.into()), 1),
        opcode @ GETSTATIC..=INVOKEDYNAMIC => {
            let descriptor = instruction
                .constant()
                .and_then(|index| pool.typed_name(index))
                .map(|(_, _, descriptor)| descriptor);
            let descriptor = bootlayer_modules::classfile::decode(descriptor.unwrap_or_default());
            let receiver =
                usize::from(!matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC | INVOKEDYNAMIC));
            match opcode {
                GETSTATIC | GETFIELD => (receiver, slots(&descriptor)),
                PUTSTATIC | PUTFIELD => (receiver + slots(&descriptor), 0),
                _ => (
                    receiver + parameter_slots(&descriptor),
                    signature::return_type(&descriptor).map_or(0, slots),
                ),
            }
        }
        opcode => plain_effect(opcode),
    }
}

impl<V: Copy + Default> Frame<V> {
    /// Goes through a method's code in order, and asks `value_of` what each instruction makes. Where paths join, only
    /// locals that are set once stay known.
    pub fn follow_in_order(
        method: Member<'_>,
        code: &Code<'_>,
        pool: &Pool<'_>,
        this: V,
        mut value_of: impl FnMut(&Instruction<'_>, &Self) -> Option<V>,
    ) {
        let mut joins: HashSet<u32> = code.handlers().map(|handler| handler.handler.into()).collect();
        let (mut stores, has_this) =
            (vec![0_u32; usize::from(code.max_locals)], method.access() & access::STATIC == 0);
        let parameters = parameter_slots(&method.descriptor()) + usize::from(has_this);
        stores.iter_mut().take(parameters).for_each(|count| *count = 1);
        for instruction in code.instructions() {
            joins.extend(instruction.targets());
            let stored =
                instruction.local().filter(|_| is_store(instruction.opcode) || instruction.opcode == IINC);
            stored
                .and_then(|local| stores.get_mut(usize::from(local)))
                .into_iter()
                .for_each(|count| *count += 1);
        }
        let mut frame = Self { locals: Vec::from_iter(has_this.then_some(this)), stack: Vec::new() };
        let mut statics = HashMap::new();
        for instruction in code.instructions() {
            if joins.contains(&instruction.offset) {
                frame.stack.clear();
                statics.clear();
                let changing = frame.locals.iter_mut().zip(&stores).filter(|(_, count)| **count > 1);
                changing.for_each(|(local, _)| *local = V::default());
            }
            let index = instruction.constant().unwrap_or_default();
            let made = match instruction.opcode {
                PUTSTATIC => statics.insert(index, frame.peek(0)),
                GETSTATIC if statics.contains_key(&index) => Some(statics[&index]),
                _ => value_of(&instruction, &frame),
            };
            frame.apply(&instruction, pool, made.unwrap_or_default());
        }
    }

    /// The value that many slots below the top.
    pub fn peek(&self, depth: usize) -> V {
        self.stack.iter().rev().nth(depth).copied().unwrap_or_default()
    }

    /// The top slots, deepest first.
    pub fn top(&self, count: usize) -> Vec<V> {
        (0..count).rev().map(|depth| self.peek(depth)).collect()
    }

    pub fn set_local(&mut self, index: usize, value: V) {
        if self.locals.len() <= index {
            self.locals.resize(index + 1, V::default());
        }
        self.locals[index] = value;
    }

    /// Carries out an instruction: values move as it moves them, and what it makes is `made`.
    pub fn apply(&mut self, instruction: &Instruction<'_>, pool: &Pool<'_>, made: V) {
        let (opcode, (popped, pushed)) = (instruction.opcode, effect(instruction, pool));
        let local = usize::from(instruction.local().unwrap_or_default());
        let (height, mut made) = (self.stack.len().saturating_sub(popped), made);
        match opcode {
            DUP..=DUP2_X2 => {
                let copies = self.top(pushed - popped);
                return drop(self.stack.splice(height..height, copies));
            }
            SWAP => return self.stack[height..].reverse(),
            CHECKCAST => return,
            IINC => self.set_local(local, made),
            _ if is_load(opcode) => made = self.locals.get(local).copied().unwrap_or_default(),
            _ if is_store(opcode) => (0..popped).for_each(|slot| self.set_local(local + slot, self.peek(0))),
            _ => {}
        }
        self.stack.truncate(height);
        self.stack.resize(height + pushed, if pushed == 1 { made } else { V::default() });
    }
}
