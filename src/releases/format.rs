//! The layout of a description.
//!
//! ```text
//! file    = MAGIC, the format's version and "\n", CRC-32 of the rest, list of runtime, members
//! runtime = field(deflated head), field(deflated blocks)
//! head    = version, release, boot modules, platform modules, and then each part
//! part    = kind, name, list of (entry, content), list of (a block's first entry, its length)
//! block   = a line for each entry: how much it shares with the one before, the rest, and its outline
//! members = field(deflated list of (a block's first class, its length)), deflated blocks as in `members`
//! ```
//!
//! A user's file has one runtime. The built-in releases share a file, since most members are in them all.
//! In format 1, the checksum is followed by one head and its blocks, and there are no members.
//!
//! A number is four bytes, big-endian. A field is a length and that many bytes, and a list starts with its length.

use std::io::{Read, Write};

use flate2::{Compression, Crc};

/// How every description starts.
pub const MAGIC: &str = "bootlayer runtime description ";
/// The format that is written.
pub const VERSION: u8 = 2;

/// The limit on a file, and on its head once inflated.
pub const MAX_SIZE: usize = 64 << 20;
/// A block ends with the line that takes it past this size.
pub const BLOCK_SIZE: usize = 24 << 10;
/// The limit on an inflated block.
pub const MAX_BLOCK_SIZE: usize = 8 << 20;
/// A line starts with the character that is as far above this as the prefix that it shares is long.
pub const NOTHING_SHARED: u8 = b' ';
pub const MOST_SHARED: u8 = b'~' - NOTHING_SHARED;

/// The kinds of part: a module, and the three paths of JDK 8.
pub const MODULE: &str = "module";
pub const ENDORSED: &str = "endorsed";
pub const BOOT: &str = "boot";
pub const EXTENSION: &str = "extension";

pub const DAMAGED: &str = "the description is damaged; make it again with `bootlayer describe-jdk`";

/// Puts the first line and the checksum before the content.
pub fn sealed(content: &[u8]) -> Vec<u8> {
    [MAGIC.as_bytes(), format!("{VERSION}\n").as_bytes(), &checksum(content).to_be_bytes(), content].concat()
}

/// The format's version, the recorded checksum, and the content after it.
pub fn unsealed(file: &[u8]) -> Result<(u8, usize, Fields<'_>), String> {
    let rest = file.strip_prefix(MAGIC.as_bytes());
    let rest = rest.ok_or("neither a runtime's directory nor a file from `bootlayer describe-jdk`")?;
    let end = rest.iter().take(8).position(|&byte| byte == b'\n').ok_or(DAMAGED)?;
    let found = String::from_utf8_lossy(&rest[..end]);
    let version = found.parse().ok().filter(|version| (1..=VERSION).contains(version));
    let version = version.ok_or_else(|| {
        format!("the description has format {found}, and this bootlayer reads formats up to {VERSION}")
    })?;
    let mut fields = Fields(&rest[end + 1..]);
    Ok((version, fields.number().ok_or(DAMAGED)?, fields))
}

/// Checks a whole file at once, since damage in a block that is read later would look like a missing class.
pub fn verify(file: &[u8]) -> Result<(), String> {
    let (_, recorded, content) = unsealed(file)?;
    if recorded == checksum(content.0) as usize { Ok(()) } else { Err(DAMAGED.into()) }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory can't fail")
}

pub fn inflate(bytes: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut inflated = Vec::with_capacity(limit.min(bytes.len() * 8));
    flate2::bufread::DeflateDecoder::new(bytes).take(limit as u64 + 1).read_to_end(&mut inflated).ok()?;
    (inflated.len() <= limit).then_some(inflated)
}

/// Numbers and fields being read.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn number(&mut self) -> Option<usize> {
        Some(u32::from_be_bytes(self.0.split_off(..4)?.try_into().ok()?) as usize)
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }
}

/// Numbers and fields being written.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number(&mut self, number: usize) -> &mut Self {
        self.0.extend((number as u32).to_be_bytes());
        self
    }

    pub fn field(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len()).0.extend(bytes.as_ref());
        self
    }
}
