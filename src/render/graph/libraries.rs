//! The graph of jars and directories: whose code names whose classes.

use std::collections::BTreeSet;

use bootlayer_modules::classfile::{ClassFile, signature};
use bootlayer_modules::parallel;
use bootlayer_modules::roots::PlacedRoot;
use bootlayer_modules::source::{class_entry, internal_name_of};
use hashbrown::{HashMap, HashSet};

use super::{EdgeKind, Graph, Node, NodeKind};
use crate::finding::{Finding, Severity, code};
use crate::simulation::Simulation;
use crate::text::file_name;

/// `findings` are those of linking, and mark the arrows that are broken.
pub fn graph(simulation: &Simulation, findings: &[Finding]) -> Graph {
    let (jvm, mut seen) = (simulation.jvm(), HashSet::new());
    let roots = jvm.placed_roots().filter(|one| !one.is_the_runtimes && seen.insert(one.root.location()));
    let roots = Vec::from_iter(roots);
    let positions: HashMap<_, _> =
        roots.iter().enumerate().map(|(at, one)| (one.root.location(), at)).collect();
    let location_of = |user: &PlacedRoot<'_>, class: &str| {
        Some(jvm.find_class_file(user.loader, &class_entry(class))?.root.location())
    };
    let mut graph =
        Graph { nodes: roots.iter().map(|one| node(simulation, one)).collect(), edges: Vec::new() };
    let used = parallel::map(&roots, |user| {
        let locations = named_classes(user).into_iter().filter_map(|class| location_of(user, &class));
        BTreeSet::from_iter(locations.filter_map(|location| positions.get(location).copied()))
    });
    for (from, used) in used.into_iter().enumerate() {
        used.into_iter().for_each(|to| graph.connect(from, to, EdgeKind::Direct));
    }
    let mut others = HashMap::new();
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Note) {
        for &from in finding.users.iter().filter_map(|user| positions.get(&**user)) {
            let (name, kind) = match finding.class.as_ref().and_then(|class| location_of(&roots[from], class))
            {
                Some(location) if positions.contains_key(location) => {
                    graph.connect(from, positions[location], EdgeKind::Broken);
                    continue;
                }
                Some(_) => (simulation.runtime_name(), NodeKind::Runtime),
                None => (missing_name(finding).into(), NodeKind::Missing),
            };
            let to = *others.entry(name.clone()).or_insert_with(|| {
                graph.nodes.push(Node::apart(name, kind));
                graph.nodes.len() - 1
            });
            graph.connect(from, to, EdgeKind::Broken);
        }
    }
    graph
}

/// The subject of a missing class is its package, which is there.
fn missing_name(finding: &Finding) -> &str {
    finding.class.as_ref().filter(|_| finding.code == code::CLASS_MISSING).unwrap_or(&finding.subject)
}

fn node(simulation: &Simulation, placed: &PlacedRoot<'_>) -> Node {
    let path = simulation.short(placed.root.location());
    let is_jar = placed.root.source.as_jar().is_some();
    Node {
        name: if is_jar { file_name(simulation.brief(path)) } else { simulation.brief(path) }.into(),
        kind: if placed.is_patch() { NodeKind::Patched } else { NodeKind::Own },
        layer: None,
        detail: String::new(),
        path: vec![path.into()],
    }
}

/// The internal names among the constants of a root's classes.
fn named_classes(placed: &PlacedRoot<'_>) -> HashSet<String> {
    let mut names = HashSet::new();
    for entry in placed.root.names().iter().filter(|entry| internal_name_of(entry).is_some()) {
        let bytes = placed.root.read(entry).unwrap_or_default();
        let Ok(file) = ClassFile::parse(&bytes) else { continue };
        for class in file.pool().tags().filter_map(|(index, _)| file.pool().class(index)) {
            signature::element_class(&class)
                .into_iter()
                .for_each(|name| _ = names.get_or_insert_with(name, str::to_owned));
        }
    }
    names
}
