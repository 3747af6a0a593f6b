//! The jars, directories and runtime modules that a JVM's loaders read.

use crate::finder::Site;
use crate::jvm::Jvm;
use crate::loader::LoaderId;
use crate::origin::Origin;
use crate::resolve::Module;
use crate::source::Root;

/// A root, with its place in a JVM.
#[derive(Clone, Copy, Debug)]
pub struct PlacedRoot<'j> {
    /// The root.
    pub root: &'j Root,
    /// The loader that defines its classes.
    pub loader: LoaderId,
    /// None for an element of the loader's path.
    pub module: Option<&'j Module>,
    /// What brought it, or its module.
    pub origin: Origin,
    /// Whether it is part of the JDK, as against the application or a patch.
    pub is_the_runtimes: bool,
}

impl PlacedRoot<'_> {
    /// Whether it is a patch of its module.
    pub fn is_patch(&self) -> bool {
        self.module.is_some_and(|module| !std::ptr::eq(&module.reference.root, self.root))
    }
}

impl Jvm {
    /// Every root: each module's patches and the module itself, and then each loader's path.
    pub fn placed_roots(&self) -> impl Iterator<Item = PlacedRoot<'_>> {
        let placed = |root, loader, module, origin| PlacedRoot {
            root,
            loader,
            module,
            origin,
            is_the_runtimes: self.is_the_runtimes(loader, root),
        };
        let in_modules = self.modules().flat_map(move |module| {
            let (loader, reference) = (self.loader_of(module.id), &module.reference);
            reference.roots().map(move |root| placed(root, loader, Some(module), reference.origin))
        });
        let on_paths = self.loaders().flat_map(move |(id, loader)| {
            loader.path.elements().iter().map(move |element| placed(&element.root, id, None, element.origin))
        });
        in_modules.chain(on_paths)
    }

    /// The same, each with its loader alone.
    pub fn roots(&self) -> impl Iterator<Item = (LoaderId, &Root)> {
        self.placed_roots().map(|placed| (placed.loader, placed.root))
    }

    /// Those whose code may not link: all but the runtime's, save its modules that are patched.
    pub fn roots_to_link(&self) -> Vec<(LoaderId, &Root)> {
        let is_patched =
            |module: &Module| module.reference.site == Site::System && !module.reference.patches.is_empty();
        let wanted = self
            .placed_roots()
            .filter(|placed| !placed.is_the_runtimes || placed.module.is_some_and(is_patched));
        wanted
            .filter(|placed| placed.root.source.has_code())
            .map(|placed| (placed.loader, placed.root))
            .collect()
    }
}
