//! `--patch-module`: paths that are searched before a module, and add packages to it.

use std::path::PathBuf;
use std::sync::Arc;

use super::ModuleRef;
use super::module::counts;
use crate::descriptor::{Name, names};
use crate::fault::Fault;
use crate::ignored::{Ignored, PathRole, Skip};
use crate::origin::Origin;
use crate::package_key::PackageKeys;
use crate::release::Release;
use crate::source::{Files, PathKind, Root, directory_of};

/// One element of a `--patch-module` path.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The element as it was written.
    pub path: PathBuf,
    /// Its content. A patch's manifest counts for nothing.
    pub root: Root,
    /// The option.
    pub origin: Origin,
}

/// What one `--patch-module` option asks for.
#[derive(Clone, Debug)]
pub struct Patches {
    /// The module to patch.
    pub module: Name,
    /// The elements that can be read.
    pub elements: Vec<Patch>,
    /// The option.
    pub origin: Origin,
    /// The elements that can't. They are fatal only if the module is observable.
    pub faults: Vec<Fault>,
}

impl Patches {
    /// Opens the elements of a patch's path.
    pub fn open<'a>(
        files: &Arc<Files>,
        module: &str,
        path: impl Iterator<Item = &'a str>,
        origin: Origin,
        release: Release,
        ignored: &mut Vec<Ignored>,
    ) -> Self {
        let mut patches = Self { module: module.into(), elements: Vec::new(), origin, faults: Vec::new() };
        for path in path.map(PathBuf::from) {
            let source = match files.kind(&path) {
                PathKind::Directory => files.directory(&path),
                PathKind::File => match files.jar(&path, release) {
                    Ok(jar) => jar,
                    Err(cause) => {
                        patches.faults.push(Fault::BadPatch { path, cause, origin });
                        continue;
                    }
                },
                PathKind::Missing | PathKind::Special => {
                    ignored.push(Skip::MissingPath { path, role: PathRole::Patch }.at(origin));
                    continue;
                }
            };
            patches.elements.push(Patch { path, root: Root::plain(source), origin });
        }
        patches
    }

    /// The module with these patches, and the packages that they add.
    pub fn apply(&self, module: &ModuleRef) -> ModuleRef {
        let mut patched = ModuleRef { patches: self.elements.clone(), ..module.clone() };
        let packages = &mut patched.descriptor.packages;
        for patch in &self.elements {
            packages.extend(patch.packages(module.descriptor.is_automatic()));
        }
        packages.sort();
        packages.dedup();
        patched.package_keys = PackageKeys::of(packages);
        patched
    }
}

impl Patch {
    /// The packages that this brings to a module. An automatic one gets those with classes only.
    pub fn packages(&self, classes_only: bool) -> Vec<Name> {
        let files = self.root.names();
        let counted = files
            .iter()
            .filter(|name| counts(&self.root, name) && (!classes_only || name.ends_with(".class")));
        let mut directories: Vec<&str> = counted.map(|name| directory_of(name)).collect();
        directories.sort_unstable();
        directories.dedup();
        let dotted = directories.iter().map(|directory| directory.replace('/', "."));
        dotted.filter(|package| names::is_qualified_name(package)).map(Name::from).collect()
    }
}
