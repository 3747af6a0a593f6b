//! Finding the JVM's errors in pasted text: bare, in a stack trace, or behind a log's prefixes.

use std::sync::LazyLock;

use regex::Regex;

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
        &format!(r"\b({})(?::\s*|\s*$)", names.join("|")),
        r"(?:^|\s)at\s+(?:\S*/)?([\w$.]+)\.[\w$<>]+\(",
        REFUSALS,
        r"\x1b\[[0-9;]*m",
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

/// The errors in a text, in order.
pub fn errors_in(text: &str) -> Vec<Thrown> {
    let [error, frame, refusal, colour] = &*PATTERNS;
    // Logs in JSON keep a whole trace on one line.
    let text = colour
        .replace_all(text, "")
        .replace("\\n", "\n")
        .replace("\\t", "\t")
        .replace("\\r", "")
        .replace("\\\"", "\"")
        .replace("\\/", "/");
    let mut found: Vec<Thrown> = Vec::new();
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let thrown = |exception, message: &str| Thrown {
            exception,
            message: message.trim().into(),
            details: String::new(),
            frames: Vec::new(),
        };
        let before = found.len();
        found.extend(refusal.find(line).map(|words| thrown(None, &line[words.start()..])));
        // Of wrappers that quote their cause, the last name is the cause.
        if let Some(last) = error.captures_iter(line).last() {
            let package =
                KNOWN.iter().find(|(_, names)| names.split_whitespace().any(|name| name == &last[1]));
            found.push(thrown(
                package.map(|(package, _)| format!("{package}.{}", &last[1])),
                &line[last.get_match().end()..],
            ));
        }
        let is_new = found.len() > before;
        match (found.last_mut().filter(|_| !is_new), frame.captures(line)) {
            (Some(last), Some(frame)) => last.frames.push(frame[1].into()),
            (Some(last), None) if last.frames.is_empty() && last.details.lines().count() < MOST_LINES => {
                last.details.extend([line, "\n"])
            }
            _ => {}
        }
    }
    found
}

/// Whether a text has a name, and not just as part of a longer one.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    !name.is_empty()
        && text
            .match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word))
}
