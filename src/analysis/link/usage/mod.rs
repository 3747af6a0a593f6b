//! Which classes a launch can come to load, by any means, and what they name.
//!
//! The call graph misses what reflection does, and leaving out a jar or a module on its word would break a run. So this
//! starts from it, and then follows every name: in a class's constants, in its strings, and in the resources of its jar.

mod names;

use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::ClassId;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::parallel;
use bootlayer_modules::source::{Root, directory_of};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::entries::OwnCode;
use super::lookups::Request;
use super::scan::{ClassScan, Part};
use super::{Analysis, services};
use crate::known::Facility;
pub(crate) use names::{BUNDLE_CONTROL, is_about_the_jar};
use names::{Named, OPENERS, in_class, in_text};

/// A larger resource is data, and names no class.
const LARGEST_RESOURCE: usize = 4 << 20;

/// What the classes of one jar or directory that can load do.
#[derive(Clone, Debug, Default)]
pub struct RootUsage {
    /// Whether a run can need a class or a resource of it.
    pub is_needed: bool,
    /// Whether it is the application's, and no library.
    pub is_own: bool,
    /// The dotted packages that they name, each with a class that does.
    pub packages: BTreeMap<String, String>,
    /// Those that are named by code, and not only in a string or a resource.
    pub linked_packages: BTreeSet<String>,
    /// The packages that are named by a class which makes members accessible.
    pub opened_packages: BTreeSet<String>,
    /// Whether one makes members accessible that only a run can tell.
    pub reflects_blindly: bool,
    /// The JDK's modules that all of its classes name, those that never load too.
    pub jdk_modules: BTreeSet<String>,
    /// Which of [`names::TELLING_WORDS`] they have.
    pub words: BTreeSet<&'static str>,
    /// The dotted names of the services that any of its classes loads.
    pub services: BTreeSet<String>,
}

/// That of a whole launch.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// By location.
    pub roots: BTreeMap<String, RootUsage>,
    /// The JDK's modules that only provide services, each with the reason that it is needed.
    pub providers: BTreeMap<&'static str, String>,
}

struct Search<'a, 'j> {
    analysis: &'a Analysis<'a, 'j>,
    roots: Vec<&'a Root>,
    /// By internal name. Several loaders can each have one.
    classes: BTreeMap<&'a str, Vec<ClassId>>,
    /// The roots that have a resource, by its name and by its last part without an ending.
    resources: HashMap<String, Vec<usize>>,
    jdk_packages: HashSet<String>,
}

/// What one class or one root's resources lead to.
#[derive(Default)]
struct Found {
    classes: Vec<ClassId>,
    roots: Vec<usize>,
    packages: Vec<(String, bool)>,
    words: Vec<&'static str>,
    reflects_blindly: bool,
}

