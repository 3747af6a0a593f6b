//! The loaders and layers of a recording, as a layer file would describe them.
//!
//! A plain `URLClassLoader` says all there is to know. For any other, the path comes from the files that it used and
//! the order from which copies won. Packages that this does not account for become its imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::loader::{ClassPath, QueryKind};
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Files, PathKind, class_entry};
use hashbrown::{HashMap, HashSet};

use super::paths::PathIs;
use super::{APP, RecordedLayer, Recording};
use crate::known::LoaderKind;
use crate::launch::is_jar_name;
use crate::launch::layers::{Definition, Entry, LayerKeys, LoaderKeys, Loaders, OrderKey, SPRING_BOOT};
use crate::text::{file_name, simple_name};

/// The loader for the bundles that lay beside those of the run, and from which it loaded no class.
const OTHER_BUNDLES: &str = "other-bundles";
const LONGEST_NAME: usize = 60;

struct Describer<'r> {
    recording: &'r Recording,
    files: &'r Arc<Files>,
    release: Release,
    /// The source and the name of each class, by loader.
    defined: Vec<Vec<(&'r str, &'r str)>>,
    /// Each loader's path as it is today, and the same opened.
    paths: Vec<(Vec<String>, ClassPath)>,
}

impl RecordedLayer {
    /// The JDK makes layers of its own, in its own loaders.
    fn is_the_applications(&self) -> bool {
        self.modules.iter().all(|module| module.loader > APP)
            && self.modules.iter().any(|module| module.path.is_some())
    }

    fn has_many_loaders(&self) -> bool {
        self.modules.iter().any(|module| module.loader != self.modules[0].loader)
    }
}

impl Recording {
    pub(super) fn give_names(&mut self, is_jdk_8: bool) {
        let mut taken: HashSet<String> =
            ["boot", "platform", "ext", "app", SPRING_BOOT, OTHER_BUNDLES].map(String::from).into();
        let mut unique = |name: &str| {
            let numbered =
                (1..).map(|number| if number == 1 { name.into() } else { format!("{name}-{number}") });
            numbered.into_iter().find(|name| taken.insert(name.clone())).unwrap_or_default()
        };
        let mut names = vec![String::new(); self.loaders.len()];
        names[..=APP]
            .clone_from_slice(&["boot", if is_jdk_8 { "ext" } else { "platform" }, "app"].map(String::from));
        self.layer_names = vec!["boot".into()];
        for layer in &self.layers {
            let name = if layer.is_the_applications() { unique("layer") } else { "boot".into() };
            for module in layer.modules.iter().filter(|_| layer.is_the_applications()) {
                names[module.loader] =
                    if layer.has_many_loaders() { format!("{name}/{}", module.name) } else { name.clone() };
            }
            self.layer_names.push(name);
        }
        let spring_boot = self
            .loaders
            .iter()
            .position(|loader| loader.kind() == Some(LoaderKind::SpringBoot) && loader.parent == APP);
        for (id, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
            *name = if Some(id) == spring_boot { SPRING_BOOT.into() } else { unique(&self.name_for(id)) };
        }
        self.loader_names = names;
    }

