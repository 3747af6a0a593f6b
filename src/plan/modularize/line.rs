//! The command line for a placement: its paths, roots, reads, exports and opens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bootlayer_modules::boot::PATH_SEPARATOR;
use bootlayer_modules::descriptor::Descriptor;
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::finder::Site;
use hashbrown::{HashMap, HashSet};

use crate::analysis::link::usage::{BUNDLE_CONTROL, RootUsage, Usage};
use crate::known::publisher;
use crate::launch::{Input, OptionKind, Setting, Target};
use crate::plan::jlink::needed_modules;
use crate::plan::placement::{Place, Placement};
use crate::simulation::Simulation;

const UNNAMED: &str = "ALL-UNNAMED";
const NATIVE_ACCESS: &str = "--enable-native-access";

/// A plan in the making.
pub struct Planner<'s> {
    pub(super) simulation: &'s Simulation,
    pub placement: Placement<'s>,
    pub(super) usage: &'s Usage,
    /// What linking an earlier attempt showed to be needed.
    pub(super) more_options: Vec<String>,
    jdk_modules: Vec<String>,
}

impl<'s> Planner<'s> {
    pub fn new(simulation: &'s Simulation, mut placement: Placement<'s>, usage: &'s Usage) -> Self {
        let has_control = |location: &str| {
            usage.roots.get(location).is_some_and(|root| root.words.contains(BUNDLE_CONTROL))
        };
        for jar in placement
            .jars
            .iter_mut()
            .filter(|jar| jar.place != Place::Dropped && has_control(jar.root.location()))
        {
            jar.stay(format!("it uses {BUNDLE_CONTROL}, which throws in a named module"));
        }
        let modules = placement.jars.iter().filter_map(|jar| jar.module());
        let required: HashSet<String> =
            modules.flat_map(|module| &module.requires).map(|requires| requires.name.to_string()).collect();
        for jar in &mut placement.jars {
            let hides_packages = |module: &Descriptor| {
                !module.is_automatic()
                    && module.exports.len() < module.packages.len()
                    && !required.contains(&*module.name)
            };
            let uses_lookups = usage
                .roots
                .get(jar.root.location())
                .is_some_and(|root| root.words.contains("privateLookupIn"));
            if uses_lookups && jar.module().is_some_and(hides_packages) {
                jar.stay("it can define classes in other modules, and its descriptor would keep them from its packages".into());
            }
        }
        placement.settle();
        let jdk_modules = needed_modules(simulation, usage).into_keys().collect();
        Self { simulation, placement, usage, more_options: Vec::new(), jdk_modules }
    }

    pub(super) fn application_arguments(&self) -> Vec<String> {
        let launch = &self.simulation.launch;
        launch.words[launch.application_arguments.clone()].iter().map(|word| word.text.clone()).collect()
    }

