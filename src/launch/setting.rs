//! An option, with where it came from.

use std::ops::Range;
use std::sync::Arc;

use super::{Meaning, Word};

/// Where something was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The arguments of `java`.
    CommandLine,
    /// An environment variable.
    Variable(&'static str),
    /// An argfile, an options file or a layer file, by the path that named it.
    File(Arc<str>),
    /// The manifest of the jar at this path.
    Manifest(Arc<str>),
    /// The options that jlink stored in the runtime.
    Runtime,
    /// Nowhere: it is a default.
    Default,
}

/// An option, a main class, a manifest's attribute or a line of a layer file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// What it does.
    pub meaning: Meaning,
    /// What stands before the value, with its separator: `-cp ` or `--add-opens=`.
    pub prefix: String,
    /// The value; all of the text for an option that does not bear on loading.
    pub value: String,
    /// Where it was written.
    pub input: Input,
    /// The line there, counted from 1, if the input has lines.
    pub line: Option<usize>,
    /// Its place in [`Launch::words`](super::Launch::words), if it is part of the command line or its argfiles.
    pub words: Option<Range<usize>>,
}

impl Setting {
    /// Something that was written outside the command line.
    pub fn new(
        meaning: Meaning,
        prefix: impl Into<String>,
        value: impl Into<String>,
        input: Input,
        line: Option<usize>,
    ) -> Self {
        Self { meaning, prefix: prefix.into(), value: value.into(), input, line, words: None }
    }

    /// The setting that spans `words`, of which `first` is the first.
    pub(super) fn of_words(
        meaning: Meaning,
        prefix: &str,
        value: &str,
        first: &Word,
        words: Range<usize>,
    ) -> Self {
        let words = first.argument.map(|_| words);
        Self { words, ..Self::new(meaning, prefix, value, first.input.clone(), first.line) }
    }

    /// The option's name, such as `--add-opens`.
    pub fn flag(&self) -> &str {
        self.prefix.trim_end_matches([' ', '=', ':'])
    }

    /// The text as it was written. It can hold secrets: reports use [`Self::shown`].
    pub fn text(&self) -> String {
        [&*self.prefix, &self.value].concat()
    }

    /// The text without any value that does not bear on loading and could be a secret.
    pub fn shown(&self) -> String {
        match self.meaning {
            Meaning::Agent | Meaning::Other => redacted(&self.text()),
            // A mangled option ends up as the main class.
            Meaning::Target if self.prefix.is_empty() => redacted(&self.value),
            _ => self.text(),
        }
    }

    /// The arguments that write this option with another value.
    pub fn with_value(&self, value: &str) -> Vec<String> {
        match self.prefix.strip_suffix(' ') {
            Some(flag) => vec![flag.into(), value.into()],
            None => vec![[&self.prefix, value].concat()],
        }
    }

    /// Where it stands, such as `build/test.args:4`.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.input.to_string(), |line| format!("{}:{line}", self.input))
    }
}

/// One argument, less the value of a property, an agent's options or a command to run.
/// It errs towards hiding, since a mistyped option is as secret as the one that was meant.
pub fn redacted(argument: &str) -> String {
    let bare = argument.trim_start_matches('-');
    let is_plain_vm_option = bare.starts_with('X') && !bare.starts_with("Xrun") && !bare.starts_with("XX:On");
    let is_long_option = argument.starts_with("--") && Meaning::is_known_long_option(argument);
    let is_public = is_plain_vm_option || is_long_option || argument.starts_with("-Djava.security.manager=");
    let hidden_from = match argument.find(" -") {
        Some(next) if is_public => argument[next..].find('=').map(|at| next + at),
        None if is_public => None,
        _ => argument.find('='),
    };
    hidden_from.map_or_else(|| argument.into(), |at| format!("{}=...", &argument[..at]))
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::CommandLine => f.write_str("command line"),
            Self::Variable(name) => write!(f, "${name}"),
            Self::File(path) => f.write_str(path),
            Self::Manifest(jar) => write!(f, "{jar}!/META-INF/MANIFEST.MF"),
            Self::Runtime => f.write_str("the runtime's own options"),
            Self::Default => f.write_str("default"),
        }
    }
}
