//! The loader of a module layer, for all its modules or for one.
//!
//! A class is sought in just one place: the loader's own module with that package; else the loader
//! of a module that exports the package to one of its own; else the parent. A resource is sought in
//! the loader's own modules, and then in the parent.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::{Because, Delegation, Hop, LoaderId, Query, QueryKind, Route};
use crate::descriptor::Name;
use crate::hash_order::{DEFAULT_BUCKETS, sort_as_java};
use crate::jvm::Jvm;
use crate::layer::ImportConflict;
use crate::package_key::Key;
use crate::resolve::{Module, ModuleId};

#[derive(Debug)]
pub(crate) struct Layered {
    /// In the order of search for resources.
    modules: Vec<ModuleId>,
    /// Each package that it does not leave to its parent, with the module and loader that have it.
    packages: HashTable<Home>,
}

type Home = (Name, (ModuleId, LoaderId));

fn entry<'t>(packages: &'t mut HashTable<Home>, package: &Name) -> Entry<'t, Home> {
    let hash = |name: &str| Key::new(name.as_bytes()).hash();
    packages.entry(hash(package), |(name, _)| name == package, |(name, _)| hash(name))
}

impl Layered {
    /// The order of the loader that defines `own`, which are modules of one layer of `jvm`.
    pub fn new(jvm: &Jvm, mut own: Vec<&Module>, conflicts: &mut Vec<ImportConflict>) -> Self {
        let base = &jvm.boot_layer().configuration;
        let exports = base.find_own("java.base").map_or(0, |base| base.descriptor().exports.len());
        let mut packages = HashTable::with_capacity(exports);
        let mut has_imported = hashbrown::HashSet::new();
        for reader in &own {
            let (loader, layer) = (jvm.loader_of(reader.id), jvm.layer_of(reader.id));
            // Where there are several readers, every exporter is in a layer above, and gives them all the same.
            for id in
                reader.read_modules().filter(|&id| jvm.loader_of(id) != loader && has_imported.insert(id))
            {
                let (exporter, home) = (jvm.module(id), jvm.loader_of(id));
                if exporter.descriptor().is_automatic() && !jvm.release().imports_automatic_modules() {
                    continue;
                }
                let is_sibling = std::ptr::eq(jvm.layer_of(id), layer);
                for package in exported(exporter, is_sibling.then(|| reader.name())) {
                    let (first, first_home) = entry(&mut packages, package)
                        .or_insert_with(|| (package.clone(), (id, home)))
                        .get()
                        .1;
                    if first_home != home {
                        conflicts.push(ImportConflict { package: package.clone(), exporters: [first, id] });
                    }
                }
            }
        }
        for module in own.iter().rev() {
            let home = (module.id, jvm.loader_of(module.id));
            for package in &module.descriptor().packages {
                entry(&mut packages, package).insert((package.clone(), home));
            }
        }
        let count = own.len();
        sort_as_java(&mut own, count, DEFAULT_BUCKETS, |module| module.name());
        Self { modules: own.iter().map(|module| module.id).collect(), packages }
    }
}

/// A qualified export counts only for a reader in the exporter's own layer.
fn exported<'a>(exporter: &'a Module, sibling: Option<&'a str>) -> impl Iterator<Item = &'a Name> {
    let descriptor = exporter.descriptor();
    let all = if descriptor.is_automatic() { descriptor.packages.as_slice() } else { &[] };
    let exports = descriptor.exports.iter();
    let exports =
        exports.filter(move |export| sibling.map_or(export.targets.is_empty(), |name| export.reaches(name)));
    all.iter().chain(exports.map(|export| &export.package))
}

impl Delegation for Layered {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        let found = self.packages.find(query.package.hash, |(name, _)| query.package.key.is(name.as_bytes()));
        match (query.kind, found.map(|&(_, home)| home)) {
            (QueryKind::Class, Some((module, home))) if home == loader => {
                return route.push(Hop::Module(module));
            }
            (QueryKind::Class, Some((module, home))) => {
                return route.push(Hop::Ask(home, Because::Owner(module)));
            }
            (QueryKind::Class, None) => {}
            (QueryKind::Resource, Some((module, home))) if home == loader => {
                route.extend(jvm.reveals(module, query).then_some(Hop::Module(module)));
            }
            (QueryKind::Resource, _) => route.extend(self.modules.iter().copied().map(Hop::Module)),
        }
        route.extend(jvm.loader(loader).ask_parent());
    }

    fn kind(&self) -> &'static str {
        "layer"
    }
}
