//! The constant pool: where each constant starts, and the names that it holds.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

use wide::u8x16;

use super::{Flaw, FormatError, Reader};

/// The tags of constants (JVMS 4.4).
#[allow(missing_docs, reason = "the names are those of the specification")]
pub mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELDREF: u8 = 9;
    pub const METHODREF: u8 = 10;
    pub const INTERFACE_METHODREF: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// Decodes modified UTF-8. What Rust cannot hold, such as half a surrogate pair, becomes U+FFFD.
#[inline]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    as_ascii(bytes).map_or_else(|| simd_cesu8::mutf8::decode_lossy(bytes), Cow::Borrowed)
}

/// The bytes as a text, if they are ASCII.
#[inline(always)]
pub(crate) fn as_ascii(bytes: &[u8]) -> Option<&str> {
    // SAFETY: ASCII is UTF-8. Checking short names for UTF-8 again took a twentieth of `link`'s time.
    #[allow(unsafe_code)]
    is_ascii(bytes).then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// The standard library's goes byte by byte through a text of the usual length.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);
    if let Some(&last) = bytes.last_chunk::<16>() {
        let is_low = |&chunk: &[u8; 16]| u8x16::from(chunk).to_bitmask() == 0;
        return is_low(&last) && bytes.as_chunks().0.iter().all(is_low);
    }
    let all = match (bytes.first_chunk().zip(bytes.last_chunk()), bytes.first_chunk().zip(bytes.last_chunk()))
    {
        (Some((&head, &tail)), _) => u64::from_ne_bytes(head) | u64::from_ne_bytes(tail),
        (_, Some((&head, &tail))) => (u32::from_ne_bytes(head) | u32::from_ne_bytes(tail)).into(),
        _ => bytes.last().map_or(0, |last| bytes[0] | bytes[bytes.len() / 2] | last).into(),
    };
    all & HIGH_BITS == 0
}

/// A constant pool. An accessor gives `None` for an index that is not of the kind it asks for.
#[derive(Clone, Debug)]
pub struct Pool<'a> {
    file: &'a [u8],
    slots: Vec<Slot>,
    /// The offset after the last constant.
    end: usize,
}

/// Where the constants of a class file are. Keeping it spares a second reading of the pool.
#[derive(Debug)]
pub struct PoolLayout {
    slots: Vec<Slot>,
    end: usize,
}

/// A constant, with enough of its content that following a link need not go back to the file.
/// The default stands for index 0, and for the place after a long or a double.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    tag: u8,
    /// The two bytes after the tag: a text's length, or the first link.
    first: u16,
    /// The second link if there is one, and else the offset after the tag.
    second: u32,
}

#[inline(always)]
fn has_two_links(tag: u8) -> bool {
    const TAGS: u32 = 0b1111 << tag::FIELDREF | 0b11 << tag::DYNAMIC;
    TAGS.wrapping_shr(tag.into()) & 1 != 0
}

/// The length of a constant with each tag, a text's content aside. 0 for a tag that does not exist.
static LENGTHS: [u8; 256] = {
    let mut lengths = [0; 256];
    *lengths.first_chunk_mut().unwrap() = [0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3];
    lengths
};

#[cold]
fn padded(end_of_file: &[u8]) -> [u8; 5] {
    std::array::from_fn(|at| end_of_file.get(at).copied().unwrap_or(0))
}

/// Reads a constant that has been found wanting, for the error.
#[cold]
fn read_constant(mut reader: Reader<'_>, index: u16) -> Result<(), FormatError> {
    let (offset, tag) = (reader.offset(), reader.u8()?);
    let length = match LENGTHS[usize::from(tag)] {
        0 => return Err(FormatError { offset, flaw: Flaw::Tag { index, tag } }),
        _ if tag == tag::UTF8 => reader.u16()?.into(),
        length => usize::from(length) - 1,
    };
    Ok(reader.take(length).map(drop)?)
}

