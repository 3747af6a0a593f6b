//! The central directory (PKWARE's APPNOTE, section 4.3), with the JVM's reasons to refuse one.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Backing, LOCAL_LENGTH, LOCAL_SIGNATURE, MAX_ENTRY_SIZE, u16_at, u32_at, u64_at};
use crate::classfile::Throwable;
use crate::release::Release;

const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const RECORD_SIGNATURE: &[u8] = b"PK\x01\x02";
const END_LENGTH: usize = 22;
const LOCATOR_LENGTH: usize = 20;
const RECORD_LENGTH: usize = 46;
const ZIP64_TAG: usize = 1;
/// In a 32-bit field: the value is in the zip64 extra field.
const IN_ZIP64: u64 = 0xFFFF_FFFF;
const STORED: usize = 0;
const DEFLATED: usize = 8;

/// The directory's bytes, with the position of each record.
pub struct Central {
    bytes: Vec<u8>,
    records: Vec<u32>,
    /// The length of whatever stands before the archive, such as a launch script.
    prefix: u64,
    pub has_trailing_bytes: bool,
    doubts: Doubts,
    hasher: DefaultHashBuilder,
    by_name: OnceLock<HashTable<u32>>,
}

/// Flaws that only some releases mind.
#[derive(Default)]
struct Doubts {
    bad_name: bool,
    bad_comment: bool,
    bad_extra: Option<String>,
    bad_count: Option<&'static str>,
}

/// One entry of the directory.
pub struct Record<'a> {
    pub name: &'a [u8],
    pub crc: u32,
    pub size: u64,
    pub compressed_size: u64,
    pub offset: u64,
    pub has_wide_sizes: bool,
    method: usize,
}

/// What the end record says of the directory.
pub struct End {
    position: u64,
    length: u64,
    offset: u64,
    count: u64,
    has_trailing_bytes: bool,
}

const BAD_ZIP64: &str = "Invalid CEN header (invalid zip64 extra data field size)";

fn refused(message: impl Into<String>) -> Throwable {
    Throwable::new("java.util.zip.ZipException", message)
}

impl Central {
    /// The end record, where the directory starts, and how many bytes stand before the archive.
    pub fn locate(backing: &Backing) -> Result<(End, u64, u64), Throwable> {
        let end = find_end(backing)?;
        let start = (end.position.checked_sub(end.length))
            .ok_or_else(|| refused("invalid END header (bad central directory size)"))?;
        let prefix = (start.checked_sub(end.offset))
            .ok_or_else(|| refused("invalid END header (bad central directory offset)"))?;
        if end.length > MAX_ENTRY_SIZE {
            return Err(refused("invalid END header (central directory size too large)"));
        }
        Ok((end, start, prefix))
    }

    pub fn read(backing: &Backing) -> Result<Self, Throwable> {
        let (end, start, prefix) = Self::locate(backing)?;
        let bytes = read(backing, start, end.length as usize)?;
        let mut doubts = Doubts::default();
        let room = bytes.len() / RECORD_LENGTH;
        if end.count > room as u64 {
            doubts.bad_count = Some("invalid END header (total entries count too large)");
        }
        let mut records = Vec::with_capacity(room.min(end.count as usize));
        let mut at = 0;
        while at + RECORD_LENGTH <= bytes.len() {
            records.push(at as u32);
            at += check_record(&bytes[at..], at, &mut doubts)?;
        }
        if at != bytes.len() {
            return Err(refused("invalid CEN header (bad header size)"));
        }
        let (has_trailing_bytes, hasher) = (end.has_trailing_bytes, DefaultHashBuilder::default());
        Ok(Self { bytes, records, prefix, has_trailing_bytes, doubts, hasher, by_name: OnceLock::new() })
    }

    /// What this release throws for an archive that others may open.
    pub fn refusal(&self, release: Release) -> Option<Throwable> {
        let doubts = &self.doubts;
        if !release.validates_zip_entries() {
            None
        } else if release.validates_zip_comments() && (doubts.bad_name || doubts.bad_comment) {
            Some(refused("invalid CEN header (bad entry name or comment)"))
        } else if doubts.bad_name {
            Some(refused("invalid CEN header (bad entry name)"))
        } else {
            let bad_count = doubts.bad_count.filter(|_| release.validates_zip_counts());
            doubts.bad_extra.as_deref().or(bad_count).map(refused)
        }
    }

