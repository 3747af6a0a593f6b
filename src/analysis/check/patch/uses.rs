//! What the classes of a patch need and can't have, and the packages that they add for nobody.

use std::collections::BTreeMap;

use bootlayer_modules::InternalName;
use bootlayer_modules::access::{Access, Audience};
use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Cause, Classes, LoadError};
use bootlayer_modules::parallel;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::directory_of;

use super::contents::{Contents, EntryUse};
use super::mentions::{self, PoolMark, Sought};
use crate::analysis::check::tests_in_modules::has_tests;
use crate::analysis::check::{Context, references};
use crate::analysis::link::{BrokenReference, LinkCause, broken_references};
use crate::analysis::load_errors::adds_package;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::text::some_of;

/// A patch that lacks a whole library would else give a finding for each of its classes.
const MOST_SHOWN: usize = 4;

pub(super) fn check(
    cx: &Context<'_, '_>,
    module: &Module,
    patches: &[Contents<'_>],
    found: &mut Vec<Finding>,
) {
    for contents in patches {
        let classes: Vec<&str> = contents.classes().map(|(_, name, _)| name).collect();
        let (mismatches, others): (Vec<_>, Vec<_>) =
            parallel::map(&classes, |name| examine(cx, module, name))
                .into_iter()
                .flatten()
                .partition(is_mismatch);
        let (origin, path) = (contents.patch.origin, contents.patch.path.to_string_lossy());
        let name = cx.short(contents.patch.root.location());
        let mut reasons: Vec<String> = mismatches
            .into_iter()
            .map(|finding| [&finding.notes[..], &[finding.message]].concat().join(": "))
            .collect();
        reasons.dedup();
        let mismatch = (!reasons.is_empty()).then(|| {
            let finding = Finding::new(
                code::PATCH_INCOMPATIBLE,
                Warning,
                format!("{name},needs"),
                format!("the patch {name} does not link in {}", module.name()),
            );
            with_reasons(finding, reasons)
                .fix("compile it against the module and the jars that it runs with, and put those on a path")
        });
        found
            .extend(others.into_iter().chain(mismatch).map(|finding| finding.at(origin).marking(&*path, "")));
    }
}

fn is_mismatch(finding: &Finding) -> bool {
    use code::*;
    [CLASS_NOT_LOADABLE, LIBRARY_MISSING, CLASS_MISSING, ACCESS_DENIED, INCOMPATIBLE_CHANGE]
        .contains(&finding.code)
        && finding.caused_by.is_none()
}

/// Adds the first few reasons as notes.
pub(super) fn with_reasons(finding: Finding, mut reasons: Vec<String>) -> Finding {
    let mut finding = finding.with_possible_faults(reasons.iter().cloned());
    let more = reasons.split_off(reasons.len().min(MOST_SHOWN)).len();
    finding.notes.extend(reasons.into_iter().chain((more > 0).then(|| format!("and {more} more"))));
    finding
}

/// A broken reference as a sentence.
pub(super) fn describe(classes: &Classes<'_>, broken: &BrokenReference) -> String {
    let used = broken
        .member
        .as_ref()
        .map_or_else(|| broken.class.clone(), |member| format!("{member} of {}", broken.class));
    format!(
        "{} uses {used}: {}",
        classes.get(broken.from).dotted_name(),
        crate::text::simple_name(broken.throwable.exception)
    )
}

fn examine(cx: &Context<'_, '_>, module: &Module, name: &str) -> Vec<Finding> {
    // Versions have a finding of their own.
    let is_reported = |error: &LoadError| {
        error.cause == Cause::Version && error.home.is_some_and(|(_, home)| home == Some(module.id))
    };
    let id = match cx.classes.load(cx.jvm.loader_of(module.id), InternalName::new(name)) {
        Ok(id) if cx.classes.get(id).place.module == Some(module.id) => id,
        Err(error) if !is_reported(&error) && error.cause != Cause::NotFound => {
            return vec![references::unloadable(cx, None, &error)];
        }
        _ => return Vec::new(),
    };
    let class = cx.classes.get(id);
    let finding = |broken: BrokenReference| match &broken.cause {
        LinkCause::Unloadable(error) if is_reported(error) => None,
        cause => references::of_breakage(cx, class, cause).or_else(|| {
            Some(Finding::new(code::CLASS_NOT_LOADABLE, Warning, "", describe(cx.classes, &broken)))
        }),
    };
    broken_references(cx.classes, id)
        .into_iter()
        .filter(|broken| !broken.guarded)
        .filter_map(finding)
        .collect()
}

/// A package that a patch adds is concealed. That is fine if it holds tests or the main class, or the patch itself uses it.
pub(super) fn check_added_packages(
    cx: &Context<'_, '_>,
    patches: &[(&Module, Vec<Contents<'_>>)],
    found: &mut Vec<Finding>,
) {
    let (packages, findings): (Vec<_>, Vec<_>) =
        patches.iter().flat_map(|(module, paths)| concealed_packages(cx, module, paths)).unzip();
    for (users, finding) in mentions::users(cx, &packages).iter().zip(findings) {
        let denials = super::users::denied(cx, users);
        let origin = finding.origin;
        found.extend(denials.is_empty().then_some(finding));
        found.extend(denials.into_iter().map(|denial| denial.at(origin)));
    }
}

/// Each with the finding that holds if nothing outside the module uses it.
fn concealed_packages<'s>(
    cx: &Context<'_, '_>,
    module: &'s Module,
    patches: &[Contents<'_>],
) -> Vec<(Sought<'s>, Finding)> {
    let classes =
        || patches.iter().flat_map(|contents| contents.classes().map(move |class| (contents, class)));
    let mut added: BTreeMap<&str, (&Contents<'_>, Vec<&str>)> = BTreeMap::new();
    for (contents, (_, name, _)) in classes().filter(|(_, (entry, ..))| entry.fate == EntryUse::Adds) {
        added.entry(directory_of(name)).or_insert((contents, Vec::new())).1.push(name);
    }
    let main_package = cx.simulation.main_class(cx.classes).map(|id| directory_of(&cx.classes.get(id).name));
    added.retain(|directory, _| {
        let package = directory.replace('/', ".");
        let is_concealed = cx.jvm.audience(module.id, &package, Access::Export) == Audience::Only(Vec::new());
        let is_split = cx.jvm.boot_layer().configuration.packages().holders(&package).len() > 1;
        is_concealed
            && !is_split
            && main_package != Some(directory)
            && adds_package(&module.reference, &package)
    });
    if added.is_empty()
        || classes().any(|(_, (.., bytes))| ClassFile::parse(bytes).is_ok_and(|file| has_tests(&file)))
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (directory, (contents, names)) in &added {
        let (package, prefix) = (directory.replace('/', "."), format!("{directory}/"));
        let is_used = classes().any(|(_, (_, name, bytes))| {
            !added.contains_key(directory_of(name))
                && memchr::memmem::find(bytes, prefix.as_bytes()).is_some()
        });
        let message = format!(
            "the patch adds the package {package} to {}, where no other module can reach it",
            module.name()
        );
        let finding = Finding::new(
            code::PATCH_PACKAGE_NOT_EXPORTED,
            if is_used { Note } else { Warning },
            format!("{},{package}", module.name()),
            message,
        );
        let finding = finding
            .at(contents.patch.origin)
            .note(format!("it has {}", some_of(names.iter().map(|name| name.replace('/', ".")), 3)));
        let fix = format!(
            "if other code needs it, add --add-exports {}/{package}=MODULE, or =ALL-UNNAMED for the class path",
            module.name()
        );
        let sought = Sought {
            module,
            constant: PoolMark::Package,
            directory: (*directory).into(),
            is_visible_outside: true,
        };
        found.push((sought, finding.fix(fix)));
    }
    found
}
