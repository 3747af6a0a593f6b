//! A simulated JVM: its layers and its loaders.

use std::path::Path;
use std::sync::Arc;

use crate::access::Grants;
use crate::layer::Layer;
use crate::loader::{Loader, LoaderId};
use crate::platform::RealPath;
use crate::release::Release;
use crate::resolve::{Module, ModuleId};
use crate::runtime::Runtime;
use crate::source::Root;

/// A JVM that has come up, or as much of it as could.
///
/// It is immutable, and cheap to clone: to add a layer or a loader, add it to a clone. What depends
/// on the order of loading is kept apart, in [`Classes`](crate::define::Classes).
#[derive(Clone, Debug)]
pub struct Jvm {
    /// The runtime that it runs on.
    pub runtime: Arc<Runtime>,
    /// The switches that bear on defining classes.
    pub switches: Switches,
    /// Whether the runtime is an application's own image, so that its modules beside the JDK's are that application.
    pub has_application_in_image: bool,
    pub(crate) layers: Vec<Arc<Layer>>,
    /// The position of each module's layer.
    module_layers: Vec<u32>,
    pub(crate) loaders: Vec<Arc<Loader>>,
    pub(crate) grants: Arc<Grants>,
    /// The real path of a JDK 8, under which its jars lie.
    legacy_home: Option<Arc<Path>>,
}

/// The VM options that bear on defining classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switches {
    /// `--enable-preview`.
    pub preview: bool,
    /// Whether classes outside the boot loader are verified, as they are by default.
    pub verify: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { preview: false, verify: true }
    }
}

impl Jvm {
    pub(crate) fn new(
        runtime: Arc<Runtime>,
        switches: Switches,
        boot_layer: Layer,
        built_in: [Loader; 3],
        grants: Grants,
    ) -> Self {
        let (layers, loaders) = (vec![Arc::new(boot_layer)], built_in.map(Arc::new).into());
        let legacy_home = runtime.home.as_ref().filter(|_| !runtime.release.has_modules());
        let legacy_home = legacy_home.and_then(|home| home.real_path().ok()).map(Arc::from);
        let module_layers = vec![0; layers[0].loaders.len()];
        Self {
            runtime,
            switches,
            layers,
            module_layers,
            loaders,
            grants: Arc::new(grants),
            legacy_home,
            has_application_in_image: false,
        }
    }

    /// Whether a root of this loader is part of the JDK, as against the application or a patch.
    pub fn is_the_runtimes(&self, loader: LoaderId, root: &Root) -> bool {
        let location = root.location();
        let is_old_jar = |home| loader < LoaderId::APP && Path::new(location).starts_with(home);
        location
            .strip_prefix("jrt:/")
            .is_some_and(|module| !self.has_application_in_image || is_jdk_module(module))
            || !root.source.has_code()
            || self.legacy_home.as_ref().is_some_and(is_old_jar)
    }

    /// Its feature release.
    pub fn release(&self) -> Release {
        self.runtime.release
    }

    /// The boot layer, which is empty on JDK 8.
    #[inline]
    pub fn boot_layer(&self) -> &Layer {
        &self.layers[0]
    }

    /// All layers, parents before their children.
    pub fn layers(&self) -> &[Arc<Layer>] {
        &self.layers
    }

    /// The modules of all layers.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.layers.iter().flat_map(|layer| layer.configuration.modules())
    }

    /// The layer that holds a module of this JVM.
    #[inline]
    pub fn layer_of(&self, module: ModuleId) -> &Layer {
        &self.layers[self.module_layers[module.0 as usize] as usize]
    }

    pub(crate) fn push_layer(&mut self, layer: Arc<Layer>) {
        self.module_layers.resize(layer.configuration.end_id() as usize, self.layers.len() as u32);
        self.layers.push(layer);
    }

    /// A module of this JVM.
    #[inline]
    pub fn module(&self, id: ModuleId) -> &Module {
        self.layer_of(id).configuration.get(id).expect("a layer holds every id in its range")
    }

    /// The loader that a module's classes get.
    #[inline]
    pub fn loader_of(&self, module: ModuleId) -> LoaderId {
        self.layer_of(module).loader_of(module)
    }

    /// A loader of this JVM.
    #[inline]
    pub fn loader(&self, id: LoaderId) -> &Loader {
        &self.loaders[id.0 as usize]
    }

    /// All loaders, the three built-in ones first.
    pub fn loaders(&self) -> impl ExactSizeIterator<Item = (LoaderId, &Loader)> {
        self.loaders.iter().enumerate().map(|(index, loader)| (LoaderId(index as u32), &**loader))
    }

    /// The loader of this name.
    pub fn find_loader(&self, name: &str) -> Option<LoaderId> {
        self.loaders().find(|(_, loader)| loader.name == name).map(|(id, _)| id)
    }

    /// The id that the next loader will get.
    pub fn next_loader_id(&self) -> LoaderId {
        LoaderId(self.loaders.len() as u32)
    }

    /// Adds a loader.
    pub fn add_loader(&mut self, loader: Loader) -> LoaderId {
        let id = self.next_loader_id();
        self.loaders.push(Arc::new(loader));
        id
    }
}

/// Whether a module's name is one that JDKs use.
pub fn is_jdk_module(name: &str) -> bool {
    ["java.", "jdk.", "openj9.", "org.graalvm.", "com.azul."].iter().any(|start| name.starts_with(start))
}