    /// The raw name of every record, directories and repeats included.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.records.iter().map(|&at| self.name_at(at))
    }

    /// The last record of this name, or else that of a directory of this name.
    pub fn find(&self, name: &str) -> Option<Record<'_>> {
        self.position(name).map(|at| self.record_at(at))
    }

    /// Where that record is.
    #[inline]
    pub fn position(&self, name: &str) -> Option<u32> {
        let table = self.by_name.get_or_init(|| self.index());
        let name = name.as_bytes();
        let hash = self.hash(name);
        let exact = table.find(hash, |&at| self.name_at(at) == name);
        let directory = || table.find(hash, |&at| self.name_at(at).strip_suffix(b"/") == Some(name));
        exact.or_else(directory).copied()
    }

    /// Like [`Self::find`], but cheaper for the one or two entries that are read from every jar.
    pub fn scan_for(&self, matches: impl Fn(&[u8]) -> bool) -> Option<Record<'_>> {
        self.records.iter().rfind(|&&at| matches(self.name_at(at))).map(|&at| self.record_at(at))
    }

    fn index(&self) -> HashTable<u32> {
        let mut table = HashTable::with_capacity(self.records.len());
        for &at in &self.records {
            let name = self.name_at(at);
            let rehash = |&other: &u32| self.hash(self.name_at(other));
            table.entry(self.hash(name), |&other| self.name_at(other) == name, rehash).insert(at);
        }
        table
    }

    fn hash(&self, name: &[u8]) -> u64 {
        self.hasher.hash_one(name.strip_suffix(b"/").unwrap_or(name))
    }

    fn name_at(&self, at: u32) -> &[u8] {
        let record = &self.bytes[at as usize..];
        &record[RECORD_LENGTH..][..u16_at(record, 28)]
    }

    fn record_at(&self, at: u32) -> Record<'_> {
        let (record, name) = (&self.bytes[at as usize..], self.name_at(at));
        let mut values = wide_values(record);
        let has_wide_sizes = values[..2].contains(&IN_ZIP64);
        if values.contains(&IN_ZIP64) {
            let extra = &record[RECORD_LENGTH + name.len()..][..u16_at(record, 30)];
            let zip64 = extra_fields(extra).find_map(|(tag, data)| data.filter(|_| tag == ZIP64_TAG));
            let wide = zip64.unwrap_or_default().as_chunks::<8>().0.iter();
            for (value, bytes) in values.iter_mut().filter(|value| **value == IN_ZIP64).zip(wide) {
                *value = u64_at(bytes, 0);
            }
        }
        let [size, compressed_size, offset] = values;
        let (crc, method) = (u32_at(record, 16) as u32, u16_at(record, 10));
        Record {
            name,
            crc,
            size,
            compressed_size,
            offset: offset.saturating_add(self.prefix),
            has_wide_sizes,
            method,
        }
    }
}

impl Record<'_> {
    pub fn is_stored(&self) -> bool {
        self.method == STORED
    }

    /// A nameless local header with this record's method, checksum and sizes.
    pub fn local_header(&self) -> [u8; LOCAL_LENGTH] {
        let mut header = [0; LOCAL_LENGTH];
        header[..4].copy_from_slice(LOCAL_SIGNATURE);
        header[8] = self.method as u8;
        header[14..18].copy_from_slice(&self.crc.to_le_bytes());
        header[18..22].copy_from_slice(&(self.compressed_size as u32).to_le_bytes());
        header[22..26].copy_from_slice(&(self.size as u32).to_le_bytes());
        header
    }
}

/// The size, compressed size and offset, in the order of the zip64 field that may stand for them.
fn wide_values(record: &[u8]) -> [u64; 3] {
    [u32_at(record, 24), u32_at(record, 20), u32_at(record, 42)]
}

