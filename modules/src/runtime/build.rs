//! Who made a runtime, for which platform, and with which virtual machine.

use std::path::{Path, PathBuf};

use crate::platform::Platform;

/// Where HotSpot's library lies in a home, in any release.
const VM_DIRECTORIES: [&str; 8] = [
    "lib/server",
    "bin/server",
    "jre/lib/amd64/server",
    "jre/lib/aarch64/server",
    "jre/lib/server",
    "jre/bin/server",
    "lib/amd64/server",
    "lib/aarch64/server",
];

/// What a runtime's files say of its build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    /// What it runs on.
    pub platform: Platform,
    /// Its `IMPLEMENTOR`, which a jlink image lacks.
    pub vendor: Option<String>,
    /// The name of its virtual machine, if that is not HotSpot.
    pub other_vm: Option<&'static str>,
}

impl Build {
    /// HotSpot, from no vendor in particular.
    pub fn plain(platform: Platform) -> Self {
        Self { platform, vendor: None, other_vm: None }
    }

    /// `target` is the platform in the descriptor of `java.base`, such as `macos-aarch64`.
    pub(super) fn read(home: &Path, target: Option<&str>, has_module: impl Fn(&str) -> bool) -> Self {
        let text = std::fs::read_to_string(home.join("release")).unwrap_or_default();
        let value = |key: &str| {
            text.lines()
                .find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim().trim_matches('"')))
        };
        let platform =
            target.and_then(|target| target.split_once('-')).or(value("OS_NAME").zip(value("OS_ARCH")));
        let says = |word| text.to_ascii_lowercase().contains(word);
        let other_vm = match () {
            () if says("openj9") || has_module("openj9.sharedclasses") || home.join("lib/j9vm").exists() => {
                Some("OpenJ9")
            }
            () if says("zing") => Some("Zing"),
            () => None,
        };
        let platform =
            platform.map_or_else(Platform::host, |(system, processor)| Platform::named(system, processor));
        Self { platform, vendor: value("IMPLEMENTOR").map(String::from), other_vm }
    }

    /// The library of HotSpot in a home.
    pub fn vm_library(&self, home: &Path) -> Option<PathBuf> {
        let files = VM_DIRECTORIES
            .iter()
            .map(|directory| home.join(directory).join(self.platform.library_file("jvm")));
        files.into_iter().find(|file| file.is_file())
    }
}
