//! Where a skill's files differ, `--unsafe-fixes` first does what `sync` would.
//! For what is left it takes SKILL.md's side, but only over words that Git still has.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attempt, Pages, batch::Candidate, loss};
use crate::{
    author::sync::{can_be_merged, differences, edits_between},
    catalog::{
        Catalog, Skill, SkillId, says_only_none,
        skeleton::{PLACEHOLDER, placeholder_description, placeholder_limitation},
    },
    check::Checker,
    rules::{Change, RuleId},
    source::{Files, SourceFile, Span, paths},
    sync::{BaseRecord, Bases, Merge, Replacement},
    syntax::lines,
    text::words,
};

/// What the bases have shown so far.
#[derive(Default)]
pub struct DriftMerger {
    asked: FxHashSet<SkillId>,
    uncommitted: FxHashMap<PathBuf, UncommittedText>,
    /// To be saved once the plan is written.
    pub record: Option<BaseRecord>,
}

/// The edits that `sync` would make.
#[derive(Default)]
pub struct MergedEdits {
    pub changes: Vec<Change>,
    pub attempts: Vec<Attempt>,
}

/// How one file differs from the last commit.
struct UncommittedText {
    committed_lines: FxHashSet<String>,
    /// Those of its other lines, in lowercase.
    words: FxHashSet<String>,
}

/// Whether `candidate` guesses that SKILL.md is right and another place is wrong.
pub fn takes_a_side(candidate: &Candidate<'_>) -> bool {
    candidate.diagnostic.rule.is(RuleId::InSync) && !candidate.fix.is_safe
}

impl DriftMerger {
    /// Merges the skills of `guesses` that have not been merged yet, all with the same few calls of Git.
    pub fn merge(
        &mut self,
        catalog: &Catalog,
        guesses: &[Candidate<'_>],
        may_write: impl Fn(&[Change]) -> bool,
    ) -> Result<MergedEdits> {
        let skills: Vec<&Skill> = guesses
            .iter()
            .filter_map(|guess| catalog.skill_in(guess.diagnostic.skill.as_ref()?.folder()))
            .filter(|skill| self.asked.insert(skill.id.clone()))
            .collect();
        let mut edits = MergedEdits::default();
        if skills.is_empty() {
            return Ok(edits);
        }
        let checker = Checker::validating(catalog)?;
        let find_differences = |skill: &Skill| differences(&checker, skill);
        let mut merges: Vec<Merge<'_>> = skills
            .par_iter()
            .map(|skill| Merge::new(catalog, skill, &find_differences))
            .collect();
        let mut bases = Bases::open(catalog, None)?;
        if let Some(record) = self.record.take() {
            bases.use_record(record);
        }
        bases.merge(&mut merges);
        for (skill, committed) in skills.iter().zip(bases.committed_texts()) {
            self.note_uncommitted(skill, &committed);
        }

        let (mut states, mut prompts) = (Vec::new(), FxHashSet::default());
        for (skill, merge) in skills.into_iter().zip(merges) {
            let changes = edits_between(skill, &merge.skill);
            // Two skills of one name share a prompt file, which cannot follow both.
            let is_taken = !changes.is_empty()
                && can_be_merged(catalog, skill)
                && may_write(&changes)
                && prompts.insert(skill.prompt.path());
            if is_taken {
                edits.changes.extend(changes);
                // The frontmatter and the body of SKILL.md may have had the same edit.
                let mut listed = FxHashSet::default();
                let attempts = merge.made.iter().filter_map(|made| attempt(skill, made));
                edits.attempts.extend(
                    attempts.filter(|new| listed.insert((new.path.clone(), new.title.clone()))),
                );
            }
            let is_settled = is_taken && !merge.has_reported();
            states.push(is_settled.then_some((merge.stated, merge.made, true)));
        }
        self.record = Some(bases.into_record(states.into_iter()));
        Ok(edits)
    }

    /// Why `guess` must not be made, if it would take away words that were typed since the last commit.
    pub fn objection(&self, guess: &Candidate<'_>, pages: &Pages<'_>) -> Option<String> {
        let is_typed = loss::losing_words(guess, pages).any(|(file, edit)| {
            let old = file.slice(edit.span);
            let spared = format!("{} {}", edit.text, placeholders_in(old, guess));
            let lost = loss::lost_words(old, &spared);
            let is_filler = lost.is_empty() || says_only_none(old);
            let uncommitted = self.uncommitted.get(&file.path);
            !is_filler && uncommitted.is_none_or(|text| text.has_any(&lost, file, edit.span))
        });
        is_typed.then(|| {
            "it would replace words that are in no commit; name the side that is right with `skillkit sync --from`"
                .to_owned()
        })
    }

    fn note_uncommitted(&mut self, skill: &Skill, committed: &[String; 3]) {
        for (slot, committed) in skill.slots().into_iter().zip(committed) {
            let Some(page) = slot.page() else { continue };
            // What earlier fixes have written is not on disk yet, and nobody typed it.
            let on_disk = Files::default().read(page.path());
            let text = &on_disk.as_ref().unwrap_or(&page.file).text;
            self.uncommitted
                .insert(page.path().to_owned(), UncommittedText::of(text, committed));
        }
    }
}

impl UncommittedText {
    fn of(text: &str, committed: &str) -> Self {
        let committed_lines: FxHashSet<String> =
            lines(committed).map(|(_, line)| line.to_owned()).collect();
        let words = lines(text)
            .filter(|(_, line)| !committed_lines.contains(*line))
            .flat_map(|(_, line)| words(line).map(str::to_lowercase))
            .collect();
        Self {
            committed_lines,
            words,
        }
    }

    /// Whether one of the words that are `lost` at `span` of `file` may be uncommitted.
    fn has_any(&self, lost: &[String], file: &SourceFile, span: Span) -> bool {
        let span = span.trimmed(&file.text);
        let whole_lines = Span::new(file.line_at(span.start).start, file.line_at(span.end).end);
        lines(file.slice(whole_lines)).any(|(_, line)| !self.committed_lines.contains(line))
            && lost.iter().any(|word| self.words.contains(word))
    }
}

/// The words that `new` has written, if `text` still has a placeholder. Any other word there was typed.
fn placeholders_in(text: &str, guess: &Candidate<'_>) -> String {
    let skill = guess
        .diagnostic
        .skill
        .as_ref()
        .filter(|_| text.contains(PLACEHOLDER));
    skill.map_or_else(String::new, |skill| {
        let description = placeholder_description(&paths::name(skill.folder()));
        format!("{description} {}", placeholder_limitation())
    })
}

fn attempt(skill: &Skill, made: &Replacement) -> Option<Attempt> {
    let change = match (&made.old, &made.new) {
        (Some(old), Some(new)) => format!("write \"{new}\" in place of \"{old}\""),
        (Some(old), None) => format!("remove \"{old}\""),
        (None, new) => format!("add \"{}\"", new.as_ref()?),
    };
    let (topic, edited) = (made.topic.name(), made.from.title());
    Some(Attempt {
        rule: RuleId::InSync.rule().id(),
        path: made.to.page(skill)?.path().to_owned(),
        title: format!("follow an edit of the {topic} in {edited}: {change}"),
        is_safe: false,
        objection: None,
    })
}
