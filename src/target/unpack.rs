//! Archives, unpacked into a temporary directory that none of their paths and links can leave.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bootlayer_modules::platform::RealPath;
use bootlayer_modules::source::{MANIFEST, within_root};
use hashbrown::HashSet;
use tar::EntryType;
use tempfile::TempDir;
use zip::ZipArchive;

const MOST_BYTES: u64 = 8 << 30;
const MOST_ENTRIES: u64 = 1_000_000;
const LONGEST_LINK: u64 = 4096;
const GZIP: &[u8] = b"\x1f\x8b";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
const ZIP: &[u8] = b"PK";

/// Each directory that is in use, and the archive that it stands for.
static UNPACKED: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

fn unpacked() -> MutexGuard<'static, Vec<(PathBuf, String)>> {
    UNPACKED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to end. Nothing more is unpacked while the result is held.
pub fn remove_unpacked() -> impl Sized {
    let all = unpacked();
    all.iter().for_each(|(directory, _)| _ = fs::remove_dir_all(directory));
    all
}

/// A report in which `ARCHIVE!` stands for the directory that an archive was unpacked to, if any was.
pub fn with_archive_names(report: &[u8]) -> Option<String> {
    let all = unpacked();
    let renamed = |text: String, (directory, name): &(PathBuf, String)| {
        text.replace(&*directory.to_string_lossy(), name)
    };
    (!all.is_empty()).then(|| all.iter().fold(String::from_utf8_lossy(report).into_owned(), renamed))
}

/// Whether a file is a tar, or a zip that is no jar.
pub fn is_archive(path: &Path) -> Result<bool, String> {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(262).read_to_end(&mut start))
        .map_err(|error| error.to_string())?;
    let is_jar = || {
        let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
        archive.is_none_or(|archive| archive.index_for_name(MANIFEST).is_some())
    };
    Ok(start.starts_with(GZIP)
        || start.starts_with(ZSTD)
        || start.get(257..) == Some(b"ustar")
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip")) && !is_jar())
}

pub struct Scratch {
    _directory: TempDir,
    root: PathBuf,
    bytes: u64,
    entries: u64,
}

enum Content<'a> {
    Directory,
    File(&'a mut dyn Read, u64),
    Link(PathBuf),
    HardLink(PathBuf),
}

impl Scratch {
    pub fn new(archive: &Path) -> Result<Self, String> {
        let directory = TempDir::with_prefix("bootlayer-").map_err(|error| error.to_string())?;
        let root = directory.path().real_path().map_err(|error| error.to_string())?;
        // The name goes into reports of every format as it is.
        let name =
            archive.to_string_lossy().replace(|c: char| !c.is_alphanumeric() && !"/._-+: ".contains(c), "_");
        unpacked().push((root.clone(), name + "!"));
        Ok(Self { _directory: directory, root, bytes: 0, entries: 0 })
    }

    pub fn with_archive(path: &Path) -> Result<Self, String> {
        let mut scratch = Self::new(path)?;
        scratch.add(path, false).map_err(|error| format!("it can't be unpacked: {error}"))?;
        Ok(scratch)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// In a container's layer, whiteouts remove what earlier layers have.
    pub fn add(&mut self, archive: &Path, is_layer: bool) -> io::Result<()> {
        let mut input = BufReader::with_capacity(1 << 18, File::open(archive)?);
        match input.fill_buf()? {
            start if start.starts_with(GZIP) => {
                self.add_tar(flate2::bufread::MultiGzDecoder::new(input), is_layer)
            }
            start if start.starts_with(ZSTD) => self
                .add_tar(ruzstd::decoding::StreamingDecoder::new(input).map_err(io::Error::other)?, is_layer),
            start if start.starts_with(ZIP) && start.get(257..262) != Some(b"ustar") => {
                self.add_zip(ZipArchive::new(input)?)
            }
            _ => self.add_tar(input, is_layer),
        }
    }

    fn add_zip(&mut self, mut archive: ZipArchive<BufReader<File>>) -> io::Result<()> {
        if archive.decompressed_size().is_some_and(|size| size > MOST_BYTES.into()) {
            return Err(too_large());
        }
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            let (name, size) = (PathBuf::from(entry.name()?.replace('\\', "/")), entry.size());
            let content = match (entry.is_dir(), entry.is_symlink()) {
                (true, _) => Content::Directory,
                (_, true) => Content::Link(io::read_to_string(entry.take(LONGEST_LINK))?.into()),
                _ => Content::File(&mut entry, size),
            };
            self.write(&name, content)?;
        }
        Ok(())
    }

