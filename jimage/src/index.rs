//! The tables of an image: a perfect hash of names, a record for each entry, and the strings that both use.

use crate::reader::Reader;
use crate::{ByteOrder, ErrorKind, Header};

/// The multiplier of the FNV-1 hash, and also its first seed.
const HASH_MULTIPLIER: u32 = 0x0100_0193;
/// The longest string of a class file, and so of an image.
const MAX_STRING: usize = u16::MAX as usize;
const EMPTY_SLOT: u32 = 0;

pub(crate) const MODULES_TREE: &str = "modules";
pub(crate) const PACKAGES_TREE: &str = "packages";

/// A file, split into its tables. Names are in modified UTF-8 throughout.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    pub order: ByteOrder,
    redirects: &'a [[u8; 4]],
    offsets: &'a [[u8; 4]],
    locations: &'a [u8],
    strings: &'a [u8],
    data: &'a [u8],
}

/// The record of one entry, whose name is `/module/parent/base.extension` less the empty parts.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    /// Where the record is in its table.
    pub at: u32,
    pub module: &'a str,
    parent: &'a [u8],
    base: &'a [u8],
    extension: &'a [u8],
    pub offset: u64,
    pub compressed_size: u64,
    pub size: u64,
}

impl<'a> Location<'a> {
    /// The pieces of the name after `/module/`.
    fn path_parts(&self) -> [&'a [u8]; 5] {
        let separator = |part: &[u8], text: &'static [u8]| if part.is_empty() { &[] } else { text };
        [
            self.parent,
            separator(self.parent, b"/"),
            self.base,
            separator(self.extension, b"."),
            self.extension,
        ]
    }

    fn has_path(&self, path: &[u8]) -> bool {
        self.path_parts().into_iter().try_fold(path, <[u8]>::strip_prefix).is_some_and(<[u8]>::is_empty)
    }

    pub fn path(&self) -> String {
        decode(self.path_parts().concat())
    }

    pub fn name(&self) -> String {
        let [parent, slash, base, dot, extension] = self.path_parts();
        decode([b"/", self.module.as_bytes(), b"/", parent, slash, base, dot, extension].concat())
    }

    /// Whether this is a directory of the `/modules` or `/packages` tree. Their roots have no module.
    pub fn is_directory(&self) -> bool {
        matches!(self.module, "" | MODULES_TREE | PACKAGES_TREE)
    }
}

pub(crate) fn decode(name: Vec<u8>) -> String {
    String::from_utf8(name)
        .unwrap_or_else(|error| simd_cesu8::mutf8::decode_lossy(error.as_bytes()).into_owned())
}

impl<'a> Index<'a> {
    /// `header` must come from [`Header::parse`] on `file`, which checks the sizes used here.
    pub fn new(header: &Header, file: &'a [u8]) -> Self {
        let (redirects, rest) = file[Header::SIZE..].split_at(header.table_size() as usize);
        let (offsets, rest) = rest.split_at(header.table_size() as usize);
        let (locations, rest) = rest.split_at(header.locations_size as usize);
        let (strings, data) = rest.split_at(header.strings_size as usize);
        let (redirects, offsets) = (redirects.as_chunks().0, offsets.as_chunks().0);
        Self { order: header.byte_order, redirects, offsets, locations, strings, data }
    }

