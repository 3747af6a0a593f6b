//! The one door to the file system, so that jars are shared and every probe is on record.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::handles::{open_patiently, shortages};
use super::zip::{Backing, Central};
use super::{Directory, Jar, Root, Source};
use crate::classfile::Throwable;
use crate::platform::RealPath;
use crate::release::Release;

/// What a path names, with symbolic links followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    /// Nothing, or nothing that can be reached.
    Missing,
    /// A directory.
    Directory,
    /// A regular file.
    File,
    /// A device, pipe or socket.
    Special,
}

type Gate = Box<dyn Fn(&Path) -> bool + Send + Sync>;
type Wrapper = Box<dyn Fn(Directory) -> Arc<dyn Source> + Send + Sync>;

/// The file system as seen from a working directory. Launches that share one share their open jars.
#[derive(Clone)]
pub struct Files {
    cwd: PathBuf,
    /// What stands for the root of the file system, and then the directories that keep their own paths.
    confinement: Arc<[PathBuf]>,
    gate: Option<Arc<Gate>>,
    wrapper: Option<Arc<Wrapper>>,
    jars: Arc<Mutex<HashMap<PathBuf, Arc<Jar>>>>,
    probed: Arc<Mutex<BTreeSet<PathBuf>>>,
    newest_overlay: Option<u16>,
    /// What has been read from pipes, which give their content once.
    piped: Arc<Mutex<HashMap<PathBuf, Vec<u8>>>>,
    earlier_shortages: usize,
}

impl Files {
    /// Reads relative paths from `cwd`, which is absolute.
    pub fn new(cwd: impl Into<PathBuf>) -> Arc<Self> {
        Arc::new(Self::with_gate(cwd.into(), None, HashMap::new()))
    }

    /// A view with an empty record of probes, which keeps the open jars that are still as they were
    /// on disk. A path that `gate` refuses reads as missing.
    pub fn fork(&self, gate: Option<Gate>) -> Arc<Self> {
        let mut jars = lock(&self.jars).clone();
        jars.retain(|_, jar| jar.is_current());
        Arc::new(Self {
            piped: self.piped.clone(),
            confinement: self.confinement.clone(),
            ..Self::with_gate(self.cwd.clone(), gate, jars)
        })
    }

    /// The same files, which open no jar that `other` has open, and the other way round.
    pub fn sharing_jars_with(&self, other: &Self) -> Arc<Self> {
        Arc::new(Self { jars: other.jars.clone(), ..self.clone() })
    }

    /// A fork for a watcher. `gate` hears of each path before it is touched, `wrapper` stands
    /// between the launch and each directory of classes, and a jar stays open only if `keep` agrees.
    pub fn fork_with(&self, gate: Gate, wrapper: Wrapper, keep: impl Fn(&Path) -> bool) -> Arc<Self> {
        let mut jars = lock(&self.jars).clone();
        jars.retain(|path, jar| keep(path) && jar.is_current());
        Arc::new(Self {
            wrapper: Some(wrapper.into()),
            piped: self.piped.clone(),
            confinement: self.confinement.clone(),
            ..Self::with_gate(self.cwd.clone(), Some(gate), jars)
        })
    }

    fn with_gate(cwd: PathBuf, gate: Option<Gate>, jars: HashMap<PathBuf, Arc<Jar>>) -> Self {
        let (gate, jars) = (gate.map(Arc::new), Arc::new(Mutex::new(jars)));
        Self {
            cwd,
            confinement: Arc::default(),
            gate,
            wrapper: None,
            jars,
            probed: Arc::default(),
            newest_overlay: None,
            piped: Arc::default(),
            earlier_shortages: shortages(),
        }
    }

    /// The files as a container sees them: no path leads out of `root`, but one within a directory of `outside`.
    pub fn confined_to(&self, root: &Path, outside: Vec<PathBuf>) -> Arc<Self> {
        Arc::new(Self { confinement: [root.into()].into_iter().chain(outside).collect(), ..self.clone() })
    }

    /// The directory that stands for the root of the file system, if the files are confined.
    pub fn root(&self) -> Option<&Path> {
        self.confinement.first().map(PathBuf::as_path)
    }

    /// The same files, in whose multi-release jars no overlay above `newest` counts.
    pub fn with_overlays_up_to(&self, newest: Option<u16>) -> Arc<Self> {
        Arc::new(Self { newest_overlay: newest, ..self.clone() })
    }

    /// A jar with the overlays that count for the JDK's own loaders.
    pub fn versioned(&self, jar: Arc<Jar>, release: Release) -> Root {
        Root::versioned(jar, release).up_to(self.newest_overlay.unwrap_or(release.0))
    }

