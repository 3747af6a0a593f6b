//! Where each jar of a class path can go without changing which classes, providers and configuration files are found.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bootlayer_modules::descriptor::names::{is_identifier, is_qualified_name, package_of};
use bootlayer_modules::descriptor::{Descriptor, Obstacle, PlainJar, automatic_name, derive_automatic};
use bootlayer_modules::finder::{Finder, ModuleRef};
use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::origin::Given;
use bootlayer_modules::parallel;
use bootlayer_modules::services::service_files;
use bootlayer_modules::source::{Root, class_of};
use hashbrown::HashMap;

use crate::analysis::link::usage::is_about_the_jar;
use crate::known::known;
use crate::simulation::Simulation;
use crate::text::{file_name, some_of};

/// A jar's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Module,
    /// In the module of the jar at this position.
    Patch(usize),
    ClassPath,
    Dropped,
}

/// An element of the class path.
pub struct Jar<'s> {
    pub root: &'s Root,
    pub place: Place,
    pub why: String,
    /// What it would be as a module.
    pub descriptor: Option<Descriptor>,
    /// The name that its file needs, if that is another.
    pub link: Option<String>,
    /// Those that have its classes.
    pub packages: BTreeSet<String>,
    /// The providers that its service files list.
    pub services: BTreeMap<String, Vec<String>>,
}

/// The jars, in the order of the class path.
pub struct Placement<'s> {
    simulation: &'s Simulation,
    pub jars: Vec<Jar<'s>>,
}

/// Such as `spark.core.v2.v13` for `spark.core.2.13`.
pub fn legal_name(name: &str) -> String {
    let mut legal = String::new();
    for word in name.split('.').filter(|word| !word.is_empty()) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        legal += if legal.is_empty() { "" } else { "." };
        legal += &if is_number {
            format!("v{word}")
        } else if is_identifier(word) {
            word.into()
        } else {
            format!("{word}x")
        };
    }
    if legal.is_empty() { "unnamed".into() } else { legal }
}

impl<'s> Jar<'s> {
    fn read(simulation: &Simulation, root: &'s Root) -> Self {
        let names = root.names();
        let classes = names
            .iter()
            .filter(|name| !name.starts_with("META-INF/") && !name.ends_with("module-info.class"));
        let mut jar = Self {
            root,
            place: Place::Module,
            why: String::new(),
            descriptor: None,
            link: None,
            packages: classes
                .filter_map(|name| class_of(name))
                .map(|class| package_of(&class).into())
                .collect(),
            services: service_files(root, &names)
                .map(|(service, lines)| (service.into(), lines))
                .filter(|(_, lines)| !lines.is_empty())
                .collect(),
        };
        let is_explicit = root.find("module-info.class").is_some();
        if root.source.as_jar().is_none() && !is_explicit {
            jar.stay("a directory is a module only with a module-info.class".into());
        } else if let Some(package) =
            jar.packages.iter().find(|name| !name.is_empty() && !is_qualified_name(name))
        {
            jar.stay(format!("no module can have its package {package}, whose name is not legal in Java"));
        } else if is_explicit {
            let path = [Given::new(root.location(), Default::default())];
            let (finder, faults) =
                Finder::on_path(&simulation.setup.files, &path, simulation.release(), &mut Vec::new());
            jar.descriptor =
                finder.modules().first().map(|module: &Arc<ModuleRef>| module.descriptor.clone());
            jar.why = "it has a module descriptor".into();
            if jar.descriptor.is_none() {
                let cause = faults.first().map(|fault| fault.throwable(simulation.release()).message);
                jar.stay(format!("the JVM refuses its descriptor: {}", cause.unwrap_or_default()));
            }
        } else {
            jar.derive(simulation, file_name(root.location()));
        }
        jar
    }

    fn derive(&mut self, simulation: &Simulation, file: &str) {
        let (root, names) = (self.root, self.root.names());
        let attribute = |name| root.source.as_jar()?.attribute(name);
        let entries = Vec::from_iter(names.iter().map(|name| &**name).filter(|name| !name.ends_with('/')));
        let read = |entry: &str| root.read(entry).ok().map(Vec::from);
        let stated = attribute("Automatic-Module-Name");
        let plain = PlainJar {
            file_name: file,
            automatic_module_name: stated,
            main_class: None,
            entries: &entries,
            read: &read,
        };
        let renamed = format!("{}.jar", legal_name(&automatic_name(file).0));
        match derive_automatic(&plain, simulation.release()) {
            Ok(descriptor) if file.ends_with(".jar") => {
                self.link = (file != file_name(root.location())).then(|| file.into());
                self.why = match (&self.link, stated) {
                    (Some(_), _) => {
                        "its file's name gives no module name that will do, so it needs a link under another"
                    }
                    (_, Some(_)) => "its manifest names it as an automatic module",
                    _ => "its file's name names it as an automatic module",
                }
                .into();
                self.descriptor = Some(descriptor);
            }
            Err(refusal) if refusal.obstacle != Obstacle::FileName || renamed == file => {
                self.stay(format!("it can't be an automatic module: {}", refusal.cause.message));
            }
            _ => self.derive(simulation, &renamed),
        }
    }

