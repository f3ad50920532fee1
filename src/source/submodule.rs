//! Submodules that a clone has left empty.

use std::path::Path;

use super::{Files, Listing, paths};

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
        let modules = files.read(&top.join(".gitmodules"));
        modules.is_ok_and(|modules| modules.text.lines().any(leads_here))
    };
    listing.entries().is_empty() && paths::repository_top(folder).is_some_and(is_listed)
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
