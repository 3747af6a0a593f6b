//! Calls: into code that is followed, and into the JDK, which is not.

use bootlayer_modules::classfile::access::{ABSTRACT, FINAL, INTERFACE, PRIVATE};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{Instruction, MemberRef, signature};
use bootlayer_modules::linking::{
    DeclaredMember, INCOMPATIBLE, LinkCause, LinkError, Selection, Target, opcode_of_handle,
};

use super::handlers::Risk;
use super::step::Body;
use super::{Followed, Leave, Object, Run, Value};
use crate::analysis::link::frame::{effect, parameter_slots};
use crate::analysis::link::jdk::{changes_loading, is_exit};
use crate::analysis::link::scan::{ErrorSite, Part, lambda_body};

const NEW_INVOKE_SPECIAL: u8 = 8;
const STRING: &str = "java/lang/String";

/// What a call of the JDK gives, if it neither throws nor calls back in any ordinary run.
fn harmless(call: &MemberRef<'_>, arguments: &[Value]) -> Option<Value> {
    let takes_plain = || {
        signature::classes(call.descriptor.split(')').next().unwrap_or_default()).all(|name| name == STRING)
    };
    let first_is_there = arguments.first().is_some_and(|first| first.is_null() == Some(false));
    let is_harmless = match (&*call.owner, &*call.name) {
        ("java/util/Objects", "requireNonNull") => return first_is_there.then(|| arguments[0]),
        (_, "desiredAssertionStatus" | "currentTimeMillis" | "nanoTime") => return Some(Value::Unknown),
        ("java/lang/Object" | "java/lang/Record" | "java/lang/Enum", "<init>") => true,
        (_, "getClass") => first_is_there,
        (owner, "<init>") if owner.starts_with("java/util/") => call.descriptor == "()V",
        ("java/io/PrintStream", "print" | "println" | "flush")
        | ("java/lang/StringBuilder", "<init>" | "append" | "toString") => first_is_there && takes_plain(),
        (owner, "valueOf") => {
            owner.starts_with("java/lang/") && call.descriptor.as_bytes().get(2) == Some(&b')')
        }
        _ => false,
    };
    is_harmless.then_some(Value::Something)
}

/// Whether a call can run any code at all, such as another program's `main`.
pub fn runs_anything(call: &MemberRef<'_>) -> bool {
    matches!(&*call.owner, "java/lang/reflect/Method" | "java/lang/invoke/MethodHandle")
        && call.name.starts_with("invoke")
}

