//! The order of a `java.util.HashSet` of strings, which decides which of several faults is thrown.

/// The bucket of `text` in a set that has grown to `size` members. Within a bucket, the order is
/// that of insertion.
pub(super) fn bucket(text: &str, size: usize) -> usize {
    let hash = text.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    // The table starts with 16 buckets, and doubles when it is more than three quarters full.
    let buckets = (size * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ hash >> 16) as usize % buckets
}
