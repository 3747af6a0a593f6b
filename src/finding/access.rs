//! The findings for access that modules forbid. Each is a warning until its caller knows better.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::source::directory_of;

use super::{Finding, Severity, code};
use crate::simulation::Simulation;
use crate::simulation::words::module_name;

/// A module that does not read another.
pub fn unread(simulation: &Simulation, party: ModuleOrUnnamed, other: ModuleOrUnnamed) -> Finding {
    let jvm = simulation.jvm();
    let [reader, owner] = [party, other].map(|party| module_name(jvm, party));
    let message = format!("{reader} does not read {}", in_words(jvm, other));
    let finding =
        Finding::new(code::MODULE_NOT_READ, Severity::Warning, format!("{reader},{owner}"), message);
    let directive = (other != ModuleOrUnnamed::Unnamed).then(|| format!("requires {owner};"));
    mended(simulation, finding, [party, other], ["--add-reads", &format!("{reader}={owner}")], directive)
}

/// A package that is not exported, or not open, to a module.
pub fn withheld(
    simulation: &Simulation,
    owner: ModuleOrUnnamed,
    package: &str,
    access: Access,
    party: ModuleOrUnnamed,
) -> Finding {
    let jvm = simulation.jvm();
    let [module, reader] = [owner, party].map(|party| module_name(jvm, party));
    let (code, verb) = match access {
        Access::Export => (code::PACKAGE_NOT_EXPORTED, "export"),
        Access::Open => (code::PACKAGE_NOT_OPEN, "open"),
    };
    let message = format!("{module} does not {verb} {package} to {}", in_words(jvm, party));
    let finding = Finding::new(code, Severity::Warning, format!("{module},{package},{reader}"), message);
    let to = if party == ModuleOrUnnamed::Unnamed { String::new() } else { format!(" to {reader}") };
    // The descriptor is compiled without the patch, so it can't name a package that only tests have.
    let is_patched_in =
        matches!(owner, ModuleOrUnnamed::Module(id) if adds_package(&jvm.module(id).reference, package));
    let directive = (!is_patched_in).then(|| format!("{verb}s {package}{to};"));
    mended(
        simulation,
        finding,
        [owner, party],
        [access.option(), &format!("{module}/{package}={reader}")],
        directive,
    )
}

/// Whether only a patch gives the module this package.
pub fn adds_package(module: &ModuleRef, package: &str) -> bool {
    let directory = package.replace('.', "/");
    !module.patches.is_empty() && module.root.names().iter().all(|name| directory_of(name) != directory)
}

fn in_words(jvm: &Jvm, party: ModuleOrUnnamed) -> &str {
    if party == ModuleOrUnnamed::Unnamed { "the class path" } else { module_name(jvm, party) }
}

/// Options reach only the modules of the boot layer. `directive` does the same in the first party's descriptor.
fn mended(
    simulation: &Simulation,
    finding: Finding,
    parties: [ModuleOrUnnamed; 2],
    arguments: [&str; 2],
    directive: Option<String>,
) -> Finding {
    let jvm = simulation.jvm();
    let end = jvm.boot_layer().configuration.end_id();
    let name = module_name(jvm, parties[0]);
    let written = directive.map(|directive| format!("write `{directive}` in the module-info.java of {name}"));
    if parties.iter().any(|party| matches!(party, ModuleOrUnnamed::Module(id) if id.index() >= end as usize))
    {
        let declared = written.map(|written| written + ", or ").unwrap_or_default();
        return finding.fix(declared + "grant it through the layer's controller");
    }
    let finding = finding.fix_by_adding(arguments);
    match written.filter(|_| is_the_users(simulation, parties[0])) {
        Some(written) => Finding { fix: format!("{}, or {written}", finding.fix), ..finding },
        None => finding,
    }
}

/// Whether the user has the source of a module: it is a directory, is patched, or is named like the main module.
fn is_the_users(simulation: &Simulation, party: ModuleOrUnnamed) -> bool {
    let ModuleOrUnnamed::Module(id) = party else { return false };
    let module = &simulation.jvm().module(id).reference;
    let is_akin =
        |main: &str| main.split('.').zip(module.name().split('.')).take(2).all(|(one, other)| one == other);
    module.site != Site::System
        && !module.descriptor.is_automatic()
        && (module.root.source.as_jar().is_none()
            || !module.patches.is_empty()
            || simulation.launch.boot.main_module.as_ref().is_some_and(|main| is_akin(&main.value)))
}
