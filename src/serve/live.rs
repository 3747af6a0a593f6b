//! The current generation, and the making of the next: after a file changed, or for a request.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arc_swap::{ArcSwap, ArcSwapOption};
use serde::Serialize;
use tokio::sync::broadcast;
use utoipa::ToSchema;

use super::allowlist::PathAllowlist;
use super::generation::Generation;
use super::metrics::Metrics;
use super::problem::Problem;
use super::{damage, limits};
use crate::finding::policy::Policy;
use crate::launch::Setup;
use crate::launch::layers::Description;
use crate::text::{printable, some_of};
use crate::watch::{Footprint, Snapshot, Watcher};

/// An event names no more files than this.
const MOST_CHANGES: usize = 100;

/// A switch to a new generation, or a change that was refused.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Reload {
    /// The generation that answers from now on.
    pub generation: u64,
    /// The first 100 files that changed, or the layer.
    pub changed: Vec<String>,
    /// Why the last good generation stays, if it does.
    pub error: Option<String>,
    /// What `check` says of the refused change.
    #[serde(skip)]
    pub report: Option<Arc<serde_json::Value>>,
}

pub struct Live {
    pub current: ArcSwap<Generation>,
    /// The last change of files, if it was refused.
    pub refused: ArcSwapOption<Reload>,
    /// None says that the server is closing.
    pub events: broadcast::Sender<Option<Reload>>,
    pub metrics: Metrics,
    roots: Vec<PathBuf>,
    /// What the last attempt read, which after a refusal is not what the current generation did.
    watched: ArcSwap<Footprint>,
    wake_watcher: Box<dyn Fn() + Send + Sync>,
    /// Held while a generation is made, so that none is lost.
    layers: Mutex<Layers>,
}

struct Layers {
    /// The layer file's.
    own: Description,
    /// The same with the changes of requests, once there are any.
    edited: Option<Description>,
}

/// An attempt at a generation.
struct Attempt {
    footprint: Arc<Footprint>,
    outcome: Result<(Snapshot, Arc<PathAllowlist>), Problem>,
}

impl Live {
    /// Makes the first generation, broken or not, and starts to watch its files.
    pub fn start(setup: Setup, roots: Vec<PathBuf>) -> io::Result<Arc<Self>> {
        let layers = Layers { own: setup.layers.clone(), edited: None };
        let snapshot =
            Snapshot::take(setup, &[], |_| true).map_err(|failure| io::Error::other(failure.mistake))?;
        let (allowlist, watcher) = (PathAllowlist::of(&snapshot, &roots).into(), Watcher::default());
        let live = Arc::new(Self {
            watched: snapshot.footprint.clone().into(),
            current: ArcSwap::from_pointee(Generation::new(1, snapshot, allowlist)),
            refused: ArcSwapOption::empty(),
            events: broadcast::Sender::new(64),
            metrics: Metrics::default(),
            roots,
            wake_watcher: Box::new(watcher.waker()),
            layers: Mutex::new(layers),
        });
        let follower = live.clone();
        std::thread::Builder::new().name("watcher".into()).spawn(move || follower.follow(&watcher))?;
        Ok(live)
    }

    /// Changes the layers and switches to the result, or changes nothing.
    pub fn edit<T>(
        &self,
        name: &str,
        change: impl FnOnce(&mut Description) -> Result<T, Problem>,
    ) -> Result<(Arc<Generation>, T), Problem> {
        let mut layers = self.lock();
        let current = self.current.load_full();
        let mut edited = current.simulation().setup.layers.clone();
        let answer = change(&mut edited)?;
        if edited.definitions().len() > layers.own.definitions().len() + limits::LAYERS {
            return Err(Problem::too_many(limits::LAYERS, "layers defined by requests"));
        }
        let (snapshot, allowlist) = self.attempt(&current, &layers.own, Some(&edited)).outcome?;
        let (known, mut errors) = (current.simulation().errors(), snapshot.simulation.errors());
        errors.retain(|error| !known.contains(error));
        let error = errors.first().map(ToString::to_string);
        if let Some(error) = error.or_else(|| damage::newly_broken(&current.snapshot, &snapshot)) {
            return Err(Problem { errors, ..Problem::unworkable(error) });
        }
        layers.edited = Some(edited);
        self.watched.store(snapshot.footprint.clone());
        (self.wake_watcher)();
        Ok((
            self.switch(
                Generation::new(current.number + 1, snapshot, allowlist),
                vec![format!("layer {name}")],
            ),
            answer,
        ))
    }

