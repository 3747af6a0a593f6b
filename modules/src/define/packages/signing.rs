//! Signed jars, by the JAR File Specification: who signed an entry, and whether it still has its digest.
//!
//! The signatures themselves are taken on trust, and so are digests other than SHA-2.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::source::{Jar, Manifest, Source};

type Algorithm = (&'static str, fn(&[u8]) -> String);

const ALGORITHMS: [Algorithm; 3] =
    [("SHA-256", digest::<Sha256>), ("SHA-384", digest::<Sha384>), ("SHA-512", digest::<Sha512>)];
const BLOCKS: [&str; 3] = ["RSA", "DSA", "EC"];

/// The certificates that an entry is signed with, as sorted fingerprints. Empty if it is not signed.
pub(super) type Signers = Vec<String>;

/// The signature files of one jar.
#[derive(Default)]
pub(super) struct Signatures {
    files: Vec<(Manifest, String)>,
    /// The manifest's main section is not the one that was signed, as in a jar merged from signed ones.
    is_stale: bool,
}

impl Signatures {
    pub fn of(jar: &Jar) -> Self {
        let Some(manifest) = jar.manifest() else { return Self::default() };
        let stems = jar.names_under("META-INF/").filter_map(|name| name.strip_suffix(".SF"));
        let read = |stem: &str| {
            let block = BLOCKS.iter().find_map(|kind| jar.read(&format!("{stem}.{kind}")).ok())?;
            let file = Manifest::parse(jar.read(&format!("{stem}.SF")).ok()?.into_owned());
            Some((file, digest::<Sha256>(certificates(&block)?)))
        };
        let is_at_top = |stem: &&str| stem.strip_prefix("META-INF/").is_some_and(|name| !name.contains('/'));
        let files: Vec<_> = stems.filter(is_at_top).filter_map(read).collect();
        let is_stale = files.iter().any(|(file, _)| {
            let differs =
                |what, bytes| mismatch(|name| file.attribute(&format!("{name}-Digest-{what}")), bytes);
            differs("Manifest-Main-Attributes", main_section(manifest.bytes())).is_some()
                && differs("Manifest", manifest.bytes()).is_some()
        });
        Self { files, is_stale }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Those whose signature files list an entry.
    pub fn listing(&self, entry: &str) -> Signers {
        let lists_entry = |file: &Manifest| {
            ALGORITHMS
                .iter()
                .any(|(name, _)| file.section_attribute(entry, &format!("{name}-Digest")).is_some())
        };
        let mut signers: Signers = self
            .files
            .iter()
            .filter(|(file, _)| lists_entry(file))
            .map(|(_, signer)| signer.clone())
            .collect();
        signers.sort_unstable();
        signers
    }

    /// Who signed an entry, or the message of the `SecurityException` that reading it throws.
    pub fn signers(
        &self,
        jar: &Jar,
        is_digest_checked: bool,
        entry: impl FnOnce() -> String,
    ) -> Result<Signers, String> {
        if self.is_stale {
            return Err("Invalid signature file digest for Manifest main attributes".into());
        }
        let (Some(manifest), false) = (jar.manifest(), self.files.is_empty()) else { return Ok(Vec::new()) };
        let entry = &entry();
        let signers = self.listing(entry);
        let recorded = |name: &str| manifest.section_attribute(entry, &format!("{name}-Digest"));
        let bytes = (!signers.is_empty() && !is_digest_checked).then(|| jar.read(entry).ok()).flatten();
        match bytes.and_then(|bytes| mismatch(recorded, &bytes)) {
            Some(algorithm) => Err(format!("{algorithm} digest error for {entry}")),
            None => Ok(signers),
        }
    }
}

fn digest<D: Digest>(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(D::digest(bytes))
}

/// The first algorithm whose recorded digest is not that of the bytes.
fn mismatch<'a>(recorded: impl Fn(&str) -> Option<&'a str>, bytes: &[u8]) -> Option<&'static str> {
    let differs = |(name, digest): &&Algorithm| recorded(name).is_some_and(|value| value != digest(bytes));
    ALGORITHMS.iter().find(differs).map(|(name, _)| *name)
}

/// Up to and with the first blank line.
fn main_section(manifest: &[u8]) -> &[u8] {
    let ends =
        [&b"\n\r\n"[..], b"\n\n"].map(|blank| Some(memchr::memmem::find(manifest, blank)? + blank.len()));
    &manifest[..ends.into_iter().flatten().min().unwrap_or(manifest.len())]
}

/// The `certificates` field of a PKCS #7 `SignedData` (RFC 2315).
fn certificates(block: &[u8]) -> Option<&[u8]> {
    const SEQUENCE: u8 = 0x30;
    const FIRST_TAGGED: u8 = 0xa0;
    [SEQUENCE, FIRST_TAGGED, SEQUENCE, FIRST_TAGGED].into_iter().try_fold(block, der_child)
}

/// The content of the first DER value with this tag.
fn der_child(mut values: &[u8], tag: u8) -> Option<&[u8]> {
    loop {
        let (&[found, first], rest) = values.split_first_chunk()?;
        let (digits, rest) = rest.split_at_checked(usize::from(first.saturating_sub(0x80)))?;
        let long = digits
            .iter()
            .fold(0usize, |length, &digit| length.saturating_mul(256).saturating_add(digit.into()));
        let (content, rest) = rest.split_at_checked(if first < 0x80 { first.into() } else { long })?;
        if found == tag {
            return Some(content);
        }
        values = rest;
    }
}
