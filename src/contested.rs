//! Whether the order in which classes are loaded can change what comes of them.

use bootlayer_modules::loader::Loader;
use bootlayer_modules::source::{Jar, Root, class_of, directory_of};
use hashbrown::HashSet;

use crate::simulation::Simulation;

impl Simulation {
    /// Whether a class can load or fail by which classes were loaded before it.
    pub(crate) fn order_matters(&self) -> bool {
        self.jvm().loaders().any(|(_, loader)| has_contested_package(loader))
    }
}

/// The first class of a package settles its seal and its signers. Only where the classes of one
/// package differ in those can a row depend on the names before it.
fn has_contested_package(loader: &Loader) -> bool {
    let roots = || loader.path.elements().iter().map(|element| &element.root);
    let is_strict = |root: &&Root| {
        let seals = |jar: &Jar| jar.manifest().is_some_and(|manifest| manifest.mentions("Sealed"));
        root.source.as_jar().is_some_and(|jar| seals(jar) || is_signed(jar))
    };
    let packages = |root: &Root| -> HashSet<String> {
        let names = root.names();
        let classes = names.iter().filter(|name| name.ends_with(".class") && name.contains('/'));
        let mut directories: Vec<&str> = classes.map(|name| directory_of(name)).collect();
        directories.dedup();
        directories.into_iter().filter(|name| !name.starts_with("META-INF")).map(String::from).collect()
    };
    let mut claimed = HashSet::new();
    roots().filter_map(|root| root.source.as_jar()).any(is_partly_signed)
        || roots().filter(is_strict).flat_map(packages).any(|package| !claimed.insert(package))
        || !claimed.is_empty()
            && roots().filter(|root| !is_strict(root)).any(|root| !packages(root).is_disjoint(&claimed))
}

fn is_signed(jar: &Jar) -> bool {
    jar.manifest().is_some_and(|manifest| manifest.mentions("-Digest"))
}

fn is_partly_signed(jar: &Jar) -> bool {
    const DIGESTS: [&str; 5] =
        ["SHA-256-Digest", "SHA-384-Digest", "SHA-512-Digest", "SHA1-Digest", "SHA-1-Digest"];
    let Some(manifest) = jar.manifest().filter(|_| is_signed(jar)) else { return false };
    let has_digest = |entry| DIGESTS.iter().any(|digest| manifest.section_attribute(entry, digest).is_some());
    jar.names().any(|entry| class_of(entry).is_some() && !has_digest(entry))
}
