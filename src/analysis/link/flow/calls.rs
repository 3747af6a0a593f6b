//! What a call of the launch's own code gives, and what a field holds.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::access::{FINAL, PRIVATE, STATIC};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{ClassFile, Instruction, MemberRef};
use bootlayer_modules::define::ClassId;
use bootlayer_modules::linking::{DeclaredMember, MemberSearch};

use super::evaluate::{Body, State};
use super::marks::{FAILS, LOADS_BY_NAME, MAY_NEVER_RETURN, PROBES};
use super::{Flows, Outcome, Value};
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::frame::effect;
use crate::analysis::link::scan::{Node, Part};

impl Body<'_, '_, '_, '_> {
    pub(super) fn load(&self, name: &str) -> Option<ClassId> {
        let classes = self.flows.graph.classes;
        classes.load(classes.get(self.class).place.loader, InternalName::new(name)).ok()
    }

    /// The outcome of `new`, of a call, or of an access to a field.
    pub(super) fn use_of_class(&self, one: &Instruction<'_>, index: u16, state: &State) -> Outcome {
        let (flows, pool) = (self.flows, self.file.pool());
        let targets = self.edges_at(one.offset).map(|edge| edge.to);
        let mut initialized =
            targets.filter(|to| (to.part() == Part::Init || one.opcode == NEW) && to.class != self.class);
        if let Some(failure) = initialized.find_map(|to| flows.failure_to_initialize(to.class, self.depth)) {
            return failure;
        }
        let Some(member) = pool.member(index) else { return Outcome::MayGive(Value::Object) };
        match one.opcode {
            GETSTATIC if state.statics.contains_key(&index) => Outcome::Gives(state.statics[&index]),
            GETSTATIC | GETFIELD => Outcome::MayGive(self.field(&member).unwrap_or_default()),
            PUTSTATIC if self.is_static_initializer && self.edges_at(one.offset).next().is_none() => {
                Outcome::Gives(Value::Unknown)
            }
            PUTSTATIC | PUTFIELD => Outcome::UNKNOWN,
            _ => {
                let arguments = state.frame.top(effect(one, pool).0);
                self.reflection(&member, &arguments)
                    .or_else(|| self.call(one, &member, arguments))
                    .unwrap_or(Outcome::UNKNOWN)
            }
        }
    }

    fn call(&self, one: &Instruction<'_>, call: &MemberRef<'_>, arguments: Vec<Value>) -> Option<Outcome> {
        let (flows, graph) = (self.flows, self.flows.graph);
        // Other edges at a call of the JDK's come from reflection.
        (!call.owner.starts_with("java/")).then_some(())?;
        let (callee, is_exact) = self.edges_at(one.offset).find_map(|edge| match edge.to.part() {
            Part::Method(_) => Some((edge.to, true)),
            Part::Virtual(index) => Some((Part::Method(index).of(edge.to.class), false)),
            _ => None,
        })?;
        let (marks, gives_value) = (flows.marks.at(graph, callee), !call.descriptor.ends_with('V'));
        let absent =
            marks & LOADS_BY_NAME != 0 && arguments.iter().any(|&argument| self.names_absent_class(argument));
        let is_telling = match is_exact {
            true => {
                absent
                    || marks & (FAILS | MAY_NEVER_RETURN) != 0
                    || gives_value && flows.marks.may_answer_probe(graph, callee)
            }
            false => absent || gives_value && marks & PROBES != 0,
        };
        is_telling.then_some(())?;
        Some(match flows.outcome(callee, names_among(arguments), self.depth) {
            // Helpers that load a class by its name have caches and special cases, none of which gives an absent one.
            Outcome::MayGive(value @ (Value::Unknown | Value::Object)) if absent => {
                match call.descriptor.rsplit(')').next()? {
                    "Z" => Outcome::MayGive(Value::Int(0)),
                    "Ljava/lang/Class;" if marks & PROBES == 0 || flows.declares_class_not_found(callee) => {
                        Outcome::class_not_found()
                    }
                    "Ljava/lang/Class;" if value == Value::Unknown => Outcome::MayGive(Value::Null),
                    _ => Outcome::UNKNOWN,
                }
            }
            // A subclass may do better.
            outcome if !is_exact && !absent && outcome.value().is_none() => Outcome::UNKNOWN,
            outcome => outcome,
        })
    }

