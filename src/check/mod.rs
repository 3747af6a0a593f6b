//! Every problem of a launch at once: a file for each family of checks.
//!
//! Most findings put into words what the simulation has already recorded as a fault or as ignored.
//! Of classes, only the main class, the patches, the code that can use what they change, and a sample
//! of each jar are parsed: reading everything is `link`'s job.

mod arguments;

mod conflicts;
mod entries;
pub mod fixing;
mod grants;
mod inventory;
mod lost_main_class;
mod lost_modules;
mod main_class;
mod manifests;
mod missing_paths;
mod module_paths;
mod modules;
mod options;
mod patch;
mod paths;
mod permissions;
mod references;
mod remedies;
mod services;
mod splits;
mod stray_main_class;
mod tests_in_modules;
mod unresolved;

use std::cell::LazyCell;
use std::sync::Mutex;

use bootlayer_modules::define::Classes;
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::source::Files;

use crate::finding::baseline::Baseline;
use crate::finding::policy::Policy;
use crate::finding::report::Report;
use crate::finding::{Finding, settle};
use crate::launch::Launch;
use crate::link;
use crate::simulation::Simulation;
use inventory::Inventory;
pub use patch::{PatchAudit, is_unapplied_patch, originals, write_patches};
pub(crate) use services::SOUND_PROVIDER;

/// What every check can look at.
struct Context<'s> {
    simulation: &'s Simulation,
    launch: &'s Launch,
    jvm: &'s Jvm,
    files: &'s Files,
    classes: Classes<'s>,
    inventory: Inventory<'s>,
    siblings: Mutex<remedies::Siblings>,
}

impl Context<'_> {
    fn short(&self, location: impl AsRef<std::path::Path>) -> String {
        self.simulation.short(&location.as_ref().to_string_lossy()).into()
    }
}

/// Every finding on a launch, worst first.
pub fn findings(simulation: &Simulation) -> Vec<Finding> {
    examine(simulation, None).0
}

/// The whole answer of `check`, and what each patch does, which its JSON has too.
pub fn report<'s>(simulation: &'s Simulation, policy: &Policy) -> (Report<'s>, Vec<PatchAudit>) {
    let linked = |launch: &Simulation| link::link(launch, Default::default()).unwrap_or_default().findings;
    let before = LazyCell::new(|| linked(simulation));
    report_unless(simulation, policy, &|fixed| {
        let after = linked(fixed);
        let faults = fixing::faults(&after);
        !faults.is_empty() && !faults.is_subset(&fixing::faults(&before))
    })
}

/// The same for a launch that is waiting: it has no fixed command line that would have to be linked first.
pub(crate) fn report_at_once<'s>(simulation: &'s Simulation, policy: &Policy) -> Report<'s> {
    report_unless(simulation, policy, &|_| true).0
}

fn report_unless<'s>(
    simulation: &'s Simulation,
    policy: &Policy,
    does_harm: &dyn Fn(&Simulation) -> bool,
) -> (Report<'s>, Vec<PatchAudit>) {
    let (found, patches) = examine(simulation, policy.baseline.as_ref());
    let again = |attempt: &Simulation| policy.applied(attempt, findings(attempt));
    let fixed =
        fixing::mend_unless(simulation, &policy.applied(simulation, found.clone()), &again, does_harm);
    let mut report = Report::with_fixed(simulation, found, policy, fixed);
    report.details.insert("patches".into(), serde_json::json!(patches));
    (report, patches)
}

fn examine(simulation: &Simulation, baseline: Option<&Baseline>) -> (Vec<Finding>, Vec<PatchAudit>) {
    let jvm = simulation.jvm();
    let (launch, files) = (&simulation.launch, &*simulation.setup.files);
    let cx = Context {
        simulation,
        launch,
        jvm,
        files,
        classes: Classes::new(jvm),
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
    for check in [manifests::check, entries::check, services::check] {
        found.extend(
            bootlayer_modules::parallel::map(&cx.inventory.holdings, |holding| check(&cx, holding))
                .into_iter()
                .flatten(),
        );
    }
    found.extend(crate::layers::findings(simulation));
    permissions::check(&cx, &mut found);
    (settle(found), patches)
}
