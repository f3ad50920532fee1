//! From the paths on the command line to catalog roots.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Placement, SKILL_FILE, SkillId, place::hosts_folder_around, prompts_folder};
use crate::{
    config::CONFIG_FILE,
    hosts::Host,
    source::{Files, PathKind, paths},
};

/// One catalog, and the paths in it that the user named.
#[derive(Clone, Debug)]
pub struct Scope {
    pub root: PathBuf,
    pub named: Vec<PathBuf>,
    /// Whether `skillkit.toml` or `.github/prompts/` marks the root.
    pub is_marked: bool,
    /// False for a lone skill outside any repository, whose neighbours may be anything at all.
    pub(super) searches_root: bool,
}

impl Scope {
    /// The project whose hosts' folders serve this catalog.
    pub fn project(&self) -> &Path {
        let top = paths::repository_top(&self.root).filter(|_| !self.is_marked);
        top.unwrap_or(&self.root)
    }

    /// One scope for each root that `named` leads to. No path means the working folder.
    pub fn of_all(files: &Files, named: &[PathBuf]) -> Result<Vec<Self>> {
        if named.is_empty() {
            return Ok(vec![Self::within_project(files, Path::new("."))?]);
        }
        let mut scopes: Vec<Self> = Vec::new();
        for path in named {
            let mut scope = Self::within_project(files, path)?;
            match scopes.iter_mut().find(|known| known.root == scope.root) {
                Some(known) => {
                    known.named.append(&mut scope.named);
                    known.searches_root |= scope.searches_root;
                }
                None => scopes.push(scope),
            }
        }
        Ok(scopes)
    }

    /// Like [`Self::of`], but a part of a project is read with the rest of it, so that it is judged as it is there.
    pub fn within_project(files: &Files, named: &Path) -> Result<Self> {
        let scope = Self::of(files, named)?;
        if scope.is_marked {
            return Ok(scope);
        }
        Ok(match project_around(files, &scope.root) {
            Some(root) => Self {
                root: root.to_owned(),
                named: vec![in_stored_case(files, root, &scope.named[0])],
                ..scope
            },
            None => scope,
        })
    }

    /// Goes above a folder only to a marked root. That suits `pack` and `install`, which take all that the root holds.
    pub fn of(files: &Files, named: &Path) -> Result<Self> {
        let path = paths::absolute(named);
        let placement;
        let folder = match files.kind(&path) {
            None => bail!("`{}` does not exist", named.display()),
            Some(PathKind::Folder) => &path,
            // A file stands for the skill or the plugin that it is part of.
            Some(_) => {
                placement = Placement::of(files, paths::parent(&path));
                let plugin = || Some(placement.plugin.as_ref()?.folder());
                placement
                    .skill
                    .as_ref()
                    .map(SkillId::folder)
                    .or_else(plugin)
                    .unwrap_or(paths::parent(&path))
            }
        };
        let top = paths::repository_top(folder);
        let is_marked = |folder: &&Path| {
            files.kind(&folder.join(CONFIG_FILE)).is_some()
                || files.kind(&prompts_folder(folder)) == Some(PathKind::Folder)
        };
        let marked = within_reach(if folder == path {
            folder
        } else {
            paths::parent(&path)
        })
        .find(is_marked);
        let is_skill = || {
            files
                .list(folder)
                .is_ok_and(|listing| listing.get_any_case(SKILL_FILE).is_some())
        };
        let (root, searches_root) = match (marked, top) {
            (Some(root), _) => (root, true),
            (None, _) if !is_skill() => (folder, true),
            (None, Some(top)) => (top, true),
            (None, None) => (above_lone_skill(folder), false),
        };
        let named = vec![in_stored_case(files, root, &path)];
        Ok(Self {
            root: root.to_owned(),
            named,
            is_marked: marked.is_some(),
            searches_root,
        })
    }

    /// The same catalog, with all of it selected.
    pub fn whole(self) -> Self {
        if self.searches_root {
            Self {
                named: vec![self.root.clone()],
                ..self
            }
        } else {
            self
        }
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.named.iter().any(|named| path.starts_with(named))
    }
}

/// The outermost project in the repository of which `folder` is plainly a part. Any other folder may be a catalog of its
/// own, such as a sample or one of a monorepo's.
fn project_around<'a>(files: &Files, folder: &'a Path) -> Option<&'a Path> {
    paths::repository_top(folder)?;
    let placement = Placement::of(files, folder);
    let is_hosts = |part: &Path| {
        let mut signs = Host::ALL.iter().flat_map(|host| host.facts().signs);
        signs.any(|sign| sign.split('/').next() == Some(&paths::name(part)))
            || hosts_folder_around(folder).is_some_and(|home| paths::parent(home) == part)
    };
    let is_catalog_of_its_own = |part: &Path| {
        files.kind(&part.join("skills")) == Some(PathKind::Folder)
            && !is_hosts(part)
            && !placement.is_root_of_plugin_or_marketplace(part)
    };
    let is_part = |part: &&Path| {
        let is_home =
            part.ends_with("skills") && (*part == folder || *part == paths::parent(folder));
        is_home || is_hosts(part) || placement.is_root_of_plugin_or_marketplace(paths::parent(part))
    };
    let reach = Vec::from_iter(within_reach(folder));
    let (_top, below_top) = reach.split_last()?;
    let parts = below_top
        .iter()
        .copied()
        .take_while(|part| !is_catalog_of_its_own(part));
    let outermost = parts.filter(is_part).last()?;
    // A repository of a user's settings may have the whole home folder as its top.
    Some(paths::parent(outermost)).filter(|project| !is_common_ground(project))
}

/// `path` as the walk from `root` will spell it. Windows and macOS open `Skills` where the folder is `skills`.
fn in_stored_case(files: &Files, root: &Path, path: &Path) -> PathBuf {
    let Ok(below) = path.strip_prefix(root) else {
        return path.to_owned();
    };
    below.iter().fold(root.to_owned(), |folder, typed| {
        let listing = files.list(&folder).unwrap_or_default();
        folder.join(
            listing
                .get_any_case(typed)
                .map_or(typed, |entry| &entry.name),
        )
    })
}

/// `folder` and those above it that may bear on it: up to its repository's top, or else short of common ground.
pub(super) fn within_reach(folder: &Path) -> impl Iterator<Item = &Path> {
    let top = paths::repository_top(folder);
    folder.ancestors().take_while(move |&above| match top {
        Some(top) => above.starts_with(top),
        None => above == folder || !is_common_ground(above),
    })
}

/// A stray `skillkit.toml` in the home or temporary folder must not claim every unrelated project below it.
fn is_common_ground(folder: &Path) -> bool {
    [std::env::home_dir(), Some(std::env::temp_dir())]
        .into_iter()
        .flatten()
        .any(|common| common == folder || paths::real(&common) == folder)
}

fn above_lone_skill(folder: &Path) -> &Path {
    let skills = folder
        .ancestors()
        .skip(1)
        .take(2)
        .find(|above| above.ends_with("skills"));
    paths::parent(skills.unwrap_or(folder))
}
