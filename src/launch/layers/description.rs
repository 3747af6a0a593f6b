//! What a layer file says, as a value that can be changed at run time.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use serde::Deserialize;

use super::SPRING_BOOT;
use super::file::LayerFile;
use super::keys::{Definition, LayerKeys, LoaderKeys, Loaders, MainKeys, Tables};
use super::outline::Outline;
use crate::text::some_of;

/// The most layers, loaders and frameworks in one description. A chain of layers takes memory by its square.
pub const MAX_DEFINITIONS: usize = 4000;

const BUILT_IN_LOADERS: [&str; 5] = ["boot", "platform", "ext", "app", SPRING_BOOT];

/// The layers and loaders that an application would create. Every parent exists, and there is no cycle.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Tables")]
pub struct Description {
    /// Parents come before their children.
    pub(crate) entries: Vec<Entry>,
    pub(crate) main: Option<(MainKeys, Option<usize>)>,
    pub(crate) file: Option<LayerFile>,
    /// The names that were dropped at run time, which reading the file again does not bring back.
    pub(crate) dropped: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub definition: Definition,
    /// The file that it is written in; none if it was inserted.
    pub file: Option<Arc<str>>,
    /// What its paths are relative to.
    pub base: PathBuf,
    pub outline: Outline,
    /// Its one path is an archive of jars, as Layrry's plug-ins can be.
    pub is_archive: bool,
}

/// Why a layer file, or a change to a [`Description`], makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", place(file.as_deref(), *line))]
pub struct Mistake {
    /// The file, if it is in one.
    pub file: Option<Arc<str>>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
}

fn place(file: Option<&str>, line: Option<usize>) -> String {
    match (file, line) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    }
}

impl TryFrom<Tables> for Description {
    type Error = Mistake;

    fn try_from(mut tables: Tables) -> Result<Self, Mistake> {
        let mut description = Self { main: tables.main.take().map(|main| (main, None)), ..Self::default() };
        description.set(tables.entries(&Outline::default(), None)).map(|()| description)
    }
}

impl Tables {
    /// In the order of the file.
    pub(crate) fn entries(self, outline: &Outline, file: Option<&LayerFile>) -> Vec<Entry> {
        let loaders =
            self.loaders.into_iter().map(|(name, keys)| ("loaders", name, Definition::Loader(keys)));
        let layers = self.layers.into_iter().map(|(name, keys)| ("layers", name, Definition::Layer(keys)));
        let frameworks = self.osgi.into_iter().map(|(name, keys)| ("osgi", name, Definition::Osgi(keys)));
        let entry = |(table, name, definition): (&str, String, _)| Entry {
            outline: outline.at(table).at(&name).clone(),
            file: file.map(LayerFile::name),
            base: file.map(LayerFile::base).unwrap_or_default(),
            ..Entry::new(name, definition)
        };
        let mut entries: Vec<_> = loaders.chain(layers).chain(frameworks).map(entry).collect();
        entries.sort_by_key(|entry| entry.outline.line);
        entries
    }
}

impl Description {
    /// The name and definition of each layer, loader and framework, parents first.
    pub fn definitions(&self) -> impl ExactSizeIterator<Item = (&str, &Definition)> {
        self.entries.iter().map(|entry| (entry.name.as_str(), &entry.definition))
    }

    /// The layers and loaders as a layer file in `directory`. Frameworks are left out.
    pub fn to_toml(&self, directory: &Path) -> Result<String, toml::ser::Error> {
        let mut text = String::new();
        for Entry { name, definition, base, .. } in &self.entries {
            let place = |path: &PathBuf| relative_to(directory, &base.join(path));
            let (table, mut keys) = match definition.clone() {
                Definition::Layer(keys) => (
                    "layers",
                    toml::Table::try_from(LayerKeys { path: keys.path.iter().map(place).collect(), ..keys })?,
                ),
                Definition::Loader(keys) => {
                    let (path, webapp) =
                        (keys.path.iter().map(place).collect(), keys.webapp.as_ref().map(place));
                    ("loaders", toml::Table::try_from(LoaderKeys { path, webapp, ..keys })?)
                }
                Definition::Osgi(_) => continue,
            };
            let is_default = |value: &toml::Value| {
                value.as_bool() == Some(false)
                    || value.as_array().is_some_and(Vec::is_empty)
                    || value.as_table().is_some_and(toml::Table::is_empty)
            };
            keys.retain(|_, value| !is_default(value));
            text += &toml::to_string_pretty(&BTreeMap::from([(table, BTreeMap::from([(name, keys)]))]))?;
            text.push('\n');
        }
        Ok(text)
    }

