//! The first 28 bytes of an image, which give the size of each table.

use crate::ErrorKind;

const MAGIC: u32 = 0xCAFE_DADA;

/// The byte order of an image's header and tables: that of the platform it was linked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

impl ByteOrder {
    pub(crate) fn u32(self, bytes: [u8; 4]) -> u32 {
        match self {
            Self::Little => u32::from_le_bytes(bytes),
            Self::Big => u32::from_be_bytes(bytes),
        }
    }
}

/// The header of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The byte order, known from the magic number.
    pub byte_order: ByteOrder,
    /// The format's major version.
    pub major_version: u16,
    /// The format's minor version.
    pub minor_version: u16,
    /// Flags, of which none is defined.
    pub flags: u32,
    /// The number of entries, with the directories of the `/modules` and `/packages` trees.
    pub resource_count: u32,
    /// The number of slots in the hash table.
    pub table_length: u32,
    /// The size in bytes of the records that name and locate the entries.
    pub locations_size: u32,
    /// The size in bytes of the string table.
    pub strings_size: u32,
}

impl Header {
    pub(crate) const SIZE: usize = 28;

    /// Reads the header, and checks that `file` holds the whole index.
    pub(crate) fn parse(file: &[u8]) -> Result<Self, ErrorKind> {
        let (words, _) = file.as_chunks::<4>();
        let byte_order = [ByteOrder::Little, ByteOrder::Big]
            .into_iter()
            .find(|order| words.first().is_some_and(|&word| order.u32(word) == MAGIC))
            .ok_or(ErrorKind::NotAnImage)?;
        let cut_short = |cause| ErrorKind::DamagedIndex { offset: file.len() as u64, cause };
        let words = words.first_chunk().ok_or(cut_short("the file ends inside the header"))?;
        let [_, version, flags, resource_count, table_length, locations_size, strings_size] =
            words.map(|word| byte_order.u32(word));
        let (major, minor) = ((version >> 16) as u16, version as u16);
        if major != 1 || minor > 1 {
            return Err(ErrorKind::UnknownVersion { major, minor });
        }
        let header = Self {
            byte_order,
            major_version: major,
            minor_version: minor,
            flags,
            resource_count,
            table_length,
            locations_size,
            strings_size,
        };
        if header.index_size() > file.len() as u64 {
            return Err(cut_short("the file ends inside the tables that its header declares"));
        }
        Ok(header)
    }

    /// The size in bytes of each half of the hash table: the redirects and the offsets.
    pub fn table_size(&self) -> u64 {
        u64::from(self.table_length) * 4
    }

    /// The size in bytes of the header and all tables. The entries' content follows.
    pub fn index_size(&self) -> u64 {
        Self::SIZE as u64
            + 2 * self.table_size()
            + u64::from(self.locations_size)
            + u64::from(self.strings_size)
    }
}