pub fn of(analysis: &Analysis<'_, '_>) -> Usage {
    let Analysis { cx, graph, own, .. } = analysis;
    let (search, all) = (Search::new(analysis), graph.scans.sorted(cx.classes, |_| true));
    let positions: HashMap<&str, usize> =
        search.roots.iter().enumerate().map(|(at, root)| (root.location(), at)).collect();
    let root_of = |id: ClassId| positions.get(cx.classes.get(id).place.root.location()).copied();
    let mut usages = vec![RootUsage::default(); search.roots.len()];
    for (one, at) in all.iter().filter_map(|one| Some((one, root_of(one.id)?))) {
        usages[at].is_own |= own.has(cx.classes.get(one.id));
        usages[at]
            .jdk_modules
            .extend(one.modules.iter().map(|&id| cx.classes.jvm().module(id).name().into()));
        let services = one.lookups.iter().filter_map(|lookup| {
            if let Request::Service(name) = &lookup.request { Some(name) } else { None }
        });
        usages[at].services.extend(services.map(|name| name.replace('/', ".")));
    }
    let (mut next, mut loaded) = (search.start(own, &all), HashSet::new());
    while !next.classes.is_empty() || !next.roots.is_empty() {
        next.classes.retain(|&id| loaded.insert(id));
        next.roots.extend(next.classes.iter().filter_map(|&id| root_of(id)));
        next.roots.retain(|&at| !std::mem::replace(&mut usages[at].is_needed, true));
        let of_classes = next.classes.par_iter().map(|&id| (root_of(id), Some(id), search.class(id)));
        let of_roots = next.roots.par_iter().map(|&at| (Some(at), None, search.resources_of(at)));
        let (found, mut after) = (of_classes.chain(of_roots).collect::<Vec<_>>(), Found::default());
        for (at, id, found) in found {
            after.classes.extend(found.classes.into_iter().filter(|id| !loaded.contains(id)));
            after.roots.extend(found.roots);
            let Some(at) = at else { continue };
            let (usage, opens) = (&mut usages[at], found.words.iter().any(|word| OPENERS.contains(word)));
            for (package, is_linked) in found.packages {
                if !usage.packages.contains_key(&package) {
                    let user = id.map_or("a resource".into(), |id| cx.classes.get(id).dotted_name());
                    usage.packages.insert(package.clone(), user);
                }
                usage.opened_packages.extend(opens.then(|| package.clone()));
                usage.linked_packages.extend(is_linked.then_some(package));
            }
            usage.words.extend(found.words);
            usage.reflects_blindly |= found.reflects_blindly;
        }
        next = after;
    }
    // Much code can take any locale or charset, and their modules are large, so for those a call must lead there.
    let counts =
        |id, facility| loaded.contains(&id) && !matches!(facility, Facility::Locale | Facility::Charset);
    let providers = analysis.lookups.jdk_providers_or(counts).into_iter();
    Usage {
        providers: providers
            .map(|(module, (id, what))| (module, format!("{} asks for {what}", cx.user(id, None))))
            .collect(),
        roots: search.roots.iter().map(|root| root.location().into()).zip(usages).collect(),
    }
}

impl<'a, 'j> Search<'a, 'j> {
    fn new(analysis: &'a Analysis<'a, 'j>) -> Self {
        let (cx, jvm) = (analysis.cx, analysis.cx.classes.jvm());
        let mut seen = HashSet::new();
        let roots = jvm.placed_roots().filter(|one| !one.is_the_runtimes && seen.insert(one.root.location()));
        let (roots, mut classes) = (Vec::from_iter(roots.map(|one| one.root)), BTreeMap::<_, Vec<_>>::new());
        for one in analysis.graph.scans.sorted(cx.classes, |_| true) {
            classes.entry(&*cx.classes.get(one.id).name).or_default().push(one.id);
        }
        let mut resources = HashMap::<_, Vec<_>>::new();
        for (at, names) in parallel::map(&roots, |root| names::resources(root)).into_iter().enumerate() {
            for name in names {
                let last = name.rsplit('/').next().unwrap_or_default();
                let bundle =
                    name.strip_suffix(".properties").map(|stem| stem.split('_').next().unwrap_or(stem));
                let keys = [&*name, last, directory_of(&name)].into_iter().chain(bundle);
                for holders in keys.filter(|key| key.contains(['.', '/']) && *key != "META-INF/services") {
                    let holders = resources.entry_ref(holders).or_default();
                    holders.extend((holders.last() != Some(&at)).then_some(at));
                }
            }
        }
        let packages = jvm.runtime.modules.iter().flat_map(|module| &module.descriptor.packages);
        Self {
            analysis,
            roots,
            classes,
            resources,
            jdk_packages: packages.map(|name| name.replace('.', "/")).collect(),
        }
    }

