//! The skills that a host finds in a project, by searching its folders as it does.
//!
//! That is not the catalog's own walk: a host follows links, reads no ignore file, and sees every copy.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::SKILL_FILE;
use crate::{
    hosts::{Host, Location, SearchFacts},
    source::{Files, PathKind, paths},
};

/// A link may lead to any tree at all.
const MAX_FOLDERS: usize = 100_000;

pub struct ReachedSkill {
    /// As the host reaches it.
    pub folder: PathBuf,
    /// The same with links resolved.
    pub real_folder: PathBuf,
    pub skills_folder: PathBuf,
}

/// In the order of the host's folders. A skill that several links lead to is there once.
pub fn reached_skills(files: &Files, project: &Path, host: Host) -> Vec<ReachedSkill> {
    let mut search = HostSearch {
        files,
        facts: &host.facts().search,
        entered: FxHashSet::default(),
        reached: Vec::new(),
    };
    for folder in host.facts().folders {
        let folder = paths::normalize(&project.join(folder));
        let start = ReachedSkill {
            real_folder: paths::real(&folder),
            skills_folder: folder.clone(),
            folder,
        };
        search.enter(start, false);
    }
    search.reached
}

impl ReachedSkill {
    pub fn location(&self) -> Location<'_> {
        Location {
            folder: paths::below(&self.skills_folder, &self.folder).unwrap_or(Path::new("")),
            ..Location::installed("")
        }
    }
}

struct HostSearch<'a> {
    files: &'a Files,
    facts: &'a SearchFacts,
    /// By their real paths, so that a loop of links ends.
    entered: FxHashSet<PathBuf>,
    reached: Vec<ReachedSkill>,
}

impl HostSearch<'_> {
    fn enter(&mut self, here: ReachedSkill, is_inside_skill: bool) {
        let location = Location {
            is_inside_skill,
            ..here.location()
        };
        let is_start = here.folder == here.skills_folder;
        if !(is_start || location.is_found_by(self.facts))
            || self.entered.len() >= MAX_FOLDERS
            || !self.entered.insert(here.real_folder.clone())
        {
            return;
        }
        let Ok(listing) = self.files.list(&here.folder) else {
            return;
        };
        let file = listing
            .get(SKILL_FILE)
            .filter(|file| file.kind == PathKind::File);
        for entry in listing
            .entries()
            .iter()
            .filter(|entry| entry.kind == PathKind::Folder)
        {
            let joined = here.real_folder.join(&entry.name);
            let below = ReachedSkill {
                folder: here.folder.join(&entry.name),
                real_folder: if entry.is_symlink {
                    paths::real(&joined)
                } else {
                    joined
                },
                skills_folder: here.skills_folder.clone(),
            };
            self.enter(below, is_inside_skill || file.is_some());
        }
        if file.is_some_and(|file| {
            Location {
                is_file_symlink: file.is_symlink,
                ..location
            }
            .is_found_by(self.facts)
        }) {
            self.reached.push(here);
        }
    }
}
