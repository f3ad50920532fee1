//! Folders that hold a template for `new`, and no skill.

use std::path::PathBuf;

use super::{Catalog, Skill, Whereabouts};
use crate::syntax;

/// What a template has for the name of the skill.
pub const NAME_MARK: &str = "{{name}}";

impl Catalog {
    /// The folders whose SKILL.md has the mark for its `name`. Where a host would load one, it is a broken skill.
    pub(super) fn templates(&self) -> Vec<PathBuf> {
        let is_out_of_reach = |skill: &Skill| match skill.whereabouts {
            Whereabouts::Elsewhere | Whereabouts::Stray => true,
            Whereabouts::Plugin => self.plugin_of(skill).is_none(),
            Whereabouts::HostsFolder(_) | Whereabouts::Installed => false,
        };
        let marked = self.skills.iter().filter(|skill| has_mark_for_name(skill));
        let templates =
            marked.filter(|skill| is_out_of_reach(skill) && self.enclosing_skill(skill).is_none());
        templates.map(|skill| skill.folder.clone()).collect()
    }
}

fn has_mark_for_name(skill: &Skill) -> bool {
    let Some(page) = skill.definition.page() else {
        return false;
    };
    // Without quotes the mark is no string to YAML, so the line itself is read.
    let mut lines = syntax::lines(&page.file.text[..page.body_start]);
    let name = lines.find_map(|(_, line)| line.strip_prefix("name:"));
    name.is_some_and(|name| name.trim().trim_matches(['"', '\'']) == NAME_MARK)
}
