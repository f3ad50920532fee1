//! Asks the hosts' loaders about a skill of the catalog.

use std::path::Path;

use super::{Catalog, SKILL_FILE, Skill, Slot};
use crate::{
    hosts::{self, Host, LoadVerdict, Location, SkillFile},
    source::{ReadError, paths},
};

/// A SKILL.md that is past our own limit is still read for the hosts' sake, up to this size.
const MAX_OVERSIZED_BYTES: u64 = 32 << 20;

impl Catalog {
    /// What each of `hosts` does with `skill`: where it lies if that is in one of the host's folders, and otherwise
    /// where `install` would put it.
    pub fn verdicts(&self, skill: &Skill, hosts: &[Host]) -> Vec<(Host, LoadVerdict)> {
        let bytes = match &skill.definition {
            Slot::Unreadable(_, ReadError::TooLarge { bytes }) if *bytes > MAX_OVERSIZED_BYTES => {
                None
            }
            Slot::Unreadable(path, _) => self.files.read_bytes(path).ok(),
            _ => None,
        };
        let file = match (skill.definition.page(), &bytes) {
            (Some(page), _) => SkillFile::of(page),
            (None, Some(bytes)) => SkillFile::from_bytes(bytes),
            (None, None) => {
                return hosts
                    .iter()
                    .map(|&host| (host, LoadVerdict::without_file()))
                    .collect();
            }
        };
        let is_file_miscased = paths::name(skill.definition.path()) != SKILL_FILE;
        let nested_at = self.nested_at(skill);
        let verdict = |host: Host| {
            let location = match self.skills_folder_of(skill, host) {
                Some(home) => Location {
                    folder: skill.folder.strip_prefix(home).unwrap_or(&skill.folder),
                    is_file_miscased,
                    is_file_symlink: skill.is_symlinked,
                    is_inside_skill: self.has_skill_above(home, skill),
                },
                None => {
                    let alone = Location {
                        is_file_miscased,
                        ..Location::installed(&skill.name)
                    };
                    let unseen = nested_at.filter(|_| !host.facts().search.looks_inside_skills);
                    unseen.map_or(alone, |folder| Location {
                        folder,
                        is_inside_skill: true,
                        ..alone
                    })
                }
            };
            (host, hosts::verdict(host, &file, &location))
        };
        hosts.iter().copied().map(verdict).collect()
    }

    /// The skills folder of `host` that `skill` lies in.
    pub fn skills_folder_of<'a>(&self, skill: &'a Skill, host: Host) -> Option<&'a Path> {
        // Every host keeps its skills below a hidden folder, and most catalogs have none.
        memchr::memchr(b'.', skill.folder.as_os_str().as_encoded_bytes())?;
        let mut above = skill.folder.ancestors();
        let home = above.find(|above| {
            host.facts()
                .folders
                .iter()
                .any(|folder| above.ends_with(folder))
        })?;
        // Claude Code loads a plugin that it finds among its skills, and that plugin's skills with it.
        let is_in_plugin = |plugin: &Path| plugin.parent() == Some(home) && plugin != skill.folder;
        let comes_with_plugin = host == Host::Claude
            && self
                .plugin_of(skill)
                .is_some_and(|plugin| is_in_plugin(plugin.folder()));
        (!comes_with_plugin).then_some(home)
    }

    /// The folder of `skill` from that of the skill around it, inside which it is installed. A plugin that offers the
    /// inner one in its own right gets it to the host all the same.
    fn nested_at<'a>(&self, skill: &'a Skill) -> Option<&'a Path> {
        let (outer, parent) = (self.enclosing_skill(skill)?, paths::parent(&skill.folder));
        // A host takes a folder with a `skill.md` for an ordinary one.
        (paths::name(outer.definition.path()) == SKILL_FILE).then_some(())?;
        let is_offered = self.plugin_of(skill).is_some_and(|plugin| {
            plugin.has_skill_home(&skill.folder)
                || (parent != outer.folder && plugin.has_skill_home(parent))
        });
        skill
            .folder
            .strip_prefix(paths::parent(&outer.folder))
            .ok()
            .filter(|_| !is_offered)
    }

    fn has_skill_above(&self, home: &Path, skill: &Skill) -> bool {
        let mut above_it = skill
            .folder
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(home));
        above_it.any(|above| self.files.entry(&above.join(SKILL_FILE)).is_some())
    }
}
