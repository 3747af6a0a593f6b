//! The modules of the JDK that a launch needs.

use std::collections::{BTreeMap, BTreeSet};

use bootlayer_modules::finder::Site;
use bootlayer_modules::runtime::{JAVA_BASE, Runtime};
use hashbrown::HashMap;
use serde::Serialize;

use super::{PlanError, ensure_runs, usage_of};
use crate::analysis::link::Options;
use crate::analysis::link::usage::Usage;
use crate::query::RuntimeInfo;
use crate::render::shell::quoted;
use crate::simulation::Simulation;
use crate::text::{Text, some_of};

/// The start of an option, and the module without which the JVM refuses it.
const OF_OPTIONS: [(&str, &str); 6] = [
    ("-javaagent:", "java.instrument"),
    ("-agentlib:jdwp", "jdk.jdwp.agent"),
    ("-Dcom.sun.management", "jdk.management.agent"),
    ("-XX:StartFlightRecording", "jdk.jfr"),
    ("-XX:FlightRecorderOptions", "jdk.jfr"),
    ("-XX:+EnableJVMCI", "jdk.internal.vm.ci"),
];
/// A module that only a string names is kept if it is smaller than this. Larger ones are tools that code looks for.
const SMALL: u64 = 1 << 20;

/// The answer of `jlink`. It serialises to its JSON.
#[derive(Debug, Serialize)]
pub struct RuntimePlan {
    /// The JDK that the modules are of.
    pub runtime: RuntimeInfo,
    /// Every module of the image.
    pub modules: Vec<PlannedModule>,
    /// Those that are named only by code which never loads.
    pub left_out: Vec<PlannedModule>,
    /// For the JDK's `jlink`, less `--output`.
    pub args: Vec<String>,
    /// What the plan can't know.
    pub doubts: Vec<String>,
}

/// A module of the JDK.
#[derive(Debug, Serialize)]
pub struct PlannedModule {
    /// Its name.
    pub name: String,
    /// What needs it, or names it.
    pub why: String,
    /// The size of its classes and resources, unless the runtime is only a description.
    pub bytes: Option<u64>,
}

fn size_of(runtime: &Runtime, name: &str) -> Option<u64> {
    let root =
        &runtime.modules.iter().find(|module| module.name() == name).filter(|_| runtime.home.is_some())?.root;
    Some(root.names().iter().filter_map(|entry| Some(root.read(entry).ok()?.len() as u64)).sum())
}

/// Each with its reason, and without those that they require.
pub(super) fn needed_modules(simulation: &Simulation, usage: &Usage) -> BTreeMap<String, String> {
    let (runtime, jvm) = (&simulation.setup.runtime, simulation.jvm());
    let owners: HashMap<&str, &str> = runtime
        .modules
        .iter()
        .flat_map(|module| module.descriptor.packages.iter().map(|package| (&**package, module.name())))
        .collect();
    let mut needed = BTreeMap::from([(JAVA_BASE.to_owned(), "every runtime has it".to_owned())]);
    let mut need =
        |module: &str, why: &dyn Fn() -> String| _ = needed.entry(module.into()).or_insert_with(why);
    for module in jvm.modules().filter(|module| module.reference.site != Site::System) {
        let required = module.descriptor().requires.iter().filter(|requires| !requires.is_static);
        required.for_each(|requires| {
            need(&requires.name, &|| format!("the module {} requires it", module.name()))
        });
    }
    let mut is_small = HashMap::new();
    for wants_links in [true, false] {
        for (location, root) in &usage.roots {
            for (package, user) in root
                .packages
                .iter()
                .filter(|(package, _)| root.linked_packages.contains(*package) == wants_links)
            {
                let Some(&module) = owners.get(&**package) else { continue };
                let why = |verb| format!("{user} in {} {verb} {package}", simulation.brief(location));
                if wants_links {
                    need(module, &|| why("uses"));
                } else if *is_small
                    .entry(module)
                    .or_insert_with(|| size_of(runtime, module).is_none_or(|size| size < SMALL))
                {
                    need(module, &|| why("names a class of"));
                }
            }
        }
    }
    for (location, _) in usage.roots.iter().filter(|(_, root)| root.words.contains("getSystemJavaCompiler")) {
        need("jdk.compiler", &|| format!("{} asks for the Java compiler", simulation.brief(location)));
    }
    usage.providers.iter().for_each(|(module, why)| need(module, &|| why.clone()));
    for option in simulation.launch.vm_options.iter().filter_map(|&origin| simulation.launch.setting(origin))
    {
        let text = option.text();
        let implied = OF_OPTIONS.iter().filter(|(start, _)| text.starts_with(start));
        implied.for_each(|(start, module)| need(module, &|| format!("the option {start} needs it")));
    }
    let main_module = simulation.launch.boot.main_module.iter().map(|module| &*module.value);
    main_module.for_each(|module| need(module, &|| "it is the main module".into()));
    if needed.contains_key("jdk.compiler") {
        needed.entry("jdk.zipfs".into()).or_insert("jdk.compiler reads jars through it".into());
    }
    needed.retain(|name, _| runtime.modules.iter().any(|module| module.name() == name));
    needed
}

