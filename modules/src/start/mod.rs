//! What the launcher does once the JVM is up: it loads the main class, links it and finds its `main`.

pub mod hooks;
mod linking;
mod main_method;

use std::sync::Arc;

use crate::InternalName;
use crate::classfile::Throwable;
use crate::define::{Cause, ClassId, Classes, LoadError};
use crate::linking::LinkFailure;
use crate::loader::LoaderId;
use crate::resolve::Module;
use crate::source::class_entry;
pub use main_method::{MainMethod, MainMethodFlaw};

/// How the launcher is told the main class.
#[derive(Clone, Copy, Debug)]
pub enum MainClassName<'a> {
    /// On the command line or in a manifest, with dots or slashes.
    OnClassPath(&'a str),
    /// With `-m`. Without a name, the module's descriptor gives it.
    InModule(&'a Module, Option<&'a str>),
}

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
    NoMainMethod(ClassId, MainMethodFlaw),
}

impl StartError {
    /// A failure with the launcher's message for it.
    pub fn new(message: String, kind: StartFailure) -> Self {
        Self { message, kind }
    }
}

impl MainClassName<'_> {
    /// Loads the main class and no more.
    pub fn load(self, classes: &Classes<'_>) -> Result<ClassId, StartError> {
        match self {
            Self::OnClassPath(name) => load_by_name(classes, name),
            Self::InModule(module, class) => load_in_module(classes, module, class),
        }
    }

    /// Loads and checks the main class, as `java --dry-run` does.
    pub fn start(self, classes: &Classes<'_>) -> Result<Main, StartError> {
        let class = self.load(classes)?;
        Ok(Main { class, method: main_method::find(classes, class)? })
    }
}

fn load_by_name(classes: &Classes<'_>, written: &str) -> Result<ClassId, StartError> {
    let name = written.replace('/', ".");
    let error = match classes.for_name(LoaderId::APP, &name) {
        Ok(found) => match found.class.filter(|_| found.dimensions == 0) {
            Some(class) => return Ok(class),
            None => Arc::new(LoadError::not_found(&name)),
        },
        Err(error) => error,
    };
    let thrown = &error.throwable;
    let is_missing =
        ["java.lang.ClassNotFoundException", "java.lang.NoClassDefFoundError"].contains(&thrown.exception);
    let message = match (is_missing, classes.jvm().release().has_modules()) {
        (true, true) => {
            format!("Error: Could not find or load main class {name}\nCaused by: {thrown}")
        }
        (true, false) => format!("Error: Could not find or load main class {name}"),
        (false, true) if is_linkage_error(thrown) => {
            format!("Error: LinkageError occurred while loading main class {name}\n\t{thrown}")
        }
        (false, _) => uncaught(thrown),
    };
    Err(StartError::new(message, StartFailure::Unloadable(name, error)))
}

fn load_in_module(
    classes: &Classes<'_>,
    module: &Module,
    class: Option<&str>,
) -> Result<ClassId, StartError> {
    let (release, module_name) = (classes.jvm().release(), module.name());
    let Some(written) = class.or(module.descriptor().main_class.as_deref()) else {
        let attribute = if release.names_module_main_class() { "ModuleMainClass" } else { "MainClass" };
        let message = format!(
            "module {module_name} does not have a {attribute} attribute, use -m <module>/<main-class>"
        );
        return Err(StartError::new(
            message,
            StartFailure::NoMainClass(format!("module {module_name} declares no main class")),
        ));
    };
    let name = written.to_owned();
    let owner = classes.jvm().boot_layer().configuration.packages().owner_of_class(&name);
    let absent = || format!("Error: Could not find or load main class {written} in module {module_name}");
    if owner != Some(module.id) || classes.jvm().copies_in(module.id, &class_entry(&name)).next().is_none() {
        return Err(StartError::new(absent(), StartFailure::NotInModule(name)));
    }
    classes.load(classes.jvm().loader_of(module.id), InternalName::of_dotted(&name)).map_err(|error| {
        let lead = if release.chains_module_main_failure() { "Caused by: " } else { "\t" };
        let message = match error.cause {
            Cause::Unreadable(_) if error.class == name => absent(),
            _ => format!(
                "Error: Unable to load main class {written} in module {module_name}\n{lead}{}",
                error.throwable
            ),
        };
        StartError::new(message, StartFailure::Unloadable(name, error))
    })
}

fn is_linkage_error(thrown: &Throwable) -> bool {
    thrown.exception.ends_with("Error")
}

/// What the launcher prints for an exception that its own Java code lets through.
pub fn uncaught(thrown: &Throwable) -> String {
    let apology = "Error: A JNI error has occurred, please check your installation and try again";
    format!("{apology}\nException in thread \"main\" {thrown}")
}
