//! Findings as text, in the manner of rustc.

use std::fmt::Write;

use super::diagnostic::{LONGEST_SNIPPET, Painter};
use crate::analysis::check::PatchAudit;
use crate::analysis::link::BlindSpot;
use crate::finding::{Finding, Severity};
use crate::fix::{Change, Fixed};
use crate::launch::Input;
use crate::simulation::Simulation;
use crate::text::{Text, counted, printable, some_of};
use crate::verdict::{Extent, Report};

/// Without `verbose`, no more findings of one code are shown. A note gets one line.
const MOST_OF_A_CODE: usize = 8;
const MOST_NOTES_OF_A_CODE: usize = 3;
const MOST_EFFECTS: usize = 4;
/// A fixed command line longer than this is shown as its changes.
const LONGEST_LINE: usize = 2000;

/// How much a text report shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextOptions {
    /// Every finding in full, and the options in force with their origins.
    pub verbose: bool,
    /// The whole fixed command line, even if it is long or holds secrets.
    pub prints_args: bool,
    /// Colour, by ANSI escapes.
    pub colour: bool,
}

impl Report<'_> {
    /// The findings, the verdict and the fixed command line.
    pub fn to_text(&self, options: TextOptions) -> String {
        let painter = Painter { colour: options.colour };
        let (mut before, mut after) = (Text::default(), Text::default());
        match &self.extent {
            Extent::Checked { patches } => {
                write_patches(self.simulation, patches, options.verbose, &mut before)
            }
            Extent::Linked { classes, jdk_modules, blind_spots } if *classes > 0 => {
                after.line(format_args!("{} linked", counted(*classes, "class")));
                write_blind_spots(blind_spots, options.verbose, &mut after);
                if !jdk_modules.is_empty() {
                    after.wrapped("JDK modules needed: ", jdk_modules.iter().map(String::as_str));
                }
            }
            Extent::Linked { .. } | Extent::Explained { .. } => {}
        }
        let mut text = String::new();
        if options.verbose {
            self.write_options(&mut text);
        }
        let mut shown_of_code = hashbrown::HashMap::new();
        let mut left_out = 0;
        for group in
            self.groups().filter(|group| options.verbose || !group.iter().all(|finding| finding.is_allowed))
        {
            let is_brief = !options.verbose && severity_of(group) == Severity::Note;
            let shown = shown_of_code.entry((group[0].code, is_brief)).or_insert(0);
            *shown += 1;
            if !options.verbose && *shown > if is_brief { MOST_NOTES_OF_A_CODE } else { MOST_OF_A_CODE } {
                left_out += 1;
            } else if is_brief {
                painter.headline(Severity::Note, &group[0], &mut text);
            } else {
                self.write_group(group, painter, options.verbose, &mut text);
            }
        }
        if left_out > 0 {
            let _ = writeln!(text, "... and {left_out} more, which --verbose shows");
        }
        if !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        self.write_verdict(&mut text);
        self.fixed.iter().for_each(|fixed| write_fixed(fixed, options, &mut text));
        [before.as_str(), &text, after.as_str()].concat()
    }

    /// Each cause with what follows from it.
    fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|_, next| next.caused_by.is_some())
    }

    fn write_group(&self, group: &[Finding], painter: Painter, verbose: bool, text: &mut String) {
        let (finding, effects) = (&group[0], &group[1..]);
        let most = if verbose { effects.len() } else { MOST_EFFECTS };
        let notes = finding.notes.iter().map(|note| ("note", note.clone()));
        let shown =
            effects.iter().take(most).map(|effect| ("so", format!("{} [{}]", effect.message, effect.code)));
        let more = (effects.len() > most).then(|| ("so", format!("{} more", effects.len() - most)));
        let fix = group
            .iter()
            .map(|finding| &finding.fix)
            .find(|fix| !fix.is_empty())
            .map(|fix| ("fix", fix.clone()));
        let setting =
            self.simulation.launch.setting(finding.origin).filter(|setting| setting.input != Input::Default);
        painter.headline(severity_of(group), finding, text);
        painter.body(severity_of(group), finding, setting, notes.chain(shown).chain(more).chain(fix), text);
        text.push('\n');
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
            let is_dead = launch.ignored_options.iter().any(|ignored| ignored.origin == origin);
            if let Some(setting) = launch.setting(origin).filter(|_| !is_dead) {
                let _ =
                    writeln!(text, "  {}  ({})", printable(&setting.shown()), printable(&setting.place()));
            }
        }
        text.push('\n');
    }

    fn write_verdict(&self, text: &mut String) {
        let (simulation, launch) = (self.simulation, &self.simulation.launch);
        let is_allowed = |group: &[Finding]| group.iter().all(|finding| finding.is_allowed);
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
            (true, _) if simulation.start_is_in_doubt() => "may start",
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

fn write_fixed(fixed: &Fixed, options: TextOptions, text: &mut String) {
    let line = fixed.args.iter().map(|argument| quoted(argument)).collect::<Vec<_>>().join(" ");
    if options.prints_args || (!fixed.holds_secrets && line.len() <= LONGEST_LINE) {
        let _ = writeln!(text, "with the fixes that options can make:\n  java {line}");
        return;
    }
    text.push_str("the fixes that options can make (--print-args prints the whole line):\n");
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

/// Writes a line for each patch, or with `verbose` for each of its entries.
fn write_patches(simulation: &Simulation, patches: &[PatchAudit], verbose: bool, text: &mut Text) {
    for patch in patches {
        text.line(format_args!("patch {} for {}", simulation.short(&patch.path), patch.module));
        let mut rows = Vec::new();
        for (verb, entries) in
            [("replaces", &patch.replaces), ("adds", &patch.adds), ("ignored", &patch.ignored)]
        {
            let explained = entries.iter().map(|entry| {
                patch.why_ignored.get(entry).map_or_else(|| entry.clone(), |why| format!("{entry} ({why})"))
            });
            if verbose {
                rows.extend(explained.map(|entry| [verb.into(), entry]));
            } else if !entries.is_empty() {
                rows.push([verb.into(), some_of(explained, 2)]);
            }
        }
        text.table(&rows);
    }
    if !patches.is_empty() {
        text.line("");
    }
}

fn write_blind_spots(spots: &[BlindSpot], is_verbose: bool, text: &mut Text) {
    if spots.is_empty() {
        return;
    }
    let shown = if is_verbose { spots.len() } else { spots.len().min(3) };
    text.line("not linked: any code behind the class loaders or layers that are made here. --layers can describe them");
    spots[..shown].iter().for_each(|spot| text.line(format_args!("  {} in {}", spot.from, spot.location)));
    if shown < spots.len() {
        text.line(format_args!("  and {} more, which --verbose shows", spots.len() - shown));
    }
}
