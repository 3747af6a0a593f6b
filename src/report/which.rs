//! The answer of `which` for a class: the copy that a loader gives, the way there, and the copies that lost.

use bootlayer_modules::define::{Cause, Classes, LoadError, element_of};
use bootlayer_modules::descriptor::names::package_of;
use bootlayer_modules::loader::{LoaderId, Query, QueryKind};
use bootlayer_modules::source::class_entry;
use serde::Serialize;

use super::text::{Text, simple_name};
use super::trace::Trace;
use crate::simulation::Simulation;

/// What a loader gives for one class name.
#[derive(Debug, Default, Serialize)]
pub struct ClassRow<'s> {
    /// The name that was asked for.
    pub name: String,
    /// The class of the exception, if asking throws one.
    pub error: Option<&'static str>,
    /// The exception's message.
    pub message: Option<String>,
    /// Its cause, in our words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The defining loader.
    pub loader: Option<&'s str>,
    /// The module; none for an unnamed one.
    pub module: Option<&'s str>,
    /// The jar or directory, or `jrt:/MODULE`.
    pub location: Option<&'s str>,
    /// The path within it.
    pub entry: Option<String>,
    /// The way there and the copies that lost, if they were asked for.
    #[serde(flatten)]
    pub trace: Option<Trace<'s>>,
}

impl<'s> ClassRow<'s> {
    /// Asks `loader` for a class, as `Class.forName(name, false, loader)` would.
    pub fn of(
        simulation: &'s Simulation,
        classes: &Classes<'s>,
        loader: LoaderId,
        name: &str,
        traced: bool,
    ) -> Self {
        let jvm = simulation.jvm();
        let mut row = Self { name: name.into(), ..Self::default() };
        match classes.for_name(loader, name).map(|found| found.class.map(|id| classes.get(id))) {
            Ok(Some(class)) => {
                row.loader = Some(&jvm.loader(class.place.loader).name);
                row.module = class.place.module.map(|id| jvm.module(id).name());
                row.location = Some(class.place.root.location());
                row.entry = Some(class.place.version.entry(&format!("{}.class", class.name)).into_owned());
            }
            Ok(None) => {
                row.loader = Some(&jvm.loader(LoaderId::BOOT).name);
                row.module = jvm.release().has_modules().then_some("java.base");
            }
            Err(error) => {
                (row.error, row.message) =
                    (Some(error.throwable.exception), Some(error.throwable.message.clone()));
                row.reason = explain(simulation, &error).or_else(|| misspelling(name));
            }
        }
        if let (true, Some((_, Some(class)))) = (traced, element_of(name)) {
            row.trace = Some(Query::with(&class_entry(class), QueryKind::Class, |query| {
                Trace::of(simulation, loader, query)
            }));
        }
        row
    }

    /// Writes the answer, then the steps that led to it.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        let answer = match (self.error, self.location) {
            (Some(error), _) => simple_name(error).to_owned(),
            (None, location) => {
                let module =
                    self.module.map_or_else(|| "unnamed module".into(), |module| format!("module {module}"));
                let location = location.map_or("made by the JVM", |location| simulation.short(location));
                format!("{location}, loader {}, {module}", self.loader.unwrap_or_default())
            }
        };
        text.line(format_args!("{}: {answer} ({})", self.name, simulation.runtime_name()));
        let mut rows = self.trace.iter().flat_map(Trace::rows).collect::<Vec<_>>();
        let steps = self.trace.as_ref().map_or(0, |trace| trace.steps.len());
        rows.splice(steps..steps, self.reason.iter().map(|reason| ["fails".into(), reason.clone()]));
        text.table(&rows);
    }
}

/// Why a class that has a copy can't be loaded.
pub fn explain(simulation: &Simulation, error: &LoadError) -> Option<String> {
    let (class, message) = (&error.class, &error.throwable.message);
    let location = simulation.short(error.location.as_deref()?);
    Some(match &error.cause {
        Cause::NotFound => return None,
        Cause::Unreadable(reason) => format!("{class} in {location} can't be read: {reason}"),
        Cause::MissingSupertype(supertype) => {
            format!("{class} in {location} has the supertype {supertype}, which its loader can't find")
        }
        Cause::SplitPackage(other) => format!(
            "{message}; {} has classes in both {} and {location}",
            package_of(class),
            simulation.short(other)
        ),
        Cause::Prohibited => {
            format!("{location} has {class}, but only the JDK's own loaders may define a java.* package")
        }
        Cause::WrongName(found) => format!("{} in {location} declares the class {found}", class_entry(class)),
        Cause::Circular => format!("{class} in {location} is its own supertype"),
        Cause::Version | Cause::Format | Cause::Incompatible(_) | Cause::Inaccessible(..) => {
            format!("{location}: {message}")
        }
    })
}

fn misspelling(name: &str) -> Option<String> {
    let bare = name.strip_suffix(".class").unwrap_or(name).replace('/', ".");
    if bare != name {
        Some(format!("a class is asked for by its dotted name, such as {bare}"))
    } else {
        element_of(name).is_none().then(|| "this is not the name of a class or an array".into())
    }
}
