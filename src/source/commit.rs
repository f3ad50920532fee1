//! The files as one commit has them, laid over the disk. Nothing is checked out.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};

use super::{
    Encoding, Files, NoHistory, SourceFile,
    history::{blobs, git, git_on_trees},
    past_links::{self, Version},
    paths, submodule,
};

pub struct Commit {
    /// A folder of the repository.
    root: PathBuf,
    hash: String,
}

/// What lies below a root at a commit.
pub struct Snapshot {
    pub files: Files,
    /// The files that have been added, removed or edited since, in the working tree too.
    pub changed: Vec<PathBuf>,
}

impl Commit {
    pub(super) fn hash(&self) -> &str {
        &self.hash
    }

    /// Where the history of HEAD parts from that of `revision`, so that what only a base branch has is no change.
    pub fn since(root: &Path, revision: &str) -> Result<Self> {
        let refuse = |cause: NoHistory| match cause {
            NoHistory::NoGit => anyhow!("`--since` needs git; install it, or leave the flag out"),
            NoHistory::NoRepository => {
                anyhow!(
                    "`--since` needs history, but `{}` is not in a git repository; run it in a clone, or leave the flag out",
                    paths::display(root)
                )
            }
            other => anyhow!("`--since` needs history, but {other}"),
        };
        paths::repository_top(&paths::real(root))
            .ok_or(NoHistory::NoRepository)
            .map_err(refuse)?;
        if line(root, &["rev-parse", "--is-shallow-repository"]).map_err(refuse)? == "true" {
            bail!(
                "`--since` needs history, but this is a shallow clone; run `git fetch --unshallow`, or in CI check out with `fetch-depth: 0` (`fetchDepth: 0` in Azure Pipelines)"
            );
        }
        let unknown = || {
            anyhow!(
                "git knows no revision `{revision}`; give a branch, tag or commit that is here, as `origin/main` is after `git fetch origin main`"
            )
        };
        ensure!(!revision.starts_with('-'), unknown());
        let hash = line(
            root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                &format!("{revision}^{{commit}}"),
            ],
        )
        .ok();
        let hash = hash
            .filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .ok_or_else(unknown)?;
        Ok(Self {
            root: root.to_owned(),
            hash: line(root, &["merge-base", &hash, "HEAD"]).unwrap_or(hash),
        })
    }

    /// It reads only what has changed. Ignored files are taken as they are now.
    pub fn snapshot(&self, today: &Files) -> Result<Snapshot, NoHistory> {
        let ask = |arguments: &str| {
            let answer = git_on_trees(&self.root, &arguments.split(' ').collect::<Vec<_>>())?;
            Ok::<_, NoHistory>(String::from_utf8_lossy(&answer).into_owned())
        };
        let prefix = line(&self.root, &["rev-parse", "--show-prefix"])?;
        let top = self
            .root
            .ancestors()
            .nth(prefix.matches('/').count())
            .unwrap_or(&self.root);
        let disk = today.without_overlay();
        let mut snapshot = Snapshot {
            files: disk.clone(),
            changed: Vec::new(),
        };
        let comparison = format!(
            "diff-index -z --raw --no-renames --ignore-submodules=dirty {} --",
            self.hash
        );
        // Each goes through the whole tree.
        let (untracked, differences) = rayon::join(
            || ask("ls-files -z --others --exclude-standard"),
            || ask(&comparison),
        );
        let (untracked, differences) = (untracked?, differences?);
        let below_root = |name: &str| paths::normalize(&self.root.join(name));
        let mut added: Vec<PathBuf> = untracked.split_terminator('\0').map(below_root).collect();

        let (mut edited, mut names, mut removed_outside) = (Vec::new(), Vec::new(), Vec::new());
        let mut altered: BTreeSet<PathBuf> = added.iter().cloned().collect();
        let mut fields = differences.split_terminator('\0');
        while let Some((change, name)) = fields.next().zip(fields.next()) {
            let [mode, _, blob, _, status] = change.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let whole_path = paths::normalize(&top.join(name));
            if change.starts_with(":160000") || change.starts_with(":000000 160000") {
                if status == "D" && disk.kind(&whole_path).is_none() {
                    submodule::lay_unfetched(&mut snapshot.files, &whole_path);
                }
                continue;
            }
            altered.insert(whole_path.clone());
            let is_file = mode.starts_with(":100");
            // The list of submodules lies at the top, wherever the root is.
            let list_of_submodules = (name == submodule::LIST_FILE).then(|| whole_path.clone());
            match name
                .strip_prefix(&prefix)
                .map(below_root)
                .or(list_of_submodules)
            {
                Some(path) if status == "A" => added.push(path),
                Some(path) if is_file => {
                    edited.push((path, mode.ends_with("755")));
                    names.push(blob.to_owned());
                }
                None if is_file && status == "D" => removed_outside.push(whole_path),
                _ => {}
            }
        }

        for path in added {
            snapshot.files.hide(path.clone());
            snapshot.changed.push(path);
        }
        // Only links lead out of the root, and they ask for no more than that the file is there.
        for path in removed_outside {
            snapshot
                .files
                .put(SourceFile::new(path, String::new(), Encoding::Utf8));
        }
        for ((path, is_executable), bytes) in edited.into_iter().zip(blobs(&self.root, &names)?) {
            let bytes = bytes.ok_or_else(NoHistory::lacks_contents)?;
            // Git also lists a file that was only touched.
            let is_same = disk.read_bytes(&path).is_ok_and(|now| now == bytes);
            if is_same
                && disk.lacks_run_bit(&path) != is_executable
                && snapshot.files.kind(&path).is_some()
            {
                continue;
            }
            snapshot.files.put_bytes(path.clone(), bytes);
            snapshot.files.set_run_bit(path.clone(), is_executable);
            snapshot
                .changed
                .extend((!is_same || cfg!(unix)).then_some(path));
        }
        let through_links = past_links::lay_over(
            &mut snapshot.files,
            &self.root,
            Version::Commit(&self.hash),
            &altered,
        )?;
        snapshot.changed.extend(through_links);
        Ok(snapshot)
    }
}

fn line(folder: &Path, arguments: &[&str]) -> Result<String, NoHistory> {
    Ok(String::from_utf8_lossy(&git(folder, arguments, "")?)
        .trim_end_matches(['\r', '\n'])
        .to_owned())
}
