//! Text constants, each scanned once for the bytes that a name can't have.

use wide::u8x16;

/// The kinds of byte that a text may hold. A kind that is not marked is surely absent.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks(u8);

impl Marks {
    /// A zero, or a byte outside ASCII.
    pub const UNUSUAL: Self = Self(1);
    /// A dot, or two slashes in a row: what no class name has.
    pub const DOT: Self = Self(2);
    pub const BRACKET: Self = Self(4);
    pub const SEMICOLON: Self = Self(8);
    pub const SLASH: Self = Self(16);
    pub const ANGLE: Self = Self(32);
    const ALL: Self = Self(u8::MAX);

    /// Of the first `length` bytes. Most texts are short, so whole vectors are read, beyond their end.
    #[inline]
    pub fn of(text_and_more: &[u8], length: usize) -> Self {
        /// Sixteen bytes of it keep the first lanes of a vector, and drop the rest.
        static KEEP: [[u8; 16]; 2] = [[0xFF; 16], [0; 16]];
        let Some(mut text) = text_and_more.get(..length + 16) else { return Self::ALL };
        let mut found = u8x16::splat(0);
        while let Some(window) = text.first_chunk::<17>() {
            let keep = &KEEP.as_flattened()[32_usize.saturating_sub(text.len())..];
            let [bytes, next, keep] = [window.first_chunk(), window.last_chunk(), keep.first_chunk()]
                .map(|lanes| u8x16::from_array(*lanes.expect("each is long enough")));
            let is = |byte| bytes.simd_eq(u8x16::splat(byte));
            let at_most = |bytes: u8x16, most| bytes.min(u8x16::splat(most)).simd_eq(bytes);
            let mark = |lanes: u8x16, Self(mark)| lanes & u8x16::splat(mark);
            let marks = mark(!at_most(bytes - u8x16::splat(1), 0x7E), Self::UNUSUAL)
                | mark(is(b'.') | is(b'/') & next.simd_eq(bytes), Self::DOT)
                | mark(is(b'['), Self::BRACKET)
                | mark(is(b';'), Self::SEMICOLON)
                | mark(is(b'/'), Self::SLASH)
                | mark((bytes | u8x16::splat(b'<' ^ b'>')).simd_eq(u8x16::splat(b'>')), Self::ANGLE);
            found |= marks & keep;
            text = &text[16..];
        }
        let whole = u128::from_ne_bytes(found.to_array());
        let half = whole as u64 | (whole >> 64) as u64;
        Self([32, 16, 8].into_iter().fold(half, |all, shift| all | all >> shift) as u8)
    }

    #[inline]
    pub fn has(self, kind: Self) -> bool {
        self.0 & kind.0 != 0
    }

    /// For a part of the text that is known to lack this kind.
    #[inline]
    pub fn without(self, kind: Self) -> Self {
        Self(self.0 & !kind.0)
    }
}

/// A text constant in modified UTF-8, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Text<'c> {
    pub bytes: &'c [u8],
    pub marks: Marks,
}

/// Whether the bytes are modified UTF-8, in which old classes may spell a character at length.
pub(super) fn is_modified_utf8(mut text: &[u8], overlong: bool) -> bool {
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

    use super::Marks;

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_marks_are_those_of_the_text_alone(text in "a{0,40}[a./;<>\\[\0é]{0,2}a{0,20}") {
            let marks = Marks::of(format!("{text}{}", "\0.;<[/".repeat(3)).as_bytes(), text.len());
            let kinds = [(Marks::UNUSUAL, "\0é"), (Marks::BRACKET, "["), (Marks::SEMICOLON, ";"), (Marks::SLASH, "/"), (Marks::ANGLE, "<>")];
            for (kind, characters) in kinds {
                prop_assert_eq!(marks.has(kind), text.contains(|c| characters.contains(c)));
            }
            prop_assert_eq!(marks.has(Marks::DOT), text.contains('.') || text.contains("//"));
        }
    }
}
