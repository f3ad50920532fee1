//! What Git tracks and has committed.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::{
    NoHistory, SourceFile, decode,
    history::{blobs, git},
    paths,
};

/// The files in one repository's index. Git is asked when the first question comes, and only then.
#[derive(Debug)]
pub struct Tracked {
    top: PathBuf,
    /// From the top, with `/`, sorted. Empty where Git cannot be asked.
    names: OnceLock<Vec<String>>,
}

impl Tracked {
    pub(super) fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            names: OnceLock::new(),
        }
    }

    /// Whether Git tracks the file at `path`, or any file in the folder there.
    pub fn holds(&self, path: &Path) -> bool {
        let names = self.names.get_or_init(|| {
            let mut names = fields(&git(&self.top, &["ls-files", "-z"], "").unwrap_or_default());
            names.sort_unstable();
            names
        });
        let name = paths::relative(&self.top, path);
        let folder = format!("{name}/");
        let first_inside = names.get(names.partition_point(|known| *known < folder));
        names.binary_search(&name).is_ok()
            || first_inside.is_some_and(|known| known.starts_with(&folder))
    }
}

/// The `filter` that `.gitattributes` gives each of `files`, such as `lfs` or `git-crypt`. They need not exist.
pub fn filters(top: &Path, files: &[&Path]) -> Result<Vec<Option<String>>, NoHistory> {
    let arguments = ["check-attr", "-z", "--stdin", "filter"];
    let answer = fields(&git(top, &arguments, &as_input(top, files))?);
    let filter = |[_path, _attribute, value]: &[String; 3]| {
        (value != "unspecified" && value != "unset").then(|| value.clone())
    };
    Ok(answer.as_chunks().0.iter().map(filter).collect())
}

/// `files` as Git reads them with `-z --stdin`. The `./` keeps a name that starts with `:` from being taken for magic.
pub(super) fn as_input(top: &Path, files: &[impl AsRef<Path>]) -> String {
    let mut input = String::new();
    for file in files {
        input += &format!("./{}\0", paths::relative(top, file.as_ref()));
    }
    input
}

/// What Git prints with `-z`.
pub(super) fn fields(answer: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(answer)
        .split_terminator('\0')
        .map(str::to_owned)
        .collect()
}

/// The hash of the commit that is checked out at `folder`, if there is one.
pub fn head_commit(folder: &Path) -> Option<String> {
    paths::repository_top(folder)?;
    let answer = git(folder, &["rev-parse", "--verify", "--quiet", "HEAD"], "").ok()?;
    Some(String::from_utf8_lossy(&answer).trim().to_owned())
}

/// The files below `folder` that differ between two commits. Without an `earlier` one, all that the `later` one has.
pub fn changed_by_commits(
    folder: &Path,
    earlier: Option<&str>,
    later: &str,
) -> Result<Vec<PathBuf>, NoHistory> {
    let mut arguments = match earlier {
        Some(earlier) => vec![
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--relative",
            "--end-of-options",
            earlier,
        ],
        None => vec!["ls-tree", "-r", "-z", "--name-only"],
    };
    arguments.push(later);
    let names = fields(&git(folder, &arguments, "")?);
    Ok(names
        .iter()
        .map(|name| paths::resolve(folder, Path::new(name)))
        .collect())
}

/// Where the repository at `top` can be cloned from, without credentials: its `origin`, or else its first remote.
pub fn remote_address(top: &Path) -> Option<String> {
    let arguments = [
        "config",
        "-z",
        "--local",
        "--get-regexp",
        r"^remote\..*\.url$",
    ];
    let remotes = fields(&git(top, &arguments, "").ok()?);
    let origin = remotes
        .iter()
        .find(|remote| remote.starts_with("remote.origin.url\n"));
    without_credentials(origin.or(remotes.first())?.split_once('\n')?.1)
}

/// `None` for a path, which means nothing on another machine. A token may stand as a password, as the user or in a query,
/// so the only user that stays is `git`.
fn without_credentials(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_at(address.find("://").map_or(0, |at| at + 3));
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let place = place.split(['?', '#']).next()?;
    // Git's short form is `host:path`, where a drive has one letter.
    let is_short_form = place
        .split_once(':')
        .is_some_and(|(host, _)| host.len() > 1 && !host.contains(['/', '\\']));
    let is_remote = scheme != "file://" && (!scheme.is_empty() || is_short_form);
    let user = if user == "git" { "git@" } else { "" };
    is_remote.then(|| format!("{scheme}{user}{place}"))
}

impl SourceFile {
    /// Whether the last commit has this text, so that Git can bring it back.
    pub fn is_committed(&self) -> bool {
        let name = format!("HEAD:./{}", paths::name(&self.path));
        let committed = blobs(paths::parent(&self.path), &[name])
            .ok()
            .and_then(|mut found| found.pop()?);
        committed
            .and_then(|bytes| decode(bytes).ok())
            .is_some_and(|(text, _)| text.lines().eq(self.text.lines()))
    }
}
