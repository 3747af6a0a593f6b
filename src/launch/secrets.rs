//! Keeping secrets out of a launch's settings.
//!
//! What is not known to be harmless is replaced as the launch is read, so no report can repeat it. Of paths
//! and names, only those that lead to nothing are replaced, and so the JVM fares with the replacement as
//! it would with the original.

use std::path::is_separator;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::PathKind;

use super::argfile::split_options;
use super::{Input, Launch, OptionKind, Reader, Setting};
use crate::launch::vm_options::harmless::{before_next_option, harmless_length};

const ARGUMENT: &str = "<argument-";
const WORD: &str = "<word-";

/// How much of a launch reports may show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrets {
    Shown,
    Hidden,
    /// Of the main class or module too, past this length. Only a booted JVM can say whether they exist.
    HiddenWithTarget(usize),
}

/// Whether a text has a stand-in for a hidden word, and so can't be run.
pub(crate) fn has_stand_in(text: &str) -> bool {
    text.contains(ARGUMENT) || text.contains(WORD)
}

/// Whether each part of a text is a number, very short, or made of words as names are: `lib`, `MyApp`.
pub(crate) fn is_made_of_words(text: &str) -> bool {
    let is_word = |part: &str| {
        let capitals = part.chars().filter(|c| c.is_uppercase()).count();
        part.len() <= 3
            || part.chars().all(|c| c.is_ascii_digit())
            || part.chars().all(char::is_alphabetic) && 3 * capitals <= part.len()
    };
    text.split(['.', '-', '_', '/', '\\', '$']).all(is_word)
}

/// The options in a variable, as the JVM echoes them.
pub(crate) fn shown_variable(text: &str, release: Release) -> String {
    let Some(options) = split_options(text) else { return "...".into() };
    let (mut previous, mut shown) = ("", Vec::new());
    for (option, _) in &options {
        let length = match OptionKind::of(option, release) {
            _ if OptionKind::takes_value_on_some_release(previous) => before_next_option(option),
            _ if option.starts_with('@') => before_next_option(option),
            (OptionKind::Other | OptionKind::Agent, ..) => harmless_length(option),
            (_, prefix, value) => prefix.len() + before_next_option(value),
        };
        shown.push(if length < option.len() { format!("{}...", &option[..length]) } else { option.clone() });
        previous = option;
    }
    if options.iter().map(|(option, _)| option).eq(&shown) { text.into() } else { shown.join(" ") }
}

