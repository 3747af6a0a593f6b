//! Reflection on constant names, followed within one method.

use bootlayer_modules::InternalName;
use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::classfile::access::{PROTECTED, PUBLIC, STATIC};
use bootlayer_modules::classfile::opcode::*;
use bootlayer_modules::classfile::{Code, Instruction, Member, MemberRef, signature, tag};
use bootlayer_modules::define::{Cause, ClassId, MemberInfo};
use bootlayer_modules::descriptor::ModuleKind;
use bootlayer_modules::linking::{LinkCause, LinkError, Target};
use bootlayer_modules::services::provider_flaw;

use super::Part;
use super::method::CodeScanner;
use crate::analysis::link::broken::{CLOSED, MISCONFIGURED};
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::frame::{Frame, parameter_slots, small_int};

const CLASS: &str = "java/lang/Class";
const NOT_FOUND: &str = "java.lang.ClassNotFoundException";
const NO_FIELD: &str = "java.lang.NoSuchFieldException";
/// Classes whose fields newer releases hide from reflection.
const WITHOUT_FIELDS: [&str; 6] = [
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/reflect/AccessibleObject",
    "java/lang/reflect/Constructor",
    "java/lang/reflect/Field",
    "java/lang/reflect/Method",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Value {
    #[default]
    Unknown,
    True,
    /// The string at this index of the pool.
    Text(u16),
    Class(ClassId),
    /// Reflected members of a class that are not public, with their name's constant if there is one name.
    Hidden(ClassId, Option<u16>),
}

/// Whether a call makes its method worth following.
pub fn starts_at(class: &str, name: &str) -> bool {
    match class {
        CLASS => [
            "forName",
            "newInstance",
            "getDeclared",
            "getMethod",
            "getField",
            "getConstructor",
            "getResource",
        ]
        .iter()
        .any(|start| name.starts_with(start)),
        "java/lang/ClassLoader" => matches!(name, "loadClass" | "getResource"),
        "java/lang/ModuleLayer" => name == "findModule",
        "java/lang/invoke/MethodHandles$Lookup" => name.starts_with("find"),
        "java/lang/Runtime" => name == "version",
        "java/util/ServiceLoader" => name.starts_with("load"),
        _ => false,
    }
}

impl CodeScanner<'_, '_, '_> {
    pub fn follow_reflection(&mut self, method: Member<'_>, code: &Code<'_>) {
        Frame::follow_in_order(
            method,
            code,
            self.resolver.file.pool(),
            Value::Unknown,
            |instruction, frame| {
                self.offset = instruction.offset;
                self.value_of(instruction, instruction.constant().unwrap_or_default(), frame)
            },
        );
    }

    fn value_of(&mut self, instruction: &Instruction<'_>, index: u16, frame: &Frame<Value>) -> Option<Value> {
        let pool = self.resolver.file.pool();
        match instruction.opcode {
            LDC | LDC_W if pool.tag(index) == tag::STRING => Some(Value::Text(index)),
            LDC | LDC_W => match self.resolver.constant(index) {
                Ok(Target::Class(id)) if !pool.class_bytes(index)?.starts_with(b"[") => {
                    Some(Value::Class(id))
                }
                _ => None,
            },
            AALOAD => Some(frame.peek(1)).filter(|array| matches!(array, Value::Hidden(..))),
            INVOKEVIRTUAL | INVOKESTATIC => {
                let call = pool.member(index)?;
                let count =
                    parameter_slots(&call.descriptor) + usize::from(instruction.opcode == INVOKEVIRTUAL);
                self.call(&call, &frame.top(count))
            }
            _ => (small_int(instruction) == Some(1)).then_some(Value::True),
        }
    }

    fn call(&mut self, call: &MemberRef<'_>, arguments: &[Value]) -> Option<Value> {
        use Value::{Class, Hidden, Text, True};
        match (&*call.owner, &*call.name, arguments) {
            (CLASS, "forName", &[Text(name)]) => self.class_for(name, true),
            (CLASS, "forName", &[Text(name), _, _]) | (_, "loadClass", &[_, Text(name)]) => {
                self.class_for(name, false)
            }
            (CLASS, "forName", _) | (_, "loadClass", _) => {
                self.method_scan.loads_by_name = true;
                self.probe_if_caught(NOT_FOUND)
            }
            (_, "getResource", &[_, Text(name)]) => {
                self.method_scan.probes |= self.resolver.file.pool().string(name)?.ends_with(".class");
                None
            }
            ("java/lang/ModuleLayer", "findModule", _) | ("java/lang/Runtime", "version", _) => {
                self.method_scan.probes = true;
                None
            }
            (CLASS, name, &[Class(id), ref rest @ ..]) if starts_at(CLASS, name) => {
                self.probe_if_caught(NO_FIELD);
                self.members_of(id, name, rest.first().copied())
            }
            (_, "setAccessible", &[Hidden(id, name), True]) => {
                self.method_scan.known_openings = self.method_scan.known_openings.saturating_add(1);
                self.open(id, name)
            }
            ("java/util/ServiceLoader", "load", &[Class(id), ..] | &[_, Class(id)]) => self.services(id),
            _ => None,
        }
    }

    fn probe_if_caught(&mut self, exception: &str) -> Option<Value> {
        self.method_scan.probes |= self.guards.at(self.offset).meets(ThrowableKinds::of(exception));
        None
    }

    /// Only the caller's own loader is known, so only with that one is an absent class a fault.
    fn class_for(&mut self, name: u16, in_own_loader: bool) -> Option<Value> {
        let name = self.resolver.file.pool().string(name)?;
        self.probe_if_caught(NOT_FOUND);
        match self.linker.for_name(&name) {
            Ok(found) => {
                let id = found.class.filter(|_| found.dimensions == 0)?;
                self.note_class(id);
                if in_own_loader {
                    self.edge(Part::Init.of(id));
                }
                Some(Value::Class(id))
            }
            Err(error) if in_own_loader => {
                let throwable = error.throwable.clone();
                self.fail(LinkError { throwable, ..LinkError::unloadable(&name, error) }.into(), false);
                None
            }
            Err(_) => {
                self.method_scan.probes = true;
                None
            }
        }
    }

    fn members_of(&mut self, id: ClassId, call: &str, argument: Option<Value>) -> Option<Value> {
        let class = self.scanner.classes.get(id);
        let (is_field, is_method) = (call.contains("Field"), call.contains("Method"));
        (class.has_members()
            && (is_field || is_method || call.contains("Constructor") || call == "newInstance"))
            .then_some(())?;
        let constant = if let Some(Value::Text(index)) = argument { Some(index) } else { None };
        let name = constant.and_then(|index| self.resolver.file.pool().string(index));
        let is_declared = call.starts_with("getDeclared");
        let is_hidden = is_field
            && WITHOUT_FIELDS.contains(&&*class.name)
            && self.scanner.classes.jvm().release().hides_reflection_fields();
        let of_kind = |member: &MemberInfo<'_>| {
            !is_hidden
                && (is_field
                    || if is_method { !member.name.starts_with('<') } else { member.name == "<init>" })
        };
        let all = || if is_field { &class.fields } else { &class.methods }.iter().filter(of_kind);
        let named = || all().filter(|member| name.as_ref().is_none_or(|name| member.name == name));
        if !class.is_the_runtimes() {
            // Reflection makes an object for each member of the kind, and so loads all their types.
            let types = all()
                .filter(|member| is_declared || member.is(PUBLIC))
                .flat_map(|member| signature::classes(member.descriptor));
            let failed = types
                .filter_map(|name| Some((name, self.linker.load_through(class.place.loader, name).err()?)))
                .next();
            failed
                .into_iter()
                .for_each(|(name, error)| self.fail(LinkError::unloadable(name, error).into(), false));
            self.edge(Part::Link.of(id));
            if !is_field && !is_method {
                self.edge(Part::Instance.of(id));
            }
            named()
                .filter(|_| !is_field && (name.is_some() || !is_method))
                .for_each(|member| self.edge(Part::Method(member.index as u16).of(id)));
        }
        if let Some(name) = name.as_ref().filter(|_| is_declared && named().next().is_none()) {
            let exception = if is_field { NO_FIELD } else { "java.lang.NoSuchMethodException" };
            // Flight Recorder adds members to its events as they are loaded.
            let is_doubtful =
                self.scanner.classes.ancestry(id).any(|(_, class)| class.name.starts_with("jdk/jfr/"));
            self.fail(
                LinkError::new(&class.name, exception, name.to_string(), LinkCause::MemberMissing(id))
                    .of(name, "")
                    .into(),
                is_doubtful,
            );
            return None;
        }
        let is_exported = self.scanner.classes.check_access(self.resolver.class, class).is_ok();
        if !is_exported {
            self.linker.depend_on_launch();
        }
        let is_usable = |member: MemberInfo<'_>| {
            is_exported && (member.is(PUBLIC) || member.is(PROTECTED) && member.is(STATIC))
        };
        (is_declared && named().next().is_some() && !named().any(is_usable))
            .then_some(Value::Hidden(id, constant))
    }

    fn open(&mut self, id: ClassId, name: Option<u16>) -> Option<Value> {
        self.linker.depend_on_launch();
        let (jvm, class, caller) =
            (self.scanner.classes.jvm(), self.scanner.classes.get(id), self.resolver.class);
        let name_of = |party| match party {
            ModuleOrUnnamed::Module(id) => format!("module {}", jvm.module(id).name()),
            ModuleOrUnnamed::Unnamed => "unnamed module".into(),
        };
        let (owner, party) = (name_of(class.party()), name_of(caller.party()));
        if party != "module java.base"
            && !jvm.grants(class.party(), &class.package, Access::Open, caller.party())
        {
            let name = name.and_then(|index| self.resolver.file.pool().string(index));
            let what = name.as_ref().map_or_else(
                || format!("members of {}", class.dotted_name()),
                |name| format!("{}.{name}", class.dotted_name()),
            );
            let message = format!(
                "Unable to make {what} accessible: {owner} does not \"opens {}\" to {party}",
                class.package
            );
            let fault = LinkError::new(&class.name, CLOSED, message, LinkCause::MemberDenied(id));
            self.fail(if let Some(name) = name { fault.of(&name, "") } else { fault }.into(), false);
        }
        None
    }

    fn services(&mut self, service: ClassId) -> Option<Value> {
        self.linker.depend_on_launch();
        let (classes, service) = (self.scanner.classes, self.scanner.classes.get(service));
        let dotted = service.dotted_name();
        let module = self.resolver.class.place.module.map(|id| classes.jvm().module(id).descriptor());
        if let Some(module) = module.filter(|module| {
            module.kind != ModuleKind::Automatic && !module.uses.iter().any(|used| **used == dotted)
        }) {
            let message = format!("{dotted}: module {} does not declare `uses`", module.name);
            self.fail(LinkError::new(&dotted, MISCONFIGURED, message, LinkCause::Other).into(), false);
        }
        for provider in self.scanner.providers.iter().filter(|provider| *provider.service == *service.name) {
            let error = match classes.load(provider.loader, InternalName::new(&provider.class)) {
                Err(error) => error,
                Ok(id) => {
                    let module = provider.module.map(|id| classes.jvm().module(id));
                    let own_service =
                        classes.load(provider.loader, InternalName::new(&provider.service)).ok();
                    if let Some(flaw) = own_service.and_then(|own| provider_flaw(classes, own, id, module)) {
                        let message = format!("{dotted}: Provider {} {flaw}", classes.get(id).dotted_name());
                        let fault = LinkError::new(
                            &provider.class,
                            MISCONFIGURED,
                            message,
                            LinkCause::Incompatible(id),
                        );
                        self.fail(fault.into(), true);
                    }
                    continue;
                }
            };
            let is_absent = error.cause == Cause::NotFound;
            let mut fault = LinkError::unloadable(&provider.class, error);
            if is_absent {
                fault.throwable.exception = MISCONFIGURED;
                fault.throwable.message = format!("{dotted}: Provider {} not found", fault.class);
            }
            self.fail(fault.into(), true);
        }
        None
    }
}
