//! Modules that are not found: one finding for each name, with where it really is.

use super::modules::code_of;
use super::{Context, options};
use crate::finding::Severity::Error;
use crate::finding::{Edit, Finding, code};
use crate::launch::OptionKind;
use crate::simulation::whereabouts::{Lead, find_module};
use crate::text::some_of;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::finder::Site;
use std::collections::BTreeMap;
use std::path::Path;

/// Looking for a module reads directories, so it is done for this many names only.
const MOST_SEARCHES: usize = 20;

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let mut missing: BTreeMap<&str, Vec<&Fault>> = BTreeMap::new();
    for fault in &cx.simulation.boot.faults {
        if let Fault::NotFound { name, .. } = fault {
            missing.entry(name).or_default().push(fault);
        }
    }
    for (index, (name, faults)) in missing.iter().enumerate() {
        let lead = (index < MOST_SEARCHES).then(|| find_module(cx.simulation, name)).flatten();
        found.push(cx.thrown(not_found(cx, name, faults, lead), faults[0]));
    }
}

/// Blames the element of the module path that would lead to the module at `path`, but for a slip.
pub(super) fn following_misspelt_path(cx: &Context<'_, '_>, finding: Finding, path: &Path) -> Finding {
    let mut elements = cx.launch.boot.module_path.iter().map(|element| &element.value);
    let misspelt = elements.find(|element| {
        cx.near_path(element).is_some_and(|near| cx.files.absolute(path).starts_with(cx.files.absolute(near)))
    });
    match misspelt {
        Some(element) => finding.following_key(code::PATH_NOT_FOUND, &cx.short(element)),
        None => finding,
    }
}

fn not_found(cx: &Context<'_, '_>, name: &str, faults: &[&Fault], lead: Option<Lead>) -> Finding {
    let requirers = faults.iter().filter_map(|fault| match fault {
        Fault::NotFound { required_by, .. } => required_by.as_ref(),
        _ => None,
    });
    let requirers: Vec<_> = requirers.collect();
    let origin = faults[0].origin();
    let message = match requirers.as_slice() {
        [] => format!("module {name} is not found"),
        _ => format!("module {name} is not found, required by {}", some_of(&requirers, 4)),
    };
    let mut finding = Finding::new(code::MODULE_NOT_FOUND, Error, name, message).at(origin);
    if requirers.is_empty() {
        finding = finding.marking(name, "");
    }
    finding.notes.extend(lead.iter().map(|lead| lead.describe(cx.simulation)));
    let is_in_boot_layer = !cx.means(origin, OptionKind::Declared);
    let add = |path: &Path| is_in_boot_layer.then(|| Edit::Append(OptionKind::ModulePath, cx.short(path)));
    match lead {
        Some(Lead::Limited) => {
            let limit = cx.launch.boot.limit_modules.as_ref();
            let last = limit.and_then(|limit| Some((limit.origin, limit.value.rsplit(',').next()?)));
            let edit = last
                .map(|(origin, last)| Edit::ReplaceItem(origin, last.into(), vec![last.into(), name.into()]));
            finding.fix(format!("add {name} to --limit-modules")).edits(edit)
        }
        Some(Lead::Unresolved) => finding.fix_by_adding(["--add-modules", name]),
        Some(Lead::Broken(path)) => {
            let flaw = cx.simulation.boot.faults.iter().find_map(|fault| match fault {
                Fault::BadModule { path: broken, flaw, .. } if *broken == path => Some(code_of(flaw)),
                _ => None,
            });
            finding
                .following_key(flaw.unwrap_or(code::INVALID_MODULE), &cx.short(&path))
                .fix(format!("mend {}", cx.short(&path)))
        }
        Some(Lead::Misnamed(path)) => {
            let directory = path.parent().unwrap_or(&path).to_string_lossy();
            finding.following_key(code::PATH_IGNORED, &directory).fix("give it a name that ends in .jar")
        }
        Some(Lead::OnClassPath(path)) => {
            let elements = cx
                .launch
                .boot
                .class_path
                .iter()
                .filter(|element| cx.files.real(&element.value).as_ref() == Some(&path));
            let removals = elements.map(|element| {
                Edit::ReplaceItem(element.origin, element.value.to_string_lossy().into(), Vec::new())
            });
            let removals = removals.filter(|edit| edit.is_possible(cx.launch));
            finding
                .fix(format!("move {} to the module path", cx.short(&path)))
                .edits(add(&path))
                .edits(removals)
        }
        Some(Lead::OnReplacedPath(path, origin)) => {
            let cause = cx.launch.setting(origin).map(options::subject).unwrap_or_default();
            finding
                .following_key(code::OPTION_HAS_NO_EFFECT, &cause)
                .fix("give all paths to one --module-path")
                .edits(add(&path))
        }
        Some(Lead::UnderWildcard(path, wildcard)) => finding
            .following_key(code::PATH_NOT_FOUND, &cx.short(wildcard))
            .fix("name the directory itself")
            .edits(add(&path)),
        Some(Lead::Nearby(path)) => {
            let finding =
                finding.fix(format!("add {} to the module path", cx.short(&path))).edits(add(&path));
            following_misspelt_path(cx, finding, &path)
        }
        Some(Lead::NotMultiRelease(jar, _)) => {
            finding.fix(format!("add `Multi-Release: true` to the manifest of {}", cx.short(jar)))
        }
        Some(Lead::NearName(near)) => match cx.launch.setting(origin).filter(|_| requirers.is_empty()) {
            Some(setting) if setting.meaning == OptionKind::Target => {
                finding.fix_by_replacing(setting.with_value(&setting.value.replacen(name, &near, 1)))
            }
            Some(_) => finding.fix_by_writing(name, &near),
            None if cx
                .simulation
                .boot
                .unlimited
                .find(&near)
                .is_some_and(|module| module.descriptor.is_automatic() && module.site == Site::Path) =>
            {
                finding.fix(format!(
                    "rename the jar of {near} to {name}.jar, or use the version of it that has that name"
                ))
            }
            None => finding.fix(format!("require {near} if that is meant, or put {name} on the module path")),
        },
        Some(Lead::NotInRuntime) => {
            finding.fix("use a runtime that has it, or put a library that replaces it on the module path")
        }
        None => finding.fix(format!("put the jar of {name} on the module path")),
    }
}
