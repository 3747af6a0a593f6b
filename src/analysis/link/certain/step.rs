//! Interpreting the instructions of one method.

use bootlayer_modules::classfile::access::{FINAL, VOLATILE};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{Constant, Instruction, tag};
use bootlayer_modules::linking::{DeclaredMember, Resolver, Target};

use super::handlers::Risk;
use super::{Followed, Leave, Object, Run, Value};
use crate::analysis::link::catching::position;
use crate::analysis::link::frame::{Frame, small_int};
use crate::analysis::link::scan::{ClassScan, ErrorSite, Node};

/// After this many turns of its loops, a method's jumps count as unknown.
const MOST_TURNS: usize = 32;

/// The code and the state of a running method.
pub struct Body<'a, 'j> {
    pub node: Node,
    pub method: u16,
    pub initializes: bool,
    pub instructions: Vec<Instruction<'a>>,
    pub resolver: Resolver<'a, 'j>,
    pub scanned: &'a ClassScan,
    pub frame: Frame<Value>,
}

impl<'a> Body<'a, '_> {
    pub fn sites_at(&self, offset: u32) -> impl Iterator<Item = &'a ErrorSite> + use<'a> {
        let node = Some(self.node);
        self.scanned.sites.iter().filter(move |site| site.node == node && u32::from(site.offset) == offset)
    }
}

impl Value {
    pub fn is_null(self) -> Option<bool> {
        match self {
            Self::Null => Some(true),
            Self::Something | Self::Array(_) | Self::Object(_) => Some(false),
            Self::Unknown | Self::Int(_) => None,
        }
    }

    fn int(self) -> Option<i32> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }
}

