//! The layers, loaders and bundles of a launch, as `resolve` lists them.

use std::collections::BTreeMap;

use bootlayer_modules::loader::LoaderId;
use bootlayer_modules::osgi::Bundle;
use serde::Serialize;
use utoipa::ToSchema;

use crate::simulation::Simulation;
use crate::text::{Text, counted, some_of};

/// A module layer.
#[derive(Debug, Serialize, ToSchema)]
pub struct LayerRow<'s> {
    /// Its name.
    pub name: &'s str,
    /// The layers that it was made on.
    pub parents: &'s [String],
}

/// A class loader.
#[derive(Debug, Serialize, ToSchema)]
pub struct LoaderRow<'s> {
    /// Its name.
    pub name: &'s str,
    /// `built-in`, `layer`, `parent-first`, `child-first`, `webapp`, `bundle` or `inferred`.
    pub kind: &'static str,
    /// Its parent.
    pub parent: Option<&'s str>,
}

/// An OSGi bundle.
#[derive(Debug, Serialize, ToSchema)]
pub struct BundleRow<'s> {
    /// Its framework.
    pub framework: &'s str,
    /// Its symbolic name.
    pub name: &'s str,
    /// Its version.
    pub version: String,
    /// Its loader.
    pub loader: &'s str,
    /// Its jar or directory.
    pub location: &'s str,
    /// Whether it resolves.
    pub resolved: bool,
    /// Why not.
    pub reason: Option<&'s str>,
    /// The loaders of its hosts, if it is a fragment.
    pub hosts: Option<Vec<&'s str>>,
    /// The loader that each imported package comes from; `app` for the system bundle's.
    pub imports: BTreeMap<&'s str, &'s str>,
    /// The loaders of the bundles that it requires.
    pub requires: Vec<&'s str>,
}

/// Every layer, loader and bundle.
#[derive(Debug, Serialize, ToSchema)]
pub struct Structure<'s> {
    /// The layers, parents first.
    pub layers: Vec<LayerRow<'s>>,
    /// The loaders, parents first.
    pub loaders: Vec<LoaderRow<'s>>,
    /// The bundles, in the order of installation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bundles: Vec<BundleRow<'s>>,
}

impl<'s> Structure<'s> {
    /// Lists them.
    pub fn of(simulation: &'s Simulation) -> Self {
        let jvm = simulation.jvm();
        let name = |id: &LoaderId| jvm.loader(*id).name.as_str();
        let row = |framework: &'s str, bundle: &'s Bundle| BundleRow {
            framework,
            name: &bundle.name,
            version: bundle.version.to_string(),
            loader: name(&bundle.loader),
            location: &bundle.location,
            resolved: bundle.failure.is_none(),
            reason: bundle.failure.as_ref().map(|failure| failure.reason.as_str()),
            hosts: bundle.hosts.as_ref().map(|hosts| hosts.iter().map(name).collect()),
            imports: bundle.imports.iter().map(|(package, from)| (package.as_str(), name(from))).collect(),
            requires: bundle.required.iter().map(name).collect(),
        };
        let frameworks = simulation.layers.frameworks.iter();
        Self {
            layers: jvm
                .layers()
                .iter()
                .map(|layer| LayerRow { name: &layer.name, parents: &layer.parents })
                .collect(),
            loaders: jvm
                .loaders()
                .map(|(_, loader)| LoaderRow {
                    name: &loader.name,
                    kind: loader.order.kind(),
                    parent: loader.parent.as_ref().map(name),
                })
                .collect(),
            bundles: frameworks
                .flat_map(|framework| {
                    framework.bundles.iter().map(move |bundle| row(&framework.name, bundle))
                })
                .collect(),
        }
    }
}

/// Writes the loaders that have a path of their own making, and each framework's bundles.
pub fn write(simulation: &Simulation, text: &mut Text) {
    let (jvm, Structure { loaders, bundles, .. }) = (simulation.jvm(), Structure::of(simulation));
    let is_listed =
        |kind| !matches!(kind, "layer" | "bundle") && (kind != "built-in" || !jvm.release().has_modules());
    let rows =
        loaders.iter().zip(jvm.loaders()).filter(|(row, _)| is_listed(row.kind)).map(|(row, (_, loader))| {
            let path = loader.path.elements().iter().map(|element| simulation.short(element.root.location()));
            [
                row.name.into(),
                row.kind.into(),
                row.parent.map(|parent| format!("parent {parent}")).unwrap_or_default(),
                some_of(path, 2),
            ]
        });
    let rows: Vec<[String; 4]> = rows.collect();
    if !rows.is_empty() {
        text.line("");
        text.line("loaders");
        text.table(&rows);
    }
    for framework in &simulation.layers.frameworks {
        let row = |bundle: &BundleRow<'_>| {
            let state = match (bundle.reason, &bundle.hosts) {
                (Some(reason), _) => format!("not resolved: {reason}"),
                (None, Some(hosts)) => format!("a fragment of {}", some_of(hosts, 3)),
                (None, None) => "resolved".into(),
            };
            [bundle.loader.into(), bundle.version.clone(), simulation.short(bundle.location).into(), state]
        };
        let refused = framework.refused.iter().map(|(path, reason)| {
            [
                String::new(),
                String::new(),
                path.value.display().to_string(),
                format!("not installed: {reason}"),
            ]
        });
        let installed = bundles.iter().filter(|bundle| bundle.framework == framework.name).map(row);
        text.line("");
        text.line(format_args!(
            "framework {}, with {}",
            framework.name,
            counted(framework.bundles.len(), "bundle")
        ));
        text.table(&installed.chain(refused).collect::<Vec<_>>());
    }
}
