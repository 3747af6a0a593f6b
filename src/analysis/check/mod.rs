//! Every problem of a launch at once: a file for each family of checks.
//!
//! Most findings put into words what the simulation has already recorded as a fault or as ignored.
//! Of classes, only the main class, the patches, the code that can use what they change, and a sample
//! of each jar are parsed: reading everything is `link`'s job.

mod arguments;
mod configuration;
mod conflicts;
mod entries;
mod grants;
mod inventory;
mod layers;
mod lost_main_class;
mod lost_modules;
mod main_class;
mod manifests;
mod missing_paths;
mod module_paths;
mod modules;
mod options;
mod overlays;
mod patch;
mod paths;
mod permissions;
mod recording;
mod references;
mod remedies;
mod services;
mod splits;
mod stray_main_class;
mod tests_in_modules;
mod unresolved;

use std::sync::Mutex;

use bootlayer_modules::define::Classes;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::source::Files;

use crate::analysis::load_errors::LoadErrors;
use crate::finding::baseline::Baseline;
use crate::finding::{Finding, settle};
use crate::launch::Launch;
use crate::simulation::Simulation;
use inventory::Inventory;
pub use patch::{PatchAudit, is_unapplied_patch, originals};

/// What every check can look at.
struct Context<'a, 's> {
    simulation: &'s Simulation,
    launch: &'s Launch,
    jvm: &'s Jvm,
    files: &'s Files,
    classes: &'a Classes<'s>,
    load_errors: LoadErrors<'a, 's>,
    inventory: Inventory<'s>,
    siblings: Mutex<remedies::Siblings>,
}

impl Context<'_, '_> {
    fn short(&self, location: impl AsRef<std::path::Path>) -> String {
        self.simulation.short(&location.as_ref().to_string_lossy()).into()
    }
}

/// Every finding on a launch, worst first.
pub fn findings(simulation: &Simulation) -> Vec<Finding> {
    examine(simulation, None).0
}

/// The same, and what each patch does. A baseline says what the patches replaced when it was written.
pub fn examine(simulation: &Simulation, baseline: Option<&Baseline>) -> (Vec<Finding>, Vec<PatchAudit>) {
    let jvm = simulation.jvm();
    let (launch, files) = (&simulation.launch, &*simulation.setup.files);
    let classes = &Classes::new(jvm);
    let cx = Context {
        simulation,
        launch,
        jvm,
        files,
        classes,
        load_errors: LoadErrors::new(simulation, classes),
        inventory: Inventory::of(simulation),
        siblings: Mutex::default(),
    };
    let mut found = Vec::new();
    options::check(&cx, &mut found);
    modules::check(&cx, &mut found);
    lost_modules::check(&cx, &mut found);
    splits::check(&cx, &mut found);
    main_class::check(&cx, &mut found);
    arguments::check(&cx, &mut found);
    paths::check(&cx, &mut found);
    grants::check(&cx, &mut found);
    let patches = patch::check(&cx, baseline, &mut found);
    tests_in_modules::check(&cx, &mut found);
    unresolved::check(&cx, &mut found);
    conflicts::check(&cx, &mut found);
    configuration::check(&cx, &mut found);
    for check in [manifests::check, entries::check, services::check] {
        found.extend(
            bootlayer_modules::parallel::map(&cx.inventory.roots, |listed| check(&cx, listed))
                .into_iter()
                .flatten(),
        );
    }
    found.extend(layers::findings(simulation));
    recording::check(&cx, &mut found);
    permissions::check(&cx, &mut found);
    (settle(found), patches)
}
