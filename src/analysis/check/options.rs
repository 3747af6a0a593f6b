//! Options that the JVM refuses, overrides or ignores.

use bootlayer_modules::boot::{PATH_SEPARATOR, split_path};
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::{PathKind, Source, directory_of};
use hashbrown::HashMap;

use super::Context;
use super::inventory::is_class;
use crate::finding::Severity::{Error, Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::{IgnoredOptionKind, Input, OptionKind, Refusal, RefusalKind, Setting, Target, Variables};

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    found.extend(cx.launch.refusals.iter().map(|refusal| refused(cx, refusal)));
    for ignored in &cx.launch.ignored_options {
        let Some(setting) =
            cx.launch.setting(ignored.origin).filter(|setting| setting.input != Input::Default)
        else {
            continue;
        };
        match &ignored.kind {
            IgnoredOptionKind::Overridden(by) => found.extend(overridden(cx, ignored.origin, setting, *by)),
            IgnoredOptionKind::NoEffect(reason, replacement) => {
                let outcome = if setting.meaning == OptionKind::JarVersion {
                    "will fail at the first jar"
                } else {
                    "has no effect"
                };
                let finding = Finding::new(
                    code::OPTION_HAS_NO_EFFECT,
                    Warning,
                    subject(setting),
                    format!("{} {outcome}", setting.shown()),
                );
                found.push(replace(cx, finding.at(ignored.origin).marking("", reason), replacement));
            }
            IgnoredOptionKind::Argfile(_) => {}
        }
    }
    repeated_properties(cx, found);
}

/// An option as a subject: without a path's elements, which change from build to build.
pub(super) fn subject(setting: &Setting) -> String {
    match setting.meaning {
        OptionKind::ClassPath | OptionKind::ModulePath | OptionKind::UpgradeModulePath => {
            setting.flag().into()
        }
        _ => setting.shown(),
    }
}

fn refused(cx: &Context<'_, '_>, Refusal { message, reason, kind, origin, .. }: &Refusal) -> Finding {
    let setting = cx.launch.setting(*origin);
    let said =
        format!("the JVM says: {}", message.lines().map(str::trim_start).collect::<Vec<_>>().join(" "));
    match (kind, setting) {
        (RefusalKind::MissingFile(path), _) => {
            let finding = Finding::new(code::PATH_NOT_FOUND, Error, path, format!("{path} does not exist"))
                .at(*origin)
                .marking(path, "");
            match (cx.near_path(path.as_ref()), setting) {
                (Some(near), Some(setting)) => {
                    let edit = Edit::Replace(
                        *origin,
                        setting.with_value(&setting.written_value().replacen(path, &near, 1)),
                    );
                    finding.note(said).fix(format!("write {near}")).edit(edit)
                }
                _ => finding.note(said).fix(format!(
                    "build it first, or correct the path; it is read from {}",
                    cx.files.cwd().display()
                )),
            }
        }
        (RefusalKind::BadFile(path), _) => {
            let is_jar = setting
                .is_some_and(|setting| matches!(setting.meaning, OptionKind::Target | OptionKind::Agent));
            let (code, fix) = if is_jar {
                (code::INVALID_JAR, "replace it with an undamaged copy")
            } else {
                (code::OPTION_REJECTED, "mend or remove it")
            };
            Finding::new(code, Error, path, reason).at(*origin).note(said).fix(fix)
        }
        (RefusalKind::UnreadPipe(path), _) => {
            let message = format!(
                "the argfile {path} is a pipe or a device, and was not read, so the launch is not known"
            );
            Finding::new(code::PATH_UNREADABLE, Error, path, message)
                .at(*origin)
                .fix("save its content in a file, and name that")
        }
        (_, None) => Finding::new(code::OPTION_REJECTED, Error, message, reason).fix("remove it"),
        (_, Some(setting)) => {
            let shown = if setting.shown().is_empty() { setting.input.to_string() } else { setting.shown() };
            let headline = format!("{} refuses {}", cx.simulation.runtime_name(), shown.trim_end());
            let finding = Finding::new(code::OPTION_REJECTED, Error, shown, headline)
                .at(*origin)
                .marking("", reason)
                .note(said);
            match kind {
                RefusalKind::Option(replacement) => succeed(cx, finding, setting, replacement),
                _ => finding.fix("correct it"),
            }
        }
    }
}