impl<'a> Pool<'a> {
    /// Reads the pool at which `reader` stands in `file`.
    pub(crate) fn parse(file: &'a [u8], reader: &mut Reader<'a>) -> Result<Self, FormatError> {
        let (pool, outcome) = Self::parse_sound_part(file, reader);
        outcome.map(|()| pool)
    }

    /// The constants before the first that can't be read, and why that can't. `reader` ends up after them.
    pub(crate) fn parse_sound_part(
        file: &'a [u8],
        reader: &mut Reader<'a>,
    ) -> (Self, Result<(), FormatError>) {
        let count = match reader.u16() {
            _ if i32::try_from(file.len()).is_err() => Err(reader.error(Flaw::TooLarge)),
            count => count.map(usize::from).map_err(FormatError::from),
        };
        // A pool that claims more than its file can hold ends in an error before the slots run out.
        let mut slots = vec![Slot::default(); count.unwrap_or(0).clamp(1, file.len() + 1)];
        let (mut index, mut at) = (1, reader.offset());
        // Nothing here branches on the tag, which is hard to predict.
        while let Some(slot) = slots.get_mut(index) {
            let [tag, a, b, c, d] = file[at..].first_chunk().copied().unwrap_or_else(|| padded(&file[at..]));
            let (first, fixed) = (u16::from_be_bytes([a, b]), LENGTHS[usize::from(tag)]);
            let next = at + usize::from(fixed) + select_unpredictable(tag == tag::UTF8, first.into(), 0);
            if (fixed == 0) | (next > file.len()) {
                break;
            }
            let second =
                select_unpredictable(has_two_links(tag), u16::from_be_bytes([c, d]).into(), at as u32 + 1);
            *slot = Slot { tag, first, second };
            (index, at) = (index + 1 + usize::from(fixed == LENGTHS[usize::from(tag::LONG)]), next);
        }
        let _ = reader.take(at - reader.offset());
        let mut outcome = count.map(drop);
        if index < slots.len() {
            outcome = read_constant(*reader, index as u16);
            slots.truncate(index);
        }
        (Self { file, slots, end: at }, outcome)
    }

    pub(super) fn into_layout(self) -> PoolLayout {
        PoolLayout { slots: self.slots, end: self.end }
    }

    /// As [`Self::parse`], for a pool that has been read before.
    pub(super) fn with_layout(
        file: &'a [u8],
        reader: &mut Reader<'a>,
        layout: PoolLayout,
    ) -> Result<Self, FormatError> {
        reader.take(layout.end.saturating_sub(reader.offset()))?;
        Ok(Self { file, slots: layout.slots, end: layout.end })
    }

    /// One more than the highest index.
    #[inline]
    pub fn count(&self) -> u16 {
        self.slots.len() as u16
    }

    /// The tag of a constant, or 0 where there is none.
    #[inline]
    pub fn tag(&self, index: u16) -> u8 {
        self.slot(index).tag
    }

    /// Each index that holds a constant, with its tag.
    #[inline]
    pub fn tags(&self) -> impl Iterator<Item = (u16, u8)> {
        (1..self.count()).map(|index| (index, self.tag(index))).filter(|&(_, tag)| tag != 0)
    }

    #[inline(always)]
    fn slot(&self, index: u16) -> Slot {
        self.slots.get(usize::from(index)).copied().unwrap_or_default()
    }

