//! A comparison as text: what breaks comes first.

use std::collections::BTreeMap;

use super::{Delta, Diff, LibraryChange, ModuleChange, Pair, Reported, Whereabouts};
use crate::finding::{Finding, Severity, code};
use crate::render::summary::{self, Summary};
use crate::render::text::{target_lines, write_target};
use crate::simulation::Simulation;
use crate::text::{Text, counted, some_of};

/// Without `verbose`, a section has no more items than this, and a line no more names than the next.
const MOST_ITEMS: usize = 10;
const MOST_NAMES: usize = 3;

const NEW_FINDINGS: &str = "new findings";

/// The lines of one item of a section.
type Item = Vec<String>;

impl Diff<'_> {
    /// Writes the verdict, and then a section for each kind of change.
    pub fn write(&self, verbose: bool, text: &mut Text) {
        let (most_items, most_names) =
            if verbose { (usize::MAX, usize::MAX) } else { (MOST_ITEMS, MOST_NAMES) };
        let (verdict, new) = (self.verdict(), finding_items(&self.findings.added, true, verbose));
        write_target(self.simulations.before, verbose, text);
        write_target(self.simulations.after, verbose, text);
        text.line(&verdict);
        let patches = self
            .patches
            .iter()
            .map(|patch| vec![format!("{}: {}", patch.module, some_of(&patch.changed, most_names))]);
        let (system, own): (Vec<_>, Vec<_>) = self.modules.changed.iter().partition(|change| change.system);
        let changes = |changes: Vec<&ModuleChange>| -> Vec<Item> {
            changes.into_iter().flat_map(|change| self.module_items(change, most_names)).collect()
        };
        let sections = [
            ("libraries", self.library_items()),
            (NEW_FINDINGS, new),
            ("patches whose originals have changed", patches.collect()),
            ("classes", self.class_items(most_names)),
            ("findings that are gone", finding_items(&self.findings.removed, false, verbose)),
            ("modules", [self.name_items(false, most_names), changes(own)].concat()),
            ("what the JDK grants to the application", changes(system)),
        ];
        if sections.iter().all(|(_, items)| items.is_empty()) {
            text.line("nothing changes for the application");
        }
        let folded = (self.modules.folded > 0)
            .then(|| vec![format!("{} reads, exports and opens differ", self.modules.folded)]);
        let churn = ("within the JDK", self.name_items(true, most_names).into_iter().chain(folded).collect());
        let unchecked = ("not checked", self.unchecked.iter().map(|line| vec![line.clone()]).collect());
        for (heading, items) in
            sections.into_iter().chain([churn, unchecked]).filter(|(_, items)| !items.is_empty())
        {
            text.line("");
            text.line(heading);
            let most_items = if heading == NEW_FINDINGS { usize::MAX } else { most_items };
            items.iter().take(most_items).flatten().for_each(|line| text.line(format_args!("  {line}")));
            if items.len() > most_items {
                text.line(format_args!("  --verbose lists all {}", items.len()));
            }
        }
        text.line("");
        text.line(verdict);
    }

    /// The comparison for Markdown and HTML.
    pub fn summary(&self) -> Summary {
        let added = &self.findings.added;
        let item = |cause: &Finding| {
            let follows = |one: &&Finding| {
                one.caused_by.as_ref().is_some_and(|(code, subject)| (*code, &**subject) == cause.key())
            };
            summary::Item::new(
                cause,
                &Vec::from_iter(added.iter().map(|one| &one.finding).filter(follows)),
                None,
            )
        };
        let gone = causes(&self.findings.removed).filter(|one| one.severity != Severity::Note);
        let targets =
            [self.simulations.before, self.simulations.after].map(|side| target_lines(side, false)).concat();
        let unchecked = self.unchecked.iter().map(|what| format!("not checked: {what}"));
        Summary {
            verdict: self.verdict(),
            lists: vec![(
                "Libraries that changed",
                self.library_items().iter().map(|lines| lines.join(",").replace("    ", " ")).collect(),
            )],
            items: causes(added).map(item).collect(),
            remarks: targets
                .into_iter()
                .chain(unchecked)
                .chain(gone.map(|one| format!("mended: {}", one.message)))
                .collect(),
        }
    }

    fn verdict(&self) -> String {
        let Pair { before, after } = self.simulations.map(Simulation::runtime_name);
        let starts = match (self.starts.before, self.starts.after) {
            (true, true) => "both start",
            (true, false) => "the first starts, and the second does not",
            (false, true) => "the second starts, and the first does not",
            (false, false) => "neither starts",
        };
        let runtimes =
            if before == after { format!("on {before}") } else { format!("from {before} to {after}") };
        let caveat = self.simulations.after.caveat().map(|caveat| format!(". {caveat}")).unwrap_or_default();
        format!("{runtimes}: {starts}{}{caveat}", self.news())
    }

    /// Each change with the first thing that it breaks.
    fn library_items(&self) -> Vec<Item> {
        let item = |change: &LibraryChange| {
            let broken = change.breaks.iter().map(|&at| &self.findings.added[at].finding);
            let first =
                broken.clone().find(|one| one.code != code::LIBRARY_MISMATCH).or(broken.clone().next());
            let more = broken.filter(|one| one.code != code::LIBRARY_MISMATCH).count().saturating_sub(1);
            let more = if more > 0 { format!(" (and {more} more)") } else { String::new() };
            [change.to_string()]
                .into_iter()
                .chain(first.map(|one| format!("    which breaks: {}{more}", one.message)))
                .collect()
        };
        self.libraries.iter().map(item).collect()
    }

    /// What the second launch does once it has started, if that is new.
    fn news(&self) -> String {
        let count =
            |severity| causes(&self.findings.added).filter(|finding| finding.severity == severity).count();
        let counts = [Severity::Error, Severity::Warning].map(|severity| (count(severity), severity));
        let counts = Vec::from_iter(
            counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, kind)| counted(*count, &format!("new {kind}"))),
        );
        let outcome =
            match causes(&self.findings.added).filter(|one| one.own_severity() == Severity::Error).count() {
                _ if counts.is_empty() => return String::new(),
                _ if !self.starts.after => "",
                0 => ", and the second can fail later",
                _ => ", and the second then fails",
            };
        format!("{outcome}: {}", counts.join(", "))
    }

    /// Classes that make the same move are one item. Those that are lost come first, and new ones last.
    fn class_items(&self, most_names: usize) -> Vec<Item> {
        let mut moves = BTreeMap::<_, Vec<&str>>::new();
        for change in &self.classes {
            let Pair { before, after } = &change.place;
            let in_full =
                before.as_ref().zip(after.as_ref()).is_some_and(|(old, new)| old.location == new.location);
            let [from, to] = [before, after]
                .map(|place| place.as_ref().map_or("nowhere".into(), |place| self.place(place, in_full)));
            moves.entry((after.is_some(), before.is_none(), from, to)).or_default().push(&change.name);
        }
        let item = |((_, _, from, to), names): (_, Vec<&str>)| {
            vec![
                format!("{from} -> {to}: {}", counted(names.len(), "class")),
                format!("    {}", some_of(names, most_names)),
            ]
        };
        moves.into_iter().map(item).collect()
    }

    /// The location tells most places apart; `in_full` is for those that it doesn't.
    fn place(&self, place: &Whereabouts<'_>, in_full: bool) -> String {
        let location = self.simulations.after.short(self.simulations.before.short(place.location));
        if !in_full {
            return location.into();
        }
        let overlay = place.entry.strip_prefix("META-INF/versions/").and_then(|rest| rest.split('/').next());
        let overlay = overlay.map(|release| format!(", for JDK {release}")).unwrap_or_default();
        let module = place.module.map(|name| format!(", module {name}")).unwrap_or_default();
        format!("{location} ({}{module}{overlay})", place.loader)
    }

    fn name_items(&self, of_system: bool, most_names: usize) -> Vec<Item> {
        let of_kind = |names: &[String]| -> Vec<String> {
            names.iter().filter(|name| self.modules.system.contains(*name) == of_system).cloned().collect()
        };
        let Delta { added, removed } = &self.modules.names;
        signed("", &Delta { added: of_kind(added), removed: of_kind(removed) }, most_names)
    }

    fn module_items(&self, change: &ModuleChange, most_names: usize) -> Vec<Item> {
        let (name, short) = (&change.name, |text| self.simulations.before.short(text));
        let mut items: Vec<Item> = (change.properties.iter())
            .map(|(key, values)| {
                vec![format!("{name}: {key} {} -> {}", short(&values.before), short(&values.after))]
            })
            .collect();
        // An open package is exported too, which goes without saying.
        let apart = |exports: &[String], opens: &[String]| -> Vec<String> {
            exports.iter().filter(|grant| opens.binary_search(grant).is_err()).cloned().collect()
        };
        let exports = Delta {
            added: apart(&change.exports.added, &change.opens.added),
            removed: apart(&change.exports.removed, &change.opens.removed),
        };
        for (verb, delta) in [("reads", &change.reads), ("exports", &exports), ("opens", &change.opens)] {
            items.extend(signed(&format!("{name} {verb} "), delta, most_names));
        }
        items
    }
}