    /// Defines or replaces one, whose paths are relative to the launch's working directory. Says
    /// whether it replaced another. After a mistake nothing has changed.
    pub fn insert(&mut self, name: &str, definition: Definition) -> Result<bool, Mistake> {
        let mut entries: Vec<_> = self.entries.iter().filter(|entry| entry.name != name).cloned().collect();
        let replaces = entries.len() < self.entries.len();
        entries.push(Entry::new(name.into(), definition));
        self.set(entries).map(|()| replaces)
    }

    /// Drops one, and says whether there was one. One that has children can't be dropped.
    pub fn remove(&mut self, name: &str) -> Result<bool, Mistake> {
        let children =
            self.entries.iter().filter(|entry| entry.parents().any(|parent| parent.owner() == Some(name)));
        let children = some_of(children.map(|child| &child.name), 5);
        if !children.is_empty() {
            return Err(Mistake {
                file: None,
                line: None,
                message: format!("{name} is the parent of {children}"),
            });
        }
        let removed =
            self.entries.iter().position(|entry| entry.name == name).map(|at| self.entries.remove(at));
        self.dropped.extend(self.file.iter().filter(|_| removed.is_some()).map(|_| name.to_owned()));
        self.dropped.sort_unstable();
        self.dropped.dedup();
        Ok(removed.is_some())
    }

    /// Checks the entries, and takes them with each after its parents.
    pub(crate) fn set(&mut self, entries: Vec<Entry>) -> Result<(), Mistake> {
        if let Some(entry) = entries.get(MAX_DEFINITIONS) {
            return Err(entry.mistake(
                &entry.outline,
                format!("more than bootlayer's limit of {MAX_DEFINITIONS} layers and loaders"),
            ));
        }
        let mut by_name = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            entry.check_keys()?;
            if by_name.insert(entry.name.as_str(), index).is_some() {
                return Err(entry.mistake(&entry.outline, format!("the name {} is taken", entry.name)));
            }
        }
        let parents_of = |entry: &Entry| {
            let found = entry.parents().map(|parent| {
                parent.find(&entries, &by_name).map_err(|message| entry.mistake(parent.outline, message))
            });
            found.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()
        };
        let parents = entries.iter().map(parents_of).collect::<Result<Vec<_>, _>>()?;
        let order = parents_first(&parents).map_err(|cycle| {
            let (first, names) =
                (&entries[cycle[0]], cycle.iter().map(|&index| entries[index].name.as_str()));
            let next = first.parents().find(|parent| parent.owner() == Some(&entries[cycle[1]].name));
            let message = format!("the parents form a cycle: {}", names.collect::<Vec<_>>().join(" -> "));
            first.mistake(next.map_or(&first.outline, |parent| parent.outline), message)
        })?;
        drop(by_name);
        let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
        self.entries = order.into_iter().filter_map(|index| entries[index].take()).collect();
        Ok(())
    }
}

/// The way from a directory to a path, unless they share no more than the first two names.
fn relative_to(directory: &Path, path: &Path) -> PathBuf {
    let shared =
        directory.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    let upwards = directory.components().skip(shared).map(|_| Component::ParentDir);
    if shared < 3 && !path.starts_with(directory) {
        path.into()
    } else {
        upwards.chain(path.components().skip(shared)).collect()
    }
}

/// The indices in their own order, but each after its parents; or a cycle, which ends where it starts.
fn parents_first(parents: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; parents.len()]);
    for start in 0..parents.len() {
        let mut trail = Vec::from_iter((!is_placed[start]).then_some(start));
        while let Some(&at) = trail.last() {
            let Some(&parent) = parents[at].iter().find(|&&parent| !is_placed[parent]) else {
                is_placed[at] = true;
                order.extend(trail.pop());
                continue;
            };
            let repeated = trail.iter().position(|&earlier| earlier == parent);
            trail.push(parent);
            if let Some(first) = repeated {
                return Err(trail.split_off(first));
            }
        }
    }
    Ok(order)
}

/// A layer or a loader that an entry names as its parent.
struct Parent<'a> {
    name: &'a str,
    is_layer: bool,
    outline: &'a Outline,
}

