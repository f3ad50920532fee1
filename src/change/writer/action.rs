//! One change to disk, as the journal records it, and how to take it back.
//!
//! After a kill it is not known whether an action was made, and its file may have been edited since. So undoing looks
//! first, and touches only what is as the action left it.

use std::{
    ffi::OsString,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk;
use crate::source::{MAX_FILE_BYTES, describe_io, paths};

/// Paths are from the folder that holds the journal, so that it still serves when that has moved.
#[derive(Serialize, Deserialize)]
pub struct Action {
    pub path: OsString,
    pub effect: Effect,
}

#[derive(Serialize, Deserialize)]
pub enum Effect {
    MakeFolder,
    RemoveFolder {
        mode: u32,
    },
    Create {
        slot: JournalSlot,
        new: FileDigest,
        /// A file with the same bytes and a later time is one that someone else has put there since.
        written: SystemTime,
    },
    Replace {
        slot: JournalSlot,
        new: FileDigest,
        in_place: bool,
    },
    Remove {
        slot: JournalSlot,
    },
    Rename {
        from: OsString,
    },
    Link {
        target: OsString,
    },
    Unlink {
        target: OsString,
    },
    Relink {
        before: OsString,
        after: OsString,
    },
    SetMode {
        before: u32,
        after: u32,
    },
}

/// Where one step's new and old bytes are kept in the journal's folder.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct JournalSlot(pub usize);

impl JournalSlot {
    pub fn staged(self, journal: &Path) -> PathBuf {
        journal.join(format!("{}.new", self.0))
    }

    pub fn kept(self, journal: &Path) -> PathBuf {
        journal.join(format!("{}.old", self.0))
    }
}

/// A file's length, and a digest of as much of it as any text file has.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FileDigest(u64, [u8; 32]);

impl FileDigest {
    pub fn of(path: &Path) -> io::Result<Self> {
        let found = fs::symlink_metadata(path)?;
        if !found.is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut start = Vec::new();
        fs::File::open(path)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut start)?;
        Ok(Self(found.len(), Sha256::digest(&start).into()))
    }

    fn fits(&self, path: &Path) -> bool {
        Self::of(path).is_ok_and(|found| found == *self)
    }
}

pub fn modified(path: &Path) -> io::Result<SystemTime> {
    fs::symlink_metadata(path)?.modified()
}

