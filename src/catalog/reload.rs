//! Brings a loaded catalog up to date with one file's new text, at the cost of one skill.

use std::path::Path;

use super::{
    Catalog, Lookups, Page, SKILL_FILE, Skill, Slot,
    discover::{self, Found},
    prompt_path,
};
use crate::{
    hosts::{MANIFEST_FILE, MARKETPLACE_FILE},
    source::{Files, sparse},
};

impl Catalog {
    /// Reads again the skills and pages that hold the file at `path`, or link to it.
    ///
    /// False means that the new text may change which skills or plugins there are, or whose a prompt file is.
    /// Only a new load can tell.
    #[must_use]
    pub fn reload(&mut self, files: &Files, path: &Path) -> bool {
        if path.ends_with(MANIFEST_FILE) || path.ends_with(MARKETPLACE_FILE) {
            return false;
        }
        let files = &sparse::with_left_out_of(files, &self.files);
        self.files = files.clone();
        let is_affected = |slot: &Slot| {
            slot.path().as_os_str() == path.as_os_str() || slot.links().any(|target| target == path)
        };
        for slot in self.pages.iter_mut().filter(|slot| is_affected(slot)) {
            let skill_behind =
                |page: &Page| discover::behind_prompt(page).map(|found| found.folder);
            let before = slot.page().and_then(skill_behind);
            *slot = Slot::load(files, slot.path());
            if slot.page().and_then(skill_behind) != before {
                return false;
            }
        }
        let affected = |&index: &usize| {
            let skill = &self.skills[index];
            skill.is_selected && skill.slots().into_iter().any(is_affected)
        };
        let affected: Vec<usize> = (0..self.skills.len()).filter(affected).collect();
        affected
            .into_iter()
            .all(|index| self.reload_skill(files, index))
    }

    /// `skill` with the text that its three files have in `files`.
    pub fn reread(&self, files: &Files, skill: &Skill) -> Skill {
        let mut new = self.load_again(files, skill);
        // Its prompt file may go by its `name`.
        if new.prompt.path() != skill.prompt.path() {
            new.prompt = Slot::load(files, skill.prompt.path());
        }
        new
    }

    fn load_again(&self, files: &Files, old: &Skill) -> Skill {
        let found = Found {
            folder: old.folder.clone(),
            file: old.definition.path().to_owned(),
            installed_for: old.installed_for.clone(),
            provenance: old.provenance.clone(),
            is_repeat: old.is_repeat,
        };
        let mut new = Skill::load(files, &self.config, &found, true, None);
        (new.profile, new.hosts) = (old.profile, old.hosts.clone());
        (new.whereabouts, new.original) = (old.whereabouts.clone(), old.original.clone());
        new
    }

    fn reload_skill(&mut self, files: &Files, index: usize) -> bool {
        let old = &self.skills[index];
        // Without a SKILL.md, it is what the other files say that makes the folder a skill.
        if matches!(old.definition, Slot::Missing(_))
            || !old.definition.path().ends_with(SKILL_FILE)
        {
            return false;
        }
        let new = self.load_again(files, old);
        if self.may_change_convention(old, &new) {
            return false;
        }
        let has_prompt_by_name = |skill: &Skill| {
            let name = skill
                .metadata
                .as_ref()
                .and_then(|metadata| metadata.name.text());
            name.is_some_and(|name| files.kind(&prompt_path(self.root(), name)).is_some())
        };
        if matches!(new.prompt, Slot::Missing(_))
            && (has_prompt_by_name(old) || has_prompt_by_name(&new))
        {
            return false;
        }
        self.lookups = std::mem::take(&mut self.lookups).after_edit(index, old, &new);
        self.skills[index] = new;
        true
    }
}

impl Lookups {
    /// What still holds once `new` stands at `index` in the place of `old`. The rest is built again when asked for.
    fn after_edit(self, index: usize, old: &Skill, new: &Skill) -> Self {
        fn identity(skill: &Skill) -> Option<[Option<&str>; 2]> {
            skill
                .metadata
                .as_ref()
                .map(|metadata| [metadata.name.text(), metadata.shortcut.text()])
        }
        let mut kept = Self {
            search: self.search,
            of_tree: self.of_tree,
            ..Self::default()
        };
        if let Some(search) = kept.search.get_mut() {
            search.replace(index, new.terms().clone());
        }
        if identity(old) == identity(new) {
            (kept.by_name, kept.by_shortcut) = (self.by_name, self.by_shortcut);
            (kept.by_qualified_name, kept.callable) = (self.by_qualified_name, self.callable);
            kept.stock_folders = self.stock_folders;
        }
        kept
    }
}
