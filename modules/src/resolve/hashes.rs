//! `ModuleHashes`: a module can tie others to itself, so that they can't be replaced.

use sha2::{Digest, Sha256};

use super::Configuration;
use crate::fault::Fault;
use crate::finder::{ModuleRef, Site};
use crate::release::Release;

/// The only algorithm that the JDK's tools write.
const ALGORITHM: &str = "SHA-256";

pub(super) fn check(configuration: &Configuration, release: Release, faults: &mut Vec<Fault>) {
    let has_foreign_modules = || configuration.modules().any(|module| module.reference.site != Site::System);
    for recorder in configuration.modules() {
        let hashes = recorder.descriptor().hashes.as_ref();
        let Some(hashes) = hashes.filter(|hashes| &*hashes.algorithm == ALGORITHM && has_foreign_modules())
        else {
            continue;
        };
        for (name, expected) in &hashes.modules {
            let Some(module) = configuration.find(name).map(|module| &module.reference) else { continue };
            // jlink has checked the image's own modules, and a patched module is exempt.
            if module.site == Site::System || !module.patches.is_empty() {
                continue;
            }
            let (expected, actual) = (hex::encode(expected), hash(module, release));
            if actual.as_ref() != Some(&expected) {
                faults.push(Fault::Hash {
                    module: module.clone(),
                    recorder: recorder.reference.clone(),
                    expected,
                    actual,
                });
            }
        }
    }
}

fn hash(module: &ModuleRef, release: Release) -> Option<String> {
    let jar = module.root.source.as_jar()?;
    let mut digest = Sha256::new();
    if release.hashes_module_entries() {
        let mut names: Vec<&str> = jar.names().filter_map(|name| module.root.unversioned(name)).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.dedup();
        for name in names {
            digest.update(name);
            digest.update(module.root.read(name).ok()?);
        }
    } else {
        digest.update(jar.bytes().ok()?);
    }
    Some(hex::encode(digest.finalize()))
}
