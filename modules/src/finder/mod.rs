//! From paths to module descriptors.

mod module;
mod patch;
mod scan;

use std::sync::Arc;

use hashbrown::HashMap;

use crate::descriptor::{Descriptor, Name};
use crate::ignored::{Ignored, Skip};
use crate::origin::Origin;
use crate::package_key::PackageKeys;
use crate::source::Root;

pub use module::{read_jar, read_module};
pub use patch::{Patch, Patches};
pub use scan::{Candidate, Element, MAX_MODULES, Scan, survey};

/// Where a module was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// The upgrade module path.
    Upgrade,
    /// The runtime itself.
    System,
    /// The module path of the launch, or of a layer.
    Path,
}

/// A module that can be resolved: its descriptor and its content.
#[derive(Clone, Debug)]
pub struct ModuleRef {
    /// The descriptor, with the packages that patches add.
    pub descriptor: Descriptor,
    /// The module's own content.
    pub root: Root,
    /// Its path from the root with every `.` kept, as in its URL. None for a system module.
    pub spelt: Option<std::path::PathBuf>,
    /// Searched before `root`, in order.
    pub patches: Vec<Patch>,
    /// Where it was found.
    pub site: Site,
    /// The option that named its path.
    pub origin: Origin,
    pub(crate) package_keys: PackageKeys,
}

impl ModuleRef {
    /// A module without patches.
    pub fn new(descriptor: Descriptor, root: Root, site: Site, origin: Origin) -> Self {
        let package_keys = PackageKeys::of(&descriptor.packages);
        Self { descriptor, root, spelt: None, patches: Vec::new(), site, origin, package_keys }
    }

    /// The module's name.
    pub fn name(&self) -> &str {
        &self.descriptor.name
    }

    /// The location of its own content.
    pub fn location(&self) -> &str {
        self.root.location()
    }

    /// The last part of the location.
    pub fn file_name(&self) -> &str {
        self.location().rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    /// The patches and then the module's own content: the order of search.
    pub fn roots(&self) -> impl Iterator<Item = &Root> {
        self.patches.iter().map(|patch| &patch.root).chain([&self.root])
    }
}

impl std::fmt::Display for ModuleRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// The observable modules: for each name, the first module that was offered.
#[derive(Clone, Debug, Default)]
pub struct Finder {
    modules: Vec<Arc<ModuleRef>>,
    by_name: HashMap<Name, usize>,
}

impl Finder {
    /// Takes modules in the order of search, and reports those whose name is taken.
    pub fn new(modules: impl IntoIterator<Item = Arc<ModuleRef>>, ignored: &mut Vec<Ignored>) -> Self {
        let mut finder = Self::default();
        for module in modules {
            let next = finder.modules.len();
            let index = *finder.by_name.entry(module.descriptor.name.clone()).or_insert(next);
            if index == next {
                finder.modules.push(module);
            } else {
                let (origin, winner) = (module.origin, finder.modules[index].clone());
                ignored.push(Skip::ShadowedModule { loser: module, winner }.at(origin));
            }
        }
        finder
    }

    /// The modules, in the order of search.
    pub fn modules(&self) -> &[Arc<ModuleRef>] {
        &self.modules
    }

    /// The module of this name.
    pub fn find(&self, name: &str) -> Option<&Arc<ModuleRef>> {
        self.index_of(name).map(|index| &self.modules[index])
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
