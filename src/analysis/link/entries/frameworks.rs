//! The classes that frameworks start by reflection, as a table of starting points describes them.

use std::sync::Arc;

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE, PRIVATE};
use bootlayer_modules::classfile::{Annotation, ClassFile, ElementValue};
use bootlayer_modules::define::ClassId;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::symbol::Symbol;
use dashmap::DashMap;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::{OwnCode, StartingPoints};
use crate::analysis::link::graph::Graph;
use crate::analysis::link::scan::{ClassScan, Node, Part};

/// The names of annotations, each with the classes that it names.
type Annotations = Arc<[(String, Vec<String>)]>;

pub struct Frameworks<'f, 'a, 'j> {
    graph: &'f Graph<'a, 'j>,
    table: &'f StartingPoints,
    own: &'f OwnCode<'f>,
    /// Those on each annotation, which many classes have.
    on_annotations: DashMap<ClassId, Annotations>,
}

/// Whether a list of dotted names has this internal one.
pub fn lists(names: &[String], internal: &str) -> bool {
    names.iter().any(|name| name.len() == internal.len() && name.split('.').eq(internal.split('/')))
}

impl<'f, 'a, 'j> Frameworks<'f, 'a, 'j> {
    pub fn new(graph: &'f Graph<'a, 'j>, table: &'f StartingPoints, own: &'f OwnCode<'f>) -> Self {
        Self { graph, table, own, on_annotations: DashMap::new() }
    }

    /// What runs of each started class. `named` are classes that the launch names, which start too.
    pub fn nodes(&self, named: Vec<ClassId>) -> Vec<Node> {
        let mut next = [named, self.in_own_code(), self.in_manifests(), self.listed()].concat();
        let (mut seen, mut nodes) = (HashSet::new(), Vec::new());
        while !next.is_empty() {
            next.retain(|&id| self.graph.scanned(id).is_some() && seen.insert(id));
            let started: Vec<_> = next.par_iter().filter_map(|&id| self.start(id)).collect();
            nodes.extend(started.iter().flat_map(|(nodes, _)| nodes));
            next = started.into_iter().flat_map(|(_, more)| more).collect();
        }
        nodes
    }

    fn load(&self, loader: LoaderId, name: &str) -> Option<ClassId> {
        self.graph.classes.load(loader, InternalName::of_dotted(name)).ok()
    }

    fn in_own_code(&self) -> Vec<ClassId> {
        let classes = self.graph.classes;
        let bases: HashSet<Symbol> = self
            .table
            .subtypes
            .iter()
            .map(|name| Symbol::of(InternalName::of_dotted(name).as_str()))
            .collect();
        let is_subtype =
            |id| classes.supertypes(id).iter().any(|&above| bases.contains(&classes.get(above).symbol));
        let is_candidate = |one: &&ClassScan| {
            !classes.get(one.id).is(ABSTRACT | INTERFACE) && (one.is_annotated || is_subtype(one.id))
        };
        let started = |one: &ClassScan| {
            let (annotations, loader) = (self.annotations(one.id), classes.get(one.id).place.loader);
            let is_started =
                is_subtype(one.id) || annotations.keys().any(|name| lists(&self.table.annotations, name));
            // Whatever the framework, an annotation names a class for it to make, such as a subcommand or a converter.
            let mut named =
                Vec::from_iter(annotations.into_values().flatten().filter(|name| name.contains('/')));
            named.sort();
            let named = named.into_iter().filter_map(move |name| self.load(loader, &name));
            is_started.then_some(one.id).into_iter().chain(named.filter(|&id| self.own.has(classes.get(id))))
        };
        let own = self.own.classes.par_iter().filter_map(|&id| self.graph.scanned(id));
        own.filter(is_candidate).flat_map_iter(started).collect()
    }

    /// The annotations of a class, and theirs, each with the classes that it names.
    fn annotations(&self, id: ClassId) -> HashMap<String, Vec<String>> {
        self.with_their_own(id, self.read_annotations(id))
    }

    fn with_their_own(&self, id: ClassId, direct: Annotations) -> HashMap<String, Vec<String>> {
        let (mut found, mut pending) = (HashMap::<_, Vec<_>>::new(), vec![(id, direct)]);
        while let Some((id, annotations)) = pending.pop() {
            for (name, named) in annotations.iter() {
                if !found.contains_key(name) {
                    let own = self.load(self.graph.classes.get(id).place.loader, name);
                    pending.extend(own.map(|own| (own, self.on_annotation(own))));
                }
                found.entry_ref(name.as_str()).or_default().extend_from_slice(named);
            }
        }
        found
    }

    fn on_annotation(&self, id: ClassId) -> Annotations {
        let known = self.on_annotations.get(&id).map(|known| known.clone());
        known.unwrap_or_else(|| self.on_annotations.entry(id).or_insert(self.read_annotations(id)).clone())
    }

