//! Today's files for those of a recorded run. Where a loader had all the jars of a directory, it is taken to list it.

use std::path::Path;

use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::source::{Files, PathKind};
use hashbrown::HashSet;

use super::{APP, Recording};
use crate::known::LoaderKind;
use crate::launch::is_jar_name;
use crate::text::file_name;

/// How a path came about.
#[derive(Clone, Copy, PartialEq)]
pub enum PathIs {
    /// As the loader gives it.
    Whole,
    /// Only the files from which it defined classes.
    Partial,
}

fn exists(files: &Files, path: &str) -> bool {
    files.kind(path.split("!/").next().unwrap_or(path)) != PathKind::Missing
}

fn directory_of(path: &str) -> &Path {
    Path::new(path).parent().unwrap_or(Path::new(""))
}

impl Recording {
    /// The files from which a loader defined classes, in the order of their first use.
    pub(crate) fn sources_of(&self, loader: usize) -> Vec<String> {
        let mut seen = HashSet::new();
        let own = self.classes.iter().filter(|&&(id, source, _)| id == loader && seen.insert(source));
        own.map(|&(_, source, _)| self.sources[source].clone()).collect()
    }

    pub(super) fn class_path(&self, files: &Files) -> Vec<String> {
        let recorded = &self.loaders[APP].path;
        if !self.wildcard {
            return recorded.clone();
        }
        // What was named, and is gone, stays for `check` to report.
        let named = recorded.iter().filter(|path| {
            !exists(files, path) && !self.is_listed(directory_of(path), recorded, PathIs::Whole)
        });
        [self.today(files, recorded, PathIs::Whole, &HashSet::new()), named.cloned().collect()].concat()
    }

    /// What Spring Boot's loader had besides its archive, as `loader.path` would give it.
    pub(super) fn loader_path(&self) -> Option<String> {
        let loader = self.loaders.iter().find(|loader| loader.kind() == Some(LoaderKind::SpringBoot))?;
        let is_outside = |path: &&String| !path.contains("!/") && !path.contains("-INF/");
        let outside = Vec::from_iter(loader.path.iter().filter(is_outside));
        let is_in_another = |path: &str| outside.iter().any(|other| directory_of(path) == Path::new(other));
        let items =
            Vec::from_iter(outside.iter().filter(|path| !is_in_another(path)).map(|path| path.as_str()));
        (!items.is_empty()).then(|| items.join(","))
    }

    /// Whether a path has all the jars that a directory had. One that is only partly known need have just half.
    fn is_listed(&self, directory: &Path, path: &[String], extent: PathIs) -> bool {
        let Some(jars) = self.directories.get(directory) else { return false };
        let had = path
            .iter()
            .filter(|one| directory_of(one) == directory && jars.contains_key(file_name(one)))
            .count();
        // A repository has a directory for each version of each jar.
        let is_in_repository = directory
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_digit()) || name.len() > 30);
        match extent {
            PathIs::Whole => had == jars.len() && !is_in_repository,
            PathIs::Partial => had >= 2 && 2 * had >= jars.len(),
        }
    }

    /// The jars of a directory that are not among those it had.
    fn new_jars(&self, files: &Files, directory: &Path) -> Vec<String> {
        let mut names = files.list(directory).unwrap_or_default();
        names.retain(|name| {
            is_jar_name(name) && self.directories.get(directory).is_some_and(|jars| !jars.contains_key(name))
        });
        names.sort_unstable();
        names.iter().map(|name| directory.join(name).to_string_lossy().into_owned()).collect()
    }

    /// The path as it would be now. `shared` are the directories whose jars are dealt out among several loaders.
    pub(super) fn today(
        &self,
        files: &Files,
        recorded: &[String],
        extent: PathIs,
        shared: &HashSet<&Path>,
    ) -> Vec<String> {
        let directories: HashSet<&Path> = recorded.iter().map(|path| directory_of(path)).collect();
        let is_own = |directory: &&Path| {
            (extent == PathIs::Whole || !shared.contains(directory))
                && self.is_listed(directory, recorded, extent)
        };
        let listed: HashSet<&Path> = directories.into_iter().filter(is_own).collect();
        let (mut path, library) = (Vec::new(), |path: &str| automatic_name(file_name(path)).0);
        for (position, old) in recorded.iter().enumerate() {
            let directory = directory_of(old);
            if exists(files, old) {
                path.push(old.clone());
            } else if listed.contains(directory) || shared.contains(directory) {
                path.extend(
                    self.new_jars(files, directory).into_iter().find(|new| library(new) == library(old)),
                );
            }
            if listed.contains(directory)
                && recorded[position + 1..].iter().all(|later| directory_of(later) != directory)
            {
                let unused = self.directories[directory]
                    .keys()
                    .map(|name| directory.join(name).to_string_lossy().into_owned());
                let more = unused
                    .filter(|jar| extent == PathIs::Partial && exists(files, jar))
                    .chain(self.new_jars(files, directory));
                let more = Vec::from_iter(more.filter(|jar| !path.contains(jar) && !recorded.contains(jar)));
                path.extend(more);
            }
        }
        path
    }

    /// Whether a jar is new, or has another size than in the run.
    pub(crate) fn has_changed(&self, location: &str) -> bool {
        let jar = location.split("!/").next().unwrap_or(location);
        let size = || std::fs::metadata(jar).ok().map(|found| found.len());
        jar.ends_with(".jar")
            && self
                .directories
                .get(directory_of(jar))
                .is_some_and(|jars| jars.get(file_name(jar)).copied() != size())
    }

    /// Whether a file went with a directory that the run made for itself.
    pub(crate) fn was_temporary(&self, files: &Files, path: &str) -> bool {
        let directory = directory_of(path);
        self.made.contains(path)
            && !exists(files, path)
            && (!path.ends_with(".jar") || files.kind(directory) == PathKind::Missing)
            || directory.starts_with(&self.temporary)
                && (!directory.starts_with(files.cwd()) || self.temporary.starts_with(files.cwd()))
                && !path.contains("!/")
                && (directory == self.temporary || files.kind(directory) == PathKind::Missing)
    }
}