fn signed(label: &str, delta: &Delta<String>, most_names: usize) -> Vec<Item> {
    let lists =
        [('-', &delta.removed), ('+', &delta.added)].into_iter().filter(|(_, names)| !names.is_empty());
    lists.map(|(sign, names)| vec![format!("{sign} {label}{}", some_of(names, most_names))]).collect()
}

/// The findings whose causes are not listed too.
fn causes(findings: &[Reported]) -> impl Iterator<Item = &Finding> {
    let keys: hashbrown::HashSet<_> = findings.iter().map(|reported| reported.finding.key()).collect();
    let all = findings.iter().map(|reported| &reported.finding);
    all.filter(move |finding| {
        finding.caused_by.as_ref().is_none_or(|(code, subject)| !keys.contains(&(*code, &**subject)))
    })
}

/// Without `verbose`, effects are left out and notes are a count.
fn finding_items(findings: &[Reported], with_fixes: bool, verbose: bool) -> Vec<Item> {
    let item = |finding: &Finding| {
        let mut lines = vec![format!("{}[{}]: {}", finding.severity, finding.code, finding.message)];
        lines.extend(finding.notes.iter().filter(|_| verbose).map(|note| format!("    {note}")));
        lines.extend(finding.place.iter().filter(|_| with_fixes).map(|place| format!("    at {place}")));
        lines.extend((with_fixes && !finding.fix.is_empty()).then(|| format!("    fix: {}", finding.fix)));
        lines
    };
    if verbose {
        return findings.iter().map(|reported| item(&reported.finding)).collect();
    }
    let (notes, loud): (Vec<_>, Vec<_>) =
        causes(findings).partition(|finding| finding.severity == Severity::Note);
    let count =
        (!notes.is_empty()).then(|| vec![format!("{}, which --verbose lists", counted(notes.len(), "note"))]);
    loud.into_iter().map(item).chain(count).collect()
}
