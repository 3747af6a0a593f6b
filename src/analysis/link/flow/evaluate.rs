//! Carrying known values along the control flow of one method, until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{ClassFile, Code, Instruction, tag};
use bootlayer_modules::define::ClassId;
use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};

use super::{Flows, Outcome, Value};
use crate::analysis::link::catching::{Guards, ThrowableKinds, position};
use crate::analysis::link::frame::{Frame, can_throw, small_int};
use crate::analysis::link::scan::{ClassScan, Edge, ErrorSite, Part};

/// A method is left as its scan has it if its instructions times its handlers and locals are more.
const MOST_WORK: usize = 1 << 20;

const REFLECTIVE: &str = "java/lang/ReflectiveOperationException";

/// A method that can be evaluated.
pub(super) struct Body<'b, 'g, 'a, 'j> {
    pub flows: &'b Flows<'g, 'a, 'j>,
    pub class: ClassId,
    pub file: &'b ClassFile<'b>,
    pub code: Code<'b>,
    /// How many more calls may be followed.
    pub depth: u8,
    pub is_static_initializer: bool,
    instructions: Vec<Instruction<'b>>,
    /// In the order of their offsets.
    edges: Vec<Edge>,
    failing: HashMap<u32, &'b ErrorSite>,
}

/// What is known before an instruction.
#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    pub frame: Frame<Value>,
    /// What a static initialiser has stored so far, by the index of the field's constant.
    pub statics: BTreeMap<u16, Value>,
}

/// What an evaluation comes to.
#[derive(Default)]
pub(super) struct Evaluation {
    /// By offset.
    pub runs: FixedBitSet,
    /// None if it never returns.
    pub returned: Option<Value>,
    /// The linkage errors that nothing in it catches.
    pub failures: ThrowableKinds,
    /// The offsets of the calls that never return.
    pub never_return: HashSet<u32>,
    /// What it stores in fields, by the index of each one's constant.
    pub stored: HashMap<u16, Value>,
}

impl State {
    /// Takes in another way to the same instruction. Tells whether less is known now.
    fn join(&mut self, other: &Self) -> bool {
        let before = self.clone();
        for (own, others) in
            [(&mut self.frame.locals, &other.frame.locals), (&mut self.frame.stack, &other.frame.stack)]
        {
            own.truncate(others.len());
            own.iter_mut().zip(others).for_each(|(own, &other)| *own = own.or(other));
        }
        for (index, own) in &mut self.statics {
            *own = own.or(other.statics.get(index).copied().unwrap_or_default());
        }
        *self != before
    }
}

impl<'b, 'g, 'a, 'j> Body<'b, 'g, 'a, 'j> {
    pub fn of(
        flows: &'b Flows<'g, 'a, 'j>,
        class: ClassId,
        file: &'b ClassFile<'b>,
        index: u16,
        depth: u8,
    ) -> Option<Self> {
        let (method, scanned): (_, &ClassScan) =
            (file.methods().nth(index.into())?, flows.graph.scanned(class)?);
        let code = method.code()?;
        let instructions: Vec<_> = code.instructions().collect();
        let work = instructions.len() * (1 + code.handlers().len()) * (1 + usize::from(code.max_locals) / 16);
        (work <= MOST_WORK && !instructions.iter().any(|one| matches!(one.opcode, JSR | JSR_W)))
            .then_some(())?;
        let mut edges: Vec<_> = scanned.edges(index).collect();
        edges.sort_by_key(|edge| edge.offset);
        let sites = scanned
            .sites
            .iter()
            .filter(|site| site.node == Some(Part::Method(index).of(class)) && !site.is_doubtful);
        let failing = sites.map(|site| (site.offset.into(), site)).collect();
        let is_static_initializer = method.name_bytes() == b"<clinit>";
        Some(Self { flows, class, file, code, depth, is_static_initializer, instructions, edges, failing })
    }

