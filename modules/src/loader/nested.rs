//! A path made of what lies inside an archive, or inside the directory that it was unpacked to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ClassPath, PathElement, PathStyle};
use crate::classfile::Throwable;
use crate::ignored::{Ignored, Skip};
use crate::origin::{Given, Origin};
use crate::parallel;
use crate::release::Release;
use crate::source::{
    Files, Jar, MANIFEST, MAX_ENTRY_SIZE, Manifest, PathKind, Root, Source, Subtree, Unsealed,
};

/// Links can lead a walk in a circle.
const MOST_ENTRIES: usize = 100_000;

/// A WAR, a bundle or an executable jar, packed or unpacked.
#[derive(Clone)]
pub enum Archive {
    /// A file.
    Packed(Arc<Files>, Arc<Jar>),
    /// A directory.
    Unpacked(Arc<Files>, PathBuf),
}

impl Archive {
    /// Opens the file or directory.
    pub fn open(files: &Arc<Files>, path: &Path, release: Release) -> Result<Self, Throwable> {
        match files.kind(path) {
            PathKind::Directory => Ok(Self::Unpacked(files.clone(), path.into())),
            _ => files.jar(path, release).map(|jar| Self::Packed(files.clone(), jar)),
        }
    }

    /// All of its content.
    pub fn source(&self) -> Arc<dyn Source> {
        match self {
            Self::Packed(_, jar) => jar.clone(),
            Self::Unpacked(files, path) => files.directory(path),
        }
    }

    /// Shows its manifest to `read`, if it has one.
    pub fn with_manifest<R>(&self, read: impl FnOnce(&Manifest) -> R) -> Option<R> {
        match self {
            Self::Packed(_, jar) => jar.manifest().map(read),
            Self::Unpacked(files, path) => {
                Some(read(&Manifest::parse(files.read(path.join(MANIFEST), MAX_ENTRY_SIZE).ok()?)))
            }
        }
    }

    /// A directory in it, named without its last slash.
    pub fn directory(&self, name: &str) -> Option<Root> {
        let source: Arc<dyn Source> = match self {
            Self::Packed(_, jar) => Arc::new(Subtree::of(jar, name)?),
            Self::Unpacked(files, path) => {
                let path = path.join(name);
                (files.kind(&path) == PathKind::Directory).then(|| files.directory(path))?
            }
        };
        Some(Root::plain(source))
    }

    /// The files directly in any of these directories, in the archive's order or that of the listings.
    pub fn files_in(&self, directories: &[&str]) -> Vec<String> {
        match self {
            Self::Packed(_, jar) => {
                let is_wanted = |name: &&str| {
                    name.rsplit_once('/')
                        .is_some_and(|(parent, file)| !file.is_empty() && directories.contains(&parent))
                };
                jar.names().filter(is_wanted).map(String::from).collect()
            }
            Self::Unpacked(files, path) => {
                let children = |directory: &&str| {
                    let names = files.list(path.join(directory)).unwrap_or_default();
                    names.iter().map(|name| format!("{directory}/{name}")).collect::<Vec<_>>()
                };
                let all = directories.iter().flat_map(children);
                all.filter(|name| files.kind(path.join(name)) == PathKind::File).collect()
            }
        }
    }

    /// The files and directories whose names start so, a directory's with its slash: in the archive's order, or else
    /// each directory before its content and that by name.
    pub(super) fn entries_under(&self, prefix: &str) -> Vec<String> {
        let Self::Unpacked(files, path) = self else {
            return self
                .source()
                .as_jar()
                .into_iter()
                .flat_map(|jar| jar.names_under(prefix))
                .map(String::from)
                .collect();
        };
        let start = &prefix[..prefix.rfind('/').map_or(0, |at| at + 1)];
        let (mut pending, mut found) = (vec![start.to_owned()], Vec::new());
        while let Some(name) = pending.pop().filter(|_| found.len() < MOST_ENTRIES) {
            if name.is_empty() || name.ends_with('/') {
                let Ok(mut children) = files.list(path.join(&name)) else { continue };
                children.sort_unstable_by(|one, other| other.cmp(one));
                let slash = |child: &str| {
                    if files.kind(path.join(&name).join(child)) == PathKind::Directory { "/" } else { "" }
                };
                pending.extend(children.iter().map(|child| format!("{name}{child}{}", slash(child))));
            }
            found.extend(Some(name).filter(|name| !name.is_empty() && name.starts_with(prefix)));
        }
        found
    }

