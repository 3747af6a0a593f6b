//! A directory of classes and resources.

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Files, Source};

/// A directory as a [`Source`]. Nothing is cached: every question goes to the file system.
pub struct Directory {
    files: Arc<Files>,
    path: PathBuf,
    location: String,
}

impl Directory {
    pub(super) fn new(files: Arc<Files>, path: PathBuf) -> Self {
        Self { files, location: path.to_string_lossy().into_owned(), path }
    }

    /// The file for an entry, unless the name leads out of the directory.
    fn file(&self, entry: &str) -> Option<PathBuf> {
        let mut depth = 0usize;
        for component in Path::new(entry).components() {
            depth = match component {
                Component::Normal(_) => depth + 1,
                Component::CurDir => depth,
                Component::ParentDir => depth.checked_sub(1)?,
                Component::RootDir | Component::Prefix(_) => return None,
            };
        }
        Some(self.path.join(entry)).filter(|file| self.files.allows(file))
    }
}

impl Source for Directory {
    fn location(&self) -> &str {
        &self.location
    }

    fn contains(&self, entry: &str) -> bool {
        self.file(entry).is_some_and(|file| file.exists())
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        let file = self.file(entry).ok_or(io::ErrorKind::NotFound)?;
        super::files::read_regular(&file, super::MAX_ENTRY_SIZE).map(Cow::Owned)
    }

    /// Links to directories are not followed, as in the JVM's own scans, so a loop can't arise.
    fn entries(&self) -> Vec<Cow<'_, str>> {
        let mut names = Vec::new();
        super::walk(&self.path, |name, child| {
            let is_file = child
                .file_type()
                .is_ok_and(|kind| kind.is_file() || kind.is_symlink() && child.path().is_file());
            names.extend(is_file.then_some(Cow::Owned(name)));
            true
        });
        names.sort_unstable();
        names
    }
}
