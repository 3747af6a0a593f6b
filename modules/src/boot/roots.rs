//! The root modules of the boot layer.

use hashbrown::HashSet;

use super::BootOptions;
use super::observe::Observed;
use crate::descriptor::Descriptor;
use crate::finder::Site;
use crate::origin::Origin;
use crate::release::Release;
use crate::resolve::{RootKind, RootModule};
use crate::runtime::JAVA_BASE;

const ALL_DEFAULT: &str = "ALL-DEFAULT";
const ALL_SYSTEM: &str = "ALL-SYSTEM";
pub(super) const ALL_MODULE_PATH: &str = "ALL-MODULE-PATH";
const JAVA_SE: &str = "java.se";

fn added(options: &BootOptions) -> impl Iterator<Item = (&str, Origin)> {
    let names =
        options.add_modules.iter().flat_map(|given| given.value.split(',').map(|name| (name, given.origin)));
    names.filter(|(name, _)| !name.is_empty())
}

/// The main module, and the modules that `--add-modules` names one by one.
pub(super) fn named_roots(options: &BootOptions) -> impl Iterator<Item = RootModule> {
    let main = options.main_module.iter();
    let main =
        main.map(|main| RootModule { name: main.value.clone(), kind: RootKind::Main, origin: main.origin });
    let named = added(options).filter(|(name, _)| ![ALL_DEFAULT, ALL_SYSTEM, ALL_MODULE_PATH].contains(name));
    main.chain(named.map(|(name, origin)| RootModule { name: name.into(), kind: RootKind::Named, origin }))
}

pub(super) fn roots(observed: &Observed, options: &BootOptions, release: Release) -> Vec<RootModule> {
    let finder = &observed.finder;
    // A name on the module path counts even where the runtime or the upgrade path supplies the module.
    let on_path = observed
        .module_path
        .iter()
        .flat_map(|element| &element.candidates)
        .flat_map(|candidate| &candidate.outcome);
    let on_path: HashSet<&str> = on_path.map(|module| module.name()).collect();
    let asked = |token: &str| added(options).find(|(name, _)| *name == token).map(|(_, origin)| origin);
    let default = asked(ALL_DEFAULT).or(options.main_module.is_none().then(Origin::default));
    let (all_system, all_module_path) = (asked(ALL_SYSTEM), asked(ALL_MODULE_PATH));
    let starts_at_java_se = release.roots_start_at_java_se() && finder.find(JAVA_SE).is_some();

    let mut roots: Vec<RootModule> = named_roots(options).collect();
    for module in finder.modules() {
        let with = |kind, origin: Option<Origin>| origin.map(|origin| (kind, origin));
        let is_system = module.site != Site::Path;
        let default = default.filter(|_| is_system && is_default_root(&module.descriptor, starts_at_java_se));
        let cause = with(RootKind::Default, default)
            .or(with(RootKind::AllSystem, all_system.filter(|_| is_system)))
            .or(with(RootKind::AllModulePath, all_module_path.filter(|_| on_path.contains(module.name()))));
        roots.extend(cause.map(|(kind, origin)| RootModule {
            name: module.descriptor.name.clone(),
            kind,
            origin,
        }));
    }
    // With no root to be found the JVM fails, but the rest of the launch can still be judged.
    if finder.find(JAVA_BASE).is_some() && !roots.iter().any(|root| finder.find(&root.name).is_some()) {
        roots.push(RootModule { name: JAVA_BASE.into(), kind: RootKind::Default, origin: Origin::default() });
    }
    let mut seen = HashSet::with_capacity(roots.len());
    roots.retain(|root| seen.insert(root.name.clone()));
    roots
}

fn is_default_root(descriptor: &Descriptor, starts_at_java_se: bool) -> bool {
    if starts_at_java_se && descriptor.name.starts_with("java.") {
        return &*descriptor.name == JAVA_SE;
    }
    // Azul's builds make this one a root, though it exports nothing.
    let is_vendors_root = &*descriptor.name == "com.azul.crs.client";
    let has_api = descriptor.exports.iter().any(|export| export.targets.is_empty());
    !descriptor.not_resolved_by_default && (has_api || is_vendors_root)
}
