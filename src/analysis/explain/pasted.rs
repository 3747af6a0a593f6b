//! Finding the JVM's errors in pasted text: bare, in a stack trace, or behind a log's prefixes.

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

/// The throwables that can be explained, with their packages.
const KNOWN: [(&str, &str); 4] = [
    (
        "java.lang",
        "NoClassDefFoundError ClassNotFoundException NoSuchMethodError NoSuchFieldError IncompatibleClassChangeError \
         AbstractMethodError InstantiationError IllegalAccessError IllegalAccessException LinkageError VerifyError \
         UnsupportedClassVersionError ClassFormatError ClassCircularityError ClassCastException NoSuchFieldException \
         NoSuchMethodException UnsupportedOperationException SecurityException LayerInstantiationException",
    ),
    ("java.lang.reflect", "InaccessibleObjectException"),
    ("java.lang.module", "FindException ResolutionException InvalidModuleDescriptorException"),
    ("java.util", "ServiceConfigurationError"),
];

/// What the launcher and the VM print, with no exception, when they give up.
const REFUSALS: &str = "Could not find or load main class|Unable to (?:load|initialize) main class|Main method not found|\
    Main method is not static|Unrecognized (?:VM )?option|Could not create the Java Virtual Machine|no main manifest attribute|\
    Error occurred during initialization of|Unable to access jarfile|Invalid or corrupt jarfile|does not have a (?:Module)?MainClass attribute";

static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let names: Vec<&str> = KNOWN.iter().flat_map(|(_, names)| names.split_whitespace()).collect();
    [
        &format!(r"(?-u:\b)({})(?::\s*|\s*$)", names.join("|")),
        r"(?:^|\s)at\s+(?:\S*/)?([\w$.]+)\.[\w$<>]+\(",
        REFUSALS,
        r#"\x1b\[[0-9;]*m|\\[tr"/]"#,
    ]
    .map(|pattern| Regex::new(pattern).expect("the patterns are fixed"))
});

/// An error that a JVM printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thrown {
    /// The dotted name of its class. None for a refusal by the launcher or the VM.
    pub exception: Option<String>,
    /// The rest of its line.
    pub message: String,
    /// The lines between that one and its stack.
    pub details: String,
    /// The classes of its stack, innermost first.
    pub frames: Vec<String>,
}

/// The errors in a text, in order. Of one that is repeated, the last counts.
pub fn errors_in(text: &str) -> Vec<Thrown> {
    read_errors(text.as_bytes()).expect("memory can be read")
}

/// The same for a stream in UTF-8, or in UTF-16 with a byte order mark. Only one line is held at a time.
pub fn read_errors(stream: impl Read) -> io::Result<Vec<Thrown>> {
    let mut stream = BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(stream));
    let (mut found, mut line) = (Found::default(), Vec::new());
    while stream.read_until(b'\n', &mut line)? > 0 {
        // Logs in JSON keep a whole trace on one line.
        let text = String::from_utf8_lossy(line.trim_ascii_end());
        text.split('\r').flat_map(|part| part.split("\\n")).for_each(|line| found.read(&unescaped(line)));
        line.clear();
    }
    found.forget_repeats();
    Ok(found.errors)
}

fn unescaped(line: &str) -> Cow<'_, str> {
    let [.., escape] = &*PATTERNS;
    escape.replace_all(line, |found: &Captures<'_>| match &found[0] {
        "\\t" => "\t",
        "\\\"" => "\"",
        "\\/" => "/",
        _ => "",
    })
}

#[derive(Default)]
struct Found {
    errors: Vec<Thrown>,
    /// How many lines have gone into the details of the last.
    details: usize,
}

impl Found {
    fn read(&mut self, line: &str) {
        let [error, frame, refusal, _] = &*PATTERNS;
        // Of wrappers that quote their cause, the last name is the cause.
        let (refused, thrown) = (refusal.find(line), error.find_iter(line).last());
        if let Some(words) = refused {
            self.add(None, &line[words.start()..]);
        }
        if let Some(words) = thrown {
            let name = words.as_str().trim_end().trim_end_matches(':');
            let package = KNOWN.iter().find(|(_, names)| names.split_whitespace().any(|known| known == name));
            self.add(package.map(|(package, _)| format!("{package}.{name}")), &line[words.end()..]);
        }
        let is_open = |last: &&mut Thrown| refused.or(thrown).is_none() && last.frames.len() < MOST_FRAMES;
        let Some(last) = self.errors.last_mut().filter(is_open) else { return };
        match frame.captures(start_of(line)) {
            Some(frame) => last.frames.push(frame[1].into()),
            None if last.frames.is_empty() && self.details < MOST_LINES => {
                self.details += 1;
                last.details.extend([start_of(line), "\n"]);
            }
            None => {}
        }
    }

    fn add(&mut self, exception: Option<String>, message: &str) {
        if self.errors.len() >= 2 * MOST_ERRORS {
            self.forget_repeats();
        }
        let message = start_of(message.trim()).into();
        self.errors.push(Thrown { exception, message, details: String::new(), frames: Vec::new() });
        self.details = 0;
    }

    fn forget_repeats(&mut self) {
        let mut seen = HashSet::new();
        let newest_first = std::mem::take(&mut self.errors).into_iter().rev();
        let distinct =
            newest_first.filter(|thrown| seen.insert((thrown.exception.clone(), thrown.message.clone())));
        self.errors = distinct.take(MOST_ERRORS).collect();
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
