//! The project that skills are installed into: where each file of the catalog will be found there.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::{
    catalog::{LinkStatus, SKILL_FILE, Skill, Slot, prompt_path, prompts_folder},
    change::apply_edits,
    ship::{
        links::{self, LostLink},
        source::Source,
    },
    source::{Files, paths},
};

pub struct Site<'a> {
    source: &'a Source,
    disk: Files,
    project: &'a Path,
    /// The host's folder of skills.
    pub home: PathBuf,
    /// Skills' folders and prompt files, and where their copies are after this run.
    copies: FxHashMap<&'a Path, PathBuf>,
}

impl<'a> Site<'a> {
    pub fn new(source: &'a Source, project: &'a Path, home: &Path) -> Self {
        Self {
            source,
            disk: Files::default(),
            project,
            home: home.to_owned(),
            copies: FxHashMap::default(),
        }
    }

    /// Notes that `skill` has a copy called `name` after this run.
    pub fn add(&mut self, skill: &'a Skill, name: &str, has_prompt: bool) {
        self.copies.insert(&skill.folder, self.home.join(name));
        let is_shipped = skill.prompt().is_some() && !self.source.ignores(skill.prompt.path());
        if has_prompt && is_shipped && !self.has_own_prompt(skill) {
            self.copies
                .insert(skill.prompt.path(), prompt_path(self.project, name));
        }
    }

    /// Where a copy finds `path`, which is outside its skill: in another copy, or where it is, if that is in the project.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        let in_copy = |(folder, copy): (&&Path, &PathBuf)| {
            Some(paths::normalize(
                &copy.join(path.strip_prefix(folder).ok()?),
            ))
        };
        let is_skill_or_prompt = |above: &&Path| *above != self.source.catalog.root();
        let copied = path
            .ancestors()
            .filter(is_skill_or_prompt)
            .find_map(|above| self.copies.get_key_value(above));
        let root = self.source.catalog.root();
        let stays = path.starts_with(self.project)
            || (root.starts_with(self.project) && !path.starts_with(root));
        copied
            .and_then(in_copy)
            .or_else(|| (stays && !self.source.is_bundled()).then(|| path.to_owned()))
    }

    fn has_own_prompt(&self, skill: &Skill) -> bool {
        paths::real(paths::parent(skill.prompt.path()))
            == paths::real(&prompts_folder(self.project))
            || is_authors_prompt(&self.disk, self.project, &self.home, &skill.name)
    }

    /// The prompt file to write for `skill`, which sends the model to the copy.
    pub fn prompt_text(&self, skill: &Skill, lost: &mut Vec<LostLink>) -> Option<String> {
        let (page, to) = skill.prompt().zip(self.copies.get(skill.prompt.path()))?;
        let copy = self.home.join(&skill.name);
        let in_skill = |path: &Path| {
            Some(paths::normalize(
                &copy.join(path.strip_prefix(&skill.folder).ok()?),
            ))
        };
        let mut edits = links::rewrite(
            page,
            to,
            |path| in_skill(path).or_else(|| self.locate(path)),
            lost,
        );
        let root = self.source.catalog.root();
        for (old, new) in [
            (root.to_owned(), self.project.to_owned()),
            (prompts_folder(root), prompts_folder(self.project)),
        ] {
            let (old, new) = (
                paths::relative(&old, skill.definition.path()),
                paths::relative(&new, &copy.join(SKILL_FILE)),
            );
            edits.extend(links::rename_mentions(page, &old, &new));
        }
        Some(apply_edits(&page.file, edits))
    }
}

/// Whether the project's prompt file of this name belongs to a skill that is written there, and not to a copy in `home`.
pub fn is_authors_prompt(disk: &Files, project: &Path, home: &Path, name: &str) -> bool {
    let definition = Path::new(name).join(SKILL_FILE);
    Slot::load(disk, &prompt_path(project, name))
        .page()
        .is_some_and(|prompt| {
            let mut found = prompt
                .links
                .iter()
                .filter(|link| link.status == LinkStatus::Found);
            found.any(|link| link.path.ends_with(&definition) && !link.path.starts_with(home))
        })
}
