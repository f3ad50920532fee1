//! The catalog that skills are shipped from.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::{
    bundled,
    choice::{Choice, is_meant},
    contents::{Contents, Reader},
};
use crate::{
    catalog::{Catalog, SKILL_FILE, Scope, Skill},
    check::{Checker, Outcome},
    config::{CONFIG_FILE, Flags, Severity},
    source::{Files, GitIgnored, paths},
};

pub struct Source {
    pub catalog: Catalog,
    /// `None` for the bundled catalog.
    git_ignored: Option<GitIgnored>,
}

impl Source {
    /// The catalog that the working folder is in.
    pub fn here(choice: &Choice, flags: &Flags) -> Result<Self> {
        Self::around(
            Path::new("."),
            choice
                .names
                .iter()
                .map(|name| paths::absolute(Path::new(name)))
                .chain(choice.within.iter().cloned()),
            flags,
        )
    }

    /// The catalog that `folder` is in, with those skills in nested repositories that are `named`.
    pub(super) fn around(
        folder: &Path,
        named: impl Iterator<Item = PathBuf>,
        flags: &Flags,
    ) -> Result<Self> {
        let files = Files::default();
        Self::of(&files, Scope::of(&files, folder)?, named, flags)
    }

    /// The whole catalog of `scope`, as `files` shows it.
    pub(super) fn of(
        files: &Files,
        scope: Scope,
        named: impl Iterator<Item = PathBuf>,
        flags: &Flags,
    ) -> Result<Self> {
        let mut scope = scope.whole();
        let is_nested = |path: &PathBuf| {
            let top = paths::repository_top(path).filter(|_| files.kind(path).is_some());
            top.is_some_and(|top| top != scope.root && top.starts_with(&scope.root))
        };
        let nested: Vec<PathBuf> = named.filter(is_nested).collect();
        scope.named.extend(nested);
        let catalog = Catalog::load(files, scope, flags)?;
        if let Some(crash) = catalog.crashes.first() {
            bail!(
                "a bug in skillkit left `{}` unread: {}",
                paths::display(&crash.path),
                crash.message
            );
        }
        // A skill's prompt file is loaded by its name, whether or not the walk came to it.
        let prompts = catalog.skills.iter().filter_map(Skill::prompt);
        let prompts = prompts.map(|prompt| prompt.path().to_owned()).collect();
        Ok(Self {
            git_ignored: Some(GitIgnored::in_tree(
                files,
                catalog.root(),
                &catalog.inventory.tree,
                prompts,
            )),
            catalog,
        })
    }

    pub fn bundled() -> Result<Self> {
        let files = bundled::overlay();
        let catalog = Catalog::load(
            &files,
            Scope::of(&files, &bundled::root())?,
            &Flags::default(),
        )?;
        Ok(Self {
            catalog,
            git_ignored: None,
        })
    }

    /// The catalog's root. For a lone skill outside any repository, whose neighbours may be anything, its own folder.
    pub(super) fn top(&self) -> &Path {
        let (scope, root) = (&self.catalog.scope, self.catalog.root());
        match &scope.named[..] {
            [skill] if !scope.covers(root) && paths::parent(skill) == root => skill,
            _ => root,
        }
    }

    pub(super) fn is_bundled(&self) -> bool {
        self.git_ignored.is_none()
    }

    /// Whether Git ignores the file at `path`, or what that is a symlink to.
    pub(super) fn ignores(&self, path: &Path) -> bool {
        self.git_ignored
            .as_ref()
            .is_some_and(|git_ignored| git_ignored.has(path))
    }

    /// The skills that are written here and that Git does not ignore, sorted by name.
    pub(super) fn skills(&self) -> Vec<&Skill> {
        let is_ignored = |skill: &Skill| self.ignores(skill.definition.path());
        let mut skills: Vec<&Skill> = self
            .catalog
            .own_skills()
            .filter(|skill| !is_ignored(skill) && !self.catalog.is_deleted(skill))
            .collect();
        skills.sort_by_key(|skill| &skill.name);
        skills
    }

