//! Writes a file of the user's state, which lies outside every project and so is no step of a plan.

use std::{fs, io::Write, path::Path};

use anyhow::{Result, anyhow};
use tempfile::NamedTempFile;

use crate::source::{describe_io, paths};

/// Replaces the file whole, so that a reader never sees a part of it. Only its owner may read it.
pub fn save_state(path: &Path, bytes: &[u8]) -> Result<()> {
    let save = || {
        let folder = paths::parent(path);
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    save().map_err(|error| {
        anyhow!(
            "cannot write `{}`: {}",
            paths::display(path),
            describe_io(&error)
        )
    })
}
