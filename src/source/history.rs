//! What git knows about some files, read with a fixed number of processes however many files there are.

use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;

/// Why there is no history to go by.
#[derive(Clone, Debug)]
pub enum NoHistory {
    NoGit,
    NoRepository,
    Shallow,
    /// With git's own words.
    Failed(String),
}

impl NoHistory {
    pub(super) fn lacks_contents() -> Self {
        Self::Failed("this partial clone lacks the earlier contents of its files; run `git fetch --refetch --no-filter`, or in CI \
             check out without `filter`".to_owned())
    }
}

impl fmt::Display for NoHistory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGit => write!(out, "git is not installed"),
            Self::NoRepository => write!(out, "the catalog is not in a git repository"),
            Self::Shallow => write!(
                out,
                "this is a shallow clone; `git fetch --unshallow` gets the history"
            ),
            Self::Failed(cause) => write!(out, "git failed: {cause}"),
        }
    }
}

/// A file as one commit left it.
#[derive(Clone, Debug)]
pub struct Revision {
    /// How many commits back it is: 0 is the newest.
    pub age: usize,
    /// The abbreviated hash.
    pub commit: String,
    pub date: String,
    pub blob: String,
}

pub struct History {
    root: PathBuf,
    /// By the file's path below the root today, newest first.
    revisions: FxHashMap<String, Vec<Revision>>,
}

/// Git's raw log, along first parents, of the files under `root` whose names match one of `globs`.
pub(super) fn raw_log(root: &Path, options: &str, globs: &[&str]) -> Result<String, NoHistory> {
    let command = format!(
        "log --first-parent -m --root --raw -z --no-abbrev --relative --no-color --no-show-signature {options} HEAD --"
    );
    let patterns: Vec<String> = globs
        .iter()
        .map(|glob| format!(":(glob,icase)**/{glob}"))
        .collect();
    let arguments: Vec<&str> = command
        .split_whitespace()
        .chain(patterns.iter().map(String::as_str))
        .collect();
    let log = git_on_trees(root, &arguments)?;
    Ok(String::from_utf8_lossy(&log).into_owned())
}

impl History {
    /// The revisions of every file under `root` that has one of `names`. A merged branch counts as one commit.
    pub fn read(root: &Path, names: &[&str]) -> Result<Self, NoHistory> {
        paths::repository_top(&paths::real(root)).ok_or(NoHistory::NoRepository)?;
        if git(root, &["rev-parse", "--is-shallow-repository"], "")?.starts_with(b"true") {
            return Err(NoHistory::Shallow);
        }
        // `--ignore-missing` lets a repository have no commit yet.
        let options = "-M100% --date=short --format=%H/%cd --ignore-missing";
        let log = raw_log(root, options, names)?;
        Ok(Self {
            root: root.to_owned(),
            revisions: parse_log(&log),
        })
    }

    /// Newest first. A move that changed nothing is followed, and is no revision.
    pub fn revisions(&self, path: &Path) -> &[Revision] {
        self.revisions
            .get(&paths::relative(&self.root, path))
            .map_or(&[], Vec::as_slice)
    }
}

/// The bytes of each named blob, or `None` where the repository has no such thing.
pub(super) fn blobs(folder: &Path, names: &[String]) -> Result<Vec<Option<Vec<u8>>>, NoHistory> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let answer = git(
        folder,
        &["cat-file", "--batch", "--buffer"],
        &(names.join("\n") + "\n"),
    )?;
    let mut rest = answer.as_slice();
    Ok(names
        .iter()
        .map(|_| next_blob(&mut rest).map(<[u8]>::to_vec))
        .collect())
}

/// Takes `<hash> <type> <size>\n<bytes>\n` or `<name> missing\n` off the front of `rest`.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
    *rest = after;
    let (kind, size) = str::from_utf8(header).ok()?.trim_end().rsplit_once(' ')?;
    let (bytes, after) = after.split_at_checked(size.parse().ok()?)?;
    *rest = after.get(1..)?;
    kind.ends_with(" blob").then_some(bytes)
}

fn parse_log(log: &str) -> FxHashMap<String, Vec<Revision>> {
    let mut revisions: FxHashMap<String, Vec<Revision>> = FxHashMap::default();
    let mut moved_to: FxHashMap<&str, &str> = FxHashMap::default();
    // What a path held before its file was added or moved there was another file.
    let mut begun: FxHashSet<&str> = FxHashSet::default();
    let (mut age, mut commit, mut date) = (0, "", "");
    let mut fields = log.split('\0').map(|field| field.trim_start_matches('\n'));
    while let Some(field) = fields.next() {
        let Some(change) = field.strip_prefix(':') else {
            (commit, date) = field.split_once('/').unwrap_or_default();
            age += 1;
            continue;
        };
        let mut parts = change.rsplit(' ');
        let (status, blob) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        let origin = status.starts_with('R').then(|| fields.next()).flatten();
        let Some(path) = fields.next().filter(|_| status != "D") else {
            continue;
        };
        let Some(today) = moved_to
            .get(path)
            .copied()
            .or((!begun.contains(path)).then_some(path))
        else {
            continue;
        };
        if origin.is_some() || status == "A" {
            moved_to.remove(path);
            begun.insert(path);
        }
        match origin {
            Some(origin) => _ = moved_to.insert(origin, today),
            None => revisions
                .entry(today.to_owned())
                .or_default()
                .push(Revision {
                    age: age - 1,
                    commit: commit.chars().take(10).collect(),
                    date: date.to_owned(),
                    blob: blob.to_owned(),
                }),
        }
    }
    revisions
}

/// Runs a command that reads the trees of earlier commits, which a treeless clone does not have.
pub(super) fn git_on_trees(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, NoHistory> {
    // Git's complaint differs with the command, the version and the language.
    let key = r"^(remote\..*\.promisor|extensions\.partialclone)$";
    let is_partial = || git(folder, &["config", "--get-regexp", key], "").is_ok();
    git(folder, arguments, "").map_err(|cause| match cause {
        NoHistory::Failed(_) if is_partial() => NoHistory::lacks_contents(),
        other => other,
    })
}

pub(super) fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, NoHistory> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => NoHistory::NoGit,
        _ => NoHistory::Failed(error.to_string()),
    };
    let mut command = Command::new("git");
    // A partial clone would otherwise fetch what it lacks.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "");
    // A hook sets these for its own repository and working folder.
    command
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_LITERAL_PATHSPECS");
    // A repository's settings can name a program as its file monitor.
    command
        .args(["-c", "core.fsmonitor=false", "-C"])
        .arg(folder)
        .args(arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let stdin = child.stdin.take();
    // git answers while it reads, so writing on this thread could fill both pipes.
    let output = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output().map_err(failed)
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(NoHistory::Failed(
        complaint
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("fatal: ")
            .to_owned(),
    ))
}
