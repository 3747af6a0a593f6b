//! What differs between operating systems and processors, as a value.

use std::io;
use std::path::{Path, PathBuf};

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    /// Linux, or another Unix.
    Linux,
    /// macOS.
    MacOs,
    /// Windows.
    Windows,
}

/// A kind of processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Processor {
    /// x86-64.
    X64,
    /// AArch64.
    Arm64,
    /// Any other.
    Other,
}

/// What a runtime is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Platform {
    /// Its operating system.
    pub system: System,
    /// Its processor.
    pub processor: Processor,
}

impl Platform {
    /// The one on which VM options were measured.
    pub const MEASURED: Self = Self { system: System::Linux, processor: Processor::X64 };

    /// The one that this program runs on.
    pub fn host() -> Self {
        Self::named(std::env::consts::OS, std::env::consts::ARCH)
    }

    /// By any of the names that JDKs and Rust have for them.
    pub fn named(system: &str, processor: &str) -> Self {
        let system = match &*system.to_ascii_lowercase() {
            "windows" => System::Windows,
            "macos" | "osx" | "darwin" | "macosx" => System::MacOs,
            _ => System::Linux,
        };
        let processor = match processor {
            "amd64" | "x86_64" | "x64" => Processor::X64,
            "aarch64" | "arm64" => Processor::Arm64,
            _ => Processor::Other,
        };
        Self { system, processor }
    }

    /// What separates the elements of a path.
    pub fn path_separator(self) -> char {
        if self.system == System::Windows { ';' } else { ':' }
    }

    /// Whether it writes paths otherwise than this machine does.
    pub fn has_foreign_paths(self) -> bool {
        (self.system == System::Windows) != cfg!(windows)
    }

    /// The file that `System.loadLibrary` seeks for a name.
    pub fn library_file(self, name: &str) -> String {
        match self.system {
            System::Linux => format!("lib{name}.so"),
            System::MacOs => format!("lib{name}.dylib"),
            System::Windows => format!("{name}.dll"),
        }
    }

    /// Where JDK 8 seeks extensions, before and after its own `lib/ext`.
    pub(crate) fn extension_directories(self) -> [Vec<PathBuf>; 2] {
        let of_user = std::env::home_dir().filter(|_| self.system == System::MacOs);
        let shared: &[&str] = match self.system {
            System::Linux => &["/usr/java/packages/lib/ext"],
            System::Windows => &[r"C:\Windows\Sun\Java\lib\ext"],
            System::MacOs => &[
                "/Library/Java/Extensions",
                "/Network/Library/Java/Extensions",
                "/System/Library/Java/Extensions",
                "/usr/lib/java",
            ],
        };
        [
            Vec::from_iter(of_user.map(|home| home.join("Library/Java/Extensions"))),
            shared.iter().map(PathBuf::from).collect(),
        ]
    }
}

impl std::fmt::Display for Platform {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{:?}-{:?}", self.system, self.processor).to_ascii_lowercase())
    }
}

/// What to call in place of `canonicalize`.
pub trait RealPath {
    /// The path with its links resolved, as Java writes it: on Windows, without `\\?\`.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        let real = self.canonicalize()?;
        let verbatim = real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).filter(|_| cfg!(windows));
        let plain = verbatim
            .map(|rest| rest.strip_prefix(r"UNC\").map_or(rest.into(), |share| format!(r"\\{share}")));
        Ok(plain.map_or(real, PathBuf::from))
    }
}
