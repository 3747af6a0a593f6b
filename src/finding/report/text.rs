//! Findings as text, in the manner of rustc.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Report;
use crate::check::fixing::{Change, Fixed};
use crate::finding::{Finding, Severity};
use crate::launch::{Input, Setting};
use crate::report::text::{counted, printable};

/// Without `verbose`, no more findings of one code are shown in full, nor notes at all.
const MOST_OF_A_CODE: usize = 8;
const MOST_NOTES: usize = 8;
const MOST_EFFECTS: usize = 4;
/// An option longer than this is cut down to the part that is pointed at.
const LONGEST_SNIPPET: usize = 100;
/// A fixed command line longer than this is shown as its changes.
const LONGEST_LINE: usize = 2000;

/// How much a text report shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextOptions {
    /// Every finding in full, and the options in force with their origins.
    pub verbose: bool,
    /// The whole fixed command line, even if it holds the application's arguments or properties.
    pub prints_args: bool,
    /// Colour, by ANSI escapes.
    pub colour: bool,
}

impl Report<'_> {
    /// The findings, the verdict and the fixed command line.
    pub fn to_text(&self, options: TextOptions) -> String {
        let renderer = if options.colour { Renderer::styled() } else { Renderer::plain() }.term_width(200);
        let mut text = String::new();
        if options.verbose {
            self.write_options(&mut text);
        }
        let mut shown_of_code = hashbrown::HashMap::new();
        let (mut notes, mut left_out) = (Vec::new(), 0);
        for group in self.groups().filter(|group| options.verbose || !group.iter().all(Finding::is_allowed)) {
            let shown = shown_of_code.entry(group[0].code).or_insert(0);
            if !options.verbose && severity_of(group) == Severity::Note {
                notes.push(&group[0]);
            } else if options.verbose || *shown < MOST_OF_A_CODE {
                *shown += 1;
                let _ = writeln!(text, "{}\n", renderer.render(&[self.render(group, options.verbose)]));
            } else {
                left_out += 1;
            }
        }
        for note in notes.iter().take(MOST_NOTES) {
            let title = Level::NOTE.primary_title(printable(&note.message)).id(note.code.name);
            let _ = writeln!(text, "{}", renderer.render(&[Group::with_title(title)]));
        }
        left_out += notes.len().saturating_sub(MOST_NOTES);
        if left_out > 0 {
            let _ = writeln!(text, "... and {left_out} more, which --verbose shows");
        }
        text.push_str(if notes.is_empty() && left_out == 0 { "" } else { "\n" });
        self.write_verdict(&mut text);
        self.fixed.iter().for_each(|fixed| write_fixed(fixed, options, &mut text));
        text
    }

    /// Each cause with what follows from it.
    fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|_, next| next.caused_by.is_some())
    }

    fn render<'a>(&self, group: &'a [Finding], verbose: bool) -> Group<'a> {
        let (finding, effects) = (&group[0], &group[1..]);
        let level = match severity_of(group) {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut shown =
            Group::with_title(level.primary_title(printable(&finding.message)).id(finding.code.name));
        if let Some(setting) =
            self.simulation.launch.setting(finding.origin).filter(|setting| setting.input != Input::Default)
        {
            shown = point_at(shown, setting, finding);
        }
        let line = |name: &'static str, text: &str| {
            Level::NOTE.with_name(name).message(printable(text).into_owned())
        };
        shown = shown.elements(finding.notes.iter().map(|note| line("note", note)));
        let most = if verbose { effects.len() } else { MOST_EFFECTS };
        shown = shown.elements(
            effects
                .iter()
                .take(most)
                .map(|effect| line("so", &format!("{} [{}]", effect.message, effect.code))),
        );
        if effects.len() > most {
            shown = shown.element(line("so", &format!("{} more", effects.len() - most)));
        }
        let fix = group.iter().map(|finding| &finding.fix).find(|fix| !fix.is_empty());
        shown.elements(fix.map(|fix| line("fix", fix)))
    }

    fn write_options(&self, text: &mut String) {
        let launch = &self.simulation.launch;
        let target = launch
            .target
            .iter()
            .map(|target| target.origin)
            .filter(|origin| !launch.vm_options.contains(origin));
        text.push_str("options in force, in the JVM's order\n");
        for origin in launch.vm_options.iter().copied().chain(target) {
            let is_dead = launch.oversights.iter().any(|oversight| oversight.origin == origin);
            if let Some(setting) = launch.setting(origin).filter(|_| !is_dead) {
                let _ =
                    writeln!(text, "  {}  ({})", printable(&setting.shown()), printable(&setting.place()));
            }
        }
        text.push('\n');
    }

    fn write_verdict(&self, text: &mut String) {
        let (simulation, launch) = (self.simulation, &self.simulation.launch);
        let is_allowed = |group: &[Finding]| group.iter().all(Finding::is_allowed);
        let count = |severity| {
            self.groups().filter(|group| !is_allowed(group) && severity_of(group) == severity).count()
        };
        let kinds =
            [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (count(severity), severity));
        let mut counts: Vec<String> = kinds
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, kind)| counted(*count, &kind.to_string()))
            .collect();
        let allowed = self.groups().filter(|group| is_allowed(group)).count();
        counts.extend((allowed > 0).then(|| format!("{allowed} allowed")));
        let counts = if counts.is_empty() { "nothing to report".into() } else { counts.join(", ") };
        let verdict = match (self.starts, launch.has_purpose() || !simulation.boots()) {
            (true, _) => "starts",
            (false, true) => "does not start",
            (false, false) => "boots, with no main class,",
        };
        let _ = writeln!(text, "{verdict} on {}: {counts}", simulation.runtime_name());
        let unchecked: Vec<String> =
            launch.unchecked.iter().filter_map(|&origin| Some(launch.setting(origin)?.shown())).collect();
        if !unchecked.is_empty() {
            let _ = writeln!(text, "not judged: {}", printable(&unchecked.join(" ")));
        }
    }
}

