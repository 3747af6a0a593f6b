//! The map from each package to the module that owns it.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::{Configuration, ModuleId};
use crate::descriptor::Name;
use crate::descriptor::names::package_of;

/// The packages of one configuration's own modules.
#[derive(Debug, Default)]
pub struct PackageMap {
    owners: HashMap<Name, ModuleId>,
    /// The packages that several modules hold, with all of them.
    split: BTreeMap<Name, Vec<ModuleId>>,
    /// The packages that an ancestor holds too.
    pub(super) inherited: Vec<Name>,
}

impl PackageMap {
    pub(super) fn of(configuration: &Configuration) -> Self {
        let count = configuration.modules().map(|module| module.descriptor().packages.len()).sum();
        let mut map = Self { owners: HashMap::with_capacity(count), ..Self::default() };
        for module in configuration.modules() {
            for package in &module.descriptor().packages {
                if let Err(taken) = map.owners.try_insert(package.clone(), module.id) {
                    map.split
                        .entry(package.clone())
                        .or_insert_with(|| vec![*taken.entry.get()])
                        .push(module.id);
                }
                if configuration.ancestors.iter().any(|ancestor| ancestor.packages.owner(package).is_some()) {
                    map.inherited.push(package.clone());
                }
            }
        }
        map
    }

    /// The module that owns a dotted package; of several, the first that was resolved.
    #[inline]
    pub fn owner(&self, package: &str) -> Option<ModuleId> {
        self.owners.get(package).copied()
    }

    /// The module that owns the package of a dotted class name.
    #[inline]
    pub fn owner_of_class(&self, class: &str) -> Option<ModuleId> {
        self.owner(package_of(class))
    }

    /// Every module that holds the package.
    pub fn holders(&self, package: &str) -> &[ModuleId] {
        let Some(owner) = self.owners.get(package) else { return &[] };
        self.split.get(package).map_or(std::slice::from_ref(owner), Vec::as_slice)
    }

    /// The packages that several modules hold, by name.
    pub fn split(&self) -> impl Iterator<Item = (&Name, &[ModuleId])> {
        self.split.iter().map(|(package, holders)| (package, holders.as_slice()))
    }
}
