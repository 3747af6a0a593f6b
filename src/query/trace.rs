//! The steps of a look-up and the copies that it did not take, in words.

use bootlayer_modules::loader::{Because, Hop, LoaderId, Observer, Place, Query, QueryKind};
use serde::Serialize;
use utoipa::ToSchema;

use crate::simulation::Simulation;
use crate::simulation::copies::ClassCopy;
use crate::text::counted;

/// Text shows no more of the other copies than this.
const MOST_COPIES: usize = 20;

/// How a loader came to its answer.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Trace<'s> {
    /// What each loader did, in order.
    pub steps: Vec<Step<'s>>,
    /// Every other copy in the launch.
    pub other_copies: Vec<OtherCopy<'s>>,
}

/// One thing that a loader did.
#[derive(Debug, Serialize, ToSchema)]
pub struct Step<'s> {
    /// The loader.
    pub loader: &'s str,
    /// The loader that it asked, if that is what it did.
    pub asks: Option<&'s str>,
    /// Whether this step found the copy.
    pub found: bool,
    /// The step in words.
    pub text: String,
}

/// A copy that the loader does not give.
#[derive(Debug, Serialize, ToSchema)]
pub struct OtherCopy<'s> {
    /// Its jar or directory.
    pub location: &'s str,
    /// The path within it.
    pub entry: String,
    /// `shadowed` if it comes later on the way, and `hidden` if it is not on the way at all.
    pub fate: &'static str,
    /// Why, in words.
    pub text: String,
}

/// The hops of a look-up, and what the last one found.
#[derive(Default)]
struct Recorder<'s> {
    hops: Vec<(LoaderId, Hop)>,
    found: Option<Place<'s>>,
}

impl<'s> Observer<'s> for Recorder<'s> {
    fn hop(&mut self, loader: LoaderId, hop: Hop) {
        self.hops.push((loader, hop));
    }

    fn found(&mut self, place: &Place<'s>) {
        self.found = Some(*place);
    }
}

struct Narrator<'s, 'q> {
    simulation: &'s Simulation,
    query: &'q Query<'q>,
    asked: LoaderId,
    record: Recorder<'s>,
}

impl<'s> Trace<'s> {
    /// Runs the look-up again, and records it.
    pub fn of(simulation: &'s Simulation, loader: LoaderId, query: &Query<'_>) -> Self {
        let mut record = Recorder::default();
        simulation.jvm().find(loader, query, &mut record);
        let narrator = Narrator { simulation, query, asked: loader, record };
        Self { steps: narrator.steps(), other_copies: narrator.other_copies() }
    }

    /// A label and a sentence for each step and each other copy.
    pub fn rows(&self) -> impl Iterator<Item = [String; 2]> {
        let steps = self.steps.iter().map(|step| [step.loader.into(), step.text.clone()]);
        let copies =
            self.other_copies.iter().take(MOST_COPIES).map(|copy| [copy.fate.into(), copy.text.clone()]);
        let more = self.other_copies.len().checked_sub(MOST_COPIES).filter(|&more| more > 0);
        let more =
            more.map(|more| [String::new(), format!("and {more} more, which --format json --steps lists")]);
        steps.chain(copies).chain(more)
    }
}