/// Checks the record at the start of `record`, and gives its length.
fn check_record(record: &[u8], position: usize, doubts: &mut Doubts) -> Result<usize, Throwable> {
    if !record.starts_with(RECORD_SIGNATURE) {
        return Err(refused("invalid CEN header (bad signature)"));
    }
    if u16_at(record, 8) & 1 != 0 {
        return Err(refused("invalid CEN header (encrypted entry)"));
    }
    let method = u16_at(record, 10);
    if method != STORED && method != DEFLATED {
        return Err(refused(format!("invalid CEN header (bad compression method: {method})")));
    }
    let extra_at = RECORD_LENGTH + u16_at(record, 28);
    let comment_at = extra_at + u16_at(record, 30);
    let length = comment_at + u16_at(record, 32);
    if length > record.len() {
        return Err(refused("invalid CEN header (bad header size)"));
    }
    let is_text = |bytes: &[u8]| bytes.is_ascii() || str::from_utf8(bytes).is_ok();
    doubts.bad_name |= !is_text(&record[RECORD_LENGTH..extra_at]);
    doubts.bad_comment |= !is_text(&record[comment_at..length]);
    for (tag, data) in extra_fields(&record[extra_at..comment_at]) {
        let Some(data) = data else {
            let what = format!("invalid extra data field size for tag: {tag:#06x} at {position}");
            doubts.bad_extra.get_or_insert(format!("Invalid CEN header ({what})"));
            break;
        };
        if tag == ZIP64_TAG && !data.is_empty() {
            let needed = 8 * wide_values(record).iter().filter(|&&value| value == IN_ZIP64).count()
                + 4 * usize::from(u16_at(record, 34) == 0xFFFF);
            if ![8, 16, 24, 28].contains(&data.len()) {
                doubts.bad_extra.get_or_insert(BAD_ZIP64.into());
            } else if data.len() != needed {
                doubts.bad_count.get_or_insert(BAD_ZIP64);
            }
        }
    }
    Ok(length)
}

/// Each field's tag and data; no data if the field claims more than there is.
fn extra_fields(mut extra: &[u8]) -> impl Iterator<Item = (usize, Option<&[u8]>)> {
    std::iter::from_fn(move || {
        let (head, rest) = extra.split_at_checked(4)?;
        let split = rest.split_at_checked(u16_at(head, 2));
        extra = split.map_or(&[], |(_, after)| after);
        Some((u16_at(head, 0), split.map(|(data, _)| data)))
    })
}

fn find_end(backing: &Backing) -> Result<End, Throwable> {
    let length = backing.length();
    if length == 0 {
        return Err(refused("zip file is empty"));
    }
    // Few archives have a comment, so a short tail is tried before the longest one.
    for window in [256, 0xFFFF + END_LENGTH + LOCATOR_LENGTH] {
        let start = length.saturating_sub(window as u64);
        let tail = read(backing, start, window)?;
        for at in memchr::memmem::rfind_iter(&tail, END_SIGNATURE) {
            let (before, record) = tail.split_at(at);
            if record.len() < END_LENGTH || (start > 0 && at < LOCATOR_LENGTH) {
                continue;
            }
            let end = End {
                position: start + at as u64,
                length: u32_at(record, 12),
                offset: u32_at(record, 16),
                count: u16_at(record, 10) as u64,
                has_trailing_bytes: END_LENGTH + u16_at(record, 20) != record.len(),
            };
            if !end.has_trailing_bytes || end.points_at_records(backing) {
                return Ok(end.widened(backing, before));
            }
        }
    }
    Err(refused("zip END header not found"))
}

impl End {
    fn points_at_records(&self, backing: &Backing) -> bool {
        let has = |at: Option<u64>, signature: &[u8]| {
            at.is_some_and(|at| backing.read(at, 4).is_ok_and(|found| found == signature))
        };
        let start = self.position.checked_sub(self.length);
        has(start, RECORD_SIGNATURE) && has(start.and_then(|at| at.checked_sub(self.offset)), LOCAL_SIGNATURE)
    }

    /// The zip64 end record, if there is one that agrees with this.
    fn widened(self, backing: &Backing, before: &[u8]) -> Self {
        let locator = before.last_chunk::<LOCATOR_LENGTH>().filter(|bytes| bytes.starts_with(b"PK\x06\x07"));
        let Some(position) = locator.map(|locator| u64_at(locator, 8)) else { return self };
        let record = backing.read(position, 56).unwrap_or_default();
        let (count, length, offset) = (u64_at(&record, 32), u64_at(&record, 40), u64_at(&record, 48));
        let agrees = record.starts_with(b"PK\x06\x06")
            && [length, IN_ZIP64].contains(&self.length)
            && [offset, IN_ZIP64].contains(&self.offset)
            && [count, 0xFFFF].contains(&self.count);
        if agrees { Self { position, length, offset, count, ..self } } else { self }
    }
}

fn read(backing: &Backing, offset: u64, length: usize) -> Result<Vec<u8>, Throwable> {
    backing.read(offset, length).map_err(|error| Throwable::from_io(&error))
}
