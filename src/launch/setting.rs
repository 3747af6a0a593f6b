//! An option, with where it came from.

use std::ops::Range;
use std::sync::Arc;

use super::{OptionKind, Word};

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
    pub meaning: OptionKind,
    /// What stands before the value, with its separator: `-cp ` or `--add-opens=`.
    pub prefix: String,
    /// The value, or all of the text for an option that does not bear on loading, less what could be a secret.
    pub value: String,
    /// The value as it was written, if that differs.
    pub(super) hidden_value: Option<String>,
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
        meaning: OptionKind,
        prefix: impl Into<String>,
        value: impl Into<String>,
        input: Input,
        line: Option<usize>,
    ) -> Self {
        Self {
            meaning,
            prefix: prefix.into(),
            value: value.into(),
            hidden_value: None,
            input,
            line,
            words: None,
        }
    }

    /// The setting that spans `words`, of which `first` is the first.
    pub(super) fn of_words(
        meaning: OptionKind,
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

    /// The value as it was written. It can hold secrets.
    pub fn written_value(&self) -> &str {
        self.hidden_value.as_ref().unwrap_or(&self.value)
    }

    /// Whether [`Self::value`] leaves out some of what was written.
    pub fn is_partly_hidden(&self) -> bool {
        self.hidden_value.is_some()
    }

    /// The text as it was written. It can hold secrets: reports use [`Self::shown`].
    pub fn text(&self) -> String {
        [&*self.prefix, self.written_value()].concat()
    }

    /// The text, less what is not known to be harmless.
    pub fn shown(&self) -> String {
        [&*self.prefix, &self.value].concat()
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
