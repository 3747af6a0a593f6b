//! What a class uses of the JDK: its modules, its internals, and the methods that matter wherever they are called.

use bootlayer_modules::classfile::{Code, Member, decode, signature};
use bootlayer_modules::define::{ClassId, MemberInfo};
use bootlayer_modules::linking::{DeclaredMember, LinkCause, LinkError, NameAndType};
use bootlayer_modules::source::directory_of;
use bootlayer_modules::symbol::Symbol;

use super::method::CodeScanner;
use super::{JdkUse, JdkUseKind};
use crate::analysis::link::frame::small_int;
use crate::analysis::link::jdk::{self, changes_loading, is_exit, makes_loader};

/// The instruction before the call at an offset, which is sought only if the call is to `exit`.
#[derive(Clone, Copy)]
pub struct PreviousInstruction<'c>(pub Option<(&'c Code<'c>, u32)>);

impl PreviousInstruction<'_> {
    fn small_int(self) -> Option<i32> {
        let (code, call) = self.0?;
        small_int(&code.instructions().take_while(|instruction| instruction.offset < call).last()?)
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

impl CodeScanner<'_, '_, '_> {
    /// Reflection on a class loads the types of its members, so a runtime must have their modules too.
    pub fn note_declared_types(&mut self, member: Member<'_>) {
        let descriptor = member.descriptor_bytes();
        if descriptor.is_empty() || self.ordinary.put(member.descriptor_index().into()) {
            return;
        }
        for name in signature::class_bytes(descriptor).filter(|name| may_need_a_module(name)) {
            let package = Symbol::of(directory_of(&decode(name)));
            if !self.out.packages.contains(&package) {
                self.out.packages.push(package);
            }
        }
    }

    pub fn note_class(&mut self, id: ClassId) {
        let class = self.scanner.classes.get(id);
        if class.is_the_runtimes() {
            self.out.needs(class.place.module);
            if !class.name.starts_with("java/") && jdk::is_internal(self.scanner.classes.jvm(), class) {
                self.note_use(JdkUseKind::Internal, id, None);
            }
        }
    }

    fn note_use(&mut self, kind: JdkUseKind, class: ClassId, member: Option<DeclaredMember>) {
        self.out.jdk_uses.push(JdkUse { kind, method: self.position(), class, member });
    }

    /// Whether the call is one that must be looked at wherever it stands.
    pub fn jdk_call(&mut self, member: DeclaredMember, before: PreviousInstruction<'_>) -> bool {
        if self.scanner.jdk.is_ordinary(member) {
            return false;
        }
        let (classes, facts) = (self.scanner.classes, self.scanner.jdk.facts(self.scanner.classes, member));
        let declarer = classes.get(member.class);
        let MemberInfo { name, descriptor, .. } = declarer.methods.get(member.index.into());
        let kind = match (&*declarer.name, name) {
            ("java/lang/System" | "java/lang/Runtime", "load" | "loadLibrary") => {
                Some(JdkUseKind::NativeLoading)
            }
            ("java/lang/reflect/Field", _)
                if name.starts_with("set")
                    && name != "setAccessible"
                    && classes.jvm().release().restricts_final_field_mutation() =>
            {
                Some(JdkUseKind::FieldMutation)
            }
            _ if !facts.is_for_removal || facts.only_throws.is_some() => None,
            ("sun/misc/Unsafe", _) if descriptor.contains('J') => Some(JdkUseKind::UnsafeMemory),
            _ => Some(JdkUseKind::ForRemoval),
        };
        kind.into_iter().for_each(|kind| self.note_use(kind, member.class, Some(member)));
        if let Some(exception) = facts.only_throws {
            let message = format!(
                "'{}' does nothing but throw",
                NameAndType::new(name, descriptor).within(&declarer.dotted_name())
            );
            self.fail(
                LinkError::new(&declarer.name, exception, message, LinkCause::Other)
                    .of(name, descriptor)
                    .into(),
                false,
            );
        }
        let is_special = self.call_by_name(&declarer.name, name, descriptor, before)
            || kind.is_some()
            || facts.only_throws.is_some();
        if !is_special {
            self.scanner.jdk.set_ordinary(member);
        }
        is_special
    }

    pub fn call_by_name(
        &mut self,
        class: &str,
        name: &str,
        descriptor: &str,
        before: PreviousInstruction<'_>,
    ) -> bool {
        let looks_up = super::lookups::starts_at(class, name, descriptor);
        self.looks_up |= looks_up;
        self.method_scan.may_never_return |= is_exit(class, name);
        if is_exit(class, name) && before.small_int().is_some_and(|status| status != 0) {
            self.method_scan.gives_up = true;
        } else if is_exit(class, name) || changes_loading(class, name) {
            self.method_scan.halts = true;
        } else if makes_loader(class, name) {
            self.method_scan.makes_loader = true;
        } else if super::reflection::starts_at(class, name) {
            self.reflects = true;
        } else {
            return looks_up;
        }
        true
    }
}
