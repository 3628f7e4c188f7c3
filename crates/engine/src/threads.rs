//! Worker threads.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The most threads.
pub const MAX_THREADS: usize = 1_024;

/// The number of threads that is used unless another is asked for.
pub fn all_cores() -> usize {
    threads_for(std::thread::available_parallelism().map_or(1, usize::from))
}

fn threads_for(cores: usize) -> usize {
    cores.min(MAX_THREADS)
}

/// A pool of the work's own, so that it neither reads nor sets a program's global one.
pub fn pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(threads).build()
}

/// Keeps the order. Where no thread can be started, the calling one does the work.
pub fn map_parallel<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(items.len()).min(MAX_THREADS);
    match (threads > 1).then(|| pool(threads)) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        _ => items.iter().map(work).collect(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_default_is_within_the_limit_on_any_machine() {
        assert_eq!([1, 1_024, 1_920].map(super::threads_for), [1, 1_024, 1_024]);
    }
}
