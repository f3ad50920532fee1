//! Which folders are skills, including those that plainly are but lack a SKILL.md.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::{
    LinkStatus, PROMPT_SUFFIX, Page, Provenance, README_FILE, SKILL_FILE, Scope, Triggers, contain,
};
use crate::{
    hosts::Host,
    source::{Files, Folder, Tree, parallel, paths},
    syntax::Document,
};

/// A skill's folder, and the file in it that is, or should be, its SKILL.md.
pub struct Found {
    pub folder: PathBuf,
    pub file: PathBuf,
    pub installed_for: Vec<Host>,
    /// What a lock file or a record says. `gh skill` keeps neither.
    pub provenance: Option<Provenance>,
    pub is_repeat: bool,
}

impl Found {
    pub fn new(folder: &Path, file: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.to_owned(),
            file: folder.join(file),
            installed_for: Vec::new(),
            provenance: None,
            is_repeat: false,
        }
    }
}

pub fn in_tree(files: &Files, tree: &Tree, scope: &Scope) -> Vec<Found> {
    let (proper, others): (Vec<&Folder>, Vec<&Folder>) = tree
        .folders
        .iter()
        .partition(|folder| folder.listing.get(SKILL_FILE).is_some());
    let skill_folders: FxHashSet<&OsStr> = proper
        .iter()
        .map(|folder| folder.path.as_os_str())
        .collect();
    let homes: FxHashSet<&OsStr> = proper
        .iter()
        .map(|folder| paths::parent(&folder.path).as_os_str())
        .collect();
    let is_wanted = |found: &Found, folder: &Folder| {
        !folder.ignores(&found.file) || scope.named.contains(&found.file)
    };

    let has_a_page = |folder: &&Folder| {
        [SKILL_FILE, README_FILE]
            .iter()
            .any(|name| folder.listing.get_any_case(name).is_some())
    };
    let doubtful = parallel::map(others.into_iter().filter(has_a_page), |folder| {
        let miscased = folder
            .listing
            .get_any_case(SKILL_FILE)
            .map(|entry| Found::new(&folder.path, &entry.name));
        let readme = folder.listing.get_any_case(README_FILE);
        let is_inside_skill = folder
            .path
            .ancestors()
            .any(|above| skill_folders.contains(above.as_os_str()));
        let home = paths::parent(&folder.path);
        let is_among_skills = !is_inside_skill
            && (homes.contains(home.as_os_str()) || is_in_skills_folder(&folder.path));
        let says = |path: &Path, test: &dyn Fn(&Document) -> bool| {
            contain(path, "loading", || {
                Document::read(files, path).is_ok_and(|document| test(&document))
            })
            .unwrap_or(false)
        };
        if let Some(found) = miscased {
            // `docs/skill.md` may be a page about skills.
            let is_skill = home.ends_with("skills")
                || says(&found.file, &|document| {
                    has_skill_frontmatter(document, is_inside_skill)
                });
            return (is_skill && is_wanted(&found, folder)).then_some(found);
        }
        let holds_skills = homes.contains(folder.path.as_os_str()) || folder.path == scope.root;
        // A plugin's README may list trigger phrases too, and its neighbours may be plugins of one skill.
        let has = |name: &str| folder.listing.get(name).is_some();
        let is_plugin = homes.contains(folder.path.join("skills").as_os_str())
            || (has(".claude-plugin") && ["agents", "commands", "hooks"].into_iter().any(has));
        let readme = folder.path.join(&readme?.name);
        (is_among_skills
            && !is_plugin
            && !holds_skills
            && says(&readme, &|document| Triggers::of(document).is_some()))
        .then(|| Found::new(&folder.path, SKILL_FILE))
    });
    let certain = parallel::map(proper, |folder| {
        Some(Found::new(&folder.path, SKILL_FILE)).filter(|found| is_wanted(found, folder))
    });
    certain.into_iter().chain(doubtful).flatten().collect()
}

/// The skill that a prompt file is named for and links to, if its SKILL.md is not there.
pub fn behind_prompt(prompt: &Page) -> Option<Found> {
    let file_name = paths::name(prompt.path());
    let wanted = Path::new(file_name.strip_suffix(PROMPT_SUFFIX)?).join(SKILL_FILE);
    let link = prompt.links.iter().find(|link| {
        matches!(link.status, LinkStatus::Missing { .. }) && link.path.ends_with(&wanted)
    })?;
    Some(Found::new(paths::parent(&link.path), SKILL_FILE))
}

fn is_in_skills_folder(folder: &Path) -> bool {
    folder
        .ancestors()
        .skip(1)
        .take(2)
        .any(|above| above.ends_with("skills"))
}

fn has_skill_frontmatter(document: &Document, must_name_its_folder: bool) -> bool {
    match document.string("name") {
        Some((name, _)) if name == paths::name(paths::parent(document.path())) => true,
        Some(_) => !must_name_its_folder && document.string("description").is_some(),
        None => false,
    }
}
