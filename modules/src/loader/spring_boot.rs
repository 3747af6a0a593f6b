//! Spring Boot's executable jars and WARs: a loader over the classes and jars inside, and over `loader.path`.

use std::path::{Path, PathBuf};

use super::nested::is_archive;
use super::{Archive, ClassPath, Loader, LoaderId, Order};
use crate::origin::{Given, Origin};
use crate::release::Release;
use crate::source::PathKind;

const OLD_PACKAGE: &str = "org.springframework.boot.loader";
/// That of Spring Boot 3.2 and later, whose loader was written anew.
const NEW_PACKAGE: &str = "org.springframework.boot.loader.launch";

/// The main classes of Spring Boot's archives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpringLauncher {
    /// `JarLauncher`.
    Jar,
    /// `WarLauncher`.
    War,
    /// `PropertiesLauncher`, which takes more paths from `loader.path`.
    Properties,
}

/// The archive that holds a launcher.
pub struct SpringArchive {
    /// The launcher.
    pub launcher: SpringLauncher,
    /// Its jar, or the directory that it was unpacked to.
    pub archive: Archive,
    /// Whether the launcher is from before Spring Boot 3.2.
    pub is_old: bool,
}

impl SpringLauncher {
    /// The launcher of this dotted name, if it is one, and whether it is from before Spring Boot 3.2.
    pub fn named(main_class: &str) -> Option<(Self, bool)> {
        let (package, name) = main_class
            .rsplit_once('.')
            .filter(|(package, _)| [OLD_PACKAGE, NEW_PACKAGE].contains(package))?;
        let launcher = match name {
            "JarLauncher" => Self::Jar,
            "WarLauncher" => Self::War,
            "PropertiesLauncher" => Self::Properties,
            _ => return None,
        };
        Some((launcher, package == OLD_PACKAGE))
    }
}

impl SpringArchive {
    /// The loader that the launcher makes, and the jars in the archive that it can't read since they are compressed.
    /// `extra` are the items of `loader.path`, which count from `home`.
    pub fn loader(
        &self,
        name: &str,
        extra: &[String],
        home: &Path,
        release: Release,
        origin: Origin,
    ) -> (Loader, Vec<String>) {
        let (Archive::Packed(files, _) | Archive::Unpacked(files, _)) = &self.archive;
        let top = if self.launcher == SpringLauncher::War { "WEB-INF/" } else { "BOOT-INF/" };
        // Before 1.4, classes lay at the top and jars in `lib`, and the loader looked there before it asked its parent.
        let is_early =
            self.is_old && !self.launcher_says(b"BOOT-INF") && self.archive.entries_under(top).is_empty();
        let (mut names, indexed) = (self.own_entries(top, is_early), self.index(top));
        names.retain(|name| !indexed.contains(name));
        names.extend(indexed);
        let is_compressed = |name: &String| matches!(&self.archive, Archive::Packed(_, jar) if is_archive(name) && !jar.is_stored(name));
        let compressed = Vec::from_iter(names.extract_if(.., |name| is_compressed(name)));
        let whole =
            is_early.then(|| PathBuf::from(self.archive.source().location())).filter(|_| top == "BOOT-INF/");
        let paths = extra.iter().flat_map(|item| self.paths_of(item, home, release)).chain(whole);
        let paths = paths.chain(names.iter().map(|name| self.archive.path_of(name)));
        let path =
            ClassPath::with_nested(files, paths.map(|path| Given::new(path, origin)).collect(), release);
        (
            Loader::new(
                name,
                LoaderId::APP,
                path,
                if is_early { Order::ChildFirst } else { Order::ParentFirst },
            ),
            compressed,
        )
    }

    fn launcher_says(&self, text: &[u8]) -> bool {
        let source = self.archive.source();
        let bytes = source.read("org/springframework/boot/loader/JarLauncher.class").unwrap_or_default();
        memchr::memmem::find(&bytes, text).is_some()
    }

