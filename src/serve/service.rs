//! Running a request's work: on one generation, and off the threads that hold the connections.

use std::io;
use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::generation::{GENERATION, Generation};
use super::limits;
use super::live::Live;
use super::problem::Problem;
use crate::analysis::link::Cache;

/// What every route has.
pub struct Service {
    pub live: Arc<Live>,
    /// Reports run their parallel parts here, and leave the global pool to reloads.
    pub slow_pool: ThreadPool,
    /// The last link's work, which that of a later generation takes up.
    pub link_cache: Cache,
    slow_jobs: Arc<Semaphore>,
}

impl Service {
    pub fn new(live: Arc<Live>) -> io::Result<Self> {
        // A panic while indexing must not end the process.
        let slow_pool = ThreadPoolBuilder::new().panic_handler(drop).build().map_err(io::Error::other)?;
        Ok(Self {
            live,
            slow_pool,
            link_cache: Cache::default(),
            slow_jobs: Semaphore::new(limits::SLOW_JOBS).into(),
        })
    }

    /// A place among the slow jobs. The job holds it, since it goes on if its client leaves.
    pub fn admit(&self) -> Result<OwnedSemaphorePermit, Problem> {
        let error = || format!("{} reports or changes are under way already", limits::SLOW_JOBS);
        self.slow_jobs
            .clone()
            .try_acquire_owned()
            .map_err(|_| Problem::new(StatusCode::TOO_MANY_REQUESTS, error()))
    }

    /// Answers from the current generation. If that has lost the bytes, the answer comes from the next,
    /// should one come soon: to a class loader, a failed request is a missing class for good.
    pub async fn answer<R: IntoResponse>(
        &self,
        work: impl Fn(&Generation) -> Result<R, Problem> + Send + Sync + 'static,
    ) -> Response {
        let (work, deadline) = (Arc::new(work), Instant::now() + limits::SWAP);
        loop {
            let generation = self.live.current.load_full();
            let (work, held) = (work.clone(), generation.clone());
            let outcome = blocking(move || work(&held).map(IntoResponse::into_response)).await;
            let is_stale = outcome.as_ref().is_err_and(Problem::is_stale);
            if !is_stale || timeout_at(deadline, self.successor(&generation)).await.is_err() {
                return ([(GENERATION, generation.header.clone())], outcome).into_response();
            }
        }
    }

    /// The same for work that can take seconds.
    pub async fn answer_slowly<R: IntoResponse>(
        self: &Arc<Self>,
        work: impl Fn(&Generation, &ThreadPool) -> Result<R, Problem> + Send + Sync + 'static,
    ) -> Result<Response, Problem> {
        let held = (self.clone(), self.admit()?);
        Ok(self
            .answer(move |generation| {
                let (service, _place) = &held;
                work(generation, &service.slow_pool)
            })
            .await)
    }

    /// Starts to index the classes of a generation. It gives way to a newer one.
    pub fn index_classes(&self, generation: &Generation) {
        let (live, number) = (self.live.clone(), generation.number);
        self.slow_pool.spawn(move || {
            let current = live.current.load_full();
            current
                .rows
                .class_index
                .build(current.simulation().jvm(), || live.current.load().number == number);
        });
    }

    async fn successor(&self, generation: &Generation) {
        let mut events = self.live.events.subscribe();
        while self.live.current.load().number == generation.number {
            _ = events.recv().await;
        }
    }
}

/// Runs work that may block. A panic in it fails the one request.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work).await.map_err(Problem::internal)?
}