    /// A target's launch runs in a directory of its own, so its paths are given whole.
    fn shown<'a>(&self, location: &'a str) -> &'a str {
        if self.simulation.setup.artifact.is_some() { location } else { self.simulation.short(location) }
    }

    /// Each jar's module, or `ALL-UNNAMED`, with what its code does.
    fn users(&self) -> impl Iterator<Item = (Option<&Descriptor>, &RootUsage)> {
        let jars = self.placement.jars.iter().enumerate().filter(|(_, jar)| jar.place != Place::Dropped);
        jars.filter_map(|(at, jar)| {
            Some((self.placement.module_of(at), self.usage.roots.get(jar.root.location())?))
        })
    }

    fn descriptor(&self, name: &str) -> Option<&Descriptor> {
        let observable = self.simulation.jvm().boot_layer().configuration.observable();
        let own =
            self.placement.jars.iter().filter_map(|jar| jar.module()).find(|module| *module.name == *name);
        own.or_else(|| Some(&observable.find(name)?.descriptor))
    }

    /// The modules that these lead to, by all that they require or only by what they pass on.
    fn closure<'a>(
        &'a self,
        start: impl IntoIterator<Item = &'a str>,
        only_transitive: bool,
    ) -> HashSet<&'a str> {
        let (mut pending, mut all) = (Vec::from_iter(start), HashSet::new());
        while let Some(name) = pending.pop() {
            let Some(module) = self.descriptor(name).filter(|_| all.insert(name)) else { continue };
            let further = module
                .requires
                .iter()
                .filter(|one| if only_transitive { one.transitive } else { !one.is_static });
            pending.extend(further.map(|one| &*one.name));
            // One automatic module brings all the others.
            if module.is_automatic() {
                let others = self
                    .placement
                    .jars
                    .iter()
                    .filter_map(|jar| jar.module())
                    .filter(|other| other.is_automatic());
                all.extend(others.map(|other| &*other.name));
            }
        }
        all
    }

    /// `links` is the directory of the links to jars that need another name.
    pub fn args(&self, links: &Path, with_secrets: bool) -> Vec<String> {
        let (launch, jars) = (&self.simulation.launch, &self.placement.jars);
        let (mut args, mut module_path) = (Vec::new(), Vec::new());
        let mut written =
            Vec::from_iter(launch.vm_options.iter().filter_map(|&origin| launch.setting(origin)));
        written.extend(launch.settings.iter().filter(|one| matches!(one.input, Input::Manifest(_))));
        written.dedup();
        for option in written.into_iter().filter(|one| !matches!(one.input, Input::Default | Input::Runtime))
        {
            let value = if with_secrets { option.written_value() } else { &option.value };
            let is_inherited = matches!(option.input, Input::Variable(_));
            match option.meaning {
                OptionKind::ModulePath => module_path = vec![value.into()],
                OptionKind::AddOpens | OptionKind::AddExports => args.extend(self.carried_over(option)),
                _ if option.text().starts_with(NATIVE_ACCESS)
                    || option.prefix.starts_with("Enable-Native") =>
                {
                    args.push(self.native_access(option))
                }
                OptionKind::ClassPath
                | OptionKind::Target
                | OptionKind::Launcher
                | OptionKind::OptionsFile => {}
                _ if is_inherited || matches!(option.input, Input::Manifest(_)) => {}
                _ => args.extend(option.with_value(value)),
            }
        }
        let path_of = |place| {
            Vec::from_iter(
                jars.iter()
                    .filter(|jar| jar.place == place)
                    .map(|jar| self.shown(jar.root.location()).to_owned()),
            )
        };
        for (at, jar) in jars.iter().enumerate().filter(|(_, jar)| jar.place == Place::Module) {
            let link = jar.link.as_ref().map(|name| links.join(name).to_string_lossy().into());
            module_path.push(link.unwrap_or_else(|| self.shown(jar.root.location()).into()));
            let patches = path_of(Place::Patch(at)).join(&PATH_SEPARATOR.to_string());
            args.extend(
                jar.module()
                    .filter(|_| !patches.is_empty())
                    .map(|module| format!("--patch-module={}={patches}", module.name)),
            );
        }
        let all = || jars.iter().map(|jar| self.shown(jar.root.location()).to_owned()).collect();
        let class_path = if self.keeps_class_path() { all() } else { path_of(Place::ClassPath) };
        for (flag, path) in
            [("-p", module_path), ("-cp", class_path)].into_iter().filter(|(_, path)| !path.is_empty())
        {
            args.extend([flag.into(), path.join(&PATH_SEPARATOR.to_string())]);
        }
        let (main_module, main) = self.main();
        args.extend(self.roots(main_module).into_iter().chain(self.grants()));
        let is_resolvable = |option: &&String| {
            option.split(['=', '/', ',']).nth(1).is_some_and(|name| self.descriptor(name).is_some())
        };
        args.extend(self.more_options.iter().filter(is_resolvable).cloned());
        [args, main].concat()
    }

    /// Whether the application itself reads `java.class.path`, as a compiler does. Its modules are then listed there too.
    pub(super) fn keeps_class_path(&self) -> bool {
        let Some(main) = self.main_class() else { return false };
        self.placement.jars.iter().any(|jar| {
            self.usage
                .roots
                .get(jar.root.location())
                .is_some_and(|root| root.words.contains("java.class.path"))
                && jar.packages.iter().any(|package| publisher(package) == publisher(package_of(&main)))
        })
    }

    /// The dotted name of a main class on the class path.
    pub(super) fn main_class(&self) -> Option<String> {
        match &self.simulation.launch.target.as_ref()?.value {
            Target::Class(class) | Target::Jar { main_class: Ok(class), .. } => Some(class.replace('/', ".")),
            _ => None,
        }
    }

    /// The main module, and the words that name what is run.
    fn main(&self) -> (Option<&str>, Vec<String>) {
        let Some(class) = self.main_class() else {
            return match self.simulation.launch.target.as_ref().map(|target| &target.value) {
                Some(Target::Module { module, class }) => (
                    Some(module),
                    vec![
                        "-m".into(),
                        class.iter().fold(module.clone(), |name, class| format!("{name}/{class}")),
                    ],
                ),
                Some(Target::Source(file)) => (None, vec![file.clone()]),
                _ => (None, Vec::new()),
            };
        };
        let holder = self.placement.jars.iter().position(|jar| jar.packages.contains(package_of(&class)));
        match holder.and_then(|at| self.placement.module_of(at)) {
            Some(module) => (Some(&module.name), vec!["-m".into(), format!("{}/{class}", module.name)]),
            None => (None, vec![class]),
        }
    }

    /// A main module takes the place of the JDK's default roots.
    fn roots(&self, main: Option<&str>) -> Option<String> {
        let own = Vec::from_iter(self.placement.jars.iter().filter_map(|jar| Some(&*jar.module()?.name)));
        let reached = self.closure(main, false);
        let is_all_needed = own.iter().any(|name| !reached.contains(name));
        let mut reached =
            if is_all_needed { self.closure(own.into_iter().chain(main), false) } else { reached };
        let mut roots = Vec::from_iter(is_all_needed.then_some("ALL-MODULE-PATH"));
        let was_resolved = |name: &&str| {
            self.simulation
                .jvm()
                .modules()
                .any(|one| one.name() == *name && one.reference.site == Site::System)
        };
        let mut wanted = Vec::from_iter(
            self.jdk_modules.iter().map(String::as_str).filter(was_resolved).filter(|_| main.is_some()),
        );
        wanted.sort_by_cached_key(|&name| std::cmp::Reverse(self.closure([name], false).len()));
        for name in wanted {
            if !reached.contains(name) && name != "java.base" {
                roots.push(name);
                reached.extend(self.closure([name], false));
            }
        }
        (!roots.is_empty()).then(|| format!("--add-modules={}", roots.join(",")))
    }

    /// What the class path was given goes to the modules whose code can need it.
    fn targets(&self, needs: impl Fn(&RootUsage) -> bool) -> String {
        let named =
            self.users().filter(|(_, usage)| needs(usage)).filter_map(|(module, _)| Some(&*module?.name));
        let unnamed = self.users().any(|(module, _)| module.is_none()).then_some(UNNAMED);
        Vec::from_iter(BTreeSet::from_iter(named.chain(unnamed))).join(",")
    }

    fn carried_over(&self, option: &Setting) -> Vec<String> {
        let (is_opens, is_in_manifest) =
            (option.meaning == OptionKind::AddOpens, matches!(option.input, Input::Manifest(_)));
        let grants = match is_in_manifest {
            true => Vec::from_iter(option.value.split_whitespace().map(|what| (what, UNNAMED))),
            false => Vec::from_iter(option.value.split_once('=')),
        };
        let carried = |(what, whom): (&str, &str)| {
            let package = what.split_once('/')?.1;
            let needs = |usage: &RootUsage| match is_opens {
                true => usage.reflects_blindly || usage.packages.contains_key(package),
                false => usage.packages.contains_key(package),
            };
            let whom =
                whom.split(',').map(|name| if name == UNNAMED { self.targets(needs) } else { name.into() });
            let whom = Vec::from_iter(whom.filter(|names| !names.is_empty())).join(",");
            (!whom.is_empty())
                .then(|| format!("--add-{}={what}={whom}", if is_opens { "opens" } else { "exports" }))
        };
        grants.into_iter().filter_map(carried).collect()
    }

    fn native_access(&self, option: &Setting) -> String {
        let needs = |usage: &RootUsage| {
            usage.words.contains("loadLibrary") || usage.words.contains("java/lang/foreign/Linker")
        };
        let (text, targets) = (option.text(), Some(self.targets(needs)).filter(|names| !names.is_empty()));
        let named = text.rsplit(['=', ' ']).next().unwrap_or_default();
        format!("{NATIVE_ACCESS}={}", named.replace(UNNAMED, targets.as_deref().unwrap_or(UNNAMED)))
    }

    /// The reads and exports that code needs, and that descriptors do not give.
    fn grants(&self) -> Vec<String> {
        let jars = self.placement.jars.iter().enumerate().filter(|(_, jar)| jar.place != Place::Dropped);
        let mut owners: HashMap<&str, Option<&Descriptor>> = jars
            .flat_map(|(at, jar)| {
                jar.packages.iter().map(move |package| (&**package, self.placement.module_of(at)))
            })
            .collect();
        let of_jvm = Vec::from_iter(self.simulation.jvm().modules().map(|module| module.descriptor()));
        owners.extend(
            of_jvm
                .iter()
                .flat_map(|&module| module.packages.iter().map(move |package| (&**package, Some(module)))),
        );
        let mut all = BTreeMap::<String, BTreeSet<&str>>::new();
        for (user, usage) in self.users() {
            let (name, explicit) =
                (user.map_or(UNNAMED, |module| &module.name), user.filter(|module| !module.is_automatic()));
            let read =
                explicit.map(|module| self.closure(module.requires.iter().map(|one| &*one.name), true));
            // `privateLookupIn` needs a read of the module of any class that it is handed. Only open ones allow it.
            if let Some(read) = read.as_ref().filter(|_| usage.words.contains("privateLookupIn")) {
                let open = self.users().filter(|(other, _)| other.is_none_or(Descriptor::is_automatic));
                let open = open.map(|(other, _)| other.map_or(UNNAMED, |module| &module.name));
                for other in open.filter(|other| !read.contains(other)) {
                    all.entry(format!("--add-reads={name}")).or_default().insert(other);
                }
            }
            for (package, owner) in
                usage.packages.keys().filter_map(|package| Some((package, *owners.get(&**package)?)))
            {
                let other = owner.map_or(UNNAMED, |module| &module.name);
                if other != name
                    && usage.linked_packages.contains(package)
                    && read.as_ref().is_some_and(|read| !read.contains(other))
                {
                    all.entry(format!("--add-reads={name}")).or_default().insert(other);
                }
                let is_new = |module: &Descriptor| !of_jvm.iter().any(|old| std::ptr::eq(*old, module));
                if other != name
                    && owner.is_some_and(|module| {
                        is_new(module) && !module.is_automatic() && !module.exports_to(package, name)
                    })
                {
                    all.entry(format!("--add-exports={other}/{package}")).or_default().insert(name);
                }
            }
        }
        all.into_iter()
            .map(|(option, names)| format!("{option}={}", Vec::from_iter(names).join(",")))
            .collect()
    }
}
