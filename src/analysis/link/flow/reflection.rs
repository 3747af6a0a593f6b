//! What the JDK answers when code asks for a class, a member, a module, or its own name or version.

use bootlayer_modules::classfile::MemberRef;
use bootlayer_modules::classfile::access::PUBLIC;
use bootlayer_modules::define::ClassId;
use bootlayer_modules::symbol::Symbol;

use super::evaluate::Body;
use super::{Flows, Outcome, Value};
use crate::analysis::link::catching::ThrowableKinds;
use crate::analysis::link::jdk::{is_exit, names_the_platform};
use crate::text::looks_like_a_class;

const CLASS: &str = "java/lang/Class";
/// Runtimes that libraries test for, and that are no JDK.
const OTHER_PLATFORMS: [&str; 5] = ["Android", "Dalvik", "JRockit", "PERC", "libgcj"];

impl Flows<'_, '_, '_> {
    pub(super) fn text_value(&self, text: &str) -> Value {
        let symbol = Symbol::of(text);
        self.texts.entry(symbol).or_insert_with(|| text.into());
        Value::Text(symbol)
    }

    fn text(&self, value: Value) -> Option<String> {
        let Value::Text(symbol) = value else { return None };
        self.texts.get(&symbol).map(|text| text.clone())
    }
}

impl Body<'_, '_, '_, '_> {
    /// None for any other call.
    pub(super) fn reflection(&self, call: &MemberRef<'_>, arguments: &[Value]) -> Option<Outcome> {
        let (flows, jvm) = (self.flows, self.flows.graph.classes.jvm());
        let found_if =
            |is_there: bool| Some(Outcome::Gives(if is_there { Value::Object } else { Value::Null }));
        match (&*call.owner, &*call.name, arguments) {
            (CLASS, "forName", &[name] | &[name, _, _])
            | ("java/lang/ClassLoader", "loadClass", &[_, name]) => {
                let found = self.class_in_any_loader(&flows.text(name)?);
                Some(found.map_or(Outcome::class_not_found(), |id| {
                    Outcome::MayGive(id.map_or(Value::Object, Value::Class))
                }))
            }
            (
                CLASS,
                "getMethod" | "getField" | "getDeclaredMethod" | "getDeclaredField",
                &[Value::Class(id), name, ..],
            ) => {
                let may_have = self.may_have_member(id, &call.name, &flows.text(name)?);
                let missing = Outcome::FindsNothing(ThrowableKinds::of("NoSuchMethodException"));
                Some(if may_have { Outcome::MayGive(Value::Object) } else { missing })
            }
            (CLASS | "java/lang/ClassLoader", "getResource", &[_, name]) => {
                let entry = flows.text(name)?;
                let entry = if call.owner == CLASS { entry.strip_prefix('/')? } else { &entry };
                found_if(self.class_in_any_loader(&entry.strip_suffix(".class")?.replace('/', ".")).is_some())
            }
            // An `Optional` is told by what it holds.
            ("java/lang/ModuleLayer", "findModule", &[_, name]) => {
                let name = flows.text(name)?;
                Some(Outcome::Gives(Value::Int(jvm.modules().any(|module| module.name() == name).into())))
            }
            ("java/util/Optional", "isPresent" | "isEmpty", &[Value::Int(holds)]) => {
                Some(Outcome::Gives(Value::Int(holds ^ i32::from(call.name == "isEmpty"))))
            }
            ("java/lang/System", "getProperty", &[name, ..]) => {
                names_the_platform(flows.text(name)?.as_bytes())
                    .then_some(Outcome::Gives(Value::PlatformName))
            }
            (
                _,
                "startsWith" | "contains" | "equals",
                &[Value::PlatformName, other] | &[other, Value::PlatformName],
            ) => {
                let other = flows.text(other)?;
                OTHER_PLATFORMS
                    .iter()
                    .any(|name| other.contains(name))
                    .then_some(Outcome::Gives(Value::Int(0)))
            }
            ("java/lang/Runtime", "version", _) => Some(Outcome::Gives(Value::RuntimeVersion)),
            (_, "feature" | "major", [Value::RuntimeVersion]) => {
                Some(Outcome::Gives(Value::Int(jvm.release().0.into())))
            }
            (owner, name, _) => is_exit(owner, name).then_some(Outcome::NeverReturns),
        }
    }

    /// Which loader code asks is not known. Gives none if no loader has the class, and no id for an array of primitives.
    fn class_in_any_loader(&self, name: &str) -> Option<Option<ClassId>> {
        let classes = self.flows.graph.classes;
        let others = classes.jvm().loaders().map(|(loader, _)| loader);
        let mut loaders = [classes.get(self.class).place.loader].into_iter().chain(others);
        loaders
            .find_map(|loader| classes.for_name(loader, name).ok())
            .map(|found| found.class.filter(|_| found.dimensions == 0))
    }

    /// Whether a value is a string like `a.b.C`, which names no class.
    pub(super) fn names_absent_class(&self, value: Value) -> bool {
        self.flows
            .text(value)
            .is_some_and(|name| looks_like_a_class(&name) && self.class_in_any_loader(&name).is_none())
    }

    /// By its name alone, since the types of its parameters are not followed.
    fn may_have_member(&self, id: ClassId, call: &str, name: &str) -> bool {
        let (classes, is_declared) = (self.flows.graph.classes, call.contains("Declared"));
        let searched = classes.supertypes(id);
        searched.iter().take(if is_declared { 1 } else { usize::MAX }).map(|&id| classes.get(id)).any(
            |class| {
                let members = if call.ends_with("Field") { &class.fields } else { &class.methods };
                !class.has_members()
                    || members.iter().any(|member| member.name == name && (is_declared || member.is(PUBLIC)))
            },
        )
    }
}
