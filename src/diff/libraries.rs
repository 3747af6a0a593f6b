//! Which jar of one launch stands for which of the other, and the libraries that changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bootlayer_modules::descriptor::automatic_name;
use bootlayer_modules::parallel;
use bootlayer_modules::source::class_entry;
use hashbrown::HashMap;
use serde::Serialize;

use super::{Pair, Reported};
use crate::finding::Severity;
use crate::simulation::Simulation;
use crate::simulation::libraries::Library;
use crate::text::file_name;

/// A library that comes, goes or has other content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LibraryChange {
    /// Its artifact, or its file's name without the version.
    pub name: String,
    /// Its jar in each launch that has it.
    #[serde(flatten)]
    pub jar: Pair<Option<LibraryJar>>,
    /// The positions in `findings.added` of the errors and warnings that it has a part in.
    pub breaks: Vec<usize>,
}

/// A library in one launch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LibraryJar {
    /// Its file's name.
    pub file: String,
    /// Its version, if that can be told.
    pub version: Option<String>,
}

/// The jars and directories of both launches, in pairs.
pub struct Counterparts {
    pairs: Vec<(Pair<Option<Arc<Library>>>, bool)>,
    /// For each location of the second launch, as it is written there: that of the first, and whether it only moved.
    earlier: HashMap<String, (String, bool)>,
}

/// A digest of a jar's entries, from its directory alone.
fn content(library: &Library) -> Option<u64> {
    let jar = library.root.source.as_jar()?;
    let digest = |name: &str| {
        let mut hasher = DefaultHasher::new();
        (name, jar.checksum(name)).hash(&mut hasher);
        hasher.finish()
    };
    Some(jar.names().filter(|name| !name.ends_with('/')).map(digest).fold(0, u64::wrapping_add))
}

/// The way into an archive, less that archive's own name, which may hold a version.
fn inner(location: &str) -> &str {
    location.rsplit_once("!/").map_or(location, |(_, inner)| inner)
}

impl Counterparts {
    /// Jars are paired by their content, then by their library, and then by their place.
    pub fn of(simulations: Pair<&Simulation>) -> Self {
        let Pair { before, after } = simulations.map(|side| {
            let mut all = side.libraries();
            let mut seen = hashbrown::HashSet::new();
            all.retain(|one| seen.insert(one.root.location().to_owned()));
            let keys = parallel::map(&all, |one| {
                let place = side.short(one.root.location());
                let digest = content(one).map(|digest| digest.to_string());
                let name = one.root.source.as_jar().map(|_| automatic_name(&format!("{}.jar", one.name)).0);
                [
                    digest.as_ref().map(|digest| format!("{digest} {place}")),
                    digest,
                    name,
                    Some(inner(place).into()),
                ]
            });
            Vec::from_iter(all.into_iter().zip(keys).map(Some))
        });
        let (mut before, mut after, mut pairs) = (before, after, Vec::new());
        for round in 0..4 {
            let mut waiting = HashMap::<String, Vec<usize>>::new();
            for (at, key) in before
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(at, old)| Some((at, old.as_ref()?.1[round].clone()?)))
            {
                waiting.entry(key).or_default().push(at);
            }
            for new in &mut after {
                if let Some(at) =
                    new.as_ref().and_then(|(_, keys)| waiting.get_mut(keys[round].as_ref()?)?.pop())
                {
                    pairs.push((
                        Pair { before: before[at].take(), after: new.take() }.map(|one| Some(one?.0)),
                        round < 2,
                    ));
                }
            }
        }
        let [gone, new] =
            [before, after].map(|rest| Vec::from_iter(rest.into_iter().flatten().map(|(one, _)| Some(one))));
        pairs.extend(gone.into_iter().map(|before| (Pair { before, after: None }, false)));
        pairs.extend(new.into_iter().map(|after| (Pair { before: None, after }, false)));
        let earlier = pairs.iter().filter_map(|(Pair { before, after }, is_same)| {
            let (old, new) = (before.as_ref()?.root.location(), after.as_ref()?.root.location());
            let (old, new) = (simulations.before.short(old), simulations.after.short(new));
            Some((new.to_owned(), (old.to_owned(), *is_same || inner(old) == inner(new))))
        });
        Self { earlier: earlier.collect(), pairs }
    }

    /// A subject of the second launch as the first would have it.
    pub fn earlier_subject(&self, subject: &str) -> String {
        let earlier = |part: &str| {
            let old = self
                .earlier
                .get(part)
                .or_else(|| self.earlier.get(&part.replace('/', std::path::MAIN_SEPARATOR_STR)));
            crate::finding::portable(old.map_or(part, |(old, _)| old).into())
        };
        Vec::from_iter(subject.split(',').map(earlier)).join(",")
    }

    /// Whether two locations, each as its launch writes it, are one place or one jar.
    pub fn are_alike(&self, before: &str, after: &str) -> bool {
        self.earlier.get(after).map_or(before == after, |(old, is_same)| *is_same && old == before)
    }

    /// Those that break something come first.
    pub fn changes(&self, added: &[Reported]) -> Vec<LibraryChange> {
        let change = |pair: &Pair<Option<Arc<Library>>>| {
            let sides = || [&pair.after, &pair.before].into_iter().flatten();
            let library = sides().next().filter(|one| one.root.source.as_jar().is_some())?;
            let has_part = |Reported { finding, .. }: &Reported| {
                let is_its_class = |one: &Arc<Library>| {
                    finding.class.as_ref().is_some_and(|class| one.root.find(&class_entry(class)).is_some())
                };
                let is_blamed = |one: &Arc<Library>| {
                    finding.libraries.iter().any(|name| name == file_name(one.root.location()))
                };
                finding.severity != Severity::Note && sides().any(|one| is_blamed(one) || is_its_class(one))
            };
            let jar = pair.clone().map(|side| {
                side.map(|one| LibraryJar {
                    file: file_name(one.root.location()).into(),
                    version: one.version.clone(),
                })
            });
            let breaks = (0..added.len()).filter(|&at| has_part(&added[at])).collect();
            Some(LibraryChange { name: library.name.clone(), jar, breaks })
        };
        let mut all = Vec::from_iter(
            self.pairs.iter().filter(|(_, is_same)| !is_same).filter_map(|(pair, _)| change(pair)),
        );
        all.sort_by_cached_key(|one| (one.breaks.is_empty(), one.name.clone()));
        all
    }
}

impl std::fmt::Display for LibraryChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Pair { before, after } =
            self.jar.clone().map(|jar| jar.map(|jar| jar.version.unwrap_or(jar.file)));
        match (before, after) {
            (Some(old), Some(new)) if old == new => write!(f, "{}: {old} has other content", self.name),
            (Some(old), Some(new)) => write!(f, "{}: {old} -> {new}", self.name),
            (Some(old), None) => write!(f, "{}: {old} is removed", self.name),
            (_, new) => write!(f, "{}: {} is added", self.name, new.unwrap_or_default()),
        }
    }
}
