//! One skill that a project keeps in several hosts' folders.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{
    Catalog, Page, Skill,
    place::{hosts_folder_around, project_of},
};
use crate::text::words;

impl Catalog {
    /// Marks each further copy of a skill as a repeat of the first. A skill outside the hosts' folders comes first.
    pub(super) fn join_copies(&mut self) {
        for group in self.groups_of_copies() {
            let (&first, others) = group.split_first().expect("a group is never empty");
            let (original, profile) = (self.skills[first].id.clone(), self.skills[first].profile);
            for &index in others {
                let copy = &mut self.skills[index];
                (copy.is_repeat, copy.original) = (true, Some(original.clone()));
                if !copy.is_copy() {
                    copy.profile = profile;
                }
            }
            self.share_hosts(first, others);
        }
    }

    /// Whether `a` and `b` are copies of one skill: they lie as copies do, and have the same folder name or else the
    /// same words but for their names.
    pub fn are_twins(&self, a: &Skill, b: &Skill) -> bool {
        let home_of = |skill: &Skill| hosts_folder_around(&skill.folder).map(Path::to_owned);
        let project = |skill| self.project_with_copies_of(skill);
        if home_of(a) == home_of(b) || project(a) != project(b) {
            return false;
        }
        // `move` has written the new name into the copy that went first.
        let names: Vec<&str> = words(&a.name).chain(words(&b.name)).collect();
        let is_no_name = |word: &&str| !names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let read_alike = |(a, b): (&Page, &Page)| {
            words(&a.file.text)
                .filter(is_no_name)
                .eq(words(&b.file.text).filter(is_no_name))
        };
        a.name == b.name
            || a.definition
                .page()
                .zip(b.definition.page())
                .is_some_and(read_alike)
    }

    /// Has the first copy answer for the hosts of the equal ones, whose findings are folded into its own.
    fn share_hosts(&mut self, first: usize, others: &[usize]) {
        let text = |index: usize| Some(&self.skills[index].definition.page()?.file.text);
        let mut hosts = self.skills[first].hosts.clone();
        for &index in others.iter().filter(|&&index| text(index) == text(first)) {
            let new = self.skills[index]
                .hosts
                .iter()
                .filter(|host| !hosts.contains(host));
            hosts.extend(Vec::from_iter(new));
        }
        if self.config.settings.hosts.is_none() {
            hosts.sort();
        }
        self.skills[first].hosts = hosts;
    }

    /// The positions of the skills that have one folder name in one project, at most one from each host's folder.
    fn groups_of_copies(&self) -> Vec<Vec<usize>> {
        let mut groups: FxHashMap<(&Path, &str), Vec<usize>> = FxHashMap::default();
        let home_of = |index: usize| hosts_folder_around(&self.skills[index].folder);
        for (index, skill) in self.skills.iter().enumerate() {
            let Some(home) = home_of(index).filter(|_| self.enclosing_skill(skill).is_none())
            else {
                continue;
            };
            let group = groups.entry((project_of(home), &skill.name)).or_default();
            // A second one in the same folder is a duplicate, of which a host drops one.
            if group.iter().all(|&other| home_of(other) != Some(home)) {
                group.push(index);
            }
        }
        if groups.is_empty() {
            return Vec::new();
        }
        for (index, skill) in self
            .skills
            .iter()
            .enumerate()
            .filter(|&(index, _)| home_of(index).is_none())
        {
            if let Some(group) = groups.get_mut(&(self.project_around(skill), skill.name.as_str()))
                && home_of(group[0]).is_some()
            {
                group.insert(0, index);
            }
        }
        let mut groups: Vec<Vec<usize>> = groups
            .into_values()
            .filter(|group| group.len() > 1)
            .collect();
        for group in &mut groups {
            // The first answers for the hosts of all, so it should be the one with the file that the others link to.
            group.sort_by_key(|&index| {
                let skill = &self.skills[index];
                (
                    skill.is_copy(),
                    skill.is_symlinked && home_of(index).is_some(),
                )
            });
        }
        groups
    }

    /// The project in whose hosts' folders a skill of the same name is a copy of `skill`.
    pub(super) fn project_with_copies_of<'a>(&'a self, skill: &'a Skill) -> &'a Path {
        hosts_folder_around(&skill.folder).map_or_else(|| self.project_around(skill), project_of)
    }

    fn project_around<'a>(&'a self, skill: &'a Skill) -> &'a Path {
        self.plugin_of(skill)
            .map_or(self.root(), |plugin| plugin.folder())
    }
}
