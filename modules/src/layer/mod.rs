//! A module layer: a configuration, and the loader of each of its modules.

mod packed;
mod plan;

use std::sync::Arc;

use crate::fault::Fault;
use crate::loader::LoaderId;
use crate::resolve::{Configuration, Module, ModuleId};
pub use plan::{ImportConflict, LayerPlan, NewLayer};

/// What `java.lang.ModuleLayer` holds.
#[derive(Debug)]
pub struct Layer {
    /// `boot`, or the name that its maker gave it.
    pub name: String,
    /// Its modules, what they read, and the map from package to module.
    pub configuration: Arc<Configuration>,
    /// One for each module, in the order of their ids.
    pub loaders: Vec<LoaderId>,
    /// The names of the layers that it was made on, in order.
    pub parents: Vec<String>,
}

impl Layer {
    pub(crate) fn boot(configuration: Configuration, loaders: Vec<LoaderId>) -> Self {
        Self { name: "boot".into(), configuration: Arc::new(configuration), loaders, parents: Vec::new() }
    }

    /// Its modules, each with its loader.
    pub fn modules(&self) -> impl Iterator<Item = (&Module, LoaderId)> {
        self.configuration.modules().zip(self.loaders.iter().copied())
    }

    /// The loader of one of its modules.
    pub fn loader_of(&self, module: ModuleId) -> LoaderId {
        self.loaders[self.loaders.len() - (self.configuration.end_id() - module.0) as usize]
    }

    /// A fault for each package that two modules hold, unless resolution has reported that package.
    /// The boot layer, and any layer with one loader, allows none.
    pub fn split_packages(&self, reported: &[Fault], in_boot_layer: bool) -> Vec<Fault> {
        let mut known = hashbrown::HashSet::new();
        for fault in reported {
            if let Fault::TwoSuppliers { package, first, second, .. } = fault {
                known.extend([(package, first.name()), (package, second.name())]);
            }
        }
        let mut faults = Vec::new();
        for (package, holders) in self.configuration.packages().split() {
            let mut modules = holders.iter().filter_map(|&id| self.configuration.get(id));
            let Some(first) = modules.next() else { continue };
            let is_known = |module: &Module| known.contains(&(package, module.name()));
            faults.extend(modules.filter(|second| !(is_known(first) && is_known(second))).map(|second| {
                let (first, second) = (first.reference.clone(), second.reference.clone());
                Fault::SplitPackage { package: package.clone(), first, second, in_boot_layer }
            }));
        }
        faults
    }

    /// A fault for each module that holds a `java.*` package and is not in one of the JDK's own loaders.
    pub fn prohibited_packages(&self, in_boot_layer: bool) -> Vec<Fault> {
        let untrusted =
            self.modules().filter(|(_, loader)| ![LoaderId::BOOT, LoaderId::PLATFORM].contains(loader));
        let fault = |(module, _): (&Module, _)| {
            let package = module.descriptor().packages.iter().find(|package| is_reserved(package))?.clone();
            Some(Fault::ProhibitedPackage { package, module: module.reference.clone(), in_boot_layer })
        };
        untrusted.filter_map(fault).collect()
    }
}

/// Whether only the JDK's own loaders may define classes in this dotted package.
pub fn is_reserved(package: &str) -> bool {
    package == "java" || package.starts_with("java.")
}
