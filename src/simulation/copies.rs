//! Every copy of an entry in a launch, whether or not a loader can reach it.

use std::sync::Arc;

use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::ignored::Skip;
use bootlayer_modules::loader::{Place, Query, QueryKind};
use bootlayer_modules::source::{Root, Version};

use crate::simulation::Simulation;

/// A copy of an entry, and what it is part of.
#[derive(Clone, Copy, Debug)]
pub enum ClassCopy<'s> {
    /// In a resolved module or on a loader's path.
    Placed(Place<'s>),
    /// In a module that is not resolved.
    Unresolved(&'s Arc<ModuleRef>, &'s Root, Version),
    /// In a module whose name an earlier one has taken.
    Replaced(&'s Arc<ModuleRef>, &'s Root, Version),
}

impl<'s> ClassCopy<'s> {
    /// Its jar or directory, and the overlay there.
    pub fn at(&self) -> (&'s Root, Version) {
        match *self {
            Self::Placed(Place { root, version, .. })
            | Self::Unresolved(_, root, version)
            | Self::Replaced(_, root, version) => (root, version),
        }
    }
}

impl Simulation {
    /// The copies in resolved modules, then those on paths, then those in modules that are left out.
    pub fn copies_of(&self, entry: &str, kind: QueryKind) -> Vec<ClassCopy<'_>> {
        Query::with(entry, kind, |query| self.copies(query))
    }

    pub(crate) fn copies(&self, query: &Query<'_>) -> Vec<ClassCopy<'_>> {
        let (jvm, entry) = (self.jvm(), query.entry);
        // Asking each module of the image would touch a page of its index for each.
        let may_hold = |module: &ModuleRef| {
            module.site != Site::System
                || !module.patches.is_empty()
                || module.descriptor.contains(query.package)
        };
        let in_modules = jvm.modules().filter(|module| may_hold(&module.reference));
        let mut found: Vec<_> =
            in_modules.flat_map(|module| jvm.copies_in(module.id, entry)).map(ClassCopy::Placed).collect();
        for (id, loader) in jvm.loaders() {
            let copies = loader.path.copies(entry, query.kind);
            found.extend(
                copies.map(|(root, version)| {
                    ClassCopy::Placed(Place { loader: id, module: None, root, version })
                }),
            );
        }
        for module in self.left_out_modules().filter(|module| may_hold(module)) {
            found.extend(
                module
                    .roots()
                    .filter_map(|root| Some(ClassCopy::Unresolved(module, root, root.find(entry)?))),
            );
        }
        for ignored in &self.boot.ignored {
            if let Skip::ShadowedModule { loser, .. } = &ignored.what {
                found.extend(
                    loser.root.find(entry).map(|version| ClassCopy::Replaced(loser, &loser.root, version)),
                );
            }
        }
        found
    }

    /// The same as [`Self::unresolved_modules`], and then those that other layers leave out.
    pub fn left_out_modules(&self) -> impl Iterator<Item = &Arc<ModuleRef>> {
        let of_layers = self.jvm().layers()[1..].iter().flat_map(|layer| {
            let observable = layer.configuration.observable().modules().iter();
            observable.filter(|module| layer.configuration.find_own(module.name()).is_none())
        });
        self.unresolved_modules().chain(of_layers)
    }

    /// The modules of the runtime and of the module paths that are not in the boot layer.
    pub fn unresolved_modules(&self) -> impl Iterator<Item = &Arc<ModuleRef>> {
        let configuration = &self.jvm().boot_layer().configuration;
        self.boot.unlimited.modules().iter().filter(|module| configuration.find_own(module.name()).is_none())
    }
}
