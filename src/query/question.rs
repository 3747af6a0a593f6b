//! `which` as one call: names in, rows out.

use bootlayer_modules::define::Classes;
use bootlayer_modules::initialize::Initialized;
use bootlayer_modules::loader::LoaderId;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::resource::ResourceRow;
use super::service::ServiceRow;
use super::which::ClassRow;
use crate::simulation::Simulation;
use crate::text::{Text, some_of};

/// This many classes are loaded on all cores before their rows are made.
const WORTH_THREADS: usize = 1000;

/// What the names stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Classes, as `Class.forName` takes them.
    #[default]
    Class,
    /// Resources, as `ClassLoader.getResource` takes them.
    Resource,
    /// The types of services.
    Service,
}

/// How to ask.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// What the names stand for.
    pub kind: Kind,
    /// The loader to ask: by default the one that defined the class in a recorded run, or else the application's.
    /// The classes of any further loaders are compared with its own.
    pub loaders: Vec<String>,
    /// Whether to add the steps and the copies that lost.
    pub steps: bool,
    /// Whether to add the static initialisers that run.
    pub init: bool,
}

/// The answer for one name.
#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Row<'s> {
    /// For a class.
    Class(ClassRow<'s>),
    /// For a resource.
    Resource(ResourceRow<'s>),
    /// For a service.
    Service(ServiceRow<'s>),
}

/// Why a question can't be put.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadQuestion {
    /// The launch has no loader of this name, but the others.
    #[error("there is no loader named {0}; this launch has {1}")]
    UnknownLoader(String, String),
    /// Several loaders, or initialisers, were asked about for a resource or a service.
    #[error("only classes can be initialised, or compared between loaders")]
    OnlyForClasses,
}

impl Simulation {
    /// The loader of this name.
    pub fn loader_named(&self, name: &str) -> Result<LoaderId, BadQuestion> {
        let jvm = self.jvm();
        let known = || some_of(jvm.loaders().map(|(_, loader)| &loader.name), 12);
        jvm.find_loader(name).ok_or_else(|| BadQuestion::UnknownLoader(name.into(), known()))
    }

    /// One row for each name. The main class loads first and then the names, all in one run of the JVM.
    pub fn which(&self, question: &Question, names: &[impl AsRef<str>]) -> Result<Vec<Row<'_>>, BadQuestion> {
        let loaders =
            question.loaders.iter().map(|name| self.loader_named(name)).collect::<Result<Vec<_>, _>>()?;
        let (loader, others) = loaders
            .split_first()
            .map_or((self.application_loader(), &[][..]), |(first, others)| (*first, others));
        let recorded = if loaders.is_empty() { self.recorded_classes() } else { Vec::new() };
        let definers: HashMap<&str, LoaderId> =
            recorded.into_iter().rev().map(|(loader, _, name)| (name, loader)).collect();
        if question.kind != Kind::Class && (question.init || !others.is_empty()) {
            return Err(BadQuestion::OnlyForClasses);
        }
        let classes = Classes::new(self.jvm());
        if question.kind != Kind::Resource {
            // What the launcher loads comes first, and can seal a package.
            let _ = self.start(&classes);
            self.application_main().map(|(loader, main)| classes.for_name(loader, &main));
        }
        if question.kind == Kind::Class
            && names.len() >= WORTH_THREADS
            && definers.is_empty()
            && self.contested().is_empty()
        {
            preload(&classes, loader, &names.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        }
        let mut initialized = Initialized::default();
        let mut class_row = |loader, name: &str| {
            let mut row = ClassRow::of(self, &classes, loader, name, question.steps);
            if question.init {
                // Making an array class initialises nothing.
                let class = row.class.filter(|_| !name.starts_with('['));
                let run = class.map(|class| initialized.initialize(&classes, class)).unwrap_or_default();
                row.initializes = Some(run.into_iter().map(|id| classes.get(id).dotted_name()).collect());
            }
            row
        };
        let row = |name: &str| match question.kind {
            Kind::Resource => Row::Resource(ResourceRow::of(self, loader, name, question.steps)),
            Kind::Service => Row::Service(ServiceRow::of(self, &classes, loader, name)),
            Kind::Class => {
                let first = class_row(definers.get(name).copied().unwrap_or(loader), name);
                Row::Class(first.compared_with(others.iter().map(|&other| class_row(other, name)).collect()))
            }
        };
        Ok(names.iter().map(AsRef::as_ref).map(row).collect())
    }
}

/// On threads of its own, so that in the service a long batch neither waits for `link` nor holds up a reload.
fn preload(classes: &Classes<'_>, loader: LoaderId, names: &[&str]) {
    let threads =
        std::thread::available_parallelism().map_or(1, usize::from).min(names.len() * 2 / WORTH_THREADS);
    std::thread::scope(|scope| {
        for first in 0..threads {
            let share = names.chunks(64).skip(first).step_by(threads).flatten();
            scope.spawn(move || share.for_each(|name| _ = classes.for_name(loader, name)));
        }
    });
}

impl Row<'_> {
    /// Whether the name was found: a class by every loader, a service with a provider and no error.
    pub fn is_found(&self) -> bool {
        match self {
            Self::Class(row) => [row].into_iter().chain(&row.others).all(|row| row.error.is_none()),
            Self::Resource(row) => !row.copies.is_empty(),
            Self::Service(row) => row.error.is_none() && !row.providers.is_empty(),
        }
    }

    /// Writes it for people.
    pub fn write(&self, simulation: &Simulation, text: &mut Text) {
        match self {
            Self::Class(row) => row.write(simulation, text),
            Self::Resource(row) => row.write(simulation, text),
            Self::Service(row) => row.write(simulation, text),
        }
    }
}
