//! What the launcher and the JVM print before there is a boot layer.

use super::{BOOT_FAILED, Output};
use crate::launch::{Input, OptionKind, Refusal, Stage, Variables, shown_variable};
use crate::simulation::Simulation;

const VM_FAILED: &str = "Error occurred during initialization of VM";
const NO_VM: &str = "Error: Could not create the Java Virtual Machine.\nError: A fatal exception has occurred. Program will exit.";

/// Echoes the variables as they are read. False if the launch is refused.
pub(super) fn greet(simulation: &Simulation, output: &mut Output) -> bool {
    let (launch, release) = (&simulation.launch, simulation.release());
    let variables = &simulation.setup.invocation.variables;
    let refusal = launch.refusals.first();
    let setting = refusal.and_then(|refusal| launch.setting(refusal.origin));
    let shown = |name| {
        let value = variables.get(name)?;
        Some(if simulation.setup.shows_secrets { value.into() } else { shown_variable(value, release) })
    };
    if let Some(value) = shown(Variables::LAUNCHER).filter(|_| release.reads_option_files()) {
        output.err.lines(&format!("NOTE: Picked up {}: {value}", Variables::LAUNCHER));
    }
    if let Some(refusal) = refusal.filter(|refusal| refusal.stage == Stage::Launcher) {
        match setting.map(|setting| setting.meaning) {
            Some(OptionKind::JarVersion) => output.err.lines(&refusal.message),
            _ => output.err.line(&refusal.message),
        }
        return false;
    }
    for name in [Variables::FIRST, Variables::LAST] {
        shown(name).iter().for_each(|value| output.err.lines(&format!("Picked up {name}: {value}")));
        if setting.is_some_and(|setting| {
            setting.meaning == OptionKind::Launcher && setting.input == Input::Variable(name)
        }) {
            break;
        }
    }
    let Some(Refusal { message, sequel, stage, .. }) = refusal else {
        if launch
            .ignored_options
            .iter()
            .filter_map(|ignored| launch.setting(ignored.origin))
            .any(|setting| setting.value.starts_with("-Djdk.module."))
        {
            output.err.line(
                "OpenJDK 64-Bit Server VM warning: Ignoring system property options whose names match the \
                 '-Djdk.module.*'. names that are reserved for internal use.",
            );
        }
        return true;
    };
    match stage {
        Stage::Agent => {
            let failure = if release.names_agent_entry_point() { "Agent_OnLoad" } else { "to init" };
            output.err.line(message);
            output.out.lines(&format!("{VM_FAILED}\nagent library failed {failure}: instrument"));
        }
        Stage::BootLayer => output.out.lines(&format!("{BOOT_FAILED}\n{message}")),
        Stage::Initialization => output.out.lines(&format!("{VM_FAILED}\n{message}")),
        Stage::Launcher | Stage::Parsing | Stage::Checking => {
            let stream = if *stage == Stage::Checking { &mut output.out } else { &mut output.err };
            stream.line(message);
            sequel.iter().for_each(|line| stream.line(line));
            output.err.lines(NO_VM);
        }
    }
    false
}
