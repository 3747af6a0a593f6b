//! Services that have no provider, and JDBC URLs that no driver takes.

use std::cell::LazyCell;

use bootlayer_modules::classfile::ClassFile;
use bootlayer_modules::classfile::access::{ABSTRACT, INTERFACE, PUBLIC};
use bootlayer_modules::define::{Class, ClassId};
use bootlayer_modules::descriptor::names::is_within;
use bootlayer_modules::services::{candidates, service_file};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::{Failure, Lookups, Matters, ResultUse, warning};
use crate::analysis::link::graph::Subtypes;
use crate::analysis::link::scan::{Node, Part};
use crate::finding::{Finding, code};
use crate::known::known;

const DRIVER: &str = "java/sql/Driver";

impl<'j> Lookups<'_, 'j> {
    pub(super) fn service(
        &self,
        caller: Option<&Class<'j>>,
        name: &str,
        result: ResultUse,
    ) -> Option<Failure> {
        let (service, loader) = (self.load(caller, name)?, self.loader_of(caller));
        let is_provided = self.providers.iter().any(|provider| provider.service == name)
            || !candidates(self.cx.classes, loader, service).is_empty();
        // A description has the names of JDK 8's service files, and not their lines.
        (!is_provided
            && self.cx.classes.jvm().find_resource(loader, &service_file(&name.replace('/', "."))).is_none())
        .then_some(())?;
        let dotted = name.replace('/', ".");
        let finding =
            warning(code::SERVICE_NOT_PROVIDED, &dotted, format!("the service {dotted} has no provider"))
                .about(&*dotted);
        let is_own = caller.is_none_or(|class| self.own.has(class));
        // Libraries have many services that nobody need provide.
        (is_own || result == ResultUse::Needed).then_some(())?;
        // Code that makes some itself has its defaults, and asks for more in case there are any.
        let has_defaults = LazyCell::new(|| {
            let all = self.implementations(service);
            self.made_by_code(&all).iter().any(|&id| self.can_be_provider(id))
        });
        let fits = |_| result == ResultUse::Needed || !*has_defaults;
        let (finding, is_meant) = match self.would_provide(finding.clone(), service, fits) {
            Some(finding) => (finding, true),
            None => (finding.fix(format!("add a jar that provides {dotted}")), false),
        };
        match result {
            ResultUse::Needed => {
                Failure::throwing("java.util.NoSuchElementException", finding, Matters::NearOwnCode)
            }
            _ => Failure::unexpected(
                None,
                finding,
                if is_meant { Matters::InOwnCode } else { Matters::Seldom },
            ),
        }
    }

    /// A library gets its URL and its driver from the application's configuration.
    pub(super) fn driver(&self, caller: Option<&Class<'j>>, subprotocol: Option<&str>) -> Option<Failure> {
        (subprotocol.is_some() || caller.is_none_or(|class| self.own.has(class))).then_some(())?;
        let (classes, service) = (self.cx.classes, self.load(None, DRIVER)?);
        let described = known().jdbc_drivers.iter().find(|one| Some(&*one.subprotocol) == subprotocol);
        let word = subprotocol.map(|word| format!("jdbc:{word}"));
        let is_described = |class: &Class<'_>| {
            described.is_some_and(|one| one.packages.iter().any(|package| is_within(&class.package, package)))
        };
        // A driver that the table lacks mostly has its prefix as a constant, in its own class or a superclass.
        let takes_it = |id: ClassId| {
            let has_word = |word: &String| self.has_string(id, |text| text.contains(word));
            let is_other = || {
                let mut packages = known().jdbc_drivers.iter().flat_map(|one| &one.packages);
                packages.any(|package| is_within(&classes.get(id).package, package))
                    || self.has_string(id, |text| text.len() > "jdbc:".len() && text.starts_with("jdbc:"))
            };
            is_described(classes.get(id)) || word.as_ref().is_none_or(has_word) || !is_other()
        };
        // A driver registers itself when it is initialised.
        let is_registered = |id: ClassId| {
            self.is_declared(DRIVER, classes.get(id))
                || self.has_entries && self.graph.reaches(Part::Init.of(id))
        };
        if self.implementations(service).into_iter().any(|id| is_registered(id) && takes_it(id)) {
            return None;
        }
        let what =
            word.as_ref().map_or("is registered".into(), |word| format!("takes URLs that start with {word}"));
        let finding = warning(
            code::SERVICE_NOT_PROVIDED,
            word.as_deref().unwrap_or("java.sql.Driver"),
            format!("no JDBC driver {what}"),
        );
        let unregistered = self.would_provide(finding.clone(), service, takes_it);
        // Code that loads a driver by a name from its configuration registers it.
        let may_be_loaded = unregistered.is_some() && self.own_code_loads_by_name();
        let finding = unregistered.unwrap_or_else(|| match described {
            Some(driver) => finding.fix(format!("add {} to the class path", driver.artifact)),
            None => finding.fix("add the database's driver to the class path"),
        });
        let matters = if may_be_loaded { Matters::Seldom } else { Matters::InOwnCode };
        Failure::unexpected(Some("java.sql.SQLException"), finding.about("java.sql.Driver"), matters)
    }

    fn own_code_loads_by_name(&self) -> bool {
        let mut own = self.own.classes.iter().filter_map(|&id| self.graph.scanned(id));
        own.any(|one| one.methods.iter().any(|method| method.loads_by_name))
    }

    /// Adds what would provide a service, if the launch has such a module or class.
    pub(super) fn would_provide(
        &self,
        finding: Finding,
        service: ClassId,
        fits: impl Fn(ClassId) -> bool,
    ) -> Option<Finding> {
        let (simulation, name) = (self.cx.simulation, self.cx.classes.get(service).dotted_name());
        let mut unresolved = simulation.unresolved_modules();
        if let Some(module) =
            unresolved.find(|module| module.descriptor.provides.iter().any(|one| *one.service == *name))
        {
            let finding =
                finding.note(format!("the module {} provides it, and is not resolved", module.name()));
            return Some(
                finding.fix_by_adding(["--add-modules", module.name()]).blaming([module.location()]),
            );
        }
        let id =
            self.implementations(service).into_iter().find(|&id| self.can_be_provider(id) && fits(id))?;
        let class = self.cx.classes.get(id);
        let (provider, location) = (class.dotted_name(), self.brief(class.place.root));
        let module = class.place.module.map(|id| simulation.jvm().module(id).descriptor());
        let fix = match module.filter(|module| !module.is_automatic()) {
            Some(module) => {
                format!("write `provides {name} with {provider};` in the module-info.java of {}", module.name)
            }
            None => format!(
                "list {provider} in {}; if you merge jars, merge their service files too",
                service_file(&name)
            ),
        };
        let finding = finding.note(format!("{provider} in {location} could provide it, and is not declared"));
        Some(finding.fix(fix).blaming([class.place.root.location()]))
    }

    /// The application's concrete classes of a type.
    pub(super) fn implementations(&self, service: ClassId) -> Vec<ClassId> {
        let classes = self.cx.classes;
        let mut all = self.subtypes.get_or_init(|| Subtypes::of(self.graph)).below(service);
        all.retain(|&id| self.graph.scanned(id).is_some() && !classes.get(id).is(ABSTRACT | INTERFACE));
        all.sort_by_key(|&id| (classes.get(id).place.loader, &*classes.get(id).name));
        all
    }

    /// Those of these classes that another class makes an instance of.
    pub(super) fn made_by_code(&self, ids: &[ClassId]) -> HashSet<ClassId> {
        let asked = HashSet::<ClassId>::from_iter(ids.iter().copied());
        let made = self.graph.scans.unordered().flat_map_iter(|one| {
            let is_made =
                |to: Node| to.part() == Part::Instance && to.class != one.id && asked.contains(&to.class);
            one.edges_to(is_made).map(|(_, edge)| edge.to.class)
        });
        HashSet::from_iter(made.collect::<Vec<_>>())
    }

    pub(super) fn can_be_provider(&self, id: ClassId) -> bool {
        let class = self.cx.classes.get(id);
        class.is(PUBLIC) && class.methods.find("<init>", "()V").is_some_and(|found| found.is(PUBLIC))
    }

    pub(super) fn is_declared(&self, service: &str, class: &Class<'_>) -> bool {
        self.providers.iter().any(|provider| provider.service == service && *provider.class == *class.name)
    }

    /// Whether a class, or a superclass outside the JDK, has such a constant.
    pub(super) fn has_string(&self, id: ClassId, is_wanted: impl Fn(&str) -> bool) -> bool {
        let mut ancestry = self.cx.classes.ancestry(id).filter(|(_, class)| !class.is_the_runtimes());
        ancestry.any(|(_, class)| {
            let bytes = class.bytes().unwrap_or_default();
            ClassFile::parse(&bytes).is_ok_and(|file| {
                file.pool()
                    .tags()
                    .filter_map(|(index, _)| file.pool().string(index))
                    .any(|text| is_wanted(&text))
            })
        })
    }
}