    fn follow(&self, watcher: &Watcher) {
        loop {
            let footprint = self.watched.load_full();
            if let Some(changed) = watcher.wait(&footprint, || Arc::ptr_eq(&footprint, &self.watched.load()))
            {
                self.reload(&changed);
            }
        }
    }

    fn reload(&self, changed: &[PathBuf]) {
        let layers = self.lock();
        let current = self.current.load_full();
        let short = |path: &PathBuf| current.simulation().short(&path.to_string_lossy()).to_owned();
        let changed = changed.iter().take(MOST_CHANGES).map(short).collect();
        let Attempt { footprint, outcome } = self.attempt(&current, &layers.own, layers.edited.as_ref());
        self.watched.store(footprint);
        let mut report = None;
        let next = outcome.map_err(|problem| problem.error).and_then(|(snapshot, allowlist)| {
            let damage = damage::newly_broken(&current.snapshot, &snapshot);
            if damage.is_some() {
                let checked = crate::verdict::check_at_once(&snapshot.simulation, &Policy::default());
                report = serde_json::to_value(checked).ok().map(Arc::new);
            }
            damage.map_or_else(|| Ok(Generation::new(current.number + 1, snapshot, allowlist)), Err)
        });
        match next {
            Ok(next) => drop(self.switch(next, changed)),
            Err(error) => {
                self.announce(Reload { generation: current.number, changed, error: Some(error), report })
            }
        }
    }

    /// The server's own launch is trusted, and says which paths are allowed. What requests added is not.
    fn attempt(&self, current: &Generation, own: &Description, edited: Option<&Description>) -> Attempt {
        let (setup, earlier) = (&current.simulation().setup, &*current.snapshot.footprint);
        let trusted =
            match Snapshot::take(Setup { layers: own.clone(), ..setup.clone() }, &[earlier], |_| true) {
                Ok(trusted) => trusted,
                Err(failure) => {
                    return Attempt { footprint: failure.footprint.clone(), outcome: Err(failure.into()) };
                }
            };
        let (allowlist, footprint) =
            (Arc::new(PathAllowlist::of(&trusted, &self.roots)), trusted.footprint.clone());
        let snapshot = match edited {
            Some(layers) => allowlist.simulate(
                Setup { layers: layers.clone(), ..trusted.simulation.setup },
                &[earlier, &footprint],
            ),
            None => Ok(trusted),
        };
        let footprint = match &snapshot {
            Ok(snapshot) => snapshot.footprint.clone(),
            Err(_) => earlier.again().with(&footprint).into(),
        };
        Attempt { footprint, outcome: snapshot.map(|snapshot| (snapshot, allowlist)) }
    }

    fn switch(&self, next: Generation, changed: Vec<String>) -> Arc<Generation> {
        let next = Arc::new(next);
        self.current.store(next.clone());
        self.announce(Reload { generation: next.number, changed, error: None, report: None });
        next
    }

    fn announce(&self, reload: Reload) {
        let (number, changed) = (reload.generation, some_of(&reload.changed, 3));
        let line = match &reload.error {
            Some(error) => format!("generation {number} stays, though {changed} changed: {error}"),
            None => format!("generation {number}: {changed} changed"),
        };
        self.metrics.count_reload(reload.error.is_none());
        self.refused.store(reload.error.is_some().then(|| reload.clone().into()));
        _ = self.events.send(Some(reload));
        _ = writeln!(io::stderr(), "{}", printable(&line));
    }

    fn lock(&self) -> MutexGuard<'_, Layers> {
        self.layers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