fn severity_of(group: &[Finding]) -> Severity {
    group.iter().map(|finding| finding.severity).min().unwrap_or(Severity::Note)
}

/// Shows the option alone, never its whole line, which can hold secrets.
fn point_at<'a>(group: Group<'a>, setting: &Setting, finding: &'a Finding) -> Group<'a> {
    let (input, whole) = (printable(&setting.input.to_string()).into_owned(), setting.shown());
    if whole.is_empty() {
        return group.element(setting.line.into_iter().fold(Origin::path(input), Origin::line));
    }
    let value = if whole.len() > setting.prefix.len() && whole.starts_with(&setting.prefix) {
        setting.prefix.len()
    } else {
        0
    };
    let span = find_item(&whole[value..], &finding.highlight)
        .map_or(value..whole.len(), |at| value + at..value + at + finding.highlight.len());
    let (before, marked, after) = (&whole[..span.start], &whole[span.clone()], &whole[span.end..]);
    let is_long = whole.len() > LONGEST_SNIPPET;
    let before =
        if is_long && before.len() > value { format!("{}...", &whole[..value]) } else { before.into() };
    let marked = if marked.len() > LONGEST_SNIPPET {
        format!("{}...", &marked[..marked.floor_char_boundary(LONGEST_SNIPPET)])
    } else {
        marked.into()
    };
    let after = if is_long && !after.is_empty() { "..." } else { after };
    let [before, marked, after] = [&*before, &marked, after].map(printable);
    let label = (!finding.label.is_empty()).then(|| printable(&finding.label));
    let annotation = AnnotationKind::Primary.span(before.len()..before.len() + marked.len()).label(label);
    let snippet = Snippet::source(format!("{before}{marked}{after}")).annotation(annotation);
    let snippet = setting.line.map_or(snippet.clone().line_numbering(false), |line| snippet.line_start(line));
    group.element(setting.line.into_iter().fold(Origin::path(input), Origin::line)).element(snippet)
}

/// Where `item` stands whole in a list or a path, or else where it stands at all.
fn find_item(text: &str, item: &str) -> Option<usize> {
    let is_edge = |neighbour: Option<char>| neighbour.is_none_or(|c| ":;,= ".contains(c));
    let mut places = text.match_indices(item).map(|(at, _)| at).filter(|_| !item.is_empty());
    let whole = places.clone().find(|&at| {
        is_edge(text[..at].chars().next_back()) && is_edge(text[at + item.len()..].chars().next())
    });
    whole.or_else(|| places.next())
}

fn write_fixed(fixed: &Fixed, options: TextOptions, text: &mut String) {
    let line = fixed.args.iter().map(|argument| quoted(argument)).collect::<Vec<_>>().join(" ");
    if options.prints_args || (!fixed.holds_secrets && line.len() <= LONGEST_LINE) {
        let _ = writeln!(text, "with the fixes that options can make, this starts:\n  java {line}");
        return;
    }
    text.push_str("with these changes it starts (--print-args prints the whole line):\n");
    for change in &fixed.changes {
        let (sign, arguments) = match change {
            Change::Remove(arguments) => ('-', arguments),
            Change::Add(arguments) => ('+', arguments),
        };
        let option = arguments.iter().map(|argument| quoted(argument)).collect::<Vec<_>>().join(" ");
        let end = option.floor_char_boundary(if sign == '-' { LONGEST_SNIPPET } else { LONGEST_LINE });
        let _ = writeln!(text, "  {sign} {}{}", &option[..end], if end < option.len() { "..." } else { "" });
    }
}

/// An argument as a POSIX shell reads it back. Control characters are spelt out, so that they stay text.
pub fn quoted(argument: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+.,:/@%".contains(c);
    if !argument.is_empty() && argument.chars().all(is_plain) {
        argument.into()
    } else if printable(argument) == argument {
        format!("'{}'", argument.replace('\'', r"'\''"))
    } else {
        let spell = |byte: u8| {
            if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\x{byte:02x}") }
        };
        format!("$'{}'", argument.bytes().map(spell).collect::<String>())
    }
}
