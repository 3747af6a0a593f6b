//! Packages that two modules hold: one finding for each pair, naming the jars and not the module that reads both.

use std::collections::BTreeMap;
use std::sync::Arc;

use bootlayer_modules::descriptor::Name;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::finder::{ModuleRef, Patch, Site};
use bootlayer_modules::source::{Root, directory_of};

use super::Context;
use crate::finding::Severity::Error;
use crate::finding::{Edit, Finding, code};
use crate::launch::OptionKind;
use crate::text::{counted, some_of};

struct Split<'a> {
    modules: [&'a Arc<ModuleRef>; 2],
    packages: Vec<&'a Name>,
    fault: &'a Fault,
}

/// One module's part in a split package.
struct Side<'a> {
    module: &'a ModuleRef,
    /// The patch that brings the package, if the module itself lacks it.
    patch: Option<&'a Patch>,
    files: Vec<String>,
}

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let mut splits: BTreeMap<[&str; 2], Split<'_>> = BTreeMap::new();
    for fault in &cx.simulation.boot.faults {
        if let Fault::TwoSuppliers { package, first, second, .. }
        | Fault::SplitPackage { package, first, second, .. } = fault
        {
            let mut modules = [first, second];
            modules.sort_by_key(|module| (module.name(), module.location()));
            let split = splits.entry(modules.map(|module| module.location())).or_insert(Split {
                modules,
                packages: Vec::new(),
                fault,
            });
            split.packages.extend((split.packages.last() != Some(&package)).then_some(package));
        }
    }
    let splits: Vec<_> = splits.into_values().collect();
    found.extend(bootlayer_modules::parallel::map(&splits, |split| {
        cx.thrown(describe(cx, split), split.fault)
    }));
}

/// The files that make a directory a package of this jar or directory.
pub(super) fn files_in(root: &Root, package: &str) -> Vec<String> {
    let directory = package.replace('.', "/");
    root.names().into_iter().filter(|name| directory_of(name) == directory).map(String::from).collect()
}

impl<'a> Side<'a> {
    fn of(module: &'a ModuleRef, package: &str) -> Self {
        let own = Self { module, patch: None, files: files_in(&module.root, package) };
        let mut patches = module.patches.iter().map(|patch| Self {
            module,
            patch: Some(patch),
            files: files_in(&patch.root, package),
        });
        if own.files.is_empty() { patches.find(|side| !side.files.is_empty()).unwrap_or(own) } else { own }
    }

    fn location(&self, cx: &Context<'_, '_>) -> String {
        cx.short(self.patch.map_or(self.module.location(), |patch| patch.root.location()))
    }

    fn has_classes(&self) -> bool {
        self.files.iter().any(|file| file.ends_with(".class"))
    }
}

fn describe(cx: &Context<'_, '_>, split: &Split<'_>) -> Finding {
    let sides = split.modules.map(|module| Side::of(module, split.packages[0]));
    let [a, b] = &sides;
    let what = match split.packages.as_slice() {
        [only] => format!("package {only} is"),
        several => format!("{}, such as {}, are", counted(several.len(), "package"), several[0]),
    };
    let message = format!("{what} in both {} and {}", a.location(cx), b.location(cx));
    let mut finding = Finding::new(code::SPLIT_PACKAGE, Error, format!("{},{}", a.module, b.module), message);
    for side in &sides {
        let role = if side.patch.is_some() { "a patch of module" } else { "module" };
        let content = if side.files.is_empty() {
            "lists it in its descriptor".into()
        } else {
            format!("has {}", some_of(&side.files, 2))
        };
        finding = finding.note(format!("{}, {role} {}, {content}", side.location(cx), side.module));
    }
    let finding =
        finding.detail("packages", split.packages.iter().map(|package| &***package).collect::<Vec<_>>());
    match [(a, b), (b, a)].into_iter().find_map(|(side, other)| Some((side.patch?, side, other))) {
        Some((patch, side, other)) => from_patch(cx, finding, patch, side, other),
        None if !a.has_classes() || !b.has_classes() => {
            finding.fix("rename or remove the folder: any file makes it a package, unless its name is no Java identifier, like app-config")
        }
        None => merged(cx, finding, split.modules),
    }
}

fn from_patch(
    cx: &Context<'_, '_>,
    finding: Finding,
    patch: &Patch,
    side: &Side<'_>,
    other: &Side<'_>,
) -> Finding {
    let path = patch.path.to_string_lossy();
    let finding = finding.at(patch.origin).marking(&*path, "");
    if !side.has_classes() {
        finding.fix(format!(
            "remove {} from the patch: any file makes its folder a package",
            some_of(&side.files, 2)
        ))
    } else if patch.packages(true).iter().all(|package| other.module.descriptor.contains(package)) {
        let edits = [
            Edit::ReplaceItem(patch.origin, path.to_string(), Vec::new()),
            cx.patching(other.module.name(), &path),
        ];
        finding
            .fix(format!("patch the module that has the package: --patch-module {}={path}", other.module))
            .edits(edits)
    } else {
        finding.fix(format!("move these classes to a patch of their own, for {}", other.module))
    }
}

/// A plain jar that no module requires by name can become a patch of the other module.
fn merged(cx: &Context<'_, '_>, finding: Finding, [a, b]: [&Arc<ModuleRef>; 2]) -> Finding {
    let is_named = |module: &ModuleRef| {
        cx.jvm
            .modules()
            .any(|other| other.descriptor().requires.iter().any(|requires| *requires.name == *module.name()))
            || cx.launch.boot.main_module.as_ref().is_some_and(|main| *main.value == *module.name())
            || cx
                .launch
                .boot
                .add_modules
                .iter()
                .any(|added| added.value.split(',').any(|name| name == module.name()))
    };
    let can_dissolve = |module: &ModuleRef| {
        module.descriptor.is_automatic()
            && module.descriptor.provides.is_empty()
            && !is_named(module)
            && cx.means(module.origin, OptionKind::ModulePath)
    };
    match [(b, a), (a, b)].into_iter().find(|(guest, _)| can_dissolve(guest)) {
        Some((guest, host)) if host.descriptor.is_automatic() && !share_a_class(guest, host) => {
            let path = cx.short(guest.location());
            let finding = finding
                .fix(format!("take {path} off the module path, and merge it: --patch-module {host}={path}"));
            finding.edits(cx.without_module(path.as_ref())).edit(cx.patching(host.name(), &path))
        }
        Some((guest, host)) if host.site == Site::System => {
            let path = cx.short(guest.location());
            finding
                .fix(format!("take {path} off the module path, since the runtime has these packages"))
                .edits(cx.without_module(path.as_ref()))
        }
        _ => finding
            .fix("keep one of the two, move the package into one of them, or put both on the class path"),
    }
}

/// Then a patch would replace the host's classes, where it should only add to them.
fn share_a_class(guest: &ModuleRef, host: &ModuleRef) -> bool {
    guest
        .root
        .names()
        .iter()
        .any(|entry| super::inventory::is_class(entry) && host.root.find(entry).is_some())
}
