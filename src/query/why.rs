//! Why a module is resolved, or left out.

use bootlayer_modules::resolve::{Module, Reason, RootKind};
use serde::Serialize;
use utoipa::ToSchema;

use crate::launch::OptionKind;
use crate::simulation::Simulation;
use crate::simulation::whereabouts::find_module;
use crate::simulation::words::left_out;
use crate::text::Text;

/// The answer to `resolve --why`.
#[derive(Debug, Serialize, ToSchema)]
pub struct Why {
    /// The module that was asked about.
    pub module: String,
    /// Whether it is in some layer.
    pub resolved: bool,
    /// If so, the modules from a root to it.
    pub chain: Vec<Link>,
    /// If not, why.
    pub reasons: Vec<String>,
}

/// One module in the chain from a root.
#[derive(Debug, Serialize, ToSchema)]
pub struct Link {
    /// Its name.
    pub module: String,
    /// Why it is resolved.
    pub reason: String,
}

/// Why a module is resolved, as a phrase such as `required by app`.
pub fn reason_for(simulation: &Simulation, module: &Module) -> String {
    let name = |id| simulation.jvm().module(id).name();
    match &module.reason {
        Reason::RequiredBy(id) => format!("required by {}", name(*id)),
        Reason::AutomaticLike(id) => format!("automatic, as {} is", name(*id)),
        Reason::Provides(service, id) => format!("provides {service}, which {} uses", name(*id)),
        Reason::Root(RootKind::Main, _) => "the main module".into(),
        Reason::Root(RootKind::Default, _) => "a default root".into(),
        Reason::Root(kind, origin) => match (simulation.launch.setting(*origin), kind) {
            (Some(setting), _) if setting.meaning == OptionKind::Declared => "a root of its layer".into(),
            (_, RootKind::AllSystem) => "a root by ALL-SYSTEM".into(),
            (Some(_), RootKind::AllModulePath) => "a root by ALL-MODULE-PATH".into(),
            (Some(setting), _) if setting.meaning == OptionKind::AddModules => {
                "a root by --add-modules".into()
            }
            (Some(setting), _) => format!("a root by {}", setting.shown()),
            (None, _) => "a root of its layer".into(),
        },
    }
}

impl Why {
    /// Explains one module.
    pub fn of(simulation: &Simulation, name: &str) -> Self {
        let jvm = simulation.jvm();
        let Some(module) = jvm.modules().find(|module| module.name() == name) else {
            let reasons = match simulation.boot.unlimited.find(name) {
                Some(module) => left_out(simulation, module),
                None => {
                    let leads =
                        find_module(simulation, name).into_iter().map(|lead| lead.describe(simulation));
                    ["neither the runtime nor the module path has it".into()]
                        .into_iter()
                        .chain(leads)
                        .collect()
                }
            };
            return Self { module: name.into(), resolved: false, chain: Vec::new(), reasons };
        };
        let towards_root = std::iter::successors(Some(module), |module| match module.reason {
            Reason::Root(..) => None,
            Reason::RequiredBy(id) | Reason::AutomaticLike(id) | Reason::Provides(_, id) => {
                Some(jvm.module(id))
            }
        });
        let mut chain: Vec<_> = towards_root
            .map(|module| Link { module: module.name().into(), reason: reason_for(simulation, module) })
            .collect();
        chain.reverse();
        Self { module: name.into(), resolved: true, chain, reasons: Vec::new() }
    }

    /// Writes the verdict, then the chain or the reasons.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        let verdict = if self.resolved { "resolved" } else { "not resolved" };
        text.line(format_args!("{}: {verdict} ({})", self.module, simulation.runtime_name()));
        text.table(
            &self.chain.iter().map(|link| [link.module.clone(), link.reason.clone()]).collect::<Vec<_>>(),
        );
        self.reasons.iter().for_each(|reason| text.line(format_args!("  {reason}")));
    }
}
