//! The classes that come from elsewhere, or from nowhere.

use std::sync::Arc;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::finder::Site;
use bootlayer_modules::legacy::LegacyPaths;
use bootlayer_modules::loader::{LoaderId, Query, QueryKind};
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Root, class_entry, class_of};
use hashbrown::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::Pair;
use crate::simulation::Simulation;

/// A class that a loader finds in different places in the two launches, or in only one of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ClassChange<'s> {
    /// Its dotted name.
    pub name: String,
    /// The loader that is asked.
    pub asked: &'s str,
    /// Where it comes from in each launch, if from anywhere.
    #[serde(flatten)]
    pub place: Pair<Option<Whereabouts<'s>>>,
}

/// The copy of a class that a loader finds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Whereabouts<'s> {
    /// The loader that defines it.
    pub loader: &'s str,
    /// Its module, if that is named.
    pub module: Option<&'s str>,
    /// Its jar or directory, or `jrt:/MODULE`.
    pub location: &'s str,
    /// The path within it.
    pub entry: String,
    /// Whether it is the runtime's own.
    pub system: bool,
}

pub fn compare<'s>(simulations: Pair<&'s Simulation>) -> Vec<ClassChange<'s>> {
    let system = simulations.map(|side| {
        let modules = side.jvm().modules().filter(|module| module.reference.site == Site::System);
        let runtime = &side.setup.runtime;
        (&runtime.home, &runtime.version, modules.map(|module| module.name()).collect::<HashSet<_>>())
    });
    // Reading every class is worth it only if some class of the runtime can have come or gone.
    let (with_uses, mut seen) = (system.before != system.after, HashSet::new());
    let Pair { before, after } = simulations.map(own_roots);
    let task = |(asked, root): (&'s str, &'s Root)| {
        (asked, root, with_uses && seen.insert((asked, root.location())))
    };
    let tasks: Vec<_> = before.into_iter().chain(after).map(task).collect();
    let names = parallel::map(&tasks, |&(asked, root, with_uses)| {
        classes_of(root, with_uses).into_iter().map(|name| (name, asked)).collect::<Vec<_>>()
    });
    let mut names: Vec<_> = names.into_iter().flatten().collect();
    names.par_sort_unstable();
    names.dedup();
    let change = |(name, asked): (String, &'s str)| {
        let place = simulations.map(|side| find(side, asked, &name));
        let is_churn = [&place.before, &place.after].iter().all(|at| at.as_ref().is_some_and(|at| at.system));
        (place.before != place.after && !is_churn).then_some(ClassChange { name, asked, place })
    };
    names.into_par_iter().filter_map(change).collect()
}

/// Every jar and directory that is not the runtime's, with the loader to ask for its classes.
fn own_roots(simulation: &Simulation) -> Vec<(&str, &Root)> {
    let jvm = simulation.jvm();
    let own = jvm.roots().filter(|(_, root)| !is_system(simulation, root));
    own.map(|(id, root)| (&*jvm.loader(id.max(LoaderId::APP)).name, root)).collect()
}

fn is_system(simulation: &Simulation, root: &Root) -> bool {
    let LegacyPaths { endorsed, boot, extensions } = &simulation.setup.runtime.legacy;
    root.location().starts_with("jrt:")
        || endorsed.iter().chain(boot).chain(extensions).any(|jar| Arc::ptr_eq(&jar.source, &root.source))
}

/// The dotted names of a root's classes, and perhaps of those that they name.
fn classes_of(root: &Root, with_uses: bool) -> Vec<String> {
    let (mut own, mut used) = (Vec::new(), HashSet::<String>::new());
    for entry in root.names() {
        let Some(class) = class_of(&entry) else { continue };
        own.push(class);
        if with_uses
            && let Ok(bytes) = root.read(&entry)
            && let Ok(file) = ClassFile::parse(&bytes)
        {
            for name in (1..file.pool().count()).filter_map(|index| file.pool().class(index)) {
                used.get_or_insert_with(&*name, str::to_owned);
            }
        }
    }
    own.extend(used.iter().filter(|name| !name.starts_with('[')).map(|name| name.replace('/', ".")));
    own
}

fn find<'s>(simulation: &'s Simulation, asked: &str, name: &str) -> Option<Whereabouts<'s>> {
    let (jvm, entry) = (simulation.jvm(), class_entry(name));
    let loader = jvm.find_loader(asked)?;
    let place = Query::with(&entry, QueryKind::Class, |query| jvm.find(loader, query, &mut ()))?;
    Some(Whereabouts {
        loader: &jvm.loader(place.loader).name,
        module: place.module.map(|id| jvm.module(id).name()),
        location: place.root.location(),
        entry: place.version.entry(&entry).into(),
        system: is_system(simulation, place.root),
    })
}
