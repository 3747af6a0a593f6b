//! Where runs start: the main class, `--entry`, service providers, tests, and patches of the JDK.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::access::{PRIVATE, PUBLIC, STATIC};
use bootlayer_modules::define::{ClassId, Classes, MemberInfo};
use bootlayer_modules::finder::Site;
use bootlayer_modules::linking::{DeclaredMember, MemberSearch};

use super::graph::Graph;
use super::scan::{ClassScan, Node, Part, Scans};
use super::services::Provider;
use crate::simulation::Simulation;

/// A starting point that names nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("--entry {0}: no loader of this launch has such a class, method or package")]
pub struct UnknownEntry(pub String);

/// A class that is started, and its `main`.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub class: ClassId,
    pub main: Option<DeclaredMember>,
}

/// The launcher's main class, and then the one that it hands over to.
pub fn starts(simulation: &Simulation, classes: &Classes<'_>) -> Vec<Start> {
    let declared = |class, descriptor: &str| match classes.resolve_method(class, "main", descriptor) {
        MemberSearch::Found(main) => Some(main),
        _ => None,
    };
    let chosen = simulation.start(classes).ok().flatten().and_then(|main| main.method);
    let handed_over = simulation
        .application_main()
        .and_then(|(loader, name)| classes.load(loader, InternalName::of_dotted(&name)).ok());
    let descriptors = [chosen.as_ref().map(|method| &*method.descriptor), None];
    let both = [simulation.main_class(classes), handed_over].into_iter().zip(descriptors);
    both.filter_map(|(class, descriptor)| {
        Some(Start { class: class?, main: declared(class?, descriptor.unwrap_or("([Ljava/lang/String;)V")) })
    })
    .collect()
}

impl Start {
    pub fn nodes(self, classes: &Classes<'_>) -> Vec<Node> {
        let mut nodes = vec![Part::Init.of(self.class)];
        if self.main.is_some_and(|main| !main.is(STATIC)) {
            nodes.extend(with_methods(classes, self.class, |method| method.name == "<init>"));
        }
        nodes.extend(self.main.map(|main| Part::Method(main.index).of(main.class)));
        nodes
    }
}

/// An instance of the class, and these methods of it.
fn with_methods(
    classes: &Classes<'_>,
    id: ClassId,
    is_wanted: impl Fn(&MemberInfo<'_>) -> bool,
) -> Vec<Node> {
    let methods = classes
        .get(id)
        .methods
        .iter()
        .filter(is_wanted)
        .map(|method| Part::Method(method.index as u16).of(id));
    methods.chain([Part::Instance.of(id)]).collect()
}

/// `a.B`, `a.B.run`, `a.B#run`, `a.B::run`, or `a.*` for a package and those below it.
pub fn named(classes: &Classes<'_>, scans: &Scans, entry: &str) -> Result<Vec<Node>, UnknownEntry> {
    let path = entry.replace("::", "/").replace(['.', '#'], "/");
    let (owner, method) = path.rsplit_once('/').unwrap_or_default();
    let nodes_of = |one: &ClassScan| match &*classes.get(one.id).name {
        name if name == path || path.strip_suffix('*').is_some_and(|prefix| name.starts_with(prefix)) => {
            with_methods(classes, one.id, |method| !method.is(PRIVATE))
        }
        name if name == owner && classes.get(one.id).methods.iter().any(|own| own.name == method) => {
            with_methods(classes, one.id, |own| own.name == method)
        }
        _ => Vec::new(),
    };
    let nodes: Vec<Node> =
        scans.sorted(classes, |one| !nodes_of(one).is_empty()).into_iter().flat_map(nodes_of).collect();
    let exists = || {
        classes.jvm().loaders().any(|(loader, _)| {
            [&*path, owner].iter().any(|name| {
                classes.load(loader, InternalName::new(name)).is_err_and(|error| error.location.is_some())
            })
        })
    };
    if nodes.is_empty() && !exists() { Err(UnknownEntry(entry.into())) } else { Ok(nodes) }
}

/// What frameworks and the JDK start by themselves.
pub fn implied(graph: &Graph<'_, '_>, providers: &[Provider]) -> Vec<Node> {
    let classes = graph.classes;
    let provided = providers.iter().filter_map(|provider| {
        let (id, service) = (
            classes.load(provider.loader, InternalName::new(&provider.class)).ok()?,
            classes.load(provider.loader, InternalName::new(&provider.service)).ok()?,
        );
        graph.scanned(id)?;
        let mut nodes = with_methods(classes, id, |method| {
            matches!(method.name, "<init>" | "provider") && method.is(PUBLIC)
        });
        for above in
            classes.supertypes(service).iter().copied().filter(|&above| graph.scanned(above).is_some())
        {
            let methods = classes.get(above).methods.with(PUBLIC).filter(MemberInfo::is_virtual);
            nodes.extend(methods.map(|method| Part::Virtual(method.index as u16).of(above)));
        }
        Some(nodes)
    });
    let is_started = |one: &ClassScan| {
        let class = classes.get(one.id);
        let is_in_jdk = class
            .place
            .module
            .is_some_and(|module| classes.jvm().module(module).reference.site == Site::System);
        one.is_test || is_in_jdk && !class.is_the_runtimes()
    };
    let others = graph
        .scans
        .sorted(classes, is_started)
        .into_iter()
        .map(|one| with_methods(classes, one.id, |method| !method.is(PRIVATE)));
    provided.chain(others).flatten().collect()
}
