//! Elements of paths that give the JVM nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::ignored::{Ignored, Skip};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;

use super::Context;
use super::inventory::MOST_OTHER_NAMES;
use super::missing_paths::missing;
use super::module_paths::{no_modules, not_modules, shadowed};
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::{Input, OptionKind, Target};
use crate::simulation::whereabouts::is_archive;
use crate::text::{counted, some_of};

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let of_paths = cx.jvm.loaders().flat_map(|(_, loader)| loader.path.ignored());
    let mut dead_links: BTreeMap<&str, Vec<(&str, &Path, Origin)>> = BTreeMap::new();
    let mut strays: BTreeMap<&Path, Vec<(&Path, Origin)>> = BTreeMap::new();
    for Ignored { origin, what } in cx.simulation.boot.ignored.iter().chain(of_paths) {
        // What the runtime's own paths lack is not the launch's fault.
        if *origin == Origin::default() && !matches!(what, Skip::ShadowedModule { .. }) {
            continue;
        }
        match what {
            Skip::MissingPath { path, role } => found.push(missing(cx, path, *role, *origin)),
            Skip::RepeatedPath { path } => {
                let path = path.to_string_lossy();
                let finding =
                    Finding::new(code::PATH_IGNORED, Note, &*path, format!("{path} is on the path already"));
                found.push(finding.at(*origin).marking(path, "").fix("remove one of the two"));
            }
            Skip::DroppedJar { path, cause } => found.push(dropped(cx, path, cause).at(*origin)),
            Skip::DeadManifestPath { jar, url, path } => {
                dead_links.entry(jar).or_default().push((url, path, *origin))
            }
            Skip::NoModules { path } => found.push(no_modules(cx, path, *origin)),
            Skip::NotAModule { path } => {
                strays.entry(path.parent().unwrap_or(path)).or_default().push((path, *origin))
            }
            Skip::ShadowedModule { loser, winner } => found.extend(shadowed(cx, loser, winner)),
            Skip::UnknownModule { .. } | Skip::UnknownPackage { .. } | Skip::MalformedGrant { .. } => {}
        }
    }
    found.extend(dead_links.iter().map(|(jar, links)| dead_class_path(cx, jar, links)));
    found.extend(strays.iter().map(|(directory, children)| not_modules(directory, children)));
    directories(cx, found);
}

fn dropped(cx: &Context<'_, '_>, path: &Path, cause: &Throwable) -> Finding {
    let name = cx.short(path);
    let finding = if is_archive(path) || cause.exception != "java.util.zip.ZipException" {
        let message = format!("the JVM drops {name} from the class path: {}", cause.message);
        Finding::new(code::INVALID_JAR, Warning, &name, message).fix("replace it with an undamaged copy")
    } else {
        let message = format!("{name} is neither a jar nor a directory, so the class path skips it");
        Finding::new(code::PATH_IGNORED, Warning, &name, message)
            .fix("name the directory that holds it, or remove it")
    };
    finding.marking(path.to_string_lossy(), "")
}

/// Libraries often name jars that their users keep elsewhere, so only the main jar's count as warnings.
fn dead_class_path(cx: &Context<'_, '_>, jar: &str, links: &[(&str, &Path, Origin)]) -> Finding {
    let (name, origin) = (cx.short(jar), links[0].2);
    let is_main = matches!(cx.launch.target.as_ref().map(|target| &target.value), Some(Target::Jar { path, .. }) if cx.files.real(path) == Some(PathBuf::from(jar)));
    let directory = links.iter().find(|(_, path, _)| cx.files.kind(path) == PathKind::Directory);
    let urls = some_of(links.iter().map(|(url, ..)| url), 3);
    let message = format!("the Class-Path of {name} names {urls}, which the JVM does not find");
    let finding = Finding::new(
        code::PATH_NOT_FOUND,
        if is_main { Warning } else { Note },
        format!("{name},Class-Path"),
        message,
    )
    .at(origin);
    match directory {
        Some((url, ..)) => {
            finding.fix(format!("write {url}/: without a slash at its end, a directory is taken for a jar"))
        }
        None if urls.contains('*') => finding.fix("name each jar: a manifest has no wildcards"),
        None => finding.fix(
            "put them beside the jar as named; entries are URLs with spaces between them, so a space is %20",
        ),
    }
}

/// Directories on a class path that seem meant for their jars, wildcards that leave archives out, and listings cut short.
fn directories(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    for listed in cx.inventory.own().filter(|listed| listed.module.is_none() && listed.jar().is_none()) {
        let name = cx.short(listed.location());
        let is_default =
            cx.launch.setting(listed.origin).is_some_and(|setting| setting.input == Input::Default);
        let jars: Vec<_> =
            listed.names.iter().filter(|entry| entry.ends_with(".jar") && !entry.contains('/')).collect();
        let is_used = |jar: &str| {
            cx.inventory
                .roots
                .iter()
                .any(|other| Path::new(other.location()) == Path::new(listed.location()).join(jar))
        };
        if !listed.is_listed_in_full && !is_default {
            let message = format!(
                "{name} has over {MOST_OTHER_NAMES} files that are no classes, so it was not searched in full for conflicts"
            );
            found.push(
                Finding::new(code::PATH_IGNORED, Note, &name, message)
                    .at(listed.origin)
                    .fix("name only the directories of classes"),
            );
        } else if name != "."
            && !jars.is_empty()
            && listed.classes().next().is_none()
            && !jars.iter().any(|jar| is_used(jar))
        {
            let message = format!(
                "{name} holds {}, but a class path does not look inside a directory's jars",
                counted(jars.len(), "jar")
            );
            let finding = Finding::new(code::PATH_IGNORED, Warning, &name, message)
                .at(listed.origin)
                .fix(format!("write {name}/*"));
            let edit = cx
                .means(listed.origin, OptionKind::ClassPath)
                .then(|| Edit::Append(OptionKind::ClassPath, format!("{name}/*")));
            found.push(finding.marking(&name, "").edits(edit));
        }
    }
    for wildcard in &cx.launch.wildcards {
        let archives: Vec<_> = wildcard
            .left
            .iter()
            .filter(|name| [".jar", ".zip"].iter().any(|end| name.to_lowercase().ends_with(end)))
            .collect();
        if !archives.is_empty() {
            let text = format!("{}*", wildcard.directory);
            let message =
                format!("{text} leaves out {}, since it takes .jar and .JAR only", some_of(archives, 3));
            found.push(
                Finding::new(code::PATH_IGNORED, Note, &text, message)
                    .at(wildcard.origin)
                    .marking(text, "")
                    .fix("name them one by one"),
            );
        }
    }
}
