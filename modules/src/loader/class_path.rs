//! A loader's own jars and directories, opened when they are first searched.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::QueryKind;
use super::manifest_path::{self, Link};
use crate::classfile::Throwable;
use crate::ignored::{Ignored, PathRole, Skip};
use crate::origin::{Given, Origin};
use crate::parallel;
use crate::release::Release;
use crate::source::{Files, PathKind, Root, Version, directory_of};

/// Below this many elements, asking each is as quick as an index.
const WORTH_INDEXING: usize = 8;

/// Whose rules a path follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathStyle {
    /// The class path and `URLClassLoader`: `Class-Path` and `Multi-Release` count.
    Urls,
    /// The boot loader's: they count for resources, and not for classes.
    Boot,
}

/// A jar or directory on a path.
#[derive(Clone, Debug)]
pub struct PathElement {
    /// Its content.
    pub root: Root,
    /// The option that named it, or named the jar that did.
    pub origin: Origin,
    /// The location of the jar whose `Class-Path` named it.
    pub named_by: Option<String>,
}

/// A search path, with what its manifests add to it.
#[derive(Default)]
pub struct ClassPath {
    unopened: Option<Unopened>,
    for_classes: OnceLock<Opened>,
    for_resources: OnceLock<Opened>,
}

struct Unopened {
    files: Arc<Files>,
    paths: Vec<Given<PathBuf>>,
    style: PathStyle,
    release: Release,
}

#[derive(Default)]
struct Opened {
    elements: Vec<PathElement>,
    ignored: Vec<Ignored>,
    index: OnceLock<Index>,
}

/// Which elements can have an entry, by its directory.
struct Index {
    jars: HashMap<String, SmallVec<u32, 4>>,
    /// Elements that can't be listed cheaply, and so are always asked.
    others: Vec<u32>,
}

impl ClassPath {
    /// A path of files and directories. Nothing is opened yet.
    pub fn new(files: &Arc<Files>, paths: Vec<Given<PathBuf>>, style: PathStyle, release: Release) -> Self {
        Self { unopened: Some(Unopened { files: files.clone(), paths, style, release }), ..Self::default() }
    }

    /// A path of elements that are open already, with what was ignored on the way.
    pub fn of(elements: Vec<PathElement>, ignored: Vec<Ignored>) -> Self {
        Self { for_classes: Opened { elements, ignored, index: OnceLock::new() }.into(), ..Self::default() }
    }

    /// The elements that are searched for classes, in order.
    pub fn elements(&self) -> &[PathElement] {
        &self.opened(QueryKind::Class).elements
    }

    /// What the JVM passes over on this path.
    pub fn ignored(&self) -> &[Ignored] {
        &self.opened(QueryKind::Class).ignored
    }

    /// The copies of an entry, in the order of search.
    pub fn copies(&self, entry: &str, kind: QueryKind) -> impl Iterator<Item = (&Root, Version)> {
        let opened = self.opened(kind);
        opened.candidates(entry).into_iter().filter_map(move |position| {
            let root = &opened.elements[position as usize].root;
            Some((root, root.find(entry)?))
        })
    }

    fn opened(&self, kind: QueryKind) -> &Opened {
        let is_boot = self.unopened.as_ref().is_some_and(|path| path.style == PathStyle::Boot);
        let cell =
            if is_boot && kind == QueryKind::Resource { &self.for_resources } else { &self.for_classes };
        cell.get().unwrap_or_else(|| {
            // Opening runs on the thread pool, where waiting on the cell could wait on this very thread.
            let manifests_count = !is_boot || kind == QueryKind::Resource;
            let opened = self.unopened.as_ref().map(|path| path.open(manifests_count)).unwrap_or_default();
            cell.get_or_init(|| opened)
        })
    }
}

impl std::fmt::Debug for ClassPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.unopened.iter().flat_map(|path| &path.paths)).finish()
    }
}

impl Opened {
    fn candidates(&self, entry: &str) -> SmallVec<u32, WORTH_INDEXING> {
        if self.elements.len() <= WORTH_INDEXING {
            return (0..self.elements.len() as u32).collect();
        }
        let index = self.index.get_or_init(|| Index::of(&self.elements));
        let jars = index.jars.get(directory_of(entry.strip_suffix('/').unwrap_or(entry)));
        let mut positions: SmallVec<_, _> =
            jars.into_iter().flatten().chain(&index.others).copied().collect();
        positions.sort_unstable();
        positions
    }
}

