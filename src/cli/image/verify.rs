//! `image verify`: every entry can be read, and every class passes the JVM's format checks.

use std::io::Write;
use std::path::Path;

use bootlayer_jimage::{Entry, Image};
use bootlayer_modules::classfile::{self, ClassFile, Rules};
use bootlayer_modules::release::Release;
use rayon::prelude::*;

use super::{Result, check_index, list, printable};

/// Standard output is that of `jimage`, so the causes go to standard error.
pub(super) fn verify(
    path: &Path,
    image: &Image,
    is_included: impl Fn(&str) -> bool + Sync,
    out: &mut impl Write,
) -> Result<bool> {
    let object = image.find("java.base", "java/lang/Object.class").and_then(|entry| entry.bytes().ok());
    let release = object.and_then(|bytes| release_of(&bytes));
    let fault = |entry: &Entry<'_>| {
        let name = Some(entry.name()).filter(|name| is_included(name))?;
        check(&name, entry, release).err().map(|cause| (name, cause))
    };
    let faults = || {
        image.entries().collect::<Vec<_>>().par_iter().with_max_len(256).filter_map(fault).collect::<Vec<_>>()
    };
    let (checked, mut faults) = rayon::join(|| check_index(image), faults);
    checked?;
    faults.sort_by(|(one, _), (other, _)| one.cmp(other));
    list::title(path, out)?;
    for (name, cause) in &faults {
        let kind = if name.ends_with(".class") { "Class" } else { "Resource" };
        writeln!(out, "Error(s) in {kind}: {}", printable(name))?;
        out.flush()?;
        writeln!(std::io::stderr(), "    {}", printable(&cause.to_string()))?;
    }
    Ok(faults.is_empty())
}

/// The release whose classes have this one's version.
fn release_of(class: &[u8]) -> Option<Release> {
    let (major, _) = classfile::version(class)?;
    major.checked_sub(Release(0).class_version()).map(Release)
}

fn check(name: &str, entry: &Entry<'_>, release: Option<Release>) -> Result<()> {
    let bytes = entry.bytes()?;
    let Some(stem) = name[entry.module().len() + 2..].strip_suffix(".class") else { return Ok(()) };
    let class_name = stem.strip_prefix("META-INF/preview/").unwrap_or(stem);
    let class = match release.or_else(|| release_of(&bytes)) {
        // The JVM defines no class from a descriptor, nor from a copy that is kept as a resource.
        Some(release) if class_name != "module-info" && !class_name.starts_with("META-INF/") => {
            ClassFile::parse_as_jvm(&bytes, class_name, Rules { release, preview: true, trusted: false })?
        }
        _ => ClassFile::parse(&bytes)?,
    };
    if !class_name.ends_with(&*class.name()) {
        return Err(format!("it declares the class {}", class.name()).into());
    }
    Ok(())
}
