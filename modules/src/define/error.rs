//! Why a class can't be loaded.

use std::sync::Arc;

use super::{Class, ClassId};
use crate::classfile::Throwable;
use crate::layer::is_reserved;
use crate::loader::{LoaderId, Place};
use crate::release::Release;
use crate::resolve::ModuleId;

const NOT_FOUND: &str = "java.lang.ClassNotFoundException";
const NO_DEFINITION: &str = "java.lang.NoClassDefFoundError";

/// What asking for a class throws, and the class at fault: the one asked for, or a supertype.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{throwable}")]
pub struct LoadError {
    /// The exception, in the JVM's words.
    pub throwable: Throwable,
    /// The kind of fault.
    pub cause: Cause,
    /// The dotted name of the class at fault.
    pub class: String,
    /// The jar or directory of its copy, unless it has none.
    pub location: Option<String>,
    /// Its defining loader and module, unless it has no copy.
    pub home: Option<(LoaderId, Option<ModuleId>)>,
}

/// The kinds of [`LoadError`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No copy is on the loader's way.
    NotFound,
    /// The copy, or its jar's manifest, can't be read, for this reason.
    Unreadable(String),
    /// The class's loader does not find the supertype of this dotted name.
    MissingSupertype(String),
    /// Its package is sealed, or signed, and has classes from this other location.
    SplitPackage(String),
    /// It is in a `java.*` package.
    Prohibited,
    /// Its class file is of a version that the release does not take.
    Version,
    /// Its class file is malformed.
    Format,
    /// Its file declares the class of this dotted name.
    WrongName(String),
    /// It is its own supertype.
    Circular,
    /// This supertype is final, sealed against it or of the wrong kind, or has a final method that it overrides.
    Incompatible(ClassId),
    /// It has no access to this supertype.
    Inaccessible(ClassId, Denial),
}

/// Why one class has no access to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Denial {
    /// The other is package-private, in another package or another loader.
    NotPublic,
    /// Its module does not read the other's.
    NotRead,
    /// The other's module does not export the package to it.
    NotExported,
}

impl LoadError {
    /// The error for a dotted name that no copy has.
    pub fn not_found(dotted: &str) -> Self {
        let throwable = Throwable::new(NOT_FOUND, dotted);
        Self { throwable, cause: Cause::NotFound, class: dotted.into(), location: None, home: None }
    }

    pub(super) fn at(name: &str, place: &Place<'_>, cause: Cause, throwable: Throwable) -> Self {
        let (location, home) = (Some(place.root.location().into()), Some((place.loader, place.module)));
        Self { throwable, cause, class: name.replace('/', "."), location, home }
    }

    pub(super) fn in_supertype(error: Arc<Self>, class: &Class<'_>) -> Arc<Self> {
        let throwable = error.as_linked();
        match error.cause {
            Cause::NotFound => {
                Self::at(&class.name, &class.place, Cause::MissingSupertype(error.class.clone()), throwable)
                    .into()
            }
            _ if throwable == error.throwable => error,
            _ => Self { throwable, ..(*error).clone() }.into(),
        }
    }

    /// Whether the class does not fit the signature of its jar.
    pub fn is_bad_signature(&self) -> bool {
        matches!(self.cause, Cause::Unreadable(_))
            && self.throwable.exception == "java.lang.SecurityException"
    }

    /// What is thrown when code refers to the class, where [`Self::throwable`] is for asking by name.
    pub fn as_linked(&self) -> Throwable {
        if self.throwable.exception == NOT_FOUND {
            Throwable::new(NO_DEFINITION, self.throwable.message.replace('.', "/"))
        } else {
            self.throwable.clone()
        }
    }
}

pub(super) fn unreadable(name: &str, reason: String) -> (Cause, Throwable) {
    (Cause::Unreadable(reason), Throwable::new(NOT_FOUND, name.replace('/', ".")))
}

pub(super) fn malformed(throwable: Throwable) -> (Cause, Throwable) {
    let is_version = throwable.exception == "java.lang.UnsupportedClassVersionError";
    (if is_version { Cause::Version } else { Cause::Format }, throwable)
}

pub(super) fn check_package_name(
    package: &str,
    loader: LoaderId,
    release: Release,
) -> Result<(), (Cause, Throwable)> {
    let is_trusted = loader == LoaderId::BOOT || (loader == LoaderId::PLATFORM && release.has_modules());
    if is_trusted || !is_reserved(package) {
        return Ok(());
    }
    Err((
        Cause::Prohibited,
        Throwable::new("java.lang.SecurityException", format!("Prohibited package name: {package}")),
    ))
}

pub(super) fn check_name(asked: &str, found: &str, release: Release) -> Result<(), (Cause, Throwable)> {
    if asked == found {
        return Ok(());
    }
    let (first, second) = if release.swaps_wrong_name() { (found, asked) } else { (asked, found) };
    let throwable = Throwable::new(NO_DEFINITION, format!("{first} (wrong name: {second})"));
    Err((Cause::WrongName(found.replace('/', ".")), throwable))
}
