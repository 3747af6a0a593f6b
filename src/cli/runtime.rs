//! Finding the runtime to simulate.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bootlayer_modules::runtime::Runtime;

use super::{Failure, Selection};

/// Whether the first word of a command line is the launcher, and not an option or a main class.
pub fn is_java(word: &OsStr) -> bool {
    let name = Path::new(word).file_name().and_then(OsStr::to_str);
    !word.as_encoded_bytes().starts_with(b"-")
        && !word.as_encoded_bytes().starts_with(b"@")
        && matches!(name, Some("java" | "java.exe" | "javaw" | "javaw.exe"))
}

pub fn open(selection: &Selection, program: Option<&OsStr>, cwd: &Path) -> Result<Runtime, Failure> {
    let home = match &selection.jdk {
        Some(home) => std::path::absolute(home)?,
        None => default_home(program, cwd)?
            .ok_or("no Java runtime was found: name one with --jdk, or set JAVA_HOME")?,
    };
    Ok(Runtime::open(&home)?)
}

/// The `lib/modules` of a home, or of the default one.
pub fn image(home: Option<&Path>) -> Result<PathBuf, String> {
    let home = match home {
        Some(home) => home.into(),
        None => {
            default_home(None, Path::new("."))?.ok_or("no Java runtime was found: name one with --jdk")?
        }
    };
    Runtime::image_of(&home).ok_or_else(|| format!("{} has no lib/modules", home.display()))
}

/// The home of the command line's `java`, else `JAVA_HOME`, else that of the `java` on `PATH`.
fn default_home(program: Option<&OsStr>, cwd: &Path) -> Result<Option<PathBuf>, String> {
    let home_of = |program: &OsStr| {
        let found = which::which_in(program, std::env::var_os("PATH"), cwd).ok()?.canonicalize().ok()?;
        found.ancestors().nth(2).map(PathBuf::from)
    };
    match (program, program.and_then(home_of)) {
        (_, Some(home)) => Ok(Some(home)),
        (Some(program), None) if Path::new(program).components().count() > 1 => {
            Err(format!("{}: no such program; name the runtime with --jdk", program.display()))
        }
        _ => {
            let java_home = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
            Ok(java_home.map(PathBuf::from).or_else(|| home_of(OsStr::new("java"))))
        }
    }
}
