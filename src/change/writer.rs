//! Applies a plan, whole or not at all. Each step is checked and turned into actions, and each action is in the
//! journal before it is made: a failure or a signal undoes them at once, and after a kill the next writer does.

mod action;
mod batch;
mod disk;
mod journal;
mod log;
mod recovery;
mod staging;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::{Plan, Step};
use crate::{
    catalog::Installers,
    source::{Files, Stamp, boundary, describe_io, interrupt, paths, sparse::LeftOut},
};
use action::{Action, Effect, FileDigest, JournalSlot};
use batch::Batch;
use journal::Journal;
pub use recovery::{interrupted_writes, recover};

/// Asked before each change to disk. It fails after a signal, and wherever a test wants it to.
type MayGoOn<'a> = &'a (dyn Fn() -> io::Result<()> + Sync);

const CHANGED: &str = "it has changed since it was read";

impl Plan {
    pub fn apply(&self) -> Result<()> {
        interrupt::held_during(|| self.apply_with(&interrupt::check))
    }

    fn apply_with(&self, may_go_on: MayGoOn<'_>) -> Result<()> {
        let Some(first) = self.steps.first() else {
            return Ok(());
        };
        let failure = |path: &Path, cause: anyhow::Error| match interrupt::check() {
            Err(interrupted) => interrupted.to_string(),
            Ok(()) => {
                let cause = cause
                    .downcast_ref::<io::Error>()
                    .map_or_else(|| format!("{cause:#}"), describe_io);
                format!("cannot write `{}`: {cause}", paths::display(path))
            }
        };
        self.require_no_foreign_copy()?;
        let root = paths::real(&self.root);
        self.require_none_left_out(&root)?;
        let journal = self
            .begin_journal(&root)
            .map_err(|cause| anyhow!("{}; nothing was changed", failure(first.path(), cause)))?;
        let (parked, batch, at) = (BTreeMap::new(), Batch::default(), first.path().to_owned());
        let mut writer = Writer {
            root,
            named: &self.named,
            journal,
            batch,
            parked,
            at,
            may_go_on,
        };
        let Err(cause) = writer.write(&self.steps) else {
            // The plan stands. What cannot be cleared away now, the next run clears.
            _ = writer.journal.remove();
            return Ok(());
        };
        let (failure, folder) = (failure(&writer.at, cause), writer.journal.folder.clone());
        match writer.journal.settle() {
            Ok(Some(undone)) => bail!("{failure}; {}", undone.outcome()),
            Ok(None) => bail!("{failure}; nothing was changed"),
            Err(error) => bail!("{failure}; {}", recovery::cannot_settle(&folder, &error)),
        }
    }

    /// Commands plan around other installers' copies. This holds whatever they have overlooked.
    fn require_no_foreign_copy(&self) -> Result<()> {
        let (files, installers) = (Files::default(), Installers::default());
        for path in self.steps.iter().flat_map(Step::paths) {
            if let Some(provenance) = installers.foreign(&files, path) {
                bail!(
                    "cannot write `{}`: {}; nothing was changed",
                    paths::display(path),
                    provenance.advice()
                );
            }
        }
        Ok(())
    }

    /// A file that a sparse checkout leaves out looks like a free place, and the next commit would replace it.
    fn require_none_left_out(&self, root: &Path) -> Result<()> {
        let left_out = LeftOut::around(root);
        let steps = self
            .steps
            .iter()
            .filter(|step| !matches!(step, Step::Prune { .. }));
        steps
            .flat_map(Step::paths)
            .try_for_each(|path| left_out.require_none_at(&paths::in_real_folder(path)))
            .map_err(|cause| anyhow!("{cause}; nothing was changed"))
    }

    /// The journal goes in the root; where that takes no new file, as far down as still holds every step.
    fn begin_journal(&self, root: &Path) -> Result<Journal> {
        let begin_at = |folder: &Path| {
            require_writable_folder(&folder.join(journal::FOLDERS[0]))?;
            Ok(Journal::begin(
                folder
                    .ancestors()
                    .find(|above| above.is_dir())
                    .unwrap_or(folder),
            )?)
        };
        begin_at(root).or_else(|error: anyhow::Error| {
            let is_refused = |error: &io::Error| error.kind() != io::ErrorKind::Other;
            let touched = self
                .steps
                .iter()
                .flat_map(Step::paths)
                .map(paths::in_real_folder)
                .collect::<Vec<_>>();
            let holds_all = |folder: &&Path| {
                touched
                    .iter()
                    .all(|path| paths::parent(path).starts_with(folder))
            };
            match touched[0].ancestors().find(holds_all) {
                Some(folder)
                    if folder.starts_with(root) && error.downcast_ref().is_none_or(is_refused) =>
                {
                    begin_at(folder)
                }
                _ => Err(error),
            }
        })
    }
}

