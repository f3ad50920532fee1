//! Work that is shared among threads only where there is enough of it. To start them costs as much as to check a skill.

use rayon::prelude::*;

const MIN_ITEMS_TO_SHARE: usize = 4;

/// Skills differ much in size. Left to choose, rayon ends with one thread on a long batch and the others idle.
const MAX_BATCH_LENGTH: usize = 16;

/// What `work` makes of each of `items`, in their order.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let items = Vec::from_iter(items);
    if items.len() < MIN_ITEMS_TO_SHARE {
        return items.into_iter().map(work).collect();
    }
    items
        .into_par_iter()
        .with_max_len(MAX_BATCH_LENGTH)
        .map(&work)
        .collect()
}

/// The results of two jobs that each go through `items` things.
pub fn join<A: Send, B: Send>(
    items: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if items < MIN_ITEMS_TO_SHARE {
        (a(), b())
    } else {
        rayon::join(a, b)
    }
}
