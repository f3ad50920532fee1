//! Which READMEs have fallen behind their SKILL.md, by git's account.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{Catalog, README_FILE, SKILL_FILE, Skill};
use crate::{
    source::{BlobTexts, History, NoHistory, Revision},
    syntax::body_of,
};

/// For each skill's folder whose README is behind, the README's last revision.
pub(super) type Lagging = Result<FxHashMap<PathBuf, Revision>, NoHistory>;

/// A skill whose SKILL.md has a later commit than its README.
struct Suspect<'a> {
    skill: &'a Skill,
    readme: &'a Revision,
    /// SKILL.md when the README last changed.
    then: &'a Revision,
    now: &'a Revision,
}

impl Catalog {
    /// Asks git, once. Loading does not, since only one rule needs the answer.
    pub fn read_history(&self) -> Result<(), NoHistory> {
        self.lookups
            .lagging
            .get_or_init(|| lagging(self))
            .as_ref()
            .map(|_| ())
            .map_err(NoHistory::clone)
    }

    /// The README's last revision, if [`Self::read_history`] found that SKILL.md's body has changed since.
    pub fn lagging_readme(&self, skill: &Skill) -> Option<&Revision> {
        self.lookups
            .lagging
            .get()?
            .as_ref()
            .ok()?
            .get(&skill.folder)
    }
}

fn lagging(catalog: &Catalog) -> Lagging {
    let history = History::read(catalog.root(), &[SKILL_FILE, README_FILE])?;
    let suspects: Vec<Suspect<'_>> = catalog
        .selected()
        .filter_map(|skill| Suspect::of(skill, &history))
        .collect();
    let texts = BlobTexts::read(
        catalog.root(),
        suspects
            .iter()
            .flat_map(|suspect| [suspect.readme, suspect.then, suspect.now])
            .map(|revision| revision.blob.as_str()),
    )?;
    let confirmed = suspects
        .iter()
        .filter(|suspect| suspect.is_behind(&texts) == Some(true));
    Ok(confirmed
        .map(|suspect| (suspect.skill.folder.clone(), suspect.readme.clone()))
        .collect())
}

impl<'a> Suspect<'a> {
    fn of(skill: &'a Skill, history: &'a History) -> Option<Self> {
        let readme = history.revisions(skill.readme.page()?.path()).first()?;
        let revisions = history.revisions(skill.definition.path());
        let then = revisions
            .iter()
            .find(|revision| revision.age >= readme.age)
            .or(revisions.last())?;
        let now = revisions.first().filter(|now| now.blob != then.blob)?;
        Some(Self {
            skill,
            readme,
            then,
            now,
        })
    }

    fn is_behind(&self, texts: &BlobTexts) -> Option<bool> {
        let says_the_same = |a: &str, b: &str| a.split_whitespace().eq(b.split_whitespace());
        let is_being_edited = !says_the_same(
            texts.get(&self.readme.blob)?,
            &self.skill.readme.page()?.file.text,
        );
        let (then, now) = (texts.get(&self.then.blob)?, texts.get(&self.now.blob)?);
        Some(!is_being_edited && !says_the_same(body_of(then), body_of(now)))
    }
}
