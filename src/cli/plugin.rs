//! The conversation with a build tool's plugin, on standard input and output.

use std::io::{self, Write};

use bootlayer_modules::source::Files;

use super::selection::LaunchArgs;
use super::{Failure, Selection, runtime};
use crate::project::{BuildTool, Project, Row};
use crate::simulation::Simulation;

pub struct Plugin;

/// Each row is a line with tabs between its words, and an empty line ends them.
fn rows() -> Vec<Row> {
    let lines = io::stdin().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    lines.map(|line| line.split('\t').map(String::from).collect()).collect()
}

impl BuildTool for Plugin {
    fn ask(&mut self, question: &[&str]) -> Vec<Row> {
        writeln!(io::stdout(), "?\t{}", question.join("\t")).map(|()| rows()).unwrap_or_default()
    }
}

/// The team's options choose another runtime than the project's toolchain, if they name one.
pub fn simulate(launch: &LaunchArgs, outer: Selection) -> Result<(Project, &'static Simulation), Failure> {
    let (project, selection, cwd) =
        (Project::from_rows(&rows())?, launch.selection.clone().or(outer), std::env::current_dir()?);
    let runtime = selection
        .runtime(|| project.jdk.as_deref().map_or_else(|| runtime::default(None, &cwd), runtime::open))?;
    let setup = project.setup(runtime.into(), Files::new(cwd));
    let setup = setup.with_layer_file(selection.layers.as_deref(), selection.layers_properties.as_deref())?;
    Ok((project, Box::leak(Box::new(setup.simulate()))))
}
