//! Why it can't be said that a launch would not throw an error, though no cause was found in it.

use bootlayer_modules::define::{ClassId, Classes};

use super::direct::names_in;
use super::matching::has_parameters;
use super::pasted::{Thrown, mentions};
use crate::simulation::Simulation;
use crate::text::simple_name;

/// Refusals that say only that the JVM gave up, which it also does for want of memory or of a port.
const VAGUE_REFUSALS: [&str; 2] =
    ["Could not create the Java Virtual Machine", "Error occurred during initialization of VM"];

/// None if all that the error depends on was simulated. `all` are the errors of its log.
pub fn about(simulation: &Simulation, thrown: &Thrown, all: &[&Thrown]) -> Option<String> {
    if simulation.launch.has_code_before_main() {
        return Some(
            "the launch has an agent or its own system class loader, whose code is not simulated".into(),
        );
    }
    let Some(exception) = thrown.exception.as_deref().map(simple_name) else {
        return about_refusal(simulation, thrown, all).map(String::from);
    };
    let launch = Loaded { simulation, classes: Classes::new(simulation.jvm()) };
    let is_about_modules = thrown.message.contains("module ") && thrown.message.contains(" does not ");
    let has_own_loaders = simulation.jvm().loaders().count() > 3;
    let reason = match exception {
        "FindException"
        | "ResolutionException"
        | "InvalidModuleDescriptorException"
        | "LayerInstantiationException" => thrown
            .own_frame()
            .map(|_| "it comes from a layer that the application makes; describe that with --layers"),
        "NoClassDefFoundError" if thrown.message.starts_with("Could not initialize") => Some(
            "a static initialiser failed before, and those are not run; look for the first error in the log",
        ),
        "InaccessibleObjectException" | "IllegalAccessException" | "IllegalAccessError"
            if is_about_modules =>
        {
            launch.about_modules(thrown)
        }
        "NoSuchMethodError" | "NoSuchFieldError" => {
            launch.about_stack(thrown).or_else(|| launch.about_member(thrown))
        }
        "NoClassDefFoundError"
        | "ClassNotFoundException"
        | "UnsupportedClassVersionError"
        | "ClassCircularityError"
        | "IncompatibleClassChangeError"
        | "AbstractMethodError"
        | "InstantiationError"
        | "IllegalAccessError" => launch.about_stack(thrown).or_else(|| launch.about_classes(thrown)),
        "ClassCastException" if thrown.message.matches("of loader ").count() > 1 && !has_own_loaders => Some(
            "its classes are of two loaders, so one may have its own copy of a type; describe them with --layers",
        ),
        _ => Some(
            "no fault of loading or linking fits it, and it can also come from what the code does as it runs, which is not simulated",
        ),
    };
    reason.map(String::from)
}

fn about_refusal(simulation: &Simulation, thrown: &Thrown, all: &[&Thrown]) -> Option<&'static str> {
    let is_vague = |thrown: &Thrown| VAGUE_REFUSALS.iter().any(|words| thrown.message.starts_with(words));
    if !simulation.launch.has_purpose() && thrown.message.to_lowercase().contains("main") {
        Some("the command line has no main class")
    } else if all.iter().all(|other| is_vague(other)) {
        Some("the JVM also gives up over the machine's memory, files and ports, which are not simulated")
    } else {
        let mut unchecked =
            simulation.launch.unchecked.iter().filter(|_| thrown.message.starts_with("Unrecognized"));
        unchecked.next().map(|_| "the launch has options that were not judged, which `bootlayer check` names")
    }
}

impl Thrown {
    /// The innermost class of the stack that is not the JDK's.
    pub(super) fn own_frame(&self) -> Option<&str> {
        self.own_frames().next()
    }

    pub(super) fn own_frames(&self) -> impl Iterator<Item = &str> {
        let is_own = |frame: &&str| !["java.", "jdk.", "sun."].iter().any(|start| frame.starts_with(start));
        self.frames.iter().map(String::as_str).filter(is_own)
    }
}

struct Loaded<'s> {
    simulation: &'s Simulation,
    classes: Classes<'s>,
}

impl Loaded<'_> {
    fn class(&self, name: &str) -> Option<ClassId> {
        self.simulation
            .jvm()
            .loaders()
            .find_map(|(loader, _)| self.classes.for_name(loader, name).ok()?.class)
    }

    fn about_stack(&self, thrown: &Thrown) -> Option<&'static str> {
        let jvm = self.simulation.jvm();
        let has_own_loaders = jvm.loaders().count() > 3;
        let is_loader =
            |id| self.classes.ancestry(id).any(|(_, class)| &*class.name == "java/lang/ClassLoader");
        let by_url_loader = jvm.release().has_modules()
            && thrown.frames.iter().take(3).any(|frame| frame == "java.net.URLClassLoader");
        match thrown.own_frame().map(|frame| self.class(frame)) {
            Some(None) => Some(
                "it was thrown in a class that this launch does not have, which another loader or a code generator may supply",
            ),
            frame if !has_own_loaders && (by_url_loader || frame.flatten().is_some_and(is_loader)) => {
                Some("it comes from a class loader that the application makes; describe that with --layers")
            }
            _ => None,
        }
    }

    fn about_modules(&self, thrown: &Thrown) -> Option<&'static str> {
        let named = thrown
            .message
            .split("module ")
            .skip(1)
            .filter_map(|rest| names_in(rest).next().filter(|_| !rest.starts_with('@')));
        let is_known = |name: String| {
            name == "does" || self.simulation.jvm().modules().any(|module| module.name() == name)
        };
        (!named.into_iter().all(is_known))
            .then_some("it names a module that this launch does not have; describe its layer with --layers")
    }

    fn about_classes(&self, thrown: &Thrown) -> Option<&'static str> {
        let is_known = names_in(&thrown.message).take(20).any(|name| self.class(&name).is_some());
        (!is_known && thrown.own_frame().is_none() || thrown.message.contains("$$"))
            .then_some("it names no class of this launch, or one that is generated at run time")
    }

    /// A member that is missing, and that no instruction names, was asked for by other means.
    fn about_member(&self, thrown: &Thrown) -> Option<&'static str> {
        if !self.simulation.setup.runtime.has_members() {
            return Some("the runtime's description lacks fields and methods");
        }
        let owners = names_in(&thrown.message)
            .take(20)
            .filter_map(|name| self.class(&name).or_else(|| self.class(name.rsplit_once('.')?.0)));
        let has_it = |id| {
            let mut members = self
                .classes
                .ancestry(id)
                .flat_map(|(_, class)| class.methods.iter().chain(class.fields.iter()));
            members.any(|member| {
                mentions(&thrown.message, member.name) && has_parameters(&thrown.message, member.descriptor)
            })
        };
        // Old releases name a field without its class.
        let is_terse = !thrown.message.contains(['.', '/']) && thrown.own_frame().is_some();
        (!is_terse && !owners.into_iter().any(has_it))
            .then_some("no code of this launch refers to that member; native code, a method handle or generated code may ask for it")
    }
}
