//! Which modules are observable: the paths, the patches and `--limit-modules`.

use std::sync::Arc;

use hashbrown::HashSet;

use super::BootOptions;
use super::roots::{ALL_MODULE_PATH, named_roots};
use super::syntax::{PATH_SEPARATOR, assignment, split_like_java};
use crate::descriptor::Name;
use crate::fault::Fault;
use crate::finder::{Element, Finder, ModuleRef, Patches, Scan, Site, survey};
use crate::ignored::Ignored;
use crate::origin::Given;
use crate::release::Release;
use crate::resolve::{self, Binding, Request, RootKind, RootModule};
use crate::runtime::{JAVA_BASE, Runtime};
use crate::source::Files;

pub(super) struct Observed {
    pub finder: Arc<Finder>,
    pub unlimited: Arc<Finder>,
    pub upgrade_path: Vec<Element>,
    pub module_path: Vec<Element>,
    pub patches: Vec<Patches>,
    /// Faults in parts of the module path that the JVM reads only when the boot layer stands.
    pub late_faults: Vec<Fault>,
    pub limit_fails: bool,
}

pub(super) fn observe(
    runtime: &Runtime,
    files: &Arc<Files>,
    options: &BootOptions,
    faults: &mut Vec<Fault>,
    ignored: &mut Vec<Ignored>,
) -> Observed {
    let release = runtime.release;
    let patches = open_patches(files, options, release, faults, ignored);
    let upgrade_path = survey(files, &options.upgrade_path, Site::Upgrade, release, ignored);
    let module_path = survey(files, &options.module_path, Site::Path, release, ignored);
    let (upgrade, path) = (Scan::of(&upgrade_path), Scan::of(&module_path));

    let in_order =
        upgrade.modules.iter().flatten().chain(&runtime.modules).chain(path.modules.iter().flatten());
    let patched = |module: &Arc<ModuleRef>| match patches.iter().find(|patch| *patch.module == *module.name())
    {
        Some(patch) => Arc::new(patch.apply(module)),
        None => module.clone(),
    };
    let unlimited = Arc::new(Finder::new(in_order.map(patched), ignored));
    let applied = patches.iter().filter(|patch| unlimited.find(&patch.module).is_some());
    faults.extend(applied.flat_map(|patch| patch.faults.iter().cloned()));
    faults.extend(upgrade.faults.into_iter().map(|(_, fault)| fault));

    let Some(limit) = &options.limit_modules else {
        faults.extend(path.faults.into_iter().map(|(_, fault)| fault));
        return Observed {
            finder: unlimited.clone(),
            unlimited,
            upgrade_path,
            module_path,
            patches,
            late_faults: Vec::new(),
            limit_fails: false,
        };
    };
    let (names, limit_faults) = limited_names(&unlimited, limit, options, release);
    let limit_fails = !limit_faults.is_empty();
    let read_early = elements_read(&names, &unlimited, &path, options);
    let (early, late): (Vec<_>, Vec<_>) =
        path.faults.into_iter().partition(|(element, _)| *element < read_early);
    faults.extend(early.into_iter().map(|(_, fault)| fault).chain(limit_faults));
    let late_faults =
        late.into_iter().map(|(_, fault)| fault).filter(|_| release.reads_hidden_modules()).collect();
    let visible = unlimited
        .modules()
        .iter()
        .filter(|module| names.contains(module.name()) || module.name() == JAVA_BASE);
    Observed {
        finder: Arc::new(Finder::new(visible.cloned(), ignored)),
        unlimited,
        upgrade_path,
        module_path,
        patches,
        late_faults,
        limit_fails,
    }
}

fn open_patches(
    files: &Arc<Files>,
    options: &BootOptions,
    release: Release,
    faults: &mut Vec<Fault>,
    ignored: &mut Vec<Ignored>,
) -> Vec<Patches> {
    let mut patches: Vec<Patches> = Vec::new();
    for given in &options.patches {
        match assignment("--patch-module", given, PATH_SEPARATOR) {
            Err(fault) => faults.push(fault),
            Ok((module, _)) if patches.iter().any(|earlier| &*earlier.module == module) => {
                faults.push(Fault::PatchedTwice { module: module.into(), origin: given.origin });
            }
            Ok((module, path)) => {
                patches.push(Patches::open(files, module, path.into_iter(), given.origin, release, ignored));
            }
        }
    }
    patches
}

/// The names that stay observable: the closure of the limit, and the named roots without theirs.
fn limited_names(
    finder: &Arc<Finder>,
    limit: &Given<String>,
    options: &BootOptions,
    release: Release,
) -> (HashSet<Name>, Vec<Fault>) {
    let root = |name: &str| RootModule { name: name.into(), kind: RootKind::Named, origin: limit.origin };
    let roots: Vec<_> = split_like_java(&limit.value, ',').map(root).collect();
    let request =
        Request { finder, parents: &[], roots: &roots, binding: Binding::Off, first_id: 0, release };
    let (closure, faults) = resolve::resolve(&request);
    let missing = faults.iter().filter_map(|fault| match fault {
        Fault::NotFound { name, .. } => Some(name.clone()),
        _ => None,
    });
    let resolved = closure.modules().map(|module| module.descriptor().name.clone());
    (resolved.chain(missing).chain(named_roots(options).map(|root| root.name)).collect(), faults)
}

/// How many elements of the module path the JVM reads to find these names.
fn elements_read(names: &HashSet<Name>, finder: &Finder, path: &Scan, options: &BootOptions) -> usize {
    if options.add_modules.iter().any(|given| given.value.split(',').any(|name| name == ALL_MODULE_PATH)) {
        return usize::MAX;
    }
    let needed_for = |name: &Name| match finder.find(name) {
        Some(module) if module.descriptor.is_automatic() => usize::MAX,
        Some(module) if module.site != Site::Path => 0,
        _ => {
            let has_it =
                |modules: &Vec<Arc<ModuleRef>>| modules.iter().any(|module| module.name() == &**name);
            path.modules.iter().position(has_it).map_or(usize::MAX, |element| element + 1)
        }
    };
    if path.faults.is_empty() { 0 } else { names.iter().map(needed_for).max().unwrap_or(0) }
}