    /// The skills that `choice` asks for, sorted by name. It is an error if there are none.
    pub(super) fn choose(&self, choice: &Choice) -> Result<Vec<&Skill>> {
        let mut skills = self.skills();
        self.refuse_left_out(choice, &skills)?;
        if skills.is_empty() {
            bail!(
                "no skills of its own found in `{}`; `skillkit new <name>` starts one, and `skillkit install --bundled` installs skillkit's",
                paths::display(self.catalog.root())
            );
        }
        choice.check(
            &skills,
            if self.is_bundled() {
                "bundled skill"
            } else {
                "skill"
            },
        )?;
        skills.retain(|skill| choice.includes(skill));
        Ok(skills)
    }

    /// Names the cause where `choice` asks for a skill that is on disk, but is not among those that may be `shipped`.
    fn refuse_left_out(&self, choice: &Choice, shipped: &[&Skill]) -> Result<()> {
        let (files, root) = (&self.catalog.files, self.catalog.root());
        let mut folders = choice.within.clone();
        folders.retain(|folder| !shipped.iter().any(|skill| skill.folder.starts_with(folder)));
        for name in &choice.names {
            if !shipped.iter().any(|skill| is_meant(skill, name)) {
                folders.push(paths::absolute(Path::new(name)));
            }
        }
        folders.retain(|folder| folder.starts_with(root) && files.kind(folder).is_some());
        let definitions = folders.iter().map(|folder| folder.join(SKILL_FILE));
        let ignored = GitIgnored::among(files, root, definitions);
        for folder in &folders {
            let (shown, definition) = (paths::display(folder), folder.join(SKILL_FILE));
            ensure!(
                !ignored.has(&definition),
                "Git ignores `{shown}`, and what it ignores is never shipped; track it with `git add --force`, or take it out of `.gitignore`"
            );
            ensure!(
                !self.catalog.config.excludes(&definition),
                "`exclude` in `{CONFIG_FILE}` leaves out `{shown}`; take it out of that list to ship it"
            );
        }
        Ok(())
    }

    /// `path` as messages show it. The bundled catalog is on no disk.
    pub(super) fn display(&self, path: &Path) -> String {
        if self.is_bundled() {
            paths::relative(self.catalog.root(), path)
        } else {
            paths::display(path)
        }
    }

    /// The errors that `validate` finds in `skills`.
    pub(super) fn errors_in(&self, skills: &[&Skill]) -> Result<Outcome> {
        let chosen: FxHashSet<_> = skills.iter().map(|skill| &skill.id).collect();
        let mut outcome = Checker::shipping(&self.catalog)?.run();
        if let Some(crash) = outcome.crashes.first() {
            bail!(
                "a bug in skillkit left `{}` unchecked: {}",
                paths::display(&crash.path),
                crash.message
            );
        }
        // A finding about a missing anchor stays a warning, whatever its rule.
        outcome.diagnostics.retain(|found| {
            found.severity == Severity::Error
                && found
                    .skill
                    .as_ref()
                    .is_some_and(|skill| chosen.contains(skill))
        });
        Ok(Outcome {
            skills: skills.iter().map(|skill| skill.id.clone()).collect(),
            ..outcome
        })
    }

    /// The files of `skill`, whose symlinks must stay in `boundary`, without those in `output`.
    pub(super) fn contents(
        &self,
        skill: &Skill,
        boundary: &Path,
        output: &Path,
    ) -> Result<Contents> {
        match &self.git_ignored {
            Some(git_ignored) => {
                let (files, tree) = (&self.catalog.files, &self.catalog.inventory.tree);
                Reader {
                    files,
                    tree,
                    git_ignored,
                    boundary,
                    output,
                }
                .read(&skill.folder)
            }
            None => Ok(bundled::contents(&skill.folder)),
        }
    }
}
