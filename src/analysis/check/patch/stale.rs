//! Patches whose originals have changed. Such a patch can link well and still undo a fix.

use bootlayer_modules::finder::ModuleRef;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::MANIFEST;
use sha2::{Digest, Sha256};

use crate::analysis::check::Context;
use crate::finding::Severity::{Note, Warning};
use crate::finding::baseline::{Baseline, Originals};
use crate::finding::{Finding, code};
use crate::simulation::Simulation;
use crate::text::some_of;

/// For each patched module, the digest of every entry that its patches replace.
pub fn originals(simulation: &Simulation) -> Originals {
    let modules = simulation.jvm().boot_layer().configuration.modules().map(|module| &module.reference);
    let of_module = |module: &ModuleRef| {
        let names = module.patches.iter().flat_map(|patch| patch.root.names());
        let replacing = names.filter(|name| name != "module-info.class" && name != MANIFEST);
        replacing.filter_map(|name| Some((name.to_string(), digest(module, &name)?))).collect()
    };
    let patched = modules.filter(|module| !module.patches.is_empty() && module.root.source.has_code());
    patched.map(|module| (module.name().into(), of_module(module))).collect()
}

fn digest(module: &ModuleRef, entry: &str) -> Option<String> {
    Some(hex::encode(Sha256::digest(module.root.read(entry).ok()?)))
}

pub(super) fn check(cx: &Context<'_, '_>, module: &Module, baseline: &Baseline) -> Option<Finding> {
    let (reference, name) = (&module.reference, module.name());
    let (recorded, origin) = (baseline.originals.get(name)?, reference.patches.first()?.origin);
    if !reference.root.source.has_code() {
        let message = format!(
            "whether the patch for {name} is stale was not checked, since the runtime's description has no bytes"
        );
        return Some(
            Finding::new(code::PATCH_STALE, Note, name, message)
                .at(origin)
                .fix("check against a real JDK, with --jdk"),
        );
    }
    let still_patched = recorded
        .iter()
        .filter(|(entry, _)| reference.patches.iter().any(|patch| patch.root.find(entry).is_some()));
    let changed: Vec<&String> = still_patched
        .filter(|(entry, old)| digest(reference, entry).as_ref() != Some(old))
        .map(|(entry, _)| entry)
        .collect();
    let message = format!(
        "{} in {name} has changed since the baseline was written, and the patch undoes that change",
        some_of(&changed, 3)
    );
    let finding = Finding::new(code::PATCH_STALE, Warning, name, message).at(origin);
    let finding = finding.note(format!(
        "the baseline is from {}, and this is {}",
        baseline.runtime,
        cx.simulation.runtime_name()
    ));
    (!changed.is_empty()).then(|| {
        finding
            .fix("make the patch again from the new sources, then renew the baseline with --write-baseline")
    })
}
