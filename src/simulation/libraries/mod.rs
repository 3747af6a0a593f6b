//! The jars of a launch as libraries: their names and versions, and what each expects of the others.

mod identity;
mod pom;

use std::sync::Arc;

use bootlayer_modules::parallel;
use bootlayer_modules::source::Root;
use dashmap::DashMap;

use super::Simulation;
use crate::text::without_root;
pub use identity::{Library, compare};
pub use pom::{Dependency, likeness};

/// What has been read so far, by location.
pub(super) type KnownLibraries = DashMap<String, Arc<[Arc<Library>]>>;

impl Simulation {
    /// A location as a message names it.
    pub(crate) fn brief<'a>(&self, location: &'a str) -> &'a str {
        without_root(self.short(location))
    }

    /// A root's own library, and then those that were merged into it.
    pub(crate) fn libraries_in(&self, root: &Root) -> Arc<[Arc<Library>]> {
        let known = self.libraries.get(root.location()).map(|all| all.clone());
        known.unwrap_or_else(|| {
            let all = Library::all_in(root, self.brief(root.location()), self.release());
            self.libraries
                .entry(root.location().into())
                .or_insert(all.into_iter().map(Arc::new).collect())
                .clone()
        })
    }

    /// The library that a package of this root is part of.
    pub(crate) fn library_at(&self, root: &Root, package: &str) -> Arc<Library> {
        let all = self.libraries_in(root);
        let fit = |one: &Library| {
            let group = one.group.as_deref()?;
            // A library that was moved to another package is a private part of its jar.
            package.split('.').zip(group.split('.')).take(2).all(|(one, other)| one == other).then_some(())?;
            likeness(group, &one.name, package)
        };
        all.iter().rev().max_by_key(|one| fit(one)).unwrap_or(&all[0]).clone()
    }

    /// The own library of each jar and directory that the application brings.
    pub(crate) fn libraries(&self) -> Vec<Arc<Library>> {
        parallel::map(&self.jvm().roots_to_link(), |(_, root)| self.libraries_in(root)[0].clone())
    }

    /// Which file a library is and how it got on the path, unless its name says all of that.
    pub(crate) fn provenance(&self, library: &Library) -> Option<String> {
        let location = library.root.location();
        let mut elements = self.jvm().loaders().flat_map(|(_, loader)| loader.path.elements());
        let named_by =
            elements.find(|one| one.root.location() == location).and_then(|one| one.named_by.as_ref());
        let brought = named_by.map(|jar| format!(", which the Class-Path of {} brings", self.brief(jar)));
        let verb = if library.is_merged_in { "is merged into" } else { "is" };
        (library.version.is_some() || brought.is_some())
            .then(|| format!("{library} {verb} {}{}", self.short(location), brought.unwrap_or_default()))
    }
}

impl Library {
    /// The version of `other` that this was compiled against, by its POM.
    pub fn built_against(&self, other: &Self) -> Option<&str> {
        let dependency = self.pom()?.dependencies.iter().find(|one| one.artifact == other.name)?;
        // Modules of one project leave the version to their parent, and are released together.
        let is_sibling =
            self.group.as_ref() == Some(&dependency.group) && self.family().0 == other.family().0;
        dependency.version.as_deref().or(self.version.as_deref().filter(|_| is_sibling))
    }

    /// The version that most of its like among `all` have, as the jars of Spring or Netty do.
    pub fn version_of_family<'a>(&self, all: &'a [Arc<Self>]) -> Option<&'a str> {
        let is_alike = |other: &&Arc<Self>| {
            let same_group =
                self.group.as_ref().zip(other.group.as_ref()).is_none_or(|(own, its)| own == its);
            other.name != self.name && other.family() == self.family() && same_group
        };
        let versions =
            Vec::from_iter(all.iter().filter(is_alike).filter_map(|other| other.version.as_deref()));
        let count = |version| versions.iter().filter(|&&other| other == version).count();
        versions.iter().copied().find(|&version| count(version) >= 2 && 2 * count(version) > versions.len())
    }

    /// The first word of its name, and how many more there are.
    fn family(&self) -> (&str, usize) {
        (self.name.split('-').next().unwrap_or_default(), self.name.matches('-').count())
    }
}
