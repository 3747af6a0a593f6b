//! The Java agent of `record`, and the option that starts it. `agent/build` makes its jar.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

static JAR: &[u8] = include_bytes!("agent.jar");

/// Puts the jar in `directory`, unless it is there. It stays, since a daemon may hand the option on to later JVMs.
pub fn install(directory: &Path) -> io::Result<PathBuf> {
    let path = directory.join(format!("bootlayer-agent-{}.jar", hex::encode(&Sha256::digest(JAR)[..6])));
    if std::fs::read(&path).ok().as_deref() != Some(JAR) {
        std::fs::create_dir_all(directory)?;
        let mut file = atomic_write_file::AtomicWriteFile::open(&path)?;
        file.write_all(JAR).and_then(|()| file.commit())?;
    }
    Ok(path)
}

/// The word for `JAVA_TOOL_OPTIONS` that records into `output`. Paths within `project` are kept relative to it.
pub fn option(jar: &Path, output: &Path, project: &Path) -> String {
    let upwards = |inner: &Path| inner.components().map(|_| Component::ParentDir).collect::<PathBuf>();
    let to_project = output.strip_prefix(project).map_or(project.into(), upwards);
    let paths = [output, project, &Path::new(".").join(to_project)]
        .map(|path| utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC).to_string());
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let option = format!("-javaagent:{}={},{now}", jar.display(), paths.join(","));
    if option.contains([' ', '\'']) { format!("\"{option}\"") } else { option }
}
