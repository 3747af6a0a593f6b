//! What the launcher does once the JVM is up: it loads the main class, links it and finds its `main`.

mod harmless_target;
mod hooks;
mod linking;
mod main_method;
pub(crate) mod security_manager;

use std::sync::Arc;

use bootlayer_modules::classfile::Throwable;
use bootlayer_modules::define::{Cause, ClassId, Classes, LoadError};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::resolve::Module;
use bootlayer_modules::source::class_entry;

use crate::launch::Target;
use crate::simulation::Simulation;
pub use bootlayer_modules::linking::LinkFailure;
pub use hooks::BrokenHook;
pub use main_method::MainMethod;

/// A main class that the launcher accepts.
#[derive(Clone, Debug)]
pub struct Main {
    /// The class.
    pub class: ClassId,
    /// Its `main`. A JavaFX application needs none.
    pub method: Option<MainMethod>,
}

/// Why `java --dry-run` fails though the JVM is up.
#[derive(Clone, Debug)]
pub struct StartError {
    /// The launcher's message, which may have several lines.
    pub message: String,
    /// What went wrong.
    pub kind: StartFailure,
    /// The option that named the target.
    pub origin: Origin,
}

/// The kinds of [`StartError`].
#[derive(Clone, Debug)]
pub enum StartFailure {
    /// The jar or module names no main class, for this reason.
    NoMainClass(String),
    /// The main class, of this dotted name, can't be loaded.
    Unloadable(String, Arc<LoadError>),
    /// The module does not have the main class of this dotted name.
    NotInModule(String),
    /// The main class is loaded, and can't be linked.
    Unlinkable(ClassId, LinkFailure),
    /// The main class has no `main` that this release can call.
    NoMainMethod(ClassId),
}

type Started<T> = Result<T, (String, StartFailure)>;

impl Simulation {
    /// Loads and checks the main class, as `java --dry-run` does. None if there is nothing to start.
    pub fn start(&self, classes: &Classes<'_>) -> Result<Option<Main>, StartError> {
        let Some(target) = &self.launch.target else { return Ok(None) };
        let start = || {
            let Some(class) = self.load_main_class(classes, &target.value)? else { return Ok(None) };
            Ok(Some(Main { class, method: main_method::find(classes, class)? }))
        };
        start().map_err(|(message, kind)| StartError { message, kind, origin: target.origin })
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

    /// Loads the main class and no more, if there is one that loads.
    pub fn main_class(&self, classes: &Classes<'_>) -> Option<ClassId> {
        self.load_main_class(classes, &self.launch.target.as_ref()?.value).ok().flatten()
    }

    fn load_main_class(&self, classes: &Classes<'_>, target: &Target) -> Started<Option<ClassId>> {
        match target {
            Target::Class(name) | Target::Jar { main_class: Ok(name), .. } => {
                self.load_by_name(classes, name).map(Some)
            }
            Target::Jar { main_class: Err((message, reason)), .. } => {
                Err((message.clone(), StartFailure::NoMainClass(reason.clone())))
            }
            Target::Module { module, class } => {
                let module = self.jvm().boot_layer().configuration.find_own(module);
                module.map(|module| self.load_in_module(classes, module, class.as_deref())).transpose()
            }
            // The source is compiled at run time, by code of the JDK's own.
            Target::Source(_) if self.jvm().boot_layer().configuration.find_own("jdk.compiler").is_some() => {
                Ok(None)
            }
            Target::Source(_) => {
                let reason =
                    "launching a source file takes the module jdk.compiler, which is not in the boot layer";
                let message = uncaught(&Throwable::new(
                    "java.lang.InternalError",
                    "Module jdk.compiler not in boot Layer",
                ));
                Err((message, StartFailure::NoMainClass(reason.into())))
            }
        }
    }

    fn load_by_name(&self, classes: &Classes<'_>, written: &str) -> Started<ClassId> {
        let name = written.replace('/', ".");
        let error = match classes.for_name(LoaderId::APP, &name) {
            Ok(found) => match found.class.filter(|_| found.dimensions == 0) {
                Some(class) => return Ok(class),
                None => Arc::new(LoadError::not_found(&name)),
            },
            Err(error) => error,
        };
        let thrown = &error.throwable;
        let is_missing = ["java.lang.ClassNotFoundException", "java.lang.NoClassDefFoundError"]
            .contains(&thrown.exception);
        let message = match (is_missing, self.release().has_modules()) {
            (true, true) => {
                format!("Error: Could not find or load main class {name}\nCaused by: {thrown}")
            }
            (true, false) => format!("Error: Could not find or load main class {name}"),
            (false, true) if is_linkage_error(thrown) => {
                format!("Error: LinkageError occurred while loading main class {name}\n\t{thrown}")
            }
            (false, _) => uncaught(thrown),
        };
        Err((message, StartFailure::Unloadable(name, error)))
    }

    fn load_in_module(
        &self,
        classes: &Classes<'_>,
        module: &Module,
        class: Option<&str>,
    ) -> Started<ClassId> {
        let (release, module_name) = (self.release(), module.name());
        let Some(written) = class.or(module.descriptor().main_class.as_deref()) else {
            let attribute = if release.names_module_main_class() { "ModuleMainClass" } else { "MainClass" };
            let message = format!(
                "module {module_name} does not have a {attribute} attribute, use -m <module>/<main-class>"
            );
            return Err((
                message,
                StartFailure::NoMainClass(format!("module {module_name} declares no main class")),
            ));
        };
        let name = written.to_owned();
        let owner = self.jvm().boot_layer().configuration.packages().owner_of_class(&name);
        let absent = || format!("Error: Could not find or load main class {written} in module {module_name}");
        if owner != Some(module.id) || self.jvm().copies_in(module.id, &class_entry(&name)).next().is_none() {
            return Err((absent(), StartFailure::NotInModule(name)));
        }
        classes.load(self.jvm().loader_of(module.id), &name.replace('.', "/")).map_err(|error| {
            let lead = if release.chains_module_main_failure() { "Caused by: " } else { "\t" };
            let message = match error.cause {
                Cause::Unreadable(_) if error.class == name => absent(),
                _ => format!(
                    "Error: Unable to load main class {written} in module {module_name}\n{lead}{}",
                    error.throwable
                ),
            };
            (message, StartFailure::Unloadable(name, error))
        })
    }
}

fn is_linkage_error(thrown: &Throwable) -> bool {
    thrown.exception.ends_with("Error")
}

/// What the launcher prints for an exception that its own Java code lets through.
fn uncaught(thrown: &Throwable) -> String {
    let apology = "Error: A JNI error has occurred, please check your installation and try again";
    format!("{apology}\nException in thread \"main\" {thrown}")
}