impl Run<'_, '_, '_> {
    pub(super) fn invoke(
        &mut self,
        body: &mut Body<'_, '_>,
        instruction: &Instruction<'_>,
        index: u16,
        target: Target,
    ) -> Followed {
        let (opcode, pool) = (instruction.opcode, body.resolver.file.pool());
        let arguments = body.frame.top(effect(instruction, pool).0);
        if opcode == INVOKEDYNAMIC {
            return self.call_site(body, index, arguments);
        }
        let call = pool.member(index).ok_or(Leave::Stop)?;
        let method = match target {
            Target::Member(member, owner) if opcode == INVOKESPECIAL => {
                Some(body.resolver.special(member, owner))
            }
            Target::Member(member, _) => Some(member),
            _ => None,
        };
        if let Some(method) = method
            && let Some(result) = self.dispatch(opcode, method, &arguments)?
        {
            return Ok(result);
        }
        if let Some(result) = harmless(&call, &arguments) {
            return Ok(result);
        }
        if is_exit(&call.owner, &call.name)
            || changes_loading(&call.owner, &call.name)
            || self.is_launcher(&call)
        {
            return Err(Leave::Stop);
        }
        // These come from reflection on constant names.
        let edges =
            body.scanned.edges(body.method).filter(|edge| u32::from(edge.offset) == instruction.offset);
        let mut nodes: Vec<_> = edges.map(|edge| edge.to).collect();
        if let (&[node], "forName") = (&nodes[..], &*call.name) {
            return self.initialize(node.class).map(|()| Value::Something);
        }
        nodes.retain(|node| node.part() != Part::Link);
        let is_quiet = |method: DeclaredMember| {
            !self.graph.jdk.facts(self.classes, method).declares_exceptions
                && !call.owner.starts_with("java/lang/")
        };
        let risk =
            if nodes.is_empty() && method.is_some_and(is_quiet) { Risk::Unchecked } else { Risk::Anything };
        self.pass_over(nodes, risk)
    }

    /// Reflective calls close to `main` are how one program starts another.
    pub(super) fn is_launcher(&self, call: &MemberRef<'_>) -> bool {
        let root = |id| self.classes.get(id).place.root;
        runs_anything(call)
            && self.activations.last().is_some_and(|top| std::ptr::eq(root(top.node.class), root(self.main)))
    }

    /// Follows a call, unless it is the JDK's code that runs.
    fn dispatch(
        &mut self,
        opcode: u8,
        method: DeclaredMember,
        arguments: &[Value],
    ) -> Followed<Option<Value>> {
        let (classes, declarer) = (self.classes, self.classes.get(method.class));
        let receiver = arguments.first().copied().unwrap_or_default();
        let is_exact = matches!(opcode, INVOKESTATIC | INVOKESPECIAL)
            || method.is(PRIVATE | FINAL)
            || declarer.is(FINAL);
        if opcode == INVOKESTATIC {
            self.initialize(method.class)?;
        } else if receiver.is_null() != Some(false) {
            self.risk(Risk::Unchecked, self.activations.len())?;
            if receiver == Value::Null {
                return Err(Leave::Stop);
            }
        }
        let call = Part::Virtual(method.index).of(method.class);
        let chosen = match (receiver, is_exact) {
            (_, true) => Some(method),
            (Value::Object(at), _) => match &self.heap[at] {
                &Object::Instance(class) if !classes.is_subtype(class, method.class) => {
                    let (name, interface) = (classes.get(class).dotted_name(), declarer.dotted_name());
                    let message =
                        format!("Class {name} does not implement the requested interface {interface}");
                    let fault = LinkError::new(&name, INCOMPATIBLE, message, LinkCause::Incompatible(class));
                    declarer.is(INTERFACE).then_some(()).ok_or(Leave::Stop)?;
                    return self
                        .meet(&ErrorSite::of_class(Some(class), Some(call), fault))
                        .map(|()| Some(Value::Unknown));
                }
                &Object::Instance(class) => match classes.select(class, method) {
                    Selection::Runs(found) => Some(found),
                    _ => match classes.dispatch_failure(class, method) {
                        Some(fault) => {
                            return self
                                .meet(&ErrorSite::of_class(Some(class), Some(call), fault))
                                .map(|()| Some(Value::Unknown));
                        }
                        None => None,
                    },
                },
                Object::Lambda { name, kind, body, captured }
                    if name == declarer.methods.get(method.index.into()).name && method.is(ABSTRACT) =>
                {
                    let (kind, body, captured) = (*kind, *body, captured.clone());
                    return self.run_lambda(kind, body, captured, &arguments[1..]).map(Some);
                }
                Object::Lambda { .. } => None,
            },
            _ => None,
        };
        match chosen {
            Some(chosen) if self.is_followed(chosen.class) => self.call(chosen, arguments.to_vec()).map(Some),
            None if self.is_followed(method.class) => self.pass_over(vec![call], Risk::Anything).map(Some),
            _ => Ok(None),
        }
    }

    fn run_lambda(
        &mut self,
        kind: u8,
        body: DeclaredMember,
        mut arguments: Vec<Value>,
        given: &[Value],
    ) -> Followed {
        let opcode = opcode_of_handle(kind);
        // A lambda can be the receiver of another, without end and without a frame.
        if matches!((opcode, arguments.first().or(given.first())), (INVOKEVIRTUAL | INVOKEINTERFACE, Some(&Value::Object(at))) if matches!(self.heap[at], Object::Lambda { .. }))
        {
            return self.pass_over(
                vec![Part::Method(body.index).of(body.class), Part::Virtual(body.index).of(body.class)],
                Risk::Anything,
            );
        }
        if kind == NEW_INVOKE_SPECIAL {
            arguments.insert(0, self.instantiate(body.class)?);
        }
        let slots = parameter_slots(self.classes.get(body.class).methods.get(body.index.into()).descriptor)
            + usize::from(opcode != INVOKESTATIC);
        // Where boxing changes the number of slots, the values are let go.
        if arguments.len() + given.len() == slots {
            arguments.extend(given);
        }
        arguments.resize(slots, Value::Unknown);
        match self.dispatch(opcode, body, &arguments)? {
            Some(_) if kind == NEW_INVOKE_SPECIAL => Ok(arguments[0]),
            Some(result) => Ok(result),
            None => self.pass_over(Vec::new(), Risk::Anything),
        }
    }

    fn call_site(&mut self, body: &mut Body<'_, '_>, index: u16, captured: Vec<Value>) -> Followed {
        let site = body.resolver.file.pool().dynamic(index).ok_or(Leave::Stop)?;
        let Some(handle) = lambda_body(&body.resolver, index) else {
            let is_concatenation = site.name.starts_with("makeConcat");
            if is_concatenation && signature::classes(&site.descriptor).all(|name| name == STRING) {
                return Ok(Value::Something);
            }
            return self
                .pass_over(Vec::new(), if is_concatenation { Risk::Unchecked } else { Risk::Anything });
        };
        self.is_armed |= is_exit(&handle.member.owner, &handle.member.name);
        let Ok(Target::Member(method, _)) = body.resolver.constant(handle.member_index) else {
            return Ok(Value::Something);
        };
        let nodes =
            [Part::Method(method.index), Part::Virtual(method.index)].map(|part| part.of(method.class));
        self.is_armed = self.is_armed || self.may_halt(nodes.into());
        Ok(self.allocate(Object::Lambda {
            name: site.name.into(),
            kind: handle.kind,
            body: method,
            captured,
        }))
    }
}
