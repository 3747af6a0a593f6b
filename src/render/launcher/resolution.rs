//! `--show-module-resolution`.

use bootlayer_modules::resolve::{Module, Reason};
use bootlayer_modules::runtime::JAVA_BASE;
use hashbrown::HashMap;

use super::{automatic_mark, uri};
use crate::simulation::Simulation;
use crate::text::Text;

pub(super) fn show(simulation: &Simulation, out: &mut Text) {
    let jvm = simulation.jvm();
    let configuration = &jvm.boot_layer().configuration;
    let info = |module: &Module| {
        format!("{} {}{}", module.name(), uri(&module.reference), automatic_mark(&module.reference))
    };
    for root in simulation.boot.roots.iter().filter_map(|root| configuration.find_own(&root.name)) {
        out.line(format_args!("root {}", info(root)));
    }
    let mut providers: HashMap<&str, Vec<&Module>> = HashMap::new();
    for module in configuration.modules() {
        if let Reason::AutomaticLike(first) = module.reason {
            out.line(format_args!("{} requires {}", jvm.module(first).name(), info(module)));
        }
        let requires =
            module.descriptor().requires.iter().filter(|one| !one.is_static && &*one.name != JAVA_BASE);
        for required in requires.filter_map(|one| configuration.find_own(&one.name)) {
            out.line(format_args!("{} requires {}", module.name(), info(required)));
        }
        module
            .descriptor()
            .provides
            .iter()
            .for_each(|provides| providers.entry(&provides.service).or_default().push(module));
    }
    for user in configuration.modules() {
        let bound = user.descriptor().uses.iter().filter_map(|service| providers.get(&**service)).flatten();
        let mut seen = hashbrown::HashSet::new();
        for provider in bound.filter(|provider| provider.id != user.id && seen.insert(provider.id)) {
            out.line(format_args!("{} binds {}", user.name(), info(provider)));
        }
    }
}
