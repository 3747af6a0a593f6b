//! The packages in which a class can load or fail by which classes were loaded before it.

use hashbrown::{HashMap, HashSet};

use super::signing::{Signatures, Signers};
use crate::jvm::Jvm;
use crate::loader::{LoaderId, PathElement};
use crate::parallel;
use crate::source::{Manifest, Root, directory_of, internal_name_of};

/// A run of classes of one package in one jar or directory, which all have the same signers.
struct Share {
    first: String,
    position: usize,
    is_sealed: bool,
    signers: Signers,
}

/// The first class, in internal form, of each package whose classes may differ in their seal or their
/// signers. Where there is none, the order of loading changes no answer.
pub fn contested(jvm: &Jvm) -> Vec<(LoaderId, String)> {
    let checking = jvm.loaders().filter(|(id, _)| *id != LoaderId::BOOT);
    checking
        .flat_map(|(id, loader)| on_path(loader.path.elements()).into_iter().map(move |name| (id, name)))
        .collect()
}

fn on_path(elements: &[PathElement]) -> Vec<String> {
    let signatures = parallel::map(elements, |element| {
        element.root.source.as_jar().map(Signatures::of).unwrap_or_default()
    });
    let may_seal =
        |element: &PathElement| manifest(&element.root).is_some_and(|text| text.mentions("Sealed"));
    if signatures.iter().all(Signatures::is_empty) && !elements.iter().any(may_seal) {
        return Vec::new();
    }
    let roots: Vec<_> = elements.iter().zip(&signatures).enumerate().collect();
    let listed = parallel::map(&roots, |&(position, (element, signatures))| {
        shares(position, &element.root, signatures)
    });
    let (mut firsts, mut found) = (HashMap::new(), HashSet::new());
    let rivalled = listed.iter().flatten().filter_map(|share| {
        let first: &Share = firsts.entry(directory_of(&share.first)).or_insert(share);
        let splits_seal = first.position != share.position && (first.is_sealed || share.is_sealed);
        ((splits_seal || first.signers != share.signers) && found.insert(&first.first))
            .then(|| first.first.clone())
    });
    rivalled.collect()
}

fn manifest(root: &Root) -> Option<&Manifest> {
    root.source.as_jar()?.manifest()
}

fn shares(position: usize, root: &Root, signatures: &Signatures) -> Vec<Share> {
    let mut shares = Vec::<Share>::new();
    for entry in root.names() {
        let Some(name) = internal_name_of(&entry) else { continue };
        let signers = match signatures.is_empty() {
            true => Signers::new(),
            false => signatures.listing(&root.find(&entry).unwrap_or_default().entry(&entry)),
        };
        let package = directory_of(name);
        if shares.last().is_none_or(|last| directory_of(&last.first) != package || last.signers != signers) {
            let is_sealed = manifest(root).is_some_and(|manifest| manifest.seals(package));
            shares.push(Share { first: name.into(), position, is_sealed, signers });
        }
    }
    shares
}
