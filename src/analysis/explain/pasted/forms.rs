//! The forms in which one line tells of an error: the JVM's own, and those of frameworks and build tools.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Thrown, fixed};

/// A line of a log can quote errors without end.
const MOST_ON_A_LINE: usize = 16;

/// What loading and linking throw, with their packages.
const OF_LINKING: [(&str, &str); 4] = [
    (
        "java.lang",
        "NoClassDefFoundError ClassNotFoundException NoSuchMethodError NoSuchFieldError IncompatibleClassChangeError \
         AbstractMethodError InstantiationError IllegalAccessError IllegalAccessException LinkageError VerifyError \
         UnsupportedClassVersionError ClassFormatError ClassCircularityError ClassCastException NoSuchFieldException \
         NoSuchMethodException UnsupportedOperationException SecurityException LayerInstantiationException \
         UnsatisfiedLinkError",
    ),
    ("java.lang.reflect", "InaccessibleObjectException"),
    ("java.lang.module", "FindException ResolutionException InvalidModuleDescriptorException"),
    ("java.util", "ServiceConfigurationError MissingResourceException"),
];

/// What the launcher and the VM print, with no exception, when they give up.
const REFUSALS: &str = "Could not find or load main class|Unable to (?:load|initialize) main class|Main method not found|\
    Main method is not static|Unrecognized (?:VM )?option|Could not create the Java Virtual Machine|no main manifest attribute|\
    Error occurred during initialization of|Unable to access jarfile|Invalid or corrupt jarfile|\
    does not have a (?:Module)?MainClass attribute|JavaFX runtime components are missing|A JNI error has occurred";

/// Messages that tell their error even where a wrapper has dropped its class: words that they have, the message, and
/// the class.
const BARE_MESSAGES: [(&str, &str, &str); 10] = [
    (
        " does not \"opens ",
        r#"((?:Unable to make .*)?module \S+ does not "opens .*)"#,
        "java.lang.reflect.InaccessibleObjectException",
    ),
    (
        " cannot access ",
        r"(class \S+ (?:\(.*\) )?cannot access .* does not (?:export|read|open) .*)",
        "java.lang.IllegalAccessError",
    ),
    (
        " has been compiled by a more recent",
        r"([\w$/]+ has been compiled by .*)",
        "java.lang.UnsupportedClassVersionError",
    ),
    (" not present", r"Type ([\w$.]+) not present", "java.lang.ClassNotFoundException"),
    (" with message: ", r"with message: ('\S+ [\w$.]+\.[\w$<>]+\(.*\)')", "java.lang.NoSuchMethodError"),
    (" with message: ", r"with message: ((?:[a-z]\w*/)+[A-Z][\w$]*)$", "java.lang.NoClassDefFoundError"),
    ("No suitable driver", "(No suitable driver.*)", "java.sql.SQLException"),
    (
        "find bundle for base name",
        "(Can't find bundle for base name .*)",
        "java.util.MissingResourceException",
    ),
    (" in java.library.path", r"(no \S+ in java.library.path)", "java.lang.UnsatisfiedLinkError"),
    (
        "Unsupported class file major",
        r"(Unsupported class file major version \d+)",
        "java.lang.IllegalArgumentException",
    ),
];

static ENDING: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?:Error|Exception)(?::\s*|\s*$| at ([\w$]+)\.\w+:(\d+)\s*$)"));
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| fixed(REFUSALS));
static HAS_BARE: LazyLock<Regex> =
    LazyLock::new(|| fixed(&BARE_MESSAGES.map(|(words, ..)| regex::escape(words)).join("|")));
static BARE: LazyLock<[Regex; 10]> = LazyLock::new(|| BARE_MESSAGES.map(|(_, message, _)| fixed(message)));
/// Surefire drops the end of a class's name, and marks what the test did not throw itself.
static SUREFIRE: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r"^(?:\S*\[\w+\])?\s+(?:Run \d+: )?([\w$]+)\S*?(?::(\d+))? (?:\S{1,2} )?([A-Z]\w+)(?: (.*))?$")
});

fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    OF_LINKING.iter().flat_map(|(package, names)| names.split_whitespace().map(move |name| (*package, name)))
}

/// The whole name of an error of linking, from its simple one.
pub fn qualified(simple: &str) -> Option<String> {
    names().find(|(_, name)| *name == simple).map(|(package, name)| format!("{package}.{name}"))
}

pub fn is_of_linking(exception: &str) -> bool {
    exception.rsplit_once('.').is_some_and(|name| names().any(|known| known == name))
}

