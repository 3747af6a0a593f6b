//! An open image.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fmt, io};

use memmap2::Mmap;

use crate::index::{Index, Location, MODULES_TREE};
use crate::{Entry, Error, ErrorKind, Header};

/// A runtime image: the `lib/modules` file of a JDK, a JRE or the output of `jlink`.
pub struct Image {
    path: PathBuf,
    bytes: Bytes,
    header: Header,
    /// The image stores `java.base` as a base name and an extension, so the names cannot be borrowed.
    module_names: OnceLock<Vec<String>>,
}

enum Bytes {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl Bytes {
    fn map(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let file = File::open(path)?;
        // SAFETY: the map is read-only, and valid while nobody rewrites the file in place. The JVM maps the
        // same file, so installers replace it instead. `Image::open` states the condition.
        #[allow(unsafe_code)]
        unsafe { Mmap::map(&file) }.map(Self::Mapped)
    }

    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}

impl Image {
    /// Maps the file and checks its header. The file must not be rewritten in place while it is open.
    pub fn open(path: &Path) -> Result<Image, Error> {
        let bytes = Bytes::map(path).map_err(|cause| Error { path: path.into(), kind: cause.into() })?;
        Self::new(path.into(), bytes)
    }

    /// Reads an image that is in memory.
    ///
    /// ```
    /// use bootlayer_jimage::Image;
    ///
    /// let header = [0xCAFE_DADA_u32, 0x0001_0000, 0, 0, 0, 0, 0];
    /// let empty = Image::from_bytes(header.map(u32::to_be_bytes).concat())?;
    /// assert!(empty.find("java.base", "java/lang/Object.class").is_none());
    /// # Ok::<(), bootlayer_jimage::Error>(())
    /// ```
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Image, Error> {
        Self::new("<memory>".into(), Bytes::Owned(bytes))
    }

    fn new(path: PathBuf, bytes: Bytes) -> Result<Image, Error> {
        match Header::parse(bytes.as_slice()) {
            Ok(header) => Ok(Image { path, bytes, header, module_names: OnceLock::new() }),
            Err(kind) => Err(Error { path, kind }),
        }
    }

    /// The format version, the byte order and the sizes of the tables.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Looks up a resource, such as `java/lang/Object.class` in `java.base`. Directories are not resources,
    /// and neither is an entry whose record is damaged.
    pub fn find(&self, module: &str, entry: &str) -> Option<Entry<'_>> {
        self.entry(self.index().find(module, entry)?)
    }

    /// The names of the modules, sorted.
    pub fn modules(&self) -> Result<Vec<&str>, Error> {
        let names = match self.module_names.get() {
            Some(names) => names,
            None => {
                let names = self.read_module_names().map_err(|kind| self.error(kind))?;
                self.module_names.get_or_init(|| names)
            }
        };
        Ok(names.iter().map(String::as_str).collect())
    }

    fn read_module_names(&self) -> Result<Vec<String>, ErrorKind> {
        let index = self.index();
        let root = index.find("", "/modules").ok_or(ErrorKind::DamagedIndex {
            offset: Header::SIZE as u64,
            cause: "the hash table has no /modules directory",
        })?;
        let mut names: Vec<_> = index.children(&root)?.iter().map(Location::path).collect();
        names.sort_unstable();
        Ok(names)
    }

    /// All resources, in the order of the file, less any whose record is damaged.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.index().locations().filter_map(|location| self.entry(location.ok()?))
    }

    /// As [`entries`](Self::entries), but a damaged record, or one that a look-up would miss, is an error.
    pub fn checked_entries(&self) -> impl Iterator<Item = Result<Entry<'_>, Error>> {
        let index = self.index();
        index.locations().filter_map(move |location| {
            let checked = location.and_then(|location| {
                index.check_reachable(&location)?;
                Ok(self.entry(location))
            });
            checked.map_err(|kind| self.error(kind)).transpose()
        })
    }

    /// The resources of one module, less any in a damaged directory. An unknown module has none.
    pub fn entries_of(&self, module: &str) -> Vec<Entry<'_>> {
        let index = self.index();
        let mut entries = Vec::new();
        let mut directories = Vec::from_iter(index.find(MODULES_TREE, module));
        // In a damaged image a directory may hold itself.
        let mut seen: HashSet<_> = directories.iter().map(|root| root.at).collect();
        while let Some(directory) = directories.pop() {
            for child in index.children(&directory).unwrap_or_default() {
                if child.module == MODULES_TREE && seen.insert(child.at) {
                    directories.push(child);
                } else if child.module == module {
                    entries.extend(self.entry(child));
                }
            }
        }
        entries
    }

    fn entry<'a>(&'a self, location: Location<'a>) -> Option<Entry<'a>> {
        (!location.is_directory()).then_some(Entry { image: self, location })
    }

    pub(crate) fn index(&self) -> Index<'_> {
        Index::new(&self.header, self.bytes.as_slice())
    }

    pub(crate) fn error(&self, kind: ErrorKind) -> Error {
        Error { path: self.path.clone(), kind }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("path", &self.path)
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}
