//! Which blob a path had in which commit, and the text of blobs. Each is one Git process, however many files there are.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Commit, NoHistory, decode,
    history::{blobs, git, git_on_trees},
    paths,
};

/// The regular files below a root in one commit.
#[derive(Default)]
pub struct CommitTree {
    root: PathBuf,
    blobs: FxHashMap<PathBuf, String>,
}

impl CommitTree {
    /// It is empty in a repository that has no commit yet.
    pub fn at_head(root: &Path) -> Result<Self, NoHistory> {
        paths::repository_top(&paths::real(root)).ok_or(NoHistory::NoRepository)?;
        Self::read(root, "HEAD").or_else(|cause| {
            let commits = git(
                root,
                &["rev-list", "-1", "--ignore-missing", "HEAD", "--"],
                "",
            )?;
            if commits.is_empty() {
                Ok(Self::default())
            } else {
                Err(cause)
            }
        })
    }

    pub fn at(root: &Path, commit: &Commit) -> Result<Self, NoHistory> {
        Self::read(root, commit.hash())
    }

    fn read(root: &Path, revision: &str) -> Result<Self, NoHistory> {
        let listing = git_on_trees(root, &["ls-tree", "-r", "-z", revision])?;
        let mut blobs = FxHashMap::default();
        // Each is `<mode> blob <hash>\t<path>`.
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            if let Some((entry, name)) = line.split_once('\t').filter(|_| line.starts_with("100")) {
                let blob = entry.rsplit(' ').next().unwrap_or_default();
                blobs.insert(root.join(name), blob.to_owned());
            }
        }
        Ok(Self {
            root: root.to_owned(),
            blobs,
        })
    }

    pub fn blob(&self, path: &Path) -> Option<&str> {
        self.blobs.get(path).map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.blobs
            .iter()
            .map(|(path, blob)| (path.as_path(), blob.as_str()))
    }

    /// Git knows a file behind a symlink by its real path.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        if self.blobs.is_empty() || self.blobs.contains_key(path) {
            return path.to_owned();
        }
        match paths::real(path).strip_prefix(paths::real(&self.root)) {
            Ok(below) => self.root.join(below),
            Err(_) => path.to_owned(),
        }
    }
}

/// The text of some blobs. One that is not text is left out.
#[derive(Default)]
pub struct BlobTexts(FxHashMap<String, String>);

impl BlobTexts {
    pub fn read<'a>(root: &Path, wanted: impl Iterator<Item = &'a str>) -> Result<Self, NoHistory> {
        let names: Vec<String> = FxHashSet::from_iter(wanted)
            .into_iter()
            .map(str::to_owned)
            .collect();
        let contents = blobs(root, &names)?;
        let mut texts = FxHashMap::default();
        for (name, bytes) in names.into_iter().zip(contents) {
            let bytes = bytes.ok_or_else(NoHistory::lacks_contents)?;
            texts.extend(decode(bytes).ok().map(|(text, _)| (name, text)));
        }
        Ok(Self(texts))
    }

    pub fn get(&self, blob: &str) -> Option<&str> {
        self.0.get(blob).map(String::as_str)
    }
}

/// What the commits that lead to `HEAD` did to some files. A commit's age is 0 for the newest of them.
pub struct ChangeLog {
    /// Newest first.
    changes: FxHashMap<PathBuf, Vec<FileChange>>,
}

struct FileChange {
    age: usize,
    before: Option<String>,
    after: Option<String>,
}

/// The files, with their blobs, that one commit added and removed.
#[derive(Default)]
pub struct Turnover<'a> {
    pub age: usize,
    pub added: Vec<(&'a Path, &'a str)>,
    pub removed: Vec<(&'a Path, &'a str)>,
}

impl ChangeLog {
    /// For the files under `root` whose names match one of `globs`. A merged branch counts as one commit.
    pub fn read(root: &Path, globs: &[&str]) -> Result<Self, NoHistory> {
        let log = super::history::raw_log(root, "--no-renames --format=%H", globs)?;

        let mut changes: FxHashMap<PathBuf, Vec<FileChange>> = FxHashMap::default();
        let mut commits = 0_usize;
        let mut fields = log.split_terminator('\0');
        while let Some(field) = fields.next() {
            // A commit's hash, or `:<mode> <mode> <blob> <blob> <status>` with the path in the next field.
            let [old_mode, new_mode, before, after, _] =
                field.split_whitespace().collect::<Vec<_>>()[..]
            else {
                commits += 1;
                continue;
            };
            let path = root.join(fields.next().unwrap_or_default());
            changes.entry(path).or_default().push(FileChange {
                age: commits.saturating_sub(1),
                before: old_mode.starts_with(":100").then(|| before.to_owned()),
                after: new_mode.starts_with("100").then(|| after.to_owned()),
            });
        }
        Ok(Self { changes })
    }

    /// The age of the commit that left `path` as it was at `age`.
    pub fn last_change(&self, path: &Path, age: usize) -> Option<usize> {
        self.change_at(path, age).map(|change| change.age)
    }

    pub fn blob_at(&self, path: &Path, age: usize) -> Option<&str> {
        self.change_at(path, age)?.after.as_deref()
    }

    /// Every version of the files whose path `is_wanted`.
    pub fn blobs_of(&self, is_wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = &str> {
        self.changes
            .iter()
            .filter(move |(path, _)| is_wanted(path))
            .flat_map(|(_, changes)| changes)
            .filter_map(|change| change.after.as_deref())
    }

    /// The commits that both added and removed a file called `name`.
    pub fn additions_beside_removals(&self, name: &str) -> Vec<Turnover<'_>> {
        let mut by_age: FxHashMap<usize, Turnover<'_>> = FxHashMap::default();
        for (path, changes) in self.changes.iter().filter(|(path, _)| path.ends_with(name)) {
            for FileChange { age, before, after } in changes {
                let commit = by_age.entry(*age).or_default();
                commit.age = *age;
                match (before, after) {
                    (None, Some(blob)) => commit.added.push((path, blob)),
                    (Some(blob), None) => commit.removed.push((path, blob)),
                    _ => {}
                }
            }
        }
        by_age
            .into_values()
            .filter(|commit| !commit.added.is_empty() && !commit.removed.is_empty())
            .collect()
    }

    fn change_at(&self, path: &Path, age: usize) -> Option<&FileChange> {
        let changes = self.changes.get(path)?;
        changes.get(changes.partition_point(|change| change.age < age))
    }
}
