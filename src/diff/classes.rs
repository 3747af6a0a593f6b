//! The classes that come from elsewhere, or from nowhere.

use std::borrow::Cow;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::{LoaderId, Place, Query, QueryKind};
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Root, class_entry, internal_name_of};
use hashbrown::HashSet;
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

pub fn compare<'s>(
    simulations: Pair<&'s Simulation>,
    counterparts: &super::Counterparts,
) -> Vec<ClassChange<'s>> {
    let system = simulations.map(|side| {
        let modules = side.jvm().modules().filter(|module| module.reference.site == Site::System);
        let runtime = &side.setup.runtime;
        (&runtime.home, &runtime.version, modules.map(|module| module.name()).collect::<HashSet<_>>())
    });
    // Reading every class is worth it only if some class of the runtime can have come or gone.
    let (with_uses, mut seen) = (system.before != system.after, HashSet::new());
    let Pair { before, after } = simulations.map(own_roots);
    let mut tasks: Vec<_> = before.into_iter().chain(after).collect();
    tasks.retain(|(asked, root)| seen.insert((*asked, root.location(), root.overlays())));
    let changes = parallel::map(&tasks, |&(asked, root)| {
        let loaders = simulations.map(|side| (side, side.jvm().find_loader(asked)));
        let change = |entry: Cow<'_, str>| {
            let name = internal_name_of(&entry)?;
            let place = Query::with(&entry, QueryKind::Class, |query| {
                loaders.map(|(side, loader)| Some((side, side.jvm().find(loader?, query, &mut ())?)))
            });
            let [before, after] = [place.before, place.after].map(|at| at.map(|at| Whereabouts::of(at, "")));
            let is_churn = [&before, &after].iter().all(|at| at.as_ref().is_some_and(|at| at.system));
            let has_stayed = before.as_ref().zip(after.as_ref()).is_some_and(|(old, new)| {
                (old.loader, old.module, &old.entry) == (new.loader, new.module, &new.entry)
                    && counterparts.are_alike(
                        simulations.before.short(old.location),
                        simulations.after.short(new.location),
                    )
            });
            (before != after && !is_churn && !has_stayed).then(|| ClassChange {
                name: name.replace('/', "."),
                asked,
                place: place.map(|at| at.map(|at| Whereabouts::of(at, &entry))),
            })
        };
        class_entries(root, with_uses).into_iter().filter_map(change).collect::<Vec<_>>()
    });
    let mut changes: Vec<_> = changes.into_iter().flatten().collect();
    changes.sort_unstable_by(|a, b| (&a.name, a.asked).cmp(&(&b.name, b.asked)));
    changes.dedup();
    changes
}

/// Every jar and directory that is not the runtime's, with the loader to ask for its classes.
fn own_roots(simulation: &Simulation) -> Vec<(&str, &Root)> {
    let jvm = simulation.jvm();
    let own = jvm.roots().filter(|&(loader, root)| !jvm.is_the_runtimes(loader, root));
    own.map(|(id, root)| (&*jvm.loader(id.max(LoaderId::APP)).name, root)).collect()
}

/// The entries of a root, and perhaps those of the classes that they name.
fn class_entries(root: &Root, with_uses: bool) -> Vec<Cow<'_, str>> {
    let (mut own, mut used) = (root.names(), HashSet::<String>::new());
    for entry in own.iter().filter(|entry| with_uses && internal_name_of(entry).is_some()) {
        if let Ok(bytes) = root.read(entry)
            && let Ok(file) = ClassFile::parse(&bytes)
        {
            for name in (1..file.pool().count()).filter_map(|index| file.pool().class(index)) {
                used.get_or_insert_with(&*name, str::to_owned);
            }
        }
    }
    own.extend(used.iter().filter(|name| !name.starts_with('[')).map(|name| class_entry(name).into()));
    own
}

impl<'s> Whereabouts<'s> {
    fn of((simulation, place): (&'s Simulation, Place<'s>), entry: &str) -> Self {
        let jvm = simulation.jvm();
        Self {
            loader: &jvm.loader(place.loader).name,
            module: place.module.map(|id| jvm.module(id).name()),
            location: place.root.location(),
            entry: place.version.entry(entry).into(),
            system: simulation.jvm().is_the_runtimes(place.loader, place.root),
        }
    }
}
