//! Plans writes into a folder that skillkit shares with its user. A file is
//! ours while it has the digest that was recorded when we wrote it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashSet;
use serde::{Serialize, de::DeserializeOwned};

use super::item::{Body, Digests, Item};
use crate::{
    change::{Content, Plan, Step, added_key},
    source::{Files, PathKind, ReadError, Stamp, decode_lossy, paths},
    text::phrasing::{series, thousands},
};

const MAX_NAMED_FAULTS: usize = 5;

/// A file as it will be written.
pub struct NewFile {
    pub bytes: NewBytes,
    pub digests: Digests,
    pub is_executable: bool,
    pub is_private: bool,
}

pub enum NewBytes {
    Held(Vec<u8>),
    Streamed(Content),
}

impl NewFile {
    pub fn of(item: Item) -> Result<Self> {
        let digests = item.digests()?;
        let bytes = match item.body {
            Body::Held(bytes) => NewBytes::Held(bytes),
            Body::OnDisk { path, .. } => NewBytes::Streamed(Content::Copy(path)),
        };
        Ok(Self {
            bytes,
            digests,
            is_executable: item.is_executable,
            is_private: item.is_private,
        })
    }
}

/// A file that is there already.
pub struct OldFile {
    item: Item,
    /// Taken before the digests, so that no change slips in between.
    stamp: Stamp,
    pub digests: Digests,
}

pub struct Update {
    pub disk: Files,
    plan: Plan,
    removed: FxHashSet<PathBuf>,
    conflicts: Vec<String>,
}

impl Update {
    /// `named` are the folders in `root` that the user has asked to have written.
    pub fn new(root: &Path, named: Vec<PathBuf>) -> Self {
        let plan = Plan {
            named,
            ..Plan::new(root)
        };
        Self {
            disk: Files::default(),
            plan,
            removed: FxHashSet::default(),
            conflicts: Vec::new(),
        }
    }

    /// How many steps are planned so far.
    pub fn steps(&self) -> usize {
        self.plan.steps.len()
    }

    /// Makes `path` hold `new`. `recorded` is the digest of what we last wrote there.
    pub fn put(&mut self, path: PathBuf, new: NewFile, recorded: Option<&str>) -> Result<()> {
        let NewFile {
            bytes,
            digests,
            is_executable,
            is_private,
        } = new;
        if let Some(old) = self.existing(&path)? {
            if old.digests.of_text != digests.of_text {
                self.claim(&path, &old, recorded);
            }
            let has_mode = !cfg!(unix)
                || (old.item.is_executable == is_executable
                    && (old.item.is_private || !is_private));
            if old.digests.exact == digests.exact && has_mode {
                return Ok(());
            }
            // Replacing would keep the mode, and write through a symlink into whatever it leads to.
            let is_replaceable =
                has_mode && !self.disk.entry(&path).is_some_and(|entry| entry.is_symlink);
            if let (true, Body::Held(before), NewBytes::Held(after)) =
                (is_replaceable, &old.item.body, &bytes)
            {
                self.plan.steps.push(Step::Replace {
                    path,
                    before: before.clone(),
                    after: after.clone(),
                });
                return Ok(());
            }
            self.take_away(path.clone(), old);
        }
        self.plan.steps.push(match bytes {
            NewBytes::Held(bytes) if is_private => Step::Stream {
                path,
                content: Content::produced(move |sink| Ok(sink.write_all(&bytes)?)),
                is_executable,
                is_private,
            },
            NewBytes::Held(bytes) => Step::Create {
                path,
                bytes,
                is_executable,
            },
            NewBytes::Streamed(content) => Step::Stream {
                path,
                content,
                is_executable,
                is_private,
            },
        });
        Ok(())
    }

    /// Adds a step that needs no digest, such as one for a symlink.
    pub fn push(&mut self, step: Step) {
        self.plan.steps.push(step);
    }

    /// Removes the symlink at `path`, if there is one.
    pub fn unlink(&mut self, path: PathBuf) {
        if let Some(before) = paths::link_target(&path) {
            self.push(Step::Unlink { path, before });
        }
    }

    /// Rewrites a list of our own, such as a manifest, which has been read and understood.
    pub fn put_list<T: Serialize + DeserializeOwned>(
        &mut self,
        path: PathBuf,
        list: &T,
    ) -> Result<()> {
        let own = self.claim_list::<T>(&path)?;
        self.put(
            path,
            NewFile::of(Item::plain(serde_json::to_string_pretty(list)? + "\n"))?,
            own.as_deref(),
        )
    }

