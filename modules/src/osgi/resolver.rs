//! Which bundles resolve, and who provides what to whom, when all are resolved at once.
//!
//! Every bundle is taken to resolve until a need of its own can't be met. Among the exports that suit
//! an import, the system bundle's wins, then the highest version, then the bundle installed first.
//! A bundle that imports a package from another withdraws its own export of it (OSGi Core, 3.6.6).

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Mutex;

use hashbrown::HashMap;

use super::bundle::{Export, Headers, Need};
use super::system::SYSTEM_BUNDLE;
use super::uses::Wire;

/// The index of the system bundle.
pub(super) const SYSTEM: usize = 0;

/// An export, as a bundle or the host of a fragment offers it.
#[derive(Clone, Debug)]
pub(super) struct Offer {
    pub provider: usize,
    /// The bundle or fragment that declares it, and its position there.
    declared: (usize, usize),
}

/// The bundles of a framework, by index, and how they are connected.
#[derive(Debug, Default)]
pub(super) struct Wiring {
    pub bundles: Vec<Headers>,
    /// Why each bundle does not resolve.
    pub failures: Vec<Option<Unresolvable>>,
    /// The fragments that are attached to each bundle, in the order of installation.
    pub fragments: Vec<Vec<usize>>,
    /// The wires that a `uses` constraint rules out.
    pub given_up: BTreeSet<Wire>,
    /// The bundles whose `uses` constraints concern a split package, or leave too many wirings to try.
    pub undecided: Vec<usize>,
    /// Whether `uses` constraints allow each dynamic import that was asked for. None where they can't forbid one.
    pub dynamic_verdicts: Option<Mutex<HashMap<Wire, bool>>>,
    /// By package, each bundle that imports it, with its exporter. That may be the bundle itself.
    wires: HashMap<String, HashMap<usize, Option<usize>>>,
    /// By package, the best first.
    offers: HashMap<String, Vec<Offer>>,
    /// By symbolic name, the best first.
    named: HashMap<String, Vec<usize>>,
}

/// Why a bundle does not resolve.
#[derive(Clone, Debug)]
pub struct Unresolvable {
    /// In words.
    pub reason: String,
    /// An unresolved bundle that would have met the need, as an index among the framework's bundles.
    pub waits_for: Option<usize>,
    /// Whether each need can be met, but not all at once.
    pub is_conflict: bool,
}

impl Unresolvable {
    fn because(reason: String) -> Self {
        Self { reason, waits_for: None, is_conflict: false }
    }

    pub(super) fn in_conflict(reason: String) -> Self {
        Self { is_conflict: true, ..Self::because(reason) }
    }
}

