//! A `JAVA_HOME` that is a real JDK in all but `bin/java`.
//!
//! Everything in it is a symbolic link into the JDK, except a settings file and `bin/java`, which is a
//! copy of bootlayer. A script would do too, but a shell changes the environment that passes through it.

use std::env::consts::EXE_EXTENSION;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use bootlayer_modules::platform::RealPath;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The file that marks a directory as a shim.
pub const SETTINGS: &str = "bootlayer-shim.json";

/// What a shim stands for, and the options with which it checks each launch.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shim<Options> {
    /// The real JDK.
    pub jdk: PathBuf,
    /// The options of `exec`.
    pub options: Options,
}

/// The launcher of a home.
pub fn java_of(home: &Path) -> PathBuf {
    home.join("bin").join("java").with_extension(EXE_EXTENSION)
}

impl<Options: Serialize + DeserializeOwned> Shim<Options> {
    /// The shim at a directory, if that is one.
    pub fn at(directory: &Path) -> Result<Option<Self>, String> {
        let path = directory.join(SETTINGS);
        let read = || -> io::Result<Self> { Ok(serde_json::from_slice(&fs::read(&path)?)?) };
        path.is_file().then(read).transpose().map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Makes the shim, with `program` as its `java`. The directory must be new, empty or a shim already.
    pub fn make(&self, directory: &Path, program: &Path) -> Result<(), String> {
        let failed = |error: io::Error| format!("{}: {error}", directory.display());
        if !java_of(&self.jdk).is_file() {
            return Err(format!("{} has no bin/java to run", self.jdk.display()));
        }
        let real = real_path(directory).map_err(failed)?;
        if real.starts_with(self.jdk.real_path().map_err(failed)?) {
            return Err(format!("{} is inside the JDK, which is never written to", directory.display()));
        }
        if !real.join(SETTINGS).is_file() && fs::read_dir(&real).is_ok_and(|mut list| list.next().is_some()) {
            return Err(format!("{} exists and is not a shim: name a new directory", directory.display()));
        }
        self.fill(&real, program).map_err(failed)
    }

    fn fill(&self, directory: &Path, program: &Path) -> io::Result<()> {
        fs::create_dir_all(directory)?;
        let settings = serde_json::to_vec_pretty(self)?;
        replace(&directory.join(SETTINGS), |new| fs::write(new, settings))?;
        let (bin, java) = (directory.join("bin"), java_of(directory));
        mirror(&self.jdk, directory, &bin)?;
        fs::create_dir_all(&bin)?;
        mirror(&self.jdk.join("bin"), &bin, &java)?;
        replace(&java, |new| fs::copy(program, new).map(drop))
    }
}

/// The path without links, though its last parts need not exist.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.real_path().unwrap_or(real);
        }
    }
    Ok(real)
}

/// Puts a new file in place of any old one, which may be running, and never writes through a link.
fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let new = path.with_added_extension(std::process::id().to_string());
    write(&new).and_then(|()| fs::rename(&new, path))
}

/// Replaces the links in `to` with one for each child of `from`, but for the one at `except`.
fn mirror(from: &Path, to: &Path, except: &Path) -> io::Result<()> {
    for old in fs::read_dir(to)? {
        let old = old?.path();
        let is_a_copy = cfg!(windows) && old != except && !old.ends_with(SETTINGS);
        if old.is_symlink() || is_a_copy {
            fs::remove_file(&old).or_else(|_| fs::remove_dir_all(&old))?;
        }
    }
    for child in fs::read_dir(from)? {
        let child = child?;
        let path = to.join(child.file_name());
        if path != except {
            link(&child.path(), &path)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// A symbolic link needs a privilege on Windows, and a hard link the same volume.
#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    if !target.is_dir() {
        return fs::hard_link(target, path).or_else(|_| fs::copy(target, path).map(drop));
    }
    fs::create_dir(path)?;
    fs::read_dir(target)?
        .try_for_each(|child| child.and_then(|child| link(&child.path(), &path.join(child.file_name()))))
}
