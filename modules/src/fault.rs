//! Why a layer can't be made: faults as values, and the JVM's words for them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::classfile::Throwable;
use crate::descriptor::names::package_of;
use crate::descriptor::{Name, Underivable};
use crate::finder::{ModuleRef, Site};
use crate::origin::Origin;
use crate::release::Release;

const FIND: &str = "java.lang.module.FindException";
const RESOLUTION: &str = "java.lang.module.ResolutionException";
const INSTANTIATION: &str = "java.lang.LayerInstantiationException";
const RUNTIME: &str = "java.lang.RuntimeException";

type Module = Arc<ModuleRef>;

/// One reason that the JVM, or a layer, does not come up.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Fault {
    /// The value of a module option does not parse.
    BadOption { message: String, origin: Origin },
    /// A second `--patch-module` names this module.
    PatchedTwice { module: Name, origin: Origin },
    /// An element of a `--patch-module` is a file but not a jar.
    BadPatch { path: PathBuf, cause: Throwable, origin: Origin },
    /// A file or directory on a module path can't be a module.
    BadModule { path: PathBuf, flaw: Flaw, origin: Origin },
    /// One directory holds two modules of one name.
    TwoVersions { directory: PathBuf, first: Module, second: Module },
    /// A root, or a module that another requires, is not observable.
    NotFound { name: Name, required_by: Option<Module>, origin: Origin },
    /// Modules that require one another, the last requiring the first.
    Cycle(Vec<Module>),
    /// A module is not the one that `recorder` was tied to. `actual` is none if it can't be hashed.
    Hash { module: Module, recorder: Module, expected: String, actual: Option<String> },
    /// A module was built for another platform than the rest.
    Platform { module: Module, others: Name },
    /// A module reads two modules of one name, or one of its own name.
    SameName { reader: Module, name: Name },
    /// `reader` gets a package from two modules. `first` may be the reader itself.
    TwoSuppliers { package: Name, reader: Module, first: Module, second: Module },
    /// A module uses or provides a service whose package nothing exports to it.
    UnreadableService { module: Module, clause: &'static str, service: Name },
    /// A module of the boot loader comes from a path.
    BootModuleReplaced(Module),
    /// Two modules of the boot layer, or of one loader, hold the same package.
    SplitPackage { package: Name, first: Module, second: Module, in_boot_layer: bool },
    /// A module outside the JDK's own loaders holds a `java.*` package.
    ProhibitedPackage { package: Name, module: Module, in_boot_layer: bool },
}

/// Why a file or directory can't be a module.
#[derive(Clone, Debug)]
pub enum Flaw {
    /// It is a file whose name does not end in `.jar`.
    UnknownFormat,
    /// It is a `.jmod`, which only the JDK's tools read.
    Jmod,
    /// It is not a zip archive that this release opens.
    NotAZip(Throwable),
    /// It, or its manifest, can't be read.
    Unreadable(Throwable),
    /// Its `module-info.class` is invalid, or does not fit its content.
    Descriptor(Throwable),
    /// Its `module-info.class` is of a version that the release does not take.
    DescriptorVersion(Throwable),
    /// It has no descriptor, and none can be derived.
    Automatic(Underivable),
}

impl Fault {
    /// The option that led to the fault.
    pub fn origin(&self) -> Origin {
        match self {
            Self::NotFound { required_by: Some(module), .. }
            | Self::TwoVersions { second: module, .. }
            | Self::Hash { module, .. }
            | Self::Platform { module, .. }
            | Self::SameName { reader: module, .. }
            | Self::UnreadableService { module, .. }
            | Self::BootModuleReplaced(module)
            | Self::ProhibitedPackage { module, .. } => module.origin,
            Self::BadOption { origin, .. }
            | Self::PatchedTwice { origin, .. }
            | Self::BadPatch { origin, .. }
            | Self::BadModule { origin, .. }
            | Self::NotFound { origin, .. } => *origin,
            Self::Cycle(modules) => modules.iter().map(|module| module.origin).max().unwrap_or_default(),
            Self::TwoSuppliers { first, second, .. } | Self::SplitPackage { first, second, .. } => {
                first.origin.max(second.origin)
            }
        }
    }