impl Wiring {
    pub fn resolve(bundles: Vec<Headers>) -> Self {
        let mut named: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, bundle) in bundles.iter().enumerate() {
            named.entry_ref(bundle.name()).or_default().push(index);
        }
        named.insert(SYSTEM_BUNDLE.into(), vec![SYSTEM]);
        named.values_mut().for_each(|all| all.sort_by_key(|&index| Reverse(&bundles[index].version)));
        let failures = vec![None; bundles.len()];
        let mut wiring = Self { bundles, failures, named, ..Self::default() };
        wiring.choose_singletons();
        // Sweeps alternate in direction, so that a chain of failures is soon followed to its end.
        let mut order: Vec<usize> = (1..wiring.bundles.len()).collect();
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            wiring.attach_fragments();
            wiring.gather_offers();
            for &index in &order {
                if wiring.is_resolved(index) {
                    wiring.failures[index] = wiring.unmet_need(index);
                    is_settled &= wiring.is_resolved(index);
                }
            }
            order.reverse();
            if let Some((bundle, failure)) = is_settled.then(|| wiring.make_consistent()).flatten() {
                (wiring.failures[bundle], is_settled) = (Some(failure), false);
            }
        }
        wiring
    }

    pub fn is_resolved(&self, bundle: usize) -> bool {
        self.failures[bundle].is_none()
    }

    /// The headers of a bundle, and then those of its fragments.
    pub fn parts(&self, bundle: usize) -> impl Iterator<Item = &Headers> {
        [bundle].into_iter().chain(self.fragments[bundle].iter().copied()).map(|part| &self.bundles[part])
    }

    /// The exports of a package, the best first.
    pub fn offers(&self, package: &str) -> &[Offer] {
        self.offers.get(package).map_or(&[], Vec::as_slice)
    }

    /// The bundles whose export suits an import, the best first.
    pub fn exporters(&self, package: &str, import: &Need) -> impl Iterator<Item = usize> {
        self.offers(package).iter().filter(|offer| self.suits(import, offer)).map(|offer| offer.provider)
    }

    pub fn imports_of(&self, bundle: usize, package: &str) -> impl Iterator<Item = &Need> {
        self.parts(bundle).flat_map(|part| &part.imports).filter(move |import| import.name() == package)
    }

    /// The bundle that an import is wired to.
    pub fn wire(&self, bundle: usize, package: &str) -> Option<usize> {
        *self.wires.get(package)?.get(&bundle)?
    }

    /// Those that several bundles export.
    pub fn contested_packages(&self) -> Vec<String> {
        let is_contested = |offers: &[Offer]| offers.iter().any(|one| one.provider != offers[0].provider);
        let contested = self.offers.iter().filter(|(_, offers)| is_contested(offers));
        BTreeSet::from_iter(contested.map(|(package, _)| package.clone())).into_iter().collect()
    }

    pub fn wire_all(&mut self) {
        let mut wires = HashMap::<String, HashMap<usize, Option<usize>>>::new();
        let hosts =
            (0..self.bundles.len()).filter(|&one| self.is_resolved(one) && self.bundles[one].host.is_none());
        for bundle in hosts {
            for import in self.parts(bundle).flat_map(|part| &part.imports) {
                wires.entry_ref(import.name()).or_default().insert(bundle, None);
            }
        }
        self.given_up.clear();
        wires.iter_mut().for_each(|(package, wires)| self.choose(package, wires));
        self.wires = wires;
    }

    /// Wires anew without these wires. False if that leaves an import with nothing to choose from.
    pub fn give_up(&mut self, wires: BTreeSet<Wire>) -> bool {
        let changed = BTreeSet::from_iter((&wires ^ &self.given_up).into_iter().map(|wire| wire.1));
        self.given_up = wires;
        for package in changed {
            let mut wires = self.wires.remove(&package).unwrap_or_default();
            self.choose(&package, &mut wires);
            self.wires.insert(package, wires);
        }
        self.given_up.iter().all(|(bundle, package, _)| {
            self.imports_of(*bundle, package).all(Need::is_optional)
                || self.candidates(*bundle, package).next().is_some()
        })
    }

    /// Exporters choose first, the best of them first, since their choice may withdraw an export.
    fn choose(&self, package: &str, wires: &mut HashMap<usize, Option<usize>>) {
        wires.values_mut().for_each(|exporter| *exporter = None);
        let exporters = Vec::from_iter(self.offers(package).iter().map(|offer| offer.provider));
        let exporting = exporters.iter().filter(|bundle| wires.contains_key(*bundle));
        for bundle in Vec::from_iter(exporting.clone().chain(exporting).chain(wires.keys()).copied()) {
            let stands = |&other: &usize| {
                other == bundle || wires.get(&other).copied().flatten().is_none_or(|from| from == other)
            };
            let exporter = self.candidates(bundle, package).find(stands);
            wires.insert(bundle, exporter);
        }
    }

    /// The exporters that suit the imports of a host and of all its fragments, if any do.
    fn candidates(&self, bundle: usize, package: &str) -> impl Iterator<Item = usize> {
        let met =
            self.imports_of(bundle, package).filter(|one| self.exporters(package, one).next().is_some());
        let mut imports = Vec::from_iter(met);
        let suits_all = move |imports: &[&Need], offer| imports.iter().all(|one| self.suits(one, offer));
        if !self.offers(package).iter().any(|offer| suits_all(&imports, offer)) {
            imports.truncate(1);
        }
        let suitable =
            self.offers(package).iter().filter(move |one| !imports.is_empty() && suits_all(&imports, one));
        let exporters = suitable.map(|offer| offer.provider);
        exporters.filter(move |&exporter| !self.given_up.contains(&(bundle, package.into(), exporter)))
    }

    /// The exporter for a dynamic import. All bundles are resolved by then, so the system bundle has no head start.
    pub fn dynamic_exporter(&self, bundle: usize, package: &str, import: &Need) -> Option<usize> {
        let stands =
            |offer: &Offer| self.wire(offer.provider, package).is_none_or(|from| from == offer.provider);
        let suitable = self.offers(package).iter().filter(|offer| self.suits(import, offer) && stands(offer));
        let suitable = suitable.filter(|offer| self.allows(bundle, package, offer.provider));
        suitable.min_by_key(|offer| Reverse(&self.export(offer).version)).map(|offer| offer.provider)
    }

    /// The bundles that a bundle requires, or only those that it exports again.
    pub fn required_by(&self, bundle: usize, only_reexported: bool) -> impl Iterator<Item = usize> {
        let needs = self.parts(bundle).flat_map(|part| &part.required_bundles);
        needs
            .filter(move |need| !only_reexported || need.clause.directive("visibility") == Some("reexport"))
            .filter_map(|need| self.required(need))
    }

    /// The bundle that a `Require-Bundle` is wired to.
    pub fn required(&self, need: &Need) -> Option<usize> {
        self.bundles_for(need).find(|&bundle| self.is_resolved(bundle))
    }

    fn export(&self, offer: &Offer) -> &Export {
        &self.bundles[offer.declared.0].exports[offer.declared.1]
    }

    fn suits(&self, import: &Need, offer: &Offer) -> bool {
        self.is_resolved(offer.provider)
            && self.is_resolved(offer.declared.0)
            && import.accepts_export(self.export(offer), &self.bundles[offer.provider])
    }

    fn bundles_for(&self, need: &Need) -> impl Iterator<Item = usize> {
        let named = self.named.get(need.name()).into_iter().flatten().copied();
        named.filter(|&index| self.bundles[index].host.is_none() && need.accepts_bundle(&self.bundles[index]))
    }

    fn hosts(&self, need: &Need) -> impl Iterator<Item = usize> {
        let takes_fragments =
            |host: usize| self.bundles[host].identity.directive("fragment-attachment") != Some("never");
        self.bundles_for(need).filter(move |&host| takes_fragments(host))
    }

    /// Where the specification leaves a choice, any other framework is taken to choose as Felix does.
    pub fn is_equinox(&self) -> bool {
        self.bundles[SYSTEM].name() == "org.eclipse.osgi"
    }

    fn choose_singletons(&mut self) {
        let is_by_version = self.is_equinox();
        for all in self.named.values() {
            let singletons = all
                .iter()
                .filter(|&&index| self.bundles[index].identity.directive("singleton") == Some("true"));
            let chosen = if is_by_version { singletons.clone().next() } else { singletons.clone().min() };
            let Some(&chosen) = chosen else { continue };
            for &other in singletons.filter(|&&other| other != chosen) {
                let reason = format!(
                    "it is a singleton, and the framework takes version {}",
                    self.bundles[chosen].version
                );
                self.failures[other] = Some(Unresolvable::because(reason));
            }
        }
    }

    /// A fragment joins every host that suits it, unless a higher version of it does.
    fn attach_fragments(&mut self) {
        let mut fragments = vec![Vec::<usize>::new(); self.bundles.len()];
        for versions in self.named.values() {
            let mut taken = Vec::new();
            for &fragment in versions.iter().filter(|&&index| self.is_resolved(index)) {
                for host in self.bundles[fragment].host.iter().flat_map(|need| self.hosts(need)) {
                    if self.is_resolved(host) && !taken.contains(&host) {
                        taken.push(host);
                        fragments[host].push(fragment);
                    }
                }
            }
        }
        fragments.iter_mut().for_each(|attached| attached.sort_unstable());
        self.fragments = fragments;
    }

    fn gather_offers(&mut self) {
        let mut offers: HashMap<String, Vec<Offer>> = HashMap::new();
        for provider in (0..self.bundles.len()).filter(|&index| self.bundles[index].host.is_none()) {
            for &part in [&provider].into_iter().chain(&self.fragments[provider]) {
                for (position, export) in self.bundles[part].exports.iter().enumerate() {
                    let offer = Offer { provider, declared: (part, position) };
                    offers.entry_ref(&export.clause.path).or_default().push(offer);
                }
            }
        }
        for all in offers.values_mut() {
            all.sort_by_key(|offer| (offer.provider != SYSTEM, Reverse(&self.export(offer).version)));
        }
        self.offers = offers;
    }

    /// Whether a bundle, or one of its fragments, exports a package.
    pub fn exports(&self, bundle: usize, package: &str) -> bool {
        self.offers(package).iter().any(|offer| offer.provider == bundle)
    }

    fn unmet_need(&self, index: usize) -> Option<Unresolvable> {
        let bundle = &self.bundles[index];
        if let Some(host) =
            bundle.host.as_ref().filter(|_| !self.fragments.iter().any(|all| all.contains(&index)))
        {
            return Some(match self.hosts(host).find(|&host| self.is_resolved(host)) {
                Some(_) => Unresolvable::because("a higher version of it is attached to its host".into()),
                None => self.missing_bundle("is a fragment of", host),
            });
        }
        let mut imports = bundle.imports.iter().filter(|import| !import.is_optional());
        if let Some(import) = imports.find(|import| self.exporters(import.name(), import).next().is_none()) {
            return Some(self.missing_package(import));
        }
        let mut required = bundle.required_bundles.iter().filter(|need| !need.is_optional());
        if let Some(need) = required.find(|need| self.required(need).is_none()) {
            return Some(self.missing_bundle("requires the bundle", need));
        }
        bundle.requirements.iter().find_map(|requirement| {
            let provides = |&other: &usize| {
                let mut capabilities = self.bundles[other].capabilities.iter();
                capabilities.any(|offered| {
                    offered.path == requirement.namespace && requirement.filter.matches(offered)
                })
            };
            let providers = || (0..self.bundles.len()).filter(provides);
            let need = || format!("requires the capability {} {}", requirement.namespace, requirement.text);
            (!providers().any(|other| self.is_resolved(other)))
                .then(|| self.failure(need(), providers().next(), "nothing provides".into()))
        })
    }

    fn missing_package(&self, import: &Need) -> Unresolvable {
        let exports = self.bundles.iter().enumerate().flat_map(|(index, bundle)| {
            bundle
                .exports
                .iter()
                .filter(|export| export.clause.path == import.name())
                .map(move |export| (index, export))
        });
        let suitable =
            exports.clone().find(|(index, export)| import.accepts_export(export, &self.bundles[*index]));
        let others =
            exports.map(|(index, export)| format!("{} has {}", self.bundles[index].name(), export.version));
        self.failure(
            format!("imports {import}"),
            suitable.map(|(index, _)| index),
            lack("no bundle exports", others),
        )
    }

    fn missing_bundle(&self, verb: &str, need: &Need) -> Unresolvable {
        let others = self.named.get(need.name()).into_iter().flatten();
        let others = others.map(|&index| format!("there is {}", self.bundles[index].version));
        let unresolved = self.bundles_for(need).find(|&index| !self.is_resolved(index));
        self.failure(format!("{verb} {need}"), unresolved, lack("no bundle matches", others))
    }

    fn failure(&self, need: String, waits_for: Option<usize>, lack: String) -> Unresolvable {
        let lack = waits_for
            .map_or(lack, |other| format!("only the unresolved {} provides", self.bundles[other].name()));
        Unresolvable { waits_for, ..Unresolvable::because(format!("it {need}, which {lack}")) }
    }
}

fn lack(words: &str, near_misses: impl Iterator<Item = String>) -> String {
    let near_misses = near_misses.take(4).collect::<Vec<_>>().join(", ");
    if near_misses.is_empty() { words.into() } else { format!("{words} ({near_misses})") }
}
