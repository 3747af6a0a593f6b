//! Edits that several checks propose.

use std::path::{Component, Path, PathBuf};

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::source::PathKind;
use hashbrown::HashMap;

use super::Context;
use crate::finding::{Edit, Finding};
use crate::launch::OptionKind;
use crate::text::nearest;

impl Context<'_, '_> {
    /// Adds a path to the end of a module's patch, which may be the first.
    pub(super) fn patching(&self, module: &str, path: &str) -> Edit {
        let prefix = format!("{module}=");
        let mut options = self.launch.options(OptionKind::PatchModule);
        match options.find_map(|(origin, setting)| Some((origin, setting.value.strip_prefix(&prefix)?))) {
            Some((origin, paths)) => {
                let last = paths.rsplit(PATH_SEPARATOR).next().unwrap_or_default();
                Edit::ReplaceItem(origin, last.into(), vec![last.into(), path.into()])
            }
            None => Edit::Add(vec!["--patch-module".into(), format!("{prefix}{path}")]),
        }
    }

    /// Takes one module off the module path. Its directory is spelt out as its modules first.
    pub(super) fn without_module(&self, path: &Path) -> Vec<Edit> {
        let (boot, wanted) = (&self.simulation.boot, self.files.absolute(path));
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let edits = boot.module_path.iter().chain(&boot.upgrade_path).find_map(|element| {
            let candidate =
                element.candidates.iter().find(|candidate| self.files.absolute(&candidate.path) == wanted)?;
            let mut all: Vec<String> =
                element.candidates.iter().map(|candidate| text(&candidate.path)).collect();
            all.sort_unstable();
            let origin = element.path.origin;
            Some(vec![
                Edit::ReplaceItem(origin, text(&element.path.value), all),
                Edit::ReplaceItem(origin, text(&candidate.path), Vec::new()),
            ])
        });
        edits.unwrap_or_default()
    }

    /// Whether this option, and not a layer file or a manifest, has the given meaning.
    pub(super) fn means(&self, origin: Origin, meaning: OptionKind) -> bool {
        self.launch.setting(origin).is_some_and(|setting| setting.meaning == meaning)
    }

    /// The existing path that differs from a missing one by a slip in one of its names.
    pub(super) fn near_path(&self, missing: &Path) -> Option<String> {
        let mut path = PathBuf::new();
        let mut slips = 0;
        for component in missing.components() {
            let exact = path.join(component);
            path = match component {
                Component::Normal(name) if name != "*" && self.files.kind(&exact) == PathKind::Missing => {
                    slips += 1;
                    path.join(self.near_file(&path, name.to_str()?)?)
                }
                _ => exact,
            };
        }
        (slips == 1).then(|| path.to_string_lossy().into_owned())
    }
}

/// Comparing a name with all of a directory's takes long, so only this many names are.
const MOST_COMPARED: usize = 20;

/// The directories in which something missing was looked for, each listed once.
#[derive(Default)]
pub(super) struct Siblings {
    by_directory: HashMap<PathBuf, Listing>,
    compared: usize,
}

#[derive(Default)]
struct Listing {
    names: Vec<String>,
    /// The jars, by their names without a version.
    versions: HashMap<String, Vec<String>>,
}

fn artifact(name: &str) -> Option<String> {
    name.ends_with(".jar").then(|| bootlayer_modules::descriptor::automatic_name(name).0)
}

impl Context<'_, '_> {
    /// The one other version of a jar, or else the nearest name.
    fn near_file(&self, directory: &Path, name: &str) -> Option<String> {
        let Siblings { by_directory, compared } = &mut *self.siblings.lock().ok()?;
        let listing = by_directory.entry(directory.into()).or_insert_with(|| {
            let mut listing =
                Listing { names: self.files.list(directory).unwrap_or_default(), ..Listing::default() };
            for (artifact, name) in listing.names.iter().filter_map(|name| Some((artifact(name)?, name))) {
                listing.versions.entry(artifact).or_default().push(name.clone());
            }
            listing
        });
        match artifact(name).and_then(|artifact| listing.versions.get(&artifact)) {
            Some(versions) => (versions.len() == 1).then(|| versions[0].clone()),
            None if *compared < MOST_COMPARED => {
                *compared += 1;
                nearest(name, listing.names.iter().map(String::as_str)).map(String::from)
            }
            None => None,
        }
    }
}

impl Finding {
    /// Makes putting these arguments in the place of the finding's option the fix.
    pub(super) fn fix_by_replacing(self, arguments: Vec<String>) -> Self {
        let shown: Vec<String> = arguments.iter().map(|argument| show(argument)).collect();
        let fix =
            if arguments.is_empty() { "remove it".into() } else { format!("write {}", shown.join(" ")) };
        let origin = self.origin;
        self.fix(fix).edit(Edit::Replace(origin, arguments))
    }

    /// Makes putting `new` in the place of one item of the finding's option the fix.
    pub(super) fn fix_by_writing(self, old: &str, new: &str) -> Self {
        let origin = self.origin;
        self.fix(format!("write {new}")).edit(Edit::ReplaceItem(origin, old.into(), vec![new.into()]))
    }
}

/// A word that is no option is the value of one that bears on loading.
fn show(argument: &str) -> String {
    if argument.starts_with('-') { crate::launch::redacted(argument) } else { argument.into() }
}
