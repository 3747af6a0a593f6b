//! One whole state of the launch, with the answers that it has given.

use std::sync::{Arc, OnceLock};

use axum::http::{HeaderName, HeaderValue};
use bytes::Bytes;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::allowlist::PathAllowlist;
use super::completion::Names;
use super::limits;
use super::rows::Rows;
use crate::simulation::Simulation;
use crate::watch::Snapshot;

/// The header that names the generation of an answer.
pub const GENERATION: HeaderName = HeaderName::from_static("bootlayer-generation");

/// It never changes, caches aside. A request holds one from start to end, and the last to let go frees it.
pub struct Generation {
    /// Counted from 1.
    pub number: u64,
    pub header: HeaderValue,
    pub snapshot: Snapshot,
    pub allowlist: Arc<PathAllowlist>,
    /// Entries of jars and of the runtime, by the path of the request.
    pub entries: Cache<String, Arc<Entry>, BySize>,
    pub rows: Rows,
    pub class_names: OnceLock<Names>,
    pub resource_names: OnceLock<Names>,
    pub reports: Reports,
}

/// The bytes of a class or a resource.
pub struct Entry {
    pub bytes: Bytes,
    /// A digest of the bytes.
    pub tag: HeaderValue,
}

/// The JSON of each report. None if a file changed under it.
#[derive(Default)]
pub struct Reports {
    pub resolve: OnceLock<Option<Bytes>>,
    pub check: OnceLock<Option<Bytes>>,
    pub link: OnceLock<Option<Bytes>>,
    pub libraries: OnceLock<Option<Bytes>>,
}

/// Weighs what is cached in bytes, with an allowance for the cache's own records.
#[derive(Clone)]
pub struct BySize;

impl BySize {
    pub const OVERHEAD: usize = 128;
}

impl Weighter<String, Arc<Entry>> for BySize {
    fn weight(&self, path: &String, entry: &Arc<Entry>) -> u64 {
        (path.len() + entry.bytes.len() + 2 * Self::OVERHEAD) as u64
    }
}

impl Generation {
    pub fn new(number: u64, snapshot: Snapshot, allowlist: Arc<PathAllowlist>) -> Self {
        Self {
            number,
            header: number.into(),
            snapshot,
            allowlist,
            entries: Cache::with_weighter(10_000, limits::ENTRY_CACHE, BySize),
            rows: Rows::default(),
            class_names: OnceLock::new(),
            resource_names: OnceLock::new(),
            reports: Reports::default(),
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.snapshot.simulation
    }
}
