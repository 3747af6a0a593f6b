//! What is known of particular libraries and of the JDK's own providers. It is all data, in the files beside this one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// The content of `libraries.toml`, which explains each table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    pub shared_packages: Vec<String>,
    pub configuration_files: Vec<String>,
    pub merged_by_their_readers: Vec<String>,
    pub first_provider_wins: Vec<String>,
    pub services_with_other_readers: Vec<String>,
    pub not_run_by_quarkus: Vec<String>,
    pub left_the_jdk: Vec<LeftTheJdk>,
    pub jdk_providers: Vec<JdkProvider>,
    pub jdbc_drivers: Vec<JdbcDriver>,
    pub logging_bindings: Vec<LoggingBinding>,
    pub registries: Vec<Registry>,
    pub loaders: BTreeMap<String, LoaderKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LeftTheJdk {
    pub prefix: String,
    pub successor: String,
}

/// What code can ask the JDK's providers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Facility {
    Algorithm,
    Charset,
    Locale,
    ZipFileSystem,
    Tls,
    ScriptEngine,
    Naming,
    RandomGenerator,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JdkProvider {
    pub facility: Facility,
    pub module: String,
    /// In lower case, where `*` stands for any start. With none, it provides all that `java.base` lacks.
    #[serde(default)]
    pub names: Vec<String>,
    #[serde(default)]
    pub in_base: Vec<String>,
    /// The first release that has this in `java.base`.
    pub in_base_since: Option<u16>,
    /// The first release without it.
    pub removed_in: Option<u16>,
    pub successor: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JdbcDriver {
    pub subprotocol: String,
    pub packages: Vec<String>,
    pub artifact: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoggingBinding {
    pub factory: String,
    pub service: String,
    pub old_binder: String,
    pub service_since: String,
    pub old_until: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registry {
    pub entry: String,
    pub supertype: Option<String>,
    pub annotation: Option<String>,
}

/// How a class of loader is known to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoaderKind {
    ChildFirst,
    Webapp,
    Bundle,
    SpringBoot,
}

pub fn known() -> &'static Known {
    static KNOWN: LazyLock<Known> =
        LazyLock::new(|| toml::from_str(include_str!("libraries.toml")).expect("the tests read this table"));
    &KNOWN
}

impl JdkProvider {
    /// Whether a name is one that only this module provides. An empty one is not known until run time.
    pub fn provides(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let fits = |one: &String| one.strip_prefix('*').map_or(*one == name, |end| name.ends_with(end));
        (self.names.is_empty() || self.names.iter().any(fits)) && !self.in_base.iter().any(fits)
    }
}

/// Whether many libraries lie under a package, as under a country's code.
pub fn is_shared(package: &str) -> bool {
    package.len() <= 2 || known().shared_packages.iter().any(|shared| shared == package)
}

/// The start of a package that tells who made it, such as `org.slf4j`.
pub fn publisher(package: &str) -> &str {
    package
        .match_indices('.')
        .map(|(at, _)| &package[..at])
        .find(|start| !is_shared(start))
        .unwrap_or(package)
}
