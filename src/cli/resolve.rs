//! `bootlayer resolve`.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::selection::{BareTarget, LaunchArgs};
use super::{Outcome, Selection, output};
use crate::query::resolve::{self, Resolution};
use crate::query::why::Why;
use crate::render::graph::{Graph, JdkModules, Subject};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Dot,
    Mermaid,
    Svg,
}

/// Show which modules resolve, or every reason that the JVM would not boot
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer resolve --why java.sql -- java -p mods -m app/app.Main")]
pub struct Resolve {
    /// Show the chain from a root to this module, or why it is left out
    #[arg(long, value_name = "MODULE")]
    why: Option<String>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What a graph shows
    #[arg(long, value_enum, default_value_t, value_name = "WHAT", help_heading = "Graph")]
    graph: Subject,
    /// Which of the runtime's modules a graph shows
    #[arg(long, value_enum, default_value_t, value_name = "WHICH", help_heading = "Graph")]
    jdk_modules: JdkModules,
    /// Leave out each edge that a longer way implies
    #[arg(long, help_heading = "Graph")]
    reduce: bool,
    #[command(flatten)]
    target: BareTarget,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Resolve {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = self.launch.simulate(self.target.or(outer))?;
        let why = self.why.map(|module| Why::of(simulation, &module));
        let is_sound = simulation.boots() && why.as_ref().is_none_or(|why| why.resolved);
        output::ensure_unchanged(simulation)?;
        let graph = || {
            let graph = Graph::of(simulation, self.graph, self.jdk_modules);
            if self.reduce { graph.reduced() } else { graph }
        };
        match (self.format, why) {
            (Format::Json, why) => output::json(out, &Resolution { why, ..Resolution::of(simulation) })?,
            (Format::Text, None) => output::text(out, |text| {
                crate::render::text::write_target(simulation, false, text);
                resolve::write(simulation, text)
            })?,
            (Format::Text, Some(why)) => output::text(out, |text| {
                why.write(simulation, text);
                if !simulation.boots() {
                    resolve::write_errors(simulation, text);
                }
            })?,
            (_, Some(_)) => return Err("--why has no graph; use --format text or json".into()),
            (Format::Dot, None) => out.write_all(graph().to_dot().as_bytes())?,
            (Format::Mermaid, None) => out.write_all(graph().to_mermaid().as_bytes())?,
            (Format::Svg, None) => out.write_all(graph().to_svg()?.as_bytes())?,
        }
        if !simulation.boots() && !matches!(self.format, Format::Text | Format::Json) {
            output::text(&mut output::stderr(), |text| resolve::write_errors(simulation, text))?;
        }
        Ok(is_sound)
    }
}