/// Proposes what took the place of an option.
fn succeed(cx: &Context<'_, '_>, finding: Finding, setting: &Setting, replacement: &[String]) -> Finding {
    let removal = Edit::Replace(finding.origin, Vec::new());
    match setting.meaning {
        OptionKind::ExtensionDirs => {
            let directories = split_path(&setting.value).filter(|directory| cx.files.kind(directory) == PathKind::Directory);
            let wildcards: Vec<String> = directories.map(|directory| format!("{directory}{}*", std::path::MAIN_SEPARATOR)).collect();
            let finding = finding.fix(format!("remove it, and add to the class path: {}", wildcards.join(" ")));
            let is_jar = matches!(cx.launch.target.as_ref().map(|target| &target.value), Some(Target::Jar { .. }));
            let appends = wildcards.into_iter().map(|wildcard| Edit::Append(OptionKind::ClassPath, wildcard));
            if is_jar { finding } else { finding.edits(appends).edit(removal) }
        }
        OptionKind::BootPrepend => match split_path(&setting.value).map(|path| in_place_of_prepending(cx, path)).collect::<Option<Vec<_>>>() {
            Some(edits) => finding.fix("patch the module that has these classes with --patch-module, and append others with -Xbootclasspath/a").edits(edits).edit(removal),
            None => finding.fix("split its classes by module, and give each part to --patch-module"),
        },
        OptionKind::BootPath | OptionKind::EndorsedDirs => finding.fix("remove it; put libraries on the class path, and replace JDK modules with --upgrade-module-path"),
        _ => replace(cx, finding, replacement),
    }
}

/// None if the classes belong to several modules.
fn in_place_of_prepending(cx: &Context<'_, '_>, path: &str) -> Option<Edit> {
    let files = &cx.simulation.setup.files;
    let jar = files.jar(path, cx.simulation.release()).map(|jar| jar as std::sync::Arc<dyn Source>);
    let source = jar.unwrap_or_else(|_| files.directory(path));
    let packages = cx.jvm.boot_layer().configuration.packages();
    let entries = source.entries();
    let mut owners = entries
        .iter()
        .filter(|entry| is_class(entry))
        .filter_map(|entry| packages.owner(&directory_of(entry).replace('/', ".")));
    match owners.next() {
        None => Some(Edit::Add(vec![format!("-Xbootclasspath/a:{path}")])),
        Some(first) => {
            owners.all(|other| other == first).then(|| cx.patching(cx.jvm.module(first).name(), path))
        }
    }
}

/// In the JVM's own variables and files, an option and its value are one word.
fn replace(cx: &Context<'_, '_>, finding: Finding, replacement: &[String]) -> Finding {
    let options = &cx.launch.vm_options;
    let position = options.iter().position(|&origin| origin == finding.origin).unwrap_or(usize::MAX);
    let pair = |first: usize| {
        let (flag, value) = (
            cx.launch.setting(*options.get(first)?)?,
            cx.launch.setting(*options.get(first.checked_add(1)?)?)?,
        );
        let is_split = flag.words.is_none() && flag.input == value.input && !value.value.starts_with('-');
        Some((OptionKind::of_flag(&flag.value, cx.simulation.release()).filter(|_| is_split)?, flag, value))
    };
    if let Some((meaning, flag, value)) = pair(position) {
        let joined = match meaning {
            OptionKind::ClassPath => {
                format!("the class path on the command line, or in {}", Variables::CLASSPATH)
            }
            OptionKind::ModulePath => format!("--module-path={}", value.value),
            _ => format!("{}={}", flag.value, value.value),
        };
        let reason = format!("in {}, an option and its value are one word, joined by =", flag.input);
        return finding.marking("", reason).fix(format!("write {joined}"));
    }
    let setting = cx
        .launch
        .setting(finding.origin)
        .filter(|setting| OptionKind::takes_value_on_some_release(&setting.value));
    if let Some(words) =
        setting.and_then(|setting| setting.words.clone()).filter(|words| words.end < cx.launch.words.len())
    {
        return finding
            .fix("remove it and its value")
            .edit(Edit::Words(words.start..words.end + 1, Vec::new()));
    }
    match pair(position.wrapping_sub(1)) {
        Some((_, flag, _)) => {
            let code = finding.code;
            finding.following_key(code, &flag.shown()).fix("join it to its option with =")
        }
        None => finding.fix_by_replacing(replacement.to_vec()),
    }
}

