//! Words that are not what they look like: a misread argfile, or an option after the main class.

use bootlayer_modules::origin::Origin;

use super::Context;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Edit, Finding, code};
use crate::launch::{IgnoredOptionKind, OptionKind, Quirk, Setting, Target, redacted};

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    for ignored in &cx.launch.ignored_options {
        if let (IgnoredOptionKind::Argfile(quirk), Some(setting)) =
            (&ignored.kind, cx.launch.setting(ignored.origin))
        {
            found.extend(misread(cx, *quirk, setting, ignored.origin));
        }
    }
    options_after_target(cx, found);
}

fn misread(cx: &Context<'_, '_>, quirk: Quirk, setting: &Setting, origin: Origin) -> Option<Finding> {
    let (file, place) = (&setting.input, setting.place());
    let finding = |message: String, fix: &str| {
        Finding::new(code::ARGFILE_MISREAD, Warning, &place, message).at(origin).fix(fix)
    };
    Some(match quirk {
        Quirk::ByteOrderMark => {
            let position = cx
                .launch
                .words
                .iter()
                .position(|word| word.input == *file && word.text.starts_with('\u{feff}'))?;
            let rest = cx.launch.words[position].text.trim_start_matches('\u{feff}');
            let message = format!(
                "{file} starts with a byte order mark, which the launcher takes for part of the first word"
            );
            let edit = Edit::Words(
                position..position + 1,
                (!rest.is_empty()).then(|| rest.into()).into_iter().collect(),
            );
            finding(message, "save it as UTF-8 without a byte order mark").edit(edit)
        }
        Quirk::Utf16 => finding(
            format!("{file} is in UTF-16, and the launcher cuts every word at its first zero byte"),
            "save it as UTF-8 without a byte order mark; in PowerShell, use Set-Content -Encoding ascii or utf8NoBOM",
        ),
        Quirk::CommentInArgument => finding(
            format!(
                "a # inside a word of {file} starts a comment, and discards the word and the rest of the line"
            ),
            "put the word in quotes",
        ),
        Quirk::UnclosedQuote => finding(
            format!("a quote in {file} is not closed, so the word runs to the end of the line"),
            "close the quote",
        ),
        Quirk::Backslash => finding(
            format!("a backslash between quotes in {file} is an escape, and is not kept"),
            "write \\\\ or / in its place",
        ),
    })
}

/// Only the JVM's own options are named here. Any other argument is the application's, and may be a secret.
fn options_after_target(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let launch = cx.launch;
    let Some(target) = &launch.target else { return };
    // The JDK's tools take the module options as their own, and a main class that is missing has its own finding.
    let main_class = cx.simulation.main_class(cx.classes).map(|id| cx.classes.get(id));
    if !matches!(target.value, Target::Source(_)) && main_class.is_none_or(|class| class.is_the_runtimes()) {
        return;
    }
    let after = if matches!(target.value, Target::Jar { .. }) { "the jar" } else { "the main class" };
    let arguments = &launch.words[launch.application_arguments.clone()];
    let mut properties = 0;
    for (position, word) in launch.application_arguments.clone().zip(arguments) {
        let (flag, joined) =
            word.text.split_once('=').map_or((&*word.text, None), |(flag, value)| (flag, Some(value)));
        let next = launch.words.get(position + 1).map(|word| word.text.as_str());
        let (shown, count) = match OptionKind::of_flag(flag, cx.simulation.release()) {
            Some(
                OptionKind::AddOpens
                | OptionKind::AddExports
                | OptionKind::AddReads
                | OptionKind::AddModules
                | OptionKind::PatchModule
                | OptionKind::ModulePath,
            ) if flag.starts_with("--") && joined.or(next).is_some() => {
                (flag.to_owned(), if joined.is_some() { 1 } else { 2 })
            }
            _ if flag == "--enable-preview" || flag == "--enable-native-access" && joined.is_some() => {
                (flag.into(), 1)
            }
            _ if flag.starts_with("-XX:") => (flag.into(), 1),
            _ => {
                match ["-Xmx", "-Xms", "-Xss", "-javaagent:"].into_iter().find(|stem| flag.starts_with(stem))
                {
                    Some(stem) => (stem.trim_end_matches(':').into(), 1),
                    None => {
                        properties += usize::from(flag.starts_with("-D") && joined.is_some());
                        continue;
                    }
                }
            }
        };
        let words = position..position + count;
        let moved = launch.words[words.clone()].iter().map(|word| word.text.clone()).collect();
        let message = format!(
            "{} stands after {after}, so it goes to the application and not to the JVM",
            redacted(&shown)
        );
        let subject = format!("{shown},argument {}", position - launch.application_arguments.start + 1);
        let finding = Finding::new(code::OPTION_HAS_NO_EFFECT, Warning, subject, message).at(target.origin);
        let finding =
            finding.marking("", "the JVM's options end here").fix(format!("move {shown} before {after}"));
        found.push(finding.edit(Edit::Words(words, Vec::new())).edit(Edit::Add(moved)));
    }
    if properties > 0 {
        let message =
            format!("a -D after {after} goes to the application, and sets no system property by itself");
        let fix = format!("move it before {after}, unless the application reads it");
        found.push(Finding::new(code::OPTION_HAS_NO_EFFECT, Note, "-D", message).at(target.origin).fix(fix));
    }
}
