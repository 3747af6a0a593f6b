//! Finding the JVM's errors in pasted text: bare, in a stack trace, or behind a log's prefixes.

mod forms;
mod json;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytes;
use hashbrown::HashSet;
use regex::{Captures, Regex};

/// A log can go on without end; this many different errors, the last ones, are explained.
const MOST_ERRORS: usize = 200;
const MOST_FRAMES: usize = 100;
const LONGEST_MESSAGE: usize = 4096;
/// Lines after an error that can be more of its message, such as the details of a `VerifyError`.
const MOST_LINES: usize = 12;
/// How many lines a message can be wrapped over, besides its first.
const MOST_WRAPS: usize = 4;

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    fixed(
        r"(?:(?:^|\s)at\s+|^\s+)(?:[^\s(]*/)?([\w$.]+)\.([\w$<>]+)\((?:[\w$]+\.\w+[:)]|Native|Unknown|<|Source)",
    )
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| fixed(r#"\x1b\[[0-9;]*m|\\[tr"/]|\\u00(?:27|3c|3e)"#));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed")
}

/// An error that a JVM printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thrown {
    /// The dotted name of its class. None for a refusal by the launcher or the VM.
    pub exception: Option<String>,
    /// The rest of its line.
    pub message: String,
    /// The lines between that one and its stack.
    pub details: String,
    /// The classes of its stack, innermost first.
    pub frames: Vec<String>,
    /// The method of each of those frames.
    pub methods: Vec<String>,
    /// The class, without its package, and the line that a build tool's summary gives in place of a stack.
    pub summary: Option<(String, u16)>,
}

impl Thrown {
    fn new(exception: Option<&str>, message: &str) -> Self {
        Self {
            exception: exception.map(String::from),
            message: start_of(message.trim()).into(),
            ..Self::default()
        }
    }

    /// Whether it is of a class that loading and linking throw, as against one that any code may.
    pub(super) fn is_of_linking(&self) -> bool {
        self.exception.as_deref().is_none_or(forms::is_of_linking)
    }

    fn add_frame(&mut self, class: &str, method: &str) {
        self.frames.push(class.into());
        self.methods.push(method.into());
    }

    /// The error as it would be if a terminal or a mail program had broken its message, at a space or anywhere.
    pub(super) fn unwrapped(&self) -> Vec<Self> {
        let (mut all, mut last) = (Vec::new(), vec![self.message.clone()]);
        for line in self.details.lines().map(str::trim).take_while(|line| !line.is_empty()).take(MOST_WRAPS) {
            last = last.iter().flat_map(|start| ["", " "].map(|gap| [start, gap, line].concat())).collect();
            all.extend(last.iter().map(|message| Self { message: message.trim().into(), ..self.clone() }));
        }
        all
    }
}

/// The errors in a text, in order. Of one that is repeated, the last counts.
pub fn errors_in(text: &str) -> Vec<Thrown> {
    read_errors(text.as_bytes()).expect("memory can be read")
}

/// The same for a stream in UTF-8, or in UTF-16 with a byte order mark. Only one line is held at a time.
pub fn read_errors(stream: impl Read) -> io::Result<Vec<Thrown>> {
    let mut stream = BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(stream));
    let (mut found, mut records, mut line) = (Found::default(), json::Records::default(), Vec::new());
    while stream.read_until(b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(line.trim_ascii_end());
        // Logs in JSON keep a whole trace on one line.
        text.split('\r').flat_map(|part| part.split("\\n")).for_each(|line| found.read(&unescaped(line)));
        let apart = records.read(&text);
        if !apart.is_empty() {
            found.add(apart);
            found.open = found.errors.len();
        }
        line.clear();
    }
    found.forget_repeats();
    Ok(found.errors)
}

fn unescaped(line: &str) -> Cow<'_, str> {
    ESCAPE.replace_all(line, |found: &Captures<'_>| match &found[0] {
        "\\t" => "\t",
        "\\\"" => "\"",
        "\\/" => "/",
        "\\u0027" => "'",
        "\\u003c" => "<",
        "\\u003e" => ">",
        _ => "",
    })
}

#[derive(Default)]
struct Found {
    errors: Vec<Thrown>,
    /// The first of the errors on the last line that had any. The lines that follow belong to all of them.
    open: usize,
    /// How many lines have gone into their details.
    details: usize,
    /// The last word of the line before, if it can be the start of an error's name.
    broken_name: String,
    spring: forms::SpringReport,
}

impl Found {
    fn read(&mut self, line: &str) {
        let joined = (!self.broken_name.is_empty()).then(|| [&self.broken_name, line.trim_start()].concat());
        let mut new = forms::errors_on(joined.as_deref().unwrap_or(line));
        new.extend(self.spring.read(line));
        let last_word = line.trim_end().rsplit(' ').next().unwrap_or_default();
        self.broken_name.clear();
        if last_word.starts_with("java.") && forms::starts_a_name(last_word) {
            self.broken_name.push_str(last_word);
        }
        if !new.is_empty() {
            return self.add(new);
        }
        let Some(open) = self
            .errors
            .get_mut(self.open..)
            .filter(|open| open.first().is_some_and(|one| one.frames.len() < MOST_FRAMES))
        else {
            return;
        };
        match FRAME.captures(start_of(line)) {
            Some(frame) => open.iter_mut().for_each(|thrown| thrown.add_frame(&frame[1], &frame[2])),
            None if open[0].frames.is_empty() && self.details < MOST_LINES => {
                self.details += 1;
                open.iter_mut().for_each(|thrown| thrown.details.extend([start_of(line), "\n"]));
            }
            None => {}
        }
    }

    fn add(&mut self, new: Vec<Thrown>) {
        if self.errors.len() >= 4 * MOST_ERRORS {
            self.forget_repeats();
        }
        (self.open, self.details) = (self.errors.len(), 0);
        self.errors.extend(new);
    }

    /// The errors that any code may throw don't crowd out those of linking.
    fn forget_repeats(&mut self) {
        let (mut seen, mut counts) = (HashSet::new(), [0; 2]);
        let is_kept = |thrown: &Thrown| {
            let count = &mut counts[usize::from(thrown.is_of_linking())];
            let is_new =
                seen.insert((thrown.exception.clone(), thrown.message.clone(), thrown.summary.clone()));
            *count += usize::from(is_new);
            is_new && *count <= MOST_ERRORS
        };
        self.errors = std::mem::take(&mut self.errors).into_iter().rev().filter(is_kept).collect();
        self.errors.reverse();
    }
}

fn start_of(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_MESSAGE)]
}

/// Whether a text has a name, and not just as part of a longer one.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    !name.is_empty()
        && text
            .match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word))
}
