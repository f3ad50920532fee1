//! Each skill's address in the page: its name, or its folder where two skills share the name.

use rustc_hash::FxHashMap;

use super::markup::{Html, address_part, html};
use crate::{audit::Audit, catalog::Skill, source::paths};

pub struct Links<'a> {
    audit: &'a Audit<'a>,
    rows_named: FxHashMap<&'a str, usize>,
}

impl<'a> Links<'a> {
    pub fn of(audit: &'a Audit<'a>) -> Self {
        let mut rows_named = FxHashMap::default();
        for row in &audit.rows {
            *rows_named.entry(row.skill.name.as_str()).or_default() += 1;
        }
        Self { audit, rows_named }
    }

    /// The id of the skill's row. It is also the whole address, so that links work without the script.
    pub fn id(&self, skill: &Skill) -> String {
        let folder = self.folder_if_namesake(skill);
        format!(
            "skill={}",
            address_part(folder.as_ref().unwrap_or(&skill.name))
        )
    }

    /// The skill's name, leading to its row if it has one.
    pub fn to(&self, skill: &Skill) -> Html {
        let rows = &self.audit.rows;
        if rows
            .binary_search_by(|row| row.skill.id.cmp(&skill.id))
            .is_err()
        {
            return html!("{name}", name = skill.name);
        }
        html!(
            "<a href=\"#{id}\">{name}</a>{qualifier}",
            id = self.id(skill),
            name = skill.name,
            qualifier = self.qualifier(skill),
        )
    }

    /// What tells the skill from its namesakes, to follow its name.
    pub fn qualifier(&self, skill: &Skill) -> Option<Html> {
        let folder = self.folder_if_namesake(skill)?;
        Some(html!(" <small>{folder}</small>", folder))
    }

    fn folder_if_namesake(&self, skill: &Skill) -> Option<String> {
        let has_namesake = *self.rows_named.get(skill.name.as_str())? > 1;
        has_namesake.then(|| paths::relative(self.audit.catalog.root(), &skill.folder))
    }
}
