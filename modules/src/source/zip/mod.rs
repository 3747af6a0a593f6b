//! Zip archives as the JVM reads them.
//!
//! libdeflate inflates sound entries, and the zip crate decodes the rest as far as they go. The central directory is walked here, because which archives a
//! JVM accepts, and which names it sees in them, is part of the answer and differs from the crate's:
//! the JVM ignores the count of entries, disk numbers and Unicode path fields, and its checks of
//! extra fields depend on the release.

mod backing;
mod central;

use std::cell::RefCell;
use std::io::{self, Read};

use libdeflater::{Decompressor, crc32};

pub(super) use backing::Backing;
pub(super) use central::{Central, Record};

/// The most bytes that one entry or class file may hold.
pub const MAX_ENTRY_SIZE: u64 = 256 << 20;

const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
const LOCAL_LENGTH: usize = 30;
/// Deflate expands no more than this, so a size that lies can't claim memory.
const MOST_EXPANSION: usize = 1032;
/// Each thread keeps a buffer for entries of up to this many compressed bytes.
const USUAL_SIZE: u64 = 1 << 16;
/// Room for a local header's extra field, so that one read usually gets the header and the data.
const EXTRA_ALLOWANCE: usize = 64;

/// Where an entry's data starts.
pub(super) fn data_start(backing: &Backing, record: &Record<'_>) -> io::Result<u64> {
    let header = backing.read(record.offset, LOCAL_LENGTH)?;
    Ok(record.offset + header_length(&header)? as u64)
}

/// An entry's content, and whether it has the checksum that the directory gives.
pub(super) fn decode(backing: &Backing, record: &Record<'_>) -> io::Result<(Vec<u8>, bool)> {
    if record.size.max(record.compressed_size) > MAX_ENTRY_SIZE {
        return Err(super::files::too_large(MAX_ENTRY_SIZE));
    }
    thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::default());
    if record.compressed_size > USUAL_SIZE {
        return decode_through(&mut Vec::new(), backing, record);
    }
    BUFFER.with_borrow_mut(|buffer| decode_through(buffer, backing, record))
}

fn decode_through(
    buffer: &mut Vec<u8>,
    backing: &Backing,
    record: &Record<'_>,
) -> io::Result<(Vec<u8>, bool)> {
    let stored = record.compressed_size as usize;
    let mut raw = backing.read_into(
        buffer,
        record.offset,
        LOCAL_LENGTH + record.name.len() + EXTRA_ALLOWANCE + stored,
    )?;
    let start = header_length(raw)?;
    if raw.len() < start + stored {
        raw = backing.read_into(buffer, record.offset, start + stored)?;
    }
    // The JVM believes the directory, whatever the local header says.
    if !record.is_stored()
        && let Some(bytes) = inflate(raw.get(start..).unwrap_or_default(), record)
    {
        return Ok((bytes, true));
    }
    let header = record.local_header();
    let mut stream = header.as_slice().chain(raw.get(start..).unwrap_or_default());
    let entry = ::zip::read::read_zipfile_from_stream(&mut stream)?.ok_or(io::ErrorKind::InvalidData)?;
    let mut bytes = Vec::with_capacity((record.size as usize).min(raw.len() * MOST_EXPANSION) + 1);
    match entry.take(record.size + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 == record.size => Ok((bytes, true)),
        _ if bytes.len() as u64 >= record.size => {
            bytes.truncate(record.size as usize);
            Ok((bytes, false))
        }
        Ok(_) => Err(io::ErrorKind::UnexpectedEof.into()),
        Err(error) => Err(error),
    }
}

/// A sound deflated entry, by this thread's own inflater: a new one for each entry fragments the heap.
fn inflate(compressed: &[u8], record: &Record<'_>) -> Option<Vec<u8>> {
    thread_local!(static INFLATER: RefCell<Decompressor> = RefCell::default());
    // With room for one more match at its end, libdeflate stays in its fast loop.
    const SLACK: usize = 320;
    let mut bytes = vec![0; (record.size as usize).min(compressed.len() * MOST_EXPANSION) + SLACK];
    let length =
        INFLATER.with_borrow_mut(|inflater| inflater.deflate_decompress(compressed, &mut bytes)).ok()?;
    bytes.truncate(length);
    (length as u64 == record.size && crc32(&bytes) == record.crc).then_some(bytes)
}

fn header_length(header: &[u8]) -> io::Result<usize> {
    if header.len() < LOCAL_LENGTH || !header.starts_with(LOCAL_SIGNATURE) {
        return Err(io::Error::other("ZipFile invalid LOC header (bad signature)"));
    }
    Ok(LOCAL_LENGTH + u16_at(header, 26) + u16_at(header, 28))
}

fn u16_at(bytes: &[u8], at: usize) -> usize {
    usize::from(u16::from_le_bytes(field(bytes, at)))
}

fn u32_at(bytes: &[u8], at: usize) -> u64 {
    u64::from(u32::from_le_bytes(field(bytes, at)))
}

fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(field(bytes, at))
}

/// Zeros past the end; the signature and length checks then refuse the record.
fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
}
