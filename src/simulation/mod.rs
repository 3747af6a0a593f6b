//! A launch, simulated on a runtime. Every report is made from one of these.

pub mod copies;
mod layer_error;
mod layers;
pub(crate) mod libraries;
mod recorded;
pub mod start;
pub(crate) mod whereabouts;
pub(crate) mod words;

use std::sync::OnceLock;

use bootlayer_modules::boot::{self, Boot};
use bootlayer_modules::define;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::jvm::{Jvm, is_jdk_module};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Origin;
use bootlayer_modules::release::Release;
use serde::Serialize;

use crate::launch::{Launch, Secrets, Setup, Target};
use crate::releases::{ContainerApi, UNMEASURED};
pub use layer_error::{LayerError, LayerErrorKind};
pub use layers::Built;

/// What a JVM would make of a launch. It is immutable, and threads can share it.
pub struct Simulation {
    /// What was simulated.
    pub setup: Setup,
    /// The launch, as the runtime reads it.
    pub launch: Launch,
    /// The JVM, with the faults of its layers and what it ignored.
    pub boot: Boot,
    /// What else came of the layers and loaders.
    pub layers: Built,
    contested: OnceLock<Vec<(LoaderId, String)>>,
    libraries: libraries::KnownLibraries,
}

/// How the launch of an artifact came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct WorkedOut {
    /// The artifact.
    pub path: String,
    /// The command line, less secrets and the application's arguments.
    pub args: Vec<String>,
    /// What was assumed.
    pub assumptions: Vec<String>,
}

/// Something that keeps the JVM or a layer from coming up, in the JVM's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct JvmError {
    /// The class of the exception. None if the JVM gives up before it can throw.
    pub exception: Option<&'static str>,
    /// The message.
    pub message: String,
    /// The exception behind it, or our own explanation where the JVM gives none.
    pub cause: Option<String>,
    /// Where the option that led to it was written.
    pub origin: Option<String>,
}

impl Setup {
    /// Reads the launch and boots it. Class paths are opened when they are first searched.
    pub fn simulate(self) -> Simulation {
        if self.shows_secrets {
            return self.simulate_with(Secrets::Shown);
        }
        let simulation = self.simulate_with(Secrets::Hidden);
        match simulation.harmless_part_of_target() {
            Some(length) => simulation.setup.simulate_with(Secrets::HiddenWithTarget(length)),
            None => simulation,
        }
    }

    fn simulate_with(mut self, secrets: Secrets) -> Simulation {
        let mut launch = Launch::read_with(&self.invocation, &self.runtime, &self.files, secrets);
        self.files = self.files.with_overlays_up_to(launch.newest_overlay);
        let mut boot = boot::boot(&self.runtime, &self.files, &launch.boot);
        boot.jvm.has_application_in_image = match launch.target.as_ref().map(|target| &target.value) {
            Some(Target::Module { module, .. }) => {
                !is_jdk_module(module) && self.runtime.modules.iter().any(|one| one.name() == module)
            }
            other => other.is_none() && self.artifact.is_some(),
        };
        let refusal = start::security_manager::refusal(&mut launch, &boot.jvm);
        launch.refusals.extend(refusal);
        let layers = layers::build(&self, &mut launch, &mut boot);
        Simulation {
            setup: self,
            launch,
            boot,
            layers,
            contested: OnceLock::new(),
            libraries: Default::default(),
        }
    }
}

impl Simulation {
    /// The JVM, as far as it could be made.
    pub fn jvm(&self) -> &Jvm {
        &self.boot.jvm
    }

    /// The runtime's feature release.
    pub fn release(&self) -> Release {
        self.setup.runtime.release
    }

    /// The runtime as reports name it, such as `JDK 25.0.2`, or `JDK 25.0.2 as described` for a description.
    pub fn runtime_name(&self) -> String {
        let runtime = &self.setup.runtime;
        let vm = runtime.build.other_vm.map(|name| format!(" with {name}")).unwrap_or_default();
        format!("JDK {}{vm}{}", runtime.version, if runtime.home.is_none() { " as described" } else { "" })
    }

    /// What a verdict on this runtime has to say of itself, if it was not measured.
    pub fn caveat(&self) -> Option<String> {
        let (release, last) = (self.release().0, UNMEASURED[UNMEASURED.len() - 1]);
        match self.setup.runtime.build.other_vm {
            _ if release > last => Some(format!(
                "JDK {release} is newer than any that this bootlayer knows, and is judged as JDK {last}"
            )),
            _ if UNMEASURED.contains(&release) => {
                Some(format!("JDK {release} is known from its release notes, and was not measured"))
            }
            vm => vm.map(|name| {
                format!("{name} is judged by the rules of HotSpot, and its options are not judged")
            }),
        }
    }

