//! The bytes of an archive. Files are read and never mapped, since a build may truncate them.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use crate::source::files::open_regular;
use crate::source::handles::KeptFile;

/// A range of a file, or bytes in memory.
pub enum Backing {
    File { file: Arc<OnDisk>, start: u64, length: u64 },
    Memory(Vec<u8>),
}

pub struct OnDisk {
    path: PathBuf,
    stamp: Stamp,
    handle: Option<KeptFile>,
    rewritten: AtomicBool,
}

#[derive(PartialEq)]
struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self(metadata.len(), metadata.modified().ok())
    }
}

impl Backing {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (file, metadata) = open_regular(path)?;
        let handle = KeptFile::new(file);
        let file = OnDisk { path: path.into(), stamp: Stamp::of(&metadata), handle, rewritten: false.into() };
        Ok(Self::File { file: Arc::new(file), start: 0, length: metadata.len() })
    }

    pub fn length(&self) -> u64 {
        match self {
            Self::File { length, .. } => *length,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Up to `length` bytes from `offset`; fewer only at the end of the archive.
    pub fn read(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(&mut bytes, offset, length)?;
        Ok(bytes)
    }

    /// The same, into the start of a buffer that grows as need be.
    pub fn read_into<'b>(&self, buffer: &'b mut Vec<u8>, offset: u64, length: usize) -> io::Result<&'b [u8]> {
        let offset = offset.min(self.length());
        let length = (length as u64).min(self.length() - offset) as usize;
        if buffer.len() < length {
            *buffer = vec![0; length];
        }
        let bytes = &mut buffer[..length];
        match self {
            Self::Memory(whole) => bytes.copy_from_slice(&whole[offset as usize..][..length]),
            Self::File { file, start, .. } => match &file.handle {
                Some(handle) => read_at(&handle.0, bytes, start + offset)?,
                None => read_at(&open_regular(&file.path)?.0, bytes, start + offset)?,
            },
        }
        Ok(bytes)
    }

    /// A part of this archive, which shares its file.
    pub fn slice(&self, offset: u64, length: u64) -> io::Result<Self> {
        match self {
            Self::File { file, start, length: whole } if offset.saturating_add(length) <= *whole => {
                Ok(Self::File { file: file.clone(), start: start + offset, length })
            }
            _ => self.read(offset, length.min(super::MAX_ENTRY_SIZE) as usize).map(Self::Memory),
        }
    }

    /// Whether the file has the size and time that it had when it was opened.
    pub fn is_current(&self) -> bool {
        let Self::File { file, .. } = self else { return true };
        std::fs::metadata(&file.path).is_ok_and(|now| Stamp::of(&now) == file.stamp)
    }

    /// After a read went wrong: the error to give if the file's change is to blame.
    pub fn blame_rewrite(&self) -> Option<io::Error> {
        let Self::File { file, .. } = self else { return None };
        (!self.is_current()).then(|| {
            file.rewritten.store(true, Ordering::Relaxed);
            io::Error::new(io::ErrorKind::ResourceBusy, "the file changed while it was being read")
        })
    }

    pub fn was_rewritten(&self) -> bool {
        matches!(self, Self::File { file, .. } if file.rewritten.load(Ordering::Relaxed))
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
