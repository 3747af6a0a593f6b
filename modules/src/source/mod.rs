//! Where bytes are: a jar, a directory, a module of the runtime image, or the caller's own store.

mod directory;
mod files;
mod handles;
mod image;
mod jar;
mod manifest;
mod root;
mod views;
mod walk;
mod zip;

use std::borrow::Cow;
use std::io;

pub use directory::Directory;
pub use files::{Files, PathKind, within_root};
pub use handles::let_builds_replace_jars;
pub use image::ImageModule;
pub use jar::{Jar, MANIFEST};
pub use manifest::{Manifest, ManifestError, ManifestProblem};
pub use root::{Root, Version};
pub use views::Subtree;
pub(crate) use views::Unsealed;
pub use walk::walk;
pub use zip::MAX_ENTRY_SIZE;

/// A tree of named entries, such as `a/B.class`.
pub trait Source: Send + Sync {
    /// `jrt:/MODULE`, or an absolute path, with `OUTER!/INNER` inside a jar.
    fn location(&self) -> &str;

    /// Whether there is a file or a directory of this name.
    fn contains(&self, entry: &str) -> bool;

    /// The content of a file.
    fn read(&self, entry: &str) -> io::Result<Cow<'_, [u8]>>;

    /// The names of all files, in an order that is the same on every run.
    fn entries(&self) -> Vec<Cow<'_, str>>;

    /// The jar that this is, for its manifest and checksums.
    fn as_jar(&self) -> Option<&Jar> {
        None
    }

    /// False where its loader pays no heed to `Sealed` in the manifest.
    fn enforces_sealing(&self) -> bool {
        true
    }

    /// False where classes lack their fields and methods.
    fn has_members(&self) -> bool {
        true
    }

    /// False where the runtime is a description, whose classes have no code and whose resources have no content.
    fn has_code(&self) -> bool {
        self.has_members()
    }
}

impl std::fmt::Debug for dyn Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.location())
    }
}

/// The directory part of an entry's name, or of a class's internal name; empty at the top.
pub fn directory_of(entry: &str) -> &str {
    &entry[..memchr::memrchr(b'/', entry.as_bytes()).unwrap_or(0)]
}

/// The entry that holds a class, from its dotted or internal name.
pub fn class_entry(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

/// The internal name of the class that a loader would look for in this entry, if it would for any.
pub fn internal_name_of(entry: &str) -> Option<&str> {
    let name = entry.strip_suffix(".class")?;
    (!name.contains('.') && !name.starts_with("META-INF/") && !name.ends_with("module-info")).then_some(name)
}

/// The same name with dots.
pub fn class_of(entry: &str) -> Option<String> {
    internal_name_of(entry).map(|name| name.replace('/', "."))
}
