//! A Java runtime: its release, its modules, and the loader that each of them gets.

mod build;
mod loader_map;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bootlayer_jimage::Image;

use crate::classfile;
use crate::descriptor::Descriptor;
use crate::finder::{ModuleRef, Site};
use crate::legacy::LegacyPaths;
use crate::origin::Origin;
use crate::release::Release;
use crate::source::{ImageModule, Root};
pub use build::Build;
pub use loader_map::LoaderMap;

/// The module that every other requires.
pub const JAVA_BASE: &str = "java.base";

const DESCRIPTOR: &str = "module-info.class";
/// The entry of `java.base` that lists the packages of JDK 8.
pub const OLD_PACKAGES: &str = "jdk/internal/module/jdk8_packages.dat";
/// The entry of `java.base` in which jlink stores VM options.
pub const BUILT_IN_OPTIONS: &str = "jdk/internal/vm/options";

/// A JDK, a JRE or a jlink image.
#[derive(Debug)]
pub struct Runtime {
    /// The directory that it was read from. None for a description, whose classes are mere outlines.
    pub home: Option<PathBuf>,
    /// Its version, such as `25.0.2`.
    pub version: String,
    /// Its feature release.
    pub release: Release,
    /// Its platform, vendor and virtual machine.
    pub build: Build,
    /// The system modules, by name.
    pub modules: Vec<Arc<ModuleRef>>,
    /// Which names go to the boot and platform loaders.
    pub loader_map: LoaderMap,
    /// The jars that stand in place of modules on JDK 8; empty on later releases.
    pub legacy: LegacyPaths,
}

/// Why a runtime can't be read.
#[derive(Debug, thiserror::Error)]
pub enum RuntimeError {
    /// The directory holds no runtime.
    #[error("{} is not a Java runtime: it has no lib/modules, and no lib/rt.jar", .0.display())]
    NotARuntime(PathBuf),
    /// The image is damaged.
    #[error(transparent)]
    Image(#[from] bootlayer_jimage::Error),
    /// Something that every runtime has is missing or damaged.
    #[error("{}: {entry}: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The entry in it.
        entry: String,
        /// What is wrong.
        cause: String,
    },
}

impl Runtime {
    /// The path of a home's image, if it has one. A macOS bundle stands for the home inside it.
    pub fn image_of(home: &Path) -> Option<PathBuf> {
        let homes = [home.into(), home.join("Contents/Home")];
        homes.into_iter().map(|home| home.join("lib").join("modules")).find(|image| image.is_file())
    }

    /// Reads the runtime at `home`. Of its image, only the index and the descriptors are touched.
    pub fn open(home: &Path) -> Result<Self, RuntimeError> {
        let Some(path) = Self::image_of(home) else { return Self::open_legacy(home) };
        let image = Arc::new(Image::open(&path)?);
        let damaged = |module: &str, entry: &str, cause: String| RuntimeError::Damaged {
            path: path.clone(),
            entry: format!("/{module}/{entry}"),
            cause,
        };
        let descriptor_of = |module: &str| -> Result<_, RuntimeError> {
            let entry = image
                .find(module, DESCRIPTOR)
                .ok_or_else(|| damaged(module, DESCRIPTOR, "missing".into()))?;
            Ok(entry.bytes()?)
        };
        let release = classfile::version(&descriptor_of(JAVA_BASE)?)
            .and_then(|(major, _)| major.checked_sub(Release(0).class_version()).map(Release))
            .ok_or_else(|| damaged(JAVA_BASE, DESCRIPTOR, "not a class file".into()))?;
        let mut modules = Vec::new();
        for name in image.modules()? {
            let descriptor = Descriptor::read(&descriptor_of(name)?, release, None)
                .map_err(|error| damaged(name, DESCRIPTOR, error.message))?;
            let root = Root::plain(Arc::new(ImageModule::new(image.clone(), name)));
            modules.push(Arc::new(ModuleRef::new(descriptor, root, Site::System, Origin::default())));
        }
        let base = modules.iter().find(|module| module.name() == JAVA_BASE);
        let base = base.ok_or_else(|| damaged(JAVA_BASE, DESCRIPTOR, "not in the list of modules".into()))?;
        let loader_map = LoaderMap::read(&*base.root.source)
            .map_err(|cause| damaged(JAVA_BASE, loader_map::OUTER, cause))?;
        let version = base.descriptor.version.as_deref().and_then(|version| version.split(['-', '+']).next());
        let version = version.map_or_else(|| release.to_string(), String::from);
        let home = path.ancestors().nth(2).map(PathBuf::from);
        let has_module = |name: &str| modules.iter().any(|module| module.name() == name);
        let build = Build::read(
            home.as_deref().unwrap_or(&path),
            base.descriptor.target_platform.as_deref(),
            has_module,
        );
        Ok(Self { home, version, release, build, modules, loader_map, legacy: LegacyPaths::default() })
    }

    fn open_legacy(home: &Path) -> Result<Self, RuntimeError> {
        let jre = LegacyPaths::jre_of(home).ok_or_else(|| RuntimeError::NotARuntime(home.into()))?;
        let damaged = |cause| RuntimeError::Damaged { path: jre.clone(), entry: "lib/rt.jar".into(), cause };
        let top = jre.parent().filter(|parent| parent.join("release").is_file()).unwrap_or(&jre);
        let build = Build::read(top, None, |_| false);
        let (legacy, release, version) = LegacyPaths::open_on(&jre, build.platform).map_err(damaged)?;
        let (modules, loader_map) = Default::default();
        Ok(Self { home: Some(home.into()), version, release, build, modules, loader_map, legacy })
    }

    /// False for a description that lacks the fields and methods of its classes.
    pub fn has_members(&self) -> bool {
        let mut roots = self.modules.iter().map(|module| &module.root).chain(&self.legacy.boot);
        roots.all(|root| root.source.has_members())
    }

    /// The packages that JDK 8 had, which `--illegal-access` opens.
    pub fn old_packages(&self) -> Vec<String> {
        let text = self.base_resource(OLD_PACKAGES).unwrap_or_default();
        text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
    }

    /// The VM options that `jlink --add-options` stored.
    pub fn built_in_options(&self) -> Option<String> {
        self.base_resource(BUILT_IN_OPTIONS)
    }

    fn base_resource(&self, entry: &str) -> Option<String> {
        let base = self.modules.iter().find(|module| module.name() == JAVA_BASE)?;
        Some(String::from_utf8_lossy(&base.root.source.read(entry).ok()?).into_owned())
    }
}
