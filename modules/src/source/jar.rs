//! A jar: a zip archive with a manifest.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use super::zip::{self, Backing, Central, Record};
use super::{Manifest, ManifestError, Source};
use crate::classfile::{Throwable, as_ascii};
use crate::release::Release;

/// The manifest's entry. The JVM's class library finds it in any case, and its launcher only in this.
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

const VERSIONS: &[u8] = b"META-INF/versions/";

/// An open jar. Its directory is in memory, and an entry is inflated when it is read.
pub struct Jar {
    location: String,
    backing: Backing,
    central: Central,
    manifest: OnceLock<Option<Manifest>>,
}

impl Jar {
    pub(super) fn open(path: &Path) -> Result<Self, Throwable> {
        let backing = Backing::open(path).map_err(|error| Throwable::from_io(&error))?;
        Self::over(path.to_string_lossy().into_owned(), backing)
    }

    /// A jar that is held in memory, and reported as being at `location`.
    pub fn from_bytes(location: String, bytes: Vec<u8>) -> Result<Self, Throwable> {
        Self::over(location, Backing::Memory(bytes))
    }

    /// A jar inside this one. One that is stored uncompressed is read in place.
    pub fn nested(&self, entry: &str) -> Result<Self, Throwable> {
        let backing = self.record(entry).and_then(|record| {
            if record.is_stored() {
                self.backing.slice(zip::data_start(&self.backing, &record)?, record.size)
            } else {
                self.decode(&record).map(Backing::Memory)
            }
        });
        Self::over(
            format!("{}!/{entry}", self.location),
            backing.map_err(|error| Throwable::from_io(&error))?,
        )
    }

    fn over(location: String, backing: Backing) -> Result<Self, Throwable> {
        let central = Central::read(&backing)?;
        Ok(Self { location, backing, central, manifest: OnceLock::new() })
    }

    /// What this release throws on opening the jar, if it is stricter than the oldest.
    pub fn refusal(&self, release: Release) -> Option<Throwable> {
        self.central.refusal(release)
    }

    /// The manifest, as far as it parses.
    pub fn manifest(&self) -> Option<&Manifest> {
        let read = || {
            let record = self.central.scan_for(|name| name.eq_ignore_ascii_case(MANIFEST.as_bytes()))?;
            Some(self.decode(&record).map_or_else(|error| Manifest::unreadable(&error), Manifest::parse))
        };
        self.manifest.get_or_init(read).as_ref()
    }

    /// An error that the JVM meets as soon as it opens the jar. It parses a manifest then only if the
    /// text mentions an attribute that bears on the search; other errors wait until a class is defined.
    pub fn early_manifest_error(&self, release: Release) -> Option<&ManifestError> {
        let manifest = self.manifest()?;
        manifest.error.as_ref().filter(|error| {
            let for_versions = release.parses_multi_release() && error.in_main_section;
            (for_versions && manifest.mentions("Multi-Release: true")) || manifest.mentions("Class-Path: ")
        })
    }

