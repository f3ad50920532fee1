//! Which of a catalog's skills go.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;

use crate::{
    catalog::Skill,
    source::paths,
    text::{nearest, phrasing::code_series},
};

/// The named skills, and those that pass every filter. With nothing set, all skills.
#[derive(Clone, Default)]
pub struct Choice {
    pub names: Vec<String>,
    pub categories: Vec<String>,
    pub tiers: Vec<String>,
    /// Folders of skills.
    pub within: Vec<PathBuf>,
}

impl Choice {
    pub fn is_everything(&self) -> bool {
        self.names.is_empty() && !self.has_filter()
    }

    fn has_filter(&self) -> bool {
        !(self.categories.is_empty() && self.tiers.is_empty() && self.within.is_empty())
    }

    pub(super) fn names(&self, skill: &Skill) -> bool {
        self.names.iter().any(|name| is_meant(skill, name))
    }

    pub(super) fn includes(&self, skill: &Skill) -> bool {
        self.is_everything() || self.names(skill) || (self.has_filter() && self.passes(skill))
    }

    fn passes(&self, skill: &Skill) -> bool {
        let allows = |wanted: &[String], value: Option<Cow<'_, str>>| {
            wanted.is_empty()
                || value
                    .is_some_and(|value| wanted.iter().any(|one| one.eq_ignore_ascii_case(&value)))
        };
        let is_within = |folder: &PathBuf| skill.folder.starts_with(folder);
        (self.within.is_empty() || self.within.iter().any(is_within))
            && allows(&self.categories, category_of(skill))
            && allows(&self.tiers, tier_of(skill))
    }

    /// Refuses a name, category or tier that none of `all` has. `noun` is what they are called: "bundled skill".
    pub(super) fn check(&self, all: &[&Skill], noun: &str) -> Result<()> {
        if let Some(unknown) = self
            .names
            .iter()
            .find(|name| !all.iter().any(|skill| is_meant(skill, name)))
        {
            return Err(no_such(
                noun,
                unknown,
                all.iter().map(|skill| &skill.name),
                "give a skill's name, or none for all. A skill that Git ignores or that `exclude` matches does not count",
            ));
        }
        for (key, wanted, read) in [
            ("category", &self.categories, CATEGORY),
            ("tier", &self.tiers, TIER),
        ] {
            let known: BTreeSet<Cow<'_, str>> =
                all.iter().filter_map(|skill| read(skill)).collect();
            if let Some(unknown) = wanted
                .iter()
                .find(|one| !known.iter().any(|value| one.eq_ignore_ascii_case(value)))
            {
                let help = match nearest(unknown, &known) {
                    _ if known.is_empty() => format!("none has a `{key}`, so choose them by name"),
                    Some(meant) if key == "category" => format!("did you mean `{meant}`?"),
                    _ => format!("use {}", code_series(&known, "or")),
                };
                bail!("no {noun} has the {key} `{unknown}`; {help}");
            }
        }
        for folder in &self.within {
            if !all
                .iter()
                .any(|skill| skill.folder.starts_with(folder) && self.passes(skill))
            {
                bail!(
                    "`{}` holds no such {noun}; a skill is a folder with a SKILL.md",
                    paths::display(folder)
                );
            }
        }
        if self.has_filter() && !all.iter().any(|skill| self.passes(skill)) {
            let (categories, tiers) = (
                code_series(&self.categories, "or"),
                code_series(&self.tiers, "or"),
            );
            bail!(
                "no {noun} has both the category {categories} and the tier {tiers}; give only one of the two"
            );
        }
        Ok(())
    }
}

pub type Facet = fn(&Skill) -> Option<Cow<'_, str>>;
pub const CATEGORY: Facet = category_of;
pub const TIER: Facet = tier_of;

/// The skill's `category`, or else its folder's in `skills/<category>/<name>`.
fn category_of(skill: &Skill) -> Option<Cow<'_, str>> {
    let stated = skill
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.category.text());
    let above = paths::parent(&skill.folder);
    stated.map(Cow::Borrowed).or_else(|| {
        paths::parent(above)
            .ends_with("skills")
            .then(|| paths::name(above))
    })
}

fn tier_of(skill: &Skill) -> Option<Cow<'_, str>> {
    skill.metadata.as_ref()?.tier.text().map(Cow::Borrowed)
}

/// A shell completes a name to a folder, with its `/`.
pub(super) fn is_meant(skill: &Skill, name: &str) -> bool {
    skill.name == name || skill.folder == paths::absolute(Path::new(name))
}

pub fn no_such<'a>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'a String>,
    help: &str,
) -> anyhow::Error {
    match nearest(name, known) {
        Some(meant) => anyhow!("there is no {noun} called `{name}`; did you mean `{meant}`?"),
        None => anyhow!("there is no {noun} called `{name}`; {help}"),
    }
}

/// Refuses two skills that would be written to one place, also where letter case is ignored.
pub fn require_distinct<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Result<()> {
    let mut seen: FxHashMap<String, &Path> = FxHashMap::default();
    for skill in skills {
        if let Some(other) = seen.insert(skill.name.to_lowercase(), &skill.folder) {
            bail!(
                "`{}` and `{}` have the same name; rename one, or give the path of the one you want",
                paths::display(other),
                paths::display(&skill.folder)
            );
        }
    }
    Ok(())
}
