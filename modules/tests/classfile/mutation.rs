//! Seeded damage to a file.

use fastrand::Rng;

/// `count` times `BOOTLAYER_TEST_SCALE`.
pub fn scaled(count: usize) -> usize {
    count * std::env::var("BOOTLAYER_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Copies of a file with one fault each, and what was done to it. The first `kept` bytes stay.
pub fn mutants(original: &[u8], kept: usize, count: usize) -> impl Iterator<Item = (String, Vec<u8>)> {
    let mut random = Rng::with_seed(original.len() as u64);
    (0..scaled(count)).map(move |_| {
        let (mut bytes, at) = (original.to_vec(), random.usize(kept..original.len()));
        match random.u8(..20) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, 0),
            2..6 => bytes[at] = bytes[at].wrapping_add(1),
            6..9 => bytes[at] = bytes[at].wrapping_sub(1),
            9..13 => bytes[at] ^= 1 << random.u8(..8),
            13..15 => bytes[at] = random.choice(*b"./;[<()LV\\").unwrap(),
            15..18 => bytes[at] = random.u8(..24),
            _ => bytes[at] = 0,
        }
        (format!("byte {at} is {:?}, length {}", bytes.get(at), bytes.len()), bytes)
    })
}

pub fn with_version(class: &[u8], major: u16, minor: u16) -> Vec<u8> {
    [&class[..4], &minor.to_be_bytes(), &major.to_be_bytes(), &class[8..]].concat()
}
