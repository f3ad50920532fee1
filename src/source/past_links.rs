//! Symlinks as a commit or the index has them. The overlay holds only files, so a link that has changed, or whose target has, is laid
//! over the disk as the files that it led to. One whose target only the working tree has dangles, as it does in a clone.
//! Git knows nothing of a target outside the repository, so that is taken as it is on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{
    Encoding, Files, NoHistory, PathKind, SourceFile,
    history::{blobs, git},
    paths,
    tracked::fields,
};

/// As many links in a row as Linux follows.
const MAX_HOPS: usize = 40;

#[derive(Clone, Copy)]
pub(super) enum Version<'a> {
    Commit(&'a str),
    Staged,
}

/// Lays the symlinks that `version` has below `root` over `files`, which holds its other files already. `altered` is all
/// that differs from it. Returns the paths that read differently for it.
pub(super) fn lay_over(
    files: &mut Files,
    root: &Path,
    version: Version<'_>,
    altered: &BTreeSet<PathBuf>,
) -> Result<Vec<PathBuf>, NoHistory> {
    if altered.is_empty() {
        return Ok(Vec::new());
    }
    let links = links_at(root, version)?;
    let mut laid = lay_dangling(files, &links, altered);
    // A link to a folder shows the links that dangle in it, too.
    let dangling = BTreeSet::from_iter(laid.iter().cloned());
    let (past, altered) = (files.clone(), &(altered | &dangling));
    for link in links.keys().filter(|link| !dangling.contains(*link)) {
        let (target, is_redirected) = follow(link, &links, altered);
        // A link to a folder around it would show itself without end.
        if link.starts_with(&target) {
            continue;
        }
        let mut shown = Vec::new();
        if is_redirected {
            add_files_at(&past, &target, &mut shown);
        } else {
            let from_target = altered.range(target.clone()..);
            shown.extend(
                from_target
                    .take_while(|path| path.starts_with(&target))
                    .cloned(),
            );
        }
        for path in &shown {
            let through_link = paths::rebase(path, &target, link);
            if past.kind(path) == Some(PathKind::File) {
                let (text, encoding) = match past.read(path) {
                    Ok(file) => (file.text.clone(), file.encoding),
                    Err(_) => (String::new(), Encoding::Utf8),
                };
                files.put(SourceFile::new(through_link.clone(), text, encoding));
                files.set_run_bit(through_link.clone(), !past.lacks_run_bit(path));
            } else {
                files.hide_all(through_link.clone());
            }
            laid.push(through_link);
        }
    }
    Ok(laid)
}

/// Has those of `links` dangle that led to nothing, and may lead somewhere on disk. Returns them.
fn lay_dangling(
    files: &mut Files,
    links: &BTreeMap<PathBuf, PathBuf>,
    altered: &BTreeSet<PathBuf>,
) -> Vec<PathBuf> {
    let dangles = |link: &&PathBuf| {
        let (target, is_redirected) = follow(link, links, altered);
        // Git names an untracked folder, and not what is in it.
        (is_redirected || target.ancestors().any(|above| altered.contains(above)))
            && files.kind(&target).is_none()
    };
    let dangling = Vec::from_iter(links.keys().filter(dangles).cloned());
    for link in &dangling {
        files.lay_dangling(link.clone(), links[link].clone());
    }
    dangling
}

/// Each symlink below `root`, and the target that is written in it.
fn links_at(root: &Path, version: Version<'_>) -> Result<BTreeMap<PathBuf, PathBuf>, NoHistory> {
    let (mut links, mut names) = (Vec::new(), Vec::new());
    // Each gives the mode, and then the blob: as the third word, or the second.
    let (arguments, blob_position) = match version {
        Version::Commit(commit) => (vec!["ls-tree", "-r", "-z", commit], 2),
        Version::Staged => (vec!["ls-files", "--stage", "-z"], 1),
    };
    for entry in fields(&git(root, &arguments, "")?) {
        if entry.starts_with("120000 ")
            && let Some((facts, name)) = entry.split_once('\t')
            && let Some(blob) = facts.split(' ').nth(blob_position)
        {
            links.push(paths::resolve(root, Path::new(name)));
            names.push(blob.to_owned());
        }
    }
    let mut targets = BTreeMap::new();
    for (link, bytes) in links.into_iter().zip(blobs(root, &names)?) {
        let bytes = bytes.ok_or_else(NoHistory::lacks_contents)?;
        targets.insert(link, PathBuf::from(&*String::from_utf8_lossy(&bytes)));
    }
    Ok(targets)
}

/// Where `link` led in the end, and whether a link on the way has been changed or removed since.
fn follow(
    link: &Path,
    links: &BTreeMap<PathBuf, PathBuf>,
    altered: &BTreeSet<PathBuf>,
) -> (PathBuf, bool) {
    let (mut path, mut is_redirected) = (link.to_owned(), false);
    for _ in 0..MAX_HOPS {
        let Some((hop, target)) = path
            .ancestors()
            .find_map(|above| links.get_key_value(above))
        else {
            break;
        };
        is_redirected |= altered.contains(hop);
        path = paths::rebase(&path, hop, &paths::resolve(paths::parent(hop), target));
    }
    (path, is_redirected)
}

fn add_files_at(files: &Files, path: &Path, found: &mut Vec<PathBuf>) {
    let Ok(listing) = files.list(path) else {
        return found.push(path.to_owned());
    };
    for entry in listing.entries() {
        if entry.kind != PathKind::Folder || !entry.is_symlink {
            add_files_at(files, &path.join(&entry.name), found);
        }
    }
}
