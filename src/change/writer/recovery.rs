//! Writes that a kill cut short: finding their journals, and what to tell the user of them.

use std::{
    collections::BTreeSet,
    fmt, fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};

use super::{
    disk,
    journal::{FOLDERS, Journal},
    log::Obstacle,
};
use crate::source::{describe_io, interrupt, paths};

/// What became of a write that had been cut short.
pub struct Recovery {
    pub home: PathBuf,
    pub was_complete: bool,
    /// What could not be undone, each as a sentence.
    pub left: Vec<String>,
}

/// A sentence on each write that was cut short in one of `places`, or a folder above one. It changes nothing.
pub fn interrupted_writes(places: &[PathBuf]) -> Vec<String> {
    let describe = |folder: PathBuf| {
        let journal = Journal::abandoned(&folder, fs::OpenOptions::new().read(true))?;
        Some(unsettled(&folder, journal.obstacle()))
    };
    journals_around(places).filter_map(describe).collect()
}

/// Settles each such write that may be settled, and returns a sentence on each.
pub fn recover(places: &[PathBuf]) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for folder in journals_around(places) {
        let Some(journal) =
            Journal::abandoned(&folder, fs::OpenOptions::new().read(true).write(true))
        else {
            continue;
        };
        if let Some(obstacle) = journal.obstacle() {
            notes.push(unsettled(&folder, Some(obstacle)));
            continue;
        }
        let recovery = interrupt::held_during(|| journal.settle())
            .map_err(|error| cannot_settle(&folder, &error))?;
        notes.extend(recovery.map(|recovery| recovery.to_string()));
    }
    Ok(notes)
}

fn journals_around(places: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let homes: BTreeSet<&Path> = places.iter().flat_map(|place| place.ancestors()).collect();
    let is_ours = |found: fs::Metadata| found.is_dir() && disk::is_own(&found);
    let folders: BTreeSet<PathBuf> = homes
        .into_iter()
        .flat_map(|home| FOLDERS.map(|name| home.join(name)))
        .filter(|folder| fs::symlink_metadata(folder).is_ok_and(is_ours))
        .map(|folder| paths::real(&folder))
        .collect();
    folders.into_iter()
}

fn unsettled(folder: &Path, obstacle: Option<Obstacle>) -> String {
    let (home, folder) = (
        paths::display(paths::parent(folder)),
        paths::display(folder),
    );
    let cause = match obstacle {
        None => {
            return format!(
                "a write in `{home}` was interrupted, so its files may be half changed; run that command again, or any \
                 that writes, and it is undone first; to keep the files as they are, delete `{folder}`"
            );
        }
        Some(Obstacle::EarlierVersion { is_complete: true }) => {
            return format!(
                "an earlier version of skillkit finished a write in `{home}`, but left its journal behind; delete `{folder}`"
            );
        }
        Some(Obstacle::EarlierVersion { .. }) => {
            "an earlier version of skillkit began it, and did not record enough to undo it safely"
        }
        Some(Obstacle::MadeElsewhere) => "its journal was not made in this checkout",
        Some(Obstacle::CommittedSince) => "its files have been committed or checked out since",
        Some(Obstacle::Damaged) => "its journal cannot be read",
    };
    format!(
        "a write in `{home}` was interrupted, and is not undone because {cause}; check the files, then delete \
         `{folder}`, which holds their old text"
    )
}

pub fn cannot_settle(folder: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!(
        "cannot undo a write that was cut short: {}; the old text is in `{}`, and each command that writes tries again \
         until you remove that",
        describe_io(error),
        paths::display(folder)
    )
}

impl Recovery {
    /// The state of the files, now that the write is undone.
    pub(super) fn outcome(&self) -> String {
        if self.left.is_empty() {
            "nothing was changed".to_owned()
        } else {
            format!("it was undone, but {}", self.left.join("; "))
        }
    }
}

impl fmt::Display for Recovery {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = if self.was_complete {
            "completed"
        } else {
            "undone"
        };
        write!(
            out,
            "an earlier write in `{}` was interrupted, and has now been {fate}",
            paths::display(&self.home)
        )?;
        self.left
            .iter()
            .try_for_each(|left| write!(out, "; {left}"))
    }
}
