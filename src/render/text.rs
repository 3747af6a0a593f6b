//! Findings as text, in the manner of rustc.

use std::fmt::Write;

use super::diagnostic::{LONGEST_SNIPPET, Painter};
use super::shell::quoted;
use super::summary::{Item, Summary};
use crate::analysis::check::PatchAudit;
use crate::analysis::link::BlindSpot;
use crate::finding::{Finding, Severity, code};
use crate::fix::{Change, Fixed};
use crate::launch::Input;
use crate::simulation::{Simulation, WorkedOut};
use crate::text::{Text, counted, printable, some_of, without_root};
use crate::verdict::{Extent, Report};

/// Without `verbose`, a library of the wrong version is shown with no more of its effects.
const MOST_EFFECTS: usize = 8;
/// Of a longer chain of calls, these many of the last calls and of the first ones are shown.
const ENDS_OF_A_CHAIN: (usize, usize) = (4, 2);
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
    /// A line for each note, in place of their count.
    pub lists_notes: bool,
    /// The columns to which lines are wrapped. A command line is never wrapped.
    pub width: Option<usize>,
}

impl Report<'_> {
    /// The verdict, the findings, the fixed command line, and the verdict again.
    pub fn to_text(&self, options: TextOptions) -> String {
        let painter = Painter { colour: options.colour, width: options.width };
        let (mut before, mut after, mut text) = (Text::default(), Text::default(), String::new());
        match &self.extent {
            Extent::Checked { patches } => {
                write_patches(self.simulation, patches, options.verbose, &mut before)
            }
            Extent::Linked { classes, jdk_modules, blind_spots } if *classes > 0 => {
                after.line(format_args!("{} linked", counted(*classes, "class")));
                write_blind_spots(blind_spots, options.verbose, &mut after);
                if !jdk_modules.is_empty() {
                    after.line(format_args!("JDK modules needed: {}", jdk_modules.join(", ")));
                }
            }
            Extent::Linked { .. } | Extent::Explained { .. } => {}
        }
        before.as_str().lines().for_each(|line| painter.line(line, &mut text));
        if options.verbose {
            self.write_options(&mut text);
        }
        // All that `explain` says is its answer.
        let shows_all = options.verbose || matches!(self.extent, Extent::Explained { .. });
        for group in self.groups().filter(|group| options.verbose || !is_allowed(group)) {
            if shows_all || severity_of(group) != Severity::Note {
                self.write_group(group, painter, options.verbose, &mut text);
            } else if options.lists_notes {
                painter.headline(Severity::Note, &group[0], &mut text);
            }
        }
        if !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        self.fixed.iter().for_each(|fixed| write_fixed(fixed, options, &mut text));
        let launch = &self.simulation.launch;
        let unchecked = Vec::from_iter(
            launch.unchecked.iter().filter_map(|&origin| Some(launch.setting(origin)?.shown())),
        );
        if !unchecked.is_empty() {
            after.line(format_args!("not judged: {}", unchecked.join(" ")));
        }
        after.as_str().lines().for_each(|line| painter.line(line, &mut text));
        let mut verdict = String::new();
        painter.line(&self.verdict(shows_all || options.lists_notes), &mut verdict);
        let mut start = Text::default();
        write_target(self.simulation, options.verbose, &mut start);
        let start = start.as_str();
        if text.is_empty() {
            format!("{start}{verdict}")
        } else {
            format!("{start}{verdict}\n{}\n\n{verdict}", text.trim_end())
        }
    }

    /// The report for Markdown and HTML.
    pub fn summary(&self) -> Summary {
        let item = |group: &[Finding]| {
            let setting =
                self.simulation.launch.setting(group[0].origin).filter(|one| one.input != Input::Default);
            Item::new(
                &group[0],
                &Vec::from_iter(&group[1..]),
                setting.map(|one| format!("{}: {}", one.place(), one.flag())),
            )
        };
        let mut remarks = Text::default();
        if let Extent::Linked { classes, blind_spots, .. } = &self.extent {
            remarks.line(format_args!("{} linked", counted(*classes, "class")));
            write_blind_spots(blind_spots, true, &mut remarks);
        }
        let mut fix = String::new();
        self.fixed.iter().for_each(|fixed| write_fixed(fixed, TextOptions::default(), &mut fix));
        Summary {
            verdict: self.verdict(true),
            lists: vec![("Launch", target_lines(self.simulation, false))],
            items: self.groups().filter(|group| !is_allowed(group)).map(item).collect(),
            remarks: fix.lines().chain(remarks.as_str().lines()).map(String::from).collect(),
        }
    }

    /// Each cause with what follows from it.
    fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|_, next| next.caused_by.is_some())
    }

    fn write_group(&self, group: &[Finding], painter: Painter, verbose: bool, text: &mut String) {
        let (finding, effects) = (&group[0], &group[1..]);
        let most =
            if verbose || finding.code != code::LIBRARY_MISMATCH { effects.len() } else { MOST_EFFECTS };
        let notes = finding.notes.iter().map(|note| ("note", note.clone()));
        let place = finding.place.iter().map(|place| ("at", place.clone()));
        let notes = notes.chain(place).chain(callers(finding, verbose).into_iter().map(|line| ("", line)));
        let shown =
            effects.iter().take(most).map(|effect| ("so", format!("{} [{}]", effect.message, effect.code)));
        let more =
            (effects.len() > most).then(|| ("so", format!("--verbose lists all {} effects", effects.len())));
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

    /// One sentence: how far the launch gets, what that rests on, and the counts.
    pub(crate) fn verdict(&self, lists_notes: bool) -> String {
        let (simulation, launch) = (self.simulation, &self.simulation.launch);
        let count = |severity| {
            self.groups().filter(|group| !is_allowed(group) && severity_of(group) == severity).count()
        };
        let kinds =
            [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (count(severity), severity));
        let of_kind = |&(count, kind): &(usize, Severity)| {
            let hint = if kind == Severity::Note && !lists_notes { " (see --notes)" } else { "" };
            (count > 0).then(|| counted(count, &kind.to_string()) + hint)
        };
        let mut counts = Vec::from_iter(kinds.iter().filter_map(of_kind));
        let allowed = self.groups().filter(|group| is_allowed(group)).count();
        counts.extend((allowed > 0).then(|| format!("{allowed} allowed")));
        let counts = if counts.is_empty() { "nothing to report".into() } else { counts.join(", ") };
        let start = match (self.starts, launch.has_purpose() || !simulation.boots()) {
            (true, _) if simulation.start_is_in_doubt() => "may start",
            (true, _) => "starts",
            (false, true) => "does not start",
            (false, false) if simulation.layers.container_api.is_some() => "is a web application",
            (false, false) => "boots, with no main class,",
        };
        let worst = self.findings.iter().map(Finding::own_severity).min().unwrap_or(Severity::Note);
        let (later, limit) = match (&self.extent, worst) {
            _ if !self.starts => ("", ""),
            (Extent::Checked { .. }, Severity::Error) if simulation.layers.spring_boot.is_some() => {
                (", and Spring Boot's launcher then fails", "")
            }
            (Extent::Checked { .. }, _) => {
                ("", ". Only the start was checked; `bootlayer link` checks the code")
            }
            (Extent::Explained { reproduced: true }, _) => (", and then throws that error", ""),
            (Extent::Explained { .. }, _) => ("", ""),
            (Extent::Linked { .. }, Severity::Error) => (", and then fails", ""),
            (Extent::Linked { .. }, Severity::Warning) => (", and can fail later", ""),
            (Extent::Linked { .. }, Severity::Note) => (", and no call that was followed fails to link", ""),
        };
        let caveat = simulation.caveat().map(|caveat| format!(". {caveat}")).unwrap_or_default();
        format!("{start} on {}{later}: {counts}{limit}{caveat}", simulation.runtime_name())
    }
}

