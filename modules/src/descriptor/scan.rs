//! The packages of a module, from the names of its files.

use super::{Name, Throwable, invalid, names};

/// The packages, sorted and distinct, of an explicit module that does not list them: each directory
/// that holds a file and has a legal name. A class in the top directory is the error.
pub fn scan_packages<'a>(file_entries: impl Iterator<Item = &'a str>) -> Result<Vec<Name>, Throwable> {
    let mut directories: Vec<&str> = Vec::new();
    for entry in file_entries {
        match memchr::memrchr(b'/', entry.as_bytes()).map(|slash| &entry[..slash]) {
            Some(directory) if directories.last() != Some(&directory) => directories.push(directory),
            None if is_top_level_class(entry) => return Err(top_level_class(entry)),
            _ => {}
        }
    }
    directories.sort_unstable();
    directories.dedup();
    let dotted = directories.iter().map(|directory| directory.replace('/', "."));
    let mut packages: Vec<Name> =
        dotted.filter(|name| names::is_qualified_name(name)).map(Name::from).collect();
    // `a.b/` and `a/b/` are one package.
    packages.sort_unstable();
    packages.dedup();
    Ok(packages)
}

pub(super) fn is_top_level_class(entry: &str) -> bool {
    !entry.contains('/') && entry.ends_with(".class") && entry != "module-info.class"
}

pub(super) fn top_level_class(entry: &str) -> Throwable {
    invalid(format!("{entry} found in top-level directory (unnamed package not allowed in module)"))
}
