//! The packages that a loader has defined. The first class of a package settles whether it is sealed.

use super::{Cause, Map, error};
use crate::classfile::Throwable;
use crate::descriptor::Name;
use crate::loader::{LoaderId, Place};
use crate::release::Release;
use crate::source::directory_of;

/// By directory.
pub(super) struct Packages<'j>(Map<Package<'j>>);

#[derive(Clone)]
struct Package<'j> {
    dotted: Name,
    location: &'j str,
    is_sealed: bool,
}

impl<'j> Packages<'j> {
    pub fn new() -> Self {
        Self(super::map())
    }

    /// Defines the package of a class, or checks the class against it. Gives the dotted name.
    pub fn admit(
        &self,
        class: &str,
        place: &Place<'j>,
        release: Release,
    ) -> Result<Name, (Cause, Throwable)> {
        let (directory, location) = (directory_of(class), place.root.location());
        let is_checked = place.module.is_none() && place.loader != LoaderId::BOOT && !directory.is_empty();
        let manifest = place.root.source.as_jar().filter(|_| is_checked).and_then(|jar| jar.manifest());
        if let Some(problem) = manifest.and_then(|manifest| manifest.error.as_ref()) {
            return Err(error::unreadable(class, format!("its jar's manifest is invalid: {problem}")));
        }
        let seals = || manifest.is_some_and(|manifest| manifest.seals(directory));
        let known = self.0.get(directory).map(|package| package.clone());
        let package = known.unwrap_or_else(|| {
            let first = Package { dotted: directory.replace('/', ".").into(), location, is_sealed: seals() };
            self.0.entry(directory.into()).or_insert(first).clone()
        });
        let dotted = package.dotted;
        let violation = match package.is_sealed {
            _ if package.location == location || !is_checked => return Ok(dotted),
            true => format!("package {dotted} is sealed"),
            false if seals() => {
                let state = if release.has_modules() { "defined" } else { "loaded" };
                format!("can't seal package {dotted}: already {state}")
            }
            false => return Ok(dotted),
        };
        let throwable =
            Throwable::new("java.lang.SecurityException", format!("sealing violation: {violation}"));
        Err((Cause::SplitPackage(package.location.into()), throwable))
    }
}
