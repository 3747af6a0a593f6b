//! A main class that was never meant as one: the rest of an option, a jar, or a mangled word.

use super::lost_main_class::Main;
use crate::finding::Severity::Error;
use crate::finding::{Edit, Finding, code};
use crate::launch::{IgnoredOptionKind, Input, OptionKind, Quirk, Target};
use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::{PathKind, class_entry};

impl Main<'_, '_> {
    /// A mangled argfile turns an option into the main class.
    pub(super) fn misread(&self, finding: &Finding) -> Option<Finding> {
        let launch = self.cx.launch;
        let cause = launch.ignored_options.iter().find_map(|ignored| {
            let setting =
                launch.setting(ignored.origin).filter(|setting| setting.input == self.setting.input)?;
            let is_mangled = match ignored.kind {
                IgnoredOptionKind::Argfile(Quirk::ByteOrderMark) => {
                    self.setting.written_value().starts_with('\u{feff}')
                }
                IgnoredOptionKind::Argfile(_) => true,
                _ => false,
            };
            is_mangled.then(|| setting.place())
        })?;
        Some(finding.clone().following_key(code::ARGFILE_MISREAD, &cause).fix("mend the argfile"))
    }

    /// An unquoted space, or a wildcard that the shell expanded, leaves a word where the main class is expected.
    pub(super) fn stray_word(&self, finding: &Finding) -> Option<Finding> {
        let (cx, launch) = (self.cx, self.cx.launch);
        let (origin, before) = launch.preceding(self.setting).filter(|_| self.setting.prefix.is_empty())?;
        let (start, first) = (before.words.as_ref()?.start, self.setting.words.as_ref()?.start);
        let text = |position: usize| launch.words[position].text.as_str();
        let is_class = |word: &str| cx.jvm.find_class_file(LoaderId::APP, &class_entry(word)).is_some();
        let joined = |end: usize| {
            [before.written_value()].into_iter().chain((first..end).map(text)).collect::<Vec<_>>().join(" ")
        };
        let mut ends = (first + 1..launch.words.len().min(first + 9)).map(|end| (end, joined(end)));
        let rejoin = |finding: Finding, end: usize, value: &str| {
            finding.edit(Edit::Words(start..end, before.with_value(value)))
        };
        if before.meaning == OptionKind::Other && OptionKind::takes_value_on_some_release(&before.value) {
            let is_refused = launch.refusals.iter().any(|refusal| refusal.origin == origin);
            let cause = if is_refused { code::OPTION_REJECTED } else { code::OPTION_HAS_NO_EFFECT };
            return Some(
                finding.clone().following_key(cause, &before.shown()).fix("remove the option and its value"),
            );
        }
        if launch.follows_secret(self.setting) {
            let (end, value) =
                ends.find(|&(end, _)| text(end).starts_with('-') || is_class(text(end))).unzip();
            let message = format!(
                "the word after {} is taken for the main class, and there is no such class",
                before.shown()
            );
            let finding = Finding::new(code::MAIN_CLASS_NOT_FOUND, Error, before.shown(), message).at(origin);
            let finding =
                finding.fix("put the option in quotes if its value has a space; else correct the main class");
            let plausible = self.near_name(&finding, self.setting.written_value()).is_some() && end.is_none();
            return (!plausible).then(|| {
                end.zip(value).into_iter().fold(finding, |finding, (end, value)| rejoin(finding, end, &value))
            });
        }
        let exists = |path: &str| {
            path.contains(' ')
                && !before.written_value().contains(path)
                && cx.files.kind(path.trim_end_matches('*')) != PathKind::Missing
        };
        if let Some((end, value)) = ends.find(|(_, value)| value.split([PATH_SEPARATOR, '=']).any(exists)) {
            let split = format!(
                "{} was split at the space: {} got `{}`, and `{}` became the main class",
                before.input,
                before.flag(),
                before.value,
                self.setting.written_value()
            );
            return Some(rejoin(
                finding.clone().note(split).fix(format!("put quotes around {value}")),
                end,
                &value,
            ));
        }
        let jars =
            (first..launch.words.len()).take_while(|&position| text(position).contains(".jar")).count();
        (jars > 0 && before.meaning == OptionKind::ClassPath && first + jars < launch.words.len()).then(
            || {
                let value = joined(first + jars).replace(' ', &PATH_SEPARATOR.to_string());
                let finding = finding
                    .clone()
                    .note("the class path ends at the first space, as when the shell expands a wildcard");
                rejoin(
                    finding.fix(format!(
                        "put the wildcard in quotes, or separate the jars with {PATH_SEPARATOR}"
                    )),
                    first + jars,
                    &value,
                )
            },
        )
    }

    pub(super) fn mistaken_form(&self, finding: &Finding) -> Option<Finding> {
        let written = match self.target()? {
            Target::Class(_) => self.setting.written_value(),
            Target::Jar { main_class: Ok(written), .. } => {
                return Some(self.renamed(finding.clone(), None, written.strip_suffix(".class")?));
            }
            _ => return None,
        };
        let module =
            written.split('/').next().filter(|name| self.cx.simulation.boot.unlimited.find(name).is_some());
        let is_file = self.cx.files.kind(written) == PathKind::File;
        let is_shown = !self.setting.is_partly_hidden();
        let arguments = match written.strip_suffix(".class").filter(|_| is_shown) {
            Some(name) => vec![name.into()],
            None if written.ends_with(".jar") && is_file => vec!["-jar".into(), written.into()],
            None if written.starts_with('@') && self.setting.input != Input::CommandLine => {
                return Some(
                    finding
                        .clone()
                        .note("an argfile can't name another")
                        .fix("name both argfiles on the command line"),
                );
            }
            None if written.starts_with(['\u{2013}', '\u{2014}']) => {
                let dashes =
                    if written.starts_with('\u{2014}') || written[3..].contains('-') { "--" } else { "-" };
                vec![format!("{dashes}{}", &written[3..])]
            }
            None => module.filter(|_| is_shown).map(|_| vec!["-m".into(), written.into()])?,
        };
        Some(finding.clone().fix_by_replacing(arguments))
    }
}
