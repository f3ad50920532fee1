//! Submodules that a clone has left empty.

use std::path::Path;

use super::{Encoding, Files, Listing, SourceFile, paths};

pub(super) const LIST_FILE: &str = ".gitmodules";
/// All that a submodule's folder may hold before it is checked out.
const POINTER_FILE: &str = ".git";

/// Shows a submodule that is gone from the disk as one that is not checked out, since its files cannot be known.
pub(super) fn lay_unfetched(files: &mut Files, folder: &Path) {
    files.put(SourceFile::new(
        folder.join(POINTER_FILE),
        String::new(),
        Encoding::Utf8,
    ));
}

/// Whether `folder`, which holds `listing`, is a submodule that is not checked out.
pub fn is_unfetched_submodule(files: &Files, folder: &Path, listing: &Listing) -> bool {
    let is_listed = |top: &Path| {
        let way = paths::relative(top, folder);
        let leads_here = |line: &str| {
            let setting = line.split_once('=');
            setting.is_some_and(|(key, value)| {
                key.trim() == "path" && value.trim().trim_matches('"') == way
            })
        };
        let modules = files.read(&top.join(LIST_FILE));
        modules.is_ok_and(|modules| modules.text.lines().any(leads_here))
    };
    listing
        .entries()
        .iter()
        .all(|entry| entry.name == POINTER_FILE)
        && paths::repository_top(paths::parent(folder)).is_some_and(is_listed)
}

/// Whether the symlink `link` leads to such a submodule, or to something that would be in it.
pub fn leads_into_unfetched_submodule(files: &Files, link: &Path) -> bool {
    let Ok(target) = std::fs::read_link(link) else {
        return false;
    };
    let target = paths::resolve(paths::parent(link), &target);
    let mut existing = target
        .ancestors()
        .filter_map(|folder| Some((folder, files.list(folder).ok()?)));
    existing
        .next()
        .is_some_and(|(folder, listing)| is_unfetched_submodule(files, folder, &listing))
}
