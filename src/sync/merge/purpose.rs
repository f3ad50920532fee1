//! Follows each sentence of the description through the README's purpose and the prompt file's description.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{
    Limits, Proposal, Versions,
    entries::{EntryFate, Member, Relation, merge_members},
    limitations::texts,
};
use crate::{
    sync::{
        Side,
        compare::verbatim::signs,
        stated::{StatedText, purpose_paragraphs},
    },
    text::{Comparison, Wording, plain_words},
};

pub fn propose(versions: Versions<'_>, limits: Limits<'_>) -> Proposal {
    let mut groups: Vec<Vec<Member<'_>>> = Vec::new();
    for (&side, now) in versions.now {
        let base = versions.base.get(&side).map_or(&[][..], Vec::as_slice);
        let mut members = members(side, base, now);
        if side == Side::Readme && is_pushed_down(versions, base, now) {
            members
                .iter_mut()
                .for_each(|member| member.outcome = EntryFate::Unclear);
        }
        for (index, group) in groups.iter_mut().enumerate() {
            let is_copy = |member: &Member<'_>| {
                versions.relation(group[0].base, member.base) == Relation::Same
            };
            let at = members.iter().position(is_copy);
            // The first sentence is the purpose itself, which every place gives in some words.
            let at = at.or_else(|| {
                (index == 0)
                    .then(|| most_alike(group[0].base, &texts(base)))
                    .flatten()
            });
            group.extend(at.map(|at| members.remove(at)));
        }
        groups.extend(members.into_iter().map(|member| vec![member]));
    }
    let mut proposal = Proposal::default();
    for members in &groups {
        merge_members(versions, limits, members, &mut proposal);
    }
    proposal
}

/// Whether the README still has its old purpose, below a paragraph that is new.
fn is_pushed_down(versions: Versions<'_>, base: &[StatedText], now: &[StatedText]) -> bool {
    base.first()
        .filter(|old| !now.contains(old))
        .is_some_and(|old| {
            let paragraphs = purpose_paragraphs(versions.skill).unwrap_or_default();
            paragraphs
                .iter()
                .skip(1)
                .any(|own| own.text.starts_with(&old.text))
        })
}

/// Which of `sentences` has most in common with `wanted`; the first, if none has anything.
pub fn most_alike(wanted: &str, sentences: &[&str]) -> Option<usize> {
    let wanted = Wording::of(wanted);
    let overlaps = sentences
        .iter()
        .map(|own| Comparison::of(&wanted, &Wording::of(own)).overlap);
    let best = overlaps
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map(|(at, _)| at)
}

/// What has become of each sentence of `base`. One that was added is that place's own.
fn members<'a>(side: Side, base: &'a [StatedText], now: &[StatedText]) -> Vec<Member<'a>> {
    let keys = |all: &[StatedText]| -> Vec<(String, String)> {
        all.iter()
            .map(|own| (plain_words(&own.text), signs(&own.text).collect()))
            .collect()
    };
    let (old_keys, new_keys) = (keys(base), keys(now));
    // A README or prompt file may leave out what the description says, but not the reverse.
    let missing = if side == Side::Frontmatter {
        EntryFate::Deleted
    } else {
        EntryFate::Unclear
    };
    let mut outcomes = vec![missing; base.len()];
    for step in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        if let (DiffTag::Replace, old, new) = step.as_tag_tuple() {
            for (at, successors) in successors(&base[old.clone()], &now[new.clone()]) {
                let successors = &now[new.clone()][successors];
                let text = StatedText::new(texts(successors).join(" "), successors[0].span);
                outcomes[old.start + at] = EntryFate::Changed(text);
            }
        }
    }
    for (outcome, key) in outcomes.iter_mut().zip(&old_keys) {
        if let Some(at) = new_keys.iter().position(|own| own == key) {
            *outcome = EntryFate::Kept(now[at].clone());
        }
    }
    let member = |(old, outcome): (&'a StatedText, EntryFate)| Member {
        side,
        base: &old.text,
        outcome,
    };
    base.iter().zip(outcomes).map(member).collect()
}

/// For each of `olds` that has any, the sentences of `news` that stand in its place. It may have been split.
fn successors(olds: &[StatedText], news: &[StatedText]) -> Vec<(usize, Range<usize>)> {
    let (mut found, mut from) = (Vec::new(), 0);
    let mut at = 0;
    while at < olds.len() && from < news.len() {
        let (olds_left, news_left) = (olds.len() - at, news.len() - from);
        if olds_left > news_left {
            // Some were dropped, so the next new sentence comes from whichever old one it is most like.
            let candidates = &olds[at..=at + olds_left - news_left];
            at += most_alike(&news[from].text, &texts(candidates)).unwrap_or(0);
        }
        let spare = news_left.saturating_sub(olds_left);
        let runs: Vec<Range<usize>> = (from..=from + spare)
            .flat_map(|start| (start + 1..=from + spare + 1).map(move |end| start..end))
            .collect();
        let joined: Vec<String> = runs
            .iter()
            .map(|run| texts(&news[run.clone()]).join(" "))
            .collect();
        let best = most_alike(
            &olds[at].text,
            &joined.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let run = runs[best.unwrap_or(0)].clone();
        from = run.end;
        found.push((at, run));
        at += 1;
    }
    found
}
