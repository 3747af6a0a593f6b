//! References that would fail, and finding them in one class.

use std::sync::Arc;

use bootlayer_modules::classfile::{ClassFile, Throwable};
use bootlayer_modules::define::{Cause, ClassId, Classes, Denial, LoadError};
use hashbrown::HashSet;

use super::catching::{Guards, Kinds};
use super::hierarchy;
use super::names::Signature;
use super::resolver::Resolver;
use crate::start::{LinkFailure, verify_class};

pub(super) const INCOMPATIBLE: &str = "java.lang.IncompatibleClassChangeError";
pub(super) const ILLEGAL_ACCESS: &str = "java.lang.IllegalAccessError";
pub const CLOSED: &str = "java.lang.reflect.InaccessibleObjectException";
pub const MISCONFIGURED: &str = "java.util.ServiceConfigurationError";

/// A reference in a class's code that would fail.
#[derive(Clone, Debug)]
pub struct BrokenReference {
    /// The class that holds it.
    pub from: ClassId,
    /// The method in which it stands, as people read it. Empty for a fault of the class as a whole.
    pub method: String,
    /// The dotted name of the class that it refers to.
    pub class: String,
    /// The field or method that it refers to, such as `void run()`.
    pub member: Option<String>,
    /// What is thrown.
    pub throwable: Throwable,
    /// Why.
    pub cause: Breakage,
    /// Whether the failure is caught where it stands.
    pub guarded: bool,
}

/// Why a reference fails.
#[derive(Clone, Debug)]
pub enum Breakage {
    /// The class can't be loaded.
    Unloadable(Arc<LoadError>),
    /// This class is out of reach.
    ClassDenied(ClassId, Denial),
    /// This class, which was searched, neither declares nor inherits the member.
    MemberMissing(ClassId),
    /// The member is out of reach in this class, which declares it.
    MemberDenied(ClassId),
    /// This class, or its member, is not of the kind that the code expects.
    Incompatible(ClassId),
    /// This supertype declares an abstract method that nothing implements.
    Unimplemented(ClassId),
    /// The verifier refuses the code, two loaders disagree, or a method of the JDK only throws.
    Other,
}

/// A failure, wherever it stands.
#[derive(Clone, Debug)]
pub(crate) struct Break {
    /// Dotted.
    pub class: String,
    pub member: Option<Signature>,
    pub throwable: Throwable,
    pub cause: Breakage,
}

impl Break {
    pub fn new(class: &str, exception: &'static str, message: String, cause: Breakage) -> Self {
        Self {
            class: class.replace('/', "."),
            member: None,
            throwable: Throwable::new(exception, message),
            cause,
        }
    }

    pub fn unloadable(class: &str, error: Arc<LoadError>) -> Self {
        let Throwable { exception, message } = error.as_linked();
        Self::new(class, exception, message, Breakage::Unloadable(error))
    }

    pub fn of(self, name: &str, descriptor: &str) -> Self {
        Self { member: Some(Signature::new(name, descriptor)), ..self }
    }

    pub fn in_verifier(classes: &Classes<'_>, failure: LinkFailure) -> Self {
        let LinkFailure { throwable, class, load_error, .. } = failure;
        let class =
            load_error.as_ref().map_or_else(|| classes.get(class).dotted_name(), |error| error.class.clone());
        Self {
            class,
            member: None,
            throwable,
            cause: load_error.map_or(Breakage::Other, Breakage::Unloadable),
        }
    }

    /// The class, or the member with its class.
    pub fn target(&self) -> String {
        self.member.as_ref().map_or_else(|| self.class.clone(), |member| member.within(&self.class))
    }

    /// The class that is not there, if that is the trouble. It can be a supertype of the one referred to.
    pub fn absent_class(&self) -> Option<&str> {
        let Breakage::Unloadable(error) = &self.cause else { return None };
        match &error.cause {
            Cause::NotFound => Some(&error.class),
            Cause::MissingSupertype(name) => Some(name),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kinds {
        Kinds::of(self.throwable.exception)
    }
}

/// Every reference in one class that would fail, once for each method that holds it: what the verifier
/// loads, what the instructions name, and the abstract methods that the class leaves unimplemented.
pub fn broken_references(classes: &Classes<'_>, class: ClassId) -> Vec<BrokenReference> {
    let Ok(bytes) = classes.get(class).bytes() else { return Vec::new() };
    let Ok(file) = ClassFile::parse(&bytes) else { return Vec::new() };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |method: String, fault: Break, guarded| {
        let Break { class: target, member, throwable, cause } = fault;
        if seen.insert((method.clone(), throwable.to_string(), guarded)) {
            let member = member.map(|member| member.to_string());
            found.push(BrokenReference {
                from: class,
                method,
                class: target,
                member,
                throwable,
                cause,
                guarded,
            });
        }
    };
    for failure in verify_class(classes, class, &file) {
        add(Signature::split(&failure.method).to_string(), Break::in_verifier(classes, failure), false);
    }
    let mut resolver = Resolver::new(classes, class, &file);
    for (method, code) in file.methods().filter_map(|method| Some((method, method.code()?))) {
        let (name, mut guards) = (method.name(), None);
        for instruction in code.instructions() {
            let Some(index) = instruction.constant() else { continue };
            if let Err(fault) = resolver.instruction(instruction.opcode, index, name.starts_with('<')) {
                let caught =
                    guards.get_or_insert_with(|| Guards::of(&code, file.pool())).at(instruction.offset);
                add(
                    Signature::new(&name, &method.descriptor()).to_string(),
                    (*fault).clone(),
                    caught.meets(fault.kind()),
                );
            }
        }
    }
    let uncallable = hierarchy::uncallable(classes, class).into_iter().map(|(_, fault)| fault);
    uncallable
        .chain(hierarchy::conflicting_overrides(classes, class))
        .for_each(|fault| add(String::new(), fault, false));
    found
}
