//! What tells one state of a file from the next.

use std::fs::Metadata;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

/// A reproducible build keeps a file's time, and may keep its size. It can't keep the inode's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub is_directory: bool,
    size: u64,
    modified: Option<SystemTime>,
    inode: Option<Inode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Inode {
    device_and_number: (u64, u64),
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let (is_directory, size) = (metadata.is_dir(), metadata.len());
        Self { is_directory, size, modified: metadata.modified().ok(), inode: inode(metadata) }
    }

    /// Follows symbolic links. None if nothing is there.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    /// Whether this process prints to the file, so that reporting its change would change it again.
    pub fn is_own_output(&self) -> bool {
        static OUTPUTS: LazyLock<[Option<Inode>; 2]> =
            LazyLock::new(|| ["/dev/stdout", "/dev/stderr"].map(|path| Stamp::at(Path::new(path))?.inode));
        let is_same =
            |output: &Inode| self.inode.is_some_and(|own| own.device_and_number == output.device_and_number);
        OUTPUTS.iter().flatten().any(is_same)
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<Inode> {
    use std::os::unix::fs::MetadataExt;
    Some(Inode {
        device_and_number: (metadata.dev(), metadata.ino()),
        changed: (metadata.ctime(), metadata.ctime_nsec()),
    })
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Inode> {
    None
}
