//! What `ServiceLoader.load(service, loader)` finds.
//!
//! First come the providers that modules declare, for each loader from the given one up through its
//! parents; a layer's loader stands for its whole layer. Then come the names in the
//! `META-INF/services` files that the loader finds, less the classes of named modules.

use std::borrow::Cow;

use hashbrown::HashSet;

use crate::InternalName;
use crate::access::{Access, ModuleOrUnnamed};
use crate::classfile::Throwable;
use crate::classfile::access::{ABSTRACT, INTERFACE, PUBLIC, STATIC};
use crate::define::{Cause, ClassId, Classes};
use crate::descriptor::names::{is_identifier_part, is_identifier_start, is_qualified_name};
use crate::descriptor::service_file_lines;
use crate::jvm::Jvm;
use crate::loader::{LoaderId, Place};
use crate::resolve::Module;
use crate::source::Root;

/// Where service files lie.
pub const DIRECTORY: &str = "META-INF/services/";
const FAILURE: &str = "java.util.ServiceConfigurationError";

/// A provider that `ServiceLoader` comes across.
#[derive(Clone, Debug)]
pub struct Candidate<'j> {
    /// The dotted name, as it is declared.
    pub name: String,
    /// Where it is declared.
    pub declared: DeclaredIn<'j>,
    /// What becomes of it.
    pub outcome: ProviderOutcome,
}

/// Where a provider is declared.
#[derive(Clone, Copy, Debug)]
pub enum DeclaredIn<'j> {
    /// In a module's descriptor.
    Module(&'j Module),
    /// In a `META-INF/services` file.
    File(Place<'j>),
}

/// What becomes of a [`Candidate`].
#[derive(Clone, Debug)]
pub enum ProviderOutcome {
    /// It is found. This is its `Provider.type()`: its class, or what its `provider()` method returns.
    Found(ClassId),
    /// The iteration throws this when it gets there.
    Throws(Throwable),
    /// Its module does not read the module of this service type.
    NotReading,
    /// A file names it, but it is in a named module, where only the descriptor counts.
    InNamedModule,
}

/// The entry that lists the providers of a service.
pub fn service_file(service: &str) -> String {
    format!("{DIRECTORY}{service}")
}

/// The service files among the entries of a root: each service's name, with the lines of its file.
pub fn service_files<'a>(
    root: &'a Root,
    entries: &'a [Cow<'_, str>],
) -> impl Iterator<Item = (&'a str, Vec<String>)> {
    let files = entries.iter().filter_map(|entry| Some((entry, entry.strip_prefix(DIRECTORY)?)));
    let lines = |entry| service_file_lines(&root.read(entry).unwrap_or_default());
    files
        .filter(|(_, service)| is_qualified_name(service))
        .map(move |(entry, service)| (service, lines(entry)))
}

/// Whether `ServiceLoader` takes a line of a service file for the name of a class.
pub fn is_provider_name(line: &str) -> bool {
    line.starts_with(is_identifier_start) && line.chars().all(|c| c == '.' || is_identifier_part(c))
}

/// What `ServiceLoader.load` throws at a caller on the class path, if the service is out of its reach.
pub fn refusal(classes: &Classes<'_>, service: ClassId) -> Option<Throwable> {
    let class = classes.get(service);
    let is_exported =
        classes.jvm().grants(class.party(), &class.package, Access::Export, ModuleOrUnnamed::Unnamed);
    let message = || format!("{}: service type not accessible to unnamed module", class.dotted_name());
    (!is_exported).then(|| Throwable::new(FAILURE, message()))
}

