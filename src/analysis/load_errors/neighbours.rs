//! The packages of a launch, and which jars have classes near one that is absent.

use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Jar, Root, class_entry, class_of, directory_of};
use hashbrown::HashMap;

use super::LoadErrors;
use crate::known::is_shared;

#[derive(Default)]
pub struct Packages<'j> {
    /// Each package of the launch, and each above one.
    all: HashMap<String, Package<'j>>,
    by_lower_case: HashMap<String, Vec<&'j Root>>,
}

#[derive(Default)]
pub struct Package<'j> {
    /// False if it only lies above others.
    has_classes: bool,
    /// The application's roots that have classes right in it, and those that have some below it.
    roots: Vec<&'j Root>,
    roots_below: Vec<&'j Root>,
}

/// What a launch has that is like an absent class.
pub enum Neighbours<'j> {
    /// The same class under `javax` for `jakarta`, or the other way round.
    Renamed(String, &'j Root),
    /// These have other classes of its package.
    InPackage(Vec<&'j Root>),
    /// This has the packages around its own.
    Around(&'j Root),
    None,
}

impl<'j> LoadErrors<'_, 'j> {
    pub fn neighbours(&self, name: &str) -> Neighbours<'j> {
        let roots_of = |package: &str| self.packages().all.get(package).map_or(&[][..], |one| &one.roots);
        let renamed = [("javax.", "jakarta."), ("jakarta.", "javax.")]
            .into_iter()
            .find_map(|(from, to)| Some([to, name.strip_prefix(from)?].concat()));
        let holder = |name: &String| {
            roots_of(package_of(name)).iter().find(|root| root.find(&class_entry(name)).is_some())
        };
        if let Some((&root, twin)) = renamed.as_ref().and_then(holder).zip(renamed.clone()) {
            return Neighbours::Renamed(twin, root);
        }
        if self.has_package(package_of(name)) {
            return Neighbours::InPackage(roots_of(package_of(name)).into());
        }
        let above = package_of(self.library_of(name));
        match self
            .packages()
            .all
            .get(above)
            .filter(|_| !is_shared(above))
            .map(|one| (&one.roots[..], &one.roots_below[..]))
        {
            Some((&[only], _) | (&[], &[only])) => Neighbours::Around(only),
            _ => Neighbours::None,
        }
    }

    /// The class whose name differs from this one only in case.
    pub(super) fn in_other_case(&self, name: &str) -> Option<(String, &'j Root)> {
        let (entry, package) = (class_entry(name), package_of(name));
        let packages = self.packages();
        let in_jar = |root: &Root, jar: &Jar| {
            let other = jar.names().find(|other| other.eq_ignore_ascii_case(&entry))?;
            class_of(root.unversioned(other)?)
        };
        let in_directory =
            |root: &Root| class_of(root.names().iter().find(|other| other.eq_ignore_ascii_case(&entry))?);
        packages.by_lower_case.get(&package.to_ascii_lowercase())?.iter().find_map(|&root| {
            Some((root.source.as_jar().map_or_else(|| in_directory(root), |jar| in_jar(root, jar))?, root))
        })
    }

    /// The part of an absent class's dotted name that stands for its library, such as `org.slf4j`.
    pub fn library_of<'n>(&self, name: &'n str) -> &'n str {
        let (package, packages) = (package_of(name), self.packages());
        let mut prefixes = package.match_indices('.').map(|(at, _)| &package[..at]);
        prefixes
            .find(|prefix| !is_shared(prefix) && !packages.all.contains_key(*prefix))
            .unwrap_or(if package.is_empty() { name } else { package })
    }

    /// Whether a loader of the launch has a class of this dotted package.
    pub fn has_package(&self, package: &str) -> bool {
        self.packages().all.get(package).is_some_and(|one| one.has_classes)
    }

    fn packages(&self) -> &Packages<'j> {
        // Listing them runs on the thread pool, where waiting on the cell could wait on this very thread.
        self.packages.get().unwrap_or_else(|| {
            let listed = self.list_packages();
            self.packages.get_or_init(|| listed)
        })
    }

    fn list_packages(&self) -> Packages<'j> {
        let (jvm, mut packages) = (self.classes.jvm(), Packages::default());
        let mut add = |package: &str, root: Option<&'j Root>| {
            let is_new = |roots: &[&Root]| {
                root.filter(|&root| roots.last().is_none_or(|&last| !std::ptr::eq(last, root)))
            };
            let own = packages.all.entry_ref(package).or_default();
            own.has_classes = true;
            own.roots.extend(is_new(&own.roots));
            let alike = packages.by_lower_case.entry(package.to_ascii_lowercase()).or_default();
            alike.extend(is_new(alike));
            for (at, _) in package.match_indices('.') {
                let above = packages.all.entry_ref(&package[..at]).or_default();
                above.roots_below.extend(is_new(&above.roots_below));
            }
        };
        jvm.modules().flat_map(|module| &module.descriptor().packages).for_each(|package| add(package, None));
        let roots = jvm.roots_to_link();
        let of_roots = parallel::map(&roots, |(_, root)| {
            let names = root.names();
            let mut directories: Vec<_> =
                names.iter().filter(|name| name.ends_with(".class")).map(|name| directory_of(name)).collect();
            directories.dedup();
            directories.into_iter().map(|directory| directory.replace('/', ".")).collect::<Vec<_>>()
        });
        for ((_, root), own) in roots.into_iter().zip(of_roots) {
            own.iter().for_each(|package| add(package, Some(root)));
        }
        packages
    }
}
