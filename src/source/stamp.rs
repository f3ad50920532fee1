use std::{fs, path::Path, time::SystemTime};

use super::ReadError;

/// Enough to tell, without reading a file again, that it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub bytes: u64,
    pub modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        let found = fs::metadata(path)?;
        Ok(Self {
            bytes: found.len(),
            modified: found.modified().ok(),
        })
    }
}
