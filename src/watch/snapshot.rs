//! A simulation of the files as they are now, which later changes can't alter.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bootlayer_modules::loader::QueryKind;
use bootlayer_modules::source::{Directory, Source};

use super::Footprint;
use super::listing::{Frozen, Listing};
use super::stamp::Stamp;
use crate::launch::Setup;
use crate::launch::layers::Mistake;
use crate::simulation::Simulation;

/// A launch with every jar open and every directory listed. Bytes that have changed since give an
/// error of the kind `ResourceBusy`.
pub struct Snapshot {
    /// The launch.
    pub simulation: Simulation,
    /// What it read.
    pub footprint: Arc<Footprint>,
    disturbed: Arc<AtomicBool>,
}

/// A layer file that makes no sense.
#[derive(Debug)]
pub struct Unreadable {
    /// What is wrong.
    pub mistake: Mistake,
    /// What was read up to then.
    pub footprint: Arc<Footprint>,
}

/// The footprint as it grows. Once it is taken, nothing more is recorded.
struct Recorder(Mutex<Option<Footprint>>);

impl Snapshot {
    /// Reads the layer file again, and simulates. The setup's open jars are kept if one of the `earlier`
    /// footprints shows them unchanged. A path that `gate` refuses reads as missing.
    pub fn take(
        mut setup: Setup,
        earlier: &[&Footprint],
        gate: impl Fn(&Path) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Unreadable> {
        let recorder = Arc::new(Recorder(Mutex::new(Some(Footprint::default()))));
        let disturbed = Arc::new(AtomicBool::new(false));
        let (for_paths, for_trees, flag) = (recorder.clone(), recorder.clone(), disturbed.clone());
        setup.files = setup.files.fork_with(
            Box::new(move |path| gate(path).then(|| for_paths.note(path)).is_some()),
            Box::new(move |directory| for_trees.freeze(directory, &flag)),
            |jar| earlier.iter().any(|footprint| footprint.vouches_for(jar)),
        );
        let simulation = setup.reread_layers().map(Setup::simulate);
        simulation.iter().for_each(open_every_path);
        let footprint = Arc::new(recorder.lock().take().unwrap_or_default());
        match simulation {
            Ok(simulation) => Ok(Self { simulation, footprint, disturbed }),
            Err(mistake) => Err(Unreadable { mistake, footprint }),
        }
    }

    /// Whether some read has met a file that changed, so that an answer may rest on that failure.
    pub fn is_disturbed(&self) -> bool {
        let files = &self.simulation.setup.files;
        self.disturbed.load(Ordering::Relaxed) || files.rewritten().is_some() || files.ran_out_of_handles()
    }
}

/// A path opens when it is first searched, and the boot loader's opens once for each kind of search.
fn open_every_path(simulation: &Simulation) {
    for (_, loader) in simulation.jvm().loaders() {
        for kind in [QueryKind::Class, QueryKind::Resource] {
            drop(loader.path.copies("", kind));
        }
    }
}

impl Recorder {
    fn lock(&self) -> MutexGuard<'_, Option<Footprint>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Called before the path is read, so that a change in between shows as a difference.
    fn note(&self, path: &Path) {
        if let Some(footprint) = &mut *self.lock() {
            footprint.paths.entry(path.into()).or_insert_with(|| Stamp::at(path));
        }
    }

    fn freeze(&self, disk: Directory, disturbed: &Arc<AtomicBool>) -> Arc<dyn Source> {
        let Some(footprint) = &mut *self.lock() else { return Arc::new(disk) };
        let listing = footprint.trees.entry(disk.location().into());
        let listing = listing.or_insert_with_key(|path| Listing::of(path).into()).clone();
        Arc::new(Frozen { disk, listing, disturbed: disturbed.clone() })
    }
}
