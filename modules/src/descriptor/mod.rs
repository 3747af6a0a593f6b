//! Module descriptors: what `module-info.class` declares, or what the JVM derives for a plain jar.

mod automatic;
mod clauses;
mod constants;
pub mod names;
mod read;
mod scan;

use std::sync::Arc;

pub use automatic::{Obstacle, PlainJar, Underivable, automatic_name, derive_automatic, service_file_lines};
pub(crate) use read::is_unsupported_version;
pub use scan::scan_packages;

use crate::classfile::Throwable;

/// The dotted name of a module, package or class. Clones share the text.
pub type Name = Arc<str>;

/// What `java.lang.module.ModuleDescriptor` holds, with the attributes that only the JDK reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    /// The module's name.
    pub name: Name,
    /// The version as written, whether or not it parses.
    pub version: Option<Name>,
    /// Whether the module is normal, open or automatic.
    pub kind: ModuleKind,
    /// Its dependences, in the order of declaration.
    pub requires: Vec<Requires>,
    /// The packages that it exports, sorted by package.
    pub exports: Vec<Grant>,
    /// The packages that it opens, sorted by package.
    pub opens: Vec<Grant>,
    /// The services that it uses.
    pub uses: Vec<Name>,
    /// The services that it provides.
    pub provides: Vec<Provides>,
    /// All its packages, sorted and distinct.
    pub packages: Vec<Name>,
    /// The class that `-m MODULE` starts.
    pub main_class: Option<Name>,
    /// The module is left out of the default roots.
    pub not_resolved_by_default: bool,
    /// The module is an incubator.
    pub incubating: bool,
    /// The hashes of the modules that are tied to this one.
    pub hashes: Option<Hashes>,
    /// The platform that the module was built for, such as `linux-amd64`.
    pub target_platform: Option<Name>,
}

/// How a module grants access to packages that it does not list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ModuleKind {
    /// Only the listed packages are exported or open.
    #[default]
    Normal,
    /// Every package is open.
    Open,
    /// A plain jar on a module path: every package is exported and open.
    Automatic,
}

/// A `requires` clause.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requires {
    /// The module that is required.
    pub name: Name,
    /// Whoever reads the declaring module reads this one too.
    pub transitive: bool,
    /// Needed to compile, and optional at run time.
    pub is_static: bool,
    /// Declared implicitly, as `java.base` is.
    pub mandated: bool,
    /// Added by a tool.
    pub synthetic: bool,
}

/// An `exports` or `opens` clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    /// The package.
    pub package: Name,
    /// The modules that get it. None means everyone.
    pub targets: Vec<Name>,
}

/// A `provides` clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provides {
    /// The service's type.
    pub service: Name,
    /// The provider classes, in the order of declaration.
    pub providers: Vec<Name>,
}

/// The `ModuleHashes` attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hashes {
    /// The digest's Java name, such as `SHA-256`.
    pub algorithm: Name,
    /// Each module with its hash.
    pub modules: Vec<(Name, Box<[u8]>)>,
}

impl Descriptor {
    /// Whether this describes a plain jar on a module path.
    pub fn is_automatic(&self) -> bool {
        self.kind == ModuleKind::Automatic
    }

    /// Whether the module holds the package.
    pub fn contains(&self, package: &str) -> bool {
        self.packages.binary_search_by(|held| (**held).cmp(package)).is_ok()
    }

    /// The `exports` clause for a package.
    pub fn export(&self, package: &str) -> Option<&Grant> {
        Grant::find(&self.exports, package)
    }

    /// The `opens` clause for a package.
    pub fn open(&self, package: &str) -> Option<&Grant> {
        Grant::find(&self.opens, package)
    }

    /// Whether the declaration alone exports the package to the named module.
    pub fn exports_to(&self, package: &str, module: &str) -> bool {
        if self.is_automatic() {
            return self.contains(package);
        }
        self.export(package).is_some_and(|grant| grant.reaches(module))
    }
}

impl Grant {
    /// Whether the named module gets the package.
    pub fn reaches(&self, module: &str) -> bool {
        self.targets.is_empty() || self.targets.iter().any(|target| &**target == module)
    }

    fn find<'a>(grants: &'a [Grant], package: &str) -> Option<&'a Grant> {
        let index = grants.binary_search_by(|grant| (*grant.package).cmp(package));
        index.ok().map(|index| &grants[index])
    }
}

/// The exception for a descriptor that breaks a rule.
#[cold]
fn invalid(message: impl Into<String>) -> Throwable {
    Throwable::new("java.lang.module.InvalidModuleDescriptorException", message)
}
