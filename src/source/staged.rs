//! The files as the next commit will hold them: Git's index, laid over the disk. Nothing is checked out.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};

use super::{
    Files, NoHistory, Snapshot,
    history::{blobs, git},
    past_links::{self, Version},
    paths,
    tracked::fields,
};

const STATUS: &[&str] = &[
    // A hook runs while Git holds the index's lock.
    "--no-optional-locks",
    "status",
    "--porcelain=v2",
    "-z",
    "--no-renames",
    "--untracked-files=normal",
    "--ignored=matching",
    "--ignore-submodules=all",
];

impl Snapshot {
    /// What is staged in the repositories of `named`. Its `changed` files are those that differ in the working tree.
    pub fn of_staged(named: &[PathBuf]) -> Result<Self> {
        let mut named: Vec<PathBuf> = named.iter().map(|path| paths::absolute(path)).collect();
        if named.is_empty() {
            named.push(paths::absolute(Path::new(".")));
        }
        let mut tops = BTreeSet::new();
        for path in &named {
            tops.insert(paths::repository_top(path).ok_or_else(|| {
                anyhow!(
                    "`--staged` needs a git repository, and `{}` is in none",
                    paths::display(path)
                )
            })?);
        }
        let mut snapshot = Self {
            files: Files::default(),
            changed: Vec::new(),
        };
        for top in tops {
            snapshot.lay_index(top)?;
        }
        Ok(snapshot)
    }

    /// It reads only the files that differ from the working tree.
    fn lay_index(&mut self, top: &Path) -> Result<()> {
        let unreadable = |cause: NoHistory| anyhow!("cannot read what is staged: {cause}");
        let path_of = |name: &str| paths::resolve(top, Path::new(name.trim_end_matches('/')));
        let mut altered = BTreeSet::new();
        let (mut edited, mut blob_names) = (Vec::new(), Vec::new());
        for record in fields(&git(top, STATUS, "").map_err(unreadable)?) {
            if let Some(name) = record.strip_prefix("? ").or(record.strip_prefix("! ")) {
                self.files.hide_all(path_of(name));
                altered.insert(path_of(name));
                continue;
            }
            let parts: Vec<&str> = record.splitn(9, ' ').collect();
            let ["1", states, _, _, mode, _, _, blob, name] = parts[..] else {
                bail!(
                    "a merge has conflicts, so there is no commit to check yet; settle them, or leave `--staged` out"
                );
            };
            // The second letter compares the working tree with the index.
            if states.ends_with('.') {
                continue;
            }
            altered.insert(path_of(name));
            if mode.starts_with("100") {
                edited.push((path_of(name), mode.ends_with("755")));
                blob_names.push(blob.to_owned());
            } else {
                // `git add --intent-to-add` stages nothing, and a symlink is laid over below.
                self.files.hide_all(path_of(name));
            }
        }

        for ((path, is_executable), bytes) in edited
            .into_iter()
            .zip(blobs(top, &blob_names).map_err(unreadable)?)
        {
            let bytes = bytes.ok_or_else(|| unreadable(NoHistory::lacks_contents()))?;
            self.files.put_bytes(path.clone(), bytes);
            self.files.set_run_bit(path, is_executable);
        }
        let through_links = past_links::lay_over(&mut self.files, top, Version::Staged, &altered)
            .map_err(unreadable)?;
        self.changed
            .extend(altered.into_iter().chain(through_links));
        Ok(())
    }
}
