//! `bootlayer which`.

use std::io::{self, Write};

use clap::Args;
use encoding_rs_io::DecodeReaderBytes;
use hashbrown::HashMap;

use super::output::{self, Format};
use super::selection::LaunchArgs;
use super::{Failure, Outcome, Selection};
use crate::query::question::{Kind, Question, Row};
use crate::query::resolve::write_errors;
use crate::simulation::Simulation;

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
    /// The loader to ask; give it again to see whether two loaders have the same class [default: the application's, or the one that defined the class in a recorded run]
    #[arg(long, value_name = "LOADER")]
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
        let names = self.names()?;
        let all = match self.launch.recorded(&outer)? {
            Some(all)
                if all.iter().all(|(_, one)| one.setup.recording.is_some()) && self.loader.is_empty() =>
            {
                all.into_iter().map(|(_, simulation)| simulation).collect()
            }
            _ => vec![self.launch.simulate(outer)?],
        };
        // Of several JVMs, the first that defined a class answers for it.
        let several = all.iter().enumerate().filter(|_| all.len() > 1).rev();
        let definers: HashMap<&str, usize> = several
            .flat_map(|(at, one)| one.recorded_classes().into_iter().map(move |(.., name)| (name, at)))
            .collect();
        let position = |name: &String| definers.get(&**name).copied().unwrap_or(0);
        let mut answers = Vec::new();
        for (at, &simulation) in all.iter().enumerate() {
            answers.push(
                self.rows(simulation, &Vec::from_iter(names.iter().filter(|name| position(name) == at)))?
                    .into_iter(),
            );
        }
        let rows = Vec::from_iter(
            names.iter().filter_map(|name| Some((all[position(name)], answers[position(name)].next()?))),
        );
        match self.format {
            Format::Json => output::json(out, &Vec::from_iter(rows.iter().map(|(_, row)| row)))?,
            Format::Text => output::text(out, |text| {
                rows.iter().for_each(|(simulation, row)| row.write(simulation, text))
            })?,
        }
        for simulation in all.iter().filter(|simulation| !simulation.boots()) {
            let mut stderr = output::stderr();
            output::text(if self.format == Format::Text { &mut *out } else { &mut stderr }, |text| {
                write_errors(simulation, text)
            })?;
        }
        Ok(all.iter().all(|simulation| simulation.boots()) && rows.iter().all(|(_, row)| row.is_found()))
    }

    fn rows<'s>(&self, simulation: &'s Simulation, names: &[&String]) -> Result<Vec<Row<'s>>, Failure> {
        let kind = match (self.resource, self.service) {
            (true, _) => Kind::Resource,
            (_, true) => Kind::Service,
            _ => Kind::Class,
        };
        let steps = self.steps || self.format == Format::Text;
        let question = Question { kind, loaders: self.loader.clone(), steps, init: self.init };
        let rows = match simulation.which(&question, names) {
            // The loader may well be missing because its layer could not be made.
            Err(mistake) if !simulation.boots() => {
                output::text(&mut output::stderr(), |text| write_errors(simulation, text))?;
                return Err(mistake.into());
            }
            rows => rows?,
        };
        output::ensure_unchanged(simulation)?;
        Ok(rows)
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
