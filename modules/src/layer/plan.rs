//! Making a layer on others, as `Configuration.resolve` and `ModuleLayer.defineModulesWith...` do.

use std::path::PathBuf;
use std::sync::Arc;

use super::Layer;
use crate::classfile::Throwable;
use crate::descriptor::Name;
use crate::fault::Fault;
use crate::finder::{Element, Finder, Scan, Site, survey};
use crate::ignored::Ignored;
use crate::jvm::Jvm;
use crate::loader::{ClassPath, Layered, Loader, LoaderId};
use crate::origin::Given;
use crate::release::Release;
use crate::resolve::{self, Binding, ModuleId, Request, RootKind, RootModule};
use crate::source::Files;

/// A layer to be made.
#[derive(Clone, Debug)]
pub struct LayerPlan {
    /// The layer's name.
    pub name: String,
    /// The name of its loader. Many loaders are named `NAME/MODULE`.
    pub loader_name: String,
    /// Its observable modules, which are searched before those of the parents.
    pub finder: Arc<Finder>,
    /// Layers of the same JVM. None stands for the boot layer.
    pub parents: Vec<Arc<Layer>>,
    /// None makes every observable module a root.
    pub roots: Option<Vec<Given<Name>>>,
    /// Whether service providers are resolved too.
    pub bind: bool,
    /// Whether each module gets a loader of its own.
    pub many_loaders: bool,
    /// The parent of its loaders.
    pub parent_loader: LoaderId,
}

/// A layer, as far as it could be made.
#[derive(Debug)]
pub struct NewLayer {
    /// The layer.
    pub layer: Arc<Layer>,
    /// Why the JVM would not make it, with the JVM's own error first.
    pub faults: Vec<Fault>,
    /// Further reasons, which the JVM meets after all `faults` but prohibited packages.
    pub conflicts: Vec<ImportConflict>,
}

/// Modules that share a loader get one package from two other loaders.
#[derive(Clone, Debug)]
pub struct ImportConflict {
    /// The package.
    pub package: Name,
    /// The modules that export it.
    pub exporters: [ModuleId; 2],
}

impl ImportConflict {
    /// What the JVM throws.
    pub fn throwable(&self) -> Throwable {
        let message = format!("Package {} cannot be imported from multiple loaders", self.package);
        Throwable::new("java.lang.LayerInstantiationException", message)
    }
}

impl LayerPlan {
    /// A layer on the boot layer with all of these modules, and one loader under the application's.
    pub fn new(name: &str, finder: impl Into<Arc<Finder>>) -> Self {
        Self {
            name: name.into(),
            loader_name: name.into(),
            finder: finder.into(),
            parents: Vec::new(),
            roots: None,
            bind: false,
            many_loaders: false,
            parent_loader: LoaderId::APP,
        }
    }

    fn root_modules(&self) -> Vec<RootModule> {
        let root = |name: &Name, kind, origin| RootModule { name: name.clone(), kind, origin };
        match &self.roots {
            Some(named) => named.iter().map(|name| root(&name.value, RootKind::Named, name.origin)).collect(),
            None => {
                let all = self.finder.modules().iter();
                all.map(|module| root(&module.descriptor.name, RootKind::AllModulePath, module.origin))
                    .collect()
            }
        }
    }
}

impl Finder {
    /// What `ModuleFinder.of` finds on a path, and what it would throw.
    pub fn on_path(
        files: &Arc<Files>,
        path: &[Given<PathBuf>],
        release: Release,
        ignored: &mut Vec<Ignored>,
    ) -> (Self, Vec<Fault>) {
        Self::of_elements(&survey(files, path, Site::Path, release, ignored), ignored)
    }

    /// The same for elements that have been read.
    pub fn of_elements(elements: &[Element], ignored: &mut Vec<Ignored>) -> (Self, Vec<Fault>) {
        let Scan { modules, faults } = Scan::of(elements);
        (
            Self::new(modules.into_iter().flatten(), ignored),
            faults.into_iter().map(|(_, fault)| fault).collect(),
        )
    }
}

impl Jvm {
    /// Adds a layer and its loaders. A JVM is cheap to clone, so add to a clone what may be dropped.
    ///
    /// ```no_run
    /// use bootlayer_modules::boot::{BootOptions, boot};
    /// use bootlayer_modules::{define::Classes, finder::Finder, layer::LayerPlan, runtime::Runtime, source::Files};
    ///
    /// let runtime = Runtime::open("/usr/lib/jvm/default-java".as_ref())?.into();
    /// let files = Files::new(std::env::current_dir()?);
    /// let host = boot(&runtime, &files, &BootOptions::default()).jvm;
    /// for version in ["plugin-1.0.jar", "plugin-2.0.jar"] {
    ///     let (finder, faults) = Finder::on_path(&files, &[version.into()], host.release(), &mut Vec::new());
    ///     let mut jvm = host.clone();
    ///     let made = jvm.add_layer(&LayerPlan::new("plugin", finder));
    ///     assert!(faults.is_empty() && made.faults.is_empty() && made.conflicts.is_empty());
    ///     let classes = Classes::new(&jvm);
    ///     let class = classes.load(jvm.find_loader("plugin").unwrap(), "plugin/Main")?;
    ///     assert!(classes.get(class).place.root.location().ends_with(version));
    /// } // The layer goes with the clone, and `host` is as it was.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_layer(&mut self, plan: &LayerPlan) -> NewLayer {
        let parents = if plan.parents.is_empty() { &self.layers[..1] } else { &plan.parents };
        let (configuration, mut faults) = resolve::resolve(&Request {
            finder: &plan.finder,
            parents: &parents.iter().map(|parent| parent.configuration.clone()).collect::<Vec<_>>(),
            roots: &plan.root_modules(),
            binding: if plan.bind { Binding::All } else { Binding::Off },
            first_id: self.layers.last().map_or(0, |layer| layer.configuration.end_id()),
            release: self.release(),
        });
        let first_loader = self.next_loader_id().0;
        let loader = |index| LoaderId(first_loader + if plan.many_loaders { index } else { 0 });
        let loaders = (0..configuration.modules().len() as u32).map(loader).collect();
        let layer = Arc::new(Layer {
            name: plan.name.clone(),
            loaders,
            configuration: Arc::new(configuration),
            parents: parents.iter().map(|parent| parent.name.clone()).collect(),
        });
        self.push_layer(layer.clone());

        let mut conflicts = Vec::new();
        let mut add_loader = |name, modules| {
            let order = Layered::new(self, modules, &mut conflicts);
            self.add_loader(Loader::new(name, plan.parent_loader, ClassPath::default(), order));
        };
        if plan.many_loaders {
            for module in layer.configuration.modules() {
                add_loader(format!("{}/{}", plan.name, module.name()), vec![module]);
            }
        } else {
            add_loader(plan.loader_name.clone(), layer.configuration.modules().collect());
            faults.extend(layer.split_packages(&faults, false));
        }
        // Resolution reports the same of a module that reads both exporters.
        let is_reported = |conflict: &ImportConflict| {
            faults.iter().any(
                |fault| matches!(fault, Fault::TwoSuppliers { package, .. } if *package == conflict.package),
            )
        };
        conflicts.retain(|conflict| !is_reported(conflict));
        faults.extend(layer.prohibited_packages(false));
        NewLayer { layer, faults, conflicts }
    }

    /// The layer of this name.
    pub fn find_layer(&self, name: &str) -> Option<&Arc<Layer>> {
        self.layers.iter().rfind(|layer| layer.name == name)
    }
}
