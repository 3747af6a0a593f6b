//! `--validate-modules`: every module on the paths is read, and compared with those before it.

use bootlayer_modules::fault::Flaw;
use bootlayer_modules::finder::{Candidate, Element, ModuleRef, Site};
use hashbrown::HashMap;

use super::{automatic_mark, uri};
use crate::simulation::Simulation;
use crate::text::Text;

struct Validation<'a> {
    by_name: HashMap<&'a str, &'a ModuleRef>,
    by_package: HashMap<&'a str, &'a ModuleRef>,
    lists_all: bool,
    is_valid: bool,
    out: &'a mut Text,
}

pub(super) fn validate<'a>(simulation: &'a Simulation, out: &'a mut Text) -> bool {
    let lists_all = simulation.release().validation_lists_all();
    let mut validation =
        Validation { by_name: HashMap::new(), by_package: HashMap::new(), lists_all, is_valid: true, out };
    simulation.boot.upgrade_path.iter().for_each(|element| validation.element(element));
    simulation.setup.runtime.modules.iter().for_each(|module| validation.module(module));
    simulation.boot.module_path.iter().for_each(|element| validation.element(element));
    validation.is_valid
}

fn label(module: &ModuleRef) -> String {
    let location = if module.site == Site::System { String::new() } else { uri(module) + " " };
    format!("{location}{module}{}", automatic_mark(module))
}

impl<'a> Validation<'a> {
    fn element(&mut self, element: &'a Element) {
        let mut siblings: HashMap<&str, &ModuleRef> = HashMap::new();
        for Candidate { path, outcome } in &element.candidates {
            match outcome {
                // Validation passes over a file that is no jar, though booting does not.
                Err(Flaw::UnknownFormat | Flaw::Jmod) => {}
                Err(flaw) => {
                    let cause = flaw.cause().map(ToString::to_string);
                    let path = path.to_string_lossy();
                    self.fail(&path, [flaw.message(&path)].into_iter().chain(cause));
                }
                Ok(module) => match siblings.try_insert(module.name(), module) {
                    Ok(_) => self.module(module),
                    Err(taken) => self.fail(
                        &label(module),
                        [format!("contains same module as {}", taken.entry.get().file_name())],
                    ),
                },
            }
        }
    }

    fn module(&mut self, module: &'a ModuleRef) {
        if let Err(taken) = self.by_name.try_insert(module.name(), module) {
            self.out.line(label(module));
            return self.out.line(format_args!("    shadowed by {}", label(taken.entry.get())));
        }
        let mut conflicts = Vec::new();
        for package in &module.descriptor.packages {
            if let Err(taken) = self.by_package.try_insert(package, module) {
                conflicts.push(format!("contains {package} conflicts with module {}", taken.entry.get()));
            }
        }
        if !conflicts.is_empty() {
            self.fail(&label(module), conflicts);
        } else if self.lists_all {
            self.out.line(label(module));
        }
    }

    fn fail(&mut self, subject: &str, reasons: impl IntoIterator<Item = String>) {
        self.is_valid = false;
        self.out.line(subject);
        reasons.into_iter().for_each(|reason| self.out.line(format_args!("    {reason}")));
    }
}
