//! Warnings about files that were read all the same, from code that has no report of its own to put them in.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

/// A set, since a file such as `skillkit.toml` is read several times in a run.
static PENDING: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn add(warning: Option<String>) {
    PENDING
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .extend(warning);
}

pub fn take() -> BTreeSet<String> {
    std::mem::take(&mut PENDING.lock().unwrap_or_else(PoisonError::into_inner))
}
