//! The patch audit: what each `--patch-module` path replaces, adds and cannot do.

mod contents;
mod descriptor;
mod mentions;
mod placement;
mod stale;
mod users;
mod uses;

use std::collections::BTreeMap;

use bootlayer_modules::finder::Patches;
use serde::Serialize;

use super::Context;
use crate::finding::Severity::Error;
use crate::finding::baseline::Baseline;
use crate::finding::{Finding, code};
use crate::launch::{Launch, OptionKind};
use crate::simulation::whereabouts::{Lead, find_module};
use crate::simulation::words::left_out;
use contents::{Contents, EntryUse};
pub use stale::originals;

/// What one path of a `--patch-module` does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PatchAudit {
    /// The module that it is aimed at.
    pub module: String,
    /// Its absolute path.
    pub path: String,
    /// The entries that take the place of the module's own.
    pub replaces: Vec<String>,
    /// The entries that the module lacks.
    pub adds: Vec<String>,
    /// The entries that have no effect.
    pub ignored: Vec<String>,
    /// For each of those, why.
    pub why_ignored: BTreeMap<String, &'static str>,
}

pub(super) fn check(
    cx: &Context<'_, '_>,
    baseline: Option<&Baseline>,
    found: &mut Vec<Finding>,
) -> Vec<PatchAudit> {
    let (mut audits, mut applied) = (Vec::new(), Vec::new());
    for patches in &cx.simulation.boot.patches {
        let module = cx.jvm.boot_layer().configuration.find_own(&patches.module);
        let contents: Vec<Contents<'_>> =
            (0..patches.elements.len()).map(|index| Contents::of(patches, index, module)).collect();
        audits.extend(contents.iter().map(|contents| audit(&patches.module, contents)));
        let Some(module) = module else {
            found.push(misaimed(cx, patches));
            continue;
        };
        let first = found.len();
        for contents in &contents {
            placement::check(cx, module, contents, found);
            descriptor::check(cx, module, contents, found);
        }
        if !contents.is_empty() && !contents.iter().any(Contents::applies_something) {
            let cause = unapplied(patches, &found[first..]);
            found.insert(first, cause);
        }
        uses::check(cx, module, &contents, found);
        found.extend(baseline.and_then(|baseline| stale::check(cx, module, baseline)));
        applied.push((module, contents));
    }
    uses::check_added_packages(cx, &applied, found);
    let paths = applied.iter().flat_map(|(module, paths)| paths.iter().map(|contents| (*module, contents)));
    users::check(cx, &Vec::from_iter(paths), found);
    audits
}

/// The error for a patch of which nothing applies: the worst that was found in its paths, if anything was.
fn unapplied(patches: &Patches, found: &[Finding]) -> Finding {
    let name = &*patches.module;
    let general = || {
        Finding::new(
            code::PATH_IGNORED,
            Error,
            name,
            format!("the patch for {name} has no class or resource that applies"),
        )
        .at(patches.origin)
        .fix("name the jar, or the directory at the root of its compiled classes")
    };
    let worst = found.iter().min_by_key(|finding| finding.severity).cloned();
    Finding { severity: Error, ..worst.unwrap_or_else(general) }
}

/// Whether a finding is the error for a patch that the JVM leaves unapplied, and runs without.
pub fn is_unapplied_patch(launch: &Launch, finding: &Finding) -> bool {
    let is_loud = [code::CLASS_VERSION_TOO_NEW, code::OPTION_REJECTED].contains(&finding.code);
    finding.own_severity() == Error
        && !is_loud
        && launch.setting(finding.origin).is_some_and(|setting| setting.meaning == OptionKind::PatchModule)
}

fn audit(module: &str, contents: &Contents<'_>) -> PatchAudit {
    let named = |wanted: fn(&EntryUse) -> bool| {
        contents.entries.iter().filter(|entry| wanted(&entry.fate)).map(|entry| entry.name.clone()).collect()
    };
    PatchAudit {
        module: module.into(),
        path: contents.patch.root.location().into(),
        replaces: named(|fate| *fate == EntryUse::Replaces),
        adds: named(|fate| *fate == EntryUse::Adds),
        ignored: named(|fate| fate.why_ignored().is_some()),
        why_ignored: contents
            .entries
            .iter()
            .filter_map(|entry| Some((entry.name.clone(), entry.fate.why_ignored()?)))
            .collect(),
    }
}

fn misaimed(cx: &Context<'_, '_>, patches: &Patches) -> Finding {
    let name = &*patches.module;
    if let Some(module) = cx.simulation.boot.unlimited.find(name) {
        let message = format!("the patch for {name} is not applied, since that module is not resolved");
        let mut finding =
            Finding::new(code::PATCH_MODULE_NOT_RESOLVED, Error, name, message).at(patches.origin);
        finding.notes.extend(left_out(cx.simulation, module).into_iter().take(1));
        return finding
            .marking(name, "patching does not make it a root")
            .fix_by_adding(["--add-modules", name]);
    }
    let message = format!("the patch for {name} is not applied, since there is no such module");
    let finding =
        Finding::new(code::PATCH_UNKNOWN_MODULE, Error, name, message).at(patches.origin).marking(name, "");
    let finding = finding.following_key(code::MODULE_NOT_FOUND, name);
    let packages: Vec<_> = patches.elements.iter().flat_map(|patch| patch.packages(true)).collect();
    let owner = cx
        .simulation
        .boot
        .unlimited
        .modules()
        .iter()
        .find(|module| packages.iter().any(|package| module.descriptor.contains(package)));
    let lead =
        owner.map(|owner| Lead::NearName(owner.name().into())).or_else(|| find_module(cx.simulation, name));
    let value = cx.launch.setting(patches.origin).map(|setting| &setting.value[name.len() + 1..]);
    match (lead, value) {
        (Some(Lead::NearName(meant)), Some(paths)) => {
            let evidence = if owner.is_some() {
                format!("its packages are those of {meant}")
            } else {
                format!("there is a module named {meant}")
            };
            let edits =
                [crate::finding::Edit::Replace(patches.origin, Vec::new()), cx.patching(&meant, paths)];
            finding.note(evidence).fix(format!("--patch-module {meant}={paths}")).edits(edits)
        }
        (Some(lead), _) => {
            let finding = finding
                .note(lead.describe(cx.simulation))
                .fix("put the module on the module path, and resolve it");
            match lead {
                Lead::Nearby(path) => super::lost_modules::following_misspelt_path(cx, finding, &path),
                _ => finding,
            }
        }
        (None, _) => finding.fix(
            "name the module that has the patched packages; classes on the class path are replaced by order",
        ),
    }
}
