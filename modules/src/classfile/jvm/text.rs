//! Text constants, searched for the bytes that a name can't have. Most are short, so whole vectors are read,
//! beyond their end.

use wide::u8x16;

/// A text constant in modified UTF-8, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Text<'c> {
    pub bytes: &'c [u8],
    /// The file from its start on.
    pub and_more: &'c [u8],
    /// See [`is_plain`].
    pub is_plain: bool,
}

/// Where `finds`, which gets some bytes and those after each, first sets a lane. The end of the file stops it too.
#[inline(always)]
fn first_lane(text_and_more: &[u8], length: usize, finds: impl Fn(u8x16, u8x16) -> u8x16) -> usize {
    let mut start = 0;
    while let Some(window) = text_and_more.get(start..start + 17) {
        let lanes = |lanes: Option<&[u8; 16]>| u8x16::from(*lanes.expect("the window is longer"));
        let found = finds(lanes(window.first_chunk()), lanes(window.last_chunk())).to_bitmask();
        if (found != 0) | (start + 16 >= length) {
            return start + (found | 1 << 16).trailing_zeros() as usize;
        }
        start += 16;
    }
    start
}

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// True only if the first `length` bytes are ASCII without a zero, a dot, or two slashes in a row.
#[inline(always)]
pub(super) fn is_plain(text_and_more: &[u8], length: usize) -> bool {
    // Only the high bit of a lane counts, which a byte outside ASCII has as it is.
    let odd = |bytes, next| bytes | is(bytes, 0) | is(bytes, b'.') | is(bytes, b'/') & is(next, b'/');
    first_lane(text_and_more, length, odd) >= length
}

impl Text<'_> {
    /// How many bytes from the start are surely fit for a class's name.
    #[inline(always)]
    pub fn class_name_length(self) -> usize {
        let ends = |bytes, _| is(bytes, b';') | is(bytes, b'[');
        if self.is_plain { first_lane(self.and_more, self.bytes.len(), ends) } else { 0 }
    }

    /// True only if all its bytes are fit for the name of any member.
    #[inline(always)]
    pub fn is_simple(self) -> bool {
        let banned = |bytes, _| {
            is(bytes, b';') | is(bytes, b'[') | is(bytes, b'/') | is(bytes, b'<') | is(bytes, b'>')
        };
        self.is_plain && first_lane(self.and_more, self.bytes.len(), banned) >= self.bytes.len()
    }

    /// What follows its first bytes.
    #[inline(always)]
    pub fn after(self, length: usize) -> Self {
        Self { bytes: &self.bytes[length..], and_more: &self.and_more[length..], ..self }
    }
}

/// Whether the bytes are modified UTF-8, in which old classes may spell a character at length.
pub(super) fn is_modified_utf8(mut text: &[u8], overlong: bool) -> bool {
    if text.is_ascii() {
        return !text.contains(&0);
    }
    loop {
        text = match text {
            [] => return true,
            [1..=0x7F, rest @ ..] | [0xC0, 0x80, rest @ ..] => rest,
            [first @ 0xC0..=0xDF, 0x80..=0xBF, rest @ ..] if overlong || *first >= 0xC2 => rest,
            [first @ 0xE0..=0xEF, second @ 0x80..=0xBF, 0x80..=0xBF, rest @ ..]
                if overlong || (*first, *second) >= (0xE0, 0xA0) =>
            {
                rest
            }
            _ => return false,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Text, is_plain};

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn only_the_text_itself_counts(text in "a{0,40}[a./;<>\\[\0é]{0,2}a{0,20}") {
            let file = format!("{text}{}", "\0.;<[/".repeat(3));
            let (has, length) = (|banned: &str| text.contains(|c| banned.contains(c)), text.len());
            let plain = !has("\0é.") && !text.contains("//");
            prop_assert_eq!(is_plain(file.as_bytes(), length), plain);
            let whole = Text { bytes: text.as_bytes(), and_more: file.as_bytes(), is_plain: plain };
            prop_assert_eq!(whole.is_simple(), plain && !has(";[/<>"));
            let fit = if plain { text.find([';', '[']).unwrap_or(length) } else { 0 };
            prop_assert_eq!(whole.class_name_length().min(length), fit);
            prop_assert!(plain || !is_plain(text.as_bytes(), length));
        }
    }
}
