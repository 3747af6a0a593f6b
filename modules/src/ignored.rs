//! What the JVM passes over. The code that ignores a thing returns that fact.

use std::path::PathBuf;
use std::sync::Arc;

use crate::classfile::Throwable;
use crate::descriptor::Name;
use crate::finder::ModuleRef;
use crate::origin::Origin;

/// An input that has no effect.
#[derive(Clone, Debug)]
pub struct Ignored {
    /// The option that led to it.
    pub origin: Origin,
    /// What was ignored, and why.
    pub what: Skip,
}

/// The kinds of search path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRole {
    /// A class path, or the path of any other loader.
    Classes,
    /// A module path.
    Modules,
    /// The path of a `--patch-module`.
    Patch,
}

/// What was ignored, and why.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Skip {
    /// An element of a path that does not exist.
    MissingPath { path: PathBuf, role: PathRole },
    /// An element of a class path that stands there already.
    RepeatedPath { path: PathBuf },
    /// A file on a class path that the JVM drops, over its zip structure or its manifest.
    DroppedJar { path: PathBuf, cause: Throwable },
    /// A URL in the `Class-Path` of `jar` that leads to nothing that the JVM can use.
    DeadManifestPath { jar: String, url: String, path: PathBuf },
    /// A directory on a module path that holds no module.
    NoModules { path: PathBuf },
    /// A child of a module path's directory that is neither a `.jar` nor an exploded module.
    NotAModule { path: PathBuf },
    /// A module whose name was taken by an earlier one.
    ShadowedModule { loser: Arc<ModuleRef>, winner: Arc<ModuleRef> },
    /// A module named in `option` that is not in the boot layer.
    UnknownModule { module: Name, option: &'static str },
    /// A package named in `option` that the module does not hold.
    UnknownPackage { module: Name, package: Name, option: &'static str },
    /// An item of a manifest's `Add-Exports` or `Add-Opens` that is not `module/package`.
    MalformedGrant { item: String, option: &'static str },
}

impl Skip {
    /// Ties this to the option that led to it.
    pub fn at(self, origin: Origin) -> Ignored {
        Ignored { origin, what: self }
    }
}
