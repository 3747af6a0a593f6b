//! Following a launch as its files change, for `serve` and `check --watch`.
//!
//! A [`Snapshot`] is a simulation that later changes can't reach, with the [`Footprint`] of what it
//! read. The [`Watcher`] compares that with the disk. Events of the operating system only say when to
//! look, so one that is lost, as on a network drive, costs time and nothing else.

mod footprint;
mod listing;
mod snapshot;
mod stamp;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::sleep;
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

pub use footprint::Footprint;
pub use snapshot::{Snapshot, Unreadable};

/// Files count as written once they have stayed the same for this long.
const QUIET: Duration = Duration::from_millis(30);
/// Files that never come to rest are taken as they are after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often to look without an event, unless looking is slow.
const POLL: Duration = Duration::from_secs(1);

/// Waits for changes.
pub struct Watcher {
    bell: SyncSender<()>,
    rings: Receiver<()>,
}

impl Default for Watcher {
    fn default() -> Self {
        let (bell, rings) = sync_channel(1);
        Self { bell, rings }
    }
}

impl Watcher {
    /// A function that makes [`Self::wait`] ask at once whether it is still wanted.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let bell = self.bell.clone();
        move || _ = bell.try_send(())
    }

    /// Blocks until files differ from `footprint` and have come to rest, and names them. Gives None
    /// once `is_wanted` says no.
    pub fn wait(&self, footprint: &Footprint, is_wanted: impl Fn() -> bool) -> Option<Vec<PathBuf>> {
        let _subscription = self.subscribe(footprint);
        while is_wanted() {
            let started = Instant::now();
            let now = footprint.again();
            if now != *footprint {
                return Some(footprint.differences(&at_rest(now)));
            }
            // A busy neighbour in a watched directory must not keep a core busy.
            let cost = started.elapsed();
            sleep(cost * 4);
            _ = self.rings.recv_timeout(POLL.max(cost * 100));
        }
        None
    }

    /// Subscribes afresh each time, since a build may have removed a directory and made it again.
    fn subscribe(&self, footprint: &Footprint) -> Option<RecommendedWatcher> {
        let (wake, config) = (self.waker(), Config::default().with_event_kinds(EventKindMask::CORE));
        let mut watcher = RecommendedWatcher::new(move |_| wake(), config).ok()?;
        for directory in footprint.directories() {
            // Where the system's watches run out, polling still sees the change.
            _ = watcher.watch(&directory, RecursiveMode::NonRecursive);
        }
        Some(watcher)
    }
}

fn at_rest(mut last: Footprint) -> Footprint {
    let started = Instant::now();
    loop {
        sleep(QUIET);
        let now = last.again();
        if now == last || started.elapsed() > LONGEST_WAIT {
            return now;
        }
        last = now;
    }
}
