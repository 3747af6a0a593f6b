//! Adding what a description says to a JVM that has booted.

mod quarkus;
mod spring_boot;
mod tomcat;
mod war;

use std::path::PathBuf;
use std::sync::Arc;

use bootlayer_modules::access::{Access, ModuleOrUnnamed};
use bootlayer_modules::boot::Boot;
use bootlayer_modules::fault::Fault;
use bootlayer_modules::finder::{Element, Finder, ModuleRef};
use bootlayer_modules::layer::LayerPlan;
use bootlayer_modules::loader::{Archive, ClassPath, Importing, Loader, LoaderId, Order};
use bootlayer_modules::origin::{Given, Origin};
use bootlayer_modules::osgi::{Framework, FrameworkPlan};
use bootlayer_modules::source::PathKind;

use super::{LayerError, LayerErrorKind};
use crate::launch::Setup;
use crate::launch::layers::{Definition, Entry, LayerKeys, LoaderKeys, Loaders, OrderKey, OsgiKeys, layrry};
use crate::launch::{Input, Launch, OptionKind, Setting, is_jar_name};

pub(crate) use spring_boot::SpringBoot;

/// What came of the layers and loaders, beyond the JVM that holds them and its faults.
#[derive(Debug, Default)]
pub struct Built {
    /// What else keeps one of them from being made.
    pub failures: Vec<LayerError>,
    /// The OSGi frameworks.
    pub frameworks: Vec<Framework>,
    /// The loader and the dotted name of Spring Boot's or Layrry's main class.
    pub main: Option<(LoaderId, String)>,
    /// The loader that a launcher or a container makes for the application.
    pub application: Option<LoaderId>,
    /// What else came of Spring Boot's launcher.
    pub(crate) spring_boot: Option<SpringBoot>,
    pub(crate) is_quarkus: bool,
    /// What a WAR is taken to get from its container.
    pub(crate) container_api: Option<crate::releases::ContainerApi>,
}

struct Builder<'a> {
    setup: &'a Setup,
    launch: &'a mut Launch,
    boot: &'a mut Boot,
    built: Built,
}

/// Adds Spring Boot's loader, and then each layer, loader and framework.
pub(crate) fn build(setup: &Setup, launch: &mut Launch, boot: &mut Boot) -> Built {
    let mut builder = Builder { setup, launch, boot, built: Built::default() };
    builder.add_spring_boot();
    let is_described = setup.layers.file.is_some() || setup.recording.is_some();
    if !is_described {
        builder.add_quarkus();
    }
    if let Some(war) = setup.artifact.as_ref().and_then(|artifact| artifact.war.as_ref()) {
        builder.add_war(war);
    }
    let of_tomcat = if is_described { Vec::new() } else { builder.tomcat() };
    for entry in of_tomcat.iter().chain(&setup.layers.entries) {
        match &entry.definition {
            Definition::Layer(keys) => builder.add_layer(entry, keys),
            Definition::Loader(keys) => builder.add_loader(entry, keys),
            Definition::Osgi(keys) => builder.add_framework(entry, keys),
        }
    }
    setup.layers.entries.iter().for_each(|entry| builder.check_names(entry));
    builder.built.application =
        builder.built.application.or_else(|| builder.boot.jvm.find_loader(&of_tomcat.first()?.name));
    builder.find_main();
    builder.grant_as_recorded();
    builder.built
}