/// Adds what these modules require. Gives those of them that none of the others brings.
pub(super) fn complete(runtime: &Runtime, modules: &mut BTreeMap<String, String>) -> Vec<String> {
    let (mut pending, mut brought) = (Vec::from_iter(modules.keys().cloned()), BTreeSet::new());
    while let Some(name) = pending.pop() {
        let module = runtime.modules.iter().find(|module| module.name() == name);
        for requires in module
            .iter()
            .flat_map(|module| &module.descriptor.requires)
            .filter(|requires| !requires.is_static)
        {
            modules.entry(requires.name.to_string()).or_insert_with(|| format!("{name} requires it"));
            pending.extend(brought.insert(requires.name.to_string()).then(|| requires.name.to_string()));
        }
    }
    modules.keys().filter(|name| !brought.contains(*name)).cloned().collect()
}

impl RuntimePlan {
    /// The smallest runtime on which the launch does what it does now.
    pub fn of(simulation: &Simulation, options: Options<'_>) -> Result<Self, PlanError> {
        ensure_runs(simulation)?;
        let (runtime, usage) = (&simulation.setup.runtime, usage_of(simulation, options)?);
        let mut needed = needed_modules(simulation, &usage);
        let added = simulation
            .launch
            .options(crate::launch::OptionKind::AddModules)
            .flat_map(|(_, option)| option.value.split(','));
        for name in added.filter(|name| runtime.modules.iter().any(|module| module.name() == *name)) {
            needed.entry(name.into()).or_insert("--add-modules names it".into());
        }
        let roots = complete(runtime, &mut needed);
        let mut left_out = BTreeMap::<&str, Vec<&str>>::new();
        for (location, root) in &usage.roots {
            let named = root.jdk_modules.iter().filter(|module| !needed.contains_key(*module));
            named.for_each(|module| left_out.entry(module).or_default().push(simulation.brief(location)));
        }
        let planned =
            |name: &str, why| PlannedModule { name: name.into(), why, bytes: size_of(runtime, name) };
        let mut doubts = vec!["a class whose name is made at run time, or stands in a file outside the launch, is not seen; --replay with a recording adds what a run loaded".into()];
        if !needed.contains_key("jdk.localedata") {
            doubts.push("numbers and dates come out as in English, whatever the machine's locale; add jdk.localedata for others".into());
        }
        Ok(Self {
            runtime: RuntimeInfo::of(simulation),
            modules: needed.into_iter().map(|(name, why)| planned(&name, why)).collect(),
            left_out: left_out
                .into_iter()
                .map(|(name, jars)| {
                    planned(name, format!("only code that never loads names it, in {}", some_of(jars, 2)))
                })
                .collect(),
            args: ["--add-modules", &roots.join(","), "--no-header-files", "--no-man-pages"]
                .map(String::from)
                .into(),
            doubts,
        })
    }

    /// Those that `known` modules neither are nor require.
    pub fn beyond(&self, runtime: &Runtime, known: &[String]) -> Vec<String> {
        let mut covered = known.iter().map(|name| (name.clone(), String::new())).collect();
        complete(runtime, &mut covered);
        self.modules
            .iter()
            .map(|module| module.name.clone())
            .filter(|name| !covered.contains_key(name))
            .collect()
    }

    /// The modules with their reasons, and then the command.
    pub fn write(&self, text: &mut Text) {
        let row = |module: &PlannedModule| {
            let size = module.bytes.map(|bytes| format!("{:5.1} MB", bytes as f64 / 1e6));
            [module.name.clone(), size.unwrap_or_default(), module.why.clone()]
        };
        text.line(format_args!(
            "it needs {} of JDK {}",
            crate::text::counted(self.modules.len(), "module"),
            self.runtime.version
        ));
        text.table(&Vec::from_iter(self.modules.iter().map(row)));
        if !self.left_out.is_empty() {
            text.line("left out");
            text.table(&Vec::from_iter(self.left_out.iter().map(row)));
        }
        self.doubts.iter().for_each(|doubt| text.line(format_args!("note: {doubt}")));
        text.line("");
        text.line(format_args!(
            "jlink {} --output runtime",
            Vec::from_iter(self.args.iter().map(|word| quoted(word))).join(" ")
        ));
    }
}
