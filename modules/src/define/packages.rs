//! The packages that a loader has defined. The first class of a package settles whether it is
//! sealed, and who must have signed the others.

mod contest;
mod signing;

use super::{Cause, ClassId, Classes, Map, error};
use crate::classfile::Throwable;
use crate::descriptor::Name;
use crate::loader::{LoaderId, Place};
use crate::release::Release;
use crate::source::directory_of;
use crate::symbol::Symbol;
pub use contest::contested;
use signing::{Signatures, Signers};

const SECURITY: &str = "java.lang.SecurityException";

pub(super) struct Packages<'j> {
    by_directory: Map<Package<'j>>,
    /// By the location of their jar.
    signatures: Map<Signatures>,
}

#[derive(Clone)]
struct Package<'j> {
    dotted: Name,
    location: &'j str,
    is_sealed: bool,
    signers: Signers,
}

impl Classes<'_> {
    /// What `Package.isSealed` says of a class's package. The packages of named modules always are.
    pub fn is_sealed(&self, id: ClassId) -> bool {
        let class = self.get(id);
        let package =
            self.state(class.place.loader).packages.by_directory.get(&Symbol::of(directory_of(&class.name)));
        class.place.module.is_some() || package.is_some_and(|package| package.is_sealed)
    }

    /// Whether a class has signers.
    pub fn is_signed(&self, id: ClassId) -> bool {
        let class = self.get(id);
        let package =
            self.state(class.place.loader).packages.by_directory.get(&Symbol::of(directory_of(&class.name)));
        package.is_some_and(|package| !package.signers.is_empty())
    }
}

impl<'j> Packages<'j> {
    pub fn new() -> Self {
        Self { by_directory: super::map(), signatures: super::map() }
    }

    /// Defines the package of a class, or checks the class against it. Gives the dotted name.
    pub fn admit(
        &self,
        class: &str,
        place: &Place<'j>,
        release: Release,
        is_digest_checked: bool,
    ) -> Result<Name, (Cause, Throwable)> {
        let (directory, location) = (directory_of(class), place.root.location());
        let is_checked = place.module.is_none() && place.loader != LoaderId::BOOT && !directory.is_empty();
        let manifest = place.root.source.as_jar().filter(|_| is_checked).and_then(|jar| jar.manifest());
        if let Some(problem) = manifest.and_then(|manifest| manifest.error.as_ref()) {
            return Err(error::unreadable(class, format!("its jar's manifest is invalid: {problem}")));
        }
        let seals = || manifest.is_some_and(|manifest| manifest.seals(directory));
        let signers = self.signers(class, place, is_digest_checked).map_err(|message| {
            (
                Cause::Unreadable(format!("its jar's signature does not fit: {message}")),
                Throwable::new(SECURITY, message),
            )
        })?;
        let key = Symbol::of(directory);
        let known = self.by_directory.get(&key).map(|package| package.clone());
        let package = known.unwrap_or_else(|| {
            let dotted = directory.replace('/', ".").into();
            let first = Package { dotted, location, is_sealed: seals(), signers: signers.clone() };
            self.by_directory.entry(key).or_insert(first).clone()
        });
        let dotted = package.dotted;
        let is_split = is_checked && package.location != location && place.root.source.enforces_sealing();
        let message = if is_split && package.is_sealed {
            format!("sealing violation: package {dotted} is sealed")
        } else if is_split && seals() {
            let state = if release.has_modules() { "defined" } else { "loaded" };
            format!("sealing violation: can't seal package {dotted}: already {state}")
        } else if signers != package.signers {
            let others = "signer information of other classes in the same package";
            format!("class \"{}\"'s signer information does not match {others}", class.replace('/', "."))
        } else {
            return Ok(dotted);
        };
        Err((Cause::SplitPackage(package.location.into()), Throwable::new(SECURITY, message)))
    }

    fn signers(&self, class: &str, place: &Place<'_>, is_digest_checked: bool) -> Result<Signers, String> {
        let is_checked = place.module.is_none() && place.loader != LoaderId::BOOT;
        let Some(jar) = place.root.source.as_jar().filter(|_| is_checked) else { return Ok(Signers::new()) };
        let key = Symbol::of(place.root.location());
        let signatures = self.signatures.get(&key).unwrap_or_else(|| {
            let read = Signatures::of(jar);
            self.signatures.entry(key).or_insert(read).downgrade()
        });
        signatures
            .signers(jar, is_digest_checked, || place.version.entry(&[class, ".class"].concat()).into_owned())
    }
}
