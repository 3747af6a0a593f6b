//! Plain text for people, in which no name from a jar or a command line can drive the terminal.

use std::borrow::Cow;
use std::fmt::Display;

/// The bytes as UTF-8, or as the UTF-16 that a byte order mark announces. Not for files that the JVM reads.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text with its control characters, and those that reorder text, written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    // Without an early exit, this compiles to vector instructions.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    text.chars().flat_map(|c| if is_unsafe(c) { c.escape_default().collect() } else { vec![c] }).collect()
}

/// Lines of a report. Each is freed of control characters as it is added.
#[derive(Debug, Default)]
pub struct Text(String);

impl Text {
    /// Adds a line.
    pub fn line(&mut self, line: impl Display) {
        self.0.push_str(printable(&line.to_string()).trim_end());
        self.0.push('\n');
    }

    /// Adds the lines of a message of our own making, trailing spaces and all.
    pub fn lines(&mut self, lines: &str) {
        self.0.extend(lines.lines().flat_map(|line| [printable(line), "\n".into()]));
    }

    /// Adds rows whose columns line up, indented by two spaces.
    pub fn table<const N: usize>(&mut self, rows: &[[String; N]]) {
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        for row in rows {
            let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
            self.line(
                cells
                    .map(|(cell, width)| format!("  {cell}{}", " ".repeat(width - cell.chars().count())))
                    .collect::<String>(),
            );
        }
    }

    /// Adds words, with commas between them, wrapped under a label.
    pub fn wrapped<'a>(&mut self, label: &str, words: impl Iterator<Item = &'a str>) {
        const WIDTH: usize = 100;
        let mut line = label.to_owned();
        for (index, word) in words.enumerate() {
            if index > 0 && line.len() + word.len() + 2 > WIDTH {
                self.line(format_args!("{line},"));
                line = " ".repeat(label.len());
            } else if index > 0 {
                line.push_str(", ");
            }
            line.push_str(word);
        }
        self.line(line);
    }

    /// All the lines.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A count with its noun: `1 module`, `2 classes`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') || noun.ends_with("ch") => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// The first few items, and how many more there are: `a, b, c and 4 more`.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let last = match items.count() {
        0 if shown.len() < 2 => return shown.concat(),
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    format!("{} and {last}", shown.join(", "))
}

/// A class's name without its package.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The candidate that is a slip of the hand away from `name`, if there is one.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, allowed) = (name.to_lowercase(), (name.len() / 8 + 1).min(3));
    let plausible =
        candidates.filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed);
    let scored =
        plausible.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    scored
        .filter(|(distance, _)| *distance <= allowed && *distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// The last part of a path.
pub fn file_name(location: &str) -> &str {
    location.rsplit(std::path::is_separator).next().unwrap_or(location)
}

/// A relative path as it is. Of an absolute one to a jar, which can fill a line, the file's name.
pub fn without_root(location: &str) -> &str {
    let is_long = std::path::Path::new(location).is_absolute() || location.contains("!/");
    if is_long && location.ends_with(".jar") { file_name(location) } else { location }
}

/// Whether a string is like `a.b.C`.
pub fn looks_like_a_class(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, simple)| simple.starts_with(char::is_uppercase))
        && bootlayer_modules::descriptor::names::is_qualified_name(text)
}
