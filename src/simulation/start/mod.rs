//! Starting a simulated launch: its system class loader, its agents and its main class.

mod harmless_target;
mod hooks;
pub(crate) mod security_manager;

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::define::{ClassId, Classes};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::start::{Main, MainClassName, StartError, StartFailure, uncaught};

use crate::launch::Target;
use crate::simulation::Simulation;
pub use hooks::BrokenHook;

impl Simulation {
    /// Loads and checks the main class, as `java --dry-run` does. None if there is nothing to start.
    pub fn start(&self, classes: &Classes<'_>) -> Result<Option<Main>, StartError> {
        self.main_class_name()?.map(|name| name.start(classes)).transpose()
    }

    /// Whether the JVM boots, and nothing is known to keep what it is to start from starting.
    pub fn runs(&self) -> bool {
        let classes = Classes::new(self.jvm());
        self.boots()
            && self.broken_hooks(&classes).is_empty()
            && self.start(&classes).err().is_none_or(|error| self.is_in_doubt(&error.kind))
    }

    /// Whether the main class fails to load or link, unless an agent or a system class loader steps in.
    pub fn start_is_in_doubt(&self) -> bool {
        self.launch.has_code_before_main()
            && self.start(&Classes::new(self.jvm())).is_err_and(|error| self.is_in_doubt(&error.kind))
    }

    /// Whether code that is not simulated may supply, or rewrite, the class that the start fails on.
    pub fn is_in_doubt(&self, failure: &StartFailure) -> bool {
        matches!(failure, StartFailure::Unloadable(..) | StartFailure::Unlinkable(..))
            && self.launch.has_code_before_main()
    }

    /// Whether the JVM can add an agent's jar to the launch's own system class loader, or would fail in any case.
    pub fn system_loader_takes_agents(&self) -> bool {
        let classes = Classes::new(self.jvm());
        let loader = self
            .launch
            .system_loader
            .as_ref()
            .and_then(|name| classes.for_name(LoaderId::APP, &name.value).ok()?.class);
        loader.is_none_or(|id| {
            classes.get(id).methods.iter().any(|method| method.name == "appendToClassPathForInstrumentation")
        })
    }

    /// Loads the main class and no more, if there is one that loads.
    pub fn main_class(&self, classes: &Classes<'_>) -> Option<ClassId> {
        self.main_class_name().ok()??.load(classes).ok()
    }

    fn main_class_name(&self) -> Result<Option<MainClassName<'_>>, StartError> {
        let Some(target) = &self.launch.target else { return Ok(None) };
        let module_named = |name: &str| self.jvm().boot_layer().configuration.find_own(name);
        match &target.value {
            Target::Class(name) | Target::Jar { main_class: Ok(name), .. } => {
                Ok(Some(MainClassName::OnClassPath(name)))
            }
            Target::Jar { main_class: Err((message, reason)), .. } => {
                Err(StartError::new(message.clone(), StartFailure::NoMainClass(reason.clone())))
            }
            Target::Module { module, class } => {
                Ok(module_named(module).map(|module| MainClassName::InModule(module, class.as_deref())))
            }
            // The source is compiled at run time, by code of the JDK's own.
            Target::Source(_) if module_named("jdk.compiler").is_some() => Ok(None),
            Target::Source(_) => {
                let reason =
                    "launching a source file takes the module jdk.compiler, which is not in the boot layer";
                let thrown =
                    Throwable::new("java.lang.InternalError", "Module jdk.compiler not in boot Layer");
                Err(StartError::new(uncaught(&thrown), StartFailure::NoMainClass(reason.into())))
            }
        }
    }
}
