//! A launch as a report file keeps it: enough to simulate it again, and no secret.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::platform::{Platform, System};
use bootlayer_modules::release::Release;
use bootlayer_modules::runtime::{Build, Runtime};
use bootlayer_modules::source::{Files, Source, class_of};
use serde::{Deserialize, Serialize};

use crate::launch::recording::Recording;
use crate::launch::{Input, Invocation, Launch, Target, Variables, options_without_secrets};
use crate::simulation::Simulation;
use crate::verdict::Report;

const MAX_REPORT_SIZE: u64 = 256 << 20;
const NO_REPORT: &str = "is not a report from `bootlayer exec --report` or `bootlayer record`";

/// A launch, with its argfiles expanded, and without the application's arguments or any value that does
/// not bear on loading.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Record {
    /// The working directory.
    pub cwd: PathBuf,
    /// The runtime's home, unless it was a description.
    pub jdk: Option<PathBuf>,
    /// Its feature release.
    pub release: u16,
    /// The arguments after the word `java`, starting with those of `JDK_JAVA_OPTIONS`.
    pub args: Vec<String>,
    /// The other variables that bear on the launch.
    pub variables: BTreeMap<String, String>,
}

impl Record {
    /// Records a launch.
    pub fn of(simulation: &Simulation) -> Self {
        let (setup, release) = (&simulation.setup, simulation.release());
        let variable = |name: &'static str| {
            setup.invocation.variables.get(name)?;
            let (launch, input) = (&simulation.launch, Input::Variable(name));
            let path =
                launch.settings.iter().find(|setting| setting.input == input && name == Variables::CLASSPATH);
            Some((
                name.into(),
                path.map_or_else(|| options_without_secrets(launch, &input), |path| path.value.clone()),
            ))
        };
        let names = [Variables::CLASSPATH, Variables::FIRST, Variables::LAST];
        // The other two name files that can hold anything.
        let of_spring_boot = Variables::OF_SPRING_BOOT[..3]
            .iter()
            .filter_map(|&name| Some((name.into(), setup.invocation.variables.get(name)?.into())));
        Self {
            cwd: setup.files.cwd().into(),
            jdk: setup.runtime.home.clone(),
            release: release.0,
            args: arguments(simulation),
            variables: names.into_iter().filter_map(variable).chain(of_spring_boot).collect(),
        }
    }

    /// Reads the launch in a file that [`write_report`] wrote.
    pub fn read(path: &Path) -> Result<Self, String> {
        Self::read_with_recording(path, None).map(|(record, _)| record)
    }

    /// The same for a file that `record` may have written. `project` is where its paths count from, if that has moved.
    pub fn read_with_recording(
        path: &Path,
        project: Option<&Path>,
    ) -> Result<(Self, Option<Recording>), String> {
        Self::find_with_recording(path, project)?
            .ok_or_else(|| format!("{} {NO_REPORT}: it has no launch", path.display()))
    }

    /// The launch in a file of JSON. None if that is some other JSON, or is empty since it is yet to be written.
    pub(crate) fn find_with_recording(
        path: &Path,
        project: Option<&Path>,
    ) -> Result<Option<(Self, Option<Recording>)>, String> {
        let place = path.display();
        let bytes =
            Files::new("").read(path, MAX_REPORT_SIZE).map_err(|error| format!("{place}: {error}"))?;
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let mut json: serde_json::Value = serde_json::from_str(&crate::text::decoded(&bytes))?;
            let recording = Recording::from_json(&mut json, path, project)?;
            let launch =
                json.get_mut("launch").map(|launch| serde_json::from_value(launch.take())).transpose()?;
            Ok(launch.map(|launch| (launch, recording)))
        };
        if bytes.is_empty() {
            Ok(None)
        } else {
            read().map_err(|error| format!("{place} {NO_REPORT}: {error}"))
        }
    }

    /// Whether it runs a class, a jar, a module or a source file, as a probe with `-version` does not.
    pub fn has_target(&self) -> bool {
        let runtime = Runtime {
            home: None,
            version: String::new(),
            release: Release(self.release),
            build: Build::plain(self.platform()),
            modules: Vec::new(),
            loader_map: Default::default(),
            legacy: Default::default(),
        };
        Launch::read(&self.invocation(), &runtime, &Files::new(&self.cwd)).target.is_some()
    }

    /// This machine's, with the kind of system that its working directory shows.
    pub fn platform(&self) -> Platform {
        let (cwd, host) = (self.cwd.to_string_lossy(), Platform::host());
        match (cwd.get(1..3) == Some(":\\") || cwd.starts_with("\\\\"), host.system) {
            (true, _) => Platform { system: System::Windows, ..host },
            (false, System::Windows) => Platform { system: System::Linux, ..host },
            (false, _) => host,
        }
    }

    /// The same launch from another platform, with its paths counted from its working directory where they lie within.
    pub fn made_relative(self) -> Self {
        let separator = if self.platform().system == System::Windows { '\\' } else { '/' };
        let start = format!("{}{separator}", self.cwd.to_string_lossy().trim_end_matches(separator));
        let relative = |text: String| if start.len() > 3 { text.replace(&start, "") } else { text };
        let variables = self.variables.into_iter().map(|(name, value)| (name, relative(value))).collect();
        Self { args: self.args.into_iter().map(relative).collect(), variables, ..self }
    }

    /// The call of `java` that was recorded.
    pub fn invocation(&self) -> Invocation {
        let variables = Variables::from_lookup(|name| self.variables.get(name).cloned());
        Invocation { args: self.args.clone(), variables }
    }
}