    fn read_annotations(&self, id: ClassId) -> Annotations {
        let read = || {
            self.graph.scanned(id).filter(|one| one.is_annotated)?;
            let bytes = self.graph.classes.get(id).bytes().ok()?;
            let file = ClassFile::parse(&bytes).ok()?;
            Some(owned(&file.attributes().annotations(file.pool())))
        };
        read().unwrap_or_default()
    }

    fn in_manifests(&self) -> Vec<ClassId> {
        let Some(main) = self.own.main_class else { return Vec::new() };
        let manifest = main.place.root.source.as_jar().and_then(|jar| jar.manifest());
        let named = self.table.manifest_attributes.iter().filter_map(|name| manifest?.attribute(name));
        named.filter_map(|name| self.load(main.place.loader, name.trim())).collect()
    }

    fn listed(&self) -> Vec<ClassId> {
        let mut found = Vec::new();
        for (loader, root) in self.graph.classes.jvm().roots_to_link() {
            let applies = |name: &str| {
                self.table.only_with.get(name).is_none_or(|other| self.load(loader, other).is_some())
            };
            for bytes in self.table.lists.iter().filter_map(|name| root.read(name).ok()) {
                for (key, values) in
                    rows(&bytes).into_iter().filter(|(key, _)| !self.table.skipped_keys.contains(key))
                {
                    // A line without `=` is a class itself. Else the key is the type that its values are loaded for.
                    let Some(key) = self.load(loader, &key) else { continue };
                    let values = values.split(',').map(str::trim).filter(|name| !name.is_empty());
                    match values.clone().next() {
                        Some(_) => found.extend(
                            values.filter(|name| applies(name)).filter_map(|name| self.load(loader, name)),
                        ),
                        None => found.push(key),
                    }
                }
            }
        }
        // Lists have a class for each library that a framework supports, and it passes over those that don't link.
        found.retain(|&id| {
            self.graph
                .scanned(id)
                .is_some_and(|one| one.sites.iter().all(|site| site.node != Some(Part::Link.of(id))))
        });
        found
    }

    /// What runs of a class whose conditions hold, and the classes that it brings.
    fn start(&self, id: ClassId) -> Option<(Vec<Node>, Vec<ClassId>)> {
        let class = self.graph.classes.get(id);
        let (bytes, loader, is_own) = (class.bytes().ok()?, class.place.loader, self.own.has(class));
        let file = ClassFile::parse(&bytes).ok()?;
        let holds = |annotation: &Annotation<'_>| {
            let mut named = named_by(annotation).map(|name| self.load(loader, &name));
            match &*annotation.name {
                name if lists(&self.table.if_present, name) => named.all(|found| found.is_some()),
                name if lists(&self.table.if_absent, name) => named.all(|found| found.is_none()),
                name => is_own || !lists(&self.table.if_configured, name),
            }
        };
        let on_class = file.attributes().annotations(file.pool());
        on_class.iter().all(holds).then_some(())?;
        let mut nodes = vec![if class.is(ABSTRACT | INTERFACE) { Part::Link } else { Part::Instance }.of(id)];
        for (index, method) in file.methods().enumerate() {
            let annotations = method.attributes().annotations(file.pool());
            let is_called = method.name_bytes() == b"<init>"
                || !annotations.is_empty()
                || is_own && method.access() & PRIVATE == 0;
            nodes.extend(
                (is_called && annotations.iter().all(holds)).then(|| Part::Method(index as u16).of(id)),
            );
        }
        let mut imports = Vec::from_iter(
            self.with_their_own(id, owned(&on_class))
                .into_iter()
                .filter(|(name, _)| lists(&self.table.imports, name))
                .flat_map(|(_, named)| named),
        );
        imports.sort();
        let nested = class
            .nest_members
            .iter()
            .filter(|name| name.rsplit_once('$').is_some_and(|(outer, _)| outer == &*class.name));
        let is_component =
            |&id: &ClassId| self.annotations(id).keys().any(|name| lists(&self.table.annotations, name));
        let nested = nested.filter_map(|name| self.load(loader, name)).filter(is_component);
        Some((nodes, imports.iter().filter_map(|name| self.load(loader, name)).chain(nested).collect()))
    }
}

fn owned(annotations: &[Annotation<'_>]) -> Annotations {
    annotations.iter().map(|one| (one.name.to_string(), named_by(one).collect())).collect()
}

/// The classes that an annotation names, as literals or as strings.
fn named_by<'a>(annotation: &'a Annotation<'_>) -> impl Iterator<Item = String> + 'a {
    annotation.values.iter().filter_map(|(_, value)| match value {
        ElementValue::Class(name) | ElementValue::Text(name) => Some(name.to_string()),
        ElementValue::Boolean(_) => None,
    })
}

/// The properties of a file, up to a line that is malformed.
fn rows(bytes: &[u8]) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let _ = java_properties::PropertiesIter::new(bytes).read_into(|key, value| rows.push((key, value)));
    rows
}
