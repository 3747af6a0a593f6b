//! Elements of paths that give the JVM nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::ignored::{Ignored, PathRole, Skip};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;

use super::Context;
use super::inventory::{MOST_OTHER_NAMES, is_class};
use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::{Input, Meaning, Target};
use crate::report::text::{counted, some_of};
use crate::whereabouts::is_archive;

/// Directories that Maven, Gradle and IDEs put on a path whether or not the project has anything for them.
const BUILD_OUTPUTS: [&str; 6] = [
    "build/resources/",
    "build/classes/",
    "target/classes",
    "target/test-classes",
    "out/production/resources",
    "out/test/resources",
];

pub(super) fn check(cx: &Context<'_>, found: &mut Vec<Finding>) {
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

fn missing(cx: &Context<'_>, path: &Path, role: PathRole, origin: Origin) -> Finding {
    let text = path.to_string_lossy();
    let is_whole_patch = role == PathRole::Patch
        && cx.simulation.boot.patches.iter().any(|patch| patch.origin == origin && patch.elements.is_empty());
    let finding = |severity, message: String| {
        Finding::new(code::PATH_NOT_FOUND, severity, cx.short(path), message).at(origin).marking(&*text, "")
    };
    let severity = if is_whole_patch { Error } else { Warning };
    let absent = || {
        finding(
            severity,
            format!("{text} does not exist{}", if is_whole_patch { ", so nothing is patched" } else { "" }),
        )
    };
    let exists = |path: &str| cx.files.kind(path) != PathKind::Missing;
    let removal = Edit::ReplaceItem(origin, text.to_string(), Vec::new());
    let wildcard = text
        .rsplit_once('*')
        .map(|(start, _)| start.rsplit_once(std::path::is_separator).map_or(".", |(directory, _)| directory));
    if let Some(directory) = wildcard.filter(|directory| exists(directory)) {
        return unexpanded(cx, finding(severity, format!("{text} matches nothing")), &text, directory, role);
    }
    let unquoted = text.trim_matches(['"', '\'', ' ', '\r']);
    let parts: Vec<&str> = text.split([';', ',']).filter(|part| !part.is_empty()).collect();
    if unquoted != text && exists(unquoted) {
        absent().marking(&*text, "the quotes or spaces are part of the name").fix_by_writing(&text, unquoted)
    } else if parts != [&*text] && parts.iter().any(|part| exists(part.trim_end_matches('*'))) {
        let edit =
            Edit::ReplaceItem(origin, text.to_string(), parts.iter().map(|part| (*part).into()).collect());
        absent().fix(format!("separate paths with {}", bootlayer_modules::boot::PATH_SEPARATOR)).edit(edit)
    } else if text.contains('\\') && exists(&text.replace('\\', "/")) {
        absent().fix_by_writing(&text, &text.replace('\\', "/"))
    } else if text.starts_with('~') || text.contains(['$', '%']) {
        absent().marking(&*text, "java expands neither ~ nor variables").fix("write the path out")
    } else if is_empty_build_output(cx, &text) && !is_whole_patch {
        finding(Note, format!("{text} does not exist, as when a build has nothing to put there"))
            .fix("nothing, unless it should have been built")
    } else if let Some(near) = cx.near_path(path).filter(|near| !is_on_path(cx, origin, near)) {
        absent().fix_by_writing(&text, &near)
    } else if role == PathRole::Patch {
        absent().fix("build it first, or correct the path")
    } else {
        absent().fix("build it first, correct the path, or remove it").edit(removal)
    }
}

fn is_on_path(cx: &Context<'_>, origin: Origin, path: &str) -> bool {
    let separators = [bootlayer_modules::boot::PATH_SEPARATOR, '='];
    cx.launch
        .setting(origin)
        .is_some_and(|setting| setting.value.split(separators).any(|element| element == path))
}

fn is_empty_build_output(cx: &Context<'_>, path: &str) -> bool {
    let path = path.replace('\\', "/");
    let is_built = |output: &&str| {
        let build_directory = output.split('/').next().unwrap_or_default();
        let Some((project, rest)) = path.rsplit_once(output) else { return false };
        let source_set = rest.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        ["", "main", "test"].contains(&source_set)
            && cx.files.kind(format!("{project}{build_directory}")) == PathKind::Directory
    };
    BUILD_OUTPUTS.iter().any(is_built)
}

fn unexpanded(cx: &Context<'_>, finding: Finding, text: &str, directory: &str, role: PathRole) -> Finding {
    let origin = finding.origin;
    let mut jars: Vec<String> = cx
        .files
        .list(directory)
        .unwrap_or_default()
        .into_iter()
        .filter(|name| name.ends_with(".jar"))
        .collect();
    jars.sort_unstable();
    let was_expanded = cx
        .launch
        .wildcards
        .iter()
        .any(|wildcard| wildcard.origin == origin && text == format!("{}*", wildcard.directory));
    let expands = cx
        .launch
        .setting(origin)
        .is_some_and(|setting| setting.meaning == Meaning::ClassPath && !setting.prefix.starts_with("-D"));
    match role {
        PathRole::Modules => {
            finding.marking(text, "a module path takes the directory itself").fix_by_writing(text, directory)
        }
        _ if was_expanded => finding
            .marking(text, "a wildcard takes .jar files only")
            .fix(format!("for classes and resources, name {directory} itself")),
        _ if expands => finding
            .marking(text, "only a lone * is a wildcard")
            .fix_by_writing(text, &format!("{directory}/*")),
        _ => {
            let edit = Edit::ReplaceItem(
                origin,
                text.into(),
                jars.iter().map(|name| format!("{directory}/{name}")).collect(),
            );
            finding.marking(text, "only -cp and CLASSPATH expand wildcards").fix("name each jar").edit(edit)
        }
    }
}

fn dropped(cx: &Context<'_>, path: &Path, cause: &Throwable) -> Finding {
    let name = cx.short(path);
    let finding = if is_archive(path) || cause.exception != "java.util.zip.ZipException" {
        let message = format!("the JVM drops {name} from the class path: {}", cause.message);
        Finding::new(code::INVALID_JAR, Warning, &name, message).fix("build or fetch the jar again")
    } else {
        let message = format!("{name} is neither a jar nor a directory, so the class path skips it");
        Finding::new(code::PATH_IGNORED, Warning, &name, message)
            .fix("name the directory that holds it, or remove it")
    };
    finding.marking(path.to_string_lossy(), "")
}

/// Libraries often name jars that their users keep elsewhere, so only the main jar's count as warnings.
fn dead_class_path(cx: &Context<'_>, jar: &str, links: &[(&str, &Path, Origin)]) -> Finding {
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

fn no_modules(cx: &Context<'_>, path: &Path, origin: Origin) -> Finding {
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
    let main_module = cx.launch.boot.main_module.as_ref().filter(|_| cx.means(origin, Meaning::ModulePath));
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

fn not_modules(directory: &Path, children: &[(&Path, Origin)]) -> Finding {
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

fn shadowed(cx: &Context<'_>, loser: &ModuleRef, winner: &ModuleRef) -> Option<Finding> {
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

/// Directories on a class path that seem meant for their jars, wildcards that leave archives out, and listings cut short.
fn directories(cx: &Context<'_>, found: &mut Vec<Finding>) {
    for holding in cx.inventory.own().filter(|holding| holding.module.is_none() && holding.jar().is_none()) {
        let name = cx.short(holding.location());
        let is_default =
            cx.launch.setting(holding.origin).is_some_and(|setting| setting.input == Input::Default);
        let jars: Vec<_> =
            holding.names.iter().filter(|entry| entry.ends_with(".jar") && !entry.contains('/')).collect();
        let is_used = |jar: &str| {
            cx.inventory
                .holdings
                .iter()
                .any(|other| Path::new(other.location()) == Path::new(holding.location()).join(jar))
        };
        if !holding.is_listed_in_full && !is_default {
            let message = format!(
                "{name} has over {MOST_OTHER_NAMES} files that are no classes, so it was not searched in full for conflicts"
            );
            found.push(
                Finding::new(code::PATH_IGNORED, Note, &name, message)
                    .at(holding.origin)
                    .fix("name only the directories of classes"),
            );
        } else if name != "."
            && !jars.is_empty()
            && holding.classes().next().is_none()
            && !jars.iter().any(|jar| is_used(jar))
        {
            let message = format!(
                "{name} holds {}, but a class path does not look inside a directory's jars",
                counted(jars.len(), "jar")
            );
            let finding = Finding::new(code::PATH_IGNORED, Warning, &name, message)
                .at(holding.origin)
                .fix(format!("write {name}/*"));
            let edit = cx
                .means(holding.origin, Meaning::ClassPath)
                .then(|| Edit::Append(Meaning::ClassPath, format!("{name}/*")));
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
