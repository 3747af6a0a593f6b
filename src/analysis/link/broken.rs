//! References that would fail, and finding them in one class.

use bootlayer_modules::classfile::{ClassFile, Throwable};
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::linking::{LinkCause, LinkError, Linker, NameAndType, Resolver};
use hashbrown::HashSet;

use super::catching::{Guards, ThrowableKinds};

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
    pub cause: LinkCause,
    /// Whether the failure is caught where it stands.
    pub guarded: bool,
}

/// Every reference in one class that would fail, once for each method that holds it: what the verifier
/// loads, what the instructions name, and the abstract methods that the class leaves unimplemented.
pub fn broken_references(classes: &Classes<'_>, class: ClassId) -> Vec<BrokenReference> {
    let Ok(bytes) = classes.get(class).bytes() else { return Vec::new() };
    let Ok(file) = ClassFile::parse(&bytes) else { return Vec::new() };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |method: String, fault: LinkError, guarded| {
        let LinkError { class: target, member, throwable, cause, .. } = fault;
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
    let linker = Linker::new(classes, class);
    for failure in linker.verify(&file) {
        add(NameAndType::split(&failure.method).to_string(), LinkError::in_verifier(classes, failure), false);
    }
    let mut resolver = Resolver::new(&linker, &file);
    for (method, code) in file.methods().filter_map(|method| Some((method, method.code()?))) {
        let (name, mut guards) = (method.name(), None);
        for instruction in code.instructions() {
            let Some(index) = instruction.constant() else { continue };
            if let Err(fault) = resolver.instruction(instruction.opcode, index, name.starts_with('<'))
                && !resolver.is_unused_bridge(method, instruction.opcode, &fault)
            {
                let caught =
                    guards.get_or_insert_with(|| Guards::of(&code, file.pool())).at(instruction.offset);
                add(
                    NameAndType::new(&name, &method.descriptor()).to_string(),
                    (*fault).clone(),
                    caught.meets(ThrowableKinds::thrown_by(&fault)),
                );
            }
        }
    }
    (classes.unimplemented_methods(class).into_iter())
        .chain(classes.conflicting_defaults(class))
        .chain(linker.conflicting_overrides())
        .for_each(|fault| add(String::new(), fault, false));
    found
}