    fn add_tar(&mut self, input: impl Read, is_layer: bool) -> io::Result<()> {
        let mut written = HashSet::new();
        for entry in tar::Archive::new(BufReader::with_capacity(1 << 18, input)).entries()? {
            let mut entry = entry?;
            let (name, size) = (entry.path()?.into_owned(), entry.size());
            let hidden =
                name.file_name().and_then(|last| last.to_str()?.strip_prefix(".wh.")).filter(|_| is_layer);
            let link = entry.link_name()?.unwrap_or_default().into_owned();
            let content = match (hidden, entry.header().entry_type()) {
                (Some(".wh..opq"), _) => {
                    let directory = within_root(&self.root, &name.with_file_name(""));
                    let older = walkdir::WalkDir::new(directory)
                        .min_depth(1)
                        .contents_first(true)
                        .into_iter()
                        .flatten();
                    older
                        .filter(|one| !written.contains(one.path()))
                        .try_for_each(|one| remove(one.path()))?;
                    continue;
                }
                (Some("" | "." | ".."), _) => continue,
                (Some(hidden), _) => {
                    remove(&within_root(&self.root, &name.with_file_name(hidden)))?;
                    continue;
                }
                (_, EntryType::Directory) => Content::Directory,
                (_, EntryType::Symlink) => Content::Link(link),
                (_, EntryType::Link) => Content::HardLink(link),
                (_, EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse) => {
                    Content::File(&mut entry, size)
                }
                _ => continue,
            };
            let path = self.write(&name, content)?;
            path.ancestors().take_while(|above| written.insert(above.to_path_buf())).for_each(drop);
        }
        Ok(())
    }

    /// Each link is made absolute within the root, so no chain of them leads out.
    fn write(&mut self, name: &Path, content: Content<'_>) -> io::Result<PathBuf> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(if let Content::File(_, size) = content { size } else { 0 });
        if self.bytes > MOST_BYTES || self.entries > MOST_ENTRIES {
            return Err(too_large());
        }
        let path = within_root(&self.root, name);
        let Some(parent) = path.parent().filter(|_| path != self.root) else { return Ok(path) };
        let make = || {
            let not_ending = unpacked();
            if !parent.is_dir() {
                fs::create_dir_all(parent)?;
            }
            if matches!(content, Content::Directory) && path.is_dir() {
                return Ok(());
            }
            remove(&path)?;
            match content {
                Content::Directory => fs::create_dir(&path),
                Content::HardLink(other) => fs::hard_link(within_root(&self.root, &other), &path),
                Content::Link(target) => {
                    let real = parent.real_path()?;
                    let from_root = real.strip_prefix(&self.root).map_err(io::Error::other)?.join(target);
                    link(&within_root(&self.root, &from_root), &path)
                }
                Content::File(input, size) => {
                    let mut file = io::BufWriter::with_capacity(
                        size.clamp(1, 1 << 18) as usize,
                        File::create_new(&path)?,
                    );
                    drop(not_ending);
                    if io::copy(&mut input.take(size), &mut file)? < size {
                        return Err(io::Error::other("the archive ends in the middle of it"));
                    }
                    io::Write::flush(&mut file)
                }
            }
        };
        make().map_err(|error| io::Error::other(format!("{}: {error}", name.display())))?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        unpacked().retain(|(root, _)| *root != self.root);
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Windows needs a privilege for a symbolic link, so only one to a file that is there already is kept.
#[cfg(not(unix))]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    if target.is_file() { fs::hard_link(target, path) } else { Ok(()) }
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "it is past bootlayer's limit of {} GiB or {MOST_ENTRIES} entries",
        MOST_BYTES >> 30
    ))
}
