//! What is kept of a defined class: its outline, and none of its code.

use super::Members;
use crate::access::Party;
use crate::classfile::{ClassFile, access};
use crate::descriptor::Name;
use crate::jvm::Jvm;
use crate::loader::Place;

/// A class in [`Classes`](super::Classes). Two are the same class just if their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub u32);

/// A defined class or interface.
#[derive(Debug)]
pub struct Class<'j> {
    /// The internal name, such as `a/B`.
    pub name: Name,
    /// The dotted package.
    pub package: Name,
    /// Its defining loader, its module and its copy.
    pub place: Place<'j>,
    /// Its access flags.
    pub access: u16,
    /// The major version of its class file.
    pub major: u16,
    /// None for `java.lang.Object`.
    pub superclass: Option<ClassId>,
    /// Its direct superinterfaces.
    pub interfaces: Vec<ClassId>,
    /// The fields that it declares.
    pub fields: Members,
    /// The methods that it declares.
    pub methods: Members,
    /// The internal name of the class that it claims as the host of its nest.
    pub nest_host: Option<Box<str>>,
    /// The internal names of the classes that it accepts into its nest.
    pub nest_members: Vec<Box<str>>,
    /// The internal names of the classes that may extend it, if it is sealed.
    pub permitted: Option<Vec<Box<str>>>,
    /// The nearest superclass that declares a final instance method.
    pub(super) final_methods_above: Option<ClassId>,
    pub(super) has_final_methods: bool,
    /// Whether its module gives its package to all.
    pub(super) is_exported: bool,
}

impl<'j> Class<'j> {
    pub(super) fn new(name: Name, package: Name, place: Place<'j>, file: &ClassFile<'_>, jvm: &Jvm) -> Self {
        let methods = Members::of(file.methods());
        let has_final_methods = methods.with(access::FINAL).any(|method| method.is_virtual());
        let permitted = file.permitted_subclasses().filter(|_| jvm.release().has_sealed_classes());
        let is_exported = place.module.is_none_or(|id| {
            let export = jvm.module(id).descriptor().export(&package);
            export.is_some_and(|grant| grant.targets.is_empty())
        });
        Self {
            name,
            package,
            place,
            access: file.access(),
            major: file.major(),
            superclass: None,
            interfaces: Vec::new(),
            fields: Members::of(file.fields()),
            nest_host: file.nest_host().map(Box::from),
            nest_members: file.nest_members().into_iter().map(Box::from).collect(),
            permitted: permitted.map(|names| names.into_iter().map(Box::from).collect()),
            final_methods_above: None,
            has_final_methods,
            is_exported,
            methods,
        }
    }

    /// Its class file, read again.
    pub fn bytes(&self) -> std::io::Result<std::borrow::Cow<'j, [u8]>> {
        self.place.read(&[&self.name, ".class"].concat())
    }

    /// The name with dots.
    pub fn dotted_name(&self) -> String {
        self.name.replace('/', ".")
    }

    /// Whether it has any of these access flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Its module.
    pub fn party(&self) -> Party {
        self.place.module.into()
    }

    /// Whether the two have one package and one loader, which is what package-private access takes.
    pub fn shares_package_with(&self, other: &Class<'_>) -> bool {
        self.place.loader == other.place.loader && self.package == other.package
    }

    /// False where the runtime is a mere description, so that a member's absence proves nothing.
    pub fn has_members(&self) -> bool {
        self.place.root.source.has_members()
    }
}
