//! What the class files of the runtime say of their methods.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bootlayer_modules::classfile::access::{FINAL, STATIC};
use bootlayer_modules::classfile::{ClassFile, Member};
use bootlayer_modules::define::{Class, ClassId, Classes};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::linking::DeclaredMember;
use dashmap::DashMap;

/// What is special about a method of the runtime.
#[derive(Clone, Copy, Debug, Default)]
pub struct MethodFacts {
    /// It is deprecated, can't be overridden, and its body does nothing but throw this.
    pub only_throws: Option<&'static str>,
    pub is_for_removal: bool,
    /// It has a `throws` clause.
    pub declares_exceptions: bool,
}

/// The runtime, which is taken to be sound, and whose code is not followed.
pub struct Jdk {
    facts: DashMap<ClassId, Arc<[MethodFacts]>, hashbrown::DefaultHashBuilder>,
    /// Some of the methods whose calls have turned out to need no second look.
    ordinary: Box<[AtomicU64]>,
}

impl Default for Jdk {
    fn default() -> Self {
        Self { facts: DashMap::default(), ordinary: (0..1 << 13).map(|_| u64::MAX.into()).collect() }
    }
}

impl Jdk {
    fn slot(&self, method: DeclaredMember) -> (&AtomicU64, u64) {
        let position = (method.class.index()).wrapping_mul(97).wrapping_add(method.index.into());
        (&self.ordinary[position % (1 << 13)], (method.class.index() as u64) << 16 | u64::from(method.index))
    }

    /// True only after [`Self::set_ordinary`].
    pub fn is_ordinary(&self, method: DeclaredMember) -> bool {
        let (slot, mark) = self.slot(method);
        slot.load(Relaxed) == mark
    }

    pub fn set_ordinary(&self, method: DeclaredMember) {
        let (slot, mark) = self.slot(method);
        slot.store(mark, Relaxed);
    }

    pub fn facts(&self, classes: &Classes<'_>, method: DeclaredMember) -> MethodFacts {
        let of = |all: &[MethodFacts]| all.get(usize::from(method.index)).copied().unwrap_or_default();
        let known = self.facts.get(&method.class).map(|all| of(&all));
        known.unwrap_or_else(|| {
            let bytes = classes.get(method.class).bytes().unwrap_or_default();
            let all = ClassFile::parse(&bytes).map(|file| facts_in(&file)).unwrap_or_default();
            of(&self.facts.entry(method.class).or_insert(all))
        })
    }
}

fn facts_in(file: &ClassFile<'_>) -> Arc<[MethodFacts]> {
    let (is_deprecated, is_for_removal) =
        (file.attribute("Deprecated").is_some(), file.attributes().mark_removal(file.pool()));
    let of = |method: Member<'_>| {
        let is_deprecated = is_deprecated || method.attribute("Deprecated").is_some();
        let is_fixed = method.access() & (STATIC | FINAL) != 0 || file.access() & FINAL != 0;
        MethodFacts {
            only_throws: (is_deprecated && is_fixed).then(|| thrown_at_once(file, method)).flatten(),
            is_for_removal: is_for_removal || is_deprecated && method.attributes().mark_removal(file.pool()),
            declares_exceptions: method.attribute("Exceptions").is_some(),
        }
    };
    file.methods().map(of).collect()
}

fn thrown_at_once(file: &ClassFile<'_>, method: Member<'_>) -> Option<&'static str> {
    let thrown = method.code()?.thrown_at_once(file.pool())?.replace('/', ".");
    let known = [
        "java.lang.UnsupportedOperationException",
        "java.lang.SecurityException",
        "java.security.AccessControlException",
        "java.lang.NoSuchMethodError",
    ];
    known.into_iter().find(|name| *name == thrown)
}

/// Whether a class of the runtime is outside its supported API.
pub fn is_internal(jvm: &Jvm, class: &Class<'_>) -> bool {
    match class.place.module.map(|id| jvm.module(id)) {
        Some(module) => {
            module.name() == "jdk.unsupported"
                || module.descriptor().export(&class.package).is_none_or(|grant| !grant.targets.is_empty())
        }
        None => class.name.starts_with("sun/") || class.name.contains("/internal/"),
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

/// Whether a method of the JDK makes a class loader or a layer, whose code no scan has seen.
pub fn makes_loader(class: &str, method: &str) -> bool {
    match class {
        "java/net/URLClassLoader" => matches!(method, "<init>" | "newInstance"),
        "java/lang/ClassLoader" | "java/security/SecureClassLoader" => method == "<init>",
        _ => class == "java/lang/ModuleLayer" && method.starts_with("defineModules"),
    }
}

/// Whether a system property has the name of the JVM or of its vendor.
pub fn names_the_platform(property: &[u8]) -> bool {
    matches!(property, b"java.vm.name" | b"java.vm.vendor" | b"java.vendor" | b"java.runtime.name")
}
