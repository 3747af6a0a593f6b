//! A launch as a report file keeps it: enough to simulate it again, and no secret.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::release::Release;
use bootlayer_modules::source::{Files, Source, class_of};
use serde::{Deserialize, Serialize};

use crate::finding::report::Report;
use crate::launch::{Input, Invocation, Launch, Meaning, Target, Variables, redacted};
use crate::simulation::Simulation;

const MAX_REPORT_SIZE: u64 = 256 << 20;

/// A launch, with its argfiles expanded, and without the application's arguments or any value that does
/// not bear on loading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
            let value = setup.invocation.variables.get(name)?;
            let options = || options_without_secrets(&simulation.launch, &Input::Variable(name));
            Some((name.into(), if name == Variables::CLASSPATH { value.into() } else { options() }))
        };
        let names = [Variables::CLASSPATH, Variables::FIRST, Variables::LAST];
        Self {
            cwd: setup.files.cwd().into(),
            jdk: setup.runtime.home.clone(),
            release: release.0,
            args: arguments(simulation),
            variables: names.into_iter().filter_map(variable).collect(),
        }
    }

    /// Reads the launch in a file that [`write_report`] wrote.
    pub fn read(path: &Path) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct File {
            launch: Record,
        }
        let place = path.display();
        let bytes =
            Files::new("").read(path, MAX_REPORT_SIZE).map_err(|error| format!("{place}: {error}"))?;
        let file: File = serde_json::from_slice(&bytes)
            .map_err(|error| format!("{place} is not a report from `bootlayer exec --report`: {error}"))?;
        Ok(file.launch)
    }

    /// The call of `java` that was recorded.
    pub fn invocation(&self) -> Invocation {
        let variables = Variables::from_lookup(|name| self.variables.get(name).cloned());
        Invocation { args: self.args.clone(), variables }
    }
}

fn arguments(simulation: &Simulation) -> Vec<String> {
    let launch = &simulation.launch;
    let rest = &launch.application_arguments;
    let mut end = if rest.is_empty() { launch.words.len() } else { rest.start };
    let target = launch.target.as_ref().and_then(|target| launch.setting(target.origin));
    let last_words = match target {
        Some(setting) if launch.follows_secret(setting) && !simulation.runs() => vec!["...".into()],
        _ => booter_unpacked(simulation).unwrap_or_default(),
    };
    if !last_words.is_empty() {
        end = launch.end_of_options.min(end);
    }
    let words = launch.words[..end].iter().map(|word| &*word.text);
    [public_words(words, simulation.release()), last_words].concat()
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

fn public_words<'a>(words: impl Iterator<Item = &'a str>, release: Release) -> Vec<String> {
    let mut previous = "";
    let keep = |word: &'a str| {
        let flag = std::mem::replace(&mut previous, word);
        let is_value = flag == "-jar" || Meaning::of_flag(flag, release).is_some();
        match Meaning::of(word, release).0 {
            Meaning::Agent | Meaning::Other if !is_value => redacted(word),
            _ => word.into(),
        }
    };
    words.map(keep).collect()
}

/// The JVM options that came from one input, as a variable would hold them, less the values that do not
/// bear on loading.
pub fn options_without_secrets(launch: &Launch, input: &Input) -> String {
    let settings = launch.settings.iter().filter(|setting| setting.input == *input);
    // A word that is no option is most likely the rest of a value with a space in it.
    let words = settings
        .map(|setting| setting.shown())
        .map(|word| if word.starts_with('-') { word } else { "...".into() });
    let quoted = |word: String| match word.contains(|c: char| c.is_whitespace() || "'\"".contains(c)) {
        true => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
        false => word,
    };
    words.map(quoted).collect::<Vec<_>>().join(" ")
}

/// `check`'s JSON with the [`Record`] as `launch`, and without `fixed_args` where those could hold a secret.
pub fn without_secrets(report: &Report<'_>) -> serde_json::Result<serde_json::Value> {
    let mut json = serde_json::to_value(report)?;
    json["launch"] = serde_json::to_value(Record::of(report.simulation))?;
    if report.fixed.as_ref().is_some_and(|fixed| fixed.holds_secrets) {
        json["fixed_args"].take();
    }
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
        let mut file = OpenOptions::new().append(true).create(true).open(&candidate)?;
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