impl Reader<'_> {
    /// Records a setting whose value is the `number`th word of its input.
    pub(super) fn record_hiding(&mut self, setting: Setting, number: usize) -> Origin {
        let stand_in =
            format!("{}{number}>", if setting.input == Input::CommandLine { ARGUMENT } else { WORD });
        let value = match self.secrets {
            Secrets::Shown => None,
            _ => Some(self.shown_value(&setting, &stand_in)).filter(|shown| *shown != setting.value),
        };
        self.launch.record(match value {
            Some(value) => Setting { value, hidden_value: Some(setting.value.clone()), ..setting },
            None => setting,
        })
    }

    fn shown_value(&self, setting: &Setting, stand_in: &str) -> String {
        let value = setting.value.as_str();
        let length = match setting.meaning {
            OptionKind::Other if self.follows_its_flag(setting) => before_next_option(value),
            OptionKind::Other => harmless_length(value),
            OptionKind::Agent => {
                let path = value.split('=').next().unwrap_or_default();
                let length = self.harmless_file(path);
                if length == path.len() { value.len().min(length + 1) } else { length }
            }
            OptionKind::Target => match self.secrets {
                Secrets::HiddenWithTarget(length) => length,
                _ if self.target_is_file => self.harmless_file(value),
                _ => value.len(),
            },
            OptionKind::PatchModule => match value.split_once('=') {
                Some((module, path)) if before_next_option(&value[..=module.len()]) > module.len() => {
                    return format!("{module}={}", self.shown_path(path, stand_in));
                }
                _ => before_next_option(value),
            },
            OptionKind::ClassPath
            | OptionKind::ModulePath
            | OptionKind::UpgradeModulePath
            | OptionKind::BootAppend
            | OptionKind::BootPrepend
            | OptionKind::BootPath
            | OptionKind::ExtensionDirs
            | OptionKind::EndorsedDirs
            | OptionKind::OptionsFile => return self.shown_path(value, stand_in),
            OptionKind::Launcher if setting.prefix == "@" => return self.shown_path(value, stand_in),
            _ => before_next_option(value),
        };
        match value.split_at(length.min(value.len())) {
            (shown, "") => shown.into(),
            (shown, _) if shown.ends_with('=') => format!("{shown}..."),
            (shown, _) => format!("{shown}{stand_in}"),
        }
    }

    /// In the JVM's own variables, a value that stands apart from its option is read as another option.
    fn follows_its_flag(&self, setting: &Setting) -> bool {
        let is_its_flag = |last: &Setting| {
            last.input == setting.input && OptionKind::takes_value_on_some_release(&last.value)
        };
        !setting.value.starts_with('-') && self.launch.settings.last().is_some_and(is_its_flag)
    }

    fn exists(&self, path: &str) -> bool {
        self.files.kind(path.trim_end_matches('*')) != PathKind::Missing
    }

    /// Where another word has run into a path, all that follows is suspect, unless it exists.
    fn shown_path(&self, path: &str, stand_in: &str) -> String {
        let mut is_suspect = false;
        let is_one_word = !path.contains(|c| is_separator(c) || ".\\*".contains(c) || c == PATH_SEPARATOR);
        let shown = |element: &str| {
            let is_odd = is_suspect
                || is_one_word
                    && !is_made_of_words(
                        element.trim_end_matches(|c: char| c.is_ascii_digit() && element.len() <= 5),
                    );
            let length = if is_odd { 0 } else { self.harmless_element(element) };
            if length == element.len() || self.exists(element) {
                return element.to_owned();
            }
            is_suspect = true;
            format!("{}{stand_in}", &element[..length])
        };
        path.split(PATH_SEPARATOR).map(shown).collect::<Vec<_>>().join(&PATH_SEPARATOR.to_string())
    }

    fn harmless_element(&self, element: &str) -> usize {
        let has_spaces_of_its_own = || {
            let directory =
                element.rsplit_once(is_separator).filter(|(_, name)| !name.trim_end().contains(' '));
            !element.contains(" -") && element.ends_with(".jar")
                || directory.is_some_and(|(directory, _)| self.exists(directory))
        };
        let length = before_next_option(element);
        let is_at_space = element[length..].starts_with(char::is_whitespace);
        let length = if is_at_space && has_spaces_of_its_own() { element.len() } else { length };
        element[..length].find('=').unwrap_or(length)
    }

    /// For a jar or a source file, which an argument of the application may have run into or stand in for.
    fn harmless_file(&self, path: &str) -> usize {
        let start = &path[..self.harmless_element(path)];
        let end =
            [".jar", ".war", ".java"].iter().filter_map(|end| Some(start.rfind(end)? + end.len())).max();
        match end {
            _ if self.exists(path) => path.len(),
            Some(end) if !start.contains("://") => end,
            _ if start == path && path.contains(['.', '/']) && is_made_of_words(path) => path.len(),
            _ => 0,
        }
    }
}

/// The JVM options that came from one input, as a variable would hold them, less the values that do not
/// bear on loading.
pub(crate) fn options_without_secrets(launch: &Launch, input: &Input) -> String {
    let settings = launch.settings.iter().filter(|setting| setting.input == *input);
    let words = settings.map(|setting| setting.shown());
    let quoted = |word: String| match word.contains(|c: char| c.is_whitespace() || "'\"".contains(c)) {
        true => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
        false => word,
    };
    words.map(quoted).collect::<Vec<_>>().join(" ")
}
