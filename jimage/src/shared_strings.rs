//! The `compact-cp` method: a class file whose Utf8 constants have moved to the image's string table.

use crate::index::Index;
use crate::reader::Reader;

const UTF8: u8 = 1;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// Rebuilds the class file, and gives up as soon as it outgrows `size`.
pub(crate) fn expand(index: &Index, compact: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut input = Reader(compact);
    let mut class = Vec::with_capacity(size);
    let start = input.take(10)?;
    class.extend(start);
    let constant_count = u32::from(u16::from_be_bytes(*start.last_chunk()?));
    let mut constant = 1;
    while constant < constant_count && class.len() <= size {
        let tag = input.u8()?;
        match tag {
            UTF8 => {
                let length = input.number(2)? as usize;
                push_utf8(&mut class, input.take(length)?)?;
            }
            SHARED_STRING => push_utf8(&mut class, index.string(packed_number(&mut input)?)?)?,
            SHARED_DESCRIPTOR => push_utf8(&mut class, &descriptor(index, &mut input)?)?,
            _ => {
                class.push(tag);
                class.extend(input.take(constant_size(tag)?)?);
            }
        }
        constant += if matches!(tag, LONG | DOUBLE) { 2 } else { 1 };
    }
    class.extend(input.0);
    (class.len() == size).then_some(class)
}

/// The bytes after the tag, from section 4.4 of the JVM specification.
fn constant_size(tag: u8) -> Option<usize> {
    match tag {
        7 | 8 | 16 | 19 | 20 => Some(2),
        15 => Some(3),
        3 | 4 | 9..=12 | 17 | 18 => Some(4),
        LONG | DOUBLE => Some(8),
        _ => None,
    }
}

fn push_utf8(class: &mut Vec<u8>, text: &[u8]) -> Option<()> {
    class.push(UTF8);
    class.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
    class.extend(text);
    Some(())
}

/// Fills a skeleton such as `(L;I)L;` with a package and a simple name after each `L`.
fn descriptor(index: &Index, input: &mut Reader) -> Option<Vec<u8>> {
    let skeleton = index.string(packed_number(input)?)?;
    let length = packed_number(input)? as usize;
    let mut names = Reader(input.take(length)?);
    let mut text = Vec::with_capacity(128);
    for &byte in skeleton {
        text.push(byte);
        if byte == b'L' {
            let package = index.string(packed_number(&mut names)?)?;
            text.extend(package);
            text.extend((!package.is_empty()).then_some(b'/'));
            text.extend(index.string(packed_number(&mut names)?)?);
            u16::try_from(text.len()).ok()?;
        }
    }
    Some(text)
}

/// A number of four bytes or, if its top bit is set, of as many as the next two bits say.
fn packed_number(input: &mut Reader) -> Option<u64> {
    let first = input.u8()?;
    let (high, more) = match first {
        0x80.. => (first & 0x1F, usize::from(first >> 5 & 3).checked_sub(1)?),
        _ => (first, 3),
    };
    Some(u64::from(high) << (8 * more) | input.number(more)?)
}
