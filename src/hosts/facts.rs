//! The questions that each host's file answers.

use super::{
    ListingFacts, PartFacts, PluginFacts, SkillFile, SubstitutionFacts, loader::LoadResult,
};
use crate::{schema::Key, text::lists};

pub struct HostFacts {
    pub title: &'static str,
    /// The version that its loader's model was compared with. `None` for a host that cannot be asked.
    pub tested_version: Option<&'static str>,
    /// Where it looks for skills in a project, the usual place first.
    pub folders: &'static [&'static str],
    /// Files and folders that show that a project uses it.
    pub signs: &'static [&'static str],
    /// Keys that it reads beyond the specification's.
    pub keys: &'static [Key],
    /// Whether it loads `.github/prompts/`.
    pub reads_prompt_files: bool,
    pub search: SearchFacts,
    /// Its loader: what it makes of a SKILL.md in a folder of this name.
    pub(super) load: fn(&SkillFile<'_>, &str) -> LoadResult,
    /// `None` for a host whose plugins have no manifest that skillkit knows.
    pub plugin: Option<PluginFacts>,
    /// Its agents, commands, instructions, hooks and MCP servers.
    pub parts: PartFacts,
    /// `None` for a host that gives its model a skill as it is written.
    pub substitution: Option<SubstitutionFacts>,
    pub listing: ListingFacts,
    /// Its own slash commands, separated by spaces.
    pub(super) built_in_commands: &'static str,
    /// The skills that come with it, separated by spaces.
    pub(super) built_in_skills: &'static str,
}

/// How a host searches one of its skills folders.
pub struct SearchFacts {
    /// How many folders down it looks: 1 for direct children, `None` for no limit.
    pub depth: Option<usize>,
    /// Whether it goes on below a folder that has a SKILL.md.
    pub looks_inside_skills: bool,
    /// Whether a SKILL.md in the skills folder itself counts.
    pub reads_own_file: bool,
    pub enters_hidden_folders: bool,
    pub follows_file_symlink: bool,
    /// Folders that it passes over, in any letter case.
    pub skipped_folders: &'static [&'static str],
}

impl SearchFacts {
    pub(super) const DIRECT_CHILDREN: Self = Self {
        depth: Some(1),
        looks_inside_skills: false,
        reads_own_file: false,
        enters_hidden_folders: true,
        follows_file_symlink: true,
        skipped_folders: &[],
    };
    pub(super) const EVERYWHERE: Self = Self {
        depth: None,
        looks_inside_skills: true,
        reads_own_file: true,
        ..Self::DIRECT_CHILDREN
    };

    pub fn skips(&self, folder: &str) -> bool {
        self.skipped_folders
            .iter()
            .any(|skipped| skipped.eq_ignore_ascii_case(folder))
    }
}

impl HostFacts {
    pub fn reads(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known.name == key)
    }

    pub fn has_command(&self, name: &str) -> bool {
        lists(self.built_in_commands, name)
    }

    /// Whether it has a command or a skill of its own by this name.
    pub fn provides(&self, name: &str) -> bool {
        self.has_command(name) || lists(self.built_in_skills, name)
    }
}
