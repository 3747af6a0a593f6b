//! The graph of loaders.

use bootlayer_modules::loader::LoaderId;

use super::{EdgeKind, Graph, Node, NodeKind};
use crate::simulation::Simulation;
use crate::text::counted;

/// A node's index is its loader's id.
pub fn graph(simulation: &Simulation) -> Graph {
    let (jvm, mut graph) = (simulation.jvm(), Graph::default());
    let at = |loader: LoaderId| loader.index();
    let mut held = vec![(0, None); jvm.loaders().len()];
    for layer in jvm.layers() {
        for (module, loader) in layer.modules() {
            held[at(loader)] = (held[at(loader)].0 + 1, Some(&layer.name));
            let required =
                module.descriptor().requires.iter().filter_map(|other| layer.configuration.find(&other.name));
            let homes = required.map(|other| jvm.loader_of(other.id)).filter(|home| *home > LoaderId::APP);
            homes.for_each(|home| graph.connect(at(loader), at(home), EdgeKind::Bound));
        }
    }
    let bundles = || simulation.layers.frameworks.iter().flat_map(|framework| &framework.bundles);
    for bundle in bundles() {
        let wired = bundle.imports.values().chain(&bundle.required);
        wired.for_each(|&other| graph.connect(at(bundle.loader), at(other), EdgeKind::Bound));
    }
    for ((id, loader), (modules, layer)) in jvm.loaders().zip(held) {
        let elements = loader.path.elements().iter();
        let path: Vec<String> =
            elements.map(|element| simulation.short(element.root.location()).into()).collect();
        let details = [
            (id > LoaderId::APP && layer.is_none()).then(|| loader.order.kind().into()),
            (modules > 0).then(|| counted(modules, "module")),
            (!path.is_empty()).then(|| format!("{} on its path", path.len())),
        ];
        graph.nodes.push(Node {
            name: loader.name.clone(),
            kind: if id < LoaderId::APP { NodeKind::Runtime } else { NodeKind::Own },
            layer: layer
                .cloned()
                .or_else(|| (id <= LoaderId::APP && jvm.release().has_modules()).then(|| "boot".into())),
            detail: details.into_iter().flatten().collect::<Vec<_>>().join(", "),
            path,
        });
        loader.parent.into_iter().for_each(|parent| graph.connect(at(id), at(parent), EdgeKind::Direct));
    }
    for bundle in bundles().filter(|bundle| bundle.failure.is_some()) {
        let node = &mut graph.nodes[at(bundle.loader)];
        (node.kind, node.detail) = (NodeKind::Unresolved, "bundle, not resolved".into());
    }
    graph
}
