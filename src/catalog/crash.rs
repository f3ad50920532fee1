use std::{
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
};

/// A bug in skillkit that one file set off.
#[derive(Clone, Debug)]
pub struct Crash {
    pub path: PathBuf,
    /// What was being done: a rule's name, or "loading".
    pub during: &'static str,
    pub message: String,
}

/// Runs `work` for the file at `path`, so that a panic costs only that result.
pub fn contain<T>(path: &Path, during: &'static str, work: impl FnOnce() -> T) -> Result<T, Crash> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| payload.downcast_ref::<&str>().copied());
        Crash {
            path: path.to_owned(),
            during,
            message: message.unwrap_or("unknown cause").to_owned(),
        }
    })
}
