//! Parallel work for inputs that are large enough to pay for it.

use rayon::prelude::*;

/// Starting the thread pool costs about as much as opening this many jars.
const WORTH_THREADS: usize = 12;

/// Maps the items in order, on all cores if there are many.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < WORTH_THREADS {
        items.iter().map(work).collect()
    } else {
        // Jars differ in size a thousandfold, so each is a task of its own.
        items.par_iter().with_max_len(1).map(work).collect()
    }
}
