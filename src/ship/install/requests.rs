//! Sorts the names and paths that `install` is given by the catalog that each is in.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::origin::plain_skills;
use crate::{
    catalog::{SKILL_FILE, Scope},
    ship::{choice::Choice, source::Source},
    source::{Files, PathKind, paths},
};

/// What is asked of one catalog.
pub struct InstallRequest {
    pub source: Source,
    pub choice: Choice,
    /// Whether it is the catalog that the working folder is in.
    pub is_here: bool,
}

/// One request for each catalog that `choice` leads to. Beside the path of one other catalog, a name means a skill of it.
pub fn by_catalog(choice: &Choice) -> Result<Vec<InstallRequest>> {
    let files = Files::default();
    let root = Scope::of(&files, Path::new("."))?.root;
    let (mut names, mut inside, mut outside) = (Vec::new(), Vec::new(), Vec::new());
    for name in &choice.names {
        match as_path(&files, name)? {
            None => names.push(name.clone()),
            Some(path) if path.starts_with(&root) => inside.push(path),
            Some(path) => outside.push(path),
        }
    }
    let mut requests = Vec::new();
    for scope in scopes_of(&files, &outside)? {
        let mut choice = of_paths(&files, choice, &scope.named, &scope.root);
        if outside.len() == 1 && choice.names.is_empty() && !names.is_empty() {
            choice.names.append(&mut names);
            choice.within.clear();
        }
        let named = scope.named.clone().into_iter();
        let source = Source::of(&files, scope, named, &plain_skills())?;
        requests.push(InstallRequest {
            source,
            choice,
            is_here: false,
        });
    }
    if requests.is_empty() || !names.is_empty() || !inside.is_empty() {
        let mut choice = of_paths(&files, choice, &inside, &root);
        choice.names.append(&mut names);
        let source = Source::here(&choice, &plain_skills())?;
        requests.push(InstallRequest {
            source,
            choice,
            is_here: true,
        });
    }
    Ok(requests)
}

/// One for each catalog. Skills that lie side by side outside any repository make no catalog.
fn scopes_of(files: &Files, folders: &[PathBuf]) -> Result<Vec<Scope>> {
    let mut scopes: Vec<Scope> = Vec::new();
    for folder in folders {
        let mut scope = Scope::of(files, folder)?;
        let is_catalog = |scope: &Scope| scope.clone().whole().covers(&scope.root);
        let same = scopes
            .iter_mut()
            .find(|known| known.root == scope.root && is_catalog(known));
        match same {
            Some(known) => known.named.append(&mut scope.named),
            None => scopes.push(scope),
        }
    }
    Ok(scopes)
}

/// The folder that `name` stands for, if it is written as a path. A SKILL.md stands for its folder.
fn as_path(files: &Files, name: &str) -> Result<Option<PathBuf>> {
    if name.contains("://") || name.starts_with("git@") {
        bail!("skillkit opens no connection; clone the repository, then give `install` its path");
    }
    if !name.contains(std::path::is_separator) && name != "." && name != ".." {
        return Ok(None);
    }
    let path = paths::absolute(Path::new(name));
    match files.kind(&path) {
        None => bail!("`{name}` does not exist"),
        Some(PathKind::Folder) => Ok(Some(path)),
        Some(_) if paths::name(&path).eq_ignore_ascii_case(SKILL_FILE) => {
            Ok(Some(paths::parent(&path).to_owned()))
        }
        Some(_) => bail!(
            "`{name}` is not a folder; give the folder of a skill or a catalog, and unpack an archive first"
        ),
    }
}

/// The filters of `given`, with the skills and the folders of skills that `folders` name in the catalog at `root`.
fn of_paths(files: &Files, given: &Choice, folders: &[PathBuf], root: &Path) -> Choice {
    let mut choice = Choice {
        names: Vec::new(),
        ..given.clone()
    };
    for folder in folders {
        let listing = files.list(folder).unwrap_or_default();
        if listing.get_any_case(SKILL_FILE).is_some() {
            choice.names.push(folder.to_string_lossy().into_owned());
        } else if folders != [root] {
            choice.within.push(folder.clone());
        }
    }
    choice
}