impl Builder<'_> {
    /// The origin of a key's value, or of one of its items.
    fn origin(&mut self, entry: &Entry, key: &str, index: usize, value: &str) -> Origin {
        let input = Input::File(
            entry.file.clone().unwrap_or_else(|| format!("the definition of {}", entry.name).into()),
        );
        let line = entry.outline.at(key).at(index).line;
        self.launch.record(Setting::new(OptionKind::Declared, format!("{key} = "), value, input, line))
    }

    fn fail(&mut self, name: &str, origin: Origin, kind: LayerErrorKind) {
        self.built.failures.push(LayerError {
            name: name.into(),
            kind,
            origin,
            position: self.boot.faults.len(),
        });
    }

    /// The paths that exist. Any other is a mistake, though the JVM would pass over it.
    fn paths(&mut self, entry: &Entry, key: &str, written: &[PathBuf]) -> Vec<Given<PathBuf>> {
        let mut paths = Vec::new();
        for (index, written) in written.iter().enumerate() {
            let coordinates =
                if let Definition::Layer(keys) = &entry.definition { keys.modules.get(index) } else { None };
            let origin =
                self.origin(entry, key, index, coordinates.unwrap_or(&written.to_string_lossy().into()));
            let path = entry.base.join(written);
            let (files, text) = (&self.setup.files, path.to_string_lossy());
            if files.kind(text.split("!/").next().unwrap_or_default()) != PathKind::Missing {
                paths.push(Given::new(path.clone(), origin));
                continue;
            }
            let directory = path.parent().filter(|_| path.ends_with("*"));
            if let Some((directory, names)) =
                directory.and_then(|directory| Some((directory, files.list(directory).ok()?)))
            {
                let jars = names.iter().filter(|name| is_jar_name(name));
                paths.extend(jars.map(|name| Given::new(directory.join(name), origin)));
                continue;
            }
            let kind = LayerErrorKind::MissingPath {
                path: path.display().to_string(),
                coordinates: coordinates.cloned(),
            };
            self.fail(&entry.name, origin, kind);
        }
        paths
    }

    /// The description has checked the name as far as it can without the modules and bundles.
    fn loader(&mut self, entry: &Entry, key: &str, name: Option<&str>) -> Option<LoaderId> {
        let name = name?;
        let found = if matches!(name, "platform" | "ext") {
            Some(LoaderId::PLATFORM)
        } else {
            self.boot.jvm.find_loader(name)
        };
        if found.is_none() {
            let origin = self.origin(entry, key, 0, name);
            self.fail(&entry.name, origin, LayerErrorKind::UnknownParent(name.into()));
        }
        found
    }

    fn add_layer(&mut self, entry: &Entry, keys: &LayerKeys) {
        let (files, release) = (&self.setup.files, self.setup.runtime.release);
        if !release.has_modules() {
            let origin = self.origin(entry, "layer", 0, &entry.name);
            return self.fail(&entry.name, origin, LayerErrorKind::NoModules(release));
        }
        let path = self.paths(entry, "path", &keys.path);
        let (finder, faults) = if entry.is_archive {
            let unpack = |archive: Given<PathBuf>| {
                let jars = layrry::jars_in(files, &archive.value, release);
                Element::of_jars(files, archive, jars, release)
            };
            Finder::of_elements(&path.into_iter().map(unpack).collect::<Vec<_>>(), &mut self.boot.ignored)
        } else {
            Finder::on_path(files, &path, release, &mut self.boot.ignored)
        };
        self.boot.faults.extend(faults);
        let parents =
            Vec::from_iter(keys.parents.iter().filter_map(|name| self.boot.jvm.find_layer(name)).cloned());
        let above = if parents.is_empty() { &self.boot.jvm.layers()[..1] } else { &parents };
        let is_own = |module: &&Arc<ModuleRef>| {
            above.iter().all(|parent| parent.configuration.find(module.name()).is_none())
        };
        let finder = match keys.parents_first {
            true => Finder::new(finder.modules().iter().filter(is_own).cloned(), &mut Vec::new()),
            false => finder,
        };
        let root = |(index, name): (usize, &String)| {
            Given::new(name.as_str(), self.origin(entry, "roots", index, name))
        };
        let roots = keys.roots.as_ref().map(|names| names.iter().enumerate().map(root).collect());
        let plan = LayerPlan {
            loader_name: entry.loader_name(),
            parents,
            roots,
            bind: keys.bind,
            many_loaders: keys.loaders == Loaders::Many,
            parent_loader: self
                .loader(entry, "parent-loader", keys.parent_loader.as_deref())
                .unwrap_or(LoaderId::APP),
            ..LayerPlan::new(&entry.name, finder)
        };
        let made = self.boot.jvm.add_layer(&plan);
        let earlier =
            made.faults.iter().take_while(|fault| !matches!(fault, Fault::ProhibitedPackage { .. })).count();
        for conflict in &made.conflicts {
            let jvm = &self.boot.jvm;
            let exporters = conflict
                .exporters
                .map(|id| format!("{} in layer {}", jvm.module(id).name(), jvm.layer_of(id).name));
            let kind = LayerErrorKind::ImportConflict {
                package: conflict.package.to_string(),
                exporters,
                thrown: conflict.throwable(),
            };
            let (origin, position) =
                (self.origin(entry, "loaders", 0, "one"), self.boot.faults.len() + earlier);
            self.built.failures.push(LayerError { name: entry.name.clone(), kind, origin, position });
        }
        self.boot.faults.extend(made.faults);
    }

    fn add_loader(&mut self, entry: &Entry, keys: &LoaderKeys) {
        let (files, release) = (&self.setup.files, self.setup.runtime.release);
        let parent = self.loader(entry, "parent", keys.parent.as_deref()).unwrap_or(LoaderId::APP);
        let mut webapp = None;
        if let Some(Given { value: path, origin }) = self.paths(entry, "webapp", keys.webapp.as_slice()).pop()
        {
            match Archive::open(files, &path, release) {
                Ok(archive) => {
                    let delegate = keys.delegate.unwrap_or(false);
                    webapp =
                        Some(Loader::for_webapp(&entry.name, parent, &archive, delegate, release, origin));
                }
                Err(cause) => {
                    let kind =
                        LayerErrorKind::NotAWar { path: path.display().to_string(), reason: cause.message };
                    self.fail(&entry.name, origin, kind);
                }
            }
        }
        let loader = webapp.unwrap_or_else(|| {
            let path = ClassPath::with_nested(files, self.paths(entry, "path", &keys.path), release);
            let order =
                if keys.order == Some(OrderKey::ChildFirst) { Order::ChildFirst } else { Order::ParentFirst };
            if keys.imports.is_empty() && keys.fallbacks.is_empty() && !keys.inferred {
                return Loader::new(&entry.name, parent, path, order);
            }
            Loader::new(
                &entry.name,
                parent,
                path,
                Importing::new(order, keys.imports.clone(), keys.fallbacks.clone(), keys.inferred),
            )
        });
        self.boot.jvm.add_loader(loader);
    }

    fn add_framework(&mut self, entry: &Entry, keys: &OsgiKeys) {
        let plan = FrameworkPlan {
            name: entry.name.clone(),
            bundles: self.paths(entry, "bundles", &keys.bundles),
            boot_delegation: keys.boot_delegation.clone(),
            system_packages: keys.system_packages.clone(),
            parent: self.loader(entry, "parent", keys.parent.as_deref()),
        };
        match self.boot.jvm.add_framework(&self.setup.files, &plan) {
            Ok(framework) => self.built.frameworks.push(framework),
            Err(problem) => {
                let origin = self.origin(entry, "system-packages", 0, &plan.system_packages.join(","));
                self.fail(&entry.name, origin, LayerErrorKind::BadSystemPackages(problem.to_string()));
            }
        }
    }

    /// What can be judged only once all are made.
    fn check_names(&mut self, entry: &Entry) {
        let description = &self.setup.layers;
        if let Some(parent) = description.main.as_ref().and_then(|_| entry.later_parent(&description.entries))
        {
            let origin = self.origin(entry, "parents", 0, &parent.name);
            self.fail(&entry.name, origin, LayerErrorKind::LaterParent(parent.name.clone()));
        }
        let (Definition::Loader(keys), Some(_)) = (&entry.definition, &entry.file) else { return };
        let named = keys.imports.values().flatten().map(|name| ("imports", name));
        for (key, name) in named.chain(keys.fallbacks.iter().map(|name| ("fallbacks", name))) {
            if self.boot.jvm.find_loader(name).is_none() {
                let origin = self.origin(entry, key, 0, name);
                return self.fail(&entry.name, origin, LayerErrorKind::UnknownLoader(name.clone()));
            }
        }
    }

    fn grant_as_recorded(&mut self) {
        let (Some(recording), jvm) = (&self.setup.recording, &mut self.boot.jvm) else { return };
        for (kind, owner, package, party) in &recording.grants {
            // A layer file has other names for the layers.
            let find = |(layer, name): &(usize, String)| {
                let named = jvm.find_layer(recording.layer_names.get(*layer)?).into_iter();
                named.chain(jvm.layers()).find_map(|layer| Some(layer.configuration.find_own(name)?.id))
            };
            let party = party
                .as_ref()
                .map_or(Some(ModuleOrUnnamed::Unnamed), |name| find(name).map(ModuleOrUnnamed::Module));
            match (find(owner).zip(party), &**kind) {
                (Some((owner, party)), "reads") => jvm.add_reads(owner, party),
                (Some((owner, party)), "opens") => jvm.add_access(owner, package, Access::Open, party),
                (Some((owner, party)), _) => jvm.add_access(owner, package, Access::Export, party),
                (None, _) => {}
            }
        }
    }

    fn find_main(&mut self) {
        let Some((main, line)) = &self.setup.layers.main else { return };
        let jvm = &self.boot.jvm;
        let mut layers = jvm.layers()[1..].iter().chain(&jvm.layers()[..1]);
        if let Some(module) = layers.find_map(|layer| layer.configuration.find_own(&main.module)) {
            self.built.application = Some(jvm.loader_of(module.id));
            self.built.main = Some((jvm.loader_of(module.id), main.class.clone()));
        } else if self.built.failures.is_empty() && self.boot.faults.is_empty() {
            let input =
                self.setup.layers.file.as_ref().map_or(Input::Default, |file| Input::File(file.name()));
            let origin = self.launch.record(Setting::new(
                OptionKind::Declared,
                "module = ",
                &main.module,
                input,
                *line,
            ));
            self.fail(&main.module, origin, LayerErrorKind::NoMainModule);
        }
    }
}
