//! Facts about a simulated launch, as the sentences that several reports share.

use bootlayer_modules::access::ModuleOrUnnamed;
use bootlayer_modules::define::{Cause, LoadError};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::class_entry;

use super::Simulation;
use crate::text::some_of;

/// A module's name, or `ALL-UNNAMED`.
pub fn module_name(jvm: &Jvm, party: ModuleOrUnnamed) -> &str {
    match party {
        ModuleOrUnnamed::Module(id) => jvm.module(id).name(),
        ModuleOrUnnamed::Unnamed => "ALL-UNNAMED",
    }
}

/// Why a module that exists is not in the boot layer.
pub fn left_out(simulation: &Simulation, module: &ModuleRef) -> Vec<String> {
    let (name, layer) = (module.name(), simulation.jvm().boot_layer());
    let mut reasons = vec![match module.site {
        _ if layer.configuration.observable().find(name).is_none() => "--limit-modules hides it".into(),
        Site::Path => {
            format!("{} is on the module path, but no root needs it", simulation.short(module.location()))
        }
        _ if simulation.launch.boot.main_module.is_some() => {
            "with -m, only what the main module needs is resolved".into()
        }
        _ if module.descriptor.incubating => "an incubator module is never a default root".into(),
        _ => "the runtime has it, but it is no default root and no root needs it".to_owned(),
    }];
    let is_optional_for =
        |other: &&Module| other.descriptor().requires.iter().any(|one| one.is_static && *one.name == *name);
    let optional: Vec<&str> =
        layer.configuration.modules().filter(is_optional_for).map(Module::name).collect();
    if !optional.is_empty() {
        reasons.push(format!("{} only `requires static` it, which resolves nothing", some_of(optional, 3)));
    }
    reasons.push(format!("--add-modules {name} would resolve it"));
    reasons
}

/// Why a class that has a copy can't be loaded.
pub fn why_unloadable(simulation: &Simulation, error: &LoadError) -> Option<String> {
    let (class, message) = (&error.class, &error.throwable.message);
    let location = simulation.short(error.location.as_deref()?);
    Some(match &error.cause {
        Cause::NotFound => return None,
        Cause::Unreadable(reason) => format!("{class} in {location} can't be read: {reason}"),
        Cause::MissingSupertype(supertype) => {
            format!("{class} in {location} has the supertype {supertype}, which its loader can't find")
        }
        Cause::SplitPackage(other) => format!(
            "{message}; {} has classes in both {} and {location}",
            package_of(class),
            simulation.short(other)
        ),
        Cause::Prohibited => {
            format!("{location} has {class}, but only the JDK's own loaders may define a java.* package")
        }
        Cause::WrongName(found) => format!("{} in {location} declares the class {found}", class_entry(class)),
        Cause::Circular => format!("{class} in {location} is its own supertype"),
        Cause::Version | Cause::Format | Cause::Incompatible(_) | Cause::Inaccessible(..) => {
            format!("{location}: {message}")
        }
    })
}

/// `NAME@VERSION`, or the name alone.
pub fn name_and_version(descriptor: &bootlayer_modules::descriptor::Descriptor) -> String {
    descriptor
        .version
        .as_ref()
        .map_or_else(|| descriptor.name.to_string(), |version| format!("{}@{version}", descriptor.name))
}
