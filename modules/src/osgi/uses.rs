//! `uses` constraints (OSGi Core, 3.7.6): a bundle must see one copy of a package, however it meets it.
//!
//! Where the best exports break that, others are tried. A bundle for which none will do does not resolve.

use std::collections::{BTreeSet, VecDeque};
use std::sync::PoisonError;

use hashbrown::{HashMap, HashSet};

use super::resolver::{Unresolvable, Wiring};

/// The search is exponential, in real frameworks too.
const MOST_WIRINGS_TRIED: usize = 400;

/// A bundle, a package, and the bundle that it gets the package from.
pub(super) type Wire = (usize, String, usize);

struct Conflict {
    /// The wires that take part, in the order in which a resolver gives them up.
    wires: Vec<Wire>,
    reason: String,
}

impl Wiring {
    /// Wires each import. Gives the first bundle that no wiring suits.
    pub(super) fn make_consistent(&mut self) -> Option<(usize, Unresolvable)> {
        self.undecided.clear();
        self.wire_all();
        let contested: Vec<String> = self.contested_packages();
        self.dynamic_verdicts = (!contested.is_empty()).then(Default::default);
        let sees_one = |&bundle: &usize| {
            contested.iter().any(|package| {
                self.imports_of(bundle, package).next().is_some() || !self.sources(bundle, package).is_empty()
            })
        };
        let concerned = (1..self.bundles.len()).filter(|&bundle| self.is_resolved(bundle)).filter(sees_one);
        let mut settled = Vec::new();
        for bundle in concerned.filter(|&bundle| self.bundles[bundle].host.is_none()).collect::<Vec<_>>() {
            settled.push(bundle);
            let Some(first) = self.conflict(bundle, &contested) else { continue };
            let is_clear = !first.wires.iter().any(|(user, package, _)| self.is_split(*user, package));
            match self.search(&settled, &contested) {
                Some(true) => self.undecided.extend((!is_clear).then_some(bundle)),
                Some(false) if is_clear => {
                    return Some((self.culprit(bundle, &first), Unresolvable::in_conflict(first.reason)));
                }
                _ => self.undecided.extend(settled.pop()),
            }
        }
        None
    }

    /// Whether a bundle gets a package in several ways, of which frameworks weigh only some.
    fn is_split(&self, bundle: usize, package: &str) -> bool {
        self.sources(bundle, package).len() > 1
            || self.wire(bundle, package).is_some()
                && self.all_required(bundle).iter().any(|&other| self.exports(other, package))
    }

    /// A fragment that brings the conflict is left out, and its host resolves without it.
    fn culprit(&self, host: usize, conflict: &Conflict) -> usize {
        let declares = |part: usize, package: &str| {
            let headers = &self.bundles[part];
            headers.imports.iter().any(|import| import.name() == package)
                || headers.exports.iter().any(|export| export.clause.path == package)
                || headers
                    .required_bundles
                    .iter()
                    .any(|need| self.required(need).is_some_and(|other| self.exports(other, package)))
        };
        let own =
            conflict.wires.iter().filter(|(user, package, _)| *user == host && !declares(host, package));
        let mut fragments = self.fragments[host].iter().copied();
        fragments.find(|&fragment| own.clone().any(|wire| declares(fragment, &wire.1))).unwrap_or(host)
    }

    /// Whether a dynamic import from `exporter` leaves the bundle with one copy of each package.
    pub(super) fn allows(&self, bundle: usize, package: &str, exporter: usize) -> bool {
        let is_sound = || self.clash(bundle, Some((package, exporter))).is_none();
        let Some(verdicts) = &self.dynamic_verdicts else { return true };
        let mut verdicts = verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        *verdicts.entry((bundle, package.into(), exporter)).or_insert_with(is_sound)
    }

    /// Whether giving up some wires suits all these bundles, unless that takes too long to tell.
    fn search(&mut self, bundles: &[usize], contested: &[String]) -> Option<bool> {
        let before = self.given_up.clone();
        let (mut pending, mut seen) = (VecDeque::from([before.clone()]), HashSet::<BTreeSet<Wire>>::new());
        while let Some(given_up) = pending.pop_front_if(|_| seen.len() < MOST_WIRINGS_TRIED) {
            if !seen.insert(given_up.clone()) || !self.give_up(given_up.clone()) {
                continue;
            }
            let Some(conflict) = bundles.iter().rev().find_map(|&bundle| self.conflict(bundle, contested))
            else {
                return Some(true);
            };
            let imports = conflict.wires.into_iter().filter_map(|(user, package, _)| {
                self.wire(user, &package).map(|exporter| (user, package, exporter))
            });
            pending.extend(imports.map(|wire| &given_up | &BTreeSet::from([wire])));
        }
        self.give_up(before);
        pending.is_empty().then_some(false)
    }

