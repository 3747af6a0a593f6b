//! The answer of `which` for a service: the providers that `ServiceLoader` finds, and why it misses the others.

use bootlayer_modules::InternalName;
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::descriptor::service_file_lines;
use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::loader::{LoaderId, QueryKind};
use bootlayer_modules::services::{self, Candidate, DeclaredIn, ProviderOutcome};
use serde::Serialize;
use utoipa::ToSchema;

use crate::simulation::Simulation;
use crate::simulation::copies::ClassCopy;
use crate::simulation::words::why_unloadable;
use crate::text::{Text, counted, simple_name};

/// What `ServiceLoader.load(service, loader)` gives.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct ServiceRow<'s> {
    /// The service's type.
    pub name: String,
    /// The class of the first exception that loading the type, or going through its providers, throws.
    pub error: Option<&'static str>,
    /// The exception's message.
    pub message: Option<String>,
    /// The providers that are found, in order.
    pub providers: Vec<Provider<'s>>,
    /// The providers that the launch has, and that are not found.
    pub missed: Vec<Missed<'s>>,
}

/// A provider that is found.
#[derive(Debug, Serialize, ToSchema)]
pub struct Provider<'s> {
    /// What `Provider.type()` gives.
    pub name: String,
    /// That type's loader.
    pub loader: &'s str,
    /// Its module; none for an unnamed one.
    pub module: Option<&'s str>,
    /// The jar or directory that declares the provider.
    pub location: &'s str,
    /// The declared class, if its `provider()` method returns another type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factory: Option<String>,
}

/// A provider that is not found.
#[derive(Debug, Serialize, ToSchema)]
pub struct Missed<'s> {
    /// The declared class.
    pub name: String,
    /// The jar or directory that declares it.
    pub location: &'s str,
    /// Why.
    pub reason: String,
}

impl<'s> ServiceRow<'s> {
    /// Loads the service's type through `loader`, which then plays the thread's context loader.
    pub fn of(simulation: &'s Simulation, classes: &Classes<'s>, loader: LoaderId, name: &str) -> Self {
        let mut row = Self { name: name.into(), ..Self::default() };
        let is_name = !name.contains('/');
        let loaded = classes.load(
            loader,
            InternalName::new(&if is_name { name.replace('.', "/") } else { name.replace('/', ".") }),
        );
        match loaded {
            Ok(service) => {
                if let Some(thrown) = services::refusal(classes, service) {
                    (row.error, row.message) = (Some(thrown.exception), Some(thrown.message));
                }
                for candidate in services::candidates(classes, loader, service) {
                    row.add(classes, service, candidate);
                }
                row.add_unseen(simulation, loader);
            }
            Err(error) => {
                let message =
                    why_unloadable(simulation, &error).unwrap_or_else(|| error.throwable.message.clone());
                (row.error, row.message) = (Some(error.throwable.exception), Some(message));
            }
        }
        row
    }

    fn add(
        &mut self,
        classes: &Classes<'s>,
        service: ClassId,
        Candidate { name, declared, outcome }: Candidate<'s>,
    ) {
        let jvm = classes.jvm();
        let location = match declared {
            DeclaredIn::Module(module) => module.reference.location(),
            DeclaredIn::File(place) => place.root.location(),
        };
        let reason = match outcome {
            ProviderOutcome::Found(id) => {
                let class = classes.get(id);
                return self.providers.push(Provider {
                    name: class.dotted_name(),
                    loader: &jvm.loader(class.place.loader).name,
                    module: class.place.module.map(|id| jvm.module(id).name()),
                    location,
                    factory: (name != class.dotted_name()).then_some(name),
                });
            }
            ProviderOutcome::Throws(thrown) => {
                self.error.get_or_insert(thrown.exception);
                self.message.get_or_insert_with(|| thrown.message.clone());
                format!("{}: {}", simple_name(thrown.exception), thrown.message)
            }
            ProviderOutcome::NotReading => {
                let loader = &jvm.loader(classes.get(service).place.loader).name;
                format!("its module does not read the module of this {}, whose loader is {loader}", self.name)
            }
            ProviderOutcome::InNamedModule
                if self
                    .providers
                    .iter()
                    .any(|found| found.factory.as_ref().unwrap_or(&found.name) == &name) =>
            {
                return;
            }
            ProviderOutcome::InNamedModule => {
                "its class is in a named module, which must declare it with `provides`".into()
            }
        };
        self.missed.push(Missed { name, location, reason });
    }

