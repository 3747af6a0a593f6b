//! The options that say which launch to simulate, and on which runtime.

use std::ffi::OsString;
use std::path::PathBuf;

use bootlayer_modules::source::Files;
use clap::Args;

use super::{Failure, runtime};
use crate::launch::{Invocation, Variables};
use crate::simulation::{Setup, Simulation};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Launch")]
pub struct Selection {
    /// The runtime to simulate: a JDK, a JRE or a jlink image [default: the command line's java, JAVA_HOME, or java on PATH]
    #[arg(long, value_name = "HOME")]
    pub jdk: Option<PathBuf>,
    /// Read relative paths as if from DIR
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// The layers and loaders that the application would create: a layer file, or Layrry's TOML or YAML
    #[arg(long, value_name = "FILE")]
    pub layers: Option<PathBuf>,
    /// A Java properties file that fills in each {{name}} of Layrry's file
    #[arg(long, value_name = "FILE", visible_alias = "properties")]
    pub layers_properties: Option<PathBuf>,
}

/// The selection, and the java command line after `--`.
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
        Self {
            jdk: self.jdk.or(outer.jdk),
            cwd: self.cwd.or(outer.cwd),
            layers: self.layers.or(outer.layers),
            layers_properties: self.layers_properties.or(outer.layers_properties),
        }
    }

    /// Opens the runtime for a command line, which may start with the `java` to run.
    pub fn setup(&self, line: &[OsString]) -> Result<Setup, Failure> {
        let cwd = match &self.cwd {
            Some(directory) if !directory.is_dir() => {
                return Err(format!("--cwd {}: not a directory", directory.display()).into());
            }
            Some(directory) => directory.canonicalize()?,
            None => std::env::current_dir()
                .map_err(|error| format!("the working directory can't be read: {error}"))?,
        };
        let program = line.first().filter(|word| runtime::is_java(word));
        let args = line[usize::from(program.is_some())..]
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .collect();
        let runtime = runtime::open(self, program.map(OsString::as_os_str), &cwd)?;
        let invocation = Invocation { args, variables: Variables::of_this_process() };
        let setup = Setup::new(runtime.into(), Files::new(cwd), invocation);
        Ok(setup.with_layer_file(self.layers.as_deref(), self.layers_properties.as_deref())?)
    }
}

impl LaunchArgs {
    pub fn setup(&self, outer: Selection) -> Result<Setup, Failure> {
        self.selection.clone().or(outer).setup(&self.line)
    }

    /// The simulation is never freed, since the process is about to end and freeing takes time.
    pub fn simulate(&self, outer: Selection) -> Result<&'static Simulation, Failure> {
        Ok(Box::leak(Box::new(self.setup(outer)?.simulate())))
    }
}
