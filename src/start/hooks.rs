//! The classes that the JVM runs before the main class: a custom system loader, and agents.

use bootlayer_modules::classfile::access;
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;

use crate::launch::Agent;
use crate::report::which::explain;
use crate::simulation::Simulation;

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
        let check = |role, class: &str, origin, inspect: &dyn Fn(ClassId) -> Option<String>| {
            let reason = match classes.load(LoaderId::APP, &class.replace('.', "/")) {
                Ok(id) => inspect(id).filter(|_| classes.get(id).has_members())?,
                Err(error) => {
                    explain(self, &error).unwrap_or_else(|| "the application loader does not find it".into())
                }
            };
            Some(BrokenHook { role, class: class.into(), reason, origin })
        };
        let loader = self.launch.system_loader.iter();
        let loader = loader.filter_map(|given| {
            check("system class loader", &given.value, given.origin, &|id| loader_flaw(classes, id))
        });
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
                check("agent", &agent.class, agent.origin, &|id| agent_flaw(classes, id, agent))
            }))
            .collect()
    }
}

fn loader_flaw(classes: &Classes<'_>, id: ClassId) -> Option<String> {
    if !classes.ancestry(id).any(|(_, class)| &*class.name == "java/lang/ClassLoader") {
        return Some("it does not extend ClassLoader".into());
    }
    let class = classes.get(id);
    let constructor = class.methods.find("<init>", "(Ljava/lang/ClassLoader;)V");
    let is_usable = constructor.is_some_and(|found| found.is(access::PUBLIC))
        && class.is(access::PUBLIC)
        && !class.is(access::ABSTRACT);
    (!is_usable).then(|| {
        "it must be a public, concrete class with a public constructor that takes a ClassLoader".into()
    })
}

fn agent_flaw(classes: &Classes<'_>, id: ClassId, agent: &Agent) -> Option<String> {
    let name = if agent.is_premain { "premain" } else { "agentmain" };
    let parameters = ["(Ljava/lang/String;Ljava/lang/instrument/Instrumentation;)", "(Ljava/lang/String;)"];
    let is_strict = classes.jvm().release().wants_declared_public_agent_method();
    let mut methods = classes
        .ancestry(id)
        .take(if is_strict { 1 } else { usize::MAX })
        .flat_map(|(_, class)| class.methods.iter());
    let is_found = methods.any(|method| {
        method.name == name
            && parameters.iter().any(|list| method.descriptor.starts_with(list))
            && method.is(access::STATIC)
            && (method.is(access::PUBLIC) || !is_strict)
    });
    (!is_found).then(|| format!("it has no public static {name}(String, Instrumentation) or {name}(String)"))
}
