//! The files that a simulation depends on, as they were when it read them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::{Listed, Listing};
use super::stamp::Stamp;
use bootlayer_modules::platform::RealPath;

/// Every path that a launch asked about, found or not, and all that lay in its directories of classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub(super) paths: BTreeMap<PathBuf, Option<Stamp>>,
    pub(super) trees: BTreeMap<PathBuf, Arc<Listing>>,
}

impl Footprint {
    /// The paths that were asked about.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.keys().map(PathBuf::as_path)
    }

    /// The directories that classes and resources are read from.
    pub fn trees(&self) -> impl Iterator<Item = &Path> {
        self.trees.keys().map(PathBuf::as_path)
    }

    /// Whether the path was asked about, and something was there.
    pub fn found(&self, path: &Path) -> bool {
        matches!(self.paths.get(path), Some(Some(_)))
    }

    /// Whether the path was asked about, and is still as it was.
    pub(super) fn vouches_for(&self, path: &Path) -> bool {
        self.paths.get(path).is_some_and(|then| *then == Stamp::at(path))
    }

    /// The same paths as they are now.
    pub fn again(&self) -> Self {
        Self {
            paths: self.paths().map(|path| (path.into(), Stamp::at(path))).collect(),
            trees: self.trees().map(|tree| (tree.into(), Listing::of(tree).into())).collect(),
        }
    }

    /// These paths, and those of another.
    pub fn with(mut self, other: &Self) -> Self {
        self.paths.extend(other.paths.clone());
        self.trees.extend(other.trees.clone());
        self
    }

    /// The paths that both know and that differ, in order. A directory is named only if no file is.
    pub fn differences(&self, later: &Self) -> Vec<PathBuf> {
        let mut changed = BTreeSet::new();
        let mut directories = Vec::new();
        for (path, then) in &self.paths {
            match later.paths.get(path).filter(|now| *now != then) {
                Some(Some(now)) if now.is_directory => directories.push(path.clone()),
                Some(_) => _ = changed.insert(path.clone()),
                None => {}
            }
        }
        for (tree, then) in &self.trees {
            let Some(now) = later.trees.get(tree) else { continue };
            let names = then.0.keys().chain(now.0.keys());
            changed.extend(
                names.filter(|name| then.0.get(*name) != now.0.get(*name)).map(|name| tree.join(name)),
            );
        }
        if changed.is_empty() { directories } else { changed.into_iter().collect() }
    }

    /// The directories in which a change would show.
    pub(super) fn directories(&self) -> BTreeSet<PathBuf> {
        let mut directories = BTreeSet::new();
        for (path, stamp) in &self.paths {
            // A link can change, and so can what it points to.
            for path in [Some(path.clone()), path.real_path().ok()].into_iter().flatten() {
                directories.extend(path.ancestors().skip(1).find(|above| above.is_dir()).map(PathBuf::from));
            }
            directories.extend(stamp.filter(|stamp| stamp.is_directory).map(|_| path.clone()));
        }
        for (tree, listing) in &self.trees {
            let below = listing.0.iter().filter(|(_, listed)| **listed == Listed::Directory);
            directories.extend(below.map(|(name, _)| tree.join(name)).chain([tree.clone()]));
        }
        directories
    }
}
