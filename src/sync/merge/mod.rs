//! The three-way merge. A base is what a skill's places said at an earlier time, and shows which of them were edited.
//! Words are replaced only where they are still the base's.

mod differences;
mod doubts;
mod entries;
mod limitations;
mod one_sided;
mod platforms;
mod purpose;
mod values;
mod winner;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

pub use differences::{Differences, Disagreement};
pub use one_sided::{OneSidedEdit, one_sided};
pub use winner::restated;

use super::{
    Replacement, Side, Stated, Topic,
    compare::verbatim::is_verbatim,
    stated::{BySide, StatedText},
};
use crate::{
    catalog::{Catalog, Skill},
    change::apply_edits,
    source::{Files, SourceFile, Span},
};

/// Asks the rules how a version of the skill differs from itself.
pub type FindDifferences<'a> = &'a (dyn Fn(&Skill) -> Differences + Sync);

/// Which edits a base is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    /// Every edit since, which is right for the newest base.
    All,
    /// Those that a rule reports. What has passed the rules since an older base, as a paraphrase does, is meant.
    Reported,
}

/// One skill, on its way to agreeing with itself.
pub struct Merge<'a> {
    catalog: &'a Catalog,
    find_differences: FindDifferences<'a>,
    pub skill: Cow<'a, Skill>,
    pub stated: Stated,
    pub differences: Differences,
    pub made: Vec<Replacement>,
    /// Texts that one base could not settle. An older one knows less, and must not settle them either.
    disputed: FxHashSet<String>,
}

/// What one base says should be done about one topic.
#[derive(Default)]
struct Proposal {
    replacements: Vec<Replacement>,
    disputed: Vec<String>,
}

/// One topic of a skill, now and in a base.
#[derive(Clone, Copy)]
struct Versions<'a> {
    skill: &'a Skill,
    catalog: &'a Catalog,
    topic: Topic,
    now: &'a BySide,
    base: &'a BySide,
}

impl<'a> Merge<'a> {
    pub fn new(
        catalog: &'a Catalog,
        skill: &'a Skill,
        find_differences: FindDifferences<'a>,
    ) -> Self {
        // A copy is parsed, which shares the text. Kept in the model, the parse would triple its size.
        let parsed = skill.clone();
        Self {
            catalog,
            find_differences,
            stated: Stated::of(&parsed, catalog),
            differences: find_differences(&parsed),
            skill: Cow::Borrowed(skill),
            made: Vec::new(),
            disputed: FxHashSet::default(),
        }
    }

    pub fn has_reported(&self) -> bool {
        !self.differences.reported.is_empty()
    }

    /// Gives the other places the `edits` to `topic` that were made since `base`.
    pub fn merge_topic(&mut self, topic: Topic, base: &Stated, edits: Edits) {
        let doubted = doubts::texts(self.versions(topic, base), &self.stated, base);
        self.disputed.extend(doubted);
        let proposal = self.propose(topic, base, edits);
        self.disputed.extend(proposal.disputed);
        self.apply(proposal.replacements);
    }

    /// Keeps the limitation `text` where its author has just `typed` it, if only a file that `sync` wrote it to lacks
    /// it. That file may have been restored, or saved from an editor that still had it open.
    pub fn spare(&mut self, typed: Side, text: &str) {
        let file_of = |side: Side| side.page(&self.skill).map(|page| page.path());
        let lists = self.stated.on(Topic::Limitations);
        let lacks_it = |list: &Vec<StatedText>| list.iter().all(|own| own.text != text);
        let mut in_typed_file = lists
            .iter()
            .filter(|(side, _)| file_of(**side) == file_of(typed));
        let is_shorter =
            |list: &Vec<StatedText>| lists.get(&typed).is_some_and(|own| list.len() < own.len());
        if !in_typed_file.any(|(_, list)| lacks_it(list))
            && lists
                .values()
                .any(|list| lacks_it(list) && is_shorter(list))
        {
            self.disputed.insert(text.to_owned());
        }
    }

