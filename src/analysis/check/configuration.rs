//! Configuration files of one name in several jars, of which a loader gives only the first.

use std::collections::BTreeMap;

use super::Context;
use super::inventory::ListedRoot;
use crate::finding::Severity::{Note, Warning};
use crate::finding::{Finding, code};
use crate::known::known;

const EXTENSIONS: [&str; 6] = [".conf", ".json", ".properties", ".xml", ".yaml", ".yml"];

pub(super) fn check(cx: &Context<'_, '_>, found: &mut Vec<Finding>) {
    let mut holders = BTreeMap::<&str, Vec<&ListedRoot<'_>>>::new();
    for listed in cx.inventory.own() {
        let at_top = listed.names.iter().filter(|name| !name.ends_with(".class") && !name.contains('/'));
        for name in at_top.filter(|name| EXTENSIONS.iter().any(|end| name.ends_with(end))) {
            holders.entry(name).or_default().push(listed);
        }
    }
    for (name, holders) in holders.into_iter().filter(|(_, holders)| holders.len() > 1) {
        found.extend(holders.into_iter().filter_map(|loser| shadowed(cx, name, loser)));
    }
}

fn shadowed(cx: &Context<'_, '_>, name: &str, loser: &ListedRoot<'_>) -> Option<Finding> {
    let winner =
        cx.jvm.find_resource(loser.loader, name).filter(|place| place.root.location() != loser.location())?;
    let is_among = |names: &[String]| names.iter().any(|known| known == name);
    (!is_among(&known().merged_by_their_readers) && winner.read(name).ok()? != loser.root.read(name).ok()?)
        .then_some(())?;
    let main = cx.simulation.main_class(cx.classes).map(|id| cx.classes.get(id).place.root.location());
    let [own_wins, own_loses] =
        [winner.root, loser.root].map(|root| root.source.as_jar().is_none() || Some(root.location()) == main);
    let severity = match (own_wins, own_loses) {
        (false, true) => Warning,
        _ if is_among(&known().configuration_files) => Note,
        _ => return None,
    };
    let (winner, location) = (cx.short(winner.root.location()), cx.short(loser.location()));
    let message = format!("the {name} in {location} is never read, since the one in {winner} comes first");
    let finding = Finding::new(code::CONFIGURATION_SHADOWED, severity, format!("{name},{location}"), message);
    let fix = format!("put {location} before {winner}, or take {name} out of {winner}");
    Some(finding.at(loser.origin).marking(&location, "").fix(fix).blaming([&*winner, &location]))
}