impl Index {
    fn of(elements: &[PathElement]) -> Self {
        let mut index = Self { jars: HashMap::new(), others: Vec::new() };
        for (position, PathElement { root, .. }) in (0..).zip(elements) {
            let Some(jar) = root.source.as_jar() else {
                index.others.push(position);
                continue;
            };
            for directory in jar.directories() {
                for directory in
                    [Some(directory), root.unversioned(directory).filter(|name| *name != directory)]
                        .into_iter()
                        .flatten()
                {
                    let holders = index.jars.entry_ref(directory).or_default();
                    if holders.last() != Some(&position) {
                        holders.push(position);
                    }
                }
            }
        }
        index
    }
}

/// What came of one path.
enum Outcome {
    Open { real: PathBuf, root: Root, links: Vec<Link> },
    Missing,
    Dropped(Throwable),
}

/// A path that waits for its turn, with the jar and URL that named it.
struct Pending {
    outcome: Outcome,
    path: PathBuf,
    origin: Origin,
    named_by: Option<(String, String)>,
}

impl Unopened {
    /// Each jar is followed by what its manifest names, depth first. A file counts where it first stands.
    fn open(&self, manifests_count: bool) -> Opened {
        let mut opened = Opened::default();
        let mut seen = HashSet::new();
        let mut pending = parallel::map(&self.paths, |given| Pending {
            outcome: self.open_given(&given.value, manifests_count),
            path: given.value.clone(),
            origin: given.origin,
            named_by: None,
        });
        pending.reverse();
        while let Some(Pending { outcome, path, origin, named_by }) = pending.pop() {
            let skip = match (outcome, named_by) {
                (Outcome::Open { real, root, links }, named_by) if seen.insert(real.clone()) => {
                    let follow = |link: &Link| Pending {
                        outcome: self.open_link(link),
                        path: link.path.clone(),
                        origin,
                        named_by: Some((root.location().into(), link.url.clone())),
                    };
                    pending.extend(parallel::map(&links, follow).into_iter().rev());
                    opened.elements.push(PathElement {
                        root,
                        origin,
                        named_by: named_by.map(|(jar, _)| jar),
                    });
                    continue;
                }
                (Outcome::Open { .. }, Some(_)) => continue,
                (Outcome::Open { .. }, None) => Skip::RepeatedPath { path },
                (Outcome::Dropped(cause), _) => Skip::DroppedJar { path, cause },
                (Outcome::Missing, Some((jar, url))) => Skip::DeadManifestPath { jar, url, path },
                (Outcome::Missing, None) => Skip::MissingPath { path, role: PathRole::Classes },
            };
            opened.ignored.push(skip.at(origin));
        }
        opened
    }

    fn open_given(&self, path: &Path, manifests_count: bool) -> Outcome {
        // Where a part of the path does not exist, the JVM takes `..` by its text.
        let by_text = || self.files.real(manifest_path::normalized(&self.files.absolute(path)));
        let Some(real) =
            self.files.real(path).or_else(|| self.release.collapses_missing_parents().then(by_text)?)
        else {
            return Outcome::Missing;
        };
        match self.files.kind(&real) {
            PathKind::Directory => self.open_directory(real),
            _ => self.open_jar(&real, real.clone(), manifests_count),
        }
    }

    /// A URL names a directory only if it ends in a slash.
    fn open_link(&self, link: &Link) -> Outcome {
        match (self.files.kind(&link.path), self.files.real(&link.path)) {
            (PathKind::Directory, Some(real)) if link.is_directory => self.open_directory(real),
            (PathKind::File, Some(real)) if !link.is_directory => self.open_jar(&link.path, real, true),
            _ => Outcome::Missing,
        }
    }

    fn open_directory(&self, real: PathBuf) -> Outcome {
        Outcome::Open { root: Root::plain(self.files.directory(&real)), real, links: Vec::new() }
    }

    fn open_jar(&self, path: &Path, real: PathBuf, manifests_count: bool) -> Outcome {
        let open = || {
            let jar = self.files.jar(path, self.release)?;
            if !manifests_count {
                return Ok((Root::plain(jar), Vec::new()));
            }
            let links = manifest_path::links(&jar, self.release)?;
            Ok((self.files.versioned(jar, self.release), links))
        };
        open().map_or_else(Outcome::Dropped, |(root, links)| Outcome::Open { real, root, links })
    }
}
