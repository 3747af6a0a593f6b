//! What `record`'s agent writes of a run: its loaders and layers, and the classes that they defined.
//!
//! `paths` finds today's files for those of the run, and `loaders` describes each loader as a layer file would.

mod loaders;
mod paths;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::platform::RealPath;
use bootlayer_modules::source::Files;
use serde::Deserialize;
use serde_json::Value;

use super::Setup;
use super::layers::Mistake;
use crate::known::{LoaderKind, known};

const FORMAT_KEY: &str = "bootlayer-recording";
const FORMAT: u64 = 1;
const PROJECT: &str = "${project}";
const HOME: &str = "${home}";
/// The position of the application's loader, after the boot and platform loaders.
pub(crate) const APP: usize = 2;

/// One JVM's run, besides its command line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Recording {
    /// The directory of temporary files.
    temporary: PathBuf,
    /// Whether its class path may have had a wildcard.
    wildcard: bool,
    pub(crate) loaders: Vec<RecordedLoader>,
    /// Those after the boot layer, which is number 0.
    #[serde(default)]
    layers: Vec<RecordedLayer>,
    /// `reads`, `exports` or `opens`; the module; the package; and the other module, unless that is unnamed.
    #[serde(default)]
    pub(crate) grants: Vec<(String, ModuleName, String, Option<ModuleName>)>,
    /// The jars, with their sizes, in each directory from which one was used.
    directories: BTreeMap<PathBuf, BTreeMap<String, u64>>,
    /// The files that the recorded command itself wrote, such as those of a cache.
    made: BTreeSet<String>,
    pub(crate) sources: Vec<String>,
    /// The position of its loader, that of its source and its dotted name, in the order of definition.
    pub(crate) classes: Vec<(usize, usize, String)>,
    /// What each loader and each layer is called in a simulation.
    #[serde(skip)]
    pub(crate) loader_names: Vec<String>,
    #[serde(skip)]
    pub(crate) layer_names: Vec<String>,
}

/// The number of a module's layer, and its name.
pub(crate) type ModuleName = (usize, String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub(crate) struct RecordedLoader {
    pub parent: usize,
    /// Its class and that one's superclasses.
    classes: Vec<String>,
    name: Option<String>,
    /// Tomcat's property of that name.
    delegate: bool,
    /// Whether it has its own `loadClass` or `findClass`.
    overrides: bool,
    /// Its URLs, if it is a `URLClassLoader`.
    pub path: Vec<String>,
    /// One class of each package that it got from another loader, with that loader.
    delegated: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
struct RecordedLayer {
    parents: Vec<usize>,
    modules: Vec<RecordedModule>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
struct RecordedModule {
    name: String,
    path: Option<String>,
    loader: usize,
}

impl RecordedLoader {
    fn kind(&self) -> Option<LoaderKind> {
        self.classes.iter().find_map(|class| known().loaders.get(class)).copied()
    }
}

impl Recording {
    /// The recording in the JSON of `file`, if it is one. Its paths are made whole in `json` too. They count from
    /// `project`, or else from where the project lies beside the file.
    pub fn from_json(json: &mut Value, file: &Path, project: Option<&Path>) -> Result<Option<Self>, String> {
        let Some(format) = json.get(FORMAT_KEY) else { return Ok(None) };
        if format.as_u64() != Some(FORMAT) {
            return Err(format!("it is a recording of format {format}, which needs a newer bootlayer"));
        }
        let given = project.filter(|_| json["launch"]["cwd"] == PROJECT).map(PathBuf::from);
        let beside =
            file.parent().unwrap_or(Path::new("")).join(json["project"].as_str().unwrap_or_default());
        let project = given.unwrap_or(beside).real_path().or_else(|_| std::env::current_dir());
        let [project, home] = [project.ok(), std::env::home_dir()]
            .map(|path| path.unwrap_or_default().to_string_lossy().into_owned());
        let is_from_windows =
            !cfg!(windows) && json["temporary"].as_str().is_some_and(|path| path.contains('\\'));
        let in_its_case = |path: &str| match is_from_windows && Path::new(path).is_absolute() {
            true => {
                super::foreign::as_on_disk(&Files::new(""), Path::new(path)).to_string_lossy().into_owned()
            }
            false => path.to_owned(),
        };
        fill_in(json, &|text| {
            let paths = as_written_here(text).replace(PROJECT, &project).replace(HOME, &home);
            Vec::from_iter(paths.split(PATH_SEPARATOR).map(in_its_case)).join(&PATH_SEPARATOR.to_string())
        });
        // A daemon works in a directory of its own making.
        if !json["launch"]["cwd"].as_str().is_some_and(|cwd| Path::new(cwd).is_dir())
            && json["launch"].is_object()
        {
            json["launch"]["cwd"] = project.into();
        }
        let mut recording = Self::deserialize(&*json).map_err(|error| error.to_string())?;
        if !recording.is_consistent() {
            return Err("it refers to a loader, a layer or a source that it does not have".into());
        }
        recording.give_names(json["launch"]["release"].as_u64() == Some(8));
        Ok(Some(recording))
    }

    fn is_consistent(&self) -> bool {
        let (count, mut loaders) = (self.loaders.len(), self.loaders.iter().enumerate());
        let is_sound = |(number, layer): (usize, &RecordedLayer)| {
            layer.parents.iter().all(|&parent| parent <= number)
                && layer.modules.iter().all(|module| module.loader < count)
        };
        count > APP
            && loaders
                .all(|(id, one)| one.parent < id.max(1) && one.delegated.values().all(|&other| other < count))
            && self.layers.iter().enumerate().all(is_sound)
            && self.classes.iter().all(|&(loader, source, _)| loader < count && source < self.sources.len())
    }
}

/// A path or a list of them, from any platform. A path inside an archive has slashes everywhere.
fn as_written_here(text: &str) -> String {
    let (outer, inner) = text.split_at(text.find("!/").unwrap_or(text.len()));
    let (start, paths) = outer.split_at(outer.find("${").unwrap_or(0));
    let separator = format!("{PATH_SEPARATOR}${{");
    let paths = paths.replace(['/', '\\'], std::path::MAIN_SEPARATOR_STR);
    [start, &paths.replace(";${", &separator).replace(":${", &separator), inner].concat()
}

fn fill_in(json: &mut Value, filled: &dyn Fn(&str) -> String) {
    match json {
        Value::String(text) if text.contains("${") => *text = filled(text),
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, filled)),
        Value::Object(fields) => {
            *fields = std::mem::take(fields).into_iter().map(|(key, value)| (filled(&key), value)).collect();
            fields.values_mut().for_each(|value| fill_in(value, filled));
        }
        _ => {}
    }
}

impl Setup {
    /// The same launch as a recording has it, with today's files. Its loaders and layers count unless a layer file is
    /// in force.
    pub fn with_recording(mut self, recording: Recording) -> Result<Self, Mistake> {
        let args = &mut self.invocation.args;
        if let Some(at) = args.iter().position(|word| word == "-cp").filter(|at| at + 1 < args.len()) {
            args[at + 1] = recording.class_path(&self.files).join(&PATH_SEPARATOR.to_string());
        }
        args.splice(..0, recording.loader_path().map(|path| format!("-Dloader.path={path}")));
        if self.layers.file.is_none() {
            self.layers.set(recording.entries(&self.files, self.runtime.release))?;
        }
        self.recording = Some(Arc::new(recording));
        Ok(self)
    }
}