    pub fn edges_at(&self, offset: u32) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| u32::from(edge.offset) < offset);
        self.edges[first..].iter().take_while(move |edge| u32::from(edge.offset) == offset)
    }

    /// With `mending`, code goes on after a linkage error that nothing here catches, so that the next one is seen too.
    pub fn evaluate(&self, arguments: Vec<Value>, mending: bool) -> Evaluation {
        let (pool, guards) = (self.file.pool(), Guards::of(&self.code, self.file.pool()));
        let mut found =
            Evaluation { runs: FixedBitSet::with_capacity(self.code.bytes().len()), ..Evaluation::default() };
        let targets = self.instructions.iter().flat_map(Instruction::targets);
        let joins: HashSet<u32> =
            targets.chain(self.code.handlers().map(|handler| handler.handler.into())).collect();
        let first = State { frame: Frame { locals: arguments, stack: Vec::new() }, ..State::default() };
        let (mut states, mut pending) = (HashMap::<u32, State>::from([(0, first)]), BTreeSet::from([0]));
        while let Some(start) = pending.pop_first() {
            let mut state = states[&start].clone();
            let mut go_to = |offset: u32, state: &State| {
                if states.get_mut(&offset).is_none_or(|known| known.join(state)) {
                    states.entry(offset).or_insert_with(|| state.clone());
                    pending.insert(offset);
                }
            };
            for one in position(&self.instructions, start).map_or(&[][..], |at| &self.instructions[at..]) {
                if one.offset != start && joins.contains(&one.offset) {
                    go_to(one.offset, &state);
                    break;
                }
                found.runs.insert(one.offset as usize);
                let outcome = self.outcome_of(one, &state);
                for handler in self
                    .code
                    .handlers()
                    .filter(|handler| !matches!(outcome, Outcome::Gives(_)) && handler.covers(one.offset))
                {
                    let frame = Frame { locals: state.frame.locals.clone(), stack: vec![Value::Object] };
                    go_to(handler.handler.into(), &State { frame, statics: state.statics.clone() });
                }
                found.never_return.remove(&one.offset);
                let made = match outcome {
                    Outcome::Gives(value) | Outcome::MayGive(value) => value,
                    Outcome::Fails(kinds) if !guards.at(one.offset).meets(kinds) => {
                        found.failures = found.failures.with(kinds);
                        if mending { Value::Unknown } else { break }
                    }
                    Outcome::Fails(_) => break,
                    // One way of several is tried, and the next one follows.
                    Outcome::FindsNothing(kinds) if guards.at(one.offset).meets(kinds) => break,
                    Outcome::FindsNothing(_) | Outcome::NeverReturns => {
                        found.never_return.insert(one.offset);
                        break;
                    }
                };
                let (jumps, top) = (jumps(one, &state.frame), state.frame.peek(0));
                match (one.opcode, one.constant()) {
                    (IRETURN..=RETURN, _) => {
                        found.returned = Some(found.returned.map_or(top, |other| other.or(top)))
                    }
                    (PUTSTATIC | PUTFIELD, Some(index)) => {
                        found.stored.entry(index).and_modify(|other| *other = other.or(top)).or_insert(top);
                        state.statics.extend(
                            (self.is_static_initializer && one.opcode == PUTSTATIC).then_some((index, top)),
                        );
                    }
                    _ => {}
                }
                state.frame.apply(one, pool, made);
                one.targets().filter(|_| jumps != Some(false)).for_each(|target| go_to(target, &state));
                if !one.falls_through() || jumps == Some(true) {
                    break;
                }
            }
        }
        found
    }

    fn outcome_of(&self, one: &Instruction<'_>, state: &State) -> Outcome {
        let (pool, index) = (self.file.pool(), one.constant().unwrap_or_default());
        match (one.opcode, self.failing.get(&one.offset)) {
            // These resolve their class only for an object that is not null.
            (CHECKCAST | INSTANCEOF, Some(_)) => Outcome::UNKNOWN,
            (_, Some(site)) => match ThrowableKinds::thrown_by(&site.fault) {
                kinds if ThrowableKinds::caught_by(REFLECTIVE).meets(kinds) => Outcome::FindsNothing(kinds),
                kinds => Outcome::Fails(kinds),
            },
            (ACONST_NULL, _) => Outcome::Gives(Value::Null),
            (LDC | LDC_W, _) if pool.tag(index) == tag::STRING => {
                Outcome::Gives(pool.string(index).map_or(Value::Object, |text| self.flows.text_value(&text)))
            }
            (LDC | LDC_W, _) => Outcome::Gives(
                pool.class(index).and_then(|name| self.load(&name)).map_or(Value::Unknown, Value::Class),
            ),
            (GETSTATIC..=INVOKEINTERFACE | NEW, _) => self.use_of_class(one, index, state),
            (opcode, _) if can_throw(opcode) => Outcome::UNKNOWN,
            _ => Outcome::Gives(small_int(one).map_or(Value::Unknown, Value::Int)),
        }
    }
}

/// Whether a conditional jump is taken, if that is known.
fn jumps(one: &Instruction<'_>, frame: &Frame<Value>) -> Option<bool> {
    let (test, order) = match (one.opcode, frame.peek(1), frame.peek(0)) {
        (IFNULL | IFNONNULL, _, value) => return Some(value.is_null()? == (one.opcode == IFNULL)),
        (IFEQ..=IFLE, _, Value::Int(value)) => (one.opcode, value.cmp(&0)),
        (IF_ICMPEQ..=IF_ICMPLE, Value::Int(left), Value::Int(right)) => {
            (one.opcode - IF_ICMPEQ + IFEQ, left.cmp(&right))
        }
        _ => return None,
    };
    // The six tests come in this order for both kinds of jump.
    Some(
        [order.is_eq(), order.is_ne(), order.is_lt(), order.is_ge(), order.is_gt(), order.is_le()]
            [usize::from(test - IFEQ)],
    )
}
