//! Spring Boot's executable jars and WARs: a parent-first loader over the classes and jars inside.

use super::{Archive, Loader, LoaderId, Order};
use crate::origin::Origin;
use crate::release::Release;

const LAUNCHER_PACKAGES: [&str; 2] =
    ["org.springframework.boot.loader", "org.springframework.boot.loader.launch"];

/// The main classes of Spring Boot's archives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpringLauncher {
    /// `JarLauncher`.
    Jar,
    /// `WarLauncher`.
    War,
    /// `PropertiesLauncher`, which takes more paths from `loader.path`. Those are left out.
    Properties,
}

impl SpringLauncher {
    /// The launcher of this dotted name, if it is one.
    pub fn named(main_class: &str) -> Option<Self> {
        match main_class.rsplit_once('.').filter(|(package, _)| LAUNCHER_PACKAGES.contains(package))?.1 {
            "JarLauncher" => Some(Self::Jar),
            "WarLauncher" => Some(Self::War),
            "PropertiesLauncher" => Some(Self::Properties),
            _ => None,
        }
    }

    /// The loader that it makes. The jars come in the archive's order; once it is unpacked, in that
    /// of `classpath.idx`, after any that the index does not name.
    pub fn loader(self, name: &str, archive: &Archive, release: Release, origin: Origin) -> Loader {
        let (top, libraries): (_, &[&str]) = match self {
            Self::War => ("WEB-INF", &["WEB-INF/lib", "WEB-INF/lib-provided"]),
            Self::Jar | Self::Properties => ("BOOT-INF", &["BOOT-INF/lib"]),
        };
        let mut jars = archive.files_in(libraries);
        if matches!(archive, Archive::Unpacked(..)) {
            let source = archive.source();
            let index = source.read(&format!("{top}/classpath.idx")).unwrap_or_default();
            let index = String::from_utf8_lossy(&index);
            jars.sort_by_cached_key(|jar| (index.find(&format!("- \"{jar}\"")), jar.clone()));
        }
        let path = archive.path(&format!("{top}/classes"), &jars, release, origin).finish();
        Loader::new(name, LoaderId::APP, path, Order::ParentFirst)
    }
}
