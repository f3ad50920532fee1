//! Where a catalog keeps its skills.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Catalog, Skill};
use crate::source::paths;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    /// The folder that holds the skills, or their category folders.
    pub home: PathBuf,
    pub by_category: bool,
}

/// The layouts that a user can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LayoutName {
    /// NAME/
    Flat,
    /// skills/NAME/
    Skills,
    /// skills/CATEGORY/NAME/
    Category,
}

impl Layout {
    pub fn named(name: LayoutName, root: &Path) -> Self {
        let home = if name == LayoutName::Flat {
            root.to_owned()
        } else {
            root.join("skills")
        };
        Self {
            home,
            by_category: name == LayoutName::Category,
        }
    }

    pub fn folder_for(&self, name: &str, category: &str) -> PathBuf {
        if self.by_category {
            self.home.join(category).join(name)
        } else {
            self.home.join(name)
        }
    }
}

impl Catalog {
    /// The layout that most skills are in; `skills/<name>/` when there are none.
    /// A tie goes to one that is by category if `prefers_categories`, and otherwise to one that is not.
    pub fn layout(&self, prefers_categories: bool) -> Layout {
        self.layout_among(self.own_skills(), self.root(), prefers_categories)
    }

    /// Like [`Self::layout`], for some `skills` whose home is in `top`.
    pub fn layout_among<'a>(
        &self,
        skills: impl Iterator<Item = &'a Skill>,
        top: &Path,
        prefers_categories: bool,
    ) -> Layout {
        let mut counts: BTreeMap<Layout, usize> = BTreeMap::new();
        let placed = skills.filter(|skill| !self.inventory.is_in_package(&skill.folder));
        for skill in
            placed.filter(|skill| skill.folder != top && self.enclosing_skill(skill).is_none())
        {
            *counts.entry(self.layout_of(skill)).or_default() += 1;
        }
        let commonest = counts.into_iter().min_by_key(|(layout, count)| {
            (Reverse(*count), layout.by_category != prefers_categories)
        });
        commonest.map_or_else(
            || Layout::named(LayoutName::Skills, top),
            |(layout, _)| layout,
        )
    }

    pub fn layout_of(&self, skill: &Skill) -> Layout {
        match self.category_folder(skill) {
            Some(folder) => Layout {
                home: paths::parent(folder).to_owned(),
                by_category: true,
            },
            None => Layout {
                home: paths::parent(&skill.folder).to_owned(),
                by_category: false,
            },
        }
    }

    /// The skill's parent folder, if that is `skills/<category>` or `<category>` in the root.
    pub fn category_folder<'a>(&self, skill: &'a Skill) -> Option<&'a Path> {
        let folder = paths::parent(&skill.folder);
        let home = paths::parent(folder);
        let is_placed = home.ends_with("skills") || home == self.root();
        (is_placed
            && self
                .config
                .settings
                .categories
                .iter()
                .any(|category| folder.ends_with(category)))
        .then_some(folder)
    }

    /// The skill that this one is nested in. A skill at the root encloses nothing.
    pub fn enclosing_skill(&self, skill: &Skill) -> Option<&Skill> {
        let root_length = self.root().as_os_str().len();
        skill
            .folder
            .ancestors()
            .skip(1)
            .take_while(|above| above.as_os_str().len() > root_length)
            .find_map(|above| self.skill_in(above))
    }
}
