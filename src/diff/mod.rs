//! What changes between two launches, or one launch on two runtimes.
//!
//! Only what bears on the application is listed. What the JDK changes within itself is counted.

mod classes;
mod findings;
mod libraries;
mod modules;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::analysis::check;
use crate::analysis::link::{Options, UnknownEntry};
use crate::finding::Severity;
use crate::finding::policy::Policy;
use crate::query::RuntimeInfo;
use crate::simulation::{Simulation, WorkedOut};
pub use classes::{ClassChange, Whereabouts};
pub use findings::Reported;
use libraries::Counterparts;
pub use libraries::{LibraryChange, LibraryJar};
pub use modules::{ModuleChange, Modules};

/// The answer of `diff`. It serialises to its JSON.
#[derive(Serialize)]
pub struct Diff<'s> {
    /// The runtime of each launch.
    pub runtime: Pair<RuntimeInfo>,
    /// Whether each starts, or boots if it has no main class.
    pub starts: Pair<bool>,
    /// How the launch of each came about, if it is an artifact's.
    pub target: Pair<Option<WorkedOut>>,
    /// The libraries that come, go or change. One that only moved or was renamed is none.
    pub libraries: Vec<LibraryChange>,
    /// The findings of `check` and `link` that come and go, worst first.
    pub findings: Delta<Reported>,
    /// The classes that the application has or uses, and that come from elsewhere or from nowhere.
    pub classes: Vec<ClassChange<'s>>,
    /// The patches whose originals differ.
    pub patches: Vec<PatchChange>,
    /// The modules that come and go, and those that change.
    pub modules: Modules,
    /// What could not be compared in full.
    pub unchecked: Vec<String>,
    #[serde(skip)]
    simulations: Pair<&'s Simulation>,
}

/// Something of the first launch, and the same of the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pair<T> {
    /// Of the first.
    pub before: T,
    /// Of the second.
    pub after: T,
}

/// What only one of the launches has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Delta<T> {
    /// Only the second.
    pub added: Vec<T>,
    /// Only the first.
    pub removed: Vec<T>,
}

/// A module whose patches replace entries that are not the same in both launches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PatchChange {
    /// The patched module.
    pub module: String,
    /// The replaced entries that have changed.
    pub changed: Vec<String>,
}

impl<'s> Diff<'s> {
    /// Compares two launches. `entries` are further starting points, as for [`link`](crate::analysis::linkage::link).
    pub fn of(
        before: &'s Simulation,
        after: &'s Simulation,
        entries: &[String],
    ) -> Result<Self, UnknownEntry> {
        Self::with(before, after, Options { entries, ..Options::default() })
    }

    /// The same, with all the options of linking.
    pub fn with(
        before: &'s Simulation,
        after: &'s Simulation,
        options: Options<'_>,
    ) -> Result<Self, UnknownEntry> {
        Self::under(before, after, options, &Policy::default())
    }

    /// The same, where a policy says which of the new findings count.
    pub fn under(
        before: &'s Simulation,
        after: &'s Simulation,
        options: Options<'_>,
        policy: &Policy,
    ) -> Result<Self, UnknownEntry> {
        let simulations = Pair { before, after };
        let counterparts = Counterparts::of(simulations);
        let described = [before, after].into_iter().filter(|side| side.setup.runtime.home.is_none());
        let mut unchecked: Vec<String> = described
            .map(|side| {
                let members = if side.setup.runtime.has_members() {
                    ""
                } else {
                    ", and uses of its fields and methods"
                };
                format!("what patches replace in {}{members}", side.runtime_name())
            })
            .collect();
        unchecked.dedup();
        let findings = findings::compare(simulations, options, policy, &counterparts, &mut unchecked)?;
        Ok(Self {
            runtime: simulations.map(RuntimeInfo::of),
            starts: simulations.map(Simulation::runs),
            target: simulations.map(Simulation::worked_out),
            libraries: counterparts.changes(&findings.added),
            findings,
            classes: classes::compare(simulations, &counterparts),
            patches: changed_patches(simulations),
            modules: modules::compare(simulations, &counterparts),
            unchecked,
            simulations,
        })
    }

    /// The new findings as a SARIF log.
    pub fn to_sarif(&self) -> serde_json::Value {
        let added = self.findings.added.iter().map(|added| (self.simulations.after, &added.finding));
        crate::render::sarif::sarif(Some(self.simulations.after), added.collect(), self.starts.after)
    }

    /// Whether the second launch has no error that the first lacks.
    pub fn is_sound(&self) -> bool {
        self.findings.added.iter().all(|added| added.finding.severity != Severity::Error)
    }
}

fn changed_patches(simulations: Pair<&Simulation>) -> Vec<PatchChange> {
    let Pair { before, after } = simulations.map(check::originals);
    let change = |(module, old): (String, BTreeMap<String, String>)| {
        let new = after.get(&module)?;
        let patches =
            &simulations.after.jvm().boot_layer().configuration.find_own(&module)?.reference.patches;
        let differs = |(entry, digest): &(String, String)| {
            new.get(entry) != Some(digest) && patches.iter().any(|patch| patch.root.find(entry).is_some())
        };
        let changed: Vec<String> = old.into_iter().filter(differs).map(|(entry, _)| entry).collect();
        (!changed.is_empty()).then_some(PatchChange { module, changed })
    };
    before.into_iter().filter_map(change).collect()
}

impl<T> Pair<T> {
    fn map<R>(self, mut function: impl FnMut(T) -> R) -> Pair<R> {
        Pair { before: function(self.before), after: function(self.after) }
    }
}

impl<T: Ord + Clone> Delta<T> {
    fn of(Pair { before, after }: Pair<BTreeSet<T>>) -> Self {
        Self {
            added: after.difference(&before).cloned().collect(),
            removed: before.difference(&after).cloned().collect(),
        }
    }
}

impl<T> Delta<T> {
    /// Whether nothing comes or goes.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}
