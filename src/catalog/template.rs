//! Folders that hold a template, and no skill.

use std::path::{Path, PathBuf};

use super::{Catalog, Skill, Whereabouts};
use crate::{source::paths, syntax, text::lists};

/// What a template has for the name of the skill.
pub const NAME_MARK: &str = "{{name}}";

impl Catalog {
    /// The folders whose SKILL.md has a gap for its `name`, such as [`NAME_MARK`] or another tool's.
    /// Where a host would load one, it is a broken skill.
    pub(super) fn templates(&self) -> Vec<PathBuf> {
        let is_out_of_reach = |skill: &Skill| match skill.whereabouts {
            Whereabouts::Elsewhere | Whereabouts::Stray => true,
            // A folder of templates may have one of `plugin.json` beside that of SKILL.md.
            Whereabouts::Plugin => self.plugin_of(skill).is_none_or(|plugin| {
                plugin.folder() == skill.folder
                    && self.test_data_around(skill.definition.path()).is_some()
            }),
            Whereabouts::HostsFolder(_) | Whereabouts::Installed => false,
        };
        let marked = self
            .skills
            .iter()
            .filter(|skill| has_mark_for_name(skill, self.root()));
        let templates =
            marked.filter(|skill| is_out_of_reach(skill) && self.enclosing_skill(skill).is_none());
        templates.map(|skill| skill.folder.clone()).collect()
    }
}

fn has_mark_for_name(skill: &Skill, root: &Path) -> bool {
    let Some(page) = skill.definition.page() else {
        return false;
    };
    // Without quotes the mark is no string to YAML, so the line itself is read.
    let mut lines = syntax::lines(&page.file.text[..page.body_start]);
    let name = lines.find_map(|(_, line)| line.strip_prefix("name:"));
    name.is_some_and(|name| {
        let name = name.trim().trim_matches(['"', '\'']);
        // Elsewhere, another tool's gap is one that somebody forgot to fill.
        let is_gap = name.starts_with(['{', '<']) && name.ends_with(['}', '>']);
        name == NAME_MARK
            || (is_gap
                && paths::relative(root, &skill.folder)
                    .split('/')
                    .any(|folder| lists("template templates", folder)))
    })
}