/// Whether a word is the name of such an error, cut short.
pub fn starts_a_name(word: &str) -> bool {
    let Some((package, start)) = word.rsplit_once('.').filter(|(_, start)| !start.is_empty()) else {
        return false;
    };
    names().any(|known| known.0 == package && known.1.starts_with(start) && known.1 != start)
}

/// The errors on a line, the outermost first.
pub fn errors_on(line: &str) -> Vec<Thrown> {
    let mut found = Vec::from_iter(REFUSAL.find(line).map(|words| Thrown::new(None, &line[words.start()..])));
    found.extend(named(line));
    let has_no_cause = |found: &[Thrown]| found.iter().all(|thrown| !thrown.is_of_linking());
    if has_no_cause(&found) {
        found.extend(of_surefire(line));
    }
    if has_no_cause(&found) && HAS_BARE.is_match(line) {
        let mut forms = BARE.iter().zip(BARE_MESSAGES);
        found.extend(forms.find_map(|(form, (.., exception))| {
            Some(Thrown::new(Some(exception), &form.captures(line)?[1]))
        }));
    }
    found
}

/// Of wrappers that quote their cause, each message ends where the next name starts.
fn named(line: &str) -> Vec<Thrown> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let name_at = |ending: regex::Match<'_>| {
        let end = ending.start() + ending.as_str().find(|c| !is_name(c)).unwrap_or(ending.len());
        let start = line[..end].trim_end_matches(is_name).len();
        let (package, simple) = line[start..end].rsplit_once('.').unwrap_or(("", &line[start..end]));
        let exception =
            qualified(simple).or_else(|| (!package.is_empty()).then(|| line[start..end].into()))?;
        Some((start, ending.range(), exception))
    };
    let mut all = Vec::from_iter(ENDING.find_iter(line).filter_map(name_at));
    all.drain(..all.len().saturating_sub(MOST_ON_A_LINE));
    let ends = all.iter().skip(1).map(|(start, ..)| *start).chain([line.len()]);
    let thrown = |((_, ending, exception), end): (&(usize, Range<usize>, String), usize)| {
        // Gradle gives the file and the line, and no message.
        let place = ENDING
            .captures(&line[ending.clone()])
            .and_then(|parts| Some((parts.get(1)?.as_str().into(), parts[2].parse().ok()?)));
        Thrown { summary: place, ..Thrown::new(Some(exception), &line[ending.end.min(end)..end]) }
    };
    all.iter().zip(ends).map(thrown).collect()
}

fn of_surefire(line: &str) -> Option<Thrown> {
    line.starts_with([' ', '[']).then_some(())?;
    (line.contains('»') || line.starts_with("[ERROR]") || line.contains(" No")).then_some(())?;
    let parts = SUREFIRE.captures(line)?;
    let exception =
        ["Error", "Exception"].into_iter().find_map(|end| qualified(&[&parts[3], end].concat()))?;
    let summary =
        Some((parts[1].into(), parts.get(2).and_then(|line| line.as_str().parse().ok()).unwrap_or_default()));
    Some(Thrown {
        summary,
        ..Thrown::new(Some(&exception), parts.get(4).map_or("", |message| message.as_str()))
    })
}

/// Spring Boot prints a report in place of a `NoSuchMethodError`, with each fact below a sentence of its own.
#[derive(Default)]
pub struct SpringReport {
    expected: Option<Fact>,
    caller: Option<(String, String)>,
}

enum Fact {
    Caller,
    Method,
}

impl SpringReport {
    pub fn read(&mut self, line: &str) -> Option<Thrown> {
        // A container's name or a time may stand before each line.
        let text = line.rsplit("   ").next().unwrap_or_default().trim();
        let method = if line.ends_with("made from the following location:") {
            self.expected = Some(Fact::Caller);
            return None;
        } else if line.ends_with("method did not exist:") {
            self.expected = Some(Fact::Method);
            return None;
        } else if line.ends_with("locations:") {
            line.split_once("made to call the method ")?.1.split_once(" but it does not exist")?.0
        } else {
            match self.expected.take_if(|_| text.contains('('))? {
                Fact::Method => text,
                Fact::Caller => {
                    let (class, method) = text.split('(').next()?.rsplit_once('.')?;
                    self.caller = Some((class.into(), method.into()));
                    return None;
                }
            }
        };
        let mut thrown = Thrown::new(Some("java.lang.NoSuchMethodError"), method);
        self.caller.take().into_iter().for_each(|(class, method)| thrown.add_frame(&class, &method));
        Some(thrown)
    }
}
