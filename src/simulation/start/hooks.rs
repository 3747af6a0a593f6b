//! The classes that the JVM runs before the main class: a custom system loader, and agents.

use bootlayer_modules::InternalName;
use bootlayer_modules::define::Classes;
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::start::hooks::Hook;

use crate::launch::Agent;
use crate::simulation::Simulation;
use crate::simulation::words::why_unloadable;

/// A system loader or an agent that stops the JVM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenHook {
    /// `system class loader` or `agent`.
    pub role: &'static str,
    /// Its class.
    pub class: String,
    /// What is wrong with that.
    pub reason: String,
    /// The option or attribute that names it.
    pub origin: Origin,
}

impl Simulation {
    /// Loads these classes, and looks for what the JVM calls in each. Their code is not followed.
    pub fn broken_hooks(&self, classes: &Classes<'_>) -> Vec<BrokenHook> {
        let check = |role, class: &str, origin, hook: Hook| {
            let reason = match classes.load(LoaderId::APP, InternalName::of_dotted(class)) {
                Ok(id) => (!hook.is_played_by(classes, id)).then(|| hook.demand().into())?,
                Err(error) => why_unloadable(self, &error)
                    .unwrap_or_else(|| "the application loader does not find it".into()),
            };
            Some(BrokenHook { role, class: class.into(), reason, origin })
        };
        let loader = self.launch.system_loader.iter();
        let loader = loader
            .filter_map(|given| check("system class loader", &given.value, given.origin, Hook::SystemLoader));
        // Without java.instrument, the launcher passes over the main jar's agent.
        let can_instrument = self.jvm().boot_layer().configuration.find_own("java.instrument").is_some();
        // An agent's class comes from the system loader, and may come from an agent before it.
        let is_simulated = |(position, agent): &(usize, &Agent)| {
            let may_be_supplied = self.launch.system_loader.is_some() || *position > 0;
            (agent.is_premain || can_instrument)
                && (!may_be_supplied || classes.for_name(LoaderId::APP, &agent.class).is_ok())
        };
        let agents = self.launch.agents.iter().enumerate().filter(is_simulated).map(|(_, agent)| agent);
        loader
            .chain(agents.filter_map(|agent| {
                check(
                    "agent",
                    &agent.class,
                    agent.origin,
                    if agent.is_premain { Hook::Agent } else { Hook::LauncherAgent },
                )
            }))
            .collect()
    }
}
