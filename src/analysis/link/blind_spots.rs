//! The places where code makes a class loader or a layer, behind which nothing was linked.

use serde::Serialize;

use super::Analysis;
use super::catching::ThrowableKinds;
use super::scan::{ClassScan, Node, Part};

/// A report lists no more than this, the nearest to a starting point first.
const MOST: usize = 50;

/// A place where reachable code makes a loader or a layer that nothing describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BlindSpot {
    /// The class and the method.
    pub from: String,
    /// Its jar or directory.
    pub location: String,
    /// The calls that lead there from a starting point.
    pub chain: Vec<String>,
}

pub fn blind_spots(Analysis { cx, graph, paths, .. }: &Analysis<'_, '_>) -> Vec<BlindSpot> {
    let (classes, scans, Some(paths)) = (cx.classes, graph.scans, paths) else { return Vec::new() };
    if cx.simulation.setup.recording.is_some() {
        return Vec::new();
    }
    let is_loader = |id| classes.ancestry(id).any(|(_, class)| &*class.name == "java/lang/ClassLoader");
    // A loader that only defines the bytes that it is handed is how libraries generate code.
    let finds_classes = |id| {
        classes.ancestry(id).any(|(_, class)| match class.is_the_runtimes() {
            true => &*class.name == "java/net/URLClassLoader",
            false => class.methods.iter().any(|method| matches!(method.name, "findClass" | "loadClass")),
        })
    };
    let makes = |one: &ClassScan| one.methods.iter().any(|method| method.makes_loader);
    let making = scans.sorted(classes, makes).into_iter().flat_map(|one| {
        let methods = one.methods.iter().enumerate().filter(|(_, method)| method.makes_loader);
        methods.map(|(index, _)| Part::Method(index as u16).of(one.id))
    });
    let to_maker = |node: Node| {
        let (_, mut chain) = paths.chain(node, ThrowableKinds::UNSTOPPED)?;
        // The place is where the loader's constructor is called, not where that calls `super`.
        let constructors =
            chain.iter().rev().take_while(|node| is_loader(node.class)).count().min(chain.len() - 1);
        let made = chain.split_off(chain.len() - constructors);
        (made.is_empty() || made.iter().any(|node| finds_classes(node.class))).then_some(chain)
    };
    let mut chains = Vec::from_iter(making.filter(|&node| graph.runs(node)).filter_map(to_maker));
    chains.sort_by_key(Vec::len);
    let mut seen = hashbrown::HashSet::new();
    let spot = |chain: Vec<Node>| {
        let (location, chain) = (cx.location(classes.get(chain.last()?.class)).to_owned(), cx.chain(&chain));
        Some(BlindSpot { from: chain.last()?.clone(), location, chain })
            .filter(|spot| seen.insert(spot.from.clone()))
    };
    // The loaders that a layer file describes, or that Spring Boot's launcher makes, are those of the main class's jar.
    let main = cx.simulation.main_class(classes).filter(|_| classes.jvm().loaders().nth(3).is_some());
    let is_described = |chain: &Vec<Node>| {
        let root = |id| classes.get(id).place.root;
        main.zip(chain.last()).is_some_and(|(main, maker)| std::ptr::eq(root(main), root(maker.class)))
    };
    chains.into_iter().filter(|chain| !is_described(chain)).filter_map(spot).take(MOST).collect()
}
