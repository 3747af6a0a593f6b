//! A `module-info.java` for a jar or directory of the application's own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use bootlayer_modules::classfile::access::{PROTECTED, PUBLIC};
use bootlayer_modules::classfile::{ClassFile, Member, signature};
use bootlayer_modules::descriptor::names::{is_qualified_name, is_within, package_of};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::source::{class_entry, internal_name_of};

use super::Planner;
use crate::known::publisher;
use crate::plan::placement::{Jar, legal_name};
use crate::simulation::Simulation;

/// The dotted names of the classes that a jar's classes use.
#[derive(Default)]
struct Uses {
    all: BTreeSet<String>,
    /// By package: those that its public classes show, and the annotations that its classes have at run time.
    shown: BTreeMap<String, BTreeSet<String>>,
    annotations: BTreeMap<String, BTreeSet<String>>,
}

impl Uses {
    fn of(jar: &Jar<'_>) -> Self {
        let mut uses = Self::default();
        for entry in jar.root.names().iter().filter(|entry| internal_name_of(entry).is_some()) {
            let bytes = jar.root.read(entry).unwrap_or_default();
            let Ok(file) = ClassFile::parse(&bytes) else { continue };
            let (pool, dotted) = (file.pool(), |name: &str| name.replace('/', "."));
            let (package, members) =
                (package_of(&dotted(&file.name())).to_owned(), || file.fields().chain(file.methods()));
            let types = |member: Member<'_>| {
                let declared = Vec::from_iter(signature::classes(&member.descriptor()).map(dotted));
                declared.into_iter().chain(member.exceptions().map(|name| dotted(&name))).collect::<Vec<_>>()
            };
            let annotated = members().map(|member| member.attributes()).chain([file.attributes()]);
            let annotations = annotated
                .filter(|one| one.get("RuntimeVisibleAnnotations").is_some())
                .flat_map(|one| one.annotations(pool));
            let annotations = Vec::from_iter(annotations.map(|annotation| dotted(&annotation.name)));
            let constants = pool
                .tags()
                .filter_map(|(index, _)| Some(dotted(signature::element_class(&pool.class(index)?)?)));
            uses.all.extend(constants.chain(members().flat_map(types)).chain(annotations.clone()));
            if file.access() & PUBLIC != 0 {
                let visible =
                    members().filter(|member| member.access() & (PUBLIC | PROTECTED) != 0).flat_map(types);
                let above = file.super_name().into_iter().chain(file.interfaces()).map(|name| dotted(&name));
                uses.shown.entry(package.clone()).or_default().extend(visible.chain(above));
            }
            uses.annotations.entry(package).or_default().extend(annotations);
        }
        uses
    }
}

impl Planner<'_> {
    /// The name and the source of its descriptor. None if it has one, or can have none.
    pub(super) fn module_info(&self, at: usize, planned: &Simulation) -> Option<(String, String)> {
        let jar = &self.placement.jars[at];
        let usage = self.usage.roots.get(jar.root.location()).filter(|usage| usage.is_own)?;
        (jar.module().is_some() || jar.root.source.as_jar().is_none()).then_some(())?;
        let has_legal_packages = jar.packages.iter().all(|package| is_qualified_name(package));
        (jar.root.find("module-info.class").is_none() && has_legal_packages).then_some(())?;
        let name = jar
            .descriptor
            .as_ref()
            .map(|module| module.name.to_string())
            .or_else(|| jar.packages.first().map(|first| legal_name(first)))?;
        let module_of = |class: &str| {
            let place = planned
                .jvm()
                .find_class_file(LoaderId::APP, &class_entry(class))
                .filter(|_| !jar.packages.contains(package_of(class)))?;
            Some(
                place
                    .module
                    .map(|id| planned.jvm().module(id).name())
                    .ok_or(planned.brief(place.root.location())),
            )
        };
        let (uses, others) = (Uses::of(jar), || {
            self.usage.roots.iter().filter(|(location, _)| *location != jar.root.location())
        });
        let has_main = self.main_class().is_some_and(|class| jar.root.find(&class_entry(&class)).is_some());
        let is_exported =
            |package: &&String| !has_main || others().any(|(_, other)| other.packages.contains_key(*package));
        let exports = Vec::from_iter(jar.packages.iter().filter(is_exported));
        let shown = exports.iter().filter_map(|package| uses.shown.get(*package)).flatten();
        let transitive: BTreeSet<&str> = shown.filter_map(|class| module_of(class)?.ok()).collect();
        let can_name = |class: &&String| {
            planned.jvm().find_class_file(LoaderId::APP, &class_entry(class)).is_some()
                && !matches!(module_of(class), Some(Err(_)))
        };
        let provided = Vec::from_iter(jar.services.iter().filter(|(service, _)| can_name(service)));
        let needed = uses.all.iter().chain(provided.iter().map(|(service, _)| *service));

        let mut text = format!("module {name} {{\n");
        for module in BTreeSet::from_iter(needed.filter_map(|class| module_of(class))) {
            let _ = match module {
                Ok("java.base") => Ok(()),
                Ok(module) => writeln!(
                    text,
                    "    requires {}{module};",
                    if transitive.contains(module) { "transitive " } else { "" }
                ),
                Err(jar) => {
                    let jar = jar.replace(|c: char| c == '\\' || c.is_control(), "/");
                    writeln!(text, "    // {jar} is on the class path, so add --add-reads {name}=ALL-UNNAMED")
                }
            };
        }
        exports.iter().for_each(|package| _ = writeln!(text, "    exports {package};"));
        for package in &jar.packages {
            let frameworks = self.reflecting_on(at, uses.annotations.get(package), &uses.all);
            text.extend(
                (!frameworks.is_empty())
                    .then(|| format!("    opens {package} to {};\n", frameworks.join(", "))),
            );
        }
        let source_name = |class: &String| class.replace('$', ".");
        usage
            .services
            .iter()
            .filter(can_name)
            .for_each(|service| _ = writeln!(text, "    uses {};", source_name(service)));
        for (service, providers) in provided {
            let _ = writeln!(
                text,
                "    provides {} with {};",
                source_name(service),
                Vec::from_iter(providers.iter().map(source_name)).join(", ")
            );
        }
        Some((name, text + "}\n"))
    }

    /// The modules that make unknown members accessible, and that the jar calls or that work with a package's annotations.
    fn reflecting_on(
        &self,
        own: usize,
        annotations: Option<&BTreeSet<String>>,
        used: &BTreeSet<String>,
    ) -> Vec<&str> {
        let annotations = Vec::from_iter(
            annotations
                .into_iter()
                .flatten()
                .map(|name| package_of(name))
                .filter(|package| !is_within(package, "java")),
        );
        let reflects = |at: &usize| {
            let jar = &self.placement.jars[*at];
            let Some(usage) = self
                .usage
                .roots
                .get(jar.root.location())
                .filter(|usage| usage.reflects_blindly && *at != own)
            else {
                return false;
            };
            let knows = |package: &&str| {
                usage.linked_packages.contains(*package)
                    || jar.packages.iter().any(|one| publisher(one) == publisher(package))
            };
            annotations.iter().any(knows) || used.iter().any(|class| jar.packages.contains(package_of(class)))
        };
        let modules = (0..self.placement.jars.len())
            .filter(reflects)
            .filter_map(|at| Some(&*self.placement.module_of(at)?.name));
        BTreeSet::from_iter(modules).into_iter().collect()
    }
}
