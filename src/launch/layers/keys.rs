//! The keys of a layer file, in TOML, YAML or JSON. Layrry's keys are among them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// A whole file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tables {
    pub layers: BTreeMap<String, LayerKeys>,
    pub loaders: BTreeMap<String, LoaderKeys>,
    pub osgi: BTreeMap<String, OsgiKeys>,
    pub main: Option<MainKeys>,
    pub resolve: ResolveKeys,
}

/// A layer, a loader or a framework. It deserialises from the keys of any one of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "serde_json::Map<String, serde_json::Value>")]
pub enum Definition {
    /// A table of `layers`.
    Layer(LayerKeys),
    /// A table of `loaders`.
    Loader(LoaderKeys),
    /// A table of `osgi`.
    Osgi(OsgiKeys),
}

/// A `ModuleLayer`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LayerKeys {
    /// As on a module path.
    pub path: Vec<PathBuf>,
    /// None stands for the boot layer.
    pub parents: Vec<String>,
    /// By default every module on the path.
    pub roots: Option<Vec<String>>,
    /// Whether service providers are resolved too.
    pub bind: bool,
    /// Whether a module of a parent layer wins over one of the same name on the path.
    pub parents_first: bool,
    /// One loader, or one for each module.
    pub loaders: Loaders,
    /// By default `app`.
    pub parent_loader: Option<String>,
    /// Layrry's Maven coordinates, in place of `path`.
    pub modules: Vec<String>,
    /// Layrry's directory of plug-ins, each of which is a layer.
    pub directory: Option<PathBuf>,
}

/// How many loaders a layer has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loaders {
    /// One for all its modules.
    #[default]
    One,
    /// One for each.
    Many,
}

/// A `URLClassLoader`, or Tomcat's loader for a web application.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoaderKeys {
    /// Jars and directories. `DIR/*` stands for the jars of a directory, and `OUTER!/INNER` lies inside an archive.
    pub path: Vec<PathBuf>,
    /// By default `app`.
    pub parent: Option<String>,
    /// By default the parent comes first.
    pub order: Option<OrderKey>,
    /// A WAR or its directory, in place of `path`.
    pub webapp: Option<PathBuf>,
    /// Tomcat's `delegate`, which is off by default.
    pub delegate: Option<bool>,
    /// For each package that it does not seek in the usual order, the loaders that it tries first.
    pub imports: BTreeMap<String, Vec<String>>,
    /// The loaders that it tries last.
    pub fallbacks: Vec<String>,
    /// Whether these keys were worked out from what the loader did in a recorded run.
    pub inferred: bool,
}

/// Whether a loader asks its parent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OrderKey {
    /// It does.
    ParentFirst,
    /// It looks on its own path first.
    ChildFirst,
}

/// An OSGi framework.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct OsgiKeys {
    /// Jars, or directories of jars, in the order of installation.
    pub bundles: Vec<PathBuf>,
    /// The packages that bundles first ask their parent for.
    pub boot_delegation: Vec<String>,
    /// What the system bundle exports from the class path, as in `Export-Package`.
    pub system_packages: Vec<String>,
    /// The parent of the bundles' loaders.
    pub parent: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MainKeys {
    pub module: String,
    pub class: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ResolveKeys {
    pub local_repositories: BTreeMap<String, Repository>,
    pub remote: Option<bool>,
    // These only steer downloads.
    work_offline: IgnoredAny,
    use_maven_central: IgnoredAny,
    from_file: IgnoredAny,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repository {
    pub layout: Layout,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    Flat,
    Default,
}

impl TryFrom<serde_json::Map<String, serde_json::Value>> for Definition {
    type Error = serde_json::Error;

    fn try_from(keys: serde_json::Map<String, serde_json::Value>) -> Result<Self, Self::Error> {
        if keys.contains_key("bundles") {
            serde_json::from_value(keys.into()).map(Self::Osgi)
        } else if ["parent", "order", "webapp", "imports", "fallbacks"]
            .iter()
            .any(|key| keys.contains_key(*key))
        {
            serde_json::from_value(keys.into()).map(Self::Loader)
        } else {
            serde_json::from_value(keys.into()).map(Self::Layer)
        }
    }
}