    /// The record named `/module/path`, or just `path` if `module` is empty.
    pub fn find(&self, module: &str, path: &str) -> Option<Location<'a>> {
        let path = simd_cesu8::mutf8::encode(path);
        let location = self.location(self.candidate(module, &[&path])?).ok()?;
        (location.module == module && location.has_path(&path)).then_some(location)
    }

    /// The only record that can have this name. An absent name may lead to any other.
    fn candidate(&self, module: &str, path_parts: &[&[u8]]) -> Option<u32> {
        let slash: &[u8] = if module.is_empty() { b"" } else { b"/" };
        let slot = |seed: u32| {
            let name =
                [slash, module.as_bytes(), slash].into_iter().chain(path_parts.iter().copied()).flatten();
            let hash = name.fold(seed, |hash, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            ((hash & 0x7FFF_FFFF) as usize).checked_rem(self.redirects.len())
        };
        let slot = match self.order.u32(self.redirects[slot(HASH_MULTIPLIER)?]).cast_signed() {
            0 => return None,
            direct @ ..0 => !direct as usize,
            seed => slot(seed.cast_unsigned())?,
        };
        Some(self.order.u32(*self.offsets.get(slot)?))
    }

    /// Every record, in the order of the file, which is much faster to read than that of the hash table.
    pub fn locations(self) -> impl Iterator<Item = Result<Location<'a>, ErrorKind>> {
        let mut offsets: Vec<_> = self.offsets.iter().map(|&at| self.order.u32(at)).collect();
        offsets.sort_unstable();
        offsets.into_iter().filter(|&at| at != EMPTY_SLOT).map(move |at| self.location(at))
    }

    pub fn location(&self, at: u32) -> Result<Location<'a>, ErrorKind> {
        let damaged = |cause| self.damaged(at, cause);
        let [_, module, parent, base, extension, offset, compressed_size, size, _preview_flags] =
            self.attributes(at).ok_or_else(|| damaged("an entry's record is malformed"))?;
        let string =
            |offset| self.string(offset).ok_or_else(|| damaged("a name is outside the string table"));
        Ok(Location {
            at,
            module: str::from_utf8(string(module)?).map_err(|_| damaged("a module's name is not text"))?,
            parent: string(parent)?,
            base: string(base)?,
            extension: string(extension)?,
            offset,
            compressed_size,
            size,
        })
    }

    /// The values of a record by kind. Each starts with a byte that holds its kind and length.
    fn attributes(&self, at: u32) -> Option<[u64; 9]> {
        let mut values = [0; 9];
        let mut record = Reader(self.locations.get(at as usize..)?);
        for _ in 0..values.len() {
            let head = usize::from(record.u8()?);
            match head >> 3 {
                0 => return Some(values),
                kind => *values.get_mut(kind)? = record.number((head & 7) + 1)?,
            }
        }
        None
    }

    pub fn string(&self, offset: u64) -> Option<&'a [u8]> {
        let rest = self.strings.get(usize::try_from(offset).ok()?..)?;
        Some(&rest[..memchr::memchr(0, &rest[..rest.len().min(MAX_STRING + 1)])?])
    }

    /// The bytes of an entry as they are stored.
    pub fn content(&self, location: &Location) -> Option<&'a [u8]> {
        let length = if location.compressed_size == 0 { location.size } else { location.compressed_size };
        self.data.get(usize::try_from(location.offset).ok()?..)?.get(..usize::try_from(length).ok()?)
    }

    /// The numbers that a directory holds.
    pub fn words(&self, directory: &Location) -> Result<&'a [[u8; 4]], ErrorKind> {
        let content = self.content(directory).map(|content| content.as_chunks().0);
        content.ok_or_else(|| self.damaged(directory.at, "a directory lies beyond the end of the file"))
    }

    /// The records in a directory, other than a package's.
    pub fn children(&self, directory: &Location) -> Result<Vec<Location<'a>>, ErrorKind> {
        self.words(directory)?.iter().map(|&at| self.location(self.order.u32(at))).collect()
    }

    /// Checks that a look-up of the record's own name leads to it.
    pub fn check_reachable(&self, location: &Location) -> Result<(), ErrorKind> {
        if self.candidate(location.module, &location.path_parts()) == Some(location.at) {
            return Ok(());
        }
        Err(self.damaged(location.at, "the hash table does not lead to this entry"))
    }

    /// An error about the record at `at`.
    pub fn damaged(&self, at: u32, cause: &'static str) -> ErrorKind {
        let table = Header::SIZE + 2 * size_of_val(self.offsets);
        ErrorKind::DamagedIndex { offset: table as u64 + u64::from(at), cause }
    }
}
