//! One catalog that has open files, kept loaded, and what was last found in it.

use std::path::{Path, PathBuf};

use anyhow::Error;

use crate::{
    catalog::{Catalog, Scope, Skill, Slot},
    check::{self, Baseline, Checker, Outcome},
    config::{Config, Flags},
    ship::StaleCopies,
    source::Files,
};

pub struct Root {
    pub path: PathBuf,
    /// The open files' skills are the selected ones. `None` until the settings have been sound once.
    pub catalog: Option<Catalog>,
    pub settings_error: Option<Error>,
    baseline: Option<Baseline>,
    /// Installed copies are compared on disk, so only a new load can change this.
    stale_copies: Option<StaleCopies>,
    pub outcome: Outcome,
}

impl Root {
    /// While `skillkit.toml` is broken, as it is half-way through an edit, the settings of `before` stay in force.
    pub fn load(files: &Files, scope: Scope, flags: &Flags, before: Option<Self>) -> Self {
        let config = Config::load(files, &scope.root, flags)
            .and_then(|config| check::ensure_rules_exist(&config).map(|()| config));
        let (config, mut settings_error) = match config {
            Ok(config) => (Some(config), None),
            Err(error) => (
                before
                    .and_then(|root| root.catalog)
                    .map(|catalog| catalog.config),
                Some(error),
            ),
        };
        let path = scope.root.clone();
        let catalog = config.map(|config| Catalog::load_with(files, scope, config));
        let baseline = catalog
            .as_ref()
            .and_then(|catalog| catalog.config.baseline())
            .and_then(|path| {
                Baseline::read(files, &path)
                    .map_err(|error| _ = settings_error.get_or_insert(error))
                    .ok()
            });
        let mut root = Self {
            path,
            stale_copies: catalog.as_ref().map(StaleCopies::of),
            catalog,
            settings_error,
            baseline,
            outcome: Outcome::default(),
        };
        root.check();
        root
    }

    /// Takes in the new text of the files at `edited`. False if that needs a new load.
    #[must_use]
    pub fn update(&mut self, files: &Files, edited: &[PathBuf]) -> bool {
        let Some(catalog) = &mut self.catalog else {
            return true;
        };
        let is_current = edited.iter().all(|path| catalog.reload(files, path));
        if is_current {
            self.check();
        }
        is_current
    }

    /// The places of the files that are checked.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.catalog.iter().flat_map(|catalog| {
            catalog
                .selected()
                .flat_map(Skill::slots)
                .chain(&catalog.pages)
        })
    }

    /// Whether a file or folder at `path` is in a skill or a plugin, holds a skill, or is linked to.
    pub fn uses(&self, path: &Path) -> bool {
        self.catalog.as_ref().is_some_and(|catalog| {
            let mut used = self
                .slots()
                .flat_map(|slot| slot.links().chain([slot.path()]));
            used.any(|used| used.starts_with(path))
                || catalog
                    .config
                    .baseline()
                    .is_some_and(|baseline| baseline == path)
                || catalog
                    .selected()
                    .any(|skill| path.starts_with(&skill.folder))
                || catalog.config.checks.cover(path)
                || catalog.plugin_around(path).is_some()
                || catalog
                    .skills
                    .iter()
                    .any(|skill| skill.folder.starts_with(path))
        })
    }

    /// Checks all the open skills, not only an edited one: its name and description bear on the others.
    fn check(&mut self) {
        // A prompts folder alone does not make a project ours to judge unasked.
        let catalog = self.catalog.as_ref().filter(|catalog| {
            !catalog.skills.is_empty()
                || !catalog.config.checks.all.is_empty()
                || catalog.loose_files().next().is_some()
        });
        let checker = catalog.and_then(|catalog| Checker::validating(catalog).ok());
        let outcome = checker
            .zip(self.stale_copies.as_ref())
            .map(|(checker, copies)| {
                let mut of_copies = copies.check(&checker);
                // Refreshing a copy is more than an edit of text, so the editor cannot offer it.
                for diagnostic in &mut of_copies.diagnostics {
                    diagnostic.finding.fix = None;
                }
                Outcome::merge([checker.run(), of_copies])
            });
        self.outcome = outcome.unwrap_or_default();
        if let Some((baseline, catalog)) = self.baseline.as_ref().zip(catalog) {
            baseline.apply(
                &catalog.files,
                std::slice::from_ref(catalog),
                &mut self.outcome,
            );
        }
    }
}
