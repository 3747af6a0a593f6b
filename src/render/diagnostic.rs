//! One finding, laid out as rustc lays out a diagnostic.
//!
//! The snippet is the option alone and never its whole line, which can hold secrets.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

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
}

impl Painter {
    fn paint(self, style: Style, text: impl Display) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(&text.to_string()))
    }

    pub fn headline(self, severity: Severity, finding: &Finding, text: &mut String) {
        let kind = self.paint(style_of(severity), format_args!("{severity}[{}]", finding.code));
        let _ = writeln!(text, "{kind}{}", self.paint(STRONG, format_args!(": {}", finding.message)));
    }

    /// Where the finding points, and then a line for each remark.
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
        let bar = self.paint(FRAME, "|");
        let snippet = setting.and_then(|setting| snippet(setting, finding));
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
            let _ = writeln!(
                text,
                "{margin} {} {}: {}",
                self.paint(FRAME, "="),
                self.paint(STRONG, name),
                printable(&remark)
            );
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
fn snippet(setting: &Setting, finding: &Finding) -> Option<[String; 3]> {
    let whole = Some(setting.shown()).filter(|whole| !whole.is_empty())?;
    let has_value = whole.len() > setting.prefix.len() && whole.starts_with(&setting.prefix);
    let value = if has_value { setting.prefix.len() } else { 0 };
    let span = match find_item(&whole[value..], &finding.highlight) {
        Some(at) => value + at..value + at + finding.highlight.len(),
        None if finding.highlight.is_empty() || !finding.label.is_empty() => value..whole.len(),
        None => return None,
    };
    let (before, marked, after) = (&whole[..span.start], &whole[span.clone()], &whole[span.end..]);
    let is_long = whole.len() > LONGEST_SNIPPET;
    let before =
        if is_long && before.len() > value { format!("{}...", &whole[..value]) } else { before.into() };
    let cut = marked.floor_char_boundary(LONGEST_SNIPPET);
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
