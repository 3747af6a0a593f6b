//! The answer of `resolve`: the modules of each layer, or why there are none.

use std::collections::BTreeMap;

use bootlayer_modules::access::{Access, Audience, ModuleOrUnnamed};
use bootlayer_modules::finder::Site;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::resolve::Module;
use serde::Serialize;
use utoipa::ToSchema;

use super::RuntimeInfo;
use super::loaders::{self, Structure};
use super::why::{Why, reason_for};
use crate::simulation::words::{module_name, name_and_version};
use crate::simulation::{JvmError, Simulation};
use crate::text::{Text, counted};

/// Text shows no more errors than this.
const MOST_ERRORS: usize = 20;

/// The module graph of a launch.
#[derive(Debug, Serialize, ToSchema)]
pub struct Resolution<'s> {
    /// The runtime that it holds for.
    pub runtime: RuntimeInfo,
    /// Whether the JVM and every layer come up.
    pub boots: bool,
    /// Why not, with the JVM's own error first.
    #[schema(value_type = Vec<Object>)]
    pub errors: Vec<JvmError>,
    /// The modules, by layer and name; as many as could be resolved.
    pub modules: Vec<ModuleRow<'s>>,
    /// The layers, loaders and bundles.
    #[serde(flatten)]
    pub structure: Structure<'s>,
    /// The answer to `--why`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Why>,
}

/// What `java.lang.Module` would say of one module.
#[derive(Debug, Serialize, ToSchema)]
pub struct ModuleRow<'s> {
    /// Its layer.
    pub layer: &'s str,
    /// Its name.
    pub name: &'s str,
    /// Its version.
    pub version: Option<&'s str>,
    /// Whether it is a plain jar.
    pub automatic: bool,
    /// Whether it is the runtime's own.
    pub system: bool,
    /// Its loader.
    pub loader: &'s str,
    /// Where it is.
    pub location: &'s str,
    /// Where its patches are.
    pub patches: Vec<&'s str>,
    /// Why it is resolved.
    pub reason: String,
    /// The resolved modules that it declares a dependence on.
    pub requires: Vec<&'s str>,
    /// The modules that it requires at run time, and that are not resolved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<&'s str>,
    /// The layer of each module that it reads or requires, where that is not the boot layer.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub layers_of_others: BTreeMap<&'s str, &'s str>,
    /// Its packages.
    pub packages: Vec<&'s str>,
    /// The other modules that it reads, and `ALL-UNNAMED`.
    pub reads: Vec<&'s str>,
    /// Who gets each exported or open package; `*` is everyone.
    pub exports: BTreeMap<&'s str, Vec<&'s str>>,
    /// Who may reflect on each open package.
    pub opens: BTreeMap<&'s str, Vec<&'s str>>,
}

impl<'s> Resolution<'s> {
    /// Describes every module.
    pub fn of(simulation: &'s Simulation) -> Self {
        let modules = sorted_modules(simulation.jvm())
            .into_iter()
            .map(|module| ModuleRow::of(simulation, module))
            .collect();
        Self {
            runtime: RuntimeInfo::of(simulation),
            boots: simulation.boots(),
            errors: simulation.errors(),
            modules,
            structure: Structure::of(simulation),
            why: None,
        }
    }
}

fn sorted_modules(jvm: &Jvm) -> Vec<&Module> {
    let mut modules: Vec<&Module> = jvm.modules().collect();
    modules.sort_by_key(|module| (jvm.layer_of(module.id).configuration.end_id(), module.name()));
    modules
}

/// The names of the modules that one requires at run time, and does not get.
pub(crate) fn missing_modules<'j>(jvm: &'j Jvm, module: &'j Module) -> impl Iterator<Item = &'j str> {
    let configuration = &jvm.layer_of(module.id).configuration;
    let needed = module.descriptor().requires.iter().filter(|requires| !requires.is_static);
    needed.map(|requires| &*requires.name).filter(|name| configuration.find(name).is_none())
}

