//! A source as one release sees it: with the overlays of a multi-release jar applied.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use hashbrown::HashSet;

use super::{Jar, Source};
use crate::release::Release;

const VERSIONS: &str = "META-INF/versions/";

/// An element of a class path, a patch or a module.
#[derive(Clone, Debug)]
pub struct Root {
    /// Where the bytes are.
    pub source: Arc<dyn Source>,
    /// The overlays that count, highest first.
    versions: Vec<u16>,
}

/// The overlay of a multi-release jar that holds a copy, if it is not the base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version(Option<u16>);

impl Version {
    /// The entry that stands for `name` in this overlay.
    pub fn entry(self, name: &str) -> Cow<'_, str> {
        self.0.map_or(Cow::Borrowed(name), |version| Cow::Owned(format!("{VERSIONS}{version}/{name}")))
    }
}

impl Root {
    /// A source without overlays.
    pub fn plain(source: Arc<dyn Source>) -> Self {
        Self { source, versions: Vec::new() }
    }

    /// A jar, with its overlays if it is marked multi-release.
    pub fn versioned(jar: Arc<Jar>, release: Release) -> Self {
        let mut versions = if jar.is_multi_release(release) { jar.versions() } else { Vec::new() };
        let lowest = if release.honours_versions_8() { 8 } else { 9 };
        versions.retain(|version| (lowest..=release.0).contains(version));
        Self { source: jar, versions }
    }

    pub(super) fn up_to(mut self, newest: u16) -> Self {
        self.versions.retain(|&version| version <= newest);
        self
    }

    /// The location of the source.
    pub fn location(&self) -> &str {
        self.source.location()
    }

    /// The releases whose overlays count, highest first.
    pub fn overlays(&self) -> &[u16] {
        &self.versions
    }

    /// Which copy of a name the release takes.
    #[inline]
    pub fn find(&self, name: &str) -> Option<Version> {
        if self.versions.is_empty() {
            return self.source.contains(name).then_some(Version(None));
        }
        self.find_in_overlays(name)
    }

    fn find_in_overlays(&self, name: &str) -> Option<Version> {
        let overlays = if name.starts_with("META-INF/") { &[] } else { self.versions.as_slice() };
        let mut candidates = overlays.iter().copied().map(Some).chain([None]).map(Version);
        candidates.find(|version| self.source.contains(&version.entry(name)))
    }

    /// Whether there is a copy of the name. For a single question this is cheaper than [`Self::find`].
    pub fn lists(&self, name: &str) -> bool {
        match self.source.as_jar() {
            Some(jar) if self.versions.is_empty() => jar.lists(name),
            _ => self.find(name).is_some(),
        }
    }

    /// The content of the copy that the release takes.
    pub fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        self.source.read(&self.find(name).ok_or(io::ErrorKind::NotFound)?.entry(name))
    }

    /// The names of all files as the release sees them.
    pub fn names(&self) -> Vec<Cow<'_, str>> {
        let entries = self.source.entries();
        if self.versions.is_empty() {
            return entries;
        }
        let visible = entries.into_iter().filter_map(|entry| match entry {
            Cow::Borrowed(entry) => self.unversioned(entry).map(Cow::Borrowed),
            Cow::Owned(entry) => self.unversioned(&entry).map(|name| Cow::Owned(name.into())),
        });
        let mut seen = HashSet::new();
        visible.filter(|name| seen.insert(name.clone())).collect()
    }

    /// The name that a path has for the release; none for one in an overlay that does not count.
    pub fn unversioned<'a>(&self, path: &'a str) -> Option<&'a str> {
        let Some(rest) = path.strip_prefix(VERSIONS).filter(|_| !self.versions.is_empty()) else {
            return Some(path);
        };
        let (version, name) = rest.split_once('/').unwrap_or((rest, ""));
        version.parse().is_ok_and(|version| self.versions.contains(&version)).then_some(name)
    }
}
