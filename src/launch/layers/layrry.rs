//! Layrry's ways to name modules: Maven coordinates, and directories of plug-ins. Nothing is downloaded.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Files, Jar, MAX_ENTRY_SIZE, PathKind};

use super::description::{Entry, Mistake};
use super::keys::{Definition, LayerKeys, Layout, Repository, ResolveKeys};
use super::outline::Outline;

const PLUGIN_ENDINGS: [&str; 4] = [".jar", ".zip", ".tar", ".tar.gz"];

/// The file's repositories in its order, and then Maven's own, where Layrry leaves what it downloads.
pub(crate) fn repositories(keys: ResolveKeys, outline: &Outline, base: &Path) -> Vec<Repository> {
    let mut named: Vec<_> = keys.local_repositories.into_iter().collect();
    named.sort_by_key(|(name, _)| outline.at("resolve").at("localRepositories").at(name).line);
    let named = named.into_iter().map(|(_, one)| Repository { path: base.join(one.path), ..one });
    let home = std::env::home_dir().filter(|_| keys.remote != Some(false));
    named
        .chain(home.map(|home| Repository { layout: Layout::Default, path: home.join(".m2/repository") }))
        .collect()
}

/// The entry in bootlayer's own keys, or one entry for each plug-in.
pub(crate) fn expand(
    mut entry: Entry,
    repositories: &[Repository],
    files: &Files,
) -> Result<Vec<Entry>, Mistake> {
    let Definition::Layer(mut keys) = entry.definition.clone() else { return Ok(vec![entry]) };
    let ways = [!keys.path.is_empty(), !keys.modules.is_empty(), keys.directory.is_some()];
    if ways.iter().filter(|&&is_given| is_given).count() > 1 {
        return Err(entry.mistake(
            &entry.outline,
            format!("{}: a layer takes one of path, modules and directory", entry.name),
        ));
    }
    if let Some(directory) = keys.directory.take() {
        return plugins(&entry, &keys, &directory, files);
    }
    for (index, coordinates) in keys.modules.iter().enumerate() {
        let malformed = || {
            let message = format!("{coordinates} is not GROUP:ARTIFACT[:PACKAGING[:CLASSIFIER]]:VERSION");
            entry.mistake(entry.outline.at("modules").at(index), message)
        };
        let places =
            repositories.iter().map(|repository| repository.place(coordinates).ok_or_else(malformed));
        let places = places.collect::<Result<Vec<_>, _>>()?;
        let found = places.iter().find(|place| files.kind(place) == PathKind::File).or(places.first());
        keys.path.push(found.cloned().unwrap_or_else(|| coordinates.into()));
    }
    if !keys.modules.is_empty() {
        entry.outline.children.insert("path".into(), entry.outline.at("modules").clone());
        entry.base = PathBuf::new();
    }
    Ok(vec![Entry { definition: Definition::Layer(keys), ..entry }])
}

impl Repository {
    fn place(&self, coordinates: &str) -> Option<PathBuf> {
        let (group, artifact, packaging, classifier, version) =
            match *coordinates.split(':').collect::<Vec<_>>() {
                [group, artifact, version] => (group, artifact, "", "", version),
                [group, artifact, packaging, version] => (group, artifact, packaging, "", version),
                [group, artifact, packaging, classifier, version] => {
                    (group, artifact, packaging, classifier, version)
                }
                _ => return None,
            };
        let dash = if classifier.is_empty() { "" } else { "-" };
        let ending = if matches!(packaging, "" | "bundle" | "test-jar") { "jar" } else { packaging };
        let directory = match self.layout {
            Layout::Flat => self.path.clone(),
            Layout::Default => self.path.join(group.replace('.', "/")).join(artifact).join(version),
        };
        Some(directory.join(format!("{artifact}-{version}{dash}{classifier}.{ending}")))
    }
}

/// Layrry names each layer `DIRECTORY-ARTIFACT-VERSION`.
fn plugins(entry: &Entry, keys: &LayerKeys, directory: &Path, files: &Files) -> Result<Vec<Entry>, Mistake> {
    let (at, path) = (entry.outline.at("directory"), entry.base.join(directory));
    let mut names =
        files.list(&path).map_err(|error| entry.mistake(at, format!("{}: {error}", path.display())))?;
    names.sort_unstable();
    let mut outline = entry.outline.clone();
    outline.children.insert("path".into(), at.clone());
    let prefix = files.absolute(&path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let plugin = |name: &String| {
        Some(Entry {
            name: format!("{prefix}-{}", plugin_stem(name)?),
            definition: Definition::Layer(LayerKeys { path: vec![directory.join(name)], ..keys.clone() }),
            outline: outline.clone(),
            is_archive: !name.ends_with(".jar"),
            ..entry.clone()
        })
    };
    Ok(names.iter().filter_map(plugin).collect())
}

/// `ARTIFACT-VERSION`, if that is what the file's name is.
fn plugin_stem(name: &str) -> Option<&str> {
    let stem = PLUGIN_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending))?;
    let is_version = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.".contains(c))
    };
    stem.match_indices('-').any(|(at, _)| is_version(&stem[at + 1..])).then_some(stem)
}

/// The jars at the top of a plug-in's archive, or in a folder named as the archive is.
pub(crate) fn jars_in(files: &Files, archive: &Path, release: Release) -> Result<Vec<Arc<Jar>>, Throwable> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy();
    let folder = format!("{}/", plugin_stem(&name).unwrap_or_default());
    let is_module = |entry: &str| {
        let entry = entry.trim_start_matches("./");
        entry.ends_with(".jar") && !entry.strip_prefix(&folder).unwrap_or(entry).contains('/')
    };
    if name.ends_with(".zip") {
        let zip = files.jar(archive, release)?;
        return zip
            .names()
            .filter(|entry| is_module(entry))
            .map(|entry| zip.nested(entry).map(Arc::new))
            .collect();
    }
    let read = || -> io::Result<Vec<(String, Vec<u8>)>> {
        let bytes = io::Cursor::new(files.read(archive, MAX_ENTRY_SIZE)?);
        let stream: Box<dyn Read> = if name.ends_with(".gz") {
            Box::new(flate2::read::GzDecoder::new(bytes))
        } else {
            Box::new(bytes)
        };
        let mut jars = Vec::new();
        for entry in tar::Archive::new(stream.take(MAX_ENTRY_SIZE)).entries()? {
            let (mut entry, mut content) = (entry?, Vec::new());
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if is_module(&path) && entry.header().entry_type().is_file() {
                entry.read_to_end(&mut content)?;
                jars.push((path, content));
            }
        }
        Ok(jars)
    };
    let open = |(path, bytes)| {
        Jar::from_bytes(format!("{}!/{path}", files.absolute(archive).display()), bytes).map(Arc::new)
    };
    read().map_err(|error| Throwable::from_io(&error))?.into_iter().map(open).collect()
}
