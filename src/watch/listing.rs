//! A directory of classes as it was at one moment.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bootlayer_modules::source::walk;
use bootlayer_modules::source::{Directory, Source};

use super::stamp::Stamp;

/// A directory on a class path can be anything, such as a home directory. Listing stops about here.
const MOST_NAMES: usize = 100_000;

/// Everything under a directory, by its name from there.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Listing(pub BTreeMap<String, Listed>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    File(Stamp),
    Directory,
    /// Not followed, so that questions about it go to the disk: a link, a hidden directory such as
    /// `.git`, a log, or a directory past the limit.
    Unwatched,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut names = BTreeMap::new();
        walk(root, |name, child| {
            let listed = match classify(child, &name) {
                Listed::Directory if names.len() > MOST_NAMES => Listed::Unwatched,
                listed => listed,
            };
            names.insert(name, listed);
            listed == Listed::Directory
        });
        Self(names)
    }

    /// Whether there was such an entry. None if only the disk can say.
    fn had(&self, entry: &str) -> Option<bool> {
        let name = entry.strip_suffix('/').unwrap_or(entry);
        match self.0.get(name) {
            Some(Listed::File(_)) => Some(name == entry),
            Some(Listed::Directory) => Some(true),
            Some(Listed::Unwatched) => None,
            None => {
                let is_plain = name.split('/').all(|part| !matches!(part, "" | "." | ".."));
                let mut above = name.match_indices('/').map(|(end, _)| self.0.get(&name[..end]));
                (is_plain && !above.any(|listed| listed == Some(&Listed::Unwatched))).then_some(false)
            }
        }
    }
}

fn classify(child: &DirEntry, name: &str) -> Listed {
    match child.metadata() {
        Ok(found) if found.is_dir() && !name.starts_with('.') => Listed::Directory,
        Ok(found) if found.is_file() && !name.ends_with(".log") && !Stamp::of(&found).is_own_output() => {
            Listed::File(Stamp::of(&found))
        }
        _ => Listed::Unwatched,
    }
}

/// A directory that has the entries of its listing, and gives their bytes only while they are unchanged.
pub struct Frozen {
    pub disk: Directory,
    pub listing: Arc<Listing>,
    /// Set when a read finds a file changed.
    pub disturbed: Arc<AtomicBool>,
}

impl Source for Frozen {
    fn location(&self) -> &str {
        self.disk.location()
    }

    fn contains(&self, entry: &str) -> bool {
        self.listing.had(entry).unwrap_or_else(|| self.disk.contains(entry))
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        if self.listing.had(entry) == Some(false) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = self.disk.read(entry);
        match self.listing.0.get(entry) {
            Some(Listed::File(then)) if Stamp::at(&Path::new(self.location()).join(entry)) != Some(*then) => {
                self.disturbed.store(true, Ordering::Relaxed);
                Err(io::Error::new(io::ErrorKind::ResourceBusy, "the file changed while it was being read"))
            }
            _ => bytes,
        }
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        if self.listing.0.values().any(|listed| *listed == Listed::Unwatched) {
            return self.disk.entries();
        }
        let files = self.listing.0.iter().filter(|(_, listed)| **listed != Listed::Directory);
        files.map(|(name, _)| Cow::Borrowed(name.as_str())).collect()
    }
}
