//! What a module path holds and passes over.

use super::Context;
use super::inventory::is_class;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::OptionKind;
use crate::simulation::whereabouts::is_archive;
use crate::text::some_of;
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::origin::Origin;
use std::path::Path;

pub(super) fn no_modules(cx: &Context<'_, '_>, path: &Path, origin: Origin) -> Finding {
    let (name, text) = (cx.short(path), path.to_string_lossy());
    let source = cx.simulation.setup.files.directory(path);
    let is_empty = cx.files.list(path).is_ok_and(|names| names.is_empty());
    let message = format!(
        "{} holds no module, so the module path takes nothing from it",
        if name.is_empty() { "." } else { &name }
    );
    let finding = Finding::new(code::PATH_IGNORED, if is_empty { Note } else { Warning }, &name, message)
        .at(origin)
        .marking(&*text, "");
    if is_empty || cx.files.absolute(path) == cx.files.cwd() {
        return finding.fix("remove it");
    }
    let entries = source.entries();
    let main_module =
        cx.launch.boot.main_module.as_ref().filter(|_| cx.means(origin, OptionKind::ModulePath));
    if entries.iter().any(|entry| entry.ends_with(".jar") || entry.ends_with("module-info.class")) {
        finding.fix("name the directories that hold the modules: only direct children count")
    } else if entries.iter().any(|entry| is_class(entry)) {
        finding.fix("give it a module-info.class, pack it as a jar, or move it to the class path")
    } else if let Some(module) = main_module {
        let edits =
            [Edit::ReplaceItem(origin, text.to_string(), Vec::new()), cx.patching(&module.value, &text)];
        finding
            .fix(format!("make its resources part of a module: --patch-module {}={text}", module.value))
            .edits(edits)
    } else {
        finding.fix("move it to the class path, or make its resources part of a module with --patch-module")
    }
}

pub(super) fn not_modules(directory: &Path, children: &[(&Path, Origin)]) -> Finding {
    let mut names: Vec<&Path> = children.iter().map(|(path, _)| *path).collect();
    names.sort_by_key(|path| !is_archive(path));
    let severity = if is_archive(names[0]) { Warning } else { Note };
    let message =
        format!("the module path passes over {}", some_of(names.iter().map(|path| path.display()), 3));
    let directory = directory.to_string_lossy();
    let finding = Finding::new(code::PATH_IGNORED, severity, &*directory, message)
        .at(children[0].1)
        .marking(directory, "");
    finding.fix("a module is a file whose name ends in .jar, or a directory with a module-info.class")
}

pub(super) fn shadowed(cx: &Context<'_, '_>, loser: &ModuleRef, winner: &ModuleRef) -> Option<Finding> {
    if loser.site == Site::System {
        return None;
    }
    let describe = |module: &ModuleRef| {
        let version = module
            .descriptor
            .version
            .as_ref()
            .map(|version| format!(" (version {version})"))
            .unwrap_or_default();
        if module.site == Site::System {
            "the runtime's own".into()
        } else {
            cx.short(module.location()) + &version
        }
    };
    let is_same = cx.files.real(loser.location()) == cx.files.real(winner.location())
        || have_same_content(loser, winner);
    let message =
        format!("module {loser} is taken from {}, and {} is ignored", describe(winner), describe(loser));
    let finding = Finding::new(
        code::DUPLICATE_MODULE,
        if is_same { Note } else { Warning },
        format!("{loser},{}", cx.short(loser.location())),
        message,
    );
    Some(finding.at(loser.origin).fix(match winner.site {
        Site::System => {
            "remove it, or replace the runtime's module with --upgrade-module-path or --patch-module"
        }
        _ => "remove the copy that you don't want: the first on the path wins",
    }))
}

fn have_same_content(a: &ModuleRef, b: &ModuleRef) -> bool {
    let (Some(a), Some(b)) = (a.root.source.as_jar(), b.root.source.as_jar()) else { return false };
    a.names().eq(b.names()) && a.names().all(|name| a.checksum(name) == b.checksum(name))
}