    /// What the release throws.
    pub fn throwable(&self, release: Release) -> Throwable {
        let (exception, message) = match self {
            Self::BadOption { message, .. } => (RUNTIME, message.clone()),
            Self::PatchedTwice { module, .. } => {
                (RUNTIME, format!("{module} specified more than once to --patch-module"))
            }
            Self::BadPatch { cause, .. } => ("java.io.UncheckedIOException", cause.to_string()),
            Self::BadModule { path, flaw, .. } => (FIND, flaw.message(&path.to_string_lossy())),
            Self::TwoVersions { directory, first, second } => {
                let (directory, files) =
                    (directory.display(), [second.file_name(), first.file_name()].join(" and "));
                (FIND, format!("Two versions of module {first} found in {directory} ({files})"))
            }
            Self::NotFound { name, required_by: None, .. } => (FIND, format!("Module {name} not found")),
            Self::NotFound { name, required_by: Some(by), .. } => {
                (FIND, format!("Module {name} not found, required by {by}"))
            }
            Self::Cycle(modules) => {
                let names: Vec<&str> =
                    modules.iter().chain(modules.first()).map(|module| module.name()).collect();
                (RESOLUTION, format!("Cycle detected: {}", names.join(" -> ")))
            }
            Self::Hash { module, actual: None, .. } => {
                (FIND, format!("Unable to compute the hash of module {module}"))
            }
            Self::Hash { module, recorder, expected, actual: Some(actual) } => {
                let expected = format!("expected hash ({expected}) recorded in {recorder}");
                (FIND, format!("Hash of {module} ({actual}) differs to {expected}"))
            }
            Self::Platform { module, others } => {
                let own = module.descriptor.target_platform.as_deref().unwrap_or_default();
                let conflict = format!("that conflict with other modules: {others}");
                (FIND, format!("Module {module} has constraints on target platform ({own}) {conflict}"))
            }
            Self::SameName { reader, name } => {
                let which = if reader.name() == &**name { "another module" } else { "more than one module" };
                (RESOLUTION, format!("Module {reader} reads {which} named {name}"))
            }
            Self::TwoSuppliers { package, reader, first, second } if Arc::ptr_eq(reader, first) => {
                let other = format!("module {second} exports package {package} to {reader}");
                (RESOLUTION, format!("Module {reader} contains package {package}, {other}"))
            }
            Self::TwoSuppliers { package, reader, first, second } => (
                RESOLUTION,
                format!("Modules {first} and {second} export package {package} to module {reader}"),
            ),
            Self::UnreadableService { module, clause, service } => {
                let lack = format!("does not read a module that exports {}", package_of(service));
                if release.names_unreadable_service() {
                    (RESOLUTION, format!("Module {module} {clause} {service} but {lack} to {module}"))
                } else {
                    (RESOLUTION, format!("Module {module} {lack}"))
                }
            }
            Self::BootModuleReplaced(module) => {
                let path = if module.site == Site::Upgrade { "upgrade" } else { "application" };
                (RUNTIME, format!("{module}: cannot be loaded from {path} module path"))
            }
            Self::SplitPackage { package, first, second, in_boot_layer: true } => {
                (INSTANTIATION, format!("Package {package} in both module {second} and module {first}"))
            }
            Self::SplitPackage { package, .. } => {
                (INSTANTIATION, format!("Package {package} in more than one module"))
            }
            Self::ProhibitedPackage { package, in_boot_layer, .. } => {
                let loader = match (in_boot_layer, release.names_loaders()) {
                    (true, true) => "'app'",
                    (true, false) => "jdk/internal/loader/ClassLoaders$AppClassLoader",
                    (false, true) => "jdk.internal.loader.Loader",
                    (false, false) => "jdk/internal/loader/Loader",
                };
                let attempt = format!("tried to define prohibited package name: {package}");
                (INSTANTIATION, format!("Class loader (instance of): {loader} {attempt}"))
            }
        };
        Throwable::new(exception, message)
    }

    /// What the JVM prints after `Caused by:`.
    pub fn cause(&self) -> Option<&Throwable> {
        match self {
            Self::BadPatch { cause, .. } => Some(cause),
            Self::BadModule { flaw, .. } => flaw.cause(),
            _ => None,
        }
    }
}

impl Flaw {
    /// The message of the JVM's `FindException` for the module at `path`.
    pub fn message(&self, path: &str) -> String {
        match self {
            Self::UnknownFormat => format!("Module format not recognized: {path}"),
            Self::Jmod => format!("JMOD format not supported at execution time: {path}"),
            Self::NotAZip(_) => format!("Error reading {path}"),
            Self::Unreadable(cause) => cause.to_string(),
            Self::Descriptor(_) | Self::DescriptorVersion(_) => format!("Error reading module: {path}"),
            Self::Automatic(_) => format!("Unable to derive module descriptor for {path}"),
        }
    }

    /// The exception behind the message.
    pub fn cause(&self) -> Option<&Throwable> {
        match self {
            Self::UnknownFormat | Self::Jmod => None,
            Self::NotAZip(cause)
            | Self::Unreadable(cause)
            | Self::Descriptor(cause)
            | Self::DescriptorVersion(cause)
            | Self::Automatic(Underivable { cause, .. }) => Some(cause),
        }
    }
}
