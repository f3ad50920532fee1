//! The merge of one statement, a sentence of the purpose or a limitation, among the places that had it in the base.

use super::{Limits, Proposal, Versions};
use crate::{
    sync::{
        Side,
        compare::verdict::{Verdict, judge_texts},
        stated::StatedText,
        words::{Adjacent, merge, renumber},
    },
    text::{sentences, words},
};

/// What has become of a text of the base.
#[derive(Clone)]
pub enum EntryFate {
    Kept(StatedText),
    Changed(StatedText),
    Deleted,
    /// Merged with another, or moved out of its list.
    Unclear,
}

/// One place's copy of the statement.
#[derive(Clone)]
pub struct Member<'a> {
    pub side: Side,
    pub base: &'a str,
    pub outcome: EntryFate,
}

/// How two copies stood to each other in the base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// They differed in no more than order, markup and the like.
    Same,
    /// One was an edit of the other, or went on where the other ended.
    Edited,
    Paraphrase,
}

impl Versions<'_> {
    pub(super) fn relation(self, a: &str, b: &str) -> Relation {
        if self.are_same(a, b) {
            return Relation::Same;
        }
        match judge_texts(a, b) {
            Verdict::Same => Relation::Same,
            Verdict::Reworded if !(a.contains(b) || b.contains(a)) => Relation::Paraphrase,
            _ => Relation::Edited,
        }
    }
}

impl Member<'_> {
    pub fn now(&self) -> Option<&StatedText> {
        match &self.outcome {
            EntryFate::Kept(now) | EntryFate::Changed(now) => Some(now),
            EntryFate::Deleted | EntryFate::Unclear => None,
        }
    }

    fn is_changed(&self) -> bool {
        matches!(self.outcome, EntryFate::Changed(_))
    }

    /// Whether a word has other capitals than in the base, as "NOT" may. That is too little to carry, but it was typed.
    fn is_recased(&self) -> bool {
        let in_base = |is_it: &dyn Fn(&str) -> bool| words(self.base).any(is_it);
        self.now().is_some_and(|now| {
            words(&now.text).any(|word| {
                !in_base(&|old| old == word)
                    && in_base(&|old| old.to_lowercase() == word.to_lowercase())
            })
        })
    }

    fn is_deleted(&self) -> bool {
        matches!(self.outcome, EntryFate::Deleted)
    }
}

/// Adds to `proposal` what gives each of `members` the edits of the others.
pub fn merge_members(
    versions: Versions<'_>,
    limits: Limits<'_>,
    members: &[Member<'_>],
    proposal: &mut Proposal,
) {
    let copies: Vec<(Side, &StatedText)> = members
        .iter()
        .filter_map(|member| Some((member.side, member.now()?)))
        .collect();
    let members: Vec<&Member<'_>> = members
        .iter()
        .filter(|member| !limits.differences.suppresses(member.side, &copies))
        .collect();
    let changed: Vec<&Member<'_>> = members
        .iter()
        .copied()
        .filter(|member| member.is_changed())
        .collect();
    let deleted = members.iter().find(|member| member.is_deleted());
    if (changed.is_empty() && deleted.is_none()) || !limits.allow(&copies) {
        return;
    }

    let mut own = Proposal::default();
    let is_settled = match deleted {
        Some(source) if changed.is_empty() => {
            for target in &members {
                delete(versions, source, target, &mut own);
            }
            true
        }
        Some(_) => false,
        None => members
            .iter()
            .all(|target| reword(versions, &changed, target, &mut own)),
    };
    if is_settled {
        proposal.replacements.append(&mut own.replacements);
        proposal.disputed.append(&mut own.disputed);
    } else {
        proposal
            .disputed
            .extend(copies.iter().map(|(_, copy)| copy.text.clone()));
    }
}

fn delete(
    versions: Versions<'_>,
    source: &Member<'_>,
    target: &Member<'_>,
    proposal: &mut Proposal,
) {
    let EntryFate::Kept(StatedText { text, .. }) = &target.outcome else {
        return;
    };
    let goes_on = sentences(text).count() > sentences(source.base).count();
    if goes_on
        || target.is_recased()
        || versions.relation(source.base, target.base) == Relation::Edited
    {
        proposal.disputed.push(text.clone());
    } else {
        proposal.replacements.push(versions.replacement(
            source.side,
            target.side,
            Some(text),
            None,
        ));
    }
}

/// Gives `target` the edits of `sources`. False if it has an edit of its own to the same words.
fn reword(
    versions: Versions<'_>,
    sources: &[&Member<'_>],
    target: &Member<'_>,
    proposal: &mut Proposal,
) -> bool {
    let Some(now) = target.now() else {
        return true;
    };
    let mut text = now.text.clone();
    for source in sources {
        let Some(edited) = source.now().map(|edited| edited.text.as_str()) else {
            continue;
        };
        if std::ptr::eq(*source, target) || versions.are_same(edited, &text) {
            continue;
        }
        let relation = versions.relation(source.base, target.base);
        match with_edit(versions, source.base, edited, &text, relation, target) {
            Some(new) if new == text => {}
            Some(new) => {
                proposal.replacements.push(versions.replacement(
                    source.side,
                    target.side,
                    Some(&text),
                    Some(&new),
                ));
                text = new;
            }
            None if relation == Relation::Same && target.is_changed() => return false,
            // They disagreed in this base already, so an older one may know more.
            None if relation == Relation::Edited => {}
            None => proposal.disputed.push(text.clone()),
        }
    }
    true
}

/// `own` with the edit that made `edited` of `base`.
fn with_edit(
    versions: Versions<'_>,
    base: &str,
    edited: &str,
    own: &str,
    relation: Relation,
    target: &Member<'_>,
) -> Option<String> {
    if relation == Relation::Paraphrase {
        return renumber(base, edited, own);
    }
    if target.is_changed() {
        return merge(base, edited, own, Adjacent::Conflict);
    }
    merge(base, edited, own, Adjacent::Merge)
        .or_else(|| {
            (versions.are_same(base, own) && !target.is_recased()).then(|| edited.to_owned())
        })
        .or_else(|| renumber(base, edited, own))
}
