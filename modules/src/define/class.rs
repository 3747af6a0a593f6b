//! What is kept of a defined class: its outline, and none of its code.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::Members;
use super::members::ClassEntry;
use crate::access::ModuleOrUnnamed;
use crate::classfile::{ClassFile, access};
use crate::descriptor::Name;
use crate::jvm::Jvm;
use crate::loader::Place;
use crate::release::Release;
use crate::symbol::Symbol;

/// A class in [`Classes`](super::Classes). Two are the same class just if their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub(crate) u32);

impl ClassId {
    /// Its position among all, for tables that have a row for each.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A class and a number of the caller's, in eight bytes, for lists that have millions of them.
#[derive(Clone, Copy, Debug)]
pub struct TaggedClassId(u64);

impl TaggedClassId {
    const TAG_BITS: u32 = 34;

    /// Keeps the lower 34 bits of `tag`.
    #[inline]
    pub fn new(class: ClassId, tag: u64) -> Self {
        Self(u64::from(class.0) << Self::TAG_BITS | (tag % (1 << Self::TAG_BITS)))
    }

    /// The class.
    #[inline]
    pub fn class(self) -> ClassId {
        ClassId((self.0 >> Self::TAG_BITS) as u32)
    }

    /// The caller's number.
    #[inline]
    pub fn tag(self) -> u64 {
        self.0 % (1 << Self::TAG_BITS)
    }
}

/// What a class file declares. It is the same in every launch, so launches share it.
#[derive(Debug)]
#[repr(C)] // Searching for a method reads the start alone.
pub struct Outline {
    /// The methods that it declares.
    pub methods: Members,
    /// The fields that it declares.
    pub fields: Members,
    /// The internal name, such as `a/B`.
    pub name: Name,
    /// The dotted package.
    pub package: Name,
    /// The internal name of the class that it claims as the host of its nest.
    pub nest_host: Option<Box<str>>,
    /// The internal names of the classes that it accepts into its nest.
    pub nest_members: Box<[Box<str>]>,
    /// The internal names of the classes that may extend it, if it is sealed.
    pub permitted: Option<Vec<Box<str>>>,
}

/// The part of a class file's outline that a [`Class`] holds itself, since it is read all the time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub symbol: Symbol,
    package: Symbol,
    /// Stands for all of the outline that another class can link against.
    digest: Symbol,
    access: u16,
    major: u16,
    has_final_methods: bool,
    has_polymorphic_methods: bool,
}

/// A defined class or interface. It dereferences to its [`Outline`].
#[derive(Debug)]
#[repr(C)] // Resolving a reference reads the start alone.
pub struct Class<'j> {
    pub(super) outline: Arc<Outline>,
    /// Its name.
    pub symbol: Symbol,
    package_symbol: Symbol,
    /// None for `java.lang.Object`.
    pub superclass: Option<ClassId>,
    /// Its access flags.
    pub access: u16,
    /// The major version of its class file.
    pub major: u16,
    is_the_runtimes: bool,
    has_members: bool,
    /// Whether its module gives its package to all.
    pub(crate) is_exported: bool,
    /// Whether it is `MethodHandle` or `VarHandle`.
    pub(crate) has_polymorphic_methods: bool,
    /// Its defining loader, its module and its copy.
    pub place: Place<'j>,
    /// Its direct superinterfaces.
    pub interfaces: SmallVec<ClassId, 4>,
    pub(crate) supertypes: OnceLock<Box<[ClassId]>>,
    /// The nearest superclass that declares a final instance method.
    pub(super) final_methods_above: Option<ClassId>,
    pub(super) has_final_methods: bool,
    outline_digest: Symbol,
    /// Equal in two runs only if the class and all its supertypes have the same outlines, loaders and modules.
    pub(super) digest: Symbol,
}

