//! Names as numbers, so that comparing two reads no text.

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use hashbrown::DefaultHashBuilder;

/// Seeded anew in each process, so no input can be made to collide.
static HASHER: LazyLock<DefaultHashBuilder> = LazyLock::new(DefaultHashBuilder::default);

/// A 64-bit fingerprint that stands for a name, or for several in a row, within one process.
///
/// It does the job of an interned name without a table that threads would share. Among a million classes,
/// two have one symbol in about one process of 40 million. Its value must never decide an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u64);

impl Symbol {
    /// The symbol of a text.
    #[inline]
    pub fn of(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    #[inline]
    pub(crate) fn of_bytes(text: &[u8]) -> Self {
        let mut hasher = HASHER.build_hasher();
        hasher.write(text);
        Self(hasher.finish())
    }

    /// The symbol of a field or method.
    #[inline]
    pub fn of_member(name: &str, descriptor: &str) -> Self {
        Self::of(name).then(Self::of(descriptor))
    }

    /// The symbol of this followed by another.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        self.with(next.0)
    }

    /// The symbol of this followed by a number.
    #[inline]
    pub(crate) fn with(self, number: u64) -> Self {
        // Arbitrary odd bits, which keep a small number from giving a small product.
        let product = u128::from(self.0 ^ 0x6a09_e667_f3bc_c909) * u128::from(number ^ 0xbb67_ae85_84ca_a73b);
        Self(product as u64 ^ (product >> 64) as u64)
    }

    /// Bits that are spread evenly, for an index into a table.
    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}