impl Action {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let from = if let Effect::Rename { from } = &self.effect {
            Some(from)
        } else {
            None
        };
        [&self.path].into_iter().chain(from).map(Path::new)
    }

    pub fn only_makes_a_folder(&self) -> bool {
        matches!(self.effect, Effect::MakeFolder)
    }

    /// `journal` is the journal's own folder.
    pub fn make(&self, journal: &Path) -> io::Result<()> {
        let home = paths::parent(journal);
        let path = home.join(&self.path);
        match &self.effect {
            Effect::MakeFolder => fs::create_dir(path),
            Effect::RemoveFolder { .. } => fs::remove_dir(path),
            Effect::Create { .. } if disk::is_taken(&path) => {
                Err(io::Error::other("it already exists"))
            }
            Effect::Replace {
                slot,
                in_place: true,
                ..
            } => {
                // Half of the new text would pass for someone's edit, which undoing leaves alone.
                disk::overwrite(&path, &slot.staged(journal))
                    .inspect_err(|_| _ = disk::overwrite(&path, &slot.kept(journal)))
            }
            Effect::Create { slot, .. } | Effect::Replace { slot, .. } => {
                disk::move_file(&slot.staged(journal), &path)
            }
            Effect::Remove { slot } => disk::move_file(&path, &slot.kept(journal)),
            // The obstacle may be at either end, and the caller names only one.
            Effect::Rename { from } => fs::rename(home.join(from), path).map_err(|error| {
                io::Error::other(format!(
                    "{} (moving `{}`)",
                    describe_io(&error),
                    paths::display(&home.join(from))
                ))
            }),
            Effect::Link { target } => disk::link_to_folder(Path::new(target), &path).map_err(|error| {
                io::Error::other(format!(
                    "a symlink cannot be made there ({}); `skillkit install` without `--link` makes copies",
                    describe_io(&error)
                ))
            }),
            Effect::Unlink { .. } => disk::remove_link(&path),
            Effect::Relink { after, .. } => disk::relink(&path, Path::new(after)),
            Effect::SetMode { after, .. } => disk::set_mode(&path, *after),
        }
    }

    /// Takes the action back if it was made. Where someone else's work is in the way, says what became of it.
    pub fn undo(&self, journal: &Path) -> io::Result<Option<String>> {
        let home = paths::parent(journal);
        let path = home.join(&self.path);
        let left = |why: &str| Ok(Some(format!("`{}` {why}", paths::display(&path))));
        let left_beside_old = |kept: &Path| {
            let numbered = |number| path.with_added_extension(format!("skillkit-old-{number}"));
            let old = (1..)
                .map(numbered)
                .find(|old| !disk::is_taken(old))
                .unwrap_or_default();
            fs::create_dir_all(paths::parent(&old))?;
            disk::move_file(kept, &old)?;
            left(&format!(
                "has changed since and was left; its old text is in `{}`",
                paths::display(&old)
            ))
        };
        _ = fs::remove_file(disk::beside(&path));
        match &self.effect {
            // One that is not empty holds someone else's files.
            Effect::MakeFolder => _ = fs::remove_dir(&path),
            Effect::RemoveFolder { mode } if !disk::is_taken(&path) => {
                fs::create_dir_all(&path)?;
                disk::set_mode(&path, *mode)?;
            }
            Effect::Create { slot, .. } if disk::is_taken(&slot.staged(journal)) => {}
            Effect::Create { new, written, .. }
                if new.fits(&path) && modified(&path)? <= *written =>
            {
                fs::remove_file(&path)?
            }
            Effect::Create { .. } if disk::is_taken(&path) => {
                return left("has changed since and was left");
            }
            Effect::Replace {
                slot,
                new,
                in_place,
            } => {
                let kept = slot.kept(journal);
                match (FileDigest::of(&kept), new.fits(&path)) {
                    (Err(_), _) if !disk::is_taken(&kept) => {}
                    (Ok(old), _) if old.fits(&path) => {}
                    (_, true) if *in_place => {
                        disk::overwrite(&path, &kept)?;
                        disk::flush_all(&[path])?;
                    }
                    (_, true) => disk::move_file(&kept, &path)?,
                    (_, false) => return left_beside_old(&kept),
                }
            }
            Effect::Remove { slot } => {
                let kept = slot.kept(journal);
                if !disk::is_taken(&kept) || FileDigest::of(&kept).is_ok_and(|old| old.fits(&path))
                {
                    return Ok(None);
                }
                if disk::is_taken(&path) {
                    return left_beside_old(&kept);
                }
                fs::create_dir_all(paths::parent(&path))?;
                disk::move_file(&kept, &path)?;
            }
            Effect::Rename { from } => {
                let from = home.join(from);
                let is_there = if from.as_os_str().eq_ignore_ascii_case(&path) {
                    disk::has_exact_name
                } else {
                    disk::is_taken
                };
                if is_there(&path) && is_there(&from) {
                    return left(&format!(
                        "was left, since `{}` is there again",
                        paths::display(&from)
                    ));
                }
                if is_there(&path) {
                    fs::create_dir_all(paths::parent(&from))?;
                    fs::rename(&path, from)?;
                }
            }
            Effect::Link { target }
                if paths::link_target(&path).is_some_and(|found| found == *target) =>
            {
                disk::remove_link(&path)?;
            }
            Effect::Unlink { target } if !disk::is_taken(&path) => {
                fs::create_dir_all(paths::parent(&path))?;
                disk::link_to_folder(Path::new(target), &path)?;
            }
            Effect::Relink { before, after }
                if paths::link_target(&path).is_some_and(|target| target == *after) =>
            {
                disk::relink(&path, Path::new(before))?;
            }
            Effect::SetMode { before, after }
                if !path.is_symlink() && disk::mode(&path).ok() == Some(*after) =>
            {
                disk::set_mode(&path, *before)?;
            }
            Effect::RemoveFolder { .. }
            | Effect::Create { .. }
            | Effect::Link { .. }
            | Effect::Unlink { .. }
            | Effect::Relink { .. }
            | Effect::SetMode { .. } => {}
        }
        Ok(None)
    }
}