    /// Removes such a list, as [`Self::remove`] does a file.
    pub fn remove_list<T: Serialize + DeserializeOwned>(
        &mut self,
        path: PathBuf,
        keep: &Path,
    ) -> Result<()> {
        self.claim_list::<T>(&path)?
            .map_or(Ok(()), |own| self.remove(path, &own, keep))
    }

    /// The digest of the list at `path`, if there is one. What a person has added to it is lost only by force.
    fn claim_list<T: Serialize + DeserializeOwned>(
        &mut self,
        path: &Path,
    ) -> Result<Option<String>> {
        let Some(old) = self.existing(path)? else {
            return Ok(None);
        };
        if let Some(fault) = added_key::<T>(&decode_lossy(&old.item.bytes()?).text) {
            self.conflict(path, &fault);
        }
        Ok(Some(old.digests.exact))
    }

    /// Removes a file that we wrote, and the folders below `keep` that are empty without it.
    pub fn remove(&mut self, path: PathBuf, recorded: &str, keep: &Path) -> Result<()> {
        if let Some(old) = self.existing(&path)? {
            self.claim(&path, &old, Some(recorded));
            self.take_away(path.clone(), old);
            self.removed.insert(path.clone());
        }
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|&folder| folder != keep && folder.starts_with(keep))
        {
            self.plan.steps.push(Step::Prune {
                path: folder.to_owned(),
            });
            self.removed.insert(folder.to_owned());
        }
        Ok(())
    }

    fn take_away(&mut self, path: PathBuf, old: OldFile) {
        self.plan.steps.push(match old.item.body {
            Body::Held(before) => Step::Remove { path, before },
            Body::OnDisk { .. } => Step::Discard {
                path,
                before: old.stamp,
            },
        });
    }

    /// Whether anything will be left of `folder`.
    pub fn leaves_files_in(&self, folder: &Path) -> bool {
        let is_left = |path: PathBuf| !self.removed.contains(&path) || self.leaves_files_in(&path);
        self.disk.list(folder).is_ok_and(|listing| {
            listing
                .entries()
                .iter()
                .any(|entry| is_left(folder.join(&entry.name)))
        })
    }

    /// Notes that `path` is the user's, unless it holds what we wrote.
    pub fn claim(&mut self, path: &Path, old: &OldFile, recorded: Option<&str>) {
        match recorded {
            Some(digest) if old.digests.include(digest) => {}
            Some(_) => self.conflict(path, "has been edited"),
            None => self.conflict(path, "was not written by skillkit"),
        }
    }

    /// Notes that what is at `path` may be lost only by force. `fault` is a predicate.
    pub fn conflict(&mut self, path: &Path, fault: &str) {
        self.conflicts
            .push(format!("`{}` {fault}", paths::display(path)));
    }

    /// The plan, unless it would cost the user a file and is not forced.
    pub fn finish(self, is_forced: bool) -> Result<Plan> {
        if is_forced || self.conflicts.is_empty() {
            return Ok(self.plan);
        }
        bail!(
            "{}, so nothing was changed; `--force --diff` shows what would be lost, and `--force` goes ahead",
            first_few(self.conflicts)
        )
    }

    /// The file whose name is that of `path` letter for letter, so that a rename of case alone is two steps everywhere.
    pub fn existing(&self, path: &Path) -> Result<Option<OldFile>> {
        if self.removed.contains(path) || self.disk.entry(path).is_none() {
            return Ok(None);
        }
        let in_the_way = |error: ReadError| {
            anyhow!("`{}` {error}; move it out of the way", paths::display(path))
        };
        let item = Item::read(&self.disk, path).map_err(in_the_way)?;
        let stamp = Stamp::of(path)?;
        Ok(Some(OldFile {
            digests: item.digests()?,
            stamp,
            item,
        }))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.disk.kind(path) == Some(PathKind::Folder)
    }
}

/// Faults of one kind, as part of a sentence that stays readable.
pub fn first_few(mut faults: Vec<String>) -> String {
    let mut seen = FxHashSet::default();
    faults.retain(|fault| seen.insert(fault.clone()));
    let count = faults.len();
    if count > MAX_NAMED_FAULTS {
        faults.truncate(MAX_NAMED_FAULTS);
        faults.push(format!(
            "likewise {} more",
            thousands(count - MAX_NAMED_FAULTS)
        ));
    }
    series(&faults, "and")
}
