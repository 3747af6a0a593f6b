//! A jar's name and version, from its `pom.properties`, its manifest, its descriptor or its file's name.

use std::cmp::Ordering;
use std::sync::OnceLock;

use bootlayer_modules::descriptor::Descriptor;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Jar, Root, directory_of};

use super::pom::Pom;
use crate::text::file_name;

/// A larger POM is not read.
const LARGEST_POM: usize = 1 << 20;

/// A jar or a directory as people speak of it, or one of the libraries that were merged into a jar.
#[derive(Debug)]
pub struct Library {
    /// Maven's artifact, or the file's name without its version.
    pub name: String,
    pub group: Option<String>,
    pub version: Option<String>,
    pub root: Root,
    /// Whether it is only a part of its jar.
    pub is_merged_in: bool,
    /// What to call it where it has no version.
    fallback: String,
    pom_entry: Option<String>,
    pom: OnceLock<Option<Pom>>,
}

impl Library {
    /// The root's own library, and then those that were merged into it. `shown` is its path for a reader.
    pub(super) fn all_in(root: &Root, shown: &str, release: Release) -> Vec<Self> {
        let (name, in_name) = split_version(file_name(root.location()));
        let whole = |name: &str, version| Self {
            name: name.into(),
            group: None,
            version,
            root: root.clone(),
            is_merged_in: false,
            fallback: shown.into(),
            pom_entry: None,
            pom: OnceLock::new(),
        };
        let Some(jar) = root.source.as_jar() else { return vec![whole(shown, None)] };
        let described = |entry: &str| {
            let mut properties = java_properties::read(&*root.read(entry).ok()?).ok()?;
            Some(Self {
                group: properties.remove("groupId"),
                is_merged_in: true,
                pom_entry: Some(format!("{}/pom.xml", directory_of(entry))),
                ..whole(&properties.remove("artifactId")?, properties.remove("version"))
            })
        };
        let in_maven = |end| jar.names_under("META-INF/maven/").filter(move |entry| entry.ends_with(end));
        let mut all = Vec::from_iter(in_maven("/pom.properties").filter_map(described));
        // Some tools put the group before the artifact in a file's name.
        let is_named = |one: &Self| {
            name.strip_suffix(&one.name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let is_renamed = all.len() == 1 && in_name.is_none();
        let own = match all.iter().position(is_named).or(is_renamed.then_some(0)) {
            Some(position) => Self { is_merged_in: false, ..all.remove(position) },
            None => {
                let stated = stated_version(root, jar, release);
                // The manifest of a merged jar can be that of any of its parts.
                let agrees = |named: &&str| {
                    !all.is_empty() || stated.as_ref().is_none_or(|stated| compare(named, stated).is_eq())
                };
                let pom_entry = in_maven("/pom.xml").next().filter(|_| all.is_empty()).map(String::from);
                Self { pom_entry, ..whole(name, in_name.filter(agrees).map(String::from).or(stated)) }
            }
        };
        all.insert(0, own);
        all
    }

    /// The POM that its jar holds for it.
    pub fn pom(&self) -> Option<&Pom> {
        let read = || {
            let bytes =
                self.root.read(self.pom_entry.as_ref()?).ok().filter(|bytes| bytes.len() <= LARGEST_POM)?;
            Pom::parse(&crate::text::decoded(&bytes))
        };
        self.pom.get_or_init(read).as_ref()
    }

    pub fn is_jar(&self) -> bool {
        self.root.source.as_jar().is_some()
    }

    /// The Scala that it is built for, or is a part of, such as `2.13`. Scala 3 runs on the library of 2.13.
    pub fn scala_version(&self) -> Option<&str> {
        let version = match self.name.rsplit_once('_') {
            Some((_, "3")) => return Some("2.13"),
            Some((_, suffix)) => suffix,
            None if self.name.starts_with("scala-") => self.version.as_deref()?,
            None => return None,
        };
        version.get(..4).filter(|start| start.starts_with("2.1"))
    }
}

impl std::fmt::Display for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.version {
            Some(version) => write!(f, "{} {version}", self.name),
            None => f.write_str(&self.fallback),
        }
    }
}

/// `guava-33.4.0-jre.jar` as `guava` and `33.4.0-jre`. In `log4j-1.2-api-2.24.3.jar`, the last number counts.
fn split_version(file: &str) -> (&str, Option<&str>) {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let starts = |&at: &usize| stem[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let is_after_word =
        |&at: &usize| stem[..at].rsplit('-').next().is_some_and(|word| word.starts_with(char::is_alphabetic));
    let dashes = || stem.match_indices('-').map(|(at, _)| at).filter(starts);
    let is_dotted = |&at: &usize| stem[at + 1..].split('-').next().is_some_and(|word| word.contains('.'));
    match dashes().filter(is_after_word).rfind(is_dotted).or_else(|| dashes().next()) {
        Some(at) => (&stem[..at], Some(&stem[at + 1..])),
        None => (stem, None),
    }
}

fn stated_version(root: &Root, jar: &Jar, release: Release) -> Option<String> {
    let stated =
        ["Implementation-Version", "Bundle-Version"].into_iter().filter_map(|name| jar.attribute(name));
    let mut words = stated.filter_map(|value| value.split_whitespace().next());
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(String::from).or_else(|| {
        let descriptor =
            Descriptor::read(&root.read("module-info.class").ok()?, release.max(Release(9)), None);
        Some(descriptor.ok()?.version?.to_string())
    })
}

/// Orders versions by their leading numbers, as far as both have them: 2.18 is the same as 2.18.2.
pub fn compare(one: &str, other: &str) -> Ordering {
    let numbers = |version| str::split(version, ['.', '-', '_']).map_while(|part| part.parse::<u64>().ok());
    let mut orders = numbers(one).zip(numbers(other)).map(|(one, other)| one.cmp(&other));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_has_a_name_and_a_version() {
        for (file, name, version) in [
            ("guava-33.4.0-jre.jar", "guava", Some("33.4.0-jre")),
            ("log4j-1.2-api-2.24.3.jar", "log4j-1.2-api", Some("2.24.3")),
            ("spark-core_2.13-4.0.1.jar", "spark-core_2.13", Some("4.0.1")),
            ("zstd-jni-1.5.6-9.jar", "zstd-jni", Some("1.5.6-9")),
            ("app-1.0-20240101.120000-3.jar", "app", Some("1.0-20240101.120000-3")),
            ("javax.inject-1.jar", "javax.inject", Some("1")),
            ("all.jar", "all", None),
        ] {
            assert_eq!(split_version(file), (name, version));
        }
    }

    #[test]
    fn versions_compare_by_number() {
        assert!(compare("2.9.10", "2.18.2").is_lt());
        assert!(compare("4.2.0.Final", "4.1.118.Final").is_gt());
        assert!(compare("2.18", "2.18.2").is_eq());
    }
}
