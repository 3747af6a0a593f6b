//! The modules, loaders or libraries of a launch as nodes and edges, for documents and for the explorer.

mod formats;
mod libraries;
mod loaders;
mod modules;
mod svg;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::analysis::link::Options;
use crate::analysis::{check, linkage};
use crate::simulation::Simulation;
pub use svg::TooLarge;

/// What a graph shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// Each module, and those that it requires
    #[default]
    Modules,
    /// Each loader, and its parent
    Loaders,
    /// Each jar and directory, and those whose classes it uses
    Libraries,
}

/// Which of the runtime's modules get a node. A patched one always does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum JdkModules {
    /// One node stands for them all
    Folded,
    /// Those that the application's modules require; all, if it has none
    #[default]
    Required,
    /// All that are resolved
    All,
}

/// Nodes and edges, in an order that is the same on every run.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Graph {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// The edges.
    pub edges: Vec<Edge>,
}

/// A module, a loader or a library.
#[derive(Debug, Serialize, ToSchema)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: NodeKind,
    /// Its layer, if it belongs to one.
    pub layer: Option<String>,
    /// A few words under the name.
    pub detail: String,
    /// A loader's own jars and directories.
    pub path: Vec<String>,
}

impl Node {
    /// One that belongs to no layer and has no files.
    fn apart(name: String, kind: NodeKind) -> Self {
        let detail = if kind == NodeKind::Missing { "missing" } else { "" };
        Self { name, kind, layer: None, detail: detail.into(), path: Vec::new() }
    }
}

/// The kinds of [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NodeKind {
    /// A module with a descriptor, or a loader that the application makes.
    Own,
    /// An automatic module.
    Automatic,
    /// A module with a patch.
    Patched,
    /// A module or a loader of the runtime.
    Runtime,
    /// All the modules of the runtime.
    Folded,
    /// The unnamed module of the application's loader.
    ClassPath,
    /// What is needed and not there.
    Missing,
    /// A bundle that does not resolve.
    Unresolved,
}

/// An arrow between two nodes, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
pub struct Edge {
    /// The node that depends on the other.
    pub from: usize,
    /// The other.
    pub to: usize,
    /// How.
    pub kind: EdgeKind,
    /// Whether a longer way leads there too, so that a picture can do without it.
    pub implied: bool,
}

/// The kinds of [`Edge`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EdgeKind {
    /// A need that is not met.
    Broken,
    /// A `requires` clause, a loader's parent, or a use of a library's classes.
    Direct,
    /// A service that brought its provider in, or a loader that is asked for another layer's or bundle's packages.
    Bound,
}

impl Graph {
    /// JDK 8 has no modules, so its graph is always that of the loaders.
    pub fn of(simulation: &Simulation, subject: Subject, jdk: JdkModules) -> Self {
        Self::with(simulation, subject, jdk, Options::default())
    }

    /// The same, with the options by which libraries are linked.
    pub(crate) fn with(
        simulation: &Simulation,
        subject: Subject,
        jdk: JdkModules,
        options: Options<'_>,
    ) -> Self {
        let mut graph = match subject {
            Subject::Libraries => {
                let linked = linkage::errors_and_warnings(simulation, options, &check::findings(simulation));
                libraries::graph(simulation, &linked.unwrap_or_default())
            }
            Subject::Modules if simulation.release().has_modules() => modules::graph(simulation, jdk),
            _ => loaders::graph(simulation),
        };
        graph.edges.retain(|edge| edge.from != edge.to);
        graph.edges.sort_unstable();
        graph.edges.dedup_by_key(|edge| (edge.from, edge.to));
        // In a cycle every edge could count as implied.
        if simulation.boots() && subject != Subject::Libraries {
            graph.mark_implied();
        }
        graph
    }

    /// The same graph without its implied edges.
    pub fn reduced(mut self) -> Self {
        self.edges.retain(|edge| !edge.implied);
        self
    }

    fn connect(&mut self, from: usize, to: usize, kind: EdgeKind) {
        self.edges.push(Edge { from, to, kind, implied: false });
    }

    fn mark_implied(&mut self) {
        let mut next = vec![Vec::new(); self.nodes.len()];
        self.edges
            .iter()
            .filter(|edge| edge.kind == EdgeKind::Direct)
            .for_each(|edge| next[edge.from].push(edge.to));
        // For each node, the last start from which it was reached in two steps or more.
        let mut reached_from = vec![usize::MAX; self.nodes.len()];
        for edges in self.edges.chunk_by_mut(|a, b| a.from == b.from) {
            let start = edges[0].from;
            let mut pending = next[start].clone();
            while let Some(at) = pending.pop() {
                pending.extend(
                    next[at].iter().filter(|&&to| std::mem::replace(&mut reached_from[to], start) != start),
                );
            }
            for edge in edges {
                edge.implied = edge.kind == EdgeKind::Direct && reached_from[edge.to] == start;
            }
        }
    }
}
