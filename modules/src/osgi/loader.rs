//! A bundle's loader (OSGi Core, 3.9.4).
//!
//! `java.*` goes to the parent alone, and boot delegation to the parent first. An imported package
//! goes to its exporter alone. Any other is sought in the required bundles that export it, on the
//! bundle's own path and those of its fragments, and last by a dynamic import.

use std::sync::Arc;

use super::filter::fits_pattern;
use super::resolver::{SYSTEM, Wiring};
use crate::jvm::Jvm;
use crate::layer::is_reserved;
use crate::loader::{Because, Delegation, Hop, LoaderId, Query, QueryKind, Route};

/// What the loaders of one framework share.
#[derive(Debug)]
pub(super) struct Shared {
    pub wiring: Wiring,
    pub boot_delegation: Vec<String>,
    /// The loader of the first bundle after the system bundle. The others follow it.
    pub first_loader: LoaderId,
}

#[derive(Debug)]
pub(super) struct BundleOrder {
    pub shared: Arc<Shared>,
    pub bundle: usize,
    pub obstacle: Option<String>,
}

impl Shared {
    /// The system bundle's classes are the framework's, which is on the class path.
    pub fn loader(&self, bundle: usize) -> LoaderId {
        if bundle == SYSTEM { LoaderId::APP } else { LoaderId(self.first_loader.0 + bundle as u32 - 1) }
    }

    /// The other bundle that a bundle imports a package from.
    pub fn import(&self, bundle: usize, package: &str) -> Option<usize> {
        self.wiring.wire(bundle, package).filter(|&exporter| exporter != bundle)
    }

    fn dynamic_import(&self, bundle: usize, package: &str) -> Option<usize> {
        let imports = self.wiring.parts(bundle).flat_map(|part| &part.dynamic_imports);
        let mut fitting = imports.filter(|import| fits_pattern(import.name(), package));
        fitting.find_map(|import| self.wiring.dynamic_exporter(bundle, package, import))
    }

    /// The required bundles that export or re-export a package.
    fn required_exporters(&self, bundle: usize, package: &str) -> Vec<usize> {
        let gives = |&required: &usize| {
            let (mut pending, mut seen) = (vec![required], hashbrown::HashSet::new());
            while let Some(next) = pending.pop() {
                if self.wiring.exports(next, package) {
                    return true;
                }
                pending.extend(self.wiring.required_by(next, true).filter(|&other| seen.insert(other)));
            }
            false
        };
        self.wiring.required_by(bundle, false).filter(gives).collect()
    }

    /// Bundles may require one another in a circle, so their paths are searched in place of asking them.
    fn search_required(&self, bundle: usize, required: &[usize], package: &str, route: &mut Route) {
        let mut seen: hashbrown::HashSet<_> = [bundle].into();
        let mut pending: Vec<(usize, bool)> = required.iter().rev().map(|&other| (other, false)).collect();
        while let Some((next, has_required_done)) = pending.pop() {
            if has_required_done {
                route.push(Hop::Path(self.loader(next)));
            } else if !seen.insert(next) {
            } else if next == SYSTEM {
                route.push(Hop::Ask(LoaderId::APP, Because::Rule("it requires the system bundle")));
            } else if let Some(exporter) = self.import(next, package) {
                pending.push((exporter, false));
            } else {
                pending.push((next, true));
                pending.extend(
                    self.required_exporters(next, package).into_iter().rev().map(|other| (other, false)),
                );
            }
        }
    }
}

impl Delegation for BundleOrder {
    fn route(&self, jvm: &Jvm, loader: LoaderId, query: &Query<'_>, route: &mut Route) {
        let (shared, bundle, package) = (&*self.shared, self.bundle, query.package);
        if self.obstacle.is_some() {
            return route.extend((query.kind == QueryKind::Resource).then_some(Hop::Path(loader)));
        }
        let ask = |loader, rule| Hop::Ask(loader, Because::Rule(rule));
        let parent = jvm.loader(loader).parent.unwrap_or(LoaderId::BOOT);
        if is_reserved(package) {
            return route.push(ask(parent, "java.* is the JDK's"));
        }
        if !package.is_empty() && shared.boot_delegation.iter().any(|pattern| fits_pattern(pattern, package))
        {
            route.push(ask(parent, "boot delegation covers the package"));
        }
        if let Some(exporter) = shared.import(bundle, package) {
            return route.push(ask(shared.loader(exporter), "it imports the package"));
        }
        let required = shared.required_exporters(bundle, package);
        shared.search_required(bundle, &required, package, route);
        route.push(Hop::Path(loader));
        // A copy of its own keeps a dynamic import from being made, even when all copies are wanted.
        let has_own = || jvm.loader(loader).path.copies(query.entry, query.kind).next().is_some();
        if required.is_empty() && !shared.wiring.exports(bundle, package) {
            let exporter = shared.dynamic_import(bundle, package).filter(|_| !has_own());
            route.extend(
                exporter.map(|exporter| ask(shared.loader(exporter), "it imports the package dynamically")),
            );
        }
    }

    fn kind(&self) -> &'static str {
        "bundle"
    }

    fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}
