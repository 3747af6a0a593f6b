//! The options that say which launch to simulate, and on which runtime.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_modules::platform::RealPath;
use bootlayer_modules::runtime::{Build, Runtime};
use bootlayer_modules::source::{Files, PathKind};
use clap::Args;

use super::team::TeamOptions;
use super::{Failure, replay, runtime};
use crate::exec::Record;
use crate::exec::process::Process;
use crate::launch::Setup;
use crate::launch::{Invocation, Launch, MAX_ARGFILE_SIZE, OptionKind, RefusalKind, Variables};
use crate::releases;
use crate::simulation::Simulation;
use crate::target::{self, Target};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Launch")]
pub struct Selection {
    /// The runtime to simulate: a JDK, a JRE, a jlink image, or a file from describe-jdk [default: the command line's java, JAVA_HOME, java on PATH, or the newest built-in release]
    #[arg(long, value_name = "HOME")]
    pub jdk: Option<PathBuf>,
    /// Simulate a built-in description of JDK 8, 11, 17, 21, 25, 26 or 27, which needs no JDK
    #[arg(long, value_name = "N", conflicts_with = "jdk")]
    pub release: Option<u16>,
    /// Take the command line, directory, variables and JDK from a running JVM
    #[arg(long, value_name = "N")]
    pub pid: Option<u32>,
    /// Take them from a file that record or exec --report wrote, or from each such file in a directory
    #[arg(long, value_name = "PATH", conflicts_with = "pid")]
    pub replay: Option<PathBuf>,
    /// Work the launch out from a jar, a WAR, a distribution or a container image
    #[arg(long, value_name = "PATH", conflicts_with_all = ["pid", "replay", "cwd"])]
    pub target: Option<PathBuf>,
    /// Choose among a target's launches, or name its main class
    #[arg(long, value_name = "NAME")]
    pub launch: Option<String>,
    /// A jar or directory of the application's own, any of whose classes may run; repeatable
    #[arg(long, value_name = "PATH")]
    pub own_code: Vec<PathBuf>,
    /// Read relative paths as if from DIR
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// The layers and loaders that the application would create: a layer file, or Layrry's TOML or YAML
    #[arg(long, value_name = "FILE")]
    pub layers: Option<PathBuf>,
    /// A Java properties file that fills in each {{name}} of Layrry's file
    #[arg(long, value_name = "FILE", visible_alias = "properties")]
    pub layers_properties: Option<PathBuf>,
    /// Write the loaders and layers of a recording to a new layer file
    #[arg(long, value_name = "FILE", conflicts_with = "layers")]
    pub write_layers: Option<PathBuf>,
    /// Let reports hold the application's arguments, and the values of all properties and agent options
    #[arg(long)]
    pub show_secrets: bool,
    /// The JVM is yet to read the argfiles, so one that is a pipe must be left alone.
    #[arg(skip)]
    pub leaves_pipes: bool,
    #[arg(skip)]
    pub team: Arc<TeamOptions>,
}

// For the commands that take no other names.
#[derive(Args, Clone)]
pub struct BareTarget {
    /// A jar, a WAR, a distribution or a container image, in place of a command line
    #[arg(value_name = "TARGET", conflicts_with_all = ["target", "pid", "replay", "cwd"])]
    artifact: Option<PathBuf>,
}

impl BareTarget {
    pub fn or(&self, outer: Selection) -> Selection {
        Selection { target: self.artifact.clone().or(outer.target), ..outer }
    }
}

// A doc comment here would become the summary of each command that has this.
#[derive(Args, Clone)]
pub struct LaunchArgs {
    #[command(flatten)]
    pub selection: Selection,
    /// The java command line, unchanged, with or without the word java
    #[arg(last = true, value_name = "JAVA ARGS", help_heading = "Launch")]
    pub line: Vec<OsString>,
}

impl Selection {
    /// These options, and where they are silent those that stood before the command's name.
    pub fn or(self, outer: Self) -> Self {
        let (jdk, release) = either((self.jdk, self.release), (outer.jdk, outer.release));
        let (pid, replay) = either((self.pid, self.replay), (outer.pid, outer.replay));
        Self {
            jdk,
            release,
            pid,
            replay,
            target: self.target.or(outer.target),
            launch: self.launch.or(outer.launch),
            own_code: [self.own_code, outer.own_code].concat(),
            team: outer.team,
            cwd: self.cwd.or(outer.cwd),
            layers: self.layers.or(outer.layers),
            layers_properties: self.layers_properties.or(outer.layers_properties),
            write_layers: self.write_layers.or(outer.write_layers),
            show_secrets: self.show_secrets || outer.show_secrets,
            leaves_pipes: self.leaves_pipes,
        }
    }

