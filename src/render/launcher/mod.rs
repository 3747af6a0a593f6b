//! What the launcher prints for `--list-modules`, `--describe-module`, `--validate-modules`,
//! `--show-module-resolution` and `--dry-run`, in a fixed order where the JDK's varies.

mod describe;
mod refusals;
mod resolution;
mod validate;

use bootlayer_jimage::ESCAPED_IN_URLS;
use bootlayer_modules::define::Classes;
use bootlayer_modules::descriptor::ModuleKind;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::finder::{ModuleRef, Site};
use bootlayer_modules::ignored::Skip;
use percent_encoding::utf8_percent_encode;

use crate::launch::{Action, OptionKind};
use crate::simulation::Simulation;
use crate::simulation::words::name_and_version;
use crate::text::Text;
use bootlayer_modules::origin::Origin;
pub use describe::describe;

const BOOT_FAILED: &str = "Error occurred during initialization of boot layer";

/// The two streams of a run of `java`, and whether it exits with 0.
#[derive(Debug, Default)]
pub struct Output {
    /// Standard output.
    pub out: Text,
    /// Standard error.
    pub err: Text,
    /// Whether the exit status is 0.
    pub succeeds: bool,
}

impl Output {
    /// What the launch prints, up to the point where `main` would be called.
    pub fn of(simulation: &Simulation) -> Self {
        let mut output = Self::default();
        output.succeeds = output.run(simulation);
        output
    }

    fn run(&mut self, simulation: &Simulation) -> bool {
        let launch = &simulation.launch;
        if !refusals::greet(simulation, self) {
            return false;
        }
        if launch.action == Action::Validate {
            let is_valid = validate::validate(simulation, &mut self.out);
            if simulation.release().validation_lists_all() {
                return is_valid;
            } else if !is_valid {
                self.out.lines(&format!(
                    "{BOOT_FAILED}\njava.lang.RuntimeException: Validation of module path failed"
                ));
                return false;
            }
        }
        if launch.shows_resolution && !simulation.boot.limit_fails {
            resolution::show(simulation, &mut self.out);
        }
        let is_late =
            |fault: &Fault| matches!(fault, Fault::BadOption { .. }) && !is_about_a_patch(simulation, fault);
        if let Some(fault) = simulation.boot.faults.first() {
            if is_late(fault) {
                self.warn_of_grants(simulation, Some(fault.origin()));
            }
            self.fail_to_boot(simulation, fault);
            return false;
        }
        self.warn(simulation);
        let observable = simulation.jvm().boot_layer().configuration.observable();
        match &launch.action {
            Action::ListModules => {
                let mut modules: Vec<_> = observable.modules().iter().collect();
                modules.sort_unstable_by_key(|module| (module.site != Site::System, module.name()));
                modules.into_iter().for_each(|module| self.out.line(headline(module)));
                true
            }
            Action::Describe(name) => {
                match observable.find(name) {
                    Some(module) => describe(module, observable, &mut self.out),
                    None => self.out.line(format_args!("{name} not found")),
                }
                observable.find(name).is_some()
            }
            Action::Validate | Action::Inform => true,
            Action::Run | Action::DryRun if launch.target.is_none() => {
                self.err.line("Usage: java [options] <mainclass> [args...]");
                false
            }
            Action::Run | Action::DryRun => {
                let started = simulation.start(&Classes::new(simulation.jvm()));
                started.inspect_err(|error| self.err.lines(&error.message)).is_ok()
            }
        }
    }

    fn fail_to_boot(&mut self, simulation: &Simulation, fault: &Fault) {
        let release = simulation.release();
        let thrown = fault.throwable(release);
        self.out.line(BOOT_FAILED);
        // Patches are read by a static initialiser.
        let is_wrapped = match fault {
            Fault::BadOption { .. } | Fault::PatchedTwice { .. } => is_about_a_patch(simulation, fault),
            Fault::BadPatch { origin, .. } => {
                // Only the system modules are read that early.
                let module = simulation
                    .boot
                    .patches
                    .iter()
                    .find(|patch| patch.origin == *origin)
                    .and_then(|patch| simulation.boot.unlimited.find(&patch.module));
                release.reads_patches_in_initializer()
                    && module.is_some_and(|module| module.site == Site::System)
            }
            _ => false,
        };
        if is_wrapped {
            self.out.line("java.lang.ExceptionInInitializerError");
        }
        self.out.line(format_args!("{}{thrown}", if is_wrapped { "Caused by: " } else { "" }));
        fault.cause().iter().filter(|_| !is_wrapped).for_each(|cause| {
            self.out.line(format_args!("Caused by: {}", cause.to_string().trim_end_matches(": ")))
        });
    }

