//! The hand-made copies of a project's skills that Git ignores. No walk reaches them, and a host loads them all the same.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Catalog, SKILL_FILE, Skill,
    discover::Found,
    installed::{RECORD_FILE, Record},
};
use crate::{hosts::Host, source::paths};

impl Catalog {
    /// Each such copy of a selected skill, of which only SKILL.md is read, and that skill.
    pub fn ignored_copies(&self) -> Vec<(Skill, &Skill)> {
        let mut namesakes: FxHashMap<(&Path, &str), Vec<&Skill>> = FxHashMap::default();
        for skill in self.own_skills().filter(|skill| !skill.is_repeat) {
            let key = (self.project_with_copies_of(skill), skill.name.as_str());
            namesakes.entry(key).or_default().push(skill);
        }
        let projects = FxHashSet::from_iter(namesakes.keys().map(|&(project, _)| project));
        let mut copies = Vec::new();
        for project in projects {
            for folder in self.unwalked_in_hosts_folders(project) {
                let name = paths::name(&folder);
                // Where two skills have the name, nothing says which of them was copied.
                if let Some(&[original]) = namesakes.get(&(project, &*name)).map(Vec::as_slice)
                    && original.is_selected
                    && let Some(copy) = self.load_ignored(&folder, original)
                {
                    copies.push((copy, original));
                }
            }
        }
        copies
    }

    /// What is in the hosts' folders of `project`, apart from the catalog's skills, symlinks and what `install` wrote.
    fn unwalked_in_hosts_folders(&self, project: &Path) -> Vec<PathBuf> {
        let (mut found, mut real_homes) = (Vec::new(), FxHashSet::default());
        for home in BTreeSet::from_iter(Host::skills_folders()) {
            let home = paths::resolve(project, Path::new(home));
            let Ok(listing) = self.files.list(&home) else {
                continue;
            };
            let is_alias = self
                .inventory
                .tree
                .folder(&home)
                .is_some_and(|walked| walked.path != home);
            if is_alias || !real_homes.insert(paths::real(&home)) {
                continue;
            }
            let record = Record::read(&self.files, &home.join(RECORD_FILE)).unwrap_or_default();
            let folders = listing.entries().iter().filter(|entry| !entry.is_symlink);
            found.extend(
                folders
                    .map(|entry| home.join(&entry.name))
                    .filter(|folder| {
                        self.skill_in(folder).is_none()
                            && !record.skills.contains_key(&*paths::name(folder))
                    }),
            );
        }
        found
    }

    fn load_ignored(&self, folder: &Path, original: &Skill) -> Option<Skill> {
        let found = Found::new(folder, SKILL_FILE);
        let is_wanted = self.would_be_ignored(&found.file, original.definition.path())
            && !self.config.excludes(&found.file)
            && self.foreign_installer(folder).is_none();
        is_wanted
            .then(|| Skill::load(&self.files, &self.config, &found, false, None))
            .filter(Skill::is_own)
    }
}