impl Run<'_, '_, '_> {
    pub(super) fn execute(&mut self, body: &mut Body<'_, '_>) -> Followed {
        let (depth, mut at, mut turns) = (self.activations.len() - 1, 0, 0);
        loop {
            let instruction = *body.instructions.get(at).ok_or(Leave::Stop)?;
            self.activations[depth].offset = instruction.offset;
            self.steps += 1;
            let next = match instruction.opcode {
                IRETURN | ARETURN => return Ok(body.frame.peek(0)),
                IRETURN..=RETURN => return Ok(Value::Unknown),
                ATHROW => self.risk(Risk::Anything, depth + 1).and(Err(Leave::Stop)),
                JSR | JSR_W | RET => Err(Leave::Stop),
                _ if instruction.jumps() => {
                    let target = jump(&instruction, &body.frame)
                        .filter(|_| turns < MOST_TURNS || matches!(instruction.opcode, GOTO | GOTO_W));
                    let next = target.and_then(|target| {
                        target.map_or(Some(at + 1), |offset| position(&body.instructions, offset))
                    });
                    next.map(|next| (next, Value::Unknown)).ok_or(Leave::Part(depth))
                }
                _ => self.step(body, &instruction).map(|made| (at + 1, made)),
            };
            let next = match next {
                Ok((next, made)) => {
                    body.frame.apply(&instruction, body.resolver.file.pool(), made);
                    next
                }
                Err(Leave::Part(parted)) if parted == depth => match self.skip(body, at)? {
                    Some(next) => next,
                    None => return Ok(Value::Unknown),
                },
                Err(leave) => return Err(leave),
            };
            turns += usize::from(next <= at);
            if turns > 2 * MOST_TURNS {
                return Err(Leave::Stop);
            }
            at = next;
        }
    }

    /// Does what an instruction does beyond the frame, and gives the value that it makes.
    fn step(&mut self, body: &mut Body<'_, '_>, instruction: &Instruction<'_>) -> Followed {
        let Some(index) = instruction.constant() else { return self.compute(instruction, &body.frame) };
        let (opcode, top) = (instruction.opcode, body.frame.peek(0));
        let mut sites = body.sites_at(instruction.offset).peekable();
        // These two resolve their class only for an object.
        if matches!(opcode, CHECKCAST | INSTANCEOF) && top.is_null() != Some(false) {
            let may_fail = top != Value::Null && (opcode == CHECKCAST || sites.peek().is_some());
            let risk = if sites.peek().is_some() { Risk::Anything } else { Risk::Unchecked };
            return if may_fail { self.risk(risk, self.activations.len()) } else { Ok(()) }
                .map(|()| Value::Unknown);
        }
        sites.try_for_each(|site| self.meet(site))?;
        let Ok(target) = body.resolver.instruction(opcode, index, body.initializes) else {
            self.lose_track();
            return Ok(if opcode == NEW { Value::Something } else { Value::Unknown });
        };
        let pool = body.resolver.file.pool();
        match (opcode, target) {
            (LDC..=LDC2_W, _) => Ok(match pool.tag(index) {
                tag::STRING | tag::CLASS => Value::Something,
                _ => {
                    if let Some(Constant::Integer(value)) = pool.constant(index) {
                        Value::Int(value)
                    } else {
                        Value::Unknown
                    }
                }
            }),
            (NEW, Target::Class(id)) => self.instantiate(id),
            (CHECKCAST | INSTANCEOF, _) => {
                let is_instance = match (top, target) {
                    (Value::Object(at), Target::Class(id))
                        if pool.class_bytes(index).is_some_and(|name| !name.starts_with(b"[")) =>
                    {
                        match self.heap[at] {
                            Object::Instance(class) => Some(self.classes.is_subtype(class, id)),
                            Object::Lambda { .. } => None,
                        }
                    }
                    _ => None,
                };
                if opcode == CHECKCAST && is_instance != Some(true) {
                    self.risk(Risk::Unchecked, self.activations.len())?;
                }
                Ok(is_instance.map_or(Value::Unknown, |answer| Value::Int(answer.into())))
            }
            (GETSTATIC..=PUTFIELD, Target::Member(field, _)) => self.field(opcode, field, &body.frame),
            (GETSTATIC, _)
                if pool.typed_name(index).is_some_and(|(_, name, _)| name == b"out" || name == b"err") =>
            {
                Ok(Value::Something)
            }
            (INVOKEVIRTUAL..=INVOKEDYNAMIC, _) => self.invoke(body, instruction, index, target),
            _ => self.compute(instruction, &body.frame),
        }
    }

    fn compute(&mut self, instruction: &Instruction<'_>, frame: &Frame<Value>) -> Followed {
        let (top, below) = (frame.peek(0), frame.peek(1));
        let is_within = |array, index: Value| matches!((array, index), (Value::Array(length), Value::Int(index)) if (0..length).contains(&index));
        let known = match instruction.opcode {
            ACONST_NULL => Some(Value::Null),
            IINC => {
                let step = match *instruction.operands {
                    [_, step] => i32::from(step as i8),
                    [_, _, high, low] => i16::from_be_bytes([high, low]).into(),
                    _ => 0,
                };
                let old = instruction.local().and_then(|local| frame.locals.get(usize::from(local))?.int());
                Some(old.map_or(Value::Unknown, |old| Value::Int(old.wrapping_add(step))))
            }
            IADD | ISUB => Some(below.int().zip(top.int()).map_or(Value::Unknown, |(a, b)| {
                Value::Int(if instruction.opcode == IADD { a.wrapping_add(b) } else { a.wrapping_sub(b) })
            })),
            NEWARRAY | ANEWARRAY => top.int().filter(|&length| length >= 0).map(Value::Array),
            ARRAYLENGTH => match top {
                Value::Array(length) => Some(Value::Int(length)),
                _ => (top == Value::Something).then_some(Value::Unknown),
            },
            IALOAD..=SALOAD => is_within(below, top).then_some(Value::Unknown),
            IASTORE..=SASTORE => is_within(frame.peek(2), below).then_some(Value::Unknown),
            IDIV | IREM => top.int().filter(|&divisor| divisor != 0).map(|_| Value::Unknown),
            MONITORENTER => (top.is_null() == Some(false)).then_some(Value::Unknown),
            LDIV | LREM | MULTIANEWARRAY | GETFIELD | PUTFIELD => None,
            _ => Some(small_int(instruction).map_or(Value::Unknown, Value::Int)),
        };
        known.map_or_else(|| self.risk(Risk::Unchecked, self.activations.len()).map(|()| Value::Unknown), Ok)
    }

    fn field(&mut self, opcode: u8, field: DeclaredMember, frame: &Frame<Value>) -> Followed {
        let class = self.classes.get(field.class);
        let descriptor = class.fields.get(field.index.into()).descriptor;
        let holder = match opcode {
            GETSTATIC | PUTSTATIC if !self.is_followed(field.class) => {
                return Ok(if descriptor == "Ljava/io/PrintStream;" {
                    Value::Something
                } else {
                    Value::Unknown
                });
            }
            GETSTATIC | PUTSTATIC => self.initialize(field.class).map(|()| None)?,
            _ => match frame.peek(if opcode == GETFIELD {
                0
            } else {
                crate::analysis::link::frame::slots(descriptor)
            }) {
                Value::Object(at) => Some(at),
                other => {
                    // It may be any object that is known.
                    if opcode == PUTFIELD {
                        self.other_fields.retain(|(_, known), _| *known != field);
                    }
                    let risk = if other == Value::Something {
                        Ok(())
                    } else {
                        self.risk(Risk::Unchecked, self.activations.len())
                    };
                    return risk.map(|()| Value::Unknown);
                }
            },
        };
        let fields = if field.is(FINAL) { &mut self.final_fields } else { &mut self.other_fields };
        if matches!(opcode, PUTSTATIC | PUTFIELD) && !field.is(VOLATILE) {
            fields.insert((holder, field), frame.peek(0));
        }
        Ok(fields.get(&(holder, field)).copied().unwrap_or_default())
    }
}

/// Where a jump goes if its operands are known: to an offset, or on to the next instruction.
fn jump(instruction: &Instruction<'_>, frame: &Frame<Value>) -> Option<Option<u32>> {
    let (opcode, top, below) = (instruction.opcode, frame.peek(0), frame.peek(1));
    let compare =
        |relation: u8, a: i32, b: i32| [a == b, a != b, a < b, a >= b, a > b, a <= b][usize::from(relation)];
    let is_taken = match opcode {
        GOTO | GOTO_W => true,
        IFEQ..=IFLE => compare(opcode - IFEQ, top.int()?, 0),
        IF_ICMPEQ..=IF_ICMPLE => compare(opcode - IF_ICMPEQ, below.int()?, top.int()?),
        IF_ACMPEQ | IF_ACMPNE => return None,
        IFNULL | IFNONNULL => top.is_null()? == (opcode == IFNULL),
        _ => {
            let (key, words) = (top.int()?, instruction.operands.as_chunks::<4>().0);
            let case = match opcode {
                TABLESWITCH => {
                    usize::try_from(i64::from(key) - i64::from(i32::from_be_bytes(*words.get(1)?))).ok()
                }
                _ => words.iter().skip(2).step_by(2).position(|&word| i32::from_be_bytes(word) == key),
            };
            return Some(
                case.and_then(|case| instruction.targets().nth(case + 1)).or(instruction.targets().next()),
            );
        }
    };
    Some(instruction.targets().next().filter(|_| is_taken))
}