    /// The working directory.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The path from the root, without `.` parts. Symbolic links and `..` stay.
    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.cwd.join(path);
        let Some(root) = self.root() else { return path.components().collect() };
        let within =
            self.confinement.iter().find_map(|top| Some(within_root(top, path.strip_prefix(top).ok()?)));
        within.unwrap_or_else(|| within_root(root, &path))
    }

    /// The path with symbolic links resolved, if it exists.
    pub fn real(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.probe(path.as_ref()).and_then(|path| path.real_path()).ok()
    }

    /// What the path names.
    pub fn kind(&self, path: impl AsRef<Path>) -> PathKind {
        match self.probe(path.as_ref()).and_then(std::fs::metadata) {
            Ok(found) if found.is_dir() => PathKind::Directory,
            Ok(found) if found.is_file() => PathKind::File,
            Ok(_) => PathKind::Special,
            Err(_) => PathKind::Missing,
        }
    }

    /// The names in a directory, in the file system's own order, which is the JVM's too.
    pub fn list(&self, directory: impl AsRef<Path>) -> io::Result<Vec<String>> {
        let directory = self.probe(directory.as_ref())?;
        let children = open_patiently(|| std::fs::read_dir(&directory))?;
        children.map(|child| Ok(child?.file_name().to_string_lossy().into_owned())).collect()
    }

    /// The content of a regular file of at most `limit` bytes.
    pub fn read(&self, path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.probe(path.as_ref())?;
        let piped = lock(&self.piped).get(&path).cloned();
        piped.map_or_else(|| read_regular(&path, limit), Ok)
    }

    /// Reads a pipe or a device to its end, so that [`Self::read`] gives that content from now on.
    pub fn drain(&self, path: impl AsRef<Path>, limit: u64) -> io::Result<()> {
        let (path, mut bytes) = (self.probe(path.as_ref())?, Vec::new());
        if std::fs::File::open(&path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(too_large(limit));
        }
        lock(&self.piped).insert(path, bytes);
        Ok(())
    }

    /// Whether this process lacks the permission to read a path, or to get to it.
    pub fn is_denied(&self, path: impl AsRef<Path>) -> bool {
        let Ok(path) = self.probe(path.as_ref()) else { return false };
        let opened = if path.is_dir() {
            std::fs::metadata(path.join(".")).map(drop)
        } else {
            open_regular(&path).map(drop)
        };
        opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    /// Whether a file could not be opened for want of a handle. No answer can be trusted then.
    pub fn ran_out_of_handles(&self) -> bool {
        shortages() > self.earlier_shortages
    }

    /// A directory as a source. It need not exist.
    pub fn directory(self: &Arc<Self>, path: impl AsRef<Path>) -> Arc<dyn Source> {
        let directory = Directory::new(self.clone(), self.absolute(path));
        match &self.wrapper {
            Some(wrap) => wrap(directory),
            None => Arc::new(directory),
        }
    }

    /// Opens a jar, or gives what this release throws on opening it.
    pub fn jar(&self, path: impl AsRef<Path>, release: Release) -> Result<Arc<Jar>, Throwable> {
        let path = self.probe(path.as_ref()).map_err(|error| Throwable::from_io(&error))?;
        let known = lock(&self.jars).get(&path).cloned();
        let jar = match known {
            Some(jar) => jar,
            None => {
                let opened = Arc::new(Jar::open(&path)?);
                lock(&self.jars).entry(path).or_insert(opened).clone()
            }
        };
        jar.refusal(release).map_or(Ok(jar), Err)
    }

    /// Whether a file ends as a zip archive does, whatever is wrong with the records of its entries.
    pub fn has_zip_directory(&self, path: impl AsRef<Path>) -> bool {
        let backing = self.probe(path.as_ref()).and_then(|path| Backing::open(&path));
        backing.is_ok_and(|backing| Central::locate(&backing).is_ok())
    }

    /// Every path that was asked about, found or not: what a watcher has to watch.
    pub fn probed(&self) -> Vec<PathBuf> {
        lock(&self.probed).iter().cloned().collect()
    }

    /// A jar that turned out to be rewritten when an entry was read. No answer can be trusted then.
    pub fn rewritten(&self) -> Option<PathBuf> {
        lock(&self.jars).iter().filter(|(_, jar)| jar.was_rewritten()).map(|(path, _)| path.clone()).min()
    }

    pub(super) fn allows(&self, path: &Path) -> bool {
        self.gate.as_ref().is_none_or(|gate| gate(path))
    }

    fn probe(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.absolute(path);
        lock(&self.probed).insert(path.clone());
        if self.allows(&path) { Ok(path) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }
}

/// A path as it reads where `root` is the root of the file system, above which `..` does not lead.
pub fn within_root(root: &Path, path: &Path) -> PathBuf {
    let mut inner = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inner.push(name),
            Component::ParentDir => _ = inner.pop(),
            _ => {}
        }
    }
    root.iter().chain(&inner).collect()
}

impl Throwable {
    /// The `IOException` that stands for a failure of the file system.
    pub fn from_io(error: &io::Error) -> Self {
        Self::new("java.io.IOException", error.to_string())
    }
}

/// Opening a pipe would wait for its writer, so anything but a regular file is refused first.
pub(super) fn open_regular(path: &Path) -> io::Result<(std::fs::File, std::fs::Metadata)> {
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let file = open_patiently(|| std::fs::File::open(path))?;
    file.metadata().map(|metadata| (file, metadata))
}

pub(super) fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, metadata) = open_regular(path)?;
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn too_large(limit: u64) -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("larger than bootlayer's limit of {} MiB", limit >> 20),
    )
}

/// The guarded values are caches, which stay whole if another thread panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
