//! The jars and options that nothing needs.

use std::collections::BTreeMap;

use bootlayer_modules::finder::Site;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::resolve::Module;
use hashbrown::HashSet;

use super::jlink::{complete, needed_modules};
use super::usage_of;
use crate::analysis::link::usage::{RootUsage, Usage};
use crate::analysis::link::{Options, UnknownEntry};
use crate::finding::{Edit, Finding, Reach, Severity, code, edited};
use crate::launch::{Invocation, OptionKind, Setting, Setup};
use crate::simulation::Simulation;

const UNNAMED: &str = "ALL-UNNAMED";

/// A warning for each.
pub fn findings(simulation: &Simulation, options: Options<'_>) -> Result<Vec<Finding>, UnknownEntry> {
    if !simulation.runs() {
        return Ok(Vec::new());
    }
    let usage = usage_of(simulation, options)?;
    let kinds = [OptionKind::AddOpens, OptionKind::AddExports, OptionKind::AddReads, OptionKind::AddModules];
    let given = kinds
        .into_iter()
        .flat_map(|kind| simulation.launch.options(kind))
        .filter(|(_, option)| option.words.is_some());
    let judge = Judge { simulation, usage: &usage };
    let of_options = given.flat_map(|(origin, option)| judge.option(origin, option));
    Ok(judge.jars().into_iter().chain(of_options).collect())
}

fn unused(subject: &str, rests_on: &str) -> Finding {
    Finding::new(code::UNUSED, Severity::Warning, subject, format!("nothing needs {subject}"))
        .note(rests_on)
        .fix("take it out")
        .reached(Reach::Unreached)
}

struct Judge<'a> {
    simulation: &'a Simulation,
    usage: &'a Usage,
}