    /// What calls reach, what frameworks and services start, and what the command line names.
    fn start(&self, own: &OwnCode<'_>, all: &[&ClassScan]) -> Found {
        let Analysis { cx, graph, paths, .. } = self.analysis;
        let is_own = |one: &ClassScan| own.has(cx.classes.get(one.id));
        let is_reached = |one: &ClassScan| {
            let methods = (0..one.methods.len()).map(|index| Part::Method(index as u16));
            methods.chain([Part::Link]).any(|part| graph.reaches(part.of(one.id)))
        };
        let loads_any =
            all.iter().any(|one| is_own(one) && one.methods.iter().any(|method| method.loads_by_name));
        let is_started = |one: &ClassScan| {
            paths.is_none() || is_reached(one) || is_own(one) && (loads_any || one.is_annotated)
        };
        let mut found = Found {
            classes: all.par_iter().filter(|one| is_started(one)).map(|one| one.id).collect(),
            ..Found::default()
        };
        services::declared(cx.classes.jvm())
            .iter()
            .for_each(|provider| self.follow(Named::Linked(&provider.class), &mut found));
        cx.simulation
            .launch
            .words
            .iter()
            .for_each(|word| in_text(word.text.as_bytes(), &mut |name| self.follow(name, &mut found)));
        let recorded: HashSet<&str> =
            cx.simulation.recorded_classes().into_iter().map(|(_, source, _)| source).collect();
        found.roots.extend((0..self.roots.len()).filter(|&at| {
            let root = self.roots[at];
            root.source.as_jar().is_none()
                || recorded.contains(root.location())
                || names::is_sought_unnamed(root)
        }));
        found
    }

    fn class(&self, id: ClassId) -> Found {
        let (mut found, bytes) =
            (Found::default(), self.analysis.cx.classes.get(id).bytes().unwrap_or_default());
        let Ok(file) = ClassFile::parse(&bytes) else { return found };
        let words = in_class(&file, &mut |name| self.follow(name, &mut found));
        if words.iter().any(|word| OPENERS.contains(word)) {
            let known: usize = self
                .analysis
                .graph
                .scanned(id)
                .iter()
                .flat_map(|one| &one.methods)
                .map(|method| usize::from(method.known_openings))
                .sum();
            found.reflects_blindly = names::openings(&file) > known;
        }
        found.packages.sort_unstable();
        found.packages.dedup();
        Found { words, ..found }
    }

    fn resources_of(&self, at: usize) -> Found {
        let (root, mut found) = (self.roots[at], Found::default());
        for name in names::resources(root) {
            let size =
                root.source.as_jar().and_then(|jar| jar.checksum(&name)).map_or(0, |(_, size)| size as usize);
            if let Some(bytes) = (size <= LARGEST_RESOURCE).then(|| root.read(&name).ok()).flatten() {
                in_text(&bytes, &mut |name| self.follow(name, &mut found));
            }
        }
        found
    }

    fn follow(&self, named: Named<'_>, found: &mut Found) {
        let (Named::Linked(text) | Named::InText(text)) = named;
        let is_linked = matches!(named, Named::Linked(_));
        if is_linked && text.starts_with("java/lang/") && directory_of(text) == "java/lang" {
            return;
        }
        let name = if is_linked {
            text.into()
        } else {
            std::borrow::Cow::from(text.trim_end_matches(".class").replace('.', "/"))
        };
        let (classes, package) = (self.classes.get(&*name), directory_of(&name));
        found.classes.extend(classes.into_iter().flatten());
        let is_class =
            || is_linked || name[package.len()..].trim_start_matches('/').starts_with(char::is_uppercase);
        if classes.is_some() || self.jdk_packages.contains(package) && is_class() {
            found.packages.push((package_of(&name.replace('/', ".")).into(), is_linked));
        }
        if is_linked {
            return;
        }
        found.roots.extend(
            [text.trim_start_matches('/').trim_end_matches('/'), &name]
                .iter()
                .filter_map(|key| self.resources.get(*key))
                .flatten(),
        );
        // Code makes a name from a package, or scans one.
        if classes.is_none() && name.trim_end_matches('/').matches('/').count() >= 2 {
            let below = self.classes.range(&*name..).take_while(|(other, _)| other.starts_with(&*name));
            found.classes.extend(below.flat_map(|(_, ids)| ids));
        }
    }
}
