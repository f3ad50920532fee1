//! What a run looked at. Only there does the lack of a finding mean that it was mended.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Outcome;
use crate::{
    catalog::Catalog,
    config::Profile,
    rules,
    source::{Files, ReadError, paths},
};

/// All its paths have their folder's symlinks resolved.
pub struct Coverage<'a> {
    files: &'a Files,
    catalogs: &'a [Catalog],
    /// The profile that each file was checked under; `None` when a fault kept some rules from it.
    checked: FxHashMap<PathBuf, Option<Profile>>,
    named: Vec<PathBuf>,
    has_crashed: bool,
}

impl<'a> Coverage<'a> {
    pub fn of(files: &'a Files, catalogs: &'a [Catalog], outcome: &Outcome) -> Self {
        let mut checked = FxHashMap::default();
        for catalog in catalogs {
            let profile = Some(catalog.config.profile());
            checked.extend(
                catalog
                    .pages
                    .iter()
                    .map(|slot| (paths::in_real_folder(slot.path()), profile)),
            );
            checked.extend(
                catalog
                    .loose_files()
                    .map(|file| (paths::in_real_folder(&file.path), profile)),
            );
            for skill in catalog.selected() {
                let profile = skill.metadata.as_ref().map(|_| skill.profile);
                checked.extend(
                    skill
                        .slots()
                        .map(|slot| (paths::in_real_folder(slot.path()), profile)),
                );
                checked.extend(
                    catalog
                        .bundled_files(skill)
                        .map(|file| (paths::in_real_folder(&file.path), profile)),
                );
            }
        }
        let named = catalogs
            .iter()
            .flat_map(|catalog| &catalog.scope.named)
            .map(|path| paths::real(path))
            .collect();
        Self {
            files,
            catalogs,
            checked,
            named,
            has_crashed: !outcome.crashes.is_empty(),
        }
    }

    /// Whether the run would have reported a finding of `rule` in the file at `path`.
    pub fn includes(&self, path: &Path, rule: &str) -> bool {
        let rule = rules::RULES.iter().find(|known| known.answers_to(rule));
        let is_left_out = |catalog: &Catalog| catalog.files.is_left_out(path);
        match self.checked.get(path) {
            _ if self.has_crashed || self.catalogs.iter().any(is_left_out) => false,
            Some(Some(profile)) => rule.is_none_or(|rule| rule.applies_under(*profile)),
            // Without readable frontmatter, most rules have nothing to go by.
            Some(None) => false,
            None => self.named.iter().any(|named| path.starts_with(named)) && self.is_gone(path),
        }
    }

    fn is_gone(&self, path: &Path) -> bool {
        match self.files.list(paths::parent(path)) {
            Ok(_) => self.files.entry(path).is_none(),
            Err(error) => error == ReadError::Missing,
        }
    }
}
