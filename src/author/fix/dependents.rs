//! What else in the project relies on a file that a fix changes as a whole. To find out means reading the project, so
//! it is asked only when such a fix is about to be made.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, FileKind},
    rules::{Change, starts_programs},
    source::{PathKind, paths},
};

#[derive(Default)]
pub struct Dependents {
    /// By a file's name. A catalog may have hundreds of `skill.md`.
    of_name: RefCell<FxHashMap<String, Option<PathBuf>>>,
}

impl Dependents {
    /// Why `change` is only a guess.
    pub fn objection(&self, change: &Change, catalog: &Catalog) -> Option<String> {
        let reason = match change {
            Change::Rename { from, .. } => {
                let name = paths::name(from).into_owned();
                let mut known = self.of_name.borrow_mut();
                let user = known
                    .entry(name)
                    .or_insert_with_key(|name| user_of_name(name, catalog));
                format!("`{}` uses the old name", paths::display(user.as_ref()?))
            }
            Change::ToLf { path } | Change::MakeExecutable { path } | Change::ToUtf8 { path } => {
                let starter = starter_of(path, catalog)?;
                format!("`{}` would start to run it", paths::display(&starter))
            }
            _ => return None,
        };
        Some(format!("{reason}; `--unsafe-fixes` makes it all the same"))
    }
}

/// A symlink or a text that leads to a file called `name`, and would not follow it to another name.
fn user_of_name(name: &str, catalog: &Catalog) -> Option<PathBuf> {
    let folders = catalog.inventory.tree.folders.iter();
    let mut entries = folders.flat_map(|folder| {
        let files = folder
            .entries()
            .filter(|entry| entry.kind != PathKind::Folder);
        files.map(|entry| (folder.path.join(&entry.name), entry.is_symlink))
    });
    let is_user = |(path, is_symlink): &(PathBuf, bool)| {
        if *is_symlink {
            return paths::link_target(path).is_some_and(|target| target.ends_with(name));
        }
        let is_page = path.extension().is_some_and(|extension| extension == "md");
        let read = catalog.files.read(path);
        read.is_ok_and(|file| uses_name(&file.text, name, is_page))
    };
    entries.find(is_user).map(|(path, _)| path)
}

/// A page's links are mended along with the name, and its prose may speak of any such file.
fn uses_name(text: &str, name: &str, is_page: bool) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let word = text[..at].rsplit(char::is_whitespace).next().unwrap_or("");
        let is_whole = !word.ends_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        let is_path = word.ends_with(['/', '@']) && !word.contains("](") && !word.contains("://");
        is_whole && (is_path || !is_page)
    })
}

/// A file that declares hooks or servers and names `script`.
fn starter_of(script: &Path, catalog: &Catalog) -> Option<PathBuf> {
    let name = paths::name(script);
    let mut files = catalog.inventory.within(catalog.root());
    let starter = files.find(|file| {
        let is_page = match file.kind {
            FileKind::Skill | FileKind::Agent | FileKind::Command => true,
            FileKind::Hooks
            | FileKind::Servers
            | FileKind::Settings
            | FileKind::PluginManifest
            | FileKind::Marketplace => false,
            _ => return false,
        };
        let read = catalog.files.read(&file.path);
        file.path != script
            && read.is_ok_and(|read| {
                read.text.contains(&*name) && (!is_page || starts_programs(&read.text))
            })
    });
    starter.map(|file| file.path)
}
