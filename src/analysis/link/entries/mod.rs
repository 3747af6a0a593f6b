//! Where runs start: the main class, `--entry`, agents, service providers, tests, patches of the JDK, and what
//! frameworks start.

mod frameworks;
mod table;

use std::path::PathBuf;

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::access::{PRIVATE, PUBLIC, STATIC};
use bootlayer_modules::define::{Class, ClassId, Classes, MemberInfo};
use bootlayer_modules::descriptor::names::{is_qualified_name, is_within};
use bootlayer_modules::finder::Site;
use bootlayer_modules::linking::{DeclaredMember, MemberSearch};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::Root;

use super::graph::Graph;
use super::scan::{ClassScan, Node, Part, Scans};
use super::services::Provider;
use crate::simulation::Simulation;
use frameworks::{Frameworks, lists};
pub use table::{StartingPoints, StartingPointsError};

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

/// The methods that frames of a stack trace name, as `a.B.run`. A name without a package fits in any.
pub fn of_frames(classes: &Classes<'_>, scans: &Scans, frames: &[String]) -> Vec<Node> {
    let frames = Vec::from_iter(frames.iter().filter_map(|frame| frame.rsplit_once('.')));
    let nodes_of = |one: &ClassScan| {
        let class = classes.get(one.id);
        let simple = class.name.rsplit('/').next();
        let is_here = |name: &str| Some(name) == simple || name.split('.').eq(class.name.split('/'));
        let wanted =
            Vec::from_iter(frames.iter().filter(|(name, _)| is_here(name)).map(|(_, method)| *method));
        match wanted[..] {
            [] => Vec::new(),
            _ => {
                with_methods(classes, one.id, |method| wanted.contains(&method.name) || wanted.contains(&"*"))
            }
        }
    };
    let found = (!frames.is_empty()).then(|| scans.sorted(classes, |one| !nodes_of(one).is_empty()));
    found.into_iter().flatten().flat_map(nodes_of).collect()
}

/// Tells the application's own classes from those of its libraries.
pub struct OwnCode<'j> {
    pub main_class: Option<&'j Class<'j>>,
    /// The jars and directories that were named as its own.
    named: &'j [PathBuf],
    /// All that were scanned, in the order of loaders and names.
    pub classes: Vec<ClassId>,
}

impl<'j> OwnCode<'j> {
    pub fn of(simulation: &'j Simulation, classes: &'j Classes<'_>, scans: &Scans, starts: &[Start]) -> Self {
        let main_class = starts.last().map(|start| classes.get(start.class));
        let own = Self { main_class, named: &simulation.setup.own_code, classes: Vec::new() };
        let scanned = scans.sorted(classes, |one| own.has(classes.get(one.id)));
        Self { classes: scanned.iter().map(|one| one.id).collect(), ..own }
    }

    fn is_named(&self, root: &Root) -> bool {
        self.named.iter().any(|path| path.as_os_str() == root.location())
    }

    /// Whether a root is the one with the main class.
    pub fn is_main_root(&self, root: &Root) -> bool {
        self.main_class.is_some_and(|main| std::ptr::eq(main.place.root, root))
    }

    /// Those in a directory, in the main class's package or below it, and in its jar under the same domain.
    pub fn has(&self, class: &Class<'_>) -> bool {
        let is_beside = |main: &Class<'_>| {
            let has_same_domain = || {
                class.package.split('.').zip(main.package.split('.')).take(2).all(|(own, mains)| own == mains)
            };
            is_within(&class.package, &main.package)
                || std::ptr::eq(class.place.root, main.place.root)
                    && (main.package.is_empty() || has_same_domain())
        };
        let root = class.place.root;
        !class.is_the_runtimes()
            && (root.source.as_jar().is_none() && !root.location().starts_with("jrt:")
                || self.is_named(root)
                || self.main_class.is_some_and(is_beside))
    }
}

/// What the JVM starts before `main`, what the application's arguments name, and what frameworks start.
pub fn by_reflection(
    simulation: &Simulation,
    graph: &Graph<'_, '_>,
    own: &OwnCode<'_>,
    table: &StartingPoints,
) -> Vec<Node> {
    let (launch, classes) = (&simulation.launch, graph.classes);
    let load = |loader, name: &str| {
        classes.load(loader, InternalName::of_dotted(name)).ok().filter(|&id| graph.scanned(id).is_some())
    };
    let agents = launch.agents.iter().filter_map(|agent| load(LoaderId::APP, &agent.class));
    let mut nodes =
        Vec::from_iter(agents.flat_map(|id| {
            with_methods(classes, id, |method| matches!(method.name, "premain" | "agentmain"))
        }));
    let loader = own.main_class.map_or(LoaderId::APP, |main| main.place.loader);
    let arguments = launch.words.get(launch.application_arguments.clone()).unwrap_or_default();
    let names =
        arguments.iter().flat_map(|word| word.text.split(['=', ','])).filter(|name| is_qualified_name(name));
    let system_loader = launch.system_loader.iter().filter_map(|given| load(LoaderId::APP, &given.value));
    let named = Vec::from_iter(names.filter_map(|name| load(loader, name)).chain(system_loader));
    nodes.extend(named.iter().flat_map(|&id| with_methods(classes, id, |method| method.is(PUBLIC))));
    let named_own = own.classes.iter().filter(|&&id| own.is_named(classes.get(id).place.root));
    nodes.extend(named_own.flat_map(|&id| with_methods(classes, id, |method| !method.is(PRIVATE))));
    nodes.extend(Frameworks::new(graph, table, own).nodes(named));
    nodes
}

/// Service providers, tests, and the patches that the JDK calls.
pub fn implied(
    graph: &Graph<'_, '_>,
    own: &OwnCode<'_>,
    table: &StartingPoints,
    providers: &[Provider],
) -> Vec<Node> {
    let classes = graph.classes;
    let provided = providers.iter().filter_map(|provider| {
        let (id, service) = (
            classes.load(provider.loader, InternalName::new(&provider.class)).ok()?,
            classes.load(provider.loader, InternalName::new(&provider.service)).ok()?,
        );
        graph
            .scanned(id)
            .filter(|_| !lists(&table.tool_services, &provider.service) || own.has(classes.get(id)))?;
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
        one.is_test
            || is_in_jdk && !class.is_the_runtimes() && !class.place.root.location().starts_with("jrt:")
    };
    let others = graph
        .scans
        .sorted(classes, is_started)
        .into_iter()
        .map(|one| with_methods(classes, one.id, |method| !method.is(PRIVATE)));
    provided.chain(others).flatten().collect()
}