    /// For two bases of which either may be the right one. Nothing is written that `other` would write otherwise.
    pub fn merge_unless_contradicted(
        &mut self,
        topic: Topic,
        base: &Stated,
        other: &Stated,
        edits: Edits,
    ) {
        let by_base = self.propose(topic, base, edits).replacements;
        let by_other = self.propose(topic, other, edits).replacements;
        if by_other
            .iter()
            .all(|replacement| by_base.contains(replacement))
        {
            self.merge_topic(topic, base, edits);
        } else {
            let texts = self.stated.on(topic).values().flatten();
            self.disputed.extend(texts.map(|own| own.text.clone()));
        }
    }

    /// Settles what is still reported in favour of `winner`.
    pub fn let_win(&mut self, winner: Side) {
        for topic in Topic::ALL {
            // The frontmatter goes first, since the rules compare each other place with it.
            for loser in Side::ALL.into_iter().filter(|&loser| loser != winner) {
                let versions = self.versions(topic, &self.stated);
                self.apply(winner::replacements(
                    versions,
                    &self.differences,
                    winner,
                    loser,
                ));
            }
        }
    }

    fn versions<'b>(&'b self, topic: Topic, base: &'b Stated) -> Versions<'b> {
        Versions {
            skill: &self.skill,
            catalog: self.catalog,
            topic,
            now: self.stated.on(topic),
            base: base.on(topic),
        }
    }

    fn propose(&self, topic: Topic, base: &Stated, edits: Edits) -> Proposal {
        let versions = self.versions(topic, base);
        if versions.now == versions.base || (edits == Edits::Reported && !self.has_reported()) {
            return Proposal::default();
        }
        let limits = Limits {
            differences: &self.differences,
            disputed: &self.disputed,
            edits,
        };
        match topic {
            Topic::Purpose => purpose::propose(versions, limits),
            Topic::Limitations => limitations::propose(versions, limits),
            Topic::Shortcut | Topic::Category | Topic::Tier => values::propose(versions, limits),
            Topic::Platforms => platforms::propose(versions, limits),
        }
    }

    fn apply(&mut self, mut replacements: Vec<Replacement>) {
        // Additions go first, since a list that is empty for a moment would be given a "None."
        replacements.sort_by_key(|replacement| (replacement.new.is_none(), replacement.to));
        let count = self.made.len();
        for replacement in replacements {
            let edits = replacement.edits(&self.skill, &self.catalog.config.settings);
            let Some((page, edits)) = replacement.to.page(&self.skill).zip(edits) else {
                self.disputed
                    .extend(replacement.old.into_iter().chain(replacement.new));
                continue;
            };
            let text = apply_edits(&page.file, edits);
            if text == page.file.text {
                continue;
            }
            let mut files = Files::default();
            for own in self.skill.pages() {
                files.put(own.file.clone());
            }
            files.put(SourceFile::new(
                page.path().to_owned(),
                text,
                page.file.encoding,
            ));
            self.skill = Cow::Owned(self.catalog.reread(&files, &self.skill));
            self.made.push(replacement);
        }
        if self.made.len() > count {
            self.stated = Stated::of(&self.skill, self.catalog);
            self.differences = (self.find_differences)(&self.skill);
        }
    }
}

/// What a proposal may touch.
#[derive(Clone, Copy)]
struct Limits<'a> {
    differences: &'a Differences,
    disputed: &'a FxHashSet<String>,
    edits: Edits,
}

/// The copies of one statement, as they are now.
type Copies<'a> = [(Side, &'a StatedText)];

impl Limits<'_> {
    fn allow(self, copies: &Copies<'_>) -> bool {
        copies
            .iter()
            .all(|(_, copy)| !self.disputed.contains(&copy.text))
            && (self.edits == Edits::All || self.differences.reports(copies))
    }
}

impl Versions<'_> {
    /// Whether both are the same words, whatever their case, punctuation and markup.
    fn are_same(self, a: &str, b: &str) -> bool {
        let settings = &self.catalog.config.settings;
        is_verbatim(a, b, self.skill, settings) || is_verbatim(b, a, self.skill, settings)
    }

    fn replacement(
        self,
        from: Side,
        to: Side,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Replacement {
        let (old, new) = (old.map(str::to_owned), new.map(str::to_owned));
        Replacement {
            topic: self.topic,
            from,
            to,
            old,
            new,
        }
    }
}

/// Whether `at`, where a finding starts, is in `span` or at its end.
fn touches(span: Span, at: usize) -> bool {
    span.contains(at) || at == span.end
}
