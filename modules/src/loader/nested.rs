//! A path made of what lies inside an archive, or inside the directory that it was unpacked to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ClassPath, PathElement};
use crate::classfile::Throwable;
use crate::ignored::{Ignored, Skip};
use crate::origin::Origin;
use crate::parallel;
use crate::release::Release;
use crate::source::{
    Files, Jar, MANIFEST, MAX_ENTRY_SIZE, Manifest, PathKind, Root, Source, Subtree, Unsealed,
};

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
        classes: &str,
        jars: &[String],
        release: Release,
        origin: Origin,
    ) -> NestedPath {
        let mut path =
            NestedPath { origin, roots: Vec::from_iter(self.directory(classes)), ignored: Vec::new() };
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

/// A path under construction.
pub(crate) struct NestedPath {
    pub origin: Origin,
    pub roots: Vec<Root>,
    pub ignored: Vec<Ignored>,
}

impl NestedPath {
    pub fn drop_jar(&mut self, archive: &Archive, name: &str, cause: Throwable) {
        let path = match archive {
            Archive::Packed(_, jar) => format!("{}!/{name}", jar.location()).into(),
            Archive::Unpacked(_, path) => path.join(name),
        };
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
