//! Modules that plain jars and the class path use and cannot ask for: they have no `requires`, so nothing resolves them.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::{ClassFile, tag};
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::parallel;
use bootlayer_modules::source::directory_of;
use hashbrown::HashMap;

use super::Context;
use super::inventory::ListedRoot;
use crate::analysis::load_errors::unresolved;
use crate::finding::Severity::Note;
use crate::finding::{Finding, code};

/// Small jars are searched first, up to this many classes in all. `link` has no such bound.
const MOST_CLASSES: usize = 5_000;

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let packages = cx.jvm.boot_layer().configuration.packages();
    let mut left_out: HashMap<String, &ModuleRef> = HashMap::new();
    for module in cx.simulation.unresolved_modules().filter(|module| module.site == Site::Path) {
        let unowned = module.descriptor.packages.iter().filter(|package| packages.owner(package).is_none());
        left_out.extend(unowned.map(|package| (package.replace('.', "/"), &**module)));
    }
    if left_out.is_empty() {
        return;
    }
    let mut jars: Vec<_> = cx
        .inventory
        .own()
        .filter(|listed| listed.module.is_none_or(|module| module.descriptor().is_automatic()))
        .collect();
    jars.sort_by_key(|listed| listed.names.len());
    let classes: Vec<_> = jars
        .iter()
        .flat_map(|listed| listed.classes().map(|entry| (*listed, entry)))
        .take(MOST_CLASSES)
        .collect();
    let uses = parallel::map(&classes, |(listed, entry)| used_classes(listed, entry, &left_out));
    let before = found.len();
    let mut reported = hashbrown::HashSet::new();
    for ((listed, entry), used) in classes.iter().zip(uses) {
        // The class path may have the class as well, and an automatic module reads it.
        let lost = used.iter().filter(|name| {
            reported.insert(directory_of(name).to_owned())
                && cx.classes.load(listed.loader, InternalName::new(name)).is_err()
        });
        let user = entry.trim_end_matches(".class").replace('/', ".");
        found.extend(lost.map(|name| {
            unresolved(&name.replace('/', "."), left_out[directory_of(name)])
                .note(format!("{user} uses it"))
                .at(listed.origin)
        }));
    }
    if found.len() == before {
        found.extend(idle_path(cx));
    }
}

/// A module path from which nothing is resolved.
fn idle_path(cx: &Context<'_, '_>) -> Option<Finding> {
    let origin = cx.launch.boot.module_path.first()?.origin;
    let is_idle = cx.simulation.boots() && cx.jvm.modules().all(|module| module.reference.origin != origin);
    let finding = Finding::new(
        code::OPTION_HAS_NO_EFFECT,
        Note,
        "module path",
        "no module of the module path is resolved",
    );
    is_idle.then(|| {
        finding.at(origin).fix("name the ones that are needed with --add-modules, or add ALL-MODULE-PATH")
    })
}

fn used_classes(listed: &ListedRoot<'_>, entry: &str, left_out: &HashMap<String, &ModuleRef>) -> Vec<String> {
    let Ok(bytes) = listed.root.read(entry) else { return Vec::new() };
    let Ok(file) = ClassFile::parse(&bytes) else { return Vec::new() };
    let names = file
        .pool()
        .tags()
        .filter(|(_, kind)| *kind == tag::CLASS)
        .filter_map(|(index, _)| file.pool().class(index));
    // A nested class that only an annotation mentions is listed as a constant too.
    names
        .filter(|name| !name.contains('$') && left_out.contains_key(directory_of(name)))
        .map(String::from)
        .collect()
}