fn arguments(simulation: &Simulation) -> Vec<String> {
    let launch = &simulation.launch;
    let (options, rest) = launch.words.split_at(launch.application_arguments.start);
    let unpacked = booter_unpacked(simulation);
    let end = if unpacked.is_some() { launch.end_of_options.min(options.len()) } else { options.len() };
    let options = options[..end].iter().map(|word| word.shown().to_owned());
    let rest = rest.iter().filter(|_| simulation.setup.shows_secrets).map(|word| word.text.clone());
    options.chain(unpacked.unwrap_or_default()).chain(rest).collect()
}

/// Surefire and IDEs start a jar that is a mere manifest, and delete it. This is the same launch without it.
fn booter_unpacked(simulation: &Simulation) -> Option<Vec<String>> {
    let Target::Jar { path, main_class: Ok(main_class) } = &simulation.launch.target.as_ref()?.value else {
        return None;
    };
    let jar = simulation.setup.files.jar(path, simulation.release()).ok()?;
    let does_more = ["Add-Exports", "Add-Opens", "Launcher-Agent-Class"].map(|name| jar.attribute(name));
    if does_more.iter().any(Option::is_some) || jar.entries().iter().any(|entry| class_of(entry).is_some()) {
        return None;
    }
    let elements = simulation.jvm().loader(LoaderId::APP).path.elements();
    let locations = elements.iter().filter(|element| element.named_by.is_some());
    let class_path = std::env::join_paths(locations.map(|element| element.root.location())).ok()?;
    Some(vec!["-cp".into(), class_path.into_string().ok()?, main_class.clone()])
}

/// `check`'s JSON with the [`Record`] as `launch`.
pub fn without_secrets(report: &Report<'_>) -> serde_json::Result<serde_json::Value> {
    let mut json = serde_json::to_value(report)?;
    json["launch"] = serde_json::to_value(Record::of(report.simulation))?;
    Ok(json)
}

/// Writes a report, [`without_secrets`], to a file of its own, and gives its path.
///
/// That is `path` if no report is there yet, and otherwise a name beside it with the process's id. If
/// `path` is a directory, or ends as one does, the file is in it. No report ever replaces another.
pub fn write_report(report: &Report<'_>, path: &Path) -> io::Result<PathBuf> {
    let json = without_secrets(report)?;
    let is_directory = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let first = if is_directory { path.join("launch.json") } else { path.into() };
    first.parent().map(fs::create_dir_all).transpose()?;
    let (mut candidate, mut attempt) = (first.clone(), 0);
    loop {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(&candidate)?;
        file.lock()?;
        if file.metadata()?.len() == 0 {
            return file.write_all(format!("{json:#}\n").as_bytes()).map(|()| candidate);
        }
        attempt += 1;
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}-{attempt}", std::process::id()));
        candidate = first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default());
    }
}
