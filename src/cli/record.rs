//! `bootlayer record`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;

use super::hand_over::hand_over;
use super::{Failure, Outcome, Selection, complain, runtime};
use crate::exec::agent;
use crate::exec::shim::java_of;
use crate::launch::{Launch, Variables};
use bootlayer_modules::platform::RealPath;

/// Run any command, and record the loaders, layers and classes of each JVM that it starts
#[derive(Args)]
#[command(
    after_help = "Example:\n  bootlayer record --output runs -- mvn test\n  bootlayer link --replay runs"
)]
pub struct Record {
    /// The directory that gets a file for each JVM
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// The command
    #[arg(last = true, required = true, value_name = "COMMAND")]
    line: Vec<OsString>,
}

impl Record {
    pub fn run(self) -> Outcome {
        let output = std::fs::create_dir_all(&self.output).and_then(|()| self.output.real_path());
        let output = output.map_err(|error| format!("{}: {error}", self.output.display()))?;
        // On Windows, `mvn` is `mvn.cmd`.
        let found = which::which(&self.line[0]).ok().filter(|_| cfg!(windows));
        let mut command = Command::new(found.map_or(self.line[0].clone(), Into::into));
        match self.obstacle() {
            Some(obstacle) => complain(format_args!("this command runs unrecorded: {obstacle}")),
            None => _ = command.env(Variables::FIRST, options(&output)?),
        }
        let error = hand_over(&mut command, &self.line[1..]);
        Err(format!("{} can't be run: {error}", Path::new(&self.line[0]).display()).into())
    }

    /// Why the JVM that the command is likeliest to start would refuse to, with an agent.
    fn obstacle(&self) -> Option<String> {
        let beside = which::which(&self.line[0])
            .ok()
            .and_then(|program| Some(java_of(program.real_path().ok()?.parent()?.parent()?)));
        // The launcher of a jlink image is a script beside its `java`.
        let line = match runtime::is_java(&self.line[0]) {
            true => self.line.clone(),
            false => Vec::from_iter(
                beside
                    .filter(|java| java.exists() && java.with_file_name("../lib/modules").exists())
                    .map(OsString::from),
            ),
        };
        let setup = Selection { leaves_pipes: true, ..Selection::default() }.setup(&line).ok()?;
        let runtime = &setup.runtime;
        if runtime.release.has_modules()
            && runtime.modules.iter().all(|module| module.name() != "java.instrument")
        {
            let home = runtime.home.as_ref()?.display();
            return Some(format!(
                "the runtime {home} lacks the module java.instrument, which an agent needs; add that with jlink"
            ));
        }
        let launch = Launch::read(&setup.invocation, runtime, &setup.files);
        let simulation = launch.system_loader.is_some().then(|| setup.simulate())?;
        (!simulation.system_loader_takes_agents()).then(|| {
            "its system class loader has no appendToClassPathForInstrumentation, which an agent needs".into()
        })
    }
}

/// The agent comes first, so that it sees the classes of other agents.
fn options(output: &Path) -> Result<OsString, Failure> {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = cache.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let cached = cache.and_then(|cache| agent::install(&cache.join("bootlayer")).ok());
    let jar = cached
        .map_or_else(|| agent::install(output), Ok)
        .map_err(|error| format!("{}: {error}", output.display()))?;
    let mut options = OsString::from(agent::option(&jar, output, &std::env::current_dir()?.real_path()?));
    options.extend(std::env::var_os(Variables::FIRST).into_iter().flat_map(|others| [" ".into(), others]));
    Ok(options)
}
