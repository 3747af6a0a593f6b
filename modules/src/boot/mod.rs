//! Bringing a JVM up: from options to the boot layer and the three built-in loaders.

mod grants;
mod observe;
mod roots;
mod syntax;

use std::path::PathBuf;
use std::sync::Arc;

use crate::access::Access;
use crate::descriptor::Name;
use crate::fault::Fault;
use crate::finder::{Element, Finder, Patches, Site};
use crate::ignored::Ignored;
use crate::jvm::{Jvm, Switches};
use crate::layer::Layer;
use crate::loader::{LoaderId, built_in_loaders};
use crate::origin::Given;
use crate::resolve::{self, Binding, Configuration, Request, RootModule};
use crate::runtime::Runtime;
use crate::source::Files;
pub use syntax::{PATH_SEPARATOR, split_path};

/// The options that bear on loading, after the launcher has settled which of them win.
/// Values that the JVM parses itself are kept as they were written.
#[derive(Clone, Debug, Default)]
pub struct BootOptions {
    /// The class path, with wildcards expanded, and then the jars of agents.
    pub class_path: Vec<Given<PathBuf>>,
    /// `-Xbootclasspath/a`.
    pub boot_append: Vec<Given<PathBuf>>,
    /// What only JDK 8 takes.
    pub legacy: LegacyOptions,
    /// `--module-path`.
    pub module_path: Vec<Given<PathBuf>>,
    /// `--upgrade-module-path`.
    pub upgrade_path: Vec<Given<PathBuf>>,
    /// The module of `-m`.
    pub main_module: Option<Given<Name>>,
    /// Each `--add-modules`: names with commas between them.
    pub add_modules: Vec<Given<String>>,
    /// `--limit-modules`: names with commas between them.
    pub limit_modules: Option<Given<String>>,
    /// Each `--patch-module`: `MODULE=PATH`.
    pub patches: Vec<Given<String>>,
    /// Each `--add-reads`: `MODULE=TARGETS`.
    pub add_reads: Vec<Given<String>>,
    /// Each `--add-exports` and `--add-opens`: `MODULE/PACKAGE=TARGETS`.
    pub add_access: Vec<(Access, Given<String>)>,
    /// The main jar's `Add-Exports` and `Add-Opens`: `MODULE/PACKAGE`, with spaces between them.
    pub manifest_access: Vec<(Access, Given<String>)>,
    /// Whether `--illegal-access` permits it, if that option is given.
    pub illegal_access: Option<bool>,
    /// What bears on defining classes.
    pub switches: Switches,
}

/// The options that shape the boot and extension loaders of JDK 8. None means the JDK's default.
#[derive(Clone, Debug, Default)]
pub struct LegacyOptions {
    /// `-Xbootclasspath/p`, last option first.
    pub boot_prepend: Vec<Given<PathBuf>>,
    /// `-Xbootclasspath`.
    pub boot_path: Option<Vec<Given<PathBuf>>>,
    /// `java.endorsed.dirs`.
    pub endorsed_dirs: Option<Vec<Given<PathBuf>>>,
    /// `java.ext.dirs`.
    pub extension_dirs: Option<Vec<Given<PathBuf>>>,
}

/// What came of booting.
#[derive(Clone, Debug)]
pub struct Boot {
    /// The JVM, as far as it could be made.
    pub jvm: Jvm,
    /// Why it would not come up, with the JVM's own error first. Empty if it would.
    pub faults: Vec<Fault>,
    /// The module options that have no effect. Each loader's path keeps its own.
    pub ignored: Vec<Ignored>,
    /// Every module that could be resolved but for `--limit-modules`.
    pub unlimited: Arc<Finder>,
    /// What each element of the upgrade module path holds, before any patch.
    pub upgrade_path: Vec<Element>,
    /// The same for the module path.
    pub module_path: Vec<Element>,
    /// Whether `--limit-modules` does not resolve, so that the JVM never gets to the roots.
    pub limit_fails: bool,
    /// The roots of the boot layer.
    pub roots: Vec<RootModule>,
    /// Every `--patch-module`, applied or not.
    pub patches: Vec<Patches>,
}

/// Does what the JVM does before it looks for a main class.
///
/// ```no_run
/// use bootlayer_modules::boot::{BootOptions, boot};
/// use bootlayer_modules::{runtime::Runtime, source::Files};
///
/// let runtime = Runtime::open("/usr/lib/jvm/default-java".as_ref())?.into();
/// let options = BootOptions { add_modules: vec!["java.sql".into()], ..BootOptions::default() };
/// let booted = boot(&runtime, &Files::new(std::env::current_dir()?), &options);
/// assert!(booted.faults.is_empty());
/// let owner = booted.jvm.boot_layer().configuration.packages().owner("javax.sql").unwrap();
/// assert_eq!(booted.jvm.module(owner).name(), "java.sql");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn boot(runtime: &Arc<Runtime>, files: &Arc<Files>, options: &BootOptions) -> Boot {
    let (mut faults, mut ignored) = (Vec::new(), Vec::new());
    let loaders = built_in_loaders(runtime, files, options);
    // JDK 8 refuses module options before it gets here, and has an empty boot layer.
    let without_modules = BootOptions { switches: options.switches, ..BootOptions::default() };
    let options = if runtime.release.has_modules() { options } else { &without_modules };
    let observed = observe::observe(runtime, files, options, &mut faults, &mut ignored);
    let roots = roots::roots(&observed, options, runtime.release);
    let (configuration, resolution_faults) = resolve_boot_layer(&observed.finder, &roots, runtime);
    faults.extend(resolution_faults);

    let layer = assign_loaders(configuration, runtime, &mut faults);
    faults.extend(layer.split_packages(&faults, true));
    faults.extend(layer.prohibited_packages(true));
    let grants = grants::grants(&layer, runtime, options, &observed.patches, &mut faults, &mut ignored);
    faults.extend(observed.late_faults);

    let jvm = Jvm::new(runtime.clone(), options.switches, layer, loaders, grants);
    let observe::Observed { unlimited, upgrade_path, module_path, patches, limit_fails, .. } = observed;
    Boot { jvm, faults, ignored, unlimited, upgrade_path, module_path, limit_fails, roots, patches }
}

/// Resolves and binds the roots, by the rules of the boot layer.
pub fn resolve_boot_layer(
    finder: &Arc<Finder>,
    roots: &[RootModule],
    runtime: &Runtime,
) -> (Configuration, Vec<Fault>) {
    let release = runtime.release;
    let binding = if release.binding_skips_incubators() { Binding::SkipIncubators } else { Binding::All };
    resolve::resolve(&Request { finder, parents: &[], roots, binding, first_id: 0, release })
}

fn assign_loaders(configuration: Configuration, runtime: &Runtime, faults: &mut Vec<Fault>) -> Layer {
    let mut loaders = vec![LoaderId::APP; configuration.modules().len()];
    let map = &runtime.loader_map;
    for (names, loader) in [(&map.platform, LoaderId::PLATFORM), (&map.boot, LoaderId::BOOT)] {
        for module in names.iter().filter_map(|name| configuration.find_own(name)) {
            loaders[module.id.0 as usize] = loader;
            if loader == LoaderId::BOOT && module.reference.site != Site::System {
                faults.push(Fault::BootModuleReplaced(module.reference.clone()));
            }
        }
    }
    Layer::boot(configuration, loaders)
}