    /// Opens the runtime for a command line, which may start with the `java` to run.
    pub fn setup(&self, line: &[OsString]) -> Result<Setup, Failure> {
        if !line.is_empty() && self.names_launch() {
            return Err("a target, --pid and --replay give the command line, so none may follow".into());
        }
        let mut recording = None;
        let mut setup = match (self.pid, &self.replay) {
            (Some(pid), _) => self.of_process(pid).map_err(|cause| format!("--pid {pid}: {cause}"))?,
            (_, Some(report)) => {
                let record;
                (record, recording) =
                    Record::read_with_recording(&replay::only_launch(report)?, self.cwd.as_deref())?;
                self.of_record(record)?
            }
            _ => self.target.as_ref().map_or_else(|| self.of_line(line), |path| self.of_target(path))?,
        };
        // A module that has no class yet has no directory for them either.
        setup
            .own_code
            .extend(self.own_code.iter().filter_map(|path| setup.files.real(path)).collect::<Vec<_>>());
        setup.shows_secrets = self.show_secrets;
        self.read_pipes(&setup)?;
        let setup = setup.with_layer_file(self.layers.as_deref(), self.layers_properties.as_deref())?;
        let setup = match recording {
            Some(recording) => setup.with_recording(recording)?,
            None if self.write_layers.is_some() => {
                return Err("--write-layers needs --replay with a file that `bootlayer record` wrote".into());
            }
            None => setup,
        };
        if let Some(file) = &self.write_layers {
            replay::write_layers(&setup, file).map_err(|error| format!("{}: {error}", file.display()))?;
        }
        Ok(setup)
    }

    /// Reads each argfile that is a pipe, such as `@<(command)`.
    fn read_pipes(&self, setup: &Setup) -> Result<(), Failure> {
        let may_be_pipe = |word: &str| {
            word.strip_prefix('@').is_some_and(|path| setup.files.kind(path) == PathKind::Special)
        };
        let in_variable =
            setup.invocation.variables.get(Variables::LAUNCHER).is_some_and(|text| text.contains('@'));
        while in_variable || setup.invocation.args.iter().any(|word| may_be_pipe(word)) {
            let refusals = Launch::read(&setup.invocation, &setup.runtime, &setup.files).refusals;
            let pipe = refusals.into_iter().find_map(|refusal| match refusal.kind {
                RefusalKind::UnreadPipe(path) => Some(path),
                _ => None,
            });
            let Some(path) = pipe else { break };
            if self.leaves_pipes || self.pid.is_some() {
                return Err(
                    format!("the argfile {path} is a pipe or a device, which can be read only once").into()
                );
            }
            setup.files.drain(&path, MAX_ARGFILE_SIZE).map_err(|error| format!("{path}: {error}"))?;
        }
        Ok(())
    }

    /// The runtime that `--jdk` or `--release` names, or else the one that `default` opens.
    pub fn runtime(&self, default: impl FnOnce() -> Result<Runtime, Failure>) -> Result<Runtime, Failure> {
        match (&self.jdk, self.release) {
            (Some(path), _) => runtime::open(path),
            (_, Some(release)) => Ok(releases::built_in(release)?),
            _ => default(),
        }
    }

    fn directory(&self, default: &Path) -> Result<PathBuf, Failure> {
        match &self.cwd {
            Some(given) if given.is_dir() => Ok(given.real_path()?),
            Some(given) => Err(format!("--cwd {}: not a directory", given.display()).into()),
            None if default.is_dir() => Ok(default.into()),
            None => {
                Err(format!("the working directory {} is gone; name one with --cwd", default.display())
                    .into())
            }
        }
    }

    fn of_line(&self, line: &[OsString]) -> Result<Setup, Failure> {
        let cwd = self.directory(&std::env::current_dir().unwrap_or_default())?;
        let program = line.first().map(OsString::as_os_str).filter(|word| runtime::is_java(word));
        let words = line[usize::from(program.is_some())..].iter();
        let args = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let runtime = self.runtime(|| runtime::default(program, &cwd))?;
        let invocation = Invocation { args, variables: Variables::of_this_process() };
        Ok(Setup::new(runtime.into(), Files::new(cwd), invocation))
    }

    fn names_launch(&self) -> bool {
        self.pid.is_some() || self.replay.is_some() || self.target.is_some()
    }

