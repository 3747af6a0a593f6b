//! A report as Markdown for a pull request, or as one HTML page. All text from a launch is escaped here.

use std::fmt::Write;

use crate::finding::{Finding, Severity};
use crate::text::{counted, printable};

/// GitHub takes 65,536 characters in a comment.
const LONGEST_MARKDOWN: usize = 50_000;
const MOST_IN_MARKDOWN: usize = 20;
const LONGEST_MARKDOWN_LINE: usize = 400;

/// What a report shows, apart from any format.
#[derive(Default)]
pub struct Summary {
    pub(crate) verdict: String,
    /// Lists that stand before the findings, each under a heading.
    pub(crate) lists: Vec<(&'static str, Vec<String>)>,
    pub(crate) items: Vec<Item>,
    /// Lines that stand after them.
    pub(crate) remarks: Vec<String>,
}

/// A cause with its effects.
pub struct Item {
    severity: Severity,
    code: &'static str,
    message: String,
    details: Vec<String>,
}

impl Item {
    /// `origin` is the option or line at fault.
    pub fn new(cause: &Finding, effects: &[&Finding], origin: Option<String>) -> Self {
        let all = || [cause].into_iter().chain(effects.iter().copied());
        let way = |finding: &Finding| {
            let callers =
                finding.chain.iter().rev().skip(1).map(|caller| format!("    called from {caller}"));
            Vec::from_iter(finding.place.iter().map(|place| format!("at {place}")).chain(callers))
        };
        let fix = all().find(|one| !one.fix.is_empty()).map(|one| format!("fix: {}", one.fix));
        let mut details = Vec::from_iter(
            fix.into_iter().chain(origin).chain(cause.notes.iter().cloned()).chain(way(cause)),
        );
        for effect in effects {
            details.push(format!("so: {} [{}]", effect.message, effect.code));
            details.extend(way(effect).iter().map(|line| format!("    {line}")));
        }
        let severity = all().map(|one| one.severity).min().unwrap_or(cause.severity);
        Self { severity, code: cause.code.name, message: cause.message.clone(), details }
    }
}

fn html(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

/// Within an HTML block, Markdown is not read. Within `code`, GitHub links no name, address or issue.
fn code(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_MARKDOWN_LINE);
    format!("<code>{}{}</code>", html(&text[..end]), if end < text.len() { "..." } else { "" })
}

impl Summary {
    /// Those of several launches as one.
    pub fn of_all(all: Vec<(String, Self)>) -> Self {
        let verdicts = Vec::from_iter(all.iter().map(|(name, one)| format!("{name}: {}", one.verdict)));
        let mut items = Vec::from_iter(all.into_iter().flat_map(|(name, one)| {
            one.items.into_iter().map(move |item| Item {
                details: [item.details, vec![format!("in {name}")]].concat(),
                ..item
            })
        }));
        items.sort_by_key(|item| item.severity);
        Self {
            verdict: counted(verdicts.len(), "distinct launch"),
            lists: vec![("Launches", verdicts)],
            items,
            remarks: Vec::new(),
        }
    }

    /// Short enough for a comment on a pull request, with the details folded.
    pub fn to_markdown(&self) -> String {
        let mut text = format!("### bootlayer\n\n<p>{}</p>\n\n", code(&self.verdict));
        let list = |lines: &[String]| {
            let shown: String = lines
                .iter()
                .take(MOST_IN_MARKDOWN)
                .map(|line| format!("<li>{}</li>\n", code(line)))
                .collect();
            let more = lines
                .len()
                .checked_sub(MOST_IN_MARKDOWN + 1)
                .map(|more| format!("<li>and {} more</li>\n", more + 1));
            format!("<ul>\n{shown}{}</ul>\n", more.unwrap_or_default())
        };
        for (heading, lines) in self.lists.iter().filter(|(_, lines)| !lines.is_empty()) {
            let _ = writeln!(text, "**{heading}**\n\n{}", list(lines));
        }
        let loud = Vec::from_iter(self.items.iter().filter(|item| item.severity != Severity::Note));
        let mut shown = 0;
        while let Some(item) =
            loud.get(shown).filter(|_| shown < MOST_IN_MARKDOWN && text.len() < LONGEST_MARKDOWN * 2 / 3)
        {
            let Item { severity, code: name, message, details } = item;
            let head = format!("<b>{severity}</b> {name}: {}", code(message));
            let _ = writeln!(text, "<details><summary>{head}</summary>\n{}</details>\n", list(details));
            shown += 1;
        }
        if shown < loud.len() {
            let _ =
                writeln!(text, "`--format html` has the other {}.\n", counted(loud.len() - shown, "finding"));
        }
        if !self.remarks.is_empty() {
            let _ = writeln!(
                text,
                "<details><summary>What else to know</summary>\n{}</details>",
                list(&self.remarks)
            );
        }
        text
    }

    /// One page that needs no other file, with a filter.
    pub fn to_html(&self) -> String {
        let list = |lines: &[String]| {
            format!(
                "<ul>{}</ul>\n",
                lines.iter().map(|line| format!("<li>{}</li>", html(line))).collect::<String>()
            )
        };
        let mut body = format!("<h1>{}</h1>\n", html(&self.verdict));
        for (heading, lines) in self.lists.iter().filter(|(_, lines)| !lines.is_empty()) {
            let _ = write!(body, "<h2>{heading}</h2>{}", list(lines));
        }
        body += include_str!("page/filter.html");
        for Item { severity, code, message, details } in &self.items {
            let details = Vec::from_iter(details.iter().map(|line| html(line))).join("\n");
            let open = if *severity == Severity::Error { " open" } else { "" };
            let head = format!("<b>{severity}</b> <i>{code}</i> {}", html(message));
            let _ = writeln!(
                body,
                "<details class=\"{severity}\"{open}><summary>{head}</summary><pre>{details}</pre></details>"
            );
        }
        format!(
            "{}<style>{}</style>\n{body}{}<script type=\"module\">{}</script>\n",
            include_str!("page/head.html"),
            include_str!("page/report.css"),
            list(&self.remarks),
            include_str!("page/filter.js")
        )
    }
}
