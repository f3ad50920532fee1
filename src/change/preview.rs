//! The files as a plan will leave them, so that another part of the same plan can build on them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{Plan, Step};
use crate::source::{Files, PathKind, SourceFile, decode, paths};

impl Plan {
    /// Symlinks stay as they are on disk, so it is an error if a folder that moves holds one.
    pub fn preview(&self) -> Result<Files> {
        let mut files = Files::default();
        let mut parked: BTreeMap<&Path, PathBuf> = BTreeMap::new();
        let aside = self.root.join(".skillkit-moving");
        for step in &self.steps {
            match step {
                Step::Create {
                    path,
                    bytes,
                    is_executable,
                } => {
                    put(&mut files, path, bytes)?;
                    files.set_run_bit(path.clone(), *is_executable);
                }
                Step::Replace { path, after, .. } => put(&mut files, path, after)?,
                Step::Remove { path, .. } | Step::Discard { path, .. } => files.hide(path.clone()),
                Step::MakeExecutable { path } => files.make_executable(path.clone()),
                Step::Park { path } => {
                    let place = aside.join(parked.len().to_string());
                    move_all(&mut files, path, &place)?;
                    parked.insert(path, place);
                }
                Step::Rename { from, to } => {
                    move_all(&mut files, parked.get(from.as_path()).unwrap_or(from), to)?;
                }
                Step::Stream { path, .. } => bail!("`{}` is not text", paths::display(path)),
                Step::Link { .. }
                | Step::Unlink { .. }
                | Step::Relink { .. }
                | Step::Prune { .. } => {}
            }
        }
        Ok(files)
    }

    /// The old and the new path of each file or folder that the plan moves.
    pub fn moves(&self) -> BTreeMap<PathBuf, PathBuf> {
        let mut moves = BTreeMap::new();
        for step in &self.steps {
            if let Step::Rename { from, to } = step {
                moves.insert(from.clone(), to.clone());
            }
        }
        moves
    }
}

fn put(files: &mut Files, path: &Path, bytes: &[u8]) -> Result<()> {
    match decode(bytes.to_vec()) {
        Ok((text, encoding)) => files.put(SourceFile::new(path.to_owned(), text, encoding)),
        Err(error) => bail!("`{}` {error}", paths::display(path)),
    }
    Ok(())
}

fn move_all(files: &mut Files, from: &Path, to: &Path) -> Result<()> {
    let Some(entry) = files.entry(from).filter(|entry| !entry.is_symlink) else {
        return Ok(());
    };
    if entry.kind != PathKind::Folder {
        files.move_file(from, to);
        return Ok(());
    }
    for entry in files.list(from)?.entries() {
        let path = from.join(&entry.name);
        if entry.is_symlink {
            bail!("`{}` is a symlink that moves", paths::display(&path));
        }
        move_all(files, &path, &to.join(&entry.name))?;
    }
    Ok(())
}