    /// The declarations that `ServiceLoader` never comes across.
    fn add_unseen(&mut self, simulation: &'s Simulation, loader: LoaderId) {
        let jvm = simulation.jvm();
        let asked = &jvm.loader(loader).name;
        for (layer, module, home) in jvm
            .layers()
            .iter()
            .flat_map(|layer| layer.modules().map(move |(module, home)| (layer, module, home)))
        {
            let (layer, home) = (&layer.name, &jvm.loader(home).name);
            self.miss_in(&module.reference, || format!("module {} of layer {layer} has the loader {home}, which is not {asked} or a parent of it", module.name()));
        }
        for module in simulation.left_out_modules() {
            self.miss_in(module, || format!("module {module} is not resolved"));
        }
        let entry = services::service_file(&self.name);
        for copy in simulation.copies_of(&entry, QueryKind::Resource) {
            let reason = match copy {
                ClassCopy::Placed(place) if place.module.is_some() => {
                    "a named module's service files count only if it is automatic".into()
                }
                ClassCopy::Placed(place) => format!(
                    "{asked} does not see the service files of loader {}",
                    jvm.loader(place.loader).name
                ),
                ClassCopy::Unresolved(module, ..) => format!("module {module} is not resolved"),
                ClassCopy::Replaced(module, ..) => format!("an earlier module is named {module} too"),
            };
            let root = copy.at().0;
            for name in service_file_lines(&root.read(&entry).unwrap_or_default()) {
                if !self.providers.iter().any(|found| found.name == name) {
                    self.miss(name, root.location(), || reason.clone());
                }
            }
        }
    }

    fn miss_in(&mut self, module: &'s ModuleRef, reason: impl Fn() -> String) {
        let provides = module.descriptor.provides.iter().find(|provides| *provides.service == *self.name);
        for name in provides.iter().flat_map(|provides| &provides.providers) {
            self.miss(name.to_string(), module.location(), &reason);
        }
    }

    fn miss(&mut self, name: String, location: &'s str, reason: impl Fn() -> String) {
        let found = self
            .providers
            .iter()
            .map(|found| (found.factory.as_ref().unwrap_or(&found.name), found.location));
        let mut known = found.chain(self.missed.iter().map(|missed| (&missed.name, missed.location)));
        if !known.any(|other| other == (&name, location)) {
            self.missed.push(Missed { name, location, reason: reason() });
        }
    }

    /// Writes the verdict, then each provider.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        let answer = match (self.error, &self.message) {
            (Some(error), Some(message)) => format!("{}: {message}", simple_name(error)),
            _ => counted(self.providers.len(), "provider"),
        };
        text.line(format_args!("{}: {answer} ({})", self.name, simulation.runtime_name()));
        let found = self.providers.iter().map(|provider| {
            let name = provider
                .factory
                .as_ref()
                .map_or_else(|| provider.name.clone(), |factory| format!("{factory}.provider()"));
            [
                "found".into(),
                name,
                format!("{}, loader {}", simulation.short(provider.location), provider.loader),
            ]
        });
        let missed = self.missed.iter().map(|missed| {
            [
                "missed".into(),
                missed.name.clone(),
                format!("{}: {}", simulation.short(missed.location), missed.reason),
            ]
        });
        text.table(&found.chain(missed).collect::<Vec<_>>());
    }
}