    /// Its own name, else that of its web application or of its first file, else that of its class.
    fn name_for(&self, id: usize) -> String {
        let loader = &self.loaders[id];
        let first = self
            .webapp(id)
            .or_else(|| loader.path.first().cloned())
            .or_else(|| self.sources_of(id).into_iter().next());
        let of_file = first.map(|path| {
            let path = path.trim_end_matches("/classes").trim_end_matches("/target").trim_end_matches(".war");
            if path.ends_with(".jar") {
                automatic_name(file_name(path)).0.replace('.', "-")
            } else {
                file_name(path).into()
            }
        });
        let of_class = loader
            .classes
            .first()
            .map(|class| simple_name(class).rsplit('$').next().unwrap_or_default().into());
        let is_plain = |name: &String| {
            (1..=LONGEST_NAME).contains(&name.len())
                && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        [loader.name.clone(), of_file, of_class]
            .into_iter()
            .flatten()
            .find(is_plain)
            .unwrap_or("loader".into())
    }

    /// The directory or the WAR that all of a Tomcat loader's path lies in.
    fn webapp(&self, id: usize) -> Option<String> {
        let loader = Some(&self.loaders[id]).filter(|loader| loader.kind() == Some(LoaderKind::Webapp))?;
        let all = [loader.path.clone(), self.sources_of(id)].concat();
        let mut homes = all.iter().map(|path| Some(path.split_once("/WEB-INF/")?.0.trim_end_matches('!')));
        let home = homes.next()??;
        homes.all(|other| other == Some(home)).then(|| home.into())
    }

    pub(super) fn entries(&self, files: &Arc<Files>, release: Release) -> Vec<Entry> {
        let mut describer = Describer {
            recording: self,
            files,
            release,
            defined: vec![Vec::new(); self.loaders.len()],
            paths: Vec::new(),
        };
        self.classes.iter().for_each(|(loader, source, name)| {
            describer.defined[*loader].push((&self.sources[*source], name))
        });
        let in_layers: HashSet<usize> = self
            .layers
            .iter()
            .filter(|layer| layer.is_the_applications())
            .flat_map(|layer| &layer.modules)
            .map(|module| module.loader)
            .collect();
        let recorded = Vec::from_iter((0..self.loaders.len()).map(|id| {
            let given = &self.loaders[id].path;
            let is_explained = id == APP || self.is_plain(id) || in_layers.contains(&id);
            let more =
                self.sources_of(id).into_iter().filter(|source| !is_explained && !given.contains(source));
            given.iter().cloned().chain(more).collect::<Vec<_>>()
        }));
        let shared = self.shared_directories(&recorded);
        describer.paths =
            recorded.iter().enumerate().map(|(id, path)| describer.path(id, path, &shared)).collect();
        let others = describer.other_bundles();
        let loaders = (APP + 1..self.loaders.len())
            .filter(|id| !in_layers.contains(id) && self.loader_names[*id] != SPRING_BOOT);
        let loaders = loaders.map(|id| {
            Entry::new(
                self.loader_names[id].clone(),
                Definition::Loader(describer.loader(id, others.is_some())),
            )
        });
        let layers =
            self.layers.iter().zip(&self.layer_names[1..]).filter(|(layer, _)| layer.is_the_applications());
        let layers = layers.map(|(layer, name)| {
            Entry::new(name.clone(), Definition::Layer(describer.layer(layer, &shared)))
        });
        let others = others.clone().map(|keys| Entry::new(OTHER_BUNDLES.into(), Definition::Loader(keys)));
        loaders.chain(layers).chain(others).collect()
    }

    fn is_plain(&self, id: usize) -> bool {
        !self.loaders[id].overrides
            && self.loaders[id].classes.iter().any(|class| class == "java.net.URLClassLoader")
    }

    /// The directories of bundles, and those whose jars were all dealt out among several loaders or layers.
    fn shared_directories(&self, recorded: &[Vec<String>]) -> HashSet<&Path> {
        let of_layers = self
            .layers
            .iter()
            .flat_map(|layer| &layer.modules)
            .filter_map(|module| Some((module.path.as_ref()?, module.loader)));
        let of_loaders = recorded
            .iter()
            .enumerate()
            .skip(APP + 1)
            .flat_map(|(id, path)| path.iter().map(move |jar| (jar, id)));
        let users: HashMap<PathBuf, usize> =
            of_loaders.chain(of_layers).map(|(jar, id)| (jar.into(), id)).collect();
        let is_shared = |(directory, jars): &(&PathBuf, &BTreeMap<String, u64>)| {
            let users = Vec::from_iter(jars.keys().map(|name| users.get(&directory.join(name))));
            users.iter().flatten().any(|&&id| self.loaders[id].kind() == Some(LoaderKind::Bundle))
                || users.iter().all(Option::is_some) && users.iter().any(|user| *user != users[0])
        };
        self.directories.iter().filter(is_shared).map(|(directory, _)| directory.as_path()).collect()
    }
}

impl Describer<'_> {
    fn open(&self, path: &[String]) -> ClassPath {
        ClassPath::with_nested(
            self.files,
            path.iter().map(|one| Given::new(one, Origin::default())).collect(),
            self.release,
        )
    }

