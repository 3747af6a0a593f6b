//! `image extract`. Nothing is written outside the directory, whatever the names and whatever links it holds.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path};

use rayon::prelude::*;

use super::{Named, Result, printable};

pub(super) fn extract(image: &Path, entries: &[Named], root: &Path) -> Result<()> {
    let mut directories: BTreeMap<&str, Vec<&Named>> = BTreeMap::new();
    for named in entries {
        let path = &named.name[1..];
        if !path.split('/').all(is_file_name) {
            let (image, name) = (image.display(), printable(&named.name));
            return Err(format!("{image}: the entry {name} does not name a file inside the directory").into());
        }
        directories.entry(path.rsplit_once('/').map_or("", |(parent, _)| parent)).or_default().push(named);
    }

    fs::create_dir_all(root).map_err(|error| cannot_write(root, &error))?;
    let mut made = HashSet::new();
    for directory in directories.keys() {
        let steps = directory.match_indices('/').map(|(end, _)| &directory[..end]).chain([*directory]);
        for path in steps.filter(|step| made.insert(*step)).map(|step| root.join(step)) {
            make_directory(&path).map_err(|error| cannot_write(&path, &error))?;
        }
    }

    // A directory goes to one thread, since the file system locks it to add a file.
    let write = |named: &&Named| -> Result<()> {
        let path = root.join(&named.name[1..]);
        Ok(write_file(&path, &named.entry.bytes()?).map_err(|error| cannot_write(&path, &error))?)
    };
    let written = directories.par_iter().map(|(_, files)| files.iter().try_for_each(write));
    written.find_first(Result::is_err).unwrap_or(Ok(()))
}

/// Whether this platform takes `name` for one ordinary name: not `..`, a drive, or several.
fn is_file_name(name: &str) -> bool {
    Path::new(name).components().next() == Some(Component::Normal(name.as_ref()))
}

fn make_directory(path: &Path) -> io::Result<()> {
    match fs::create_dir(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            match fs::symlink_metadata(path)?.is_dir() {
                true => Ok(()),
                false => Err(io::Error::other("a file or a link stands where a directory must go")),
            }
        }
        result => result,
    }
}

/// Replaces an existing file rather than write to it, as it may be a link to another.
fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            fs::remove_file(path).and_then(|()| File::create_new(path))
        }
        result => result,
    };
    file?.write_all(bytes)
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", printable(&path.to_string_lossy()))
}

#[test]
fn only_ordinary_names_are_file_names() {
    assert!(["a", "a.class", "..a", "a b"].into_iter().all(is_file_name));
    assert!(!["", ".", "..", "/", "a/b"].into_iter().any(is_file_name));
}