impl Parent<'_> {
    /// The name of the entry that would make it, unless it is built in.
    fn owner(&self) -> Option<&str> {
        if self.is_layer {
            return Some(self.name).filter(|name| *name != "boot");
        }
        let owner = self.name.split('/').next().filter(|_| !BUILT_IN_LOADERS.contains(&self.name))?;
        Some(owner.strip_prefix("layers.").filter(|name| BUILT_IN_LOADERS.contains(name)).unwrap_or(owner))
    }

    fn find(&self, entries: &[Entry], by_name: &HashMap<&str, usize>) -> Result<Option<usize>, String> {
        let (name, Some(owner)) = (self.name, self.owner()) else { return Ok(None) };
        let Some(&index) = by_name.get(owner) else {
            let near =
                entries.iter().find(|entry| strsim::damerau_levenshtein(&entry.name, name) <= name.len() / 3);
            let hint = near.map(|entry| format!("; did you mean {}?", entry.name)).unwrap_or_default();
            return Err(format!(
                "unknown parent: no {} is named {name}{hint}",
                if self.is_layer { "layer" } else { "loader" }
            ));
        };
        let has_many = match &entries[index].definition {
            Definition::Layer(_) if self.is_layer => return Ok(Some(index)),
            _ if self.is_layer => {
                return Err(format!("{name} is not a layer; a loader goes under parent-loader"));
            }
            Definition::Layer(keys) => keys.loaders == Loaders::Many,
            Definition::Loader(_) => false,
            Definition::Osgi(_) => true,
        };
        match (has_many, name.contains('/')) {
            (true, false) => Err(format!("{name} has many loaders; name one, as {name}/NAME")),
            (false, true) => Err(format!("{owner} has one loader, whose name is {owner}")),
            _ => Ok(Some(index)),
        }
    }
}

impl Entry {
    pub fn new(name: String, definition: Definition) -> Self {
        Self {
            name,
            definition,
            file: None,
            base: PathBuf::new(),
            outline: Outline::default(),
            is_archive: false,
        }
    }

    /// Layrry's users like to call a layer `app`, which as a loader's name is taken.
    pub fn loader_name(&self) -> String {
        if BUILT_IN_LOADERS.contains(&&*self.name) {
            format!("layers.{}", self.name)
        } else {
            self.name.clone()
        }
    }

    /// A parent layer that the file has further down.
    pub fn later_parent<'e>(&self, all: &'e [Self]) -> Option<&'e Self> {
        let mut parents = self
            .parents()
            .filter(|parent| parent.is_layer)
            .filter_map(|parent| all.iter().find(|one| one.name == parent.name));
        parents.find(|parent| self.outline.line.is_some() && parent.outline.line > self.outline.line)
    }

    pub fn mistake(&self, at: &Outline, message: impl Into<String>) -> Mistake {
        Mistake { file: self.file.clone(), line: at.line, message: message.into() }
    }

    fn parents(&self) -> impl Iterator<Item = Parent<'_>> {
        let (layers, key, loader): (&[String], _, _) = match &self.definition {
            Definition::Layer(keys) => (&keys.parents, "parent-loader", &keys.parent_loader),
            Definition::Loader(keys) => (&[], "parent", &keys.parent),
            Definition::Osgi(keys) => (&[], "parent", &keys.parent),
        };
        let layers = layers.iter().enumerate();
        let layers = layers.map(|(index, name)| Parent {
            name,
            is_layer: true,
            outline: self.outline.at("parents").at(index),
        });
        layers.chain(loader.iter().map(move |name| Parent {
            name,
            is_layer: false,
            outline: self.outline.at(key),
        }))
    }

    fn check_keys(&self) -> Result<(), Mistake> {
        let name = self.name.as_str();
        let is_layer = matches!(self.definition, Definition::Layer(_));
        let (key, problem) = match &self.definition {
            _ if name.is_empty() || name.contains('/') => ("", "a name can't be empty or hold a slash"),
            _ if name == "boot" || (!is_layer && BUILT_IN_LOADERS.contains(&name)) => {
                ("", "that name is built in")
            }
            Definition::Layer(keys) if keys.directory.is_some() => {
                ("directory", "directory works only in a file")
            }
            Definition::Layer(keys) if keys.modules.len() > keys.path.len() => {
                ("modules", "modules works only in a file")
            }
            Definition::Loader(keys) => match (&keys.webapp, keys.order, keys.delegate) {
                (Some(_), ..) if !keys.path.is_empty() => ("path", "a loader takes path or webapp, not both"),
                (Some(_), Some(_), _) => ("order", "a webapp takes delegate in place of order"),
                (Some(_), ..) if !keys.imports.is_empty() || !keys.fallbacks.is_empty() => {
                    ("webapp", "a webapp takes no imports and no fallbacks")
                }
                (None, _, Some(_)) => ("delegate", "delegate is for a webapp; other loaders take order"),
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        Err(self.mistake(self.outline.at(key), format!("{name}: {problem}")))
    }
}