    pub fn stay(&mut self, why: String) {
        (self.place, self.why) = (Place::ClassPath, why);
    }

    /// Its descriptor, while it is a module of its own.
    pub fn module(&self) -> Option<&Descriptor> {
        self.descriptor.as_ref().filter(|_| self.place == Place::Module)
    }

    /// The packages that it claims, which for an explicit module include those of resources.
    fn claims(&self) -> impl Iterator<Item = &str> {
        let declared = self.module().into_iter().flat_map(|module| &module.packages).map(|name| &**name);
        self.packages.iter().map(String::as_str).chain(declared).filter(|name| is_qualified_name(name))
    }

    /// A patch's service files and overlays count for nothing, and its resources hide those of its module.
    fn can_patch(&self, others: &[&Self]) -> bool {
        let resources = self
            .root
            .names()
            .into_iter()
            .filter(|name| !name.ends_with(".class") && !name.ends_with('/') && !is_about_the_jar(name));
        let hides = |name: &str| {
            others.iter().any(|other| {
                other.root.read(name).is_ok_and(|theirs| self.root.read(name).is_ok_and(|own| own != theirs))
            })
        };
        self.services.is_empty()
            && !self.packages.contains("")
            && self.root.source.entries().iter().all(|name| {
                !name.starts_with("META-INF/versions/") || !name.ends_with(".class") || is_about_the_jar(name)
            })
            && !resources.into_iter().any(|name| hides(&name))
    }
}

impl<'s> Placement<'s> {
    pub fn of(simulation: &'s Simulation) -> Self {
        let elements = simulation.jvm().loader(LoaderId::APP).path.elements();
        let jars = parallel::map(elements, |element| Jar::read(simulation, &element.root));
        let mut placement = Self { simulation, jars };
        placement.yield_to_the_boot_layer();
        placement.settle();
        placement
    }

