//! The constant pool: where each constant starts, and the names that it holds.

use std::borrow::Cow;
use std::ops::Range;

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
    if is_ascii(bytes) {
        // SAFETY: ASCII is UTF-8. Checking short names for UTF-8 again took a twentieth of `link`'s time.
        #[allow(unsafe_code)]
        return Cow::Borrowed(unsafe { str::from_utf8_unchecked(bytes) });
    }
    simd_cesu8::mutf8::decode_lossy(bytes)
}

/// The standard library's goes byte by byte through a text of the usual length.
#[inline]
fn is_ascii(bytes: &[u8]) -> bool {
    let all = match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(&last), _) => bytes
            .as_chunks()
            .0
            .iter()
            .fold(u64::from_ne_bytes(last), |all, &word| all | u64::from_ne_bytes(word)),
        (_, Some((&head, &tail))) => (u32::from_ne_bytes(head) | u32::from_ne_bytes(tail)).into(),
        _ => bytes.iter().fold(0, |all, &byte| all | u64::from(byte)),
    };
    all & u64::from_ne_bytes([0x80; 8]) == 0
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

impl Slot {
    #[inline(always)]
    fn new(tag: u8, body: Reader<'_>) -> Self {
        let bytes = body.rest();
        let [a, b, c, d] = match (bytes.first_chunk(), bytes.first_chunk()) {
            (Some(&four), _) => four,
            (_, Some(&[a, b])) => [a, b, 0, 0],
            _ => [0; 4],
        };
        let second =
            if has_two_links(tag) { u16::from_be_bytes([c, d]).into() } else { body.offset() as u32 };
        Self { tag, first: u16::from_be_bytes([a, b]), second }
    }
}

#[inline(always)]
fn has_two_links(tag: u8) -> bool {
    matches!(tag, tag::FIELDREF..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC)
}

/// By tag; 0 for text, and for a tag that does not exist.
const BODY_LENGTHS: [u8; 21] = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

/// Steps over what follows a constant's tag, and gives those bytes without any length.
#[inline]
pub(crate) fn constant_body<'a>(
    reader: &mut Reader<'a>,
    index: u16,
    tag: u8,
) -> Result<&'a [u8], FormatError> {
    let length = match BODY_LENGTHS.get(usize::from(tag)) {
        _ if tag == tag::UTF8 => reader.u16()?.into(),
        Some(&length @ 1..) => length.into(),
        _ => return Err(FormatError { offset: reader.offset() - 1, flaw: Flaw::Tag { index, tag } }),
    };
    reader.take(length)
}

impl<'a> Pool<'a> {
    /// Reads the pool at which `reader` stands in `file`.
    pub(crate) fn parse(file: &'a [u8], reader: &mut Reader<'a>) -> Result<Self, FormatError> {
        Self::parse_with(
            file,
            reader,
            |error| error,
            |reader, index, tag| constant_body(reader, index, tag).map(drop),
        )
    }

    /// Reads the pool, and has `step` move past each constant once its tag is read.
    #[inline]
    pub(crate) fn parse_with<E>(
        file: &'a [u8],
        reader: &mut Reader<'a>,
        convert: impl Fn(FormatError) -> E,
        mut step: impl FnMut(&mut Reader<'a>, u16, u8) -> Result<(), E>,
    ) -> Result<Self, E> {
        if i32::try_from(file.len()).is_err() {
            return Err(convert(reader.error(Flaw::TooLarge)));
        }
        let count = usize::from(reader.u16().map_err(&convert)?);
        // A pool that claims more than its file can hold ends in an error before the slots run out.
        let mut slots = vec![Slot::default(); count.clamp(1, file.len() + 1)];
        let (mut index, mut cursor) = (1, *reader);
        while let Some(slot) = slots.get_mut(index) {
            let tag = cursor.u8().map_err(&convert)?;
            *slot = Slot::new(tag, cursor);
            step(&mut cursor, index as u16, tag)?;
            index += 1 + usize::from(matches!(tag, tag::LONG | tag::DOUBLE));
        }
        *reader = cursor;
        Ok(Self { file, slots, end: reader.offset() })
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
    pub fn count(&self) -> u16 {
        self.slots.len() as u16
    }

    /// The tag of a constant, or 0 where there is none.
    #[inline]
    pub fn tag(&self, index: u16) -> u8 {
        self.slot(index).tag
    }

    /// Each index that holds a constant, with its tag.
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