    /// A reader at the content of a number or a method handle.
    pub(crate) fn content(&self, index: u16) -> Reader<'a> {
        Reader::new(self.file.get(self.slot(index).second as usize..).unwrap_or_default())
    }

    /// The one or two indexes that a constant with that tag holds.
    #[inline(always)]
    pub(crate) fn links<const N: usize>(&self, index: u16, wanted: u8) -> Option<[u16; N]> {
        let Slot { tag, first, second } = self.slot(index);
        (tag == wanted && (N == 1 || has_two_links(tag)))
            .then(|| std::array::from_fn(|at| [first, second as u16][at]))
    }

    /// A text constant, still in modified UTF-8.
    #[inline(always)]
    pub fn utf8_bytes(&self, index: u16) -> Option<&'a [u8]> {
        self.file.get(self.utf8_span(index)?)
    }

    #[inline(always)]
    fn utf8_span(&self, index: u16) -> Option<Range<usize>> {
        let Slot { tag, first: length, second: offset } = self.slot(index);
        let start = offset as usize + 2;
        (tag == tag::UTF8).then_some(start..start + usize::from(length))
    }

    /// A text constant's length, and the file from its start on.
    #[inline(always)]
    pub(super) fn utf8_and_more(&self, index: u16) -> Option<(usize, &'a [u8])> {
        let span = self.utf8_span(index)?;
        Some((span.len(), self.file.get(span.start..)?))
    }

    /// The texts that start with one of these prefixes, still in modified UTF-8. This is quick where few do.
    #[inline]
    pub fn texts_starting_with<const N: usize>(
        &self,
        prefixes: [&[u8; 8]; N],
    ) -> impl Iterator<Item = &'a [u8]> {
        let is_wanted = move |slot: &&Slot| {
            let start = self.file.get(slot.second as usize + 2..).and_then(<[u8]>::first_chunk);
            // Nothing branches on the tag, which is hard to predict.
            prefixes.iter().fold(false, |found, &prefix| found | (start == Some(prefix)))
                && slot.tag == tag::UTF8
        };
        let texts = self.slots.iter().filter(is_wanted).filter(|slot| slot.first >= 8);
        texts.filter_map(|slot| self.file.get(slot.second as usize + 2..)?.get(..slot.first.into()))
    }

    /// Where the name in a class constant is in the file.
    pub(super) fn class_span(&self, index: u16) -> Option<Range<usize>> {
        self.links(index, tag::CLASS).and_then(|[text]| self.utf8_span(text))
    }

    /// The text that a class, string, method type, module or package constant points to.
    #[inline]
    pub(crate) fn linked_bytes(&self, index: u16, tag: u8) -> Option<&'a [u8]> {
        let [text] = self.links(index, tag)?;
        self.utf8_bytes(text)
    }

    /// The name in a class constant, still in modified UTF-8.
    #[inline]
    pub fn class_bytes(&self, index: u16) -> Option<&'a [u8]> {
        self.linked_bytes(index, tag::CLASS)
    }

    /// The value of a string literal, still in modified UTF-8.
    #[inline]
    pub fn string_bytes(&self, index: u16) -> Option<&'a [u8]> {
        self.linked_bytes(index, tag::STRING)
    }

    /// A name and a descriptor, still in modified UTF-8.
    #[inline(always)]
    pub fn name_and_type_bytes(&self, index: u16) -> Option<(&'a [u8], &'a [u8])> {
        let [name, descriptor] = self.links(index, tag::NAME_AND_TYPE)?;
        Some((self.utf8_bytes(name)?, self.utf8_bytes(descriptor)?))
    }

    /// A text constant.
    pub fn utf8(&self, index: u16) -> Option<Cow<'a, str>> {
        self.utf8_bytes(index).map(decode)
    }

    /// The internal name of a class, or the descriptor of an array.
    #[inline]
    pub fn class(&self, index: u16) -> Option<Cow<'a, str>> {
        self.class_bytes(index).map(decode)
    }

    /// The value of a string literal.
    pub fn string(&self, index: u16) -> Option<Cow<'a, str>> {
        self.linked_bytes(index, tag::STRING).map(decode)
    }

    /// The descriptor of a method type.
    pub fn method_type(&self, index: u16) -> Option<Cow<'a, str>> {
        self.linked_bytes(index, tag::METHOD_TYPE).map(decode)
    }
}
