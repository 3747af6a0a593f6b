//! Finding the runtime to simulate.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bootlayer_modules::legacy::LegacyPaths;
use bootlayer_modules::platform::RealPath;
use bootlayer_modules::runtime::Runtime;

use super::wrapper::home_behind;
use super::{Failure, Selection};
use crate::exec::shim::{Shim, java_of};
use crate::releases;

/// Whether the first word of a command line is the launcher, and not an option or a main class.
pub fn is_java(word: &OsStr) -> bool {
    let name = Path::new(word).file_name().and_then(OsStr::to_str);
    let name = name.map(|name| if cfg!(windows) { name.to_lowercase() } else { name.into() });
    !word.as_encoded_bytes().starts_with(b"-")
        && !word.as_encoded_bytes().starts_with(b"@")
        && matches!(name.as_deref(), Some("java" | "java.exe" | "javaw" | "javaw.exe"))
}

/// Opens a home, or a description.
pub fn open(path: &Path) -> Result<Runtime, Failure> {
    if path.is_file() {
        Ok(releases::open(path)?)
    } else {
        Ok(Runtime::open(&unwrapped(std::path::absolute(path)?))?)
    }
}

fn is_runtime(home: &Path) -> bool {
    Runtime::image_of(home).is_some() || LegacyPaths::jre_of(home).is_some()
}

/// The home itself, or the runtime behind its `bin/java` if it has nothing else of one.
fn unwrapped(home: PathBuf) -> PathBuf {
    if is_runtime(&home) { home } else { home_behind(&java_of(&home), Path::new(".")).unwrap_or(home) }
}

/// The runtime of a command line that names none with an option.
pub fn default(program: Option<&OsStr>, cwd: &Path) -> Result<Runtime, Failure> {
    default_home(program, cwd)?.map_or_else(|| Ok(releases::built_in(releases::NEWEST)?), |home| open(&home))
}

/// The given home or the default one, for work that no description can do. A shim stands for its JDK.
pub fn real_home(given: Option<&Path>) -> Result<PathBuf, String> {
    let home = given.map_or_else(|| default_home(None, Path::new(".")), |home| Ok(Some(home.into())))?;
    let home = home.ok_or("no Java runtime was found: name one with --jdk, or set JAVA_HOME")?;
    let home = unwrapped(std::path::absolute(home).map_err(|error| error.to_string())?);
    let in_bundle = Some(home.join("Contents/Home")).filter(|home| home.is_dir());
    Ok(Shim::<serde_json::Value>::at(&home)?.map(|shim| shim.jdk).or(in_bundle).unwrap_or(home))
}

/// The `lib/modules` of a home, or else of the selected runtime.
pub fn image(home: Option<&Path>, selection: &Selection) -> Result<PathBuf, String> {
    let is_indirect = selection.release.is_some() || selection.pid.is_some() || selection.replay.is_some();
    let home = if home.is_none() && is_indirect {
        let home = selection.setup(&[]).map_err(|failure| failure.to_string())?.runtime.home.clone();
        home.ok_or("a description has no image: name a real runtime with --jdk")?
    } else {
        real_home(home.or(selection.jdk.as_deref()))?
    };
    Runtime::image_of(&home).ok_or_else(|| format!("{} has no lib/modules", home.display()))
}

/// The home of the command line's `java`, else `JAVA_HOME`, else that of the `java` on `PATH`.
fn default_home(program: Option<&OsStr>, cwd: &Path) -> Result<Option<PathBuf>, String> {
    let find = |program: &OsStr| which::which_in(program, std::env::var_os("PATH"), cwd).ok();
    // A version manager's stub may go by the name that it is called by, so it is asked under that.
    let home_of = |found: &Path| {
        let home = found.real_path().ok().and_then(|real| real.ancestors().nth(2).map(PathBuf::from));
        home.filter(|home| is_runtime(home)).or_else(|| home_behind(found, cwd))
    };
    let java_home = || std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let found = match (program, program.and_then(find)) {
        (_, Some(found)) => found,
        (Some(program), None) if Path::new(program).components().count() > 1 => {
            return Err(format!("{}: no such program; name the runtime with --jdk", program.display()));
        }
        _ => return Ok(java_home().or_else(|| home_of(&find(OsStr::new("java"))?))),
    };
    let silent = || {
        format!(
            "{} is not part of a runtime, and does not start one; name the runtime with --jdk",
            found.display()
        )
    };
    home_of(&found).or_else(java_home).map(Some).ok_or_else(silent)
}
