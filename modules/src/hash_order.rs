//! The order in which Java's hash tables give back strings. It decides which of several faults is
//! thrown, and which copy wins where a loader searches such a table.

/// The buckets that a table starts with, unless it is told otherwise.
pub const DEFAULT_BUCKETS: usize = 16;

/// The bucket of `text` in a table that started with `least` buckets and has grown to hold `size`
/// keys. It doubles when it is three quarters full. Within a bucket, the order is that of insertion.
pub fn bucket(text: &str, size: usize, least: usize) -> usize {
    let hash = text.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    (hash ^ hash >> 16) as usize % (size * 4).div_ceil(3).next_power_of_two().max(least)
}

/// Sorts items as such a table iterates over them.
pub fn sort_as_java<T>(items: &mut [T], size: usize, least: usize, key: impl Fn(&T) -> &str) {
    items.sort_by_cached_key(|item| bucket(key(item), size, least));
}
