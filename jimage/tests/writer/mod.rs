//! Writes small images, for what no JDK at hand can make: format 1.1, nested compression and damage.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};

pub struct Writer {
    big_endian: bool,
    minor_version: u32,
    names: Vec<(Vec<u8>, u32)>,
    locations: Vec<u8>,
    strings: Vec<u8>,
    data: Vec<u8>,
}

impl Writer {
    pub fn new(big_endian: bool, minor_version: u32) -> Self {
        Self { big_endian, minor_version, names: vec![], locations: vec![0], strings: vec![0], data: vec![] }
    }

    pub fn words(&self, words: &[u32]) -> Vec<u8> {
        words.iter().flat_map(|w| if self.big_endian { w.to_be_bytes() } else { w.to_le_bytes() }).collect()
    }

    pub fn string(&mut self, text: &str) -> u32 {
        let at = self.strings.len() as u32;
        self.strings.extend(simd_cesu8::mutf8::encode(text).iter().chain(&[0]));
        at
    }

    /// Where the next record will be.
    pub fn next_location(&self) -> u32 {
        self.locations.len() as u32
    }

    /// Adds an entry, which is compressed if it has an `expanded` size, and returns where its record is.
    pub fn add(&mut self, module: &str, path: &str, stored: &[u8], expanded: Option<usize>) -> u32 {
        let name = if module.is_empty() { path.to_owned() } else { format!("/{module}/{path}") };
        let (parent, file) = path.rsplit_once('/').filter(|_| !module.is_empty()).unwrap_or(("", path));
        let (base, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let mut values = [module, parent, base, extension].map(|part| self.string(part)).to_vec();
        let sizes = expanded.map_or([0, stored.len()], |size| [stored.len(), size]);
        values.extend([self.data.len(), sizes[0], sizes[1]].map(|value| value as u32));
        values.extend((self.minor_version == 1).then_some(1));
        let at = self.next_location();
        for (kind, value) in (1..).zip(values) {
            self.locations.push(kind << 3 | 3);
            self.locations.extend(value.to_be_bytes());
        }
        self.locations.push(0);
        self.data.extend(stored);
        self.names.push((simd_cesu8::mutf8::encode(&name).into_owned(), at));
        at
    }

    pub fn directory(&mut self, tree: &str, path: &str, words: &[u32]) -> u32 {
        self.add(tree, path, &self.words(words), None)
    }

    pub fn layer(&mut self, method: &str, payload: &[u8], expanded: usize, innermost: bool) -> Vec<u8> {
        let long = |size: usize| if self.big_endian { [0, size as u32] } else { [size as u32, 0] };
        let mut header = [&[0xCAFE_FAFA][..], &long(payload.len()), &long(expanded)].concat();
        header.extend([self.string(method), u32::MAX]);
        [&self.words(&header), &[innermost.into()][..], payload].concat()
    }

    pub fn zip(&mut self, bytes: &[u8], innermost: bool) -> Vec<u8> {
        let mut encoder = ZlibEncoder::new(vec![], Compression::fast());
        encoder.write_all(bytes).unwrap();
        self.layer("zip", &encoder.finish().unwrap(), bytes.len(), innermost)
    }

    pub fn finish(&self) -> Vec<u8> {
        const PRIME: u32 = 0x0100_0193;
        // A prime length, since the low bits of this hash are weak.
        let length = (self.names.len().max(3)..).find(|n| (2..*n).all(|d| n % d != 0)).unwrap();
        let slot = |name: &[u8], seed: u32| {
            let hash = name.iter().fold(seed, |hash, &byte| hash.wrapping_mul(PRIME) ^ u32::from(byte));
            (hash & 0x7FFF_FFFF) as usize % length
        };
        let (mut redirects, mut offsets) = (vec![0; length], vec![0; length]);
        for (bucket, redirect) in redirects.iter_mut().enumerate() {
            let names: Vec<_> = self.names.iter().filter(|(name, _)| slot(name, PRIME) == bucket).collect();
            if let [(_, at)] = names[..] {
                let free = offsets.iter().position(|&at| at == 0).unwrap();
                (offsets[free], *redirect) = (*at, !(free as u32));
            } else if !names.is_empty() {
                let place = |seed| {
                    let mut tried = offsets.clone();
                    let fits = names
                        .iter()
                        .all(|(name, at)| std::mem::replace(&mut tried[slot(name, seed)], *at) == 0);
                    fits.then_some((tried, seed))
                };
                (offsets, *redirect) = (1..1_000_000).find_map(place).unwrap();
            }
        }
        let sizes = [self.names.len(), length, self.locations.len(), self.strings.len()].map(|n| n as u32);
        let tables = [&[0xCAFE_DADA, 0x1_0000 + self.minor_version, 0][..], &sizes, &redirects, &offsets];
        [&self.words(&tables.concat())[..], &self.locations, &self.strings, &self.data].concat()
    }
}