/// The command line that was worked out for an artifact, and what was assumed.
pub fn target_lines(simulation: &Simulation, in_full: bool) -> Vec<String> {
    let Some(WorkedOut { path, args, assumptions }) = simulation.worked_out() else { return Vec::new() };
    let shown = |word: &String| match word.floor_char_boundary(LONGEST_SNIPPET) {
        end if end < word.len() && !in_full => format!(" {}...", quoted(&word[..end])),
        _ => format!(" {}", quoted(word)),
    };
    let line = if args.is_empty() {
        "in a container".into()
    } else {
        format!("as java{}", args.iter().map(shown).collect::<String>())
    };
    [format!("{path} runs {line}")]
        .into_iter()
        .chain(assumptions.iter().map(|one| format!("assumed: {one}")))
        .collect()
}

/// The same at the start of a text.
pub fn write_target(simulation: &Simulation, in_full: bool, text: &mut Text) {
    let lines = target_lines(simulation, in_full);
    lines
        .iter()
        .enumerate()
        .for_each(|(at, line)| text.line(format_args!("{}{line}", if at == 0 { "" } else { "  " })));
    if !lines.is_empty() {
        text.line("");
    }
}

fn is_allowed(group: &[Finding]) -> bool {
    group[0].is_allowed && severity_of(group) == Severity::Note
}

/// The calls that lead to a finding's place, the nearest first, as in a stack trace.
fn callers(finding: &Finding, verbose: bool) -> Vec<String> {
    let mut lines =
        Vec::from_iter(finding.chain.iter().rev().skip(1).map(|caller| format!("called from {caller}")));
    let (nearest, first) = ENDS_OF_A_CHAIN;
    if !verbose && lines.len() > nearest + first + 1 {
        let between = nearest..lines.len() - first;
        lines.splice(between.clone(), [format!("({} between)", counted(between.len(), "call"))]);
    }
    lines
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
    if fixed.changes.is_empty() {
        return text
            .push_str("the fixed command line changes a hidden value, so only --print-args prints it\n");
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
    text.line("not linked: the code behind the loaders that are made here, unless --layers describes them");
    spots[..shown]
        .iter()
        .for_each(|spot| text.line(format_args!("  {} in {}", spot.from, without_root(&spot.location))));
    if shown < spots.len() {
        text.line(format_args!("  --verbose lists all {} places", spots.len()));
    }
}
