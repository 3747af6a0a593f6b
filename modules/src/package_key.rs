//! Package names as keys. Looking one up is the hottest path there is, and its cost is mostly
//! mispredicted branches on the name's length, so these read names as overlapping words instead.

use wide::u8x16;

use crate::descriptor::Name;

const WORD: usize = 8;
/// A name of up to this many words, as nearly all are, is read without a loop.
const WORDS: usize = 6;
/// Arbitrary odd bits: the fractions of the square roots of small primes.
const SEEDS: [u64; WORDS] = [
    0x6a09_e667_f3bc_c909,
    0xbb67_ae85_84ca_a73b,
    0x3c6e_f372_fe94_f82b,
    0xa54f_f53a_5f1d_36f1,
    0x510e_527f_ade6_82d1,
    0x9b05_688c_2b3e_6c1f,
];

/// The start of a name as words that overlap where it is short. With its length, they tell it from any other start.
#[inline(always)]
fn words(name: &[u8]) -> [u64; WORDS] {
    match name.len().checked_sub(WORD) {
        Some(last) => std::array::from_fn(|index| word_at(name, (index * WORD).min(last))),
        None => [short_word(name); WORDS],
    }
}

/// All the bytes of a name that is shorter than a word, some of them twice.
#[inline(always)]
fn short_word(name: &[u8]) -> u64 {
    match name.first_chunk().zip(name.last_chunk()) {
        Some((&head, &tail)) => {
            u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail))
        }
        None => name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// A name that is being looked for.
pub(crate) struct Key<'a> {
    name: &'a [u8],
    words: [u64; WORDS],
    /// What stands for a dot in `name`. The words have dots.
    separator: u8,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(name: &'a [u8]) -> Self {
        Self { name, words: words(name), separator: b'.' }
    }

    /// The key of the package that a directory such as `a/b` holds.
    #[inline(always)]
    pub fn of_directory(name: &'a [u8]) -> Self {
        const ONES: u64 = u64::from_ne_bytes([1; WORD]);
        // A slash is a dot with its lowest bit set. This finds each byte that is one, without a carry between them.
        let dotted = |word: u64| {
            let other = word ^ (ONES * u64::from(b'/'));
            word ^ (!(((other & (ONES * 0x7F)) + ONES * 0x7F) | other) >> 7 & ONES)
        };
        Self { name, words: words(name).map(dotted), separator: b'/' }
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let [a, b, c, d, e, f] = std::array::from_fn(|index| self.words[index] ^ SEEDS[index]);
        let start = fold(a, b) ^ fold(c, d) ^ fold(e, f ^ self.name.len() as u64);
        self.rest().fold(start, |hash, byte| fold(hash ^ u64::from(byte), SEEDS[0]))
    }

    #[inline(always)]
    pub fn is(&self, other: &[u8]) -> bool {
        other.len() == self.name.len()
            && self
                .words
                .iter()
                .zip(words(other))
                .fold(0, |differences, (own, other)| differences | (own ^ other))
                == 0
            && (other.len() <= WORDS * WORD || self.rest().eq(other[WORDS * WORD..].iter().copied()))
    }

    #[inline(always)]
    fn rest(&self) -> impl Iterator<Item = u8> {
        let rest = self.name.get(WORDS * WORD..).unwrap_or_default();
        rest.iter().map(|&byte| if byte == self.separator { b'.' } else { byte })
    }
}

/// Where the package ends in the name of a class or an entry, whose parts `separator` divides.
#[inline(always)]
pub(crate) fn package_length(class: &[u8], separator: u8) -> usize {
    const LANES: usize = 16;
    if class.len() < LANES {
        return class.iter().rposition(|&byte| byte == separator).unwrap_or(0);
    }
    let in_last_vectors = {
        let last = class.len() - LANES;
        let starts = [last.saturating_sub(2 * LANES), last.saturating_sub(LANES), last];
        let dots_from = |at: usize| {
            let bytes = u8x16::from(class[at..].first_chunk().copied().unwrap_or([0; LANES]));
            u64::from(bytes.simd_eq(u8x16::splat(separator)).to_bitmask()) << (at - starts[0])
        };
        let dots = dots_from(starts[0]) | dots_from(starts[1]) | dots_from(starts[2]);
        dots.checked_ilog2().map(|last| starts[0] + last as usize)
    };
    in_last_vectors.or_else(|| memchr::memrchr(separator, class)).unwrap_or(0)
}

/// A module's packages, hashed once however often the module is resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackageKeys {
    /// The names, one after another.
    pub text: Vec<u8>,
    /// The hash and the length of each.
    pub keys: Vec<(u64, u32)>,
}

impl PackageKeys {
    pub fn of(packages: &[Name]) -> Self {
        let mut text = Vec::with_capacity(packages.iter().map(|package| package.len()).sum());
        packages.iter().for_each(|package| text.extend_from_slice(package.as_bytes()));
        Self {
            text,
            keys: packages
                .iter()
                .map(|package| (Key::new(package.as_bytes()).hash(), package.len() as u32))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Key, package_length};

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_package_ends_at_the_last_dot(class in "[a./é]{0,20}[a-z/-]{0,70}") {
            prop_assert_eq!(package_length(class.as_bytes(), b'.'), class.rfind('.').unwrap_or(0));
        }

        #[test]
        fn a_directory_has_the_key_of_its_package(directory in "[a/.0é¯-]{0,70}") {
            let (key, package) = (Key::of_directory(directory.as_bytes()), directory.replace('/', "."));
            prop_assert!(key.is(package.as_bytes()) && key.hash() == Key::new(package.as_bytes()).hash());
        }

        #[test]
        fn a_change_of_any_byte_makes_another_key(name in "[a-c.]{1,80}", at in any::<prop::sample::Index>()) {
            let mut other = name.clone().into_bytes();
            other[at.index(name.len())] = b'x';
            let key = Key::new(name.as_bytes());
            prop_assert!(key.is(name.as_bytes()) && !key.is(&other) && key.hash() != Key::new(&other).hash());
        }
    }
}
