//! One jar or exploded directory as a module.

use std::path::Path;
use std::sync::Arc;

use crate::classfile::{self, Throwable};
use crate::descriptor::{self, Descriptor, Obstacle, PlainJar};
use crate::fault::Flaw;
use crate::release::Release;
use crate::source::{Files, Jar, Root, Source};

pub(super) const DESCRIPTOR: &str = "module-info.class";

/// Reads the module at `path`, which is a directory with a descriptor if `exploded`, and else a jar.
pub fn read_module(
    files: &Arc<Files>,
    path: &Path,
    exploded: bool,
    release: Release,
) -> Result<(Descriptor, Root), Flaw> {
    if exploded {
        let root = Root::plain(files.directory(path));
        return Ok((explicit(&root, release)?, root));
    }
    let jar = files.jar(path, release).map_err(|cause| match cause.exception {
        "java.util.zip.ZipException" => Flaw::NotAZip(cause),
        _ => Flaw::Unreadable(cause),
    })?;
    read_jar(files, &jar, release)
}

/// Reads an open jar as a module, which is automatic if it has no descriptor.
pub fn read_jar(files: &Files, jar: &Arc<Jar>, release: Release) -> Result<(Descriptor, Root), Flaw> {
    let root = files.versioned(jar.clone(), release);
    let descriptor =
        if root.lists(DESCRIPTOR) { explicit(&root, release)? } else { automatic(jar, &root, release)? };
    Ok((descriptor, root))
}

fn explicit(root: &Root, release: Release) -> Result<Descriptor, Flaw> {
    let bytes = root.read(DESCRIPTOR).map_err(|error| Flaw::Unreadable(Throwable::from_io(&error)))?;
    let scan = || {
        let names = root.names();
        descriptor::scan_packages(names.iter().map(|name| &**name).filter(|name| counts(root, name)))
    };
    let is_refused = |(major, minor)| descriptor::is_unsupported_version(major, minor, release);
    let flaw = if classfile::version(&bytes).is_some_and(is_refused) {
        Flaw::DescriptorVersion
    } else {
        Flaw::Descriptor
    };
    Descriptor::read(&bytes, release, Some(&scan)).map_err(flaw)
}

/// Whether a file makes its directory a package. In a jar any does; on disk, no hidden file or link.
pub(super) fn counts(root: &Root, name: &str) -> bool {
    let top = Path::new(root.location());
    root.source.as_jar().is_some()
        || !(is_hidden(&top.join(name)) || top.is_symlink() || top.join(name).is_symlink())
}

#[cfg(windows)]
fn is_hidden(file: &Path) -> bool {
    const HIDDEN: u32 = 2;
    file.metadata()
        .is_ok_and(|found| std::os::windows::fs::MetadataExt::file_attributes(&found) & HIDDEN != 0)
}

#[cfg(not(windows))]
fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn automatic(jar: &Jar, root: &Root, release: Release) -> Result<Descriptor, Flaw> {
    if let Some(error) = jar.manifest().and_then(|manifest| manifest.error.as_ref()) {
        return Err(Flaw::Unreadable(error.throwable(release)));
    }
    // Old releases trip over what newer ones skip or refuse.
    if !release.validates_zip_entries() && jar.has_malformed_name() {
        return Err(Flaw::Automatic(
            Obstacle::EntryName.throws(Throwable::new("java.lang.IllegalArgumentException", "MALFORMED")),
        ));
    }
    if !release.honours_versions_8()
        && jar.is_multi_release(release)
        && jar.versions().last().is_some_and(|&version| version < 9)
    {
        return Err(Flaw::Automatic(
            Obstacle::EntryName.throws(Throwable::new("java.lang.NullPointerException", "")),
        ));
    }
    let names = root.names();
    let plain = PlainJar {
        file_name: &Path::new(jar.location()).file_name().unwrap_or_default().to_string_lossy(),
        automatic_module_name: jar.attribute("Automatic-Module-Name"),
        main_class: jar.attribute("Main-Class"),
        entries: &names.iter().map(|name| &**name).collect::<Vec<_>>(),
        read: &|entry| root.read(entry).ok().map(|bytes| bytes.into_owned()),
    };
    descriptor::derive_automatic(&plain, release).map_err(Flaw::Automatic)
}
