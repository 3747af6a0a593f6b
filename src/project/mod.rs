//! A project as its build tool describes it: its launch, and what its dependency graph adds to a report.
//!
//! The plugins only hand over facts, as rows of words. `docs/plugins.md` has the format.

mod advice;
mod line;

use std::path::PathBuf;

use crate::text::file_name;

/// A kind, and its values.
pub type Row = Vec<String>;

/// Answers the questions that only some reports need.
pub trait BuildTool {
    /// The rows that answer a question. None if the tool can't say.
    fn ask(&mut self, question: &[&str]) -> Vec<Row>;
}

/// A project's code, and what it runs with.
#[derive(Clone, Default)]
pub struct Project {
    is_gradle: bool,
    /// The home of its toolchain's JDK.
    pub jdk: Option<PathBuf>,
    main_class: Option<String>,
    options: Vec<String>,
    classes: Vec<String>,
    tests: Vec<String>,
    dependencies: Vec<Dependency>,
}

#[derive(Clone)]
struct Dependency {
    /// `GROUP:ARTIFACT`, which a mere file lacks.
    id: String,
    version: String,
    file: String,
    /// The libraries that bring it, from the project's own dependency on.
    via: Vec<String>,
}

/// The artifact in `GROUP:ARTIFACT`, with or without a version after it.
fn artifact(id: &str) -> &str {
    id.split(':').nth(1).unwrap_or(id)
}

impl Project {
    /// Fails for a row that it does not know.
    pub fn from_rows(rows: &[Row]) -> Result<Self, String> {
        let mut project = Self::default();
        for row in rows {
            match &Vec::from_iter(row.iter().map(String::as_str))[..] {
                ["tool", name] => project.is_gradle = *name == "gradle",
                ["jdk", home] => project.jdk = Some(home.into()),
                ["main", class] => project.main_class = Some((*class).into()),
                ["option", option] => project.options.push((*option).into()),
                ["classes", directory] => project.classes.push((*directory).into()),
                ["tests", directory] => project.tests.push((*directory).into()),
                ["library", ..] if let [_, id, version, file, via @ ..] = &row[..] => {
                    project.dependencies.push(Dependency {
                        id: id.clone(),
                        version: version.clone(),
                        file: file.clone(),
                        via: via.into(),
                    })
                }
                other => {
                    return Err(format!(
                        "the project has a row that this bootlayer does not know: {:?}",
                        other.first()
                    ));
                }
            }
        }
        Ok(project)
    }

    fn dependency_in(&self, jar: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|one| file_name(&one.file) == jar && !one.id.is_empty())
    }
}