    fn of_target(&self, path: &Path) -> Result<Setup, Failure> {
        // Nothing is left on the disk if the command is interrupted.
        if path.is_dir() || !path.extension().is_some_and(|end| end == "jar" || end == "war") {
            let _ = ctrlc::set_handler(|| {
                let _no_more = target::remove_unpacked();
                std::process::exit(130)
            });
        }
        let target = Target::open(path, self.launch.as_deref())?;
        let runtime = self.runtime(|| match target.runtime() {
            Some(home) => Ok(Runtime::open(home)?),
            None => runtime::default(None, Path::new(".")),
        })?;
        let beside_layers =
            self.layers.iter().filter_map(|file| Some(file.real_path().ok()?.parent()?.into()));
        Ok(target.setup(runtime.into(), &Vec::from_iter(beside_layers)))
    }

    fn of_record(&self, record: Record) -> Result<Setup, Failure> {
        // A report may come from another machine, or another kind of system.
        let (platform, home) = (record.platform(), record.jdk.as_deref().filter(|home| home.exists()));
        let mut runtime =
            self.runtime(|| home.map_or_else(|| Ok(releases::built_in(record.release)?), runtime::open))?;
        let (cwd, record) = match platform.has_foreign_paths() {
            true => (std::env::current_dir()?, record.made_relative()),
            false => (record.cwd.clone(), record),
        };
        if platform.has_foreign_paths() != runtime.build.platform.has_foreign_paths() {
            runtime.build = Build::plain(platform);
        }
        Ok(Setup::new(runtime.into(), Files::new(self.directory(&cwd)?), record.invocation()))
    }

    fn of_process(&self, pid: u32) -> Result<Setup, Failure> {
        let Process { program, cwd, invocation, shares_files } = Process::read(pid)?;
        if !runtime::is_java(program.as_os_str()) {
            return Err(format!("it runs {}, which is not a java launcher", program.display()).into());
        }
        if !shares_files {
            return Err("it sees other files than bootlayer does: run bootlayer in its container".into());
        }
        let runtime = self.runtime(|| runtime::open(program.ancestors().nth(2).unwrap_or(&program)))?;
        let setup = Setup::new(runtime.into(), Files::new(self.directory(&cwd)?), invocation);
        // The JVM did read its argfiles, so to report one as missing would mislead.
        let launch = Launch::read(&setup.invocation, &setup.runtime, &setup.files);
        for refusal in &launch.refusals {
            let meaning = launch.setting(refusal.origin).map(|setting| setting.meaning);
            if let (RefusalKind::MissingFile(path), Some(OptionKind::Launcher)) = (&refusal.kind, meaning) {
                let advice = "`bootlayer exec --report` records a launch while its files are there";
                return Err(format!("its argfile {path} has been deleted; {advice}").into());
            }
        }
        Ok(setup)
    }
}

/// The first pair of alternatives of which one is given.
fn either<A, B>(first: (Option<A>, Option<B>), second: (Option<A>, Option<B>)) -> (Option<A>, Option<B>) {
    if matches!(first, (None, None)) { second } else { first }
}

impl LaunchArgs {
    fn selection(&self, outer: Selection) -> Selection {
        let selection = self.selection.clone().or(outer);
        if selection.names_launch() || !self.line.is_empty() {
            return selection;
        }
        Selection {
            target: selection.team.target.clone(),
            replay: selection.team.replay.clone(),
            ..selection
        }
    }

    pub fn setup(&self, outer: Selection) -> Result<Setup, Failure> {
        self.selection(outer).setup(&self.line)
    }

    /// Each recorded launch with its file, if `--replay` names a directory.
    pub fn recorded(
        &self,
        outer: &Selection,
    ) -> Result<Option<Vec<(PathBuf, &'static Simulation)>>, Failure> {
        let selection = self.selection(outer.clone());
        let Some(directory) =
            selection.replay.as_deref().filter(|path| path.is_dir() && selection.write_layers.is_none())
        else {
            return Ok(None);
        };
        let simulate = |file: PathBuf| -> Result<_, Failure> {
            let setup = Selection { replay: Some(file.clone()), ..selection.clone() }.setup(&self.line);
            let setup = setup.map_err(|failure| format!("{}: {failure}", file.display()))?;
            Ok((file, &*Box::leak(Box::new(setup.simulate()))))
        };
        replay::launches(directory)?.into_iter().map(simulate).collect::<Result<_, _>>().map(Some)
    }

    /// The simulation is never freed, since the process is about to end and freeing takes time.
    pub fn simulate(&self, outer: Selection) -> Result<&'static Simulation, Failure> {
        Ok(Box::leak(Box::new(self.setup(outer)?.simulate())))
    }
}
