//! Damage from merging jars: lists of classes that overwrote one another, and a lost `Multi-Release`.

use bootlayer_modules::InternalName;
use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::define::{Class, ClassId};
use bootlayer_modules::descriptor::names::is_within;
use bootlayer_modules::services::{DIRECTORY, service_file};
use bootlayer_modules::source::Root;
use hashbrown::HashSet;

use super::{Lookups, Request, warning};
use crate::analysis::link::scan::{ClassScan, Part};
use crate::analysis::load_errors::{ignored_overlays, overlays_ignored};
use crate::finding::{Finding, Reach, Severity, code};
use crate::known::{Registry, known, publisher};
use crate::text::some_of;

impl<'j> Lookups<'_, 'j> {
    pub(super) fn unlisted_classes(&self) -> Vec<Finding> {
        let classes = self.cx.classes;
        let asked = self.reached.iter().filter(|(id, _)| self.own.has(classes.get(*id)));
        let asked: HashSet<String> =
            HashSet::from_iter(asked.filter_map(|(_, lookup)| match &lookup.request {
                Request::Service(name) => Some(name.replace('/', ".")),
                _ => None,
            }));
        let is_for_tools = |service: &str| self.table.tool_services.iter().any(|one| one == service);
        let mut found = Vec::new();
        for placed in classes.jvm().placed_roots().filter(|placed| !placed.is_the_runtimes) {
            let is_explicit = placed.module.is_some_and(|module| !module.descriptor().is_automatic());
            let (root, is_main) = (placed.root, self.own.is_main_root(placed.root));
            let Some(jar) = root.source.as_jar().filter(|_| !is_explicit && (is_main || !asked.is_empty()))
            else {
                continue;
            };
            for service in jar.names_under(DIRECTORY).map(|entry| &entry[DIRECTORY.len()..]) {
                let is_asked = asked.contains(service);
                let unlisted = (is_asked || is_main && !is_for_tools(service))
                    .then(|| self.unlisted_providers(root, service, is_asked && is_main));
                found.extend(self.overwritten(
                    root,
                    &service_file(service),
                    &unlisted.flatten().unwrap_or_default(),
                ));
            }
            for registry in known().registries.iter().filter(|_| is_main) {
                found.extend(self.overwritten(
                    root,
                    &registry.entry,
                    &self.unregistered(root, registry).unwrap_or_default(),
                ));
            }
        }
        found
    }

    /// A library leaves out some of its own implementations on purpose. Those lie beside the listed ones, or code
    /// makes them itself.
    fn unlisted_providers(&self, root: &Root, service: &str, in_any_package: bool) -> Option<Vec<ClassId>> {
        let (classes, id) = (self.cx.classes, self.load(None, service)?);
        let (listed, mut others): (Vec<_>, Vec<_>) = self
            .implementations(id)
            .into_iter()
            .partition(|&one| self.is_declared(&classes.get(id).name, classes.get(one)));
        let is_akin = |one: ClassId, other: ClassId| {
            let [package, others] = [one, other].map(|id| &*classes.get(id).package);
            classes.is_subtype(one, other)
                || classes.is_subtype(other, one)
                || !in_any_package && (is_within(package, others) || is_within(others, package))
        };
        others.retain(|&one| {
            let class = classes.get(one);
            std::ptr::eq(class.place.root, root)
                && !class.name.contains('$')
                && self.can_be_provider(one)
                && (in_any_package || self.is_merged_in(class))
                && !listed.iter().any(|&other| is_akin(one, other))
        });
        (!others.is_empty() && !listed.is_empty()).then_some(())?;
        let made = self.made_by_code(&others);
        others.retain(|one| !made.contains(one));
        Some(others)
    }

    /// Whether a class came into its jar from another.
    fn is_merged_in(&self, class: &Class<'j>) -> bool {
        let is_foreign = |main: &Class<'_>| publisher(&main.package) != publisher(&class.package);
        let library = self.cx.library(class);
        // A project can have packages under several names, which then have its own in common.
        let has_its_name = publisher(&class.package).rsplit('.').next() == Some(&library.name);
        library.is_merged_in || !has_its_name && self.own.main_class.is_none_or(is_foreign)
    }

    fn unregistered(&self, root: &Root, registry: &Registry) -> Option<Vec<ClassId>> {
        let classes = self.cx.classes;
        root.find(&registry.entry)?;
        let places = classes.jvm().find_resources(self.loader_of(None), &registry.entry);
        let lists =
            Vec::from_iter(places.iter().filter_map(|place| place.read(&registry.entry).ok())).concat();
        let is_in_root = |id: ClassId| std::ptr::eq(classes.get(id).place.root, root);
        let mut found = match (&registry.supertype, &registry.annotation) {
            (Some(supertype), _) => self.implementations(self.load(None, supertype)?),
            (None, annotation) => {
                let name = annotation.as_ref()?.replace('.', "/");
                let has_it = |one: &ClassScan| {
                    let bytes = classes.get(one.id).bytes().unwrap_or_default();
                    let file = ClassFile::parse(&bytes);
                    file.is_ok_and(|file| {
                        file.attributes().annotations(file.pool()).iter().any(|own| own.name == name)
                    })
                };
                let annotated = self
                    .graph
                    .scans
                    .sorted(classes, |one| one.is_annotated && is_in_root(one.id) && has_it(one));
                annotated.into_iter().map(|one| one.id).collect()
            }
        };
        let is_listed = |id| memchr::memmem::find(&lists, classes.get(id).dotted_name().as_bytes()).is_some();
        let listed = HashSet::<&str>::from_iter(
            found.iter().filter(|&&id| is_listed(id)).map(|&id| &*classes.get(id).package),
        );
        found.retain(|&id| {
            let class = classes.get(id);
            is_in_root(id)
                && self.is_merged_in(class)
                && !class.name.contains('$')
                && !listed.iter().any(|package| is_within(&class.package, package))
        });
        Some(found)
    }

    fn overwritten(&self, root: &'j Root, entry: &str, unlisted: &[ClassId]) -> Option<Finding> {
        let names = Vec::from_iter(unlisted.iter().map(|&id| self.cx.classes.get(id).dotted_name()));
        let (first, jar) = (names.first()?.clone(), self.brief(root));
        let subject = format!("{},{entry}", self.cx.simulation.short(root.location()));
        let finding = warning(code::PROVIDER_NOT_LISTED, &subject, format!("{jar} has {}, which its {entry} does not list", some_of(&names, 3)))
            .note("when jars are merged, files of one name overwrite one another")
            .fix(match entry.starts_with(DIRECTORY) {
                true => "merge the service files: ServicesResourceTransformer in Maven's shade plugin, or mergeServiceFiles() in Gradle's shadow plugin".into(),
                false => format!("merge the copies of {entry} when you merge the jars, or keep the jars apart"),
            });
        Some(finding.about(first).blaming([root.location()]).with_possible_faults(names))
    }

    /// The jars whose classes for newer JDKs are ignored, where a run gets to one that has such a twin.
    pub(super) fn lost_overlays(&self) -> Vec<Finding> {
        let simulation = self.cx.simulation;
        let of_root = |(loader, root): (_, &Root)| {
            let runs = |(_, base): &(&str, &str)| {
                let id = self.cx.classes.load(loader, InternalName::new(base.trim_end_matches(".class")));
                id.is_ok_and(|id| {
                    self.has_entries
                        && self.runs(Part::Init.of(id))
                        && std::ptr::eq(self.cx.classes.get(id).place.root, root)
                })
            };
            let (entry, base) = ignored_overlays(simulation, loader, root).find(runs)?;
            let class = base.trim_end_matches(".class").replace('/', ".");
            // A library that is published so has been tested so.
            let severity =
                if self.own.is_main_root(root) || simulation.libraries_in(root)[0].version.is_none() {
                    Severity::Warning
                } else {
                    Severity::Note
                };
            let finding = Finding { severity, ..overlays_ignored(simulation, loader, root, entry) };
            Some(
                finding
                    .note(format!("a run gets to {class}, and has the one for JDK 8"))
                    .about(class)
                    .reached(Reach::Possible),
            )
        };
        simulation.jvm().roots_to_link().into_iter().filter_map(of_root).collect()
    }
}