impl Outline {
    pub(super) fn of(
        name: Name,
        package: Name,
        file: &ClassFile<'_>,
        release: Release,
        entry: Option<Arc<ClassEntry>>,
    ) -> (Arc<Self>, Header) {
        let permitted = file.permitted_subclasses().filter(|_| release.has_sealed_classes());
        let outline = Arc::new(Self {
            name,
            package,
            methods: Members::of(file, true, entry.as_ref()),
            fields: Members::of(file, false, entry.as_ref()),
            nest_host: file.nest_host().map(Box::from),
            nest_members: file.nest_members().into_iter().map(Box::from).collect(),
            permitted: permitted.map(|names| names.into_iter().map(Box::from).collect()),
        });
        let (symbol, access, major) = (Symbol::of(&outline.name), file.access(), file.major());
        let header = Header {
            symbol,
            package: Symbol::of(&outline.package),
            digest: outline.digest(symbol.with(u64::from(access) << 16 | u64::from(major))),
            access,
            major,
            has_final_methods: outline
                .methods
                .rows()
                .iter()
                .any(|row| row.is(access::FINAL) && row.is_virtual()),
            has_polymorphic_methods: ["java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle"]
                .contains(&&*outline.name),
        };
        (outline, header)
    }

    fn digest(&self, mut digest: Symbol) -> Symbol {
        for rows in [self.fields.rows(), self.methods.rows()] {
            let start = digest.with(rows.len() as u64);
            digest = rows.iter().fold(start, |digest, row| digest.then(row.symbol.with(row.access.into())));
        }
        let nest = self.nest_host.iter().chain(&self.nest_members);
        nest.fold(digest.with(self.nest_host.is_some().into()), |digest, name| digest.then(Symbol::of(name)))
    }
}

impl<'j> Class<'j> {
    pub(super) fn new(outline: Arc<Outline>, header: Header, place: Place<'j>, jvm: &Jvm) -> Self {
        let module = place.module.map(|id| jvm.module(id));
        let is_exported = module.is_none_or(|module| {
            let export = module.descriptor().export(&outline.package);
            export.is_some_and(|grant| grant.targets.is_empty())
        });
        let is_on_class_path = place.module.is_none() && place.loader >= crate::loader::LoaderId::APP;
        let is_the_runtimes = !is_on_class_path && jvm.is_the_runtimes(place.loader, place.root);
        let flags = u64::from(place.loader.0) << 2 | u64::from(is_exported) << 1 | u64::from(is_the_runtimes);
        let digest = header.digest.with(flags);
        Self {
            outline,
            symbol: header.symbol,
            package_symbol: header.package,
            superclass: None,
            access: header.access,
            major: header.major,
            is_the_runtimes,
            has_members: place.root.source.has_members(),
            is_exported,
            has_polymorphic_methods: header.has_polymorphic_methods,
            place,
            interfaces: SmallVec::new(),
            supertypes: OnceLock::new(),
            final_methods_above: None,
            has_final_methods: header.has_final_methods,
            outline_digest: header.digest,
            digest: module.map_or(digest, |module| digest.then(Symbol::of(module.name()))),
        }
    }

    pub(super) fn header(&self) -> Header {
        let Self { symbol, access, major, has_final_methods, has_polymorphic_methods, .. } = *self;
        let (package, digest) = (self.package_symbol, self.outline_digest);
        Header { symbol, package, digest, access, major, has_final_methods, has_polymorphic_methods }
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
    #[inline]
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    /// Its module.
    #[inline]
    pub fn party(&self) -> ModuleOrUnnamed {
        self.place.module.into()
    }

    /// Whether the two have one package and one loader, which is what package-private access takes.
    #[inline]
    pub fn shares_package_with(&self, other: &Class<'_>) -> bool {
        self.package_symbol == other.package_symbol && self.place.loader == other.place.loader
    }

    /// Whether it is part of the JDK, as against the application or a patch.
    #[inline]
    pub fn is_the_runtimes(&self) -> bool {
        self.is_the_runtimes
    }

    /// False where the runtime is a mere description, so that a member's absence proves nothing.
    #[inline]
    pub fn has_members(&self) -> bool {
        self.has_members
    }
}

impl std::ops::Deref for Class<'_> {
    type Target = Outline;

    #[inline]
    fn deref(&self) -> &Outline {
        &self.outline
    }
}
