//! The findings for access that modules forbid. Each is a warning until its caller knows better.

use bootlayer_modules::access::{Access, Party};
use bootlayer_modules::jvm::Jvm;

use super::{Finding, Severity, code};
use crate::simulation::words::party_name;

/// A module that does not read another.
pub fn unread(jvm: &Jvm, party: Party, other: Party) -> Finding {
    let [reader, owner] = [party, other].map(|party| party_name(jvm, party));
    let message = format!("{reader} does not read {}", in_words(jvm, other));
    let finding =
        Finding::new(code::MODULE_NOT_READ, Severity::Warning, format!("{reader},{owner}"), message);
    by_option(jvm, finding, [party, other], ["--add-reads", &format!("{reader}={owner}")])
}

/// A package that is not exported, or not open, to a module.
pub fn withheld(jvm: &Jvm, owner: Party, package: &str, access: Access, party: Party) -> Finding {
    let [module, reader] = [owner, party].map(|party| party_name(jvm, party));
    let (code, verb) = match access {
        Access::Export => (code::PACKAGE_NOT_EXPORTED, "export"),
        Access::Open => (code::PACKAGE_NOT_OPEN, "open"),
    };
    let message = format!("{module} does not {verb} {package} to {}", in_words(jvm, party));
    let finding = Finding::new(code, Severity::Warning, format!("{module},{package},{reader}"), message);
    by_option(jvm, finding, [owner, party], [access.option(), &format!("{module}/{package}={reader}")])
}

fn in_words(jvm: &Jvm, party: Party) -> &str {
    if party == Party::Unnamed { "the class path" } else { party_name(jvm, party) }
}

/// Options reach only the modules of the boot layer.
fn by_option(jvm: &Jvm, finding: Finding, parties: [Party; 2], arguments: [&str; 2]) -> Finding {
    let end = jvm.boot_layer().configuration.end_id();
    if parties.iter().any(|party| matches!(party, Party::Module(id) if id.0 >= end)) {
        finding.fix("declare it in module-info.java, or grant it through the layer's controller")
    } else {
        finding.fix_by_adding(arguments)
    }
}
