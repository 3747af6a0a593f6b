//! The launch of a running JVM, as Linux shows it in `/proc`. The JVM is not attached to, and can't tell.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::launch::{Invocation, Variables};

/// How a process was started.
#[derive(Clone, Debug)]
pub struct Process {
    /// The file that it runs, which need not be a `java`, nor exist any more.
    pub program: PathBuf,
    /// Its working directory.
    pub cwd: PathBuf,
    /// Its arguments and variables.
    pub invocation: Invocation,
    /// Whether it sees the file system that this process sees, as one in a container does not.
    pub shares_files: bool,
}

impl Process {
    /// Reads what the system knows of a process.
    pub fn read(pid: u32) -> Result<Self, String> {
        if !cfg!(target_os = "linux") {
            return Err("only Linux is supported; record the launch with `bootlayer exec --report`".into());
        }
        Self::at(&Path::new("/proc").join(pid.to_string())).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "no such process is running".into(),
            io::ErrorKind::PermissionDenied => {
                "permission denied; run as the user who owns the process".into()
            }
            _ => error.to_string(),
        })
    }

    fn at(directory: &Path) -> io::Result<Self> {
        let strings = |name: &str| -> io::Result<Vec<String>> {
            let bytes = fs::read(directory.join(name))?;
            Ok(String::from_utf8_lossy(&bytes).split_terminator('\0').map(String::from).collect())
        };
        let environment = strings("environ")?;
        let variables = Variables::from_lookup(|name| {
            environment.iter().find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
        });
        let program = fs::read_link(directory.join("exe"))?;
        // Linux marks a file that has been deleted or replaced, as by an update of the JDK.
        let unmarked = program.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map(PathBuf::from);
        Ok(Self {
            program: unmarked.unwrap_or(program),
            cwd: fs::read_link(directory.join("cwd"))?,
            invocation: Invocation { args: strings("cmdline")?.into_iter().skip(1).collect(), variables },
            shares_files: same_file::is_same_file(directory.join("root"), "/")?,
        })
    }
}