    /// A main attribute of the manifest.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.manifest()?.attribute(name)
    }

    /// A main attribute that the JVM reads only if its name and this much of its value stand on one line.
    pub fn searched_attribute(&self, name: &str, start: &str) -> Option<&str> {
        self.attribute(name).filter(|_| {
            self.manifest().is_some_and(|manifest| manifest.mentions(&format!("{name}: {start}")))
        })
    }

    /// Whether the release takes this for a multi-release jar.
    pub fn is_multi_release(&self, release: Release) -> bool {
        let Some(manifest) = self.manifest().filter(|_| release.has_modules()) else { return false };
        if !release.parses_multi_release() {
            return ["\r", "\n"].iter().any(|end| manifest.mentions(&format!("Multi-Release: true{end}")));
        }
        !manifest.error.as_ref().is_some_and(|error| error.in_main_section)
            && self
                .searched_attribute("Multi-Release", "true")
                .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The names of files and directories, in the archive's order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.central.names().filter_map(as_text)
    }

    /// Those of them that start with a prefix.
    #[inline]
    pub fn names_under(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.central.names().filter(|name| name.starts_with(prefix.as_bytes())).filter_map(as_text)
    }

    /// Each directory that directly holds something, at least once. Cheaper than going by names.
    pub fn directories(&self) -> impl Iterator<Item = &str> {
        let mut last = None;
        self.central.names().filter_map(move |name| {
            let name = name.strip_suffix(b"/").unwrap_or(name);
            let directory = &name[..memchr::memrchr(b'/', name).unwrap_or(0)];
            (last.replace(directory) != Some(directory)).then(|| str::from_utf8(directory).ok())?
        })
    }

    /// Whether there is an entry of exactly this name. It builds no index, so it suits a single question.
    pub fn lists(&self, entry: &str) -> bool {
        self.central.scan_for(|name| name == entry.as_bytes()).is_some()
    }

    /// The N of each `META-INF/versions/N`, highest first.
    pub fn versions(&self) -> Vec<u16> {
        let number = |name: &[u8]| {
            let rest = name.strip_prefix(VERSIONS)?;
            let digits = str::from_utf8(&rest[..memchr::memchr(b'/', rest)?]).ok()?;
            digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
        };
        let mut versions: Vec<u16> = self.central.names().filter_map(number).collect();
        versions.sort_unstable_by(|a, b| b.cmp(a));
        versions.dedup();
        versions
    }

    /// Whether an entry is there without compression.
    pub fn is_stored(&self, entry: &str) -> bool {
        self.central.find(entry).is_some_and(|record| record.is_stored())
    }

    /// An entry's CRC-32 and size, which tell copies apart without inflating them.
    pub fn checksum(&self, entry: &str) -> Option<(u32, u64)> {
        self.central.find(entry).map(|record| (record.crc, record.size))
    }

    /// Why the launcher's own reader gives up on this archive, though a class path takes it.
    pub fn launcher_flaw(&self) -> Option<&'static str> {
        let Some(manifest) = self.central.scan_for(|name| name == MANIFEST.as_bytes()) else {
            return Some("has no META-INF/MANIFEST.MF");
        };
        if self.central.has_trailing_bytes {
            return Some("has bytes after the end of the archive");
        }
        manifest.has_wide_sizes.then_some("gives its manifest's size in a zip64 field")
    }

    /// Whether an entry's name is not UTF-8.
    pub fn has_malformed_name(&self) -> bool {
        self.central.names().any(|name| str::from_utf8(name).is_err())
    }

    /// The whole file.
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        self.backing.read(0, usize::MAX)
    }

    /// Whether the file still has the size and time that it was opened with.
    pub fn is_current(&self) -> bool {
        self.backing.is_current()
    }

    pub(super) fn was_rewritten(&self) -> bool {
        self.backing.was_rewritten()
    }

    fn record(&self, entry: &str) -> io::Result<Record<'_>> {
        self.central.find(entry).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// The JVM ignores checksums, so a wrong one matters only as the sign of a rewritten file.
    fn decode(&self, record: &Record<'_>) -> io::Result<Vec<u8>> {
        match zip::decode(&self.backing, record) {
            Ok((bytes, true)) => Ok(bytes),
            doubtful => self.backing.blame_rewrite().map_or(doubtful.map(|(bytes, _)| bytes), Err),
        }
    }
}

#[inline]
fn as_text(name: &[u8]) -> Option<&str> {
    as_ascii(name).or_else(|| str::from_utf8(name).ok())
}

impl Source for Jar {
    fn location(&self) -> &str {
        &self.location
    }

    fn contains(&self, entry: &str) -> bool {
        self.central.position(entry).is_some()
    }

    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>> {
        self.decode(&self.record(entry)?).map(Cow::Owned)
    }

    fn entries(&self) -> Vec<Cow<'_, str>> {
        let mut files = Vec::with_capacity(self.central.names().len());
        files.extend(self.names().filter(|name| !name.ends_with('/')).map(Cow::Borrowed));
        files
    }

    fn as_jar(&self) -> Option<&Jar> {
        Some(self)
    }
}
