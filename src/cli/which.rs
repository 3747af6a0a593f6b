//! `bootlayer which`.

use std::io::{self, Write};

use bootlayer_modules::define::Classes;
use clap::Args;

use super::output::{self, Format};
use super::selection::LaunchArgs;
use super::{Failure, Outcome, Selection};
use crate::report::resolve::write_errors;
use crate::report::text::some_of;
use crate::report::which::ClassRow;

/// Show which copy of a class a loader gives, the way there, and the copies that lose
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer which org.slf4j.Logger -- java -cp 'lib/*' app.Main")]
pub struct Which {
    /// Class names, as for Class.forName; - reads them from stdin, one a line
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The loader to ask
    #[arg(long, value_name = "LOADER", default_value = "app")]
    loader: String,
    /// Put the steps and the other copies in the JSON too
    #[arg(long)]
    steps: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Which {
    pub fn run(self, outer: Selection, out: &mut dyn Write) -> Outcome {
        let simulation = self.launch.simulate(outer)?;
        let jvm = simulation.jvm();
        let loader = jvm.find_loader(&self.loader).ok_or_else(|| {
            let known = some_of(jvm.loaders().map(|(_, loader)| &loader.name), 12);
            format!("there is no loader named {}; this launch has {known}", self.loader)
        })?;
        let classes = Classes::new(jvm);
        // What the launcher loads comes first, and can seal a package.
        let _ = simulation.start(&classes);
        let is_traced = self.steps || self.format == Format::Text;
        let rows: Vec<_> = self
            .names()?
            .iter()
            .map(|name| ClassRow::of(simulation, &classes, loader, name, is_traced))
            .collect();
        output::ensure_unchanged(simulation)?;
        match self.format {
            Format::Json => output::json(out, &rows)?,
            Format::Text => {
                output::text(out, |text| rows.iter().for_each(|row| row.write(simulation, text)))?
            }
        }
        if !simulation.boots() {
            let mut stderr = io::stderr();
            output::text(if self.format == Format::Text { out } else { &mut stderr }, |text| {
                write_errors(simulation, text)
            })?;
        }
        Ok(simulation.boots() && rows.iter().all(|row| row.error.is_none()))
    }

    fn names(&self) -> Result<Vec<String>, Failure> {
        let mut names = Vec::new();
        for name in &self.names {
            if name == "-" {
                let text = io::read_to_string(io::stdin()).map_err(|error| format!("stdin: {error}"))?;
                names.extend(names_in(&text).map(String::from));
            } else {
                names.push(name.clone());
            }
        }
        Ok(names)
    }
}

/// The names in a list that has one on each line.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty())
}
