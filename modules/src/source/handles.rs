//! Staying within the process's limit on open files.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// Past this many open jars, a jar is opened for each read.
const MOST_KEPT: usize = 400;
static KEPT: AtomicUsize = AtomicUsize::new(0);
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
static SHORTAGES: AtomicUsize = AtomicUsize::new(0);

/// A file that stays open.
pub struct KeptFile(pub File);

impl KeptFile {
    /// None if the process needs the handle for other things.
    pub fn new(file: File) -> Option<Self> {
        let one_more = |kept| (kept < MOST_KEPT).then_some(kept + 1);
        (leaves_enough(&file) && KEPT.try_update(Relaxed, Relaxed, one_more).is_ok()).then(|| Self(file))
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        KEPT.fetch_sub(1, Relaxed);
    }
}

/// A new descriptor has the lowest free number, so it tells how many are in use, inherited ones too.
#[cfg(unix)]
fn leaves_enough(file: &File) -> bool {
    use rustix::process::{Resource, getrlimit};
    static LIMIT: std::sync::LazyLock<Option<u64>> =
        std::sync::LazyLock::new(|| getrlimit(Resource::Nofile).current);
    LIMIT.is_none_or(|limit| (std::os::fd::AsRawFd::as_raw_fd(file) as u64) < limit / 2)
}

#[cfg(not(unix))]
fn leaves_enough(_: &File) -> bool {
    !IS_WATCHING.load(Relaxed)
}

/// For a process that outlives a build. On Windows, no jar then stays open, since a build could not replace it.
pub fn let_builds_replace_jars() {
    IS_WATCHING.store(true, Relaxed);
}

/// Opens a file or a directory. If no handle is free, it gives other threads time to close theirs.
pub fn open_patiently<T>(open: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const ENFILE_AND_EMFILE: [Option<i32>; 2] = [Some(23), Some(24)];
    let mut patience = if shortages() == 0 { 50 } else { 0 };
    loop {
        match open() {
            Err(error) if cfg!(unix) && ENFILE_AND_EMFILE.contains(&error.raw_os_error()) => {
                if patience == 0 {
                    SHORTAGES.fetch_add(1, Relaxed);
                    return Err(error);
                }
                patience -= 1;
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
    }
}

/// How often this process has failed to open something for want of a handle.
pub(super) fn shortages() -> usize {
    SHORTAGES.load(Relaxed)
}