impl Judge<'_> {
    fn is_needed(&self, location: &str) -> bool {
        self.usage.roots.get(location).is_none_or(|root| root.is_needed)
    }

    fn jars(&self) -> Vec<Finding> {
        let (simulation, jvm) = (self.simulation, self.simulation.jvm());
        let required = jvm
            .modules()
            .flat_map(|module| &module.descriptor().requires)
            .filter(|requires| !requires.is_static);
        let mut named: HashSet<&str> = required.map(|requires| &*requires.name).collect();
        named.extend(
            simulation.launch.options(OptionKind::AddModules).flat_map(|(_, option)| option.value.split(',')),
        );
        let elements = jvm.loaders().flat_map(|(_, loader)| loader.path.elements());
        let bringers: HashSet<&str> = elements.filter_map(|element| element.named_by.as_deref()).collect();
        let rests_on = match simulation.setup.recording {
            Some(_) => {
                "no class that can load names a class or a resource of it, it provides no service, and the recorded run did not use it"
            }
            None => {
                "no class that can load names a class or a resource of it, and it provides no service. A name that is made at run time, or stands in a file outside the launch, is not seen; a recording shows those"
            }
        };
        let resolved = jvm.placed_roots().filter(|one| {
            !self.is_needed(one.root.location())
                && !bringers.contains(one.root.location())
                && !one.module.is_some_and(|module| named.contains(module.name()))
        });
        let unresolved = simulation.unresolved_modules().filter(|module| module.site == Site::Path);
        let all = resolved.map(|one| (one.root.location(), one.origin, rests_on));
        let all = all.chain(unresolved.map(|module| {
            (module.location(), module.origin, "no module requires it, and it is not resolved")
        }));
        all.map(|(location, origin, why)| {
            unused(simulation.short(location), why).at(origin).blaming([location])
        })
        .collect()
    }

    /// Each item of an option is judged alone.
    fn option(&self, origin: Origin, option: &Setting) -> Vec<Finding> {
        let (key, items) = option.value.split_once('=').unwrap_or(("", &option.value));
        let items = Vec::from_iter(items.split(',').filter(|item| !item.is_empty()));
        let idle = Vec::from_iter(
            items.iter().filter_map(|item| Some((item, self.why_idle(origin, option.meaning, key, item)?))),
        );
        let finding = |subject: &str, why: &str| unused(subject, why).at(origin);
        match &idle[..] {
            [(_, why), ..] if idle.len() == items.len() => vec![finding(&option.shown(), why)],
            _ => {
                let start = format!("{}{key}{}", option.prefix, if key.is_empty() { "" } else { "=" });
                idle.iter()
                    .map(|(item, why)| finding(&format!("{start}{item}"), why).marking(**item, ""))
                    .collect()
            }
        }
    }

    fn module(&self, name: &str) -> Option<&Module> {
        self.simulation.jvm().boot_layer().configuration.find_own(name)
    }

    /// None where the code is the JDK's own, which is not read.
    fn code_of(&self, name: &str) -> Option<Vec<&RootUsage>> {
        let is_its = |module: Option<&Module>| module.map_or(UNNAMED, Module::name) == name;
        let roots = self
            .simulation
            .jvm()
            .placed_roots()
            .filter(|one| is_its(one.module) && (name != UNNAMED || !one.is_the_runtimes));
        roots.map(|one| self.usage.roots.get(one.root.location())).collect()
    }

    fn why_idle(&self, origin: Origin, kind: OptionKind, key: &str, item: &str) -> Option<String> {
        let (owner, package) = key.split_once('/').unwrap_or((key, ""));
        if kind == OptionKind::AddModules {
            return self.why_root_is_idle(origin, item);
        } else if let Some(absent) =
            [owner, item].into_iter().find(|name| *name != UNNAMED && self.module(name).is_none())
        {
            // A layer that is made later can't be reached by an option either.
            return Some(format!("{absent} is not in the boot layer"));
        }
        let (module, user) = (
            self.module(owner)?,
            if item == UNNAMED { "on the class path".into() } else { format!("in {item}") },
        );
        if kind == OptionKind::AddReads {
            let has = |package: &String| match self.module(item) {
                Some(other) => other.descriptor().contains(package),
                None => self.simulation.jvm().boot_layer().configuration.packages().owner(package).is_none(),
            };
            let uses = self.code_of(owner)?.iter().any(|root| root.packages.keys().any(has));
            return (!uses).then(|| format!("no class of {owner} that can load names a class {user}"));
        }
        let code = self.code_of(item)?;
        let is_exported = module.descriptor().export(package).is_some_and(|export| export.targets.is_empty());
        let reflects =
            code.iter().any(|root| root.reflects_blindly || root.opened_packages.contains(package));
        let needs_export =
            !is_exported && (reflects || code.iter().any(|root| root.packages.contains_key(package)));
        match kind {
            OptionKind::AddOpens if reflects || needs_export => None,
            OptionKind::AddOpens => Some(format!(
                "no class {user} that can load makes a member of {package} accessible, or one that only a run can tell"
            )),
            _ if is_exported => Some(format!("{owner} exports {package} to all")),
            _ => (!needs_export).then(|| format!("no class {user} that can load names a class of {package}")),
        }
    }

    fn why_root_is_idle(&self, origin: Origin, name: &str) -> Option<String> {
        let Simulation { setup, launch, .. } = self.simulation;
        let mut needed: BTreeMap<_, _> = needed_modules(self.simulation, self.usage);
        complete(&setup.runtime, &mut needed);
        // Two roots can each bring what is needed, so each is judged without those before it.
        let earlier = launch
            .options(OptionKind::AddModules)
            .flat_map(|(at, option)| option.value.split(',').map(move |item| (at, item)));
        let earlier = earlier.take_while(|&one| one != (origin, name)).chain([(origin, name)]);
        let edits = Vec::from_iter(earlier.map(|(at, item)| Edit::ReplaceItem(at, item.into(), Vec::new())));
        let invocation =
            Invocation { args: edited(&setup.invocation, launch, &edits), ..setup.invocation.clone() };
        let without = Setup { invocation, ..setup.clone() }.simulate();
        let lost = self
            .simulation
            .jvm()
            .modules()
            .filter(|module| without.jvm().modules().all(|other| other.name() != module.name()));
        let is_needed = |module: &Module| match module.reference.site {
            Site::System => needed.contains_key(module.name()) || !module.descriptor().provides.is_empty(),
            _ => module.reference.roots().any(|root| self.is_needed(root.location())),
        };
        let lost = Vec::from_iter(lost);
        let why = if lost.is_empty() {
            "the same modules resolve without it"
        } else {
            "no class that can load names a class that it brings"
        };
        (without.runs() && !lost.into_iter().any(is_needed)).then(|| why.into())
    }
}
