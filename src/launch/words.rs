//! The launcher's first pass: `JDK_JAVA_OPTIONS` is put in front, and `@argfiles` are expanded.

use std::io::ErrorKind;

use bootlayer_modules::source::PathKind;

use super::argfile::{MAX_ARGFILE_SIZE, split_argfile, split_options};
use super::{IgnoredOptionKind, Input, OptionKind, Reader, RefusalKind, Setting, Variables};

/// Options that end the launcher's reading, and so can't be in its variable.
const FINAL_OPTIONS: [&str; 14] = [
    "-jar",
    "-m",
    "--module",
    "--dry-run",
    "-h",
    "-help",
    "--help",
    "-?",
    "-version",
    "--version",
    "-fullversion",
    "--full-version",
    "-X",
    "--help-extra",
];

/// One argument, as the launcher sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// The text.
    pub text: String,
    /// Where it was written.
    pub input: Input,
    /// The line there, if it is a file.
    pub line: Option<usize>,
    /// The argument of the command line that is this word or its argfile. None if it came from the variable.
    pub argument: Option<usize>,
    /// Its place among the words of its input, counted from 1.
    pub(super) number: usize,
    /// What reports show in its place, if it could hold a secret.
    pub(super) stand_in: Option<String>,
}

impl Word {
    fn new(text: String, input: Input, index: usize, argument: Option<usize>) -> Self {
        Self { text, input, line: None, argument, number: index + 1, stand_in: None }
    }

    /// An option's word as reports may show it. The application's arguments are never to be shown.
    pub fn shown(&self) -> &str {
        self.stand_in.as_ref().unwrap_or(&self.text)
    }
}

/// How far the words have got. Argfiles are expanded only up to the main class.
#[derive(Default)]
struct Progress {
    expects_value: bool,
    has_target: bool,
    is_disabled: bool,
}

impl Reader<'_> {
    pub(super) fn expand(&mut self, args: &[String]) {
        let mut progress =
            Progress { is_disabled: !self.runtime.release.reads_option_files(), ..Progress::default() };
        if self.runtime.release.reads_option_files() {
            self.expand_variable(&mut progress);
        }
        for (index, text) in args.iter().enumerate() {
            self.add(Word::new(text.clone(), Input::CommandLine, index, Some(index)), &mut progress);
        }
    }

    fn expand_variable(&mut self, progress: &mut Progress) {
        let (name, input) = (Variables::LAUNCHER, Input::Variable(Variables::LAUNCHER));
        let Some(options) = split_options(self.variables.get(name).unwrap_or_default()) else {
            let origin = self.launch.record(Setting::new(OptionKind::Launcher, name, "", input, None));
            let message = format!("Error: Unmatched quote in environment variable {name}");
            self.refuse(origin, RefusalKind::Malformed, message, "a quote is never closed");
            return;
        };
        for (index, (text, _)) in options.into_iter().enumerate() {
            let start = self.launch.words.len();
            self.add(Word::new(text, input.clone(), index, None), progress);
            let is_final =
                |word: &&Word| FINAL_OPTIONS.contains(&&*word.text) || word.text.starts_with("--module=");
            let (message, text) = match self.launch.words[start..].iter().find(is_final) {
                Some(Word { text, input: Input::File(file), .. }) => (
                    format!("Error: Option {text} in @{file} is not allowed in environment variable {name}"),
                    &**text,
                ),
                Some(Word { text, .. }) => {
                    (format!("Error: Option {text} is not allowed in environment variable {name}"), &**text)
                }
                None if progress.has_target => {
                    (format!("Error: Cannot specify main class in environment variable {name}"), name)
                }
                None => continue,
            };
            let origin = self.launch.record(Setting::new(OptionKind::Launcher, text, "", input, None));
            self.refuse(
                origin,
                RefusalKind::Malformed,
                message,
                "the variable takes options only, and no word that ends them",
            );
            self.launch.words.truncate(start);
            *progress = Progress::default();
            return;
        }
    }

    fn add(&mut self, mut word: Word, progress: &mut Progress) {
        match word.text.strip_prefix('@').filter(|_| !progress.has_target && !progress.is_disabled) {
            None | Some("") => self.push(word, progress),
            Some(literal) if literal.starts_with('@') => {
                word.text.remove(0);
                self.push(word, progress);
            }
            Some(path) => {
                let local = self.local_path(path).filter(|_| self.runtime.build.platform.has_foreign_paths());
                self.add_argfile(local.as_deref().unwrap_or(path), &word, progress);
            }
        }
    }

    fn add_argfile(&mut self, path: &str, word: &Word, progress: &mut Progress) {
        let bytes = match self.files.read(path, MAX_ARGFILE_SIZE) {
            Ok(bytes) => bytes,
            Err(error) => {
                let setting = Setting::new(OptionKind::Launcher, "@", path, word.input.clone(), None);
                let origin = self.record_hiding(setting, word.number);
                let path = &self.value_at(origin);
                let kind = match error.kind() {
                    ErrorKind::NotFound => RefusalKind::MissingFile,
                    _ if self.files.kind(path) == PathKind::Special => RefusalKind::UnreadPipe,
                    _ => RefusalKind::BadFile,
                };
                let message = match self.files.kind(path) {
                    PathKind::Directory if self.runtime.release.words_unreadable_argfile() => {
                        format!("Error: Failed to read {path}")
                    }
                    PathKind::Directory => format!("Error: loading: {path}"),
                    _ => format!("Error: could not open `{path}'"),
                };
                let reason = format!("the argfile {path} can't be read: {error}");
                self.refuse(origin, kind(path.into()), message, reason);
                return;
            }
        };
        let input = Input::File(path.into());
        let (arguments, quirks) =
            split_argfile(&super::foreign::argfile_text(self.runtime.build.platform, &bytes));
        for (quirk, line) in quirks {
            let origin =
                self.launch.record(Setting::new(OptionKind::Launcher, "", "", input.clone(), Some(line)));
            self.overlook(origin, IgnoredOptionKind::Argfile(quirk));
        }
        for (index, (text, line)) in arguments.into_iter().enumerate() {
            self.push(
                Word { line: Some(line), ..Word::new(text, input.clone(), index, word.argument) },
                progress,
            );
        }
        progress.has_target &= self.runtime.release.finds_target_in_argfiles();
    }

    fn push(&mut self, mut word: Word, progress: &mut Progress) {
        let before = self.launch.words.last().map(|last| &*last.text);
        if let Some(local) = (!progress.has_target).then(|| self.local_word(before, &word.text)).flatten() {
            word.text = local;
        }
        let text = word.text.as_str();
        if text.starts_with('-') {
            let meaning = OptionKind::of_flag(text, self.runtime.release);
            progress.expects_value = meaning.is_some_and(|meaning| meaning != OptionKind::Target);
            progress.has_target |= text.starts_with("--module=");
            progress.is_disabled |= text == "--disable-@files";
        } else {
            progress.has_target |= !std::mem::take(&mut progress.expects_value);
        }
        self.launch.words.push(word);
    }
}
