//! Running programs in a clean environment, with a time limit.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const LAUNCH_VARIABLES: [&str; 6] =
    ["COLUMNS", "CLASSPATH", "JAVA_HOME", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// Options that make a short-lived JVM cheaper and change nothing that it loads.
pub const QUICK_START: [&str; 4] =
    ["-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// What a finished program left.
#[derive(Clone, Debug)]
pub struct Output {
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Fails the test unless the program exited with 0.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{self}");
        self
    }

    /// Standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("not JSON ({error}): {self}"))
    }

    /// Whether either stream holds `text`.
    pub fn says(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit status {:?}", self.status)?;
        for (stream, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            text.lines().take(12).try_for_each(|line| write!(f, "\n    {stream}| {line}"))?;
        }
        Ok(())
    }
}

/// A command with no input, a UTF-8 locale, and none of the variables that change a launch.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for variable in LAUNCH_VARIABLES {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C.UTF-8").env("NO_COLOR", "1").stdin(Stdio::null());
    command
}

/// The binary under test: the one that cargo built, or `BOOTLAYER_TEST_BINARY`.
pub fn bootlayer() -> Command {
    command(env::var_os("BOOTLAYER_TEST_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_bootlayer").into()))
}

/// Runs a command to its end. One that hangs is killed, and fails the test.
pub fn run(command: &mut Command) -> Output {
    let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait().unwrap() {
            break status.code();
        }
        if started.elapsed() > TIME_LIMIT {
            child.kill().and_then(|()| child.wait()).unwrap();
            panic!("still running after {TIME_LIMIT:?}: {command:?}");
        }
        thread::sleep(Duration::from_millis(3));
    };
    Output { status, stdout: text_of(stdout), stderr: text_of(stderr) }
}

/// Splits a command line as a shell would, without expanding anything.
pub fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap_or_else(|| panic!("badly quoted: {line}"))
}

fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
