//! The order in which Java's hash tables give back strings. Where a loader searches one, this
//! decides which copy wins.

/// Sorts items as a table that started with `least` buckets, and has grown to hold `size` keys,
/// iterates over them. Items that share a bucket keep their order.
pub(crate) fn sort_as_java<T>(items: &mut [T], size: usize, least: usize, key: impl Fn(&T) -> &str) {
    let buckets = (size * 4).div_ceil(3).next_power_of_two().max(least);
    items.sort_by_cached_key(|item| {
        let hash =
            key(item).encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        (hash ^ hash >> 16) as usize % buckets
    });
}
