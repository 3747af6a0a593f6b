//! Every limit of the service. `docs/serve.md` lists them.

use std::time::Duration;

/// Bytes in a request's line and headers.
pub const HEAD: usize = 64 << 10;
/// Bytes in a request's body.
pub const BODY: usize = 16 << 20;
/// Names in a batch.
pub const BATCH: usize = 100_000;
/// Names in a batch that asks for more than a class's row, whose answers can be far larger.
pub const DETAILED_BATCH: usize = 10_000;
/// Arguments in a command line to try, and paths in a layer.
pub const ARGUMENTS: usize = 10_000;
/// Layers, loaders and frameworks that requests have added.
pub const LAYERS: usize = 256;
/// Open connections. With the open jars, they stay under the usual limit of 1,024 files.
pub const CONNECTIONS: usize = 512;
/// Reports, trials and changes of layers that run or wait at once.
pub const SLOW_JOBS: usize = 32;
/// Threads for work that blocks. Slow jobs can never take them all.
pub const WORKERS: usize = 2 * SLOW_JOBS;
/// Bytes of inflated entries that a generation keeps.
pub const ENTRY_CACHE: u64 = 64 << 20;
/// Bytes of answers about classes that a generation keeps.
pub const ROW_CACHE: u64 = 128 << 20;
/// New names that a generation is asked for before it finds out about all its classes.
pub const NAMES_BEFORE_INDEXING: usize = 1000;

/// How long a client may take over its headers, over its body, or to read on.
pub const CLIENT: Duration = Duration::from_secs(10);
/// How long a request whose bytes are gone waits for the next generation.
pub const SWAP: Duration = Duration::from_millis(1500);
/// How long the requests under way get after SIGTERM.
pub const DRAIN: Duration = Duration::from_secs(10);
