//! Paraphrases of which only one side has changed. No comparison of their words can see that.

use super::{
    Versions,
    entries::{EntryFate, Member, Relation},
    limitations,
};
use crate::{
    catalog::{Catalog, Skill},
    source::Span,
    sync::{
        Side, Stated, Topic,
        compare::verdict::{Verdict, judge_texts},
        stated::StatedText,
    },
};

pub struct OneSidedEdit {
    pub topic: Topic,
    pub changed: (Side, Span),
    pub kept: (Side, Span),
}

/// `now` is what `skill` says.
pub fn one_sided(
    skill: &Skill,
    catalog: &Catalog,
    now: &Stated,
    base: &Stated,
) -> Vec<OneSidedEdit> {
    let versions = |topic| Versions {
        skill,
        catalog,
        topic,
        now: now.on(topic),
        base: base.on(topic),
    };
    if now == base {
        return Vec::new();
    }
    let mut found = in_purpose(versions(Topic::Purpose));
    found.extend(in_limitations(versions(Topic::Limitations)));
    found
}

impl OneSidedEdit {
    fn new(topic: Topic, declared: Span, copy: (Side, Span), has_copy_changed: bool) -> Self {
        let declared = (Side::Frontmatter, declared);
        let (changed, kept) = if has_copy_changed {
            (copy, declared)
        } else {
            (declared, copy)
        };
        Self {
            topic,
            changed,
            kept,
        }
    }
}

fn in_purpose(versions: Versions<'_>) -> Vec<OneSidedEdit> {
    let mut found = Vec::new();
    let both = |side: Side| {
        let (now, base) = (versions.now.get(&side)?, versions.base.get(&side)?);
        (!now.is_empty() && !base.is_empty()).then_some((now, base))
    };
    let Some((description, old_description)) = both(Side::Frontmatter) else {
        return found;
    };
    let has_description_changed = !holds(versions, description, &old_description[0]);
    for side in [Side::Readme, Side::Prompt] {
        let Some((now, base)) = both(side) else {
            continue;
        };
        // Where the page had the description's sentence, its other sentences were never the purpose.
        let old = if holds(versions, base, &old_description[0]) {
            &old_description[0]
        } else {
            &base[0]
        };
        let has_changed = !holds(versions, now, old);
        if has_changed != has_description_changed && !holds(versions, now, &description[0]) {
            found.push(OneSidedEdit::new(
                Topic::Purpose,
                description[0].span,
                (side, now[0].span),
                has_changed,
            ));
        }
    }
    found
}

/// Whether `sentences` have a copy of `wanted`, perhaps split in two.
fn holds(versions: Versions<'_>, sentences: &[StatedText], wanted: &StatedText) -> bool {
    let is_split = |two: &[StatedText]| {
        matches!(
            judge_texts(&wanted.text, &format!("{} {}", two[0].text, two[1].text)),
            Verdict::Same
        )
    };
    sentences
        .iter()
        .any(|own| versions.relation(&wanted.text, &own.text) == Relation::Same)
        || sentences.windows(2).any(is_split)
}

fn in_limitations(versions: Versions<'_>) -> Vec<OneSidedEdit> {
    let has_changed = |member: &Member<'_>| match &member.outcome {
        EntryFate::Changed(now) => versions.relation(member.base, &now.text) != Relation::Same,
        _ => false,
    };
    let mut found = Vec::new();
    for members in limitations::members(versions) {
        let (declared, copies) = (&members[0], &members[1..]);
        for copy in copies
            .iter()
            .filter(|copy| has_changed(copy) != has_changed(declared))
        {
            if let Some((truth, own)) = declared.now().zip(copy.now())
                && versions.relation(&truth.text, &own.text) != Relation::Same
            {
                found.push(OneSidedEdit::new(
                    Topic::Limitations,
                    truth.span,
                    (copy.side, own.span),
                    has_changed(copy),
                ));
            }
        }
    }
    found
}