    /// The loader that the application's own classes come from.
    pub fn application_loader(&self) -> LoaderId {
        self.layers.application.unwrap_or(LoaderId::APP)
    }

    /// The dotted name and the loader of the main class that a launcher hands over to: Spring
    /// Boot's `Start-Class`, or Layrry's.
    pub fn application_main(&self) -> Option<(LoaderId, String)> {
        self.layers.main.clone()
    }

    /// The first class of each package in which the order of loading matters.
    pub(crate) fn contested(&self) -> &[(LoaderId, String)] {
        self.contested.get().unwrap_or_else(|| {
            // This runs on the thread pool, where waiting on the cell could wait on this very thread.
            let found = define::contested(self.jvm());
            self.contested.get_or_init(|| found)
        })
    }

    /// Whether the JVM and every layer come up, whatever then becomes of the main class.
    pub fn boots(&self) -> bool {
        self.launch.refusals.is_empty() && self.boot.faults.is_empty() && self.layers.failures.is_empty()
    }

    /// Why they don't, with the error that the JVM would print first.
    pub fn errors(&self) -> Vec<JvmError> {
        let place = |origin: Origin| self.launch.setting(origin).map(|setting| setting.place());
        let refusals = self.launch.refusals.iter().map(|refusal| JvmError {
            exception: None,
            message: refusal.message.clone(),
            cause: Some(refusal.reason.clone()),
            origin: place(refusal.origin),
        });
        let of_fault = |fault: &Fault| {
            let thrown = fault.throwable(self.release());
            let cause = fault.cause().map(ToString::to_string);
            JvmError {
                exception: Some(thrown.exception),
                message: thrown.message,
                cause,
                origin: place(fault.origin()),
            }
        };
        let mut errors: Vec<_> = self.boot.faults.iter().map(of_fault).collect();
        for failure in self.layers.failures.iter().rev() {
            let (ours, origin) = (failure.to_string(), place(failure.origin));
            let error = match &failure.kind {
                LayerErrorKind::ImportConflict { thrown, .. } => JvmError {
                    exception: Some(thrown.exception),
                    message: thrown.message.clone(),
                    cause: Some(ours),
                    origin,
                },
                _ => JvmError { exception: None, message: ours, cause: None, origin },
            };
            errors.insert(failure.position, error);
        }
        refusals.chain(errors).collect()
    }

    /// For an artifact: the command line that was worked out, without secrets, and what was assumed.
    pub fn worked_out(&self) -> Option<WorkedOut> {
        let artifact = self.setup.artifact.as_ref()?;
        let written = self
            .launch
            .settings
            .iter()
            .filter(|setting| setting.words.is_some() && !setting.value.starts_with('@'));
        let mut written = Vec::from_iter(written);
        written.sort_by_key(|setting| setting.words.as_ref().map(|words| words.start));
        written.dedup_by_key(|setting| setting.words.clone());
        let api = self.layers.container_api.map(|api| match api {
            ContainerApi::Servlet => "its container provides the Servlet API, as Tomcat or Jetty does".into(),
            ContainerApi::Platform => {
                "its container provides all of Jakarta EE, since its classes use more than servlets".into()
            }
        });
        Some(WorkedOut {
            path: artifact.path.display().to_string(),
            args: written.iter().flat_map(|setting| setting.with_value(&setting.value)).collect(),
            assumptions: artifact.assumptions.iter().cloned().chain(api).collect(),
        })
    }

    /// A location as people like to read it: from the working directory, if it lies within.
    pub fn short<'a>(&self, location: &'a str) -> &'a str {
        match std::path::Path::new(location)
            .strip_prefix(self.setup.files.cwd())
            .ok()
            .and_then(|rest| rest.to_str())
        {
            Some("") => ".",
            Some(rest) if self.setup.files.cwd().parent().is_some() => rest,
            _ => self
                .setup
                .files
                .root()
                .and_then(|root| location.strip_prefix(root.to_str()?))
                .unwrap_or(location),
        }
    }
}

impl std::fmt::Display for JvmError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.exception {
            Some(exception) => write!(f, "{exception}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
