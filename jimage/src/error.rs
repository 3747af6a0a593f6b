//! What can go wrong, and in which file.

use std::path::{Path, PathBuf};

/// Why an image, or a part of it, cannot be read. Its text names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", path.display())]
pub struct Error {
    pub(crate) path: PathBuf,
    pub(crate) kind: ErrorKind,
}

impl Error {
    /// The image file, or `<memory>` for an image made from bytes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file cannot be opened or mapped.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is something else.
    #[error("not a runtime image: it does not start with the jimage magic number")]
    NotAnImage,
    /// The image has a format that this crate does not know.
    #[error("unknown image format {major}.{minor}: formats 1.0 and 1.1 can be read")]
    UnknownVersion {
        /// The major version in the header.
        major: u16,
        /// The minor version in the header.
        minor: u16,
    },
    /// The header or one of the tables is wrong.
    #[error("damaged index at byte {offset}: {cause}")]
    DamagedIndex {
        /// Where in the file.
        offset: u64,
        /// What is wrong there.
        cause: &'static str,
    },
    /// The content of one entry is wrong, or past a limit.
    #[error("cannot read {}: {cause}", name.escape_debug())]
    UnreadableEntry {
        /// The entry, as `/MODULE/PATH`.
        name: String,
        /// What is wrong with it.
        cause: &'static str,
    },
}