fn names(jvm: &Jvm, parties: impl IntoIterator<Item = ModuleOrUnnamed>) -> Vec<&str> {
    let mut names: Vec<&str> = parties.into_iter().map(|party| module_name(jvm, party)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl<'s> ModuleRow<'s> {
    fn of(simulation: &'s Simulation, module: &'s Module) -> Self {
        let (jvm, descriptor) = (simulation.jvm(), module.descriptor());
        let layer = jvm.layer_of(module.id);
        let granted = |access| {
            let audience = |package: &'s str| match jvm.audience(module.id, package, access) {
                Audience::Everyone => Some((package, vec!["*"])),
                Audience::Only(parties) => (!parties.is_empty()).then(|| (package, names(jvm, parties))),
            };
            descriptor.packages.iter().filter_map(|package| audience(package)).collect()
        };
        let required =
            descriptor.requires.iter().filter_map(|requires| layer.configuration.find(&requires.name));
        let read = jvm.read_by(module.id).filter_map(|other| match other {
            ModuleOrUnnamed::Module(id) => Some(jvm.module(id)),
            _ => None,
        });
        let layers = read.chain(required.clone()).map(|other| (other.name(), &*jvm.layer_of(other.id).name));
        Self {
            missing: missing_modules(jvm, module).collect(),
            layers_of_others: layers.filter(|(_, layer)| *layer != "boot").collect(),
            layer: &layer.name,
            name: module.name(),
            version: descriptor.version.as_deref(),
            automatic: descriptor.is_automatic(),
            system: module.reference.site == Site::System,
            loader: &jvm.loader(jvm.loader_of(module.id)).name,
            location: module.reference.location(),
            patches: module.reference.patches.iter().map(|patch| patch.root.location()).collect(),
            reason: reason_for(simulation, module),
            requires: names(jvm, required.map(|other| ModuleOrUnnamed::Module(other.id))),
            packages: descriptor.packages.iter().map(|package| &**package).collect(),
            reads: names(jvm, jvm.read_by(module.id)),
            exports: granted(Access::Export),
            opens: granted(Access::Open),
        }
    }
}

/// Writes the verdict, then the errors or the application's modules, and the runtime's in brief.
pub fn write(simulation: &Simulation, text: &mut Text) {
    if !simulation.boots() {
        return write_errors(simulation, text);
    }
    let jvm = simulation.jvm();
    let modules = sorted_modules(jvm);
    let is_own =
        |module: &&Module| module.reference.site != Site::System || !module.reference.patches.is_empty();
    let (own, system): (Vec<&Module>, Vec<&Module>) = modules.iter().partition(|module| is_own(module));
    let count = if modules.is_empty() {
        String::new()
    } else {
        format!(" with {}", counted(modules.len(), "module"))
    };
    text.line(format_args!("boots{count} ({})", simulation.runtime_name()));
    for layer in jvm.layers() {
        let in_layer = own.iter().filter(|module| std::ptr::eq(jvm.layer_of(module.id), &**layer));
        let rows: Vec<_> = in_layer.map(|module| row(simulation, module)).collect();
        if !rows.is_empty() {
            text.line("");
            let parents = if layer.parents.is_empty() {
                String::new()
            } else {
                format!(", on {}", layer.parents.join(" and "))
            };
            text.line(format_args!("layer {}{parents}", layer.name));
            text.table(&rows);
        }
    }
    loaders::write(simulation, text);
    if !system.is_empty() {
        text.line("");
        text.line(format_args!("{} of the runtime, by loader", counted(system.len(), "module")));
    }
    for (id, loader) in jvm.loaders() {
        let mut names = system
            .iter()
            .filter(|module| jvm.loader_of(module.id) == id)
            .map(|module| module.name())
            .peekable();
        if names.peek().is_some() {
            text.wrapped(&format!("  {:10}", loader.name), names);
        }
    }
    let mut left_out = simulation.left_out_modules().filter(|module| module.site != Site::System).peekable();
    if left_out.peek().is_some() {
        text.line("");
        text.wrapped("on the module path, and not resolved: ", left_out.map(|module| module.name()));
    }
}

fn row(simulation: &Simulation, module: &Module) -> [String; 4] {
    let (jvm, reference) = (simulation.jvm(), &module.reference);
    let mut location = simulation.short(reference.location()).to_owned();
    if module.descriptor().is_automatic() {
        location.push_str(" (automatic)");
    }
    for patch in &reference.patches {
        location = format!("{location} + {}", simulation.short(patch.root.location()));
    }
    let loader = jvm.loader(jvm.loader_of(module.id)).name.clone();
    [name_and_version(module.descriptor()), loader, location, reason_for(simulation, module)]
}

/// Writes why the JVM does not come up.
pub fn write_errors(simulation: &Simulation, text: &mut Text) {
    let errors = simulation.errors();
    text.line(format_args!(
        "does not boot: {} ({})",
        counted(errors.len(), "error"),
        simulation.runtime_name()
    ));
    for error in errors.iter().take(MOST_ERRORS) {
        text.line(format_args!("  {error}"));
        error.cause.iter().for_each(|cause| text.line(format_args!("    cause: {cause}")));
        let elsewhere = error.origin.iter().filter(|origin| *origin != "command line");
        elsewhere.for_each(|origin| text.line(format_args!("    from: {origin}")));
    }
    if errors.len() > MOST_ERRORS {
        text.line(format_args!("  and {} more, which --format json lists", errors.len() - MOST_ERRORS));
    }
}
