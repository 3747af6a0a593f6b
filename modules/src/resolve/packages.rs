//! The map from each package to the module that owns it.

use std::collections::BTreeMap;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::{Configuration, ModuleId};
use crate::descriptor::Name;
use crate::descriptor::names::package_of;
use crate::loader::Package;
use crate::package_key::Key;

/// The packages of one configuration's own modules.
#[derive(Debug, Default)]
pub struct PackageMap {
    owners: HashTable<Slot>,
    /// The names, one after another.
    text: Vec<u8>,
    /// The packages that several modules hold, with all of them.
    split: BTreeMap<Name, Vec<ModuleId>>,
    /// The packages that an ancestor holds too.
    pub(super) inherited: Vec<Name>,
}

#[derive(Debug)]
struct Slot {
    start: u32,
    end: u32,
    owner: ModuleId,
}

impl Slot {
    #[inline]
    fn name<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.start as usize..self.end as usize]
    }
}

impl PackageMap {
    pub(super) fn of(configuration: &Configuration) -> Self {
        let all_keys = || configuration.modules().map(|module| &module.reference.package_keys);
        let mut text = Vec::with_capacity(all_keys().map(|keys| keys.text.len()).sum());
        all_keys().for_each(|keys| text.extend_from_slice(&keys.text));
        // A table that is half empty has few collisions, and never has to grow.
        let mut owners = HashTable::with_capacity(2 * all_keys().map(|keys| keys.keys.len()).sum::<usize>());
        let (mut split, mut start) = (BTreeMap::<Name, Vec<ModuleId>>::new(), 0);
        for module in configuration.modules() {
            for (&(hash, length), package) in
                module.reference.package_keys.keys.iter().zip(&module.descriptor().packages)
            {
                let slot = Slot { start, end: start + length, owner: module.id };
                start = slot.end;
                let is_same = |other: &Slot| other.name(&text) == slot.name(&text);
                match owners.entry(hash, is_same, |other| Key::new(other.name(&text)).hash()) {
                    Entry::Vacant(vacant) => drop(vacant.insert(slot)),
                    Entry::Occupied(taken) => split
                        .entry(package.clone())
                        .or_insert_with(|| vec![taken.get().owner])
                        .push(module.id),
                }
            }
        }
        let is_inherited = |package: &&Name| {
            configuration.ancestors.iter().any(|ancestor| ancestor.packages.owner(package).is_some())
        };
        let heirs = configuration.modules().filter(|_| !configuration.ancestors.is_empty());
        let inherited =
            heirs.flat_map(|module| &module.descriptor().packages).filter(is_inherited).cloned().collect();
        Self { owners, text, split, inherited }
    }

    #[inline(always)]
    fn find(&self, package: &[u8]) -> Option<&ModuleId> {
        let key = Key::new(package);
        self.find_key(&key, key.hash())
    }

    #[inline(always)]
    fn find_key(&self, key: &Key<'_>, hash: u64) -> Option<&ModuleId> {
        self.owners.find(hash, |slot| key.is(slot.name(&self.text))).map(|slot| &slot.owner)
    }

    /// The module that owns the package of a query. This is the look-up that loaders make.
    #[inline(always)]
    pub fn owner_of(&self, package: &Package<'_>) -> Option<ModuleId> {
        self.find_key(&package.key, package.hash).copied()
    }

    /// The module that owns a dotted package; of several, the first that was resolved.
    pub fn owner(&self, package: &str) -> Option<ModuleId> {
        self.find(package.as_bytes()).copied()
    }

    /// The module that owns the package of a dotted class name.
    pub fn owner_of_class(&self, class: &str) -> Option<ModuleId> {
        self.owner(package_of(class))
    }

    /// Every module that holds the package.
    pub fn holders(&self, package: &str) -> &[ModuleId] {
        let Some(owner) = self.find(package.as_bytes()) else { return &[] };
        self.split.get(package).map_or(std::slice::from_ref(owner), Vec::as_slice)
    }

    /// The packages that several modules hold, by name.
    pub fn split(&self) -> impl Iterator<Item = (&Name, &[ModuleId])> {
        self.split.iter().map(|(package, holders)| (package, holders.as_slice()))
    }
}
