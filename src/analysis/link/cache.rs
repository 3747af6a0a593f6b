//! What one link leaves for the next in the same process.

use std::sync::Mutex;

use bootlayer_modules::define::{ClassId, Classes, EarlierRun};

use super::scan::{ClassScan, Scans, lock};

/// The work of the last link that was given it. A launch with some of the same open jars then reads and scans only
/// the classes whose answers can differ, and gets the findings of a fresh link.
///
/// It holds about as much memory as that link took, and keeps its jars open.
#[derive(Default)]
pub struct Cache(Mutex<Option<EarlierLink>>);

pub(super) struct EarlierLink {
    pub run: EarlierRun,
    /// By class.
    scans: Vec<Mutex<Option<Box<ClassScan>>>>,
    /// Without a starting point, scans keep fewer calls.
    has_entries: bool,
}

impl Cache {
    /// Of two links at once, one gets the earlier work and the other starts afresh.
    pub(super) fn take(&self) -> Option<EarlierLink> {
        lock(&self.0).take()
    }

    pub(super) fn keep(&self, classes: Classes<'_>, scans: Scans, has_entries: bool) {
        let scans = scans.by_class.into_iter().map(Mutex::new).collect();
        let link = EarlierLink { run: classes.into_earlier_run(), scans, has_entries };
        *lock(&self.0) = Some(link);
    }
}

impl EarlierLink {
    pub fn take_scan(&self, id: ClassId, has_entries: bool) -> Option<Box<ClassScan>> {
        lock(self.scans.get(id.index()).filter(|_| has_entries == self.has_entries)?).take()
    }
}
