//! The names in every jar and directory that the application brings: on paths, or as resolved modules.

use std::borrow::Cow;
use std::path::Path;

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::roots::PlacedRoot;
use bootlayer_modules::source::{Jar, Root, directory_of, walk};

use crate::simulation::Simulation;

/// A directory on a class path can be anything, such as a home directory. Its listing stops after
/// this many names that are not classes.
pub const MOST_OTHER_NAMES: usize = 20_000;

pub struct Inventory<'s> {
    pub roots: Vec<ListedRoot<'s>>,
}

/// A jar or directory, with its role.
pub struct ListedRoot<'s> {
    pub root: &'s Root,
    pub loader: LoaderId,
    /// None for an element of the loader's path.
    pub module: Option<&'s Module>,
    pub origin: Origin,
    /// Whether it is part of the runtime, as JDK 8's jars are.
    pub is_the_runtimes: bool,
    /// Its files as the release sees them.
    pub names: Vec<Cow<'s, str>>,
    pub is_listed_in_full: bool,
}

impl<'s> Inventory<'s> {
    pub fn of(simulation: &'s Simulation) -> Self {
        let is_wanted = |placed: &PlacedRoot<'_>| {
            !placed.is_patch() && (placed.module.is_none() || !placed.is_the_runtimes)
        };
        let all: Vec<_> = simulation.jvm().placed_roots().filter(is_wanted).collect();
        let list = |&PlacedRoot { root, loader, module, origin, is_the_runtimes }: &PlacedRoot<'s>| {
            let is_plain_directory =
                module.is_none() && root.source.as_jar().is_none() && Path::new(root.location()).is_dir();
            let (names, is_listed_in_full) = if is_plain_directory {
                list_files(Path::new(root.location()))
            } else {
                (root.names(), true)
            };
            ListedRoot { root, loader, module, origin, is_the_runtimes, names, is_listed_in_full }
        };
        Self { roots: parallel::map(&all, list) }
    }

    /// What the application brings, the runtime's jars aside.
    pub fn own(&self) -> impl Iterator<Item = &ListedRoot<'s>> {
        self.roots.iter().filter(|listed| !listed.is_the_runtimes)
    }
}

impl<'s> ListedRoot<'s> {
    pub fn location(&self) -> &'s str {
        self.root.location()
    }

    pub fn jar(&self) -> Option<&'s Jar> {
        self.root.source.as_jar()
    }

    /// The entries that a loader could be asked for as classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(|name| &**name).filter(|name| is_class(name))
    }

    /// The directory of each class, at least once.
    pub fn class_directories(&self) -> impl Iterator<Item = &str> {
        let mut last = None;
        self.classes().map(directory_of).filter(move |directory| last.replace(*directory) != Some(directory))
    }
}

/// Descriptors of modules and packages are class files too, but nothing loads them as classes.
pub fn is_class(entry: &str) -> bool {
    entry.ends_with(".class") && !entry.ends_with("-info.class") && !entry.starts_with("META-INF/")
}

/// The files of a directory, and whether that is all. Directories whose names no package can have are left out.
fn list_files(root: &Path) -> (Vec<Cow<'static, str>>, bool) {
    let (mut names, mut others) = (Vec::new(), 0);
    walk(root, |name, child| {
        others += usize::from(!name.ends_with(".class"));
        let is_directory = child.file_type().is_ok_and(|kind| kind.is_dir());
        let enters = !name.contains('.') && others < MOST_OTHER_NAMES;
        names.extend((!is_directory && others < MOST_OTHER_NAMES).then_some(Cow::Owned(name)));
        enters
    });
    (names, others < MOST_OTHER_NAMES)
}