    /// The path of one of its entries, as [`ClassPath::with_nested`] takes it.
    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        match self {
            Self::Packed(_, jar) => format!("{}!/{name}", jar.location()).into(),
            Self::Unpacked(_, path) => path.join(name),
        }
    }

    /// A jar in it.
    pub fn jar(&self, name: &str, release: Release) -> Result<Arc<Jar>, Throwable> {
        match self {
            Self::Packed(_, jar) => jar.nested(name).map(Arc::new),
            Self::Unpacked(files, path) => files.jar(path.join(name), release),
        }
    }

    /// A directory of classes and then jars, as a path. Their `Class-Path` does not count.
    pub(super) fn path(
        &self,
        classes: Option<&str>,
        jars: &[String],
        release: Release,
        origin: Origin,
    ) -> NestedPath {
        let mut path = NestedPath {
            origin,
            roots: Vec::from_iter(classes.and_then(|name| self.directory(name))),
            ignored: Vec::new(),
        };
        let (Self::Packed(files, _) | Self::Unpacked(files, _)) = self;
        let opened =
            parallel::map(jars, |name| self.jar(name, release).map(|jar| files.versioned(jar, release)));
        for (name, root) in jars.iter().zip(opened) {
            match root {
                Ok(root) => path.roots.push(root),
                Err(cause) => path.drop_jar(self, name, cause),
            }
        }
        path
    }
}

impl ClassPath {
    /// As a `URLClassLoader`'s, where `OUTER!/INNER` is a jar or a directory inside an archive.
    pub fn with_nested(files: &Arc<Files>, paths: Vec<Given<PathBuf>>, release: Release) -> Self {
        let split = |given: &Given<PathBuf>| {
            let (outer, inner) = given.value.to_str()?.split_once("!/")?;
            Some((
                Archive::open(files, &files.real(outer)?, release).ok()?,
                inner.trim_end_matches('/').to_owned(),
            ))
        };
        if paths.iter().all(|given| !given.value.to_string_lossy().contains("!/")) {
            return Self::new(files, paths, PathStyle::Urls, release);
        }
        let open = |given: &Given<PathBuf>| {
            let path = match split(given) {
                None => Self::new(files, vec![given.clone()], PathStyle::Urls, release),
                Some((archive, inner)) if is_archive(&inner) => {
                    archive.path(None, &[inner], release, given.origin).finish()
                }
                Some((archive, inner)) => archive.path(Some(&inner), &[], release, given.origin).finish(),
            };
            (path.elements().to_vec(), path.ignored().to_vec())
        };
        let (elements, ignored): (Vec<_>, Vec<_>) = parallel::map(&paths, open).into_iter().unzip();
        let (mut elements, mut seen) = (elements.concat(), hashbrown::HashSet::new());
        elements.retain(|element| seen.insert(element.root.location().to_owned()));
        Self::of(elements, ignored.concat())
    }
}

/// Whether a name is that of a jar or a zip file.
pub(super) fn is_archive(name: &str) -> bool {
    [".jar", ".zip"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
}

/// A path under construction.
pub(crate) struct NestedPath {
    pub origin: Origin,
    pub roots: Vec<Root>,
    pub ignored: Vec<Ignored>,
}

impl NestedPath {
    pub fn drop_jar(&mut self, archive: &Archive, name: &str, cause: Throwable) {
        let path = archive.path_of(name);
        self.ignored.push(Skip::DroppedJar { path, cause }.at(self.origin));
    }

    /// For a loader that pays no heed to `Sealed`.
    pub fn unsealed(mut self) -> Self {
        self.roots.iter_mut().for_each(|root| root.source = Arc::new(Unsealed(root.source.clone())));
        self
    }

    pub fn finish(self) -> ClassPath {
        let element = |root| PathElement { root, origin: self.origin, named_by: None };
        ClassPath::of(self.roots.into_iter().map(element).collect(), self.ignored)
    }
}