    /// The directory of classes counts only if it has an entry of its own.
    fn own_entries(&self, top: &str, is_early: bool) -> Vec<String> {
        let is_file = |name: &String| !name.ends_with('/');
        if is_early && top == "BOOT-INF/" {
            return self.archive.entries_under("lib/").into_iter().filter(is_file).collect();
        }
        let is_wanted = |name: &String| match &name[top.len()..] {
            "classes/" => true,
            rest => {
                is_archive(name)
                    && (rest.starts_with("lib/") || top == "WEB-INF/" && rest.starts_with("lib-provided/"))
            }
        };
        let entries = match &self.archive {
            Archive::Packed(..) => self.archive.entries_under(top),
            Archive::Unpacked(..) => {
                let classes =
                    self.archive.directory(&format!("{top}classes")).map(|_| format!("{top}classes/"));
                let under = |directory| self.archive.entries_under(&format!("{top}{directory}/"));
                [Vec::from_iter(classes), under("lib"), under("lib-provided")].concat()
            }
        };
        entries.into_iter().filter(is_wanted).collect()
    }

    /// The jars that `classpath.idx` puts last, in its order. It counts only once the archive is unpacked.
    fn index(&self, top: &str) -> Vec<String> {
        if matches!(self.archive, Archive::Packed(..))
            || self.is_old && self.launcher == SpringLauncher::Properties
        {
            return Vec::new();
        }
        let named = self
            .archive
            .with_manifest(|manifest| manifest.attribute("Spring-Boot-Classpath-Index").map(String::from));
        let source = self.archive.source();
        let index =
            source.read(&named.flatten().unwrap_or(format!("{top}classpath.idx"))).unwrap_or_default();
        let index = String::from_utf8_lossy(&index);
        index.lines().filter_map(|line| Some(line.strip_prefix("- \"")?.strip_suffix('"')?.into())).collect()
    }

    /// What an item of `loader.path` stands for: on the disk, and then inside an archive.
    fn paths_of(&self, item: &str, home: &Path, release: Release) -> Vec<PathBuf> {
        let (Archive::Packed(files, _) | Archive::Unpacked(files, _)) = &self.archive;
        let item =
            item.trim().trim_start_matches("jar:").trim_start_matches("file://").trim_start_matches("file:");
        let item = item.strip_prefix("./").unwrap_or(item).trim_end_matches('*');
        let prefix = if is_archive(item) || item.ends_with('/') || matches!(item, "" | ".") {
            item.into()
        } else {
            format!("{item}/")
        };
        let (path, mut found) = (home.join(item), Vec::new());
        let jars_in = |archive: &Archive, prefix: &str| {
            let names =
                archive.entries_under(prefix).into_iter().filter(|name| is_archive(name) || name == prefix);
            Vec::from_iter(names.map(|name| archive.path_of(&name)))
        };
        match files.kind(&path) {
            PathKind::Directory if !matches!(item, "" | "/") => {
                let below = jars_in(&Archive::Unpacked(files.clone(), path.clone()), "");
                let is_near = |jar: &PathBuf| !self.is_old || jar.parent() == Some(&path);
                found.extend([path.clone()].into_iter().chain(below.into_iter().filter(is_near)));
            }
            PathKind::File if is_archive(item) => found.push(path.clone()),
            _ => {}
        }
        let opened = |path: &Path| Archive::open(files, &files.real(path)?, release).ok();
        let is_at_home =
            matches!(&self.archive, Archive::Unpacked(_, own) if files.real(own) == files.real(home));
        found.extend(match prefix.split_once("!/") {
            Some((outer, inner)) => {
                opened(&home.join(outer)).map(|archive| jars_in(&archive, inner)).unwrap_or_default()
            }
            None if is_at_home || prefix.len() > 1 && prefix.starts_with('/') => Vec::new(),
            None if is_archive(item) && !found.is_empty() => {
                opened(&path).map(|archive| jars_in(&archive, "")).unwrap_or_default()
            }
            None => jars_in(&self.archive, if matches!(&*prefix, "/" | ".") { "" } else { &prefix }),
        });
        found
    }
}
