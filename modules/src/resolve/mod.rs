//! From descriptors to a readability graph, in three phases: select, read, check.
//!
//! Every phase goes on after a fault, so the result is a partial graph beside all the faults.

mod check;
mod hashes;
mod packages;
mod readability;
mod select;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::descriptor::{Descriptor, Name};
use crate::fault::Fault;
use crate::finder::{Finder, ModuleRef};
use crate::origin::Origin;
use crate::release::Release;
pub use packages::PackageMap;

/// A resolved module. Ids are distinct across all layers of a JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub(crate) u32);

impl ModuleId {
    /// Its position among all, for tables that have a row for each.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What to resolve.
pub struct Request<'a> {
    /// The observable modules. They are searched before the parents.
    pub finder: &'a Arc<Finder>,
    /// The configurations of the parent layers, in order.
    pub parents: &'a [Arc<Configuration>],
    /// Where resolution starts.
    pub roots: &'a [RootModule],
    /// Whether providers of used services are resolved too.
    pub binding: Binding,
    /// The first id that no module has yet.
    pub first_id: u32,
    /// Whose rules apply.
    pub release: Release,
}

/// Which providers service binding resolves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// None.
    Off,
    /// All that are observable.
    All,
    /// All but incubator modules.
    SkipIncubators,
}

/// A module that resolution starts from.
#[derive(Clone, Debug)]
pub struct RootModule {
    /// Its name.
    pub name: Name,
    /// What makes it a root.
    pub kind: RootKind,
    /// The option that does.
    pub origin: Origin,
}

/// What makes a module a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootKind {
    /// It is the main module.
    Main,
    /// An option, or a layer's roots, names it.
    Named,
    /// It is in the release's default set.
    Default,
    /// `ALL-SYSTEM`.
    AllSystem,
    /// `ALL-MODULE-PATH`, or a layer without roots of its own.
    AllModulePath,
}

/// The first reason found to resolve a module. Following reasons back ends at a root or in a parent layer.
#[derive(Clone, Debug)]
pub enum Reason {
    /// It is a root.
    Root(RootKind, Origin),
    /// That module requires it.
    RequiredBy(ModuleId),
    /// It is automatic, and so is that module.
    AutomaticLike(ModuleId),
    /// It provides a service which that module uses.
    Provides(Name, ModuleId),
}

/// A module in a [`Configuration`].
#[derive(Debug)]
pub struct Module {
    /// Its id.
    pub id: ModuleId,
    /// Its descriptor and content.
    pub reference: Arc<ModuleRef>,
    /// Why it was resolved.
    pub reason: Reason,
    reads: FixedBitSet,
    /// What reading this implies, through `requires transitive`.
    implies: FixedBitSet,
}

impl Module {
    /// Its name.
    pub fn name(&self) -> &str {
        self.reference.name()
    }

    /// Its descriptor.
    pub fn descriptor(&self) -> &Descriptor {
        &self.reference.descriptor
    }

    /// Whether resolution made it read another module. `--add-reads` does not show here.
    pub fn reads(&self, other: ModuleId) -> bool {
        self.reads.contains(other.0 as usize)
    }

    /// The other modules that resolution made it read.
    pub fn read_modules(&self) -> impl Iterator<Item = ModuleId> {
        self.reads.ones().map(|id| ModuleId(id as u32))
    }
}

/// The modules of one layer, and what each reads.
#[derive(Debug)]
pub struct Configuration {
    /// An edge is a `requires` within this configuration.
    graph: DiGraph<Module, ()>,
    first_id: u32,
    finder: Arc<Finder>,
    /// For each observable module, its node if it is resolved.
    nodes: Vec<Option<NodeIndex>>,
    /// The parents and theirs, depth first: the order of search.
    ancestors: Vec<Arc<Configuration>>,
    has_branches: bool,
    packages: PackageMap,
}

/// Resolves the roots. The faults come in the order in which the JVM checks.
pub fn resolve(request: &Request<'_>) -> (Configuration, Vec<Fault>) {
    let mut faults = Vec::new();
    let observable = request.finder.modules().len();
    let mut configuration = Configuration {
        graph: DiGraph::with_capacity(observable, 4 * observable),
        first_id: request.first_id,
        finder: request.finder.clone(),
        nodes: vec![None; observable],
        ancestors: ancestors_of(request.parents),
        has_branches: request.parents.len() > 1,
        packages: PackageMap::default(),
    };
    select::select(&mut configuration, request, &mut faults);
    readability::connect(&mut configuration, request.release, &mut faults);
    configuration.packages = PackageMap::of(&configuration);
    hashes::check(&configuration, request.release, &mut faults);
    check::check(&configuration, request, &mut faults);
    (configuration, faults)
}

fn ancestors_of(parents: &[Arc<Configuration>]) -> Vec<Arc<Configuration>> {
    let mut seen = hashbrown::HashSet::new();
    let all = parents.iter().flat_map(|parent| [parent].into_iter().chain(&parent.ancestors));
    all.filter(|ancestor| parents.len() == 1 || seen.insert(Arc::as_ptr(ancestor))).cloned().collect()
}

impl Configuration {
    /// Its own modules, in the order of their ids.
    pub fn modules(&self) -> impl ExactSizeIterator<Item = &Module> + Clone {
        self.graph.raw_nodes().iter().map(|node| &node.weight)
    }

    /// The modules that could have been resolved.
    pub fn observable(&self) -> &Arc<Finder> {
        &self.finder
    }

    /// The map from each package to its module.
    pub fn packages(&self) -> &PackageMap {
        &self.packages
    }

    /// The first id after those of its own modules.
    pub fn end_id(&self) -> u32 {
        self.first_id + self.graph.node_count() as u32
    }

    /// Its own module of this name.
    pub fn find_own(&self, name: &str) -> Option<&Module> {
        self.nodes[self.finder.index_of(name)?].map(|node| &self.graph[node])
    }

    /// The module of this name, here or in the nearest ancestor.
    pub fn find(&self, name: &str) -> Option<&Module> {
        self.lineage().find_map(|configuration| configuration.find_own(name))
    }

    /// The module with this id, here or in an ancestor.
    #[inline]
    pub fn get(&self, id: ModuleId) -> Option<&Module> {
        self.get_own(id).or_else(|| self.ancestors.iter().find_map(|ancestor| ancestor.get_own(id)))
    }

    #[inline]
    fn get_own(&self, id: ModuleId) -> Option<&Module> {
        self.graph.node_weight(self.node(id)?)
    }

    /// This and its ancestors, in the order of search.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(self.ancestors.iter().map(|ancestor| &**ancestor))
    }

    fn node(&self, id: ModuleId) -> Option<NodeIndex> {
        (self.first_id..self.end_id())
            .contains(&id.0)
            .then(|| NodeIndex::new((id.0 - self.first_id) as usize))
    }

    fn inherited(&self) -> impl Iterator<Item = &Module> {
        self.ancestors.iter().flat_map(|ancestor| ancestor.modules())
    }
}