    /// A class that the run took from one file though an earlier one has it too, as those two files.
    fn misordered<'p>(&self, id: usize, opened: &'p ClassPath) -> Option<(&'p str, &'p str)> {
        self.defined[id].iter().find_map(|&(source, name)| {
            let entry = class_entry(name);
            let mut copies = opened.copies(&entry, QueryKind::Class).map(|(root, _)| root.location());
            let first = copies.next().filter(|first| *first != source)?;
            Some((copies.find(|later| *later == source)?, first))
        })
    }

    fn path(&self, id: usize, recorded: &[String], shared: &HashSet<&Path>) -> (Vec<String>, ClassPath) {
        let is_given = !self.recording.loaders[id].path.is_empty();
        let mut path = self.recording.today(
            self.files,
            recorded,
            if is_given { PathIs::Whole } else { PathIs::Partial },
            shared,
        );
        let mut opened = self.open(&path);
        for _ in (0..path.len()).filter(|_| !is_given) {
            let position = |location: &str| path.iter().position(|one| one == location);
            let Some((Some(winner), Some(loser))) =
                self.misordered(id, &opened).map(|(winner, loser)| (position(winner), position(loser)))
            else {
                break;
            };
            path[loser.min(winner)..=winner].rotate_right(1);
            opened = self.open(&path);
        }
        (path, opened)
    }

    /// The path with `DIR/*` for each run of all the jars of a directory, if their order there changes no class of the run.
    fn with_wildcards(&self, id: usize) -> Vec<PathBuf> {
        let (path, _) = &self.paths[id];
        let (mut written, mut expanded) = (Vec::new(), Vec::new());
        for run in path.chunk_by(|one, next| Path::new(one).parent() == Path::new(next).parent()) {
            let directory = Path::new(&run[0]).parent().unwrap_or(Path::new(""));
            let names =
                if run.len() > 1 { self.files.list(directory).unwrap_or_default() } else { Vec::new() };
            let jars = Vec::from_iter(
                names
                    .iter()
                    .filter(|name| is_jar_name(name))
                    .map(|name| directory.join(name).to_string_lossy().into_owned()),
            );
            let is_all = jars.len() == run.len() && jars.iter().all(|jar| run.contains(jar));
            written.extend(if is_all {
                vec![directory.join("*")]
            } else {
                run.iter().map(PathBuf::from).collect()
            });
            expanded.extend(if is_all { jars } else { run.to_vec() });
        }
        if expanded == *path || self.misordered(id, &self.open(&expanded)).is_none() {
            written
        } else {
            path.iter().map(PathBuf::from).collect()
        }
    }

    fn has(&self, id: usize, class: &str) -> bool {
        self.paths[id].1.copies(&class_entry(class), QueryKind::Class).next().is_some()
    }

    fn ancestors(&self, id: usize) -> Vec<usize> {
        let parent = |&id: &usize| {
            (id > 0).then(|| if id <= APP { id - 1 } else { self.recording.loaders[id].parent })
        };
        std::iter::successors(parent(&id), parent).collect()
    }

    fn bundles(&self) -> impl Iterator<Item = usize> {
        (0..self.paths.len()).filter(|&id| self.recording.loaders[id].kind() == Some(LoaderKind::Bundle))
    }

    fn other_bundles(&self) -> Option<LoaderKeys> {
        let used: HashSet<&Path> = self.paths.iter().flat_map(|(path, _)| path).map(Path::new).collect();
        let directories: BTreeSet<&Path> = self
            .bundles()
            .flat_map(|id| &self.paths[id].0)
            .filter_map(|jar| Path::new(jar).parent())
            .collect();
        let jars_in = |directory: &Path| {
            let names: BTreeSet<String> =
                self.files.list(directory).unwrap_or_default().into_iter().collect();
            Vec::from_iter(names.iter().filter(|name| is_jar_name(name)).map(|name| directory.join(name)))
        };
        let path =
            Vec::from_iter(directories.into_iter().flat_map(jars_in).filter(|jar| !used.contains(&**jar)));
        let fallbacks = self.bundles().map(|id| self.recording.loader_names[id].clone()).collect();
        (!path.is_empty()).then(|| LoaderKeys { path, fallbacks, inferred: true, ..LoaderKeys::default() })
    }

    fn loader(&self, id: usize, has_other_bundles: bool) -> LoaderKeys {
        let (recording, names) = (self.recording, &self.recording.loader_names);
        let (loader, ancestors) = (&recording.loaders[id], self.ancestors(id));
        let keys = LoaderKeys { parent: Some(names[loader.parent].clone()), ..LoaderKeys::default() };
        if let Some(home) = recording.webapp(id).filter(|home| self.files.kind(home) != PathKind::Missing) {
            return LoaderKeys { webapp: Some(home.into()), delegate: Some(loader.delegate), ..keys };
        }
        let keys = LoaderKeys { path: self.with_wildcards(id), ..keys };
        if recording.is_plain(id) {
            return keys;
        }
        let is_above = |class: &str| ancestors.iter().any(|&ancestor| self.has(ancestor, class));
        let shadowing: HashSet<&str> = self.defined[id]
            .iter()
            .filter(|(_, name)| is_above(name))
            .map(|(_, name)| package_of(name))
            .collect();
        let is_child_first = loader.kind().is_some() || !shadowing.is_empty();
        let own: HashSet<&str> = self.defined[id].iter().map(|(_, name)| package_of(name)).collect();
        let (mut imports, mut fallbacks) = (BTreeMap::<String, Vec<String>>::new(), BTreeSet::new());
        for (class, &definer) in &loader.delegated {
            let has_rival = ancestors.iter().any(|&other| other != definer && self.has(other, class));
            if !ancestors.contains(&definer) {
                fallbacks.insert(definer);
            } else if !(has_rival || is_child_first && self.has(id, class)) {
                continue;
            }
            let first = (own.contains(package_of(class)) && !self.has(id, class)).then(|| names[id].clone());
            imports
                .entry(package_of(class).into())
                .or_insert(Vec::from_iter(first))
                .push(names[definer].clone());
        }
        // Which bundle would give a package that the run did not ask for is not known.
        let is_bundle = loader.kind() == Some(LoaderKind::Bundle);
        fallbacks.extend(self.bundles().chain([APP]).filter(|&other| is_bundle && other != id));
        let others = (is_bundle && has_other_bundles).then(|| OTHER_BUNDLES.into());
        let fallbacks = fallbacks.into_iter().rev().map(|other| names[other].clone()).chain(others).collect();
        LoaderKeys {
            order: is_child_first.then_some(OrderKey::ChildFirst),
            imports,
            fallbacks,
            inferred: true,
            ..keys
        }
    }

    fn layer(&self, layer: &RecordedLayer, shared: &HashSet<&Path>) -> LayerKeys {
        let recording = self.recording;
        let mut recorded = Vec::from_iter(layer.modules.iter().filter_map(|module| module.path.clone()));
        recorded.sort_unstable();
        let parent = recording.loaders[layer.modules[0].loader].parent;
        let mut parents =
            Vec::from_iter(layer.parents.iter().map(|&parent| recording.layer_names[parent].clone()));
        parents.dedup();
        LayerKeys {
            path: recording
                .today(self.files, &recorded, PathIs::Whole, shared)
                .into_iter()
                .map(PathBuf::from)
                .collect(),
            parents,
            loaders: if layer.has_many_loaders() { Loaders::Many } else { Loaders::One },
            parent_loader: Some(recording.loader_names[parent].clone()),
            ..LayerKeys::default()
        }
    }
}