    fn conflict(&self, bundle: usize, contested: &[String]) -> Option<Conflict> {
        contested
            .iter()
            .find_map(|package| self.withdrawal(bundle, package))
            .or_else(|| self.clash(bundle, None))
    }

    /// An import whose only exporters have taken the package from elsewhere.
    fn withdrawal(&self, bundle: usize, package: &str) -> Option<Conflict> {
        let import = self.imports_of(bundle, package).find(|import| !import.is_optional())?;
        let first =
            self.exporters(package, import).next().filter(|_| self.wire(bundle, package).is_none())?;
        let wire_of = |exporter| Some((exporter, package.into(), self.wire(exporter, package)?));
        let reason = format!(
            "it imports {import}, and {} withdraws that export, since it imports the package from another bundle",
            self.title(first)
        );
        Some(Conflict { wires: self.exporters(package, import).filter_map(wire_of).collect(), reason })
    }

    /// Follows `uses` from each package that the bundle gets from another.
    fn clash(&self, bundle: usize, dynamic: Option<(&str, usize)>) -> Option<Conflict> {
        let wires_of = |user: usize, package, through: usize| {
            self.sources(through, package).into_iter().map(move |source| (user, package, source))
        };
        let imported =
            self.parts(bundle).flat_map(|part| &part.imports).map(|import| (import.name(), bundle));
        let required = self.all_required(bundle).into_iter().flat_map(|other| {
            self.parts(other).flat_map(|part| &part.exports).map(move |export| (&*export.clause.path, other))
        });
        let starts = imported.chain(required).chain(dynamic);
        let starts = starts.flat_map(|(package, through)| wires_of(bundle, package, through));
        let mut pending = VecDeque::from_iter(starts.map(|wire| (wire, None)));
        let mut way_to = HashMap::new();
        while let Some(step @ ((user, package, source), before)) = pending.pop_front() {
            let through =
                dynamic.filter(|(wanted, _)| *wanted == package).map_or(bundle, |(_, exporter)| exporter);
            let (own, theirs) = (self.sources(through, package), self.sources(user, package));
            if before.is_some() && !own.is_subset(&theirs) && !theirs.is_subset(&own) {
                let steps = std::iter::successors(Some(&step), |(_, before)| way_to.get(before.as_ref()?));
                let chain = steps.map(|&((user, package, source), _)| (user, package.into(), source));
                return Some(self.in_words(chain.collect(), (bundle, package.into(), *own.first()?)));
            }
            if source != bundle && way_to.try_insert((package, source), step).is_ok() {
                let exports = self.parts(source).flat_map(|part| &part.exports);
                let same = exports.filter(|export| export.clause.path == package);
                let next = same
                    .flat_map(|export| export.clause.listed("uses"))
                    .flat_map(|used| wires_of(source, used, source));
                pending.extend(next.map(|wire| (wire, Some((package, source)))));
            }
        }
        None
    }

    /// `chain` leads from the second copy back to the bundle.
    fn in_words(&self, mut chain: Vec<Wire>, own: Wire) -> Conflict {
        let step = |(_, package, source): &Wire| format!("{package} from {}", self.title(*source));
        let first = if own.0 == own.2 { "its own".into() } else { format!("that of {}", self.title(own.2)) };
        let reason = format!(
            "it would see two copies of {}: {first}, and that of {}, since it gets {}",
            own.1,
            self.title(chain[0].2),
            Vec::from_iter(chain.iter().rev().map(step)).join(", which uses ")
        );
        chain.push(own);
        Conflict { wires: chain, reason }
    }

    fn title(&self, bundle: usize) -> String {
        format!("{} {}", self.bundles[bundle].name(), self.bundles[bundle].version)
    }

    /// Those that it requires, and those that they export again.
    fn all_required(&self, bundle: usize) -> Vec<usize> {
        let mut all = Vec::from_iter(self.required_by(bundle, false));
        let mut next = 0;
        while let Some(&required) = all.get(next) {
            let more = Vec::from_iter(self.required_by(required, true).filter(|other| !all.contains(other)));
            all.extend(more);
            next += 1;
        }
        all
    }

    /// The bundles whose copy of an exported package it sees. There are several for a split package.
    fn sources(&self, bundle: usize, package: &str) -> BTreeSet<usize> {
        let (mut pending, mut seen, mut sources) = (vec![bundle], HashSet::new(), BTreeSet::new());
        while let Some(next) = pending.pop() {
            let holder = self.wire(next, package).unwrap_or(next);
            if seen.insert(holder) {
                sources.extend(self.exports(holder, package).then_some(holder));
                pending.extend(
                    self.all_required(holder).into_iter().filter(|&other| self.exports(other, package)),
                );
            }
        }
        sources
    }
}