    /// The JVM applies all options of one kind before it parses the next kind, where `malformed` stops it.
    fn warn_of_grants(&mut self, simulation: &Simulation, malformed: Option<Origin>) {
        let kinds =
            [OptionKind::PatchModule, OptionKind::AddReads, OptionKind::AddExports, OptionKind::AddOpens];
        let rank = |origin| {
            kinds.iter().position(|kind| {
                simulation.launch.setting(origin).is_some_and(|setting| setting.meaning == *kind)
            })
        };
        let end = malformed.and_then(rank).unwrap_or(kinds.len());
        for ignored in simulation
            .boot
            .ignored
            .iter()
            .filter(|ignored| rank(ignored.origin).is_some_and(|rank| rank < end))
        {
            match &ignored.what {
                Skip::UnknownModule { module, option } => {
                    self.err.line(format_args!("WARNING: Unknown module: {module} specified to {option}"))
                }
                Skip::UnknownPackage { module, package, .. } => {
                    self.err.line(format_args!("WARNING: package {package} not in {module}"))
                }
                _ => {}
            }
        }
    }

    fn warn(&mut self, simulation: &Simulation) {
        let configuration = &simulation.jvm().boot_layer().configuration;
        for patch in configuration.observable().modules().iter().flat_map(|module| &module.patches) {
            if patch.root.lists("module-info.class") {
                self.err.line(format_args!(
                    "WARNING: module-info.class ignored in patch: {}",
                    patch.path.display()
                ));
            }
        }
        self.warn_of_grants(simulation, None);
        let native = simulation
            .launch
            .options(OptionKind::Other)
            .filter_map(|(_, option)| option.value.strip_prefix("--enable-native-access="));
        for name in native
            .flat_map(|names| names.split(','))
            .filter(|name| *name != "ALL-UNNAMED" && configuration.find_own(name).is_none())
        {
            self.err
                .line(format_args!("WARNING: Unknown module: {name} specified to --enable-native-access"));
        }
        let incubators = configuration.modules().filter(|module| module.descriptor().incubating);
        let names: Vec<&str> = incubators.map(|module| module.name()).collect();
        if !names.is_empty() {
            self.err.line(format_args!("WARNING: Using incubator modules: {}", names.join(", ")));
        }
    }
}

fn is_about_a_patch(simulation: &Simulation, fault: &Fault) -> bool {
    simulation
        .launch
        .setting(fault.origin())
        .is_some_and(|setting| setting.meaning == OptionKind::PatchModule)
}

fn headline(module: &ModuleRef) -> String {
    let location = if module.site == Site::System { String::new() } else { format!(" {}", uri(module)) };
    let kind = match module.descriptor.kind {
        ModuleKind::Normal => "",
        ModuleKind::Open => " open",
        ModuleKind::Automatic => " automatic",
    };
    format!("{}{location}{kind}", name_and_version(&module.descriptor))
}

fn uri(module: &ModuleRef) -> String {
    let Some(path) = &module.spelt else { return module.location().into() };
    let uri = file_uri(&path.to_string_lossy());
    if module.root.source.as_jar().is_some() || uri.ends_with('/') { uri } else { uri + "/" }
}

/// The `file:` URI of an absolute path.
pub fn file_uri(path: &str) -> String {
    format!("file:///{}", uri_path(path).trim_start_matches('/'))
}

/// A path as it stands in a URI.
pub fn uri_path(path: &str) -> String {
    utf8_percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED_IN_URLS).to_string()
}

fn automatic_mark(module: &ModuleRef) -> &'static str {
    if module.descriptor.is_automatic() { " automatic" } else { "" }
}
