//! Classes under `META-INF/versions` that are not used.

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::loader::LoaderId;
use hashbrown::{HashMap, HashSet};

use super::Context;
use super::inventory::{ListedRoot, is_class};
use crate::analysis::load_errors::{ignored_overlays, overlays_ignored};
use crate::finding::{Finding, Severity};

/// How many classes are read to see whether the main class leads to one with an overlay.
const MOST_FOLLOWED: usize = 3000;

pub(super) fn check(cx: &Context<'_, '_>, listed: &ListedRoot<'_>) -> Option<Finding> {
    let counts_here =
        |(_, base): &(&str, &str)| is_class(base) || *base == "module-info.class" && listed.module.is_some();
    let ignored =
        Vec::from_iter(ignored_overlays(cx.simulation, listed.loader, listed.root).filter(counts_here));
    let &(first, base) = ignored.first()?;
    let used = used_by_main(cx, listed, &ignored.iter().map(|&(entry, base)| (base, entry)).collect());
    let finding = overlays_ignored(cx.simulation, listed.loader, listed.root, used.unwrap_or(first));
    let matters = used.is_some() || listed.root.find(base).is_none();
    Some(if matters { finding } else { Finding { severity: Severity::Note, ..finding } })
}

/// The first overlay for a class that the main class names, by itself or through others of the same jar.
fn used_by_main<'e>(
    cx: &Context<'_, '_>,
    listed: &ListedRoot<'_>,
    overlays: &HashMap<&str, &'e str>,
) -> Option<&'e str> {
    let main =
        cx.classes.get(cx.simulation.main_class(cx.classes).filter(|_| listed.loader != LoaderId::BOOT)?);
    let mut names = Vec::from_iter(std::ptr::eq(main.place.root, listed.root).then(|| main.name.to_string()));
    let mut seen = HashSet::new();
    for next in 0..MOST_FOLLOWED {
        let entry = format!("{}.class", names.get(next)?);
        if let Some(overlay) = overlays.get(&*entry) {
            return Some(overlay);
        }
        let bytes = listed.root.read(&entry).unwrap_or_default();
        let Ok(file) = ClassFile::parse(&bytes) else { continue };
        let named = file.pool().tags().filter_map(|(index, _)| file.pool().class(index));
        names.extend(
            named.map(String::from).filter(|name| !name.starts_with("java/") && seen.insert(name.clone())),
        );
    }
    None
}
