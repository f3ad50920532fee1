//! The catalog that skills are shipped from, and which of them go.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    bundled,
    contents::{Contents, Reader},
};
use crate::{
    catalog::{Catalog, Scope, Skill},
    check::{Checker, Outcome},
    config::{Flags, Severity},
    source::{Files, Tree, paths},
    text::nearest,
};

pub struct Source {
    pub(super) files: Files,
    pub catalog: Catalog,
    /// `None` for the bundled catalog.
    tree: Option<Tree>,
}

impl Source {
    /// The catalog that the working folder is in.
    pub fn here(flags: &Flags) -> Result<Self> {
        let files = Files::default();
        let catalog = Catalog::load(&files, Scope::of(&files, Path::new("."))?.whole(), flags)?;
        if let Some(crash) = catalog.crashes.first() {
            bail!("a bug in skillkit left `{}` unread: {}", paths::display(&crash.path), crash.message);
        }
        Ok(Self { tree: Some(catalog.walk(&files)), files, catalog })
    }

    pub fn bundled() -> Result<Self> {
        let files = bundled::overlay();
        let catalog = Catalog::load(&files, Scope::of(&files, &bundled::root())?, &Flags::default())?;
        Ok(Self { files, catalog, tree: None })
    }

    pub(super) fn is_bundled(&self) -> bool {
        self.tree.is_none()
    }

    /// The skills of these names, or all for none, sorted by name.
    pub(super) fn choose(&self, names: &[String]) -> Result<Vec<&Skill>> {
        let all: Vec<&Skill> = self.catalog.own_skills().collect();
        if all.is_empty() {
            bail!(
                "no skills of its own found in `{}`; `skillkit new <name>` starts one, and `skillkit install --bundled` installs skillkit's",
                paths::display(self.catalog.root())
            );
        }
        // A shell completes a name to a folder, with its `/`.
        let is_meant =
            |skill: &Skill, name: &str| skill.name == name || skill.folder == paths::absolute(Path::new(name));
        if let Some(unknown) = names.iter().find(|name| !all.iter().any(|skill| is_meant(skill, name))) {
            let whose = if self.is_bundled() { "bundled skill" } else { "skill" };
            match nearest(unknown, all.iter().map(|skill| &skill.name)) {
                Some(meant) => bail!("there is no {whose} called `{unknown}`; did you mean `{meant}`?"),
                None => bail!("there is no {whose} called `{unknown}`; give a skill's name, or none for all"),
            }
        }
        let mut chosen = all;
        chosen.retain(|skill| names.is_empty() || names.iter().any(|name| is_meant(skill, name)));
        chosen.sort_by_key(|skill| &skill.name);
        Ok(chosen)
    }

    /// The errors that `validate` finds in `skills`.
    pub(super) fn errors_in(&self, skills: &[&Skill]) -> Result<Outcome> {
        let chosen: FxHashSet<_> = skills.iter().map(|skill| &skill.id).collect();
        let mut outcome = Checker::new(&self.catalog, Severity::Error)?.run();
        if let Some(crash) = outcome.crashes.first() {
            bail!("a bug in skillkit left `{}` unchecked: {}", paths::display(&crash.path), crash.message);
        }
        // A finding about a missing anchor stays a warning, whatever its rule.
        outcome.diagnostics.retain(|found| {
            found.severity == Severity::Error && found.skill.as_ref().is_some_and(|skill| chosen.contains(skill))
        });
        Ok(Outcome { skills: skills.iter().map(|skill| skill.id.clone()).collect(), ..outcome })
    }

    /// The files of `skill`, whose symlinks must stay in `boundary`, without those in `output`.
    pub(super) fn contents(&self, skill: &Skill, boundary: &Path, output: &Path) -> Result<Contents> {
        skill.parsed().with_context(|| {
            format!(
                "the frontmatter of `{}` cannot be read; `skillkit validate` says why",
                paths::display(skill.definition.path())
            )
        })?;
        match &self.tree {
            Some(tree) => Reader { files: &self.files, tree, boundary, output }.read(&skill.folder),
            None => Ok(bundled::contents(&skill.folder)),
        }
    }
}

/// Refuses two skills that would be written to one place, also where letter case is ignored.
pub fn require_distinct(skills: &[&Skill]) -> Result<()> {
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
