//! The runtime behind a `java` that is a script or a stub, as those of asdf, jenv, mise and macOS are.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::launch::Variables;

const PATIENCE: Duration = Duration::from_secs(20);
const MOST_BYTES: u64 = 1 << 20;

/// Runs the program in `cwd`, by which version managers choose, and asks it for its `java.home`.
pub fn home_behind(program: &Path, cwd: &Path) -> Option<PathBuf> {
    let mut command = Command::new(program);
    command.args(["-XshowSettings:properties", "-version"]).current_dir(cwd);
    // These could start an agent, or keep the JVM from starting.
    for variable in [Variables::LAUNCHER, Variables::FIRST, Variables::LAST] {
        command.env_remove(variable);
    }
    let (reader, writer) = std::io::pipe().ok()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(writer.try_clone().ok()?).stderr(writer).spawn().ok()?;
    drop(command);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        reader.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| sender.send(bytes))
    });
    let printed = receiver.recv_timeout(PATIENCE);
    let _ = child.kill().and_then(|()| child.wait());
    let printed = String::from_utf8_lossy(&printed.ok()?).into_owned();
    let home = Path::new(printed.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?);
    // JDK 8 gives the JRE inside it.
    let jdk = home.parent().filter(|jdk| home.ends_with("jre") && jdk.join("bin").is_dir());
    Some(jdk.unwrap_or(home).into())
}
