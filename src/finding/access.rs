//! The findings for access that modules forbid. Each is a warning until its caller knows better.

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::jvm::Jvm;

use super::{Finding, Severity, code};
use crate::simulation::words::module_name;

/// A module that does not read another.
pub fn unread(jvm: &Jvm, party: ModuleOrUnnamed, other: ModuleOrUnnamed) -> Finding {
    let [reader, owner] = [party, other].map(|party| module_name(jvm, party));
    let message = format!("{reader} does not read {}", in_words(jvm, other));
    let finding =
        Finding::new(code::MODULE_NOT_READ, Severity::Warning, format!("{reader},{owner}"), message);
    by_option(jvm, finding, [party, other], ["--add-reads", &format!("{reader}={owner}")])
}

/// A package that is not exported, or not open, to a module.
pub fn withheld(
    jvm: &Jvm,
    owner: ModuleOrUnnamed,
    package: &str,
    access: Access,
    party: ModuleOrUnnamed,
) -> Finding {
    let [module, reader] = [owner, party].map(|party| module_name(jvm, party));
    let (code, verb) = match access {
        Access::Export => (code::PACKAGE_NOT_EXPORTED, "export"),
        Access::Open => (code::PACKAGE_NOT_OPEN, "open"),
    };
    let message = format!("{module} does not {verb} {package} to {}", in_words(jvm, party));
    let finding = Finding::new(code, Severity::Warning, format!("{module},{package},{reader}"), message);
    by_option(jvm, finding, [owner, party], [access.option(), &format!("{module}/{package}={reader}")])
}

fn in_words(jvm: &Jvm, party: ModuleOrUnnamed) -> &str {
    if party == ModuleOrUnnamed::Unnamed { "the class path" } else { module_name(jvm, party) }
}

/// Options reach only the modules of the boot layer.
fn by_option(jvm: &Jvm, finding: Finding, parties: [ModuleOrUnnamed; 2], arguments: [&str; 2]) -> Finding {
    let end = jvm.boot_layer().configuration.end_id();
    if parties.iter().any(|party| matches!(party, ModuleOrUnnamed::Module(id) if id.index() >= end as usize))
    {
        finding.fix("declare it in module-info.java, or grant it through the layer's controller")
    } else {
        finding.fix_by_adding(arguments)
    }
}
