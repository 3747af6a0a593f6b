//! `bootlayer which`.

use std::io::{self, Write};

use clap::Args;
use encoding_rs_io::DecodeReaderBytes;

use super::output::{self, Format};
use super::selection::LaunchArgs;
use super::{Failure, Outcome, Selection};
use crate::query::question::{Kind, Question, Row};
use crate::query::resolve::write_errors;

/// Show which copy of a class, resource or service provider a loader gives, the way there, and the copies that lose
#[derive(Args)]
#[command(after_help = "Example:\n  bootlayer which org.slf4j.Logger -- java -cp 'lib/*' app.Main")]
pub struct Which {
    /// Class names, as for Class.forName, or resource names; - reads them from stdin, one a line
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The names are resources, such as META-INF/MANIFEST.MF
    #[arg(long, conflicts_with_all = ["service", "init"])]
    resource: bool,
    /// The names are services; the loader plays the thread's context loader
    #[arg(long, conflicts_with = "init")]
    service: bool,
    /// The loader to ask; give it again to see whether two loaders have the same class
    #[arg(long, value_name = "LOADER", default_value = "app")]
    loader: Vec<String>,
    /// List the static initialisers that Class.forName would run
    #[arg(long)]
    init: bool,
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
        let kind = match (self.resource, self.service) {
            (true, _) => Kind::Resource,
            (_, true) => Kind::Service,
            _ => Kind::Class,
        };
        let steps = self.steps || self.format == Format::Text;
        let question = Question { kind, loaders: self.loader.clone(), steps, init: self.init };
        let rows = match simulation.which(&question, &self.names()?) {
            // The loader may well be missing because its layer could not be made.
            Err(mistake) if !simulation.boots() => {
                output::text(&mut output::stderr(), |text| write_errors(simulation, text))?;
                return Err(mistake.into());
            }
            rows => rows?,
        };
        output::ensure_unchanged(simulation)?;
        match self.format {
            Format::Json => output::json(out, &rows)?,
            Format::Text => {
                output::text(out, |text| rows.iter().for_each(|row| row.write(simulation, text)))?
            }
        }
        if !simulation.boots() {
            let mut stderr = output::stderr();
            output::text(if self.format == Format::Text { out } else { &mut stderr }, |text| {
                write_errors(simulation, text)
            })?;
        }
        Ok(simulation.boots() && rows.iter().all(Row::is_found))
    }

    fn names(&self) -> Result<Vec<String>, Failure> {
        let mut names = Vec::new();
        for name in &self.names {
            if name == "-" {
                let text = io::read_to_string(DecodeReaderBytes::new(io::stdin()));
                let text = text.map_err(|error| format!("stdin: {error}"))?;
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
    text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}
