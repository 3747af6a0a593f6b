//! Trying a fix on a large launch without linking it all again.

use bootlayer_modules::access::{Access, Party};
use bootlayer_modules::jvm::Jvm;

use super::Linkage;
use crate::finding::{Edit, Finding, Severity};
use crate::launch::{Meaning, Setting};
use crate::simulation::Simulation;

/// Fewer classes than this are linked again in less time than a person notices.
const WORTH_SPARING: usize = 3000;

/// The findings, less the edits that are not worth linking a large launch again for: those that reorder a
/// path for a mere warning. Two jars can each have a member that the other lacks, so they rarely settle.
pub fn worth_trying(linkage: &Linkage) -> Vec<Finding> {
    let mut findings = linkage.findings.clone();
    if linkage.classes >= WORTH_SPARING {
        let lesser = findings.iter_mut().filter(|finding| finding.severity != Severity::Error);
        lesser.for_each(|finding| finding.edits.retain(|edit| matches!(edit, Edit::Add(_))));
    }
    findings
}

/// The findings that remain, if `attempt` only adds reads, exports, opens and modules of the runtime.
/// Those take no class away, so it is enough to ask the new JVM whether each is in force.
pub fn after_grants(linkage: &Linkage, original: &Simulation, attempt: &Simulation) -> Option<Vec<Finding>> {
    let rest = |simulation: &Simulation| -> Vec<String> {
        let is_grant = |setting: &&Setting| match setting.meaning {
            Meaning::AddModules => {
                simulation.setup.runtime.modules.iter().any(|module| module.name() == setting.value)
            }
            meaning => matches!(meaning, Meaning::AddReads | Meaning::AddExports | Meaning::AddOpens),
        };
        simulation.launch.settings.iter().filter(|setting| !is_grant(setting)).map(Setting::text).collect()
    };
    let remains = |finding: &Finding| {
        finding.edits.is_empty()
            || !finding.edits.iter().all(|edit| is_in_force(attempt.jvm(), edit) == Some(true))
    };
    (linkage.classes >= WORTH_SPARING && attempt.boots() && rest(original) == rest(attempt))
        .then(|| worth_trying(linkage).into_iter().filter(remains).collect())
}

fn is_in_force(jvm: &Jvm, edit: &Edit) -> Option<bool> {
    let Edit::Add(arguments) = edit else { return None };
    let party = |name: &str| match name {
        "ALL-UNNAMED" => Some(Party::Unnamed),
        name => jvm.boot_layer().configuration.find_own(name).map(|module| Party::Module(module.id)),
    };
    let [option, value] = &arguments[..] else { return None };
    let Some((source, target)) = value.split_once('=') else { return Some(party(value).is_some()) };
    Some(match source.split_once('/') {
        Some((owner, package)) => {
            let access = if option == "--add-opens" { Access::Open } else { Access::Export };
            jvm.grants(party(owner)?, package, access, party(target)?)
        }
        None => jvm.reads(party(source)?, party(target)?),
    })
}
