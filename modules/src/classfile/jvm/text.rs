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
pub(super) fn is_modified_utf8(text: &[u8], overlong: bool) -> bool {
    if text.is_ascii() {
        return !text.contains(&0);
    }
    // A state for what must come next, since a branch on each character's length is hard to predict.
    let table = &NEXT_STATES[usize::from(overlong)];
    text.iter().fold(BETWEEN, |state, &byte| table[usize::from(byte)].wrapping_shr(state as u32)) % 64
        == BETWEEN
}

// Each state is the position, within a row of `NEXT_STATES`, of the six bits that hold the state after it.
const FAILED: u64 = 0;
const BETWEEN: u64 = 6;
const ONE_LEFT: u64 = 12;
const TWO_LEFT: u64 = 18;
/// After `0xC0`, which may only spell a zero.
const ZERO_LEFT: u64 = 24;
/// After `0xE0`, which may only spell what two bytes can't.
const HIGH_TWO_LEFT: u64 = 30;

/// By whether overlong forms are allowed, and by the next byte.
static NEXT_STATES: [[u64; 256]; 2] = [next_states(false), next_states(true)];

const fn next_states(overlong: bool) -> [u64; 256] {
    let (mut table, mut byte) = ([FAILED; 256], 0);
    while byte < 256 {
        let continues = BETWEEN << ONE_LEFT | ONE_LEFT << TWO_LEFT;
        table[byte] = match byte {
            1..=0x7F => BETWEEN << BETWEEN,
            0x80 => continues | BETWEEN << ZERO_LEFT,
            0x81..=0x9F => continues,
            0xA0..=0xBF => continues | ONE_LEFT << HIGH_TWO_LEFT,
            0xC0 if !overlong => ZERO_LEFT << BETWEEN,
            0xC1 if !overlong => FAILED,
            0xC0..=0xDF => ONE_LEFT << BETWEEN,
            0xE0 if !overlong => HIGH_TWO_LEFT << BETWEEN,
            0xE0..=0xEF => TWO_LEFT << BETWEEN,
            _ => FAILED,
        };
        byte += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Text, is_modified_utf8, is_plain};

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_text_is_sound_if_each_character_has_its_shortest_form(
            bytes in prop::collection::vec(prop::sample::select(&b"a\0\x80\x81\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xEF\xF0"[..]), 0..4),
            text in "[^\u{10000}-\u{10FFFF}]{0,8}",
        ) {
            let with_zeros: Vec<u8> = bytes.iter().enumerate().filter_map(|(at, &byte)| match (byte, bytes.get(at + 1)) {
                (0xC0, Some(0x80)) => None,
                (0x80, _) if at > 0 && bytes[at - 1] == 0xC0 => Some(b'0'),
                _ => Some(byte),
            }).collect();
            prop_assert_eq!(is_modified_utf8(&bytes, false), !bytes.contains(&0) && str::from_utf8(&with_zeros).is_ok());
            prop_assert!(is_modified_utf8(&simd_cesu8::mutf8::encode(&text), false));
            prop_assert!(is_modified_utf8(b"\xC1\x81\xE0\x80\x81", true));
        }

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