    fn field(&self, field: &MemberRef<'_>) -> Option<Value> {
        let (flows, graph) = (self.flows, self.flows.graph);
        let MemberSearch::Found(found) =
            graph.classes.resolve_field(self.load(&field.owner)?, &field.name, &field.descriptor)
        else {
            return None;
        };
        graph.scanned(found.class)?;
        let is_set_by_probe = flows.marks.at(graph, Part::Init.of(found.class)) & PROBES != 0;
        let is_unfinished = self.is_static_initializer && found.class == self.class;
        (is_set_by_probe
            && !is_unfinished
            && matches!(
                &*field.descriptor,
                "Z" | "I" | "Ljava/lang/String;" | "Ljava/lang/Class;" | "Ljava/lang/reflect/Method;"
            ))
        .then_some(())?;
        let key = (found, self.depth.checked_sub(1)?);
        let known = flows.fields.get(&key).map(|value| *value);
        known.or_else(|| {
            let value = flows.with_file(found.class, |file| flows.stored_in(file, found, field, key.1));
            Some(*flows.fields.entry(key).or_insert(value.unwrap_or_default()))
        })
    }
}

/// Keeps the first two strings or classes. With all constants, one method could be evaluated in countless ways.
fn names_among(mut arguments: Vec<Value>) -> Vec<Value> {
    let mut kept = 0;
    for argument in &mut arguments {
        let is_name = matches!(argument, Value::Text(_) | Value::Class(_));
        kept += usize::from(is_name);
        *argument = if is_name && kept <= 2 { *argument } else { Value::Unknown };
    }
    if kept == 0 { Vec::new() } else { arguments }
}

impl Flows<'_, '_, '_> {
    pub(super) fn outcome(&self, method: Node, arguments: Vec<Value>, depth: u8) -> Outcome {
        let (Part::Method(index), Some(depth)) = (method.part(), depth.checked_sub(1)) else {
            return Outcome::UNKNOWN;
        };
        let key = (method, arguments, depth);
        if let Some(known) = self.outcomes.get(&key) {
            return *known;
        }
        let outcome = self.with_file(method.class, |file| {
            let found = Body::of(self, method.class, file, index, depth)?.evaluate(key.1.clone(), false);
            Some(match found.returned {
                Some(value) => Outcome::MayGive(value),
                None if found.failures.is_empty() => Outcome::NeverReturns,
                None => Outcome::Fails(found.failures),
            })
        });
        *self.outcomes.entry(key).or_insert(outcome.unwrap_or(Outcome::UNKNOWN))
    }

    /// How the first use of a class ends, if it always fails.
    pub(super) fn failure_to_initialize(&self, class: ClassId, depth: u8) -> Option<Outcome> {
        (self.marks.at(self.graph, Part::Init.of(class)) & FAILS != 0).then_some(())?;
        let mut sites = self.graph.scanned(class)?.sites.iter();
        if let Some(site) = sites.find(|site| site.node == Some(Part::Link.of(class))) {
            return Some(Outcome::Fails(ThrowableKinds::thrown_by(&site.fault)));
        }
        let outcome = self.outcome(Part::Method(self.graph.initializer(class)?).of(class), Vec::new(), depth);
        outcome.value().is_none().then_some(outcome)
    }

    fn declares_class_not_found(&self, method: Node) -> bool {
        let Part::Method(index) = method.part() else { return false };
        let declares = |file: &ClassFile<'_>| {
            Some(
                file.methods()
                    .nth(index.into())?
                    .exceptions()
                    .any(|name| name == "java/lang/ClassNotFoundException"),
            )
        };
        self.with_file(method.class, declares).unwrap_or(false)
    }

    /// All that a field can hold, if only its own class sets it.
    fn stored_in(
        &self,
        file: &ClassFile<'_>,
        field: DeclaredMember,
        named: &MemberRef<'_>,
        depth: u8,
    ) -> Option<Value> {
        let class = self.graph.classes.get(field.class);
        let is_own = field.is(FINAL)
            || field.is(STATIC)
                && field.is(PRIVATE)
                && class.nest_members.is_empty()
                && class.nest_host.is_none();
        is_own.then_some(())?;
        let is_field = |index| {
            file.pool().member(index).is_some_and(|one| one.name == named.name && *one.owner == *class.name)
        };
        let zero = if named.descriptor.starts_with('L') { Value::Null } else { Value::Int(0) };
        let (mut values, mut is_set) = (Vec::from_iter((!field.is(FINAL)).then_some(zero)), false);
        for (index, code) in
            file.methods().enumerate().filter_map(|(index, method)| Some((index, method.code()?)))
        {
            if code
                .instructions()
                .any(|one| matches!(one.opcode, PUTSTATIC | PUTFIELD) && one.constant().is_some_and(is_field))
            {
                let stored = Body::of(self, field.class, file, index as u16, depth)?
                    .evaluate(Vec::new(), false)
                    .stored;
                values
                    .extend(stored.into_iter().filter(|&(index, _)| is_field(index)).map(|(_, value)| value));
                is_set = true;
            }
        }
        // What no code sets comes from a constant, or from reflection.
        values.into_iter().reduce(Value::or).filter(|_| is_set)
    }
}
