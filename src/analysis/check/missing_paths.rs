//! Elements of paths that do not exist, and what was probably meant.

use super::Context;
use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::Variables;
use crate::launch::foreign::MERE_SEPARATORS;
use crate::launch::{OptionKind, Setting};
use bootlayer_modules::ignored::PathRole;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;
use std::path::Path;

/// Directories that Maven, Gradle and IDEs put on a path whether or not the project has anything for them.
const BUILD_OUTPUTS: [&str; 6] = [
    "build/resources/",
    "build/classes/",
    "target/classes",
    "target/test-classes",
    "out/production/resources",
    "out/test/resources",
];

pub(super) fn missing(cx: &Context<'_, '_>, path: &Path, role: PathRole, origin: Origin) -> Finding {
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
    let parts: Vec<&str> = text
        .split([';', ',', ':', MERE_SEPARATORS[0], MERE_SEPARATORS[1]])
        .filter(|part| !part.is_empty())
        .collect();
    if unquoted != text && exists(unquoted) {
        absent().marking(&*text, "the quotes or spaces are part of the name").fix_by_writing(&text, unquoted)
    } else if parts != [&*text] && parts.iter().any(|part| exists(part.trim_end_matches('*'))) {
        let edit =
            Edit::ReplaceItem(origin, text.to_string(), parts.iter().map(|part| (*part).into()).collect());
        let platform = cx.simulation.setup.runtime.build.platform;
        let (separator, is_of_other) = (platform.path_separator(), !text.contains(','));
        let label = if is_of_other { "this separates paths only on another operating system" } else { "" };
        let finding = absent().marking(&*text, label).fix(format!("separate paths with {separator}"));
        finding.edits((!platform.has_foreign_paths()).then_some(edit))
    } else if text.contains("??") && cx.simulation.setup.invocation.variables.get(Variables::LOCALE).is_some()
    {
        absent()
            .marking(&*text, "under the locale C, the JVM reads each byte beyond ASCII as ?")
            .fix("set LC_ALL=C.UTF-8")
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

fn is_on_path(cx: &Context<'_, '_>, origin: Origin, path: &str) -> bool {
    let is_edge = |neighbour: Option<char>| {
        neighbour.is_none_or(|c| [bootlayer_modules::boot::PATH_SEPARATOR, '='].contains(&c))
    };
    cx.launch.setting(origin).is_some_and(|Setting { value, .. }| {
        let mut places = memchr::memmem::find_iter(value.as_bytes(), path);
        places.any(|at| {
            is_edge(value[..at].chars().next_back()) && is_edge(value[at + path.len()..].chars().next())
        })
    })
}

fn is_empty_build_output(cx: &Context<'_, '_>, path: &str) -> bool {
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

fn unexpanded(
    cx: &Context<'_, '_>,
    finding: Finding,
    text: &str,
    directory: &str,
    role: PathRole,
) -> Finding {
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
        .is_some_and(|setting| setting.meaning == OptionKind::ClassPath && !setting.prefix.starts_with("-D"));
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
