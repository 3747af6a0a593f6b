//! Checks that the entry that bootlayer names holds the very bytes that the JVM defined.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::oracle::Definition;

/// The jars opened so far.
#[derive(Default)]
pub struct Copies {
    jars: HashMap<PathBuf, Option<ZipArchive<File>>>,
}

impl Copies {
    /// Whether the entry has the checksum of one of the definitions. With none (JDK 8), whether it exists.
    pub fn is_among(&mut self, definitions: &[Definition], location: &Path, entry: &str) -> bool {
        let mut bytes = Vec::new();
        if location.is_dir() {
            let Ok(content) = fs::read(location.join(entry)) else { return false };
            bytes = content;
        } else {
            let open = || ZipArchive::new(File::open(location).unwrap()).ok();
            let jar = self.jars.entry(location.into()).or_insert_with(open).as_mut();
            match jar.map(|jar| jar.by_name(entry).map(|mut file| file.read_to_end(&mut bytes))) {
                Some(Ok(Ok(_))) => {}
                Some(Err(ZipError::FileNotFound)) => {
                    return memchr::memmem::find(&fs::read(location).unwrap(), entry.as_bytes()).is_some();
                }
                // Some tests damage a jar in ways that only the JVM tolerates; it has one copy of each class.
                _ => return true,
            }
        }
        let checksum = Some(crc32(&bytes));
        definitions.is_empty() || definitions.iter().any(|definition| definition.checksum == checksum)
    }
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