    pub fn name(&self, at: usize) -> &'s str {
        self.simulation.brief(self.jars[at].root.location())
    }

    /// The module that a jar's classes are in.
    pub fn module_of(&self, at: usize) -> Option<&Descriptor> {
        if let Place::Patch(host) = self.jars[at].place {
            self.jars[host].module()
        } else {
            self.jars[at].module()
        }
    }

    fn yield_to_the_boot_layer(&mut self) {
        let (jvm, runtime) = (self.simulation.jvm(), &self.simulation.setup.runtime);
        let owner = |package: &str| {
            Some(jvm.module(jvm.boot_layer().configuration.packages().owner(package)?).name())
        };
        for jar in &mut self.jars {
            let has_resources = jar
                .root
                .names()
                .iter()
                .any(|name| !name.ends_with(".class") && !name.ends_with('/') && !is_about_the_jar(name));
            let owned = jar.claims().find_map(|package| Some((package.to_owned(), owner(package)?)));
            let name = jar.module().map(|module| module.name.to_string()).unwrap_or_default();
            match owned {
                Some((_, module))
                    if !has_resources && jar.packages.iter().all(|package| owner(package).is_some()) =>
                {
                    (jar.place, jar.why) = (
                        Place::Dropped,
                        format!("{module} has its packages, so none of its classes ever loads"),
                    );
                }
                Some((package, module)) => {
                    jar.stay(format!("it has the package {package}, as {module} does"))
                }
                None if jvm
                    .modules()
                    .map(|one| one.name())
                    .chain(runtime.modules.iter().map(|one| one.name()))
                    .any(|other| other == name) =>
                {
                    jar.stay(format!("there is a module {name} already"));
                }
                None if jar.packages.iter().any(|package| package.starts_with("java.")) => {
                    jar.stay("it has a package under java".into())
                }
                None => {}
            }
        }
    }

    /// Applies each rule until none has more to say. Jars only ever move towards the class path.
    pub fn settle(&mut self) {
        while let Some((at, why)) = self
            .merge_split_packages()
            .or_else(|| self.same_name())
            .or_else(|| self.unmet())
            .or_else(|| self.out_of_order())
        {
            self.jars[at].stay(why);
        }
    }

    fn modules(&self) -> impl Iterator<Item = (usize, &Descriptor)> {
        self.jars.iter().enumerate().filter_map(|(at, jar)| Some((at, jar.module()?)))
    }

    /// A package is in one module, which hides the class path's classes of it.
    fn merge_split_packages(&mut self) -> Option<(usize, String)> {
        let home = |at: usize| if let Place::Patch(host) = self.jars[at].place { host } else { at };
        if let Some(at) = (0..self.jars.len()).find(|&at| home(at) != at && self.module_of(at).is_none()) {
            return Some((
                at,
                format!("it shares a package with {}, which stays on the class path", self.name(home(at))),
            ));
        }
        let mut holders = HashMap::new();
        let present = (0..self.jars.len()).filter(|&at| self.jars[at].place != Place::Dropped);
        let mut claims = present.flat_map(|at| self.jars[at].claims().map(move |package| (package, at)));
        let is_outside = |at: usize| self.jars[at].place == Place::ClassPath;
        let (package, first, second) = claims.find_map(|(package, at)| {
            let first = *holders.entry(package).or_insert(at);
            (home(first) != home(at) && !(is_outside(first) && is_outside(at)))
                .then(|| (package.to_owned(), first, at))
        })?;
        drop(claims);
        drop(holders);
        let shares = |other: usize| format!("it shares the package {package} with {}", self.name(other));
        if let Some((outside, inside)) =
            [(first, second), (second, first)].into_iter().find(|&(one, _)| is_outside(one))
        {
            return Some((inside, shares(outside) + ", which stays on the class path"));
        }
        let group = Vec::from_iter(
            (0..self.jars.len()).filter(|&at| [home(first), home(second)].contains(&home(at))),
        );
        // Patches come before their module, so where copies differ the last jar must be the module.
        let can_host = |&&host: &&usize| {
            let others = |at: usize| {
                Vec::from_iter(group.iter().filter(|&&other| other != at).map(|&other| &self.jars[other]))
            };
            let hides_host = |at: usize| {
                at > host
                    && self.jars[at].root.names().iter().any(|name| {
                        name.ends_with(".class")
                            && !is_about_the_jar(name)
                            && self.jars[host].root.find(name).is_some()
                    })
            };
            self.jars[host].descriptor.as_ref().is_some_and(Descriptor::is_automatic)
                && group
                    .iter()
                    .filter(|&&at| at != host)
                    .all(|&at| self.jars[at].can_patch(&others(at)) && !hides_host(at))
        };
        let Some(&host) = group.iter().filter(can_host).max_by_key(|&&at| self.jars[at].packages.len())
        else {
            return Some((
                second,
                shares(first)
                    + ", and as a patch one of them would lose its providers, overlays or resources",
            ));
        };
        for &at in &group {
            let jar = if at == host {
                (Place::Module, "the jars that share its packages are patched into it".into())
            } else {
                (Place::Patch(host), format!("it shares a package with {}", self.name(host)))
            };
            (self.jars[at].place, self.jars[at].why) = jar;
        }
        self.merge_split_packages()
    }

    fn same_name(&self) -> Option<(usize, String)> {
        let mut named = HashMap::new();
        self.modules().find_map(|(at, module)| {
            let first = *named.entry(&*module.name).or_insert(at);
            (first != at)
                .then(|| (at, format!("{} has the same module name, {}", self.name(first), module.name)))
        })
    }

    /// What an explicit module's descriptor demands, or leaves out.
    fn unmet(&self) -> Option<(usize, String)> {
        let observable = self.simulation.jvm().boot_layer().configuration.observable();
        let exists = |name: &str| {
            observable.find(name).is_some() || self.modules().any(|(_, other)| *other.name == *name)
        };
        self.modules().filter(|(_, module)| !module.is_automatic()).find_map(|(at, module)| {
            let absent = Vec::from_iter(
                module
                    .requires
                    .iter()
                    .filter(|one| !one.is_static && !exists(&one.name))
                    .map(|one| &one.name),
            );
            let declares = |service: &str, class: &str| {
                module
                    .provides
                    .iter()
                    .any(|one| *one.service == *service && one.providers.iter().any(|own| **own == *class))
            };
            let mut listed = self.jars[at]
                .services
                .iter()
                .flat_map(|(service, classes)| classes.iter().map(move |class| (service, class)));
            let undeclared = listed.find(|(service, class)| !declares(service, class));
            let why = match undeclared {
                _ if !absent.is_empty() => {
                    format!("its descriptor requires {}, which can't be resolved", some_of(absent, 3))
                }
                Some((_, class)) => format!("its descriptor leaves out the provider {class}"),
                None => return None,
            };
            Some((at, why))
        })
    }

    /// Modules have no order, and come before the class path. So of what the first copy decides, only that one can be in a module.
    fn out_of_order(&self) -> Option<(usize, String)> {
        let services = self.jars.iter().flat_map(|jar| jar.services.keys());
        let services = services
            .filter(|service| known().first_provider_wins.iter().any(|start| service.starts_with(start)));
        let entries = services
            .map(|service| format!("META-INF/services/{service}"))
            .chain(known().configuration_files.iter().cloned());
        BTreeSet::from_iter(entries).iter().find_map(|entry| {
            let mut holders = (0..self.jars.len()).filter(|&at| self.jars[at].root.find(entry).is_some());
            let first = holders.next()?;
            let later = holders.find(|&at| self.module_of(at).is_some())?;
            Some((later, format!("as a module, its {entry} could come before that of {}", self.name(first))))
        })
    }
}
