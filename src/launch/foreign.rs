//! Paths and text as the runtime's platform has them, where that is not how this process has them.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::platform::{Platform, System};
use bootlayer_modules::source::{Files, PathKind};

use super::{OptionKind, Reader, Variables};

/// These look like `:` and `;`. They keep this machine's separator from parting a path that the JVM takes as one.
pub const MERE_SEPARATORS: [char; 2] = ['\u{2236}', '\u{37e}'];

#[cfg(windows)]
#[allow(unsafe_code, reason = "GetACP takes nothing, and can't fail")]
fn code_page() -> u16 {
    unsafe { windows_sys::Win32::Globalization::GetACP() as u16 }
}

/// That of a Western Windows.
#[cfg(not(windows))]
fn code_page() -> u16 {
    1252
}

/// The launcher reads an argfile in the system's code page on Windows. Elsewhere its bytes are those of files' names.
pub fn argfile_text(platform: Platform, bytes: &[u8]) -> Cow<'_, [u8]> {
    match codepage::to_encoding(code_page())
        .filter(|_| platform.system == System::Windows && !bytes.starts_with(b"\xEF\xBB\xBF"))
    {
        Some(encoding) if !bytes.is_ascii() => {
            encoding.decode_without_bom_handling(bytes).0.into_owned().into_bytes().into()
        }
        _ => bytes.into(),
    }
}

/// An argfile with this text, as this machine's launcher reads it.
pub fn argfile_bytes(text: &str) -> Cow<'_, [u8]> {
    let encoding = codepage::to_encoding(code_page()).filter(|_| cfg!(windows));
    encoding.map_or(text.as_bytes().into(), |encoding| encoding.encode(text).0)
}

/// The path in the case that the disk has, since Windows ignores that.
pub(super) fn as_on_disk(files: &Files, path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |parent, name| {
        let alike = || {
            files
                .list(&parent)
                .ok()?
                .into_iter()
                .find(|other| other.to_lowercase() == name.to_string_lossy().to_lowercase())
        };
        let found = (files.kind(parent.join(name)) == PathKind::Missing).then(alike).flatten();
        found.map_or_else(|| parent.join(name), |name| parent.join(name))
    })
}

impl Reader<'_> {
    /// A word of the command line, with any paths in it as this machine writes them. `before` is the word before it.
    pub(super) fn local_word(&self, before: Option<&str>, word: &str) -> Option<String> {
        use OptionKind::*;
        let of_flag = before.and_then(|flag| {
            OptionKind::of_flag(flag, self.runtime.release).or((flag == "-jar").then_some(ClassPath))
        });
        let (kind, start, value) = match (of_flag, word.strip_prefix("--class-path=")) {
            (Some(kind), _) => (kind, "", word),
            (_, Some(value)) => (ClassPath, "--class-path=", value),
            _ => OptionKind::of(word, self.runtime.release),
        };
        let equals = value.find('=');
        let (from, to) = match kind {
            PatchModule => (equals? + 1, value.len()),
            Agent => (0, equals.unwrap_or(value.len())),
            ClassPath | ModulePath | UpgradeModulePath | BootAppend | BootPrepend | BootPath
            | ExtensionDirs | EndorsedDirs | OptionsFile => (0, value.len()),
            _ => return None,
        };
        Some([start, &value[..from], &self.local_path(&value[from..to])?, &value[to..]].concat())
    }

    /// None if it reads the same here.
    pub(super) fn local_path(&self, path: &str) -> Option<String> {
        let platform = self.runtime.build.platform;
        if !platform.has_foreign_paths() {
            let is_ascii_locale = platform.system == System::Linux
                && matches!(self.variables.get(Variables::LOCALE), Some("C" | "POSIX"));
            let unreadable = |byte: u8| if byte.is_ascii() { char::from(byte) } else { '?' };
            return (is_ascii_locale && !path.is_ascii()).then(|| path.bytes().map(unreadable).collect());
        }
        let local = |element: &str| {
            let element =
                element.replace(PATH_SEPARATOR, &MERE_SEPARATORS[usize::from(cfg!(windows))].to_string());
            let element = element.replace(['/', '\\'], std::path::MAIN_SEPARATOR_STR);
            let end = if element.ends_with(MAIN_SEPARATOR) { "/" } else { "" };
            if platform.system == System::Windows {
                as_on_disk(self.files, Path::new(&element)).to_string_lossy().into_owned() + end
            } else {
                element
            }
        };
        Some(
            Vec::from_iter(path.split(platform.path_separator()).map(local))
                .join(&PATH_SEPARATOR.to_string()),
        )
    }
}
