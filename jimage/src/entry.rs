//! One resource of an image.

use std::borrow::Cow;
use std::fmt;

use crate::index::Location;
use crate::{Error, ErrorKind, Image, compression};

/// A class or other resource in an [`Image`]. Its content is not touched until [`bytes`](Self::bytes).
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(crate) image: &'a Image,
    pub(crate) location: Location<'a>,
}

impl<'a> Entry<'a> {
    /// The module that holds it.
    pub fn module(&self) -> &'a str {
        self.location.module
    }

    /// Its path within the module, such as `java/lang/Object.class`.
    pub fn path(&self) -> String {
        self.location.path()
    }

    /// Its full name, such as `/java.base/java/lang/Object.class`.
    pub fn name(&self) -> String {
        self.location.name()
    }

    /// The size of its content, uncompressed.
    pub fn size(&self) -> u64 {
        self.location.size
    }

    /// The size that it has in the image, if it is compressed.
    pub fn compressed_size(&self) -> Option<u64> {
        Some(self.location.compressed_size).filter(|&size| size != 0)
    }

    /// Where its content starts, counted from the end of the index.
    pub fn offset(&self) -> u64 {
        self.location.offset
    }

    /// Its content: borrowed from the image, unless it is compressed.
    pub fn bytes(&self) -> Result<Cow<'a, [u8]>, Error> {
        self.read().map_err(|cause| self.image.error(ErrorKind::UnreadableEntry { name: self.name(), cause }))
    }

    fn read(&self) -> Result<Cow<'a, [u8]>, &'static str> {
        let index = self.image.index();
        let stored = index.content(&self.location).ok_or("its content lies beyond the end of the file")?;
        if self.compressed_size().is_none() {
            return Ok(stored.into());
        }
        let bytes = compression::expand(&index, stored)?;
        if bytes.len() as u64 != self.size() {
            return Err("it does not expand to the size that the index declares");
        }
        Ok(bytes.into())
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entry").field(&self.name()).finish()
    }
}