impl<'s> Narrator<'s, '_> {
    fn loader_name(&self, id: LoaderId) -> &'s str {
        &self.simulation.jvm().loader(id).name
    }

    fn steps(&self) -> Vec<Step<'s>> {
        let hops = &self.record.hops;
        let misses = &hops[..hops.len() - usize::from(self.record.found.is_some())];
        // A resource outside any package is tried in each of a loader's modules: that is one step.
        let runs =
            misses.chunk_by(|a, b| matches!((a, b), ((x, Hop::Module(_)), (y, Hop::Module(_))) if x == y));
        let mut steps: Vec<_> = runs.filter_map(|run| self.miss(run[0].0, run[0].1, run.len())).collect();
        if let (Some(place), Some(&(loader, _))) = (&self.record.found, hops.last()) {
            steps.push(Step {
                loader: self.loader_name(loader),
                asks: None,
                found: true,
                text: self.hit(place),
            });
        }
        steps
    }

    fn miss(&self, at: LoaderId, hop: Hop, count: usize) -> Option<Step<'s>> {
        let (jvm, Query { entry, package, .. }) = (self.simulation.jvm(), self.query);
        let asks = if let Hop::Ask(other, _) = hop { Some(self.loader_name(other)) } else { None };
        let other = asks.unwrap_or_default();
        let text = match hop {
            Hop::Ask(_, Because::Parent) => format!("asks its parent, {other}"),
            Hop::Ask(_, Because::Rule(rule)) => format!("{rule}, so it asks {other}"),
            Hop::Ask(_, Because::Owner(id)) => {
                format!("package {package} belongs to module {}, so it asks {other}", jvm.module(id).name())
            }
            Hop::Module(_) if count > 1 => format!("none of {count} modules has {entry}"),
            Hop::Module(id) => format!("{} has no {entry}", jvm.module(id).name()),
            Hop::Path(id) => match (jvm.loader(id).path.elements(), self.path_name(id, at)) {
                ([], _) if id == LoaderId::BOOT || id == LoaderId::PLATFORM => return None,
                ([], path) => format!("{path} is empty"),
                ([only], _) => format!("{} has no {entry}", self.simulation.short(only.root.location())),
                (all, path) => format!("{path} ({}) has no {entry}", counted(all.len(), "element")),
            },
        };
        Some(Step { loader: self.loader_name(at), asks, found: false, text })
    }

    fn path_name(&self, of: LoaderId, speaker: LoaderId) -> String {
        match of {
            LoaderId::APP => "the class path".into(),
            LoaderId::BOOT => "the boot class path".into(),
            _ if of == speaker => "its path".into(),
            _ => format!("the path of {}", self.loader_name(of)),
        }
    }

    fn hit(&self, place: &Place<'_>) -> String {
        let (location, entry) =
            (self.simulation.short(place.root.location()), place.version.entry(self.query.entry));
        match place.module.map(|id| &self.simulation.jvm().module(id).reference) {
            Some(module) if std::ptr::eq(&module.root, place.root) => format!("module {module} has {entry}"),
            Some(module) => format!("{location}, a patch of module {module}, has {entry}"),
            None => format!("{location} has {entry}"),
        }
    }

    fn other_copies(&self) -> Vec<OtherCopy<'s>> {
        let on_the_way = self.simulation.jvm().find_all(self.asked, self.query);
        let is = |a: &Place<'_>, b: &Place<'_>| std::ptr::eq(a.root, b.root) && a.loader == b.loader;
        let other = |copy: ClassCopy<'s>| {
            let (fate, reason) = match copy {
                ClassCopy::Placed(place) if self.record.found.is_some_and(|found| is(&found, &place)) => {
                    return None;
                }
                ClassCopy::Placed(place)
                    if on_the_way.iter().any(|first| {
                        is(first, &place) || first.module.is_some_and(|id| place.module == Some(id))
                    }) =>
                {
                    ("shadowed", "too, but comes later".into())
                }
                ClassCopy::Placed(place) => ("hidden", format!("but {}", self.why_unseen(&place))),
                ClassCopy::Unresolved(module, ..) => {
                    ("hidden", format!("but module {module} is not resolved"))
                }
                ClassCopy::Replaced(module, ..) => {
                    ("hidden", format!("but an earlier module is named {module} too"))
                }
            };
            let (root, version) = copy.at();
            let comma = if fate == "hidden" { "," } else { "" };
            let text = format!("{} has it{comma} {reason}", self.simulation.short(root.location()));
            Some(OtherCopy {
                location: root.location(),
                entry: version.entry(self.query.entry).into_owned(),
                fate,
                text,
            })
        };
        let mut others: Vec<_> = self.simulation.copies(self.query).into_iter().filter_map(other).collect();
        others.sort_by_key(|copy| copy.fate == "hidden");
        others
    }

    fn why_unseen(&self, place: &Place<'_>) -> String {
        let (jvm, package) = (self.simulation.jvm(), self.query.package);
        let is_class = self.query.kind == QueryKind::Class;
        let ends_in_module = matches!(self.record.hops.last(), Some((_, Hop::Module(_))));
        let mut chain = std::iter::successors(Some(self.asked), |&loader| jvm.loader(loader).parent);
        let is_on_the_way = chain.any(|loader| loader == place.loader);
        match place.module.map(|id| jvm.module(id)) {
            Some(module) if is_class && package.is_empty() => {
                format!("module {} can't have the unnamed package", module.name())
            }
            Some(module) if is_class && !module.descriptor().contains(package) => {
                format!("the descriptor of module {} does not list package {package}", module.name())
            }
            Some(module)
                if !is_class
                    && module.descriptor().contains(package)
                    && !jvm.reveals(module.id, self.query) =>
            {
                format!("module {} does not open package {package}", module.name())
            }
            None if is_class && ends_in_module && is_on_the_way => {
                format!(
                    "a module's package is never looked for on {}",
                    self.path_name(place.loader, self.asked)
                )
            }
            _ if place.loader == self.asked => {
                format!("{} does not look there for this package", self.loader_name(self.asked))
            }
            _ => format!(
                "in loader {}, where {} does not look for it",
                self.loader_name(place.loader),
                self.loader_name(self.asked)
            ),
        }
    }
}
