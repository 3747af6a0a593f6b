//! The answer of `which` for a class: the copy that a loader gives, the way there, and the copies that lost.

use bootlayer_modules::define::{ClassId, Classes, element_of};
use bootlayer_modules::jvm::Jvm;
use bootlayer_modules::loader::{LoaderId, Place, Query, QueryKind};
use bootlayer_modules::source::class_entry;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use utoipa::ToSchema;

use super::trace::Trace;
use crate::simulation::Simulation;
use crate::simulation::words::why_unloadable;
use crate::text::{Text, simple_name, some_of};

/// What a loader gives for one class name.
#[derive(Debug, Default, Serialize, ToSchema)]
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
    /// The URL of its `CodeSource`. The boot loader's classes have none.
    pub code_source: Option<String>,
    /// Whether its package is sealed, as those of named modules always are.
    pub sealed: bool,
    /// Whether it has signers.
    pub signed: bool,
    /// The classes whose static initialisers run, in order, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initializes: Option<Vec<String>>,
    /// The loader that was asked.
    pub asked: &'s str,
    /// Whether all the loaders that were asked give one and the same class, if there were several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_class: Option<bool>,
    /// What those after the first give.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    pub others: Vec<ClassRow<'s>>,
    /// The class, or an array's element.
    #[serde(skip)]
    pub class: Option<ClassId>,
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
        let mut row = Self { name: name.into(), asked: &jvm.loader(loader).name, ..Self::default() };
        match classes.for_name(loader, name).map(|found| found.class) {
            Ok(Some(id)) => {
                let class = classes.get(id);
                let found = Self::placed(jvm, loader, name, &class.name, &class.place);
                row = Self {
                    class: Some(id),
                    sealed: classes.is_sealed(id),
                    signed: classes.is_signed(id),
                    ..found
                };
            }
            Ok(None) => {
                row.loader = Some(&jvm.loader(LoaderId::BOOT).name);
                row.module = jvm.release().has_modules().then_some("java.base");
            }
            Err(error) => {
                (row.error, row.message) =
                    (Some(error.throwable.exception), Some(error.throwable.message.clone()));
                let obstacle = || jvm.loader(loader).order.obstacle().map(String::from);
                row.reason =
                    why_unloadable(simulation, &error).or_else(|| misspelling(name)).or_else(obstacle);
            }
        }
        if let (true, Some((_, Some(class)))) = (traced, element_of(name)) {
            row.trace = Some(Query::with(&class_entry(class), QueryKind::Class, |query| {
                Trace::of(simulation, loader, query)
            }));
        }
        row
    }

    /// For a class that loads from this place, less what only its package can say.
    pub(crate) fn placed(
        jvm: &'s Jvm,
        asked: LoaderId,
        name: &str,
        internal_name: &str,
        place: &Place<'s>,
    ) -> Self {
        Self {
            name: name.into(),
            asked: &jvm.loader(asked).name,
            loader: Some(&jvm.loader(place.loader).name),
            module: place.module.map(|id| jvm.module(id).name()),
            location: Some(place.root.location()),
            entry: Some(place.version.entry(&format!("{internal_name}.class")).into_owned()),
            code_source: code_source(place).filter(|_| !name.starts_with('[')),
            ..Self::default()
        }
    }

    /// Adds what other loaders give for the same name.
    pub fn compared_with(self, others: Vec<Self>) -> Self {
        let is_same =
            |other: &Self| self.error.is_none() && other.error.is_none() && other.class == self.class;
        Self { same_class: (!others.is_empty()).then(|| others.iter().all(is_same)), others, ..self }
    }

    /// Writes the answer, then the steps that led to it; with several loaders, the verdict first.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        let Some(is_same) = self.same_class else { return self.write_one(&self.name, simulation, text) };
        let all = || [self].into_iter().chain(&self.others);
        let verdict = match all().find(|row| row.error.is_some()) {
            Some(row) => format!("{} gives no such class", row.asked),
            None if is_same => "the same class".into(),
            None => format!("different classes, so {0} cannot be cast to {0}", self.name),
        };
        text.line(format_args!("{} from {}: {verdict}", self.name, some_of(all().map(|row| row.asked), 8)));
        all().for_each(|row| row.write_one(&format!("from {}", row.asked), simulation, text));
    }

    fn write_one(&self, heading: &str, simulation: &Simulation, text: &mut Text) {
        let answer = match (self.error, self.location) {
            (Some(error), _) => simple_name(error).to_owned(),
            (None, location) => {
                let module =
                    self.module.map_or_else(|| "unnamed module".into(), |module| format!("module {module}"));
                let location = location.map_or("made by the JVM", |location| simulation.short(location));
                let sealed = if self.sealed && self.module.is_none() { ", sealed" } else { "" };
                let signed = if self.signed { ", signed" } else { "" };
                format!("{location}, loader {}, {module}{sealed}{signed}", self.loader.unwrap_or_default())
            }
        };
        text.line(format_args!("{heading}: {answer} ({})", simulation.runtime_name()));
        let mut rows = self.trace.iter().flat_map(Trace::rows).collect::<Vec<_>>();
        let steps = self.trace.as_ref().map_or(0, |trace| trace.steps.len());
        rows.splice(steps..steps, self.reason.iter().map(|reason| ["fails".into(), reason.clone()]));
        if let Some(run) = self.initializes.as_ref().filter(|_| self.error.is_none()) {
            let run = if run.is_empty() { "no static initialiser".into() } else { run.join(", then ") };
            rows.push(["init".into(), format!("Class.forName runs {run}; loadClass runs none")]);
        }
        text.table(&rows);
    }
}

fn code_source(place: &Place<'_>) -> Option<String> {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'?');
    let location = (place.loader != LoaderId::BOOT).then(|| place.root.location())?;
    let with_slashes = location.replace(std::path::MAIN_SEPARATOR, "/");
    let before_drive = if with_slashes.starts_with('/') { "" } else { "/" };
    let path = format!("{before_drive}{}", utf8_percent_encode(&with_slashes, ESCAPED));
    let slash = if place.root.source.as_jar().is_some() { "" } else { "/" };
    Some(match location {
        _ if !std::path::Path::new(location).is_absolute() => location.into(),
        _ if location.contains("!/") => format!("jar:file:{path}{slash}"),
        _ => format!("file:{path}{slash}"),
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