fn overridden(cx: &Context<'_, '_>, origin: Origin, loser: &Setting, by: Origin) -> Option<Finding> {
    let winner = cx.launch.setting(by)?;
    let is_jar = winner.meaning == OptionKind::Target && loser.meaning == OptionKind::ClassPath;
    let message = match (is_jar, &winner.input) {
        (true, _) => format!("{} has no effect beside -jar, which replaces the class path", loser.flag()),
        (_, Input::Default) => {
            format!("{} has no effect there, since the launcher always sets the class path", loser.flag())
        }
        _ => format!("{} has no effect, since a later {} replaces it", loser.flag(), winner.flag()),
    };
    let kept: Vec<&str> = winner.value.split([PATH_SEPARATOR, ',']).collect();
    let lost: Vec<&str> =
        loser.value.split([PATH_SEPARATOR, ',']).filter(|item| !kept.contains(item)).collect();
    let is_harmless = (lost.is_empty() && loser.meaning != OptionKind::Launcher)
        || loser.input == Input::Variable(Variables::CLASSPATH);
    let mut finding = Finding::new(
        code::OPTION_HAS_NO_EFFECT,
        if is_harmless { Note } else { Warning },
        subject(loser),
        message,
    )
    .at(origin);
    if winner.input != loser.input && winner.input != Input::Default {
        finding = finding.note(format!("the one that counts is in {}", winner.place()));
    }
    let removal = loser.words.is_some().then(|| Edit::Replace(origin, Vec::new()));
    Some(match loser.meaning {
        _ if is_harmless => finding.fix_by_replacing(Vec::new()),
        OptionKind::ClassPath if is_jar => without_jar_option(cx, finding, loser, winner, by),
        OptionKind::ClassPath
        | OptionKind::ModulePath
        | OptionKind::UpgradeModulePath
        | OptionKind::LimitModules => {
            let last = kept.last().copied().unwrap_or_default();
            let items = [last].into_iter().chain(lost).map(String::from).collect();
            finding
                .fix(format!("give all its items to one {}", winner.flag()))
                .edit(Edit::ReplaceItem(by, last.into(), items))
                .edits(removal)
        }
        OptionKind::Launcher => finding.fix("put -jar last, just before its jar"),
        _ => finding.fix_by_replacing(Vec::new()),
    })
}

fn without_jar_option(
    cx: &Context<'_, '_>,
    finding: Finding,
    class_path: &Setting,
    jar: &Setting,
    by: Origin,
) -> Finding {
    let advice = "name those paths in the manifest's Class-Path";
    // Without -jar, nothing else in the manifest would count.
    let needs_manifest =
        cx.launch.settings.iter().any(|setting| setting.input == Input::Manifest(jar.value.as_str().into()));
    match cx.launch.target.as_ref().map(|target| &target.value) {
        Some(Target::Jar { main_class: Ok(main), .. }) if !needs_manifest && !jar.prefix.is_empty() => {
            let path = format!("{}{PATH_SEPARATOR}{}", jar.value, class_path.value);
            let origin = finding.origin;
            let edits =
                [Edit::Replace(origin, class_path.with_value(&path)), Edit::Replace(by, vec![main.clone()])];
            finding
                .fix(format!("put {} on the class path and name {main}, or {advice}", jar.value))
                .edits(edits)
        }
        _ => finding.fix(advice),
    }
}

fn repeated_properties(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let mut earlier: HashMap<&str, (Origin, &Setting)> = HashMap::new();
    for (origin, setting) in cx.launch.options(OptionKind::Other) {
        let text = setting.written_value();
        let key = match text.get(..4) {
            Some(size @ ("-Xmx" | "-Xms" | "-Xss")) => size,
            _ if text.starts_with("-D") => text.split('=').next().unwrap_or(text),
            _ => continue,
        };
        if let Some((loser, old)) =
            earlier.insert(key, (origin, setting)).filter(|(_, old)| old.written_value() != text)
        {
            let name = if setting.value.starts_with(key) { key } else { "a property" };
            let message = format!("{name} is set again, in {}, and the last value counts", setting.place());
            found.push(
                Finding::new(code::OPTION_HAS_NO_EFFECT, Note, old.shown(), message)
                    .at(loser)
                    .fix("remove it"),
            );
        }
    }
}