/// Every provider on the way of `loader`, in order. As in Java, the boot loader stands for `app`.
pub fn candidates<'j>(classes: &Classes<'j>, loader: LoaderId, service: ClassId) -> Vec<Candidate<'j>> {
    let (jvm, name) = (classes.jvm(), classes.get(service).dotted_name());
    let loader = if loader == LoaderId::BOOT { LoaderId::APP } else { loader };
    let search = Search { classes, service, name: &name };
    let mut found = Vec::new();
    for module in jvm.modules_in_sight(loader) {
        let provides = module.descriptor().provides.iter().filter(|provides| *provides.service == *name);
        found.extend(provides.flat_map(|provides| &provides.providers).map(|provider| Candidate {
            name: provider.to_string(),
            declared: DeclaredIn::Module(module),
            outcome: search.in_module(module, provider).unwrap_or_else(ProviderOutcome::Throws),
        }));
    }
    let (entry, mut seen) = (service_file(&name), HashSet::new());
    for place in jvm.find_resources(loader, &entry) {
        let mut names = service_file_lines(&place.read(&entry).unwrap_or_default());
        // A file is parsed as a whole, so one bad line loses all of it.
        let flaw = names.iter().find_map(|line| Some((line.clone(), search.failure(syntax_error(line)?))));
        let candidate = |name, outcome| Candidate { name, declared: DeclaredIn::File(place), outcome };
        if let Some((line, thrown)) = flaw {
            found.push(candidate(line, ProviderOutcome::Throws(thrown)));
            continue;
        }
        names.retain(|name| seen.insert(name.clone()));
        found.extend(names.into_iter().map(|name| {
            let outcome = search.in_file(loader, &name).unwrap_or_else(ProviderOutcome::Throws);
            candidate(name, outcome)
        }));
    }
    found
}

/// Why `ServiceLoader` can't make an instance of a provider that it has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProviderFlaw {
    /// Its class, or what its `provider()` method returns, is not of the service's type.
    NotASubtype,
    /// Its class is not public.
    NotPublic,
    /// It has no public constructor without parameters.
    NoPublicConstructor,
    /// It is an abstract class or an interface.
    Abstract,
}

/// What is wrong with a provider that a module, or else a service file, declares.
pub fn provider_flaw(
    classes: &Classes<'_>,
    service: ClassId,
    provider: ClassId,
    module: Option<&Module>,
) -> Option<ProviderFlaw> {
    let (search, class) = (Search { classes, service, name: "" }, classes.get(provider));
    let is_passed_over = match module {
        Some(module) => {
            !classes.jvm().reads(ModuleOrUnnamed::Module(module.id), classes.get(service).party())
        }
        None => class.place.module.is_some(),
    };
    match module.and_then(|module| search.factory_type(module, provider)) {
        _ if is_passed_over => None,
        Some(returned) if !returned.is_some_and(|id| search.is_subtype(id)) => {
            Some(ProviderFlaw::NotASubtype)
        }
        None if !search.is_subtype(provider) => Some(ProviderFlaw::NotASubtype),
        _ if !class.is(PUBLIC) => Some(ProviderFlaw::NotPublic),
        None if class.is(ABSTRACT | INTERFACE) => Some(ProviderFlaw::Abstract),
        None if !search.has_public_constructor(provider) => Some(ProviderFlaw::NoPublicConstructor),
        _ => None,
    }
}

impl std::fmt::Display for ProviderFlaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NotASubtype => "is not a subtype of the service",
            Self::NotPublic => "is not public",
            Self::NoPublicConstructor => "has no public constructor without parameters",
            Self::Abstract => "is abstract",
        })
    }
}

fn syntax_error(line: &str) -> Option<String> {
    if line.contains([' ', '\t']) {
        return Some("Illegal configuration-file syntax".into());
    }
    (!is_provider_name(line)).then(|| format!("Illegal provider-class name: {line}"))
}

impl Jvm {
    /// The modules whose `provides` clauses count for a loader, nearest first.
    pub fn modules_in_sight(&self, loader: LoaderId) -> impl Iterator<Item = &Module> {
        let chain = std::iter::successors(Some(loader), |&loader| self.loader(loader).parent);
        chain.flat_map(move |loader| {
            let layer = self.layers().iter().position(|layer| layer.loaders.contains(&loader));
            let modules = layer.into_iter().flat_map(|layer| self.layers()[layer].modules());
            modules.filter(move |(_, home)| *home == loader || layer != Some(0)).map(|(module, _)| module)
        })
    }
}

