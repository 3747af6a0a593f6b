//! The answer of `which` for a resource: the copy that `getResource` gives, and all that `getResources` does.

use bootlayer_modules::loader::{LoaderId, Place, Query, QueryKind};
use serde::Serialize;
use utoipa::ToSchema;

use super::trace::Trace;
use crate::simulation::Simulation;
use crate::text::Text;

/// What a loader gives for one resource name.
#[derive(Debug, Serialize, ToSchema)]
pub struct ResourceRow<'s> {
    /// The name that was asked for.
    pub name: String,
    /// The copy that `getResource` gives. Its fields are empty if there is none.
    #[serde(flatten)]
    pub first: ResourceCopy<'s>,
    /// The copies that `getResources` gives, in order.
    pub copies: Vec<ResourceCopy<'s>>,
    /// What is wrong with the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The way there and the copies that lost, if they were asked for.
    #[serde(flatten)]
    pub trace: Option<Trace<'s>>,
}

/// A copy of a resource.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct ResourceCopy<'s> {
    /// The jar or directory, or `jrt:/MODULE`.
    pub location: Option<&'s str>,
    /// The path within it.
    pub entry: Option<String>,
    /// The loader that has it.
    pub loader: Option<&'s str>,
    /// The module; none for an unnamed one.
    pub module: Option<&'s str>,
}

impl<'s> ResourceRow<'s> {
    /// Asks `loader` for a resource, as `ClassLoader.getResource` would.
    pub fn of(simulation: &'s Simulation, loader: LoaderId, name: &str, traced: bool) -> Self {
        let jvm = simulation.jvm();
        let copy = |place: Place<'s>| ResourceCopy {
            location: Some(place.root.location()),
            entry: Some(place.version.entry(name).into_owned()),
            loader: Some(&jvm.loader(place.loader).name),
            module: place.module.map(|id| jvm.module(id).name()),
        };
        let (copies, trace): (Vec<_>, _) = Query::with(name, QueryKind::Resource, |query| {
            (
                jvm.find_all(loader, query).into_iter().map(copy).collect(),
                traced.then(|| Trace::of(simulation, loader, query)),
            )
        });
        let reason = name.strip_prefix('/').filter(|_| copies.is_empty());
        let reason = reason.map(|bare| format!("a loader takes the name without a leading slash: {bare}"));
        Self { name: name.into(), first: copies.first().cloned().unwrap_or_default(), copies, reason, trace }
    }

    /// Writes the answer, then the steps that led to it.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        let answer = self.first.location.map_or_else(
            || "not found".into(),
            |location| {
                format!("{}, loader {}", simulation.short(location), self.first.loader.unwrap_or_default())
            },
        );
        text.line(format_args!("{}: {answer} ({})", self.name, simulation.runtime_name()));
        let reason = self.reason.iter().map(|reason| ["fails".into(), reason.clone()]);
        text.table(&self.trace.iter().flat_map(Trace::rows).chain(reason).collect::<Vec<_>>());
    }
}