struct Writer<'a> {
    root: PathBuf,
    named: &'a [PathBuf],
    journal: Journal,
    batch: Batch,
    /// Where each folder that was set aside is now.
    parked: BTreeMap<PathBuf, PathBuf>,
    /// The path to name if something fails now.
    at: PathBuf,
    may_go_on: MayGoOn<'a>,
}

impl Writer<'_> {
    fn write(&mut self, steps: &[Step]) -> Result<()> {
        let (folder, may_go_on) = (&self.journal.folder, self.may_go_on);
        let stage = |(index, step): (usize, &Step)| {
            staging::stage(step, JournalSlot(index).staged(folder), may_go_on)
                .map_err(|cause| (step.path().to_owned(), cause))
        };
        match steps
            .par_iter()
            .enumerate()
            .map(stage)
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(staged) => disk::flush_all(&staged.into_iter().flatten().collect::<Vec<_>>())?,
            Err((path, cause)) => {
                self.at = path;
                return Err(cause);
            }
        }
        for (index, step) in steps.iter().enumerate() {
            if self.batch.is_closed() {
                self.make_batch()?;
            }
            self.at = step.path().to_owned();
            self.prepare(step, JournalSlot(index))?;
        }
        self.make_batch()?;
        (self.may_go_on)()?;
        Ok(self.journal.mark_complete()?)
    }

    /// Checks `step` against the disk, and adds its actions to the batch.
    fn prepare(&mut self, step: &Step, slot: JournalSlot) -> Result<()> {
        match step {
            Step::Create { path, .. } | Step::Stream { path, .. } => {
                let path = self.place(path, paths::in_real_folder)?;
                require_free(&path)?;
                self.make_folders(paths::parent(&path));
                let staged = slot.staged(&self.journal.folder);
                self.push(
                    &path,
                    Effect::Create {
                        slot,
                        new: FileDigest::of(&staged)?,
                        written: action::modified(&staged)?,
                    },
                );
            }
            // Written through a symlink, so that it stays one.
            Step::Replace {
                path,
                before,
                after,
            } => {
                let path = self.place(path, paths::real)?;
                self.prepare_replacement(&path, before, after, slot)?;
            }
            Step::Remove { path, before } => {
                let path = self.place(path, paths::in_real_folder)?;
                ensure!(holds(&path, before), CHANGED);
                require_writable(&path)?;
                self.push(&path, Effect::Remove { slot });
            }
            Step::Discard { path, before } => {
                let path = self.place(path, paths::in_real_folder)?;
                ensure!(Stamp::of(&path) == Ok(*before) && path.is_file(), CHANGED);
                require_writable(&path)?;
                self.push(&path, Effect::Remove { slot });
            }
            Step::MakeExecutable { path } => {
                let path = self.place(path, paths::real)?;
                let before = disk::mode(&path)?;
                // Whoever may read it may run it.
                self.push(
                    &path,
                    Effect::SetMode {
                        before,
                        after: before | 0o100 | (before & 0o044) >> 2,
                    },
                );
            }
            Step::Rename { from, to } => {
                let from = self.parked.remove(from).unwrap_or_else(|| from.clone());
                self.prepare_rename(&from, to)?;
            }
            Step::Park { path } => {
                let name = format!(".skillkit-moving-{}.{}", slot.0, paths::name(path));
                let aside = self.journal.home.join(name);
                self.prepare_rename(path, &aside)?;
                self.parked.insert(path.clone(), aside);
            }
            Step::Link { path, target } => {
                let path = self.place(path, paths::in_real_folder)?;
                require_free(&path)?;
                self.make_folders(paths::parent(&path));
                self.push(
                    &path,
                    Effect::Link {
                        target: target.into(),
                    },
                );
            }
            Step::Unlink { path, before } => {
                let path = self.place(path, paths::in_real_folder)?;
                ensure!(paths::link_target(&path).as_ref() == Some(before), CHANGED);
                self.push(
                    &path,
                    Effect::Unlink {
                        target: before.into(),
                    },
                );
            }
            Step::Relink {
                path,
                before,
                after,
            } => {
                let path = self.place(path, paths::in_real_folder)?;
                ensure!(paths::link_target(&path).as_ref() == Some(before), CHANGED);
                self.push(
                    &path,
                    Effect::Relink {
                        before: before.into(),
                        after: after.into(),
                    },
                );
            }
            Step::Prune { path } => {
                let path = self.place(path, paths::in_real_folder)?;
                if !path.is_symlink()
                    && fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_none())
                {
                    self.push(
                        &path,
                        Effect::RemoveFolder {
                            mode: disk::mode(&path)?,
                        },
                    );
                }
            }
        }
        Ok(())
    }

    /// A rename leaves a file whole even after a kill, but would part it from its hard links and attributes.
    fn prepare_replacement(
        &mut self,
        path: &Path,
        before: &[u8],
        after: &[u8],
        slot: JournalSlot,
    ) -> Result<()> {
        let is_linked = disk::has_other_names(path);
        if is_linked {
            // An earlier step may have written this very file by another name.
            self.make_batch()?;
            if holds(path, after) {
                return Ok(());
            }
            ensure!(
                holds(path, before),
                "{CHANGED}, or a hard link to it needs other text"
            );
        } else {
            ensure!(holds(path, before), CHANGED);
        }
        require_writable(path)?;
        let (staged, kept) = (
            slot.staged(&self.journal.folder),
            slot.kept(&self.journal.folder),
        );
        let new = FileDigest::of(&staged)?;
        (self.may_go_on)()?;
        let in_place =
            is_linked || disk::may_have_attributes(path) || fs::hard_link(path, &kept).is_err();
        if in_place {
            fs::write(&kept, before)?;
            self.batch.copies.push(kept);
        } else {
            disk::copy_owner(path, &staged);
            disk::set_mode(&staged, disk::mode(path)?)?;
        }
        self.push(
            path,
            Effect::Replace {
                slot,
                new,
                in_place,
            },
        );
        Ok(())
    }

    fn prepare_rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        let from = self.place(from, paths::in_real_folder)?;
        let to = self.place(to, paths::in_real_folder)?;
        // Where letter case is ignored, `SKILL.md` seems taken by `skill.md` itself.
        if !from.as_os_str().eq_ignore_ascii_case(&to) || disk::has_exact_name(&to) {
            require_free(&to)?;
        }
        self.make_folders(paths::parent(&to));
        self.push(
            &to,
            Effect::Rename {
                from: self.below_home(&from).into(),
            },
        );
        Ok(())
    }

    /// Where `path` really is, once every action that bears on it has been made, if the plan may write there.
    fn place(&mut self, path: &Path, resolve: fn(&Path) -> PathBuf) -> Result<PathBuf> {
        let mut real = resolve(path);
        let is_affected = |path: &Path| {
            let path = self.below_home(path);
            self.batch.affects(path) || self.batch.makes(path)
        };
        if is_affected(&real) || is_affected(path) {
            self.make_batch()?;
            real = resolve(path);
        }
        let outside = [&self.root, &self.journal.home]
            .into_iter()
            .find(|folder| !real.starts_with(folder));
        if let Some(folder) = outside {
            bail!(
                "it leads to `{}`, outside `{}`",
                paths::display(&real),
                paths::display(folder)
            );
        }
        if let Some(trespass) = boundary::trespass(&self.root, &real, self.named) {
            bail!(trespass);
        }
        require_writable_folder(&real)?;
        Ok(real)
    }

    fn below_home<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.journal.home).unwrap_or(path)
    }

    fn push(&mut self, path: &Path, effect: Effect) {
        self.batch.push(Action {
            path: self.below_home(path).into(),
            effect,
        });
    }

    fn make_folders(&mut self, folder: &Path) {
        let is_missing =
            |above: &&Path| !above.is_dir() && !self.batch.makes(self.below_home(above));
        let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
        missing
            .into_iter()
            .rev()
            .for_each(|folder| self.push(folder, Effect::MakeFolder));
    }

    fn make_batch(&mut self) -> Result<()> {
        let Batch {
            actions, copies, ..
        } = std::mem::take(&mut self.batch);
        if actions.is_empty() {
            return Ok(());
        }
        (self.may_go_on)()?;
        disk::flush_all(&copies)?;
        let mut overwritten = Vec::new();
        for action in self.journal.announce(actions)? {
            let path = self.journal.home.join(&action.path);
            (self.may_go_on)()
                .and_then(|()| action.make(&self.journal.folder))
                .inspect_err(|_| self.at = path.clone())?;
            if matches!(action.effect, Effect::Replace { in_place: true, .. }) {
                overwritten.push(path);
            }
        }
        Ok(disk::flush_all(&overwritten)?)
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    Files::default()
        .read_bytes(path)
        .is_ok_and(|found| found == bytes)
}

fn require_free(path: &Path) -> Result<()> {
    ensure!(!disk::is_taken(path), "it already exists");
    Ok(())
}

fn require_writable(file: &Path) -> Result<()> {
    ensure!(
        !fs::metadata(file)?.permissions().readonly(),
        "it is read-only"
    );
    Ok(())
}

/// The system would let a superuser write to a read-only folder, and names no folder when it refuses.
fn require_writable_folder(path: &Path) -> Result<()> {
    match path
        .ancestors()
        .skip(1)
        .find_map(|above| Some((above, fs::metadata(above).ok()?)))
    {
        Some((above, found)) if !found.is_dir() => {
            bail!("`{}` is a file, not a folder", paths::display(above))
        }
        // On Windows that attribute only marks a customised folder.
        Some((_, found)) if cfg!(unix) && found.permissions().readonly() => {
            bail!("its folder is read-only")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests;