struct Search<'a, 'j> {
    classes: &'a Classes<'j>,
    service: ClassId,
    name: &'a str,
}

impl Search<'_, '_> {
    fn failure(&self, problem: String) -> Throwable {
        Throwable::new(FAILURE, format!("{}: {problem}", self.name))
    }

    fn in_module(&self, module: &Module, provider: &str) -> Result<ProviderOutcome, Throwable> {
        let jvm = self.classes.jvm();
        if !jvm.reads(ModuleOrUnnamed::Module(module.id), self.classes.get(self.service).party()) {
            return Ok(ProviderOutcome::NotReading);
        }
        let loader = jvm.loader_of(module.id);
        let id = self.classes.load(loader, InternalName::of_dotted(provider)).map_err(|error| match error
            .cause
        {
            Cause::NotFound => self.failure(format!("Provider {provider} not found")),
            _ => self.failure(format!("Unable to load {provider}")),
        })?;
        let class = self.classes.get(id);
        if !class.is(PUBLIC) {
            return Err(self.failure(format!("class {provider} is not public")));
        }
        let Some(returned) = self.factory_type(module, id) else { return self.constructed(id, provider) };
        let wrong = || self.failure(format!("{provider}.provider() return type not a subtype"));
        returned.filter(|&id| self.is_subtype(id)).map(ProviderOutcome::Found).ok_or_else(wrong)
    }

    /// If the provider has a `provider()` method that counts: the class that it returns, if that loads.
    fn factory_type(&self, module: &Module, provider: ClassId) -> Option<Option<ClassId>> {
        let class = self.classes.get(provider);
        let factory = class.methods.iter().find(|method| {
            method.name == "provider"
                && method.descriptor.starts_with("()")
                && method.is(PUBLIC)
                && method.is(STATIC)
        });
        let factory = factory.filter(|_| !module.descriptor().is_automatic())?;
        let returned = factory.descriptor.strip_prefix("()L").and_then(|rest| rest.strip_suffix(';'));
        Some(returned.and_then(|name| self.classes.load(class.place.loader, InternalName::new(name)).ok()))
    }

    fn has_public_constructor(&self, id: ClassId) -> bool {
        let class = self.classes.get(id);
        !class.has_members() || class.methods.find("<init>", "()V").is_some_and(|found| found.is(PUBLIC))
    }

    fn in_file(&self, loader: LoaderId, provider: &str) -> Result<ProviderOutcome, Throwable> {
        let id = self.classes.load(loader, InternalName::of_dotted(provider)).map_err(|error| match error
            .cause
        {
            Cause::NotFound => self.failure(format!("Provider {provider} not found")),
            _ => error.throwable.clone(),
        })?;
        if self.classes.get(id).place.module.is_some() {
            Ok(ProviderOutcome::InNamedModule)
        } else {
            self.constructed(id, provider)
        }
    }

    fn constructed(&self, id: ClassId, provider: &str) -> Result<ProviderOutcome, Throwable> {
        if !self.is_subtype(id) {
            Err(self.failure(format!("{provider} not a subtype")))
        } else if !self.has_public_constructor(id) {
            Err(self.failure(format!("{provider} Unable to get public no-arg constructor")))
        } else {
            Ok(ProviderOutcome::Found(id))
        }
    }

    fn is_subtype(&self, id: ClassId) -> bool {
        let (mut pending, mut seen) = (vec![id], HashSet::new());
        while let Some(id) = pending.pop() {
            if id == self.service {
                return true;
            }
            let class = self.classes.get(id);
            pending.extend(
                class.interfaces.iter().chain(&class.superclass).filter(|&&above| seen.insert(above)),
            );
        }
        false
    }
}
