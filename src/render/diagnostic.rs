//! One finding, laid out as rustc lays out a diagnostic.
//!
//! The snippet is the option alone and never its whole line, which can hold secrets.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};
use textwrap::WordSplitter::NoHyphenation;

use crate::finding::{Finding, Severity};
use crate::launch::{Input, Setting};
use crate::text::printable;

/// An option longer than this is cut down to the part that is pointed at.
pub const LONGEST_SNIPPET: usize = 100;

const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();
const STRONG: Style = Style::new().bold();

#[derive(Clone, Copy)]
pub struct Painter {
    pub colour: bool,
    pub width: Option<usize>,
}

impl Painter {
    fn paint(self, style: Style, text: impl Display) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(&text.to_string()))
    }

    /// The parts of a text that fit on a line each, after `first` columns on the first and `indent` on the others.
    fn fitted(self, text: &str, first: usize, indent: usize) -> Vec<String> {
        let Some(width) = self.width else { return vec![text.into()] };
        let (first, indent) = (" ".repeat(first), " ".repeat(indent));
        let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&indent);
        let mut lines = Vec::from_iter(
            textwrap::wrap(&printable(text), options.word_splitter(NoHyphenation))
                .into_iter()
                .map(String::from),
        );
        lines[0] = lines[0].trim_start().into();
        lines
    }

    /// A line of our own, with its indentation.
    pub fn line(self, line: &str, text: &mut String) {
        let indent = line.len() - line.trim_start().len();
        text.push_str(&line[..indent]);
        self.fitted(&line[indent..], indent, indent + 2)
            .iter()
            .for_each(|part| _ = writeln!(text, "{}", printable(part)));
    }

    pub fn headline(self, severity: Severity, finding: &Finding, text: &mut String) {
        let kind = format!("{severity}[{}]", finding.code);
        let lines = self.fitted(&finding.message, kind.len() + 2, 4);
        let _ = write!(text, "{}{}", self.paint(style_of(severity), kind), self.paint(STRONG, ": "));
        lines.iter().for_each(|line| _ = writeln!(text, "{}", self.paint(STRONG, line)));
    }

    /// Where the finding points, and then a line for each remark. One without a name goes on with the one before.
    pub fn body(
        self,
        severity: Severity,
        finding: &Finding,
        setting: Option<&Setting>,
        remarks: impl Iterator<Item = (&'static str, String)>,
        text: &mut String,
    ) {
        let number =
            setting.and_then(|setting| setting.line).map(|line| line.to_string()).unwrap_or_default();
        let margin = " ".repeat(number.len().max(1));
        let room = |width: usize| width.saturating_sub(margin.len() + finding.label.len() + 30).max(20);
        let longest = self.width.map_or(LONGEST_SNIPPET, room).min(LONGEST_SNIPPET);
        let bar = self.paint(FRAME, "|");
        let snippet = setting.and_then(|setting| snippet(setting, finding, longest));
        if let Some(setting) =
            setting.filter(|setting| snippet.is_some() || setting.input != Input::CommandLine)
        {
            let _ = writeln!(text, "{margin}{} {}", self.paint(FRAME, "-->"), printable(&setting.place()));
        }
        if let Some([before, marked, after]) = snippet {
            let (indent, carets) =
                (" ".repeat(before.chars().count()), "^".repeat(marked.chars().count().max(1)));
            let underline = self.paint(style_of(severity), format!("{carets} {}", finding.label).trim_end());
            let number = self.paint(FRAME, format_args!("{number:>1}"));
            let _ = writeln!(
                text,
                "{margin} {bar}\n{number} {bar} {before}{marked}{after}\n{margin} {bar} {indent}{underline}"
            );
        }
        for (name, remark) in remarks {
            let start = margin.len() + name.len() + 5;
            match name {
                "" => _ = write!(text, "{margin}       "),
                _ => _ = write!(text, "{margin} {} {}: ", self.paint(FRAME, "="), self.paint(STRONG, name)),
            }
            self.fitted(&remark, start.max(margin.len() + 7), margin.len() + 9)
                .iter()
                .for_each(|line| _ = writeln!(text, "{}", printable(line)));
        }
    }
}

fn style_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightGreen,
    };
    colour.on_default().bold()
}

/// The option's text before, at and after the part to underline. None if it would show nothing, as
/// for a jar that the option brings in by a wildcard.
fn snippet(setting: &Setting, finding: &Finding, longest: usize) -> Option<[String; 3]> {
    let whole = Some(setting.shown()).filter(|whole| !whole.is_empty())?;
    let has_value = whole.len() > setting.prefix.len() && whole.starts_with(&setting.prefix);
    let value = if has_value { setting.prefix.len() } else { 0 };
    let span = match find_item(&whole[value..], &finding.highlight) {
        Some(at) => value + at..value + at + finding.highlight.len(),
        None if finding.highlight.is_empty() || !finding.label.is_empty() => value..whole.len(),
        None => return None,
    };
    let (before, marked, after) = (&whole[..span.start], &whole[span.clone()], &whole[span.end..]);
    let is_long = whole.len() > longest;
    let before =
        if is_long && before.len() > value { format!("{}...", &whole[..value]) } else { before.into() };
    let cut = marked.floor_char_boundary(longest);
    let after = if is_long && (cut < marked.len() || !after.is_empty()) { "..." } else { after };
    Some([&*before, &marked[..cut], after].map(|part| printable(part).into_owned()))
}

/// Where `item` stands whole in a list or a path, or else where it stands at all.
fn find_item(text: &str, item: &str) -> Option<usize> {
    let is_edge = |neighbour: Option<char>| neighbour.is_none_or(|c| ":;,= ".contains(c));
    let mut places = text.match_indices(item).map(|(at, _)| at).filter(|_| !item.is_empty());
    let is_whole = |&at: &usize| {
        is_edge(text[..at].chars().next_back()) && is_edge(text[at + item.len()..].chars().next())
    };
    places.clone().find(is_whole).or_else(|| places.next())
}
