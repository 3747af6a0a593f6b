//! The descriptor that the JVM derives for a plain jar on a module path.

use super::scan::{is_top_level_class, top_level_class};
use super::{Descriptor, ModuleKind, Name, Provides, Requires, Throwable, invalid, names, scan_packages};
use crate::hash_order::{DEFAULT_BUCKETS, bucket};
use crate::release::Release;

const SERVICES: &str = "META-INF/services/";

/// What a module is derived from.
pub struct PlainJar<'a> {
    /// The jar's name, without a directory.
    pub file_name: &'a str,
    /// The manifest's `Automatic-Module-Name`.
    pub automatic_module_name: Option<&'a str>,
    /// The manifest's `Main-Class`.
    pub main_class: Option<&'a str>,
    /// The file entries as the release sees them, with a multi-release jar's versions applied.
    pub entries: &'a [&'a str],
    /// Gives the bytes of an entry. Only service files are asked for.
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// Why a jar can't be an automatic module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Underivable {
    /// What is at fault.
    pub obstacle: Obstacle,
    /// What the JVM gives under "Unable to derive module descriptor for" the jar.
    pub cause: Throwable,
}

/// The part of a jar that keeps it from being an automatic module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Its file's name gives no legal module name.
    FileName,
    /// `Automatic-Module-Name` is no legal module name.
    StatedName,
    /// It has a class in the unnamed package.
    TopLevelClass,
    /// A file under `META-INF/services` is wrong.
    ServiceFile,
    /// An old release trips over the name of an entry.
    EntryName,
}

impl Obstacle {
    pub(crate) fn throws(self, cause: Throwable) -> Underivable {
        Underivable { obstacle: self, cause }
    }
}

/// Derives an automatic module as `ModuleFinder` does.
pub fn derive_automatic(jar: &PlainJar<'_>, release: Release) -> Result<Descriptor, Underivable> {
    let (derived, version) = name_and_version(jar.file_name, release);
    let name = jar.automatic_module_name.unwrap_or(&derived);
    names::check("module name", name).map_err(|message| match jar.automatic_module_name {
        Some(_) => Obstacle::StatedName.throws(Throwable::new(
            "java.lang.module.FindException",
            format!("Automatic-Module-Name: {message}"),
        )),
        None => Obstacle::FileName.throws(illegal_argument(message)),
    })?;
    let java_base = Requires { name: "java.base".into(), mandated: true, ..Requires::default() };
    let mut descriptor = Descriptor {
        name: name.into(),
        version: version.map(Name::from),
        kind: ModuleKind::Automatic,
        requires: if name == "java.base" { Vec::new() } else { vec![java_base] },
        packages: packages(jar).map_err(|cause| Obstacle::TopLevelClass.throws(cause))?,
        ..Descriptor::default()
    };
    descriptor.provides =
        provides(jar, &descriptor, release).map_err(|cause| Obstacle::ServiceFile.throws(cause))?;
    let main_class = jar.main_class.map(|class| class.replace('/', "."));
    descriptor.main_class = main_class
        .filter(|class| names::is_qualified_name(class) && descriptor.contains(names::package_of(class)))
        .map(Name::from);
    Ok(descriptor)
}

fn illegal_argument(message: String) -> Throwable {
    Throwable::new("java.lang.IllegalArgumentException", message)
}

fn packages(jar: &PlainJar<'_>) -> Result<Vec<Name>, Throwable> {
    let classes =
        jar.entries.iter().copied().filter(|name| name.ends_with(".class") && !name.starts_with(SERVICES));
    scan_packages(classes.clone()).map_err(|error| {
        let count = classes.clone().count();
        let first = classes
            .filter(|name| is_top_level_class(name))
            .min_by_key(|name| bucket(name, count, DEFAULT_BUCKETS));
        first.map_or(error, top_level_class)
    })
}

fn provides(jar: &PlainJar<'_>, module: &Descriptor, release: Release) -> Result<Vec<Provides>, Throwable> {
    let files = jar.entries.iter().filter_map(|entry| entry.strip_prefix(SERVICES));
    let mut services: Vec<&str> = files.filter(|service| names::is_qualified_name(service)).collect();
    let count = services.len();
    services.sort_by_cached_key(|&service| (bucket(service, count, DEFAULT_BUCKETS), service));
    services.dedup();
    let mut provides = Vec::new();
    for service in services {
        let providers = service_file_lines(&(jar.read)(&format!("{SERVICES}{service}")).unwrap_or_default());
        if let Some(absent) = providers.iter().find(|class| !module.contains(names::package_of(class))) {
            return Err(invalid(if release.names_jar_of_missing_provider() {
                format!("Provider class {absent} not in JAR file {}", jar.file_name)
            } else {
                format!("Provider class {absent} not in module")
            }));
        }
        if providers.is_empty() {
            continue;
        }
        names::check_class("service type name", service).map_err(illegal_argument)?;
        for provider in &providers {
            names::check_class("service provider name", provider).map_err(illegal_argument)?;
        }
        provides.push(Provides {
            service: service.into(),
            providers: providers.into_iter().map(Name::from).collect(),
        });
    }
    provides.sort_by(|a, b| a.service.cmp(&b.service));
    Ok(provides)
}

/// The module name, which may be illegal, and the version that a jar's file name stands for in the
/// newest release. Older ones drop a few more versions, such as `1-+b`.
pub fn automatic_name(file_name: &str) -> (String, Option<String>) {
    name_and_version(file_name, Release(u16::MAX))
}

fn name_and_version(file_name: &str, release: Release) -> (String, Option<String>) {
    let stem = file_name.strip_suffix(".jar").unwrap_or(file_name);
    let starts_version = |tail: &str| {
        let after = tail.trim_start_matches(|c: char| c.is_ascii_digit());
        after.len() < tail.len() && (after.is_empty() || after.starts_with('.'))
    };
    let hyphen = stem.match_indices('-').map(|(at, _)| at).find(|at| starts_version(&stem[at + 1..]));
    let (head, version) = hyphen.map_or((stem, None), |at| (&stem[..at], Some(&stem[at + 1..])));
    let words: Vec<_> =
        head.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (words.join("."), version.filter(|version| is_version(version, release)).map(str::to_owned))
}

/// Whether `ModuleDescriptor.Version` parses a text that starts with a digit: neither the
/// pre-release nor the build may be announced and then missing.
fn is_version(text: &str, release: Release) -> bool {
    let Some((_, mut rest)) = text.split_once(['-', '+']) else { return true };
    if release.allows_adjacent_version_separators() {
        return rest.split_once('+').map_or(!rest.is_empty(), |(_, build)| !build.is_empty());
    }
    while let Some(first) = rest.chars().next() {
        // A token is a number, or any one character and the text up to a digit or separator.
        let in_token =
            |c: char| c.is_ascii_digit() == first.is_ascii_digit() && !matches!(c, '.' | '-' | '+');
        rest = rest[first.len_utf8()..].trim_start_matches(in_token);
        rest = match rest.as_bytes() {
            [] => return first != '+',
            [b'+', build @ ..] => return !build.is_empty(),
            [b'.' | b'-'] => return true,
            [b'.' | b'-', ..] => &rest[1..],
            _ => rest,
        };
    }
    false
}

/// The provider names in a service file, without comments and blank lines.
pub fn service_file_lines(bytes: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.split(['\n', '\r']).map(|line| line.split_once('#').map_or(line, |(name, _)| name));
    lines
        .map(|line| line.trim_matches(|c| c <= ' '))
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}
