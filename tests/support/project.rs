//! A temporary directory of fixtures, in which launches run.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::{fs, thread};

use tempfile::TempDir;

use super::files::Files;
use super::jdk::{Jdk, newest_jdk};
use super::launch::Launch;
use super::oracle;
use super::process::{Output, QUICK_START, bootlayer, command, run, words};

/// Dropping a project fails the test if it has differences; its files are then kept.
pub struct Project {
    directory: TempDir,
    root: PathBuf,
    differences: Mutex<Vec<String>>,
    /// Whether a launch had no JDK of its releases, and whether one was put to a JVM.
    pub skipped: AtomicBool,
    pub ran: AtomicBool,
}

impl Project {
    pub fn new() -> Self {
        let directory = TempDir::with_prefix("bootlayer-test-").unwrap();
        let root = directory.path().canonicalize().unwrap();
        Self { directory, root, differences: Mutex::default(), skipped: false.into(), ran: false.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// Writes a file and the directories above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.prepared(path), content).unwrap();
        self
    }

    pub fn jar(&self, path: &str, files: Files) -> &Self {
        self.write(path, files.zipped())
    }

    pub fn dir(&self, path: &str, files: Files) -> &Self {
        fs::create_dir_all(self.path(path)).unwrap();
        for (name, content) in files.entries {
            let path = format!("{path}/{name}");
            if name.ends_with('/') {
                fs::create_dir_all(self.path(&path)).unwrap();
            } else {
                self.write(&path, content);
            }
        }
        self
    }

    /// Makes a symbolic link.
    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.prepared(path)).unwrap();
        self
    }

    /// Runs the newest JDK's tools (`javac`, `jar`, `jmod`, `jlink`...), one for each line, in one JVM.
    /// Give javac `--release 8` or `9`, so that every JDK can load the result. A word `DIR/**` stands for
    /// the Java sources under DIR.
    pub fn build(&self, script: &str) -> &Self {
        self.build_with(newest_jdk(), script)
    }

    pub fn build_with(&self, jdk: &Jdk, script: &str) -> &Self {
        let mut java = command(jdk.tool("java"));
        java.current_dir(&self.root).args(QUICK_START).arg("-cp").arg(oracle::classes()).arg("oracle.Tools");
        for line in script.lines().filter(|line| !line.trim().is_empty()) {
            java.args(words(line)).arg(";");
        }
        run(&mut java).succeeded();
        self
    }

    /// A `java` command line, quoted as for a shell, in which `$ROOT` is this directory.
    pub fn java(&self, line: &str) -> Launch<'_> {
        Launch::new(self, words(line).iter().map(|word| self.expand(word)).collect())
    }

    /// Runs bootlayer here, on a command line like that of [`Self::java`].
    pub fn bootlayer(&self, line: &str) -> Output {
        run(bootlayer().current_dir(&self.root).args(words(line).iter().map(|word| self.expand(word))))
    }

    /// Replaces `$ROOT` with this directory.
    pub fn expand(&self, text: &str) -> String {
        text.replace("$ROOT", &self.root.to_string_lossy())
    }

    /// Notes a difference and lets the test go on, so that one run shows them all.
    pub fn report(&self, difference: String) {
        self.differences.lock().unwrap().push(difference);
    }

    fn prepared(&self, relative: &str) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        let differences = self.differences.get_mut().unwrap();
        if *self.skipped.get_mut() && !*self.ran.get_mut() {
            differences.push("no JDK under test has a release for any launch of this test".into());
        }
        if differences.is_empty() && !thread::panicking() {
            return;
        }
        self.directory.disable_cleanup(true);
        eprintln!("{}\nthe files are kept in {}", differences.join("\n"), self.root.display());
        assert!(thread::panicking(), "{} launches differ", differences.len());
    }
}
