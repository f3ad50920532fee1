//! Each skill's address in the page: its name, or its folder where two skills share the name.

use rustc_hash::FxHashMap;

use super::escape::{address_part, text};
use crate::{audit::Audit, catalog::Skill, source::paths};

pub struct Links<'a> {
    audit: &'a Audit<'a>,
    rows_named: FxHashMap<&'a str, usize>,
}

impl<'a> Links<'a> {
    pub fn of(audit: &'a Audit<'a>) -> Self {
        let mut rows_named = FxHashMap::default();
        audit
            .rows
            .iter()
            .for_each(|row| *rows_named.entry(row.skill.name.as_str()).or_default() += 1);
        Self { audit, rows_named }
    }

    /// The id of the skill's row. It is also the whole address, so that links work without the script.
    pub fn id(&self, skill: &Skill) -> String {
        format!(
            "skill={}",
            address_part(
                self.folder_if_namesake(skill)
                    .as_ref()
                    .unwrap_or(&skill.name)
            )
        )
    }

    /// The skill's name, leading to its row if it has one.
    pub fn to(&self, skill: &Skill) -> String {
        let name = text(&skill.name);
        match self
            .audit
            .rows
            .binary_search_by(|row| row.skill.id.cmp(&skill.id))
        {
            Ok(_) => format!(
                "<a href=\"#{}\">{name}</a>{}",
                self.id(skill),
                self.qualifier(skill)
            ),
            Err(_) => name,
        }
    }

    /// What tells the skill from its namesakes, to follow its name.
    pub fn qualifier(&self, skill: &Skill) -> String {
        self.folder_if_namesake(skill)
            .map(|folder| format!(" <small>{}</small>", text(&folder)))
            .unwrap_or_default()
    }

    fn folder_if_namesake(&self, skill: &Skill) -> Option<String> {
        let within = skill
            .folder
            .strip_prefix(self.audit.catalog.root())
            .unwrap_or(&skill.folder);
        (*self.rows_named.get(skill.name.as_str())? > 1).then(|| paths::display(within))
    }
}
