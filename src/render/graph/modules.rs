//! The graph of modules.

use bootlayer_modules::finder::Site;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::resolve::{Module, Reason};
use bootlayer_modules::runtime::JAVA_BASE;
use hashbrown::{HashMap, HashSet};

use super::{EdgeKind, Graph, JdkModules, Node, NodeKind};
use crate::query::resolve::missing_modules;
use crate::simulation::Simulation;
use crate::text::counted;

pub fn graph(simulation: &Simulation, jdk: JdkModules) -> Graph {
    let jvm = simulation.jvm();
    let required = |module| required(simulation, module);
    let is_own = |module: &&Module| kind(module) != NodeKind::Runtime;
    let needed: HashSet<_> =
        jvm.modules().filter(is_own).flat_map(required).map(|module| module.id).collect();
    let is_drawn = |module: &&Module| match jdk {
        JdkModules::Folded => is_own(module),
        JdkModules::Required => is_own(module) || needed.is_empty() || needed.contains(&module.id),
        JdkModules::All => true,
    };
    let (mut drawn, folded): (Vec<&Module>, Vec<&Module>) = jvm.modules().partition(is_drawn);
    drawn.sort_by_key(|module| (jvm.layer_of(module.id).configuration.end_id(), module.name()));
    let mut graph =
        Graph { nodes: drawn.iter().map(|module| node(simulation, module)).collect(), edges: Vec::new() };
    let mut index: HashMap<_, _> =
        drawn.iter().enumerate().map(|(index, module)| (module.id, index)).collect();
    if jdk == JdkModules::Folded && !folded.is_empty() {
        let fold = graph.nodes.len();
        index.extend(folded.iter().map(|module| (module.id, fold)));
        graph.nodes.push(group(simulation.runtime_name(), NodeKind::Folded, counted(folded.len(), "module")));
        let class_path = jvm.loader(LoaderId::APP).path.elements();
        if !class_path.is_empty() {
            graph.nodes.push(group(
                "class path".into(),
                NodeKind::ClassPath,
                counted(class_path.len(), "element"),
            ));
            graph.connect(fold + 1, fold, EdgeKind::Direct);
        }
    }
    let mut missing = HashMap::new();
    for (at, module) in drawn.iter().enumerate() {
        for name in missing_modules(simulation.jvm(), module) {
            let to = *missing.entry(name).or_insert_with(|| {
                graph.nodes.push(Node::apart(name.into(), NodeKind::Missing));
                graph.nodes.len() - 1
            });
            graph.connect(at, to, EdgeKind::Broken);
        }
        // Every module requires java.base, so that is drawn only for one that declares nothing else.
        let has_others =
            module.descriptor().is_automatic() || required(module).any(|other| other.name() != JAVA_BASE);
        let targets = required(module).filter(|other| !has_others || other.name() != JAVA_BASE);
        targets
            .filter_map(|other| index.get(&other.id))
            .for_each(|&to| graph.connect(at, to, EdgeKind::Direct));
        if let Reason::Provides(_, user) = &module.reason
            && let Some(&user) = index.get(user).filter(|_| is_own(module))
        {
            graph.connect(user, at, EdgeKind::Bound);
        }
    }
    graph
}

fn required<'s>(simulation: &'s Simulation, module: &'s Module) -> impl Iterator<Item = &'s Module> {
    let configuration = &simulation.jvm().layer_of(module.id).configuration;
    module.descriptor().requires.iter().filter_map(|requires| configuration.find(&requires.name))
}

fn kind(module: &Module) -> NodeKind {
    match module.reference.site {
        _ if !module.reference.patches.is_empty() => NodeKind::Patched,
        Site::System => NodeKind::Runtime,
        _ if module.descriptor().is_automatic() => NodeKind::Automatic,
        _ => NodeKind::Own,
    }
}

fn node(simulation: &Simulation, module: &Module) -> Node {
    let (layer, kind) = (&simulation.jvm().layer_of(module.id).name, kind(module));
    let details = [
        module
            .descriptor()
            .version
            .as_deref()
            .filter(|_| module.reference.site != Site::System)
            .map(String::from),
        module.descriptor().is_automatic().then(|| "automatic".into()),
        (kind == NodeKind::Patched).then(|| "patched".into()),
        (layer != "boot").then(|| format!("layer {layer}")),
    ];
    let detail = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    Node { name: module.name().into(), kind, layer: Some(layer.clone()), detail, path: Vec::new() }
}

fn group(name: String, kind: NodeKind, detail: String) -> Node {
    Node { detail, ..Node::apart(name, kind) }
}
