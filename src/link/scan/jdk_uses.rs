//! What a class uses of the JDK: its modules, its internals, and the methods that matter wherever they are called.

use bootlayer_modules::classfile::{Code, Member, decode, signature};
use bootlayer_modules::define::{ClassId, MemberInfo};
use bootlayer_modules::loader::{Query, QueryKind};

use super::method::Pass;
use super::{Remark, Topic};
use crate::link::broken::{Break, Breakage};
use crate::link::frame::small_int;
use crate::link::jdk;
use crate::link::lookup::Declared;
use crate::link::names::Signature;

/// The instruction before a call, which is read only if the call is to `exit`.
#[derive(Clone, Copy)]
pub struct Before<'c>(pub Option<(&'c Code<'c>, u32)>);

impl Before<'_> {
    fn small_int(self) -> Option<i32> {
        self.0.and_then(|(code, offset)| small_int(&code.instructions_from(offset).next()?))
    }
}

/// Whether a method of the JDK ends the process.
pub fn is_exit(class: &str, method: &str) -> bool {
    matches!((class, method), ("java/lang/System", "exit") | ("java/lang/Runtime", "exit" | "halt"))
}

/// Whether a method of the JDK can make a reference link that would not have.
pub fn changes_loading(class: &str, method: &str) -> bool {
    match class {
        "java/lang/Module" | "java/lang/ModuleLayer$Controller" => method.starts_with("add"),
        "java/lang/instrument/Instrumentation" | "javax/tools/JavaCompiler" => true,
        "java/lang/invoke/MethodHandles$Lookup" | "sun/misc/Unsafe" => method == "defineClass",
        _ => class == "jdk/internal/module/Modules",
    }
}

/// Most names are the application's, or classes right in `java.lang` and `java.util`.
fn may_need_a_module(class: &[u8]) -> bool {
    match class.strip_prefix(b"java/lang/").or(class.strip_prefix(b"java/util/")) {
        Some(rest) => rest.first().is_some_and(u8::is_ascii_lowercase),
        None => {
            class.starts_with(b"java")
                || class.starts_with(b"jdk/")
                || class.starts_with(b"sun/")
                || class.starts_with(b"com/sun/")
                || class.starts_with(b"org/w3c/")
                || class.starts_with(b"org/xml/")
                || class.starts_with(b"org/ietf/")
        }
    }
}

impl Pass<'_, '_, '_> {
    /// Reflection on a class loads the types of its members, so a runtime must have their modules too.
    pub fn note_declared_types(&mut self, member: Member<'_>) {
        let descriptor = member.descriptor_bytes();
        if descriptor.is_empty() || self.ordinary.put(member.descriptor_index().into()) {
            return;
        }
        let packages = self.scanner.classes.jvm().boot_layer().configuration.packages();
        for name in signature::class_bytes(descriptor).filter(|name| may_need_a_module(name)) {
            self.out
                .needs(Query::with(&decode(name), QueryKind::Class, |query| packages.owner(query.package)));
        }
    }

    pub fn note_class(&mut self, id: ClassId) {
        let class = self.scanner.classes.get(id);
        if self.scanner.jdk.owns(class) {
            self.out.needs(class.place.module);
            if !class.name.starts_with("java/") && jdk::is_internal(self.scanner.classes.jvm(), class) {
                self.remark(Topic::Internal, id, None);
            }
        }
    }

    fn remark(&mut self, topic: Topic, class: ClassId, member: Option<Declared>) {
        self.out.remarks.push(Remark { topic, method: self.position(), class, member });
    }

    /// Whether the call is one that must be looked at wherever it stands.
    pub fn jdk_call(&mut self, member: Declared, before: Before<'_>) -> bool {
        let (classes, traits) = (self.scanner.classes, self.scanner.jdk.traits(self.scanner.classes, member));
        let declarer = classes.get(member.class);
        let MemberInfo { name, descriptor, .. } = declarer.methods.get(member.index.into());
        let topic = match (&*declarer.name, name) {
            ("java/lang/System" | "java/lang/Runtime", "load" | "loadLibrary") => Some(Topic::NativeLoading),
            _ if !traits.is_for_removal || traits.only_throws.is_some() => None,
            ("sun/misc/Unsafe", _) if descriptor.contains('J') => Some(Topic::UnsafeMemory),
            _ => Some(Topic::ForRemoval),
        };
        topic.into_iter().for_each(|topic| self.remark(topic, member.class, Some(member)));
        if let Some(exception) = traits.only_throws {
            let message = format!(
                "'{}' does nothing but throw",
                Signature::new(name, descriptor).within(&declarer.dotted_name())
            );
            self.fail(
                Break::new(&declarer.name, exception, message, Breakage::Other).of(name, descriptor).into(),
                false,
            );
        }
        self.call_by_name(&declarer.name, name, before) || topic.is_some() || traits.only_throws.is_some()
    }

    pub fn call_by_name(&mut self, class: &str, name: &str, before: Before<'_>) -> bool {
        if is_exit(class, name) && before.small_int().is_some_and(|status| status != 0) {
            self.outline.gives_up = true;
        } else if is_exit(class, name) || changes_loading(class, name) {
            self.outline.halts = true;
        } else if super::reflection::starts_at(class, name) {
            self.reflects = true;
        } else {
            return false;
        }
        true
    }
}
