//! The paths that a jar adds to a class path: its `Class-Path`, or its `INDEX.LIST`.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::classfile::Throwable;
use crate::release::Release;
use crate::source::{Jar, Source};

const INDEX: &str = "META-INF/INDEX.LIST";
/// The schemes that the JDK has handlers for, `file` aside. The JVM skips them in a local jar.
const OTHER_SCHEMES: [&str; 7] = ["http", "https", "ftp", "jar", "jrt", "jmod", "mailto"];

/// A URL from a manifest.
pub(super) struct Link {
    pub url: String,
    /// Empty of meaning, and so missing, if the URL is not a local one.
    pub path: PathBuf,
    pub is_directory: bool,
}

/// What the jar adds, or the exception for which the JVM drops the jar itself.
pub(super) fn links(jar: &Jar, release: Release) -> Result<Vec<Link>, Throwable> {
    let base = Path::new(jar.location()).parent().unwrap_or(Path::new(""));
    if release.honours_jar_index() && jar.lists(INDEX) {
        let index = jar.read(INDEX).map_err(|error| Throwable::from_io(&error))?;
        let index = String::from_utf8_lossy(&index);
        return index.lines().filter(|line| line.ends_with(".jar")).map(|url| link(base, url)).collect();
    }
    if let Some(error) = jar.early_manifest_error(release) {
        return Err(error.throwable(release));
    }
    let is_one_line = jar.manifest().is_some_and(|manifest| !manifest.bytes().contains(&b'\n'));
    if is_one_line && !release.ends_manifest_lines_at_cr() {
        return Ok(Vec::new());
    }
    jar.searched_attribute("Class-Path", "")
        .unwrap_or_default()
        .split_ascii_whitespace()
        .map(|url| link(base, url))
        .collect()
}

fn link(base: &Path, url: &str) -> Result<Link, Throwable> {
    let reference = url.split('#').next().unwrap_or_default();
    let local = match reference.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        None => without_host(reference),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => without_host(rest),
        Some((scheme, _)) if OTHER_SCHEMES.contains(&&*scheme.to_ascii_lowercase()) => None,
        Some((scheme, _)) => {
            let message = format!("unknown protocol: {}", scheme.to_ascii_lowercase());
            return Err(Throwable::new("java.net.MalformedURLException", message));
        }
    };
    let Some(local) = local else {
        return Ok(Link { url: url.into(), path: url.into(), is_directory: false });
    };
    let decoded = percent_decode_str(local).decode_utf8_lossy();
    let decoded = if cfg!(windows) && decoded.get(2..3) == Some(":") { &decoded[1..] } else { &decoded };
    let is_directory = matches!(local.rsplit('/').next(), Some("" | "." | ".."));
    Ok(Link { url: url.into(), path: normalized(&base.join(decoded)), is_directory })
}

fn is_scheme(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

fn without_host(reference: &str) -> Option<&str> {
    let Some(rest) = reference.strip_prefix("//") else { return Some(reference) };
    let (host, path) = rest.split_at(rest.find('/')?);
    (host.is_empty() || host.eq_ignore_ascii_case("localhost")).then_some(path)
}

/// A URL's `..` is taken by its text, before any symbolic link is.
pub(super) fn normalized(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, component| {
        if component == Component::ParentDir {
            path.pop();
        } else {
            path.push(component);
        }
        path
    })
}
