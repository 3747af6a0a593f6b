//! The modules that come and go, and the reads, exports and opens that bear on the application.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Delta, Pair};
use crate::query::resolve::{ModuleRow, Resolution};
use crate::simulation::Simulation;

/// The change in the module graph. A module of another layer than the boot layer is named `LAYER/MODULE`.
#[derive(Clone, Debug, Serialize)]
pub struct Modules {
    /// The names that only one launch resolves.
    #[serde(flatten)]
    pub names: Delta<String>,
    /// Those of them that are the runtime's own.
    pub system: BTreeSet<String>,
    /// The modules that both resolve, and that differ for the application; its own first.
    pub changed: Vec<ModuleChange>,
    /// How many reads, exports and opens differ within the runtime, and are not listed.
    pub folded: usize,
}

/// How a module differs.
#[derive(Clone, Debug, Serialize)]
pub struct ModuleChange {
    /// Its name.
    pub name: String,
    /// Whether it is the runtime's own in both launches.
    pub system: bool,
    /// Its `version`, `location` and `loader`, where they differ and it is not the runtime's.
    #[serde(flatten)]
    pub properties: BTreeMap<&'static str, Pair<String>>,
    /// Modules, and `ALL-UNNAMED`.
    pub reads: Delta<String>,
    /// Each as `PACKAGE=TARGET`, where the target `*` is everyone.
    pub exports: Delta<String>,
    /// Likewise.
    pub opens: Delta<String>,
}

pub fn compare(simulations: Pair<&Simulation>, counterparts: &super::Counterparts) -> Modules {
    let Pair { before, after } = simulations.map(|simulation| {
        let key = |row: &ModuleRow<'_>| match row.layer {
            "boot" => row.name.to_owned(),
            layer => format!("{layer}/{}", row.name),
        };
        Resolution::of(simulation).modules.into_iter().map(|row| (key(&row), row)).collect::<BTreeMap<_, _>>()
    });
    let names = Delta::of(
        Pair { before: &before, after: &after }.map(|rows| rows.keys().cloned().collect::<BTreeSet<_>>()),
    );
    let system: BTreeSet<&str> =
        before.values().chain(after.values()).filter(|row| row.system).map(|row| row.name).collect();
    let transient: BTreeSet<String> = names
        .added
        .iter()
        .chain(&names.removed)
        .filter(|name| system.contains(name.as_str()))
        .cloned()
        .collect();
    let (mut changed, mut folded) = (Vec::new(), 0);
    for (name, before, after) in before.iter().filter_map(|(name, row)| Some((name, row, after.get(name)?))) {
        let (rows, is_system) = (Pair { before, after }, before.system && after.system);
        let mut relevant = |all: Pair<BTreeSet<String>>| {
            let mut delta = Delta::of(all);
            for list in [&mut delta.added, &mut delta.removed] {
                let is_churn = |item: &mut String| {
                    let party = item.rsplit('=').next().unwrap_or_default();
                    transient.contains(party) || (is_system && (party == "*" || system.contains(party)))
                };
                folded += list.extract_if(.., is_churn).count();
            }
            delta
        };
        let reads = relevant(rows.map(|row| row.reads.iter().map(|&name| name.into()).collect()));
        let opens = relevant(rows.map(|row| grants(&row.opens)));
        let exports = relevant(rows.map(|row| grants(&row.exports)));
        let properties = [
            ("version", rows.map(|row| row.version.unwrap_or("none"))),
            ("location", rows.map(|row| row.location)),
            ("loader", rows.map(|row| row.loader)),
        ];
        let has_stayed = counterparts
            .are_alike(simulations.before.short(before.location), simulations.after.short(after.location));
        let differing = properties.into_iter().filter(|(key, values)| {
            !is_system && values.before != values.after && !(has_stayed && *key == "location")
        });
        let properties: BTreeMap<_, _> =
            differing.map(|(key, values)| (key, values.map(String::from))).collect();
        if !(properties.is_empty() && reads.is_empty() && exports.is_empty() && opens.is_empty()) {
            changed.push(ModuleChange {
                name: name.clone(),
                system: is_system,
                properties,
                reads,
                exports,
                opens,
            });
        }
    }
    changed.sort_by_key(|change| change.system);
    Modules { names, system: transient, changed, folded }
}

fn grants(targets: &BTreeMap<&str, Vec<&str>>) -> BTreeSet<String> {
    let pairs =
        targets.iter().flat_map(|(package, targets)| targets.iter().map(move |target| (package, target)));
    pairs.map(|(package, target)| format!("{package}={target}")).collect()
}
