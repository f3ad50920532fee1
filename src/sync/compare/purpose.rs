//! Where a skill's pages state its purpose, and how that differs from the description.

use std::ops::Range;

use super::{
    passage::Passage,
    verdict::{Drift, Verdict, judge},
};
use crate::{
    catalog::{Catalog, Page, Skill},
    source::{Span, Spanned},
    sync::Side,
    text::{
        Comparison, Term, Terms, first_sentence, is_unspaced, phrasing::code_series, sentences,
    },
};

/// A purpose with this share of its terms in the description, or the reverse, needs no closer look.
const CLOSE: f32 = 0.75;
/// Below both of these, in the description and in all of SKILL.md, it is about something else.
const FEW_IN_DESCRIPTION: f32 = 0.2;
const FEW_IN_FILE: f32 = 0.5;
/// Another skill's claim must be this many times stronger than the skill's own.
const FAR_BETTER: f32 = 2.0;
/// A sentence may be split into this many.
const MAX_SPLIT: usize = 3;
/// Sentences are compared each with each, so only this many of a text are.
const MAX_SENTENCES: usize = 12;
/// The most words that count as an edit in a text that was never meant as a copy.
const SLIGHT_EDIT: usize = 3;

/// Where a page states the purpose.
pub struct Statement<'a> {
    pub page: &'a Page,
    pub side: Side,
    /// What messages call it.
    pub title: &'static str,
    /// `None` in a README that has none.
    pub purpose: Option<Spanned>,
}

/// The README's purpose and the prompt file's description.
pub fn statements(skill: &Skill) -> impl Iterator<Item = Statement<'_>> {
    let in_readme = skill.readme().map(|readme| Statement {
        page: readme.0,
        side: Side::Readme,
        title: "the README's purpose",
        purpose: readme.purpose(),
    });
    let in_prompt = skill.prompt().and_then(|page| {
        let (text, span) = page.string("description")?;
        Some(Statement {
            page,
            side: Side::Prompt,
            title: "the prompt file's description",
            purpose: Some(Spanned::new(text.to_owned(), span)),
        })
    });
    in_readme.into_iter().chain(in_prompt)
}

/// The first of the description's sentences that `purpose` has an edited copy of, and that copy.
pub fn edited<'a>(
    definition: &'a Page,
    description: &Spanned,
    page: &'a Page,
    purpose: &Spanned,
    is_verbatim: impl Fn(&str, &str) -> bool,
) -> Option<(Drift, Passage<'a>, Passage<'a>)> {
    let own: Vec<&str> = sentences(&description.value).take(MAX_SENTENCES).collect();
    let theirs: Vec<&str> = sentences(&purpose.value).take(MAX_SENTENCES).collect();
    // When to use the skill is no part of its purpose.
    let is_trigger =
        |sentence: &&str| sentence.starts_with("Use ") || sentence.starts_with("Trigger");
    let stated = 1 + own
        .iter()
        .skip(1)
        .take_while(|sentence| !is_trigger(sentence))
        .count();
    // An opening paragraph is the README's own introduction, which may well start as the description does.
    let is_introduction = page
        .frontmatter
        .as_ref()
        .ok()
        .and_then(|keys| keys.get("description"))
        .is_none()
        && page
            .markdown()
            .sections(|key| key.starts_with("purpose"))
            .is_empty();

    (0..stated.min(own.len())).find_map(|at| {
        if theirs.iter().any(|copy| is_verbatim(own[at], copy)) {
            return None;
        }
        let runs =
            |page: &'a Page, all: &[&str], starts: Range<usize>, span: Span| -> Vec<Passage<'a>> {
                let runs = starts.flat_map(|start| {
                    (start + 1..=all.len().min(start + MAX_SPLIT)).map(move |end| start..end)
                });
                runs.map(|run| Passage::new(page, [&Spanned::new(all[run].join(" "), span)]))
                    .collect()
            };
        let mut truths = runs(definition, &own, at..at + 1, description.span);
        let mut copies = runs(page, &theirs, 0..theirs.len(), purpose.span);
        let pairs =
            (0..truths.len()).flat_map(|truth| (0..copies.len()).map(move |copy| (truth, copy)));
        let scored = pairs.map(|(truth, copy)| {
            (
                Comparison::of(&truths[truth].wording, &copies[copy].wording).overlap,
                truth,
                copy,
            )
        });
        let (_, truth, copy) =
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let (truth, copy) = (truths.swap_remove(truth), copies.swap_remove(copy));
        let Verdict::Edited(drift) = judge(&truth.wording, &copy.wording) else {
            return None;
        };

        let is_slight = drift.truth.len() + drift.copy.len() <= SLIGHT_EDIT;
        // A later sentence need not be repeated at all, so only what is plainly its copy is held to it.
        let is_plain_copy = || {
            Comparison::of(&truth.wording, &copy.wording).frame >= CLOSE
                && !drift.truth.is_empty()
                && !drift.copy.is_empty()
        };
        let counts = if at > 0 {
            is_plain_copy()
        } else {
            !is_introduction || is_slight || drift.is_certain
        };
        counts.then_some((drift, truth, copy))
    })
}

/// Says so if `purpose` is about something else than the description.
pub fn other_subject(
    skill: &Skill,
    definition: &Page,
    catalog: &Catalog,
    purpose: &str,
    sentence: &str,
) -> Option<String> {
    let (terms, own) = (Terms::of(purpose), skill.terms());
    let in_description = terms.covered_by(own);
    // A translation cannot be judged by its words.
    if terms.is_empty() || in_description >= CLOSE || is_latin(purpose) != is_latin(sentence) {
        return None;
    }
    let wanted = Terms::of(sentence);
    let of_sentence = wanted.covered_by(&terms);
    if of_sentence >= CLOSE {
        return None;
    }
    let some_words = |terms: &mut dyn Iterator<Item = &Term>| {
        code_series(terms.take(4).map(|term| &term.word), "and")
    };
    if let Some(other) = better_owner(skill, catalog, &terms) {
        let words = some_words(
            &mut terms
                .shared(other.terms())
                .filter(|term| !own.contains(&term.stem)),
        );
        return Some(format!(
            "describes `{}` rather than this skill: it has {words}",
            other.name
        ));
    }
    let is_unrelated = in_description < FEW_IN_DESCRIPTION
        && of_sentence < FEW_IN_DESCRIPTION + 0.1
        && terms.covered_by(&Terms::of(&definition.file.text)) < FEW_IN_FILE;
    is_unrelated.then(|| {
        format!(
            "is about {}, but the description is about {}",
            some_words(&mut terms.without(own)),
            some_words(&mut wanted.without(&terms))
        )
    })
}

/// The other skill, if any, whose description `purpose` plainly paraphrases.
pub fn better_owner<'a>(skill: &Skill, catalog: &'a Catalog, purpose: &Terms) -> Option<&'a Skill> {
    let hits = catalog.search_index().search(purpose);
    let own_score = hits
        .iter()
        .find(|hit| catalog.skills[hit.document].folder == skill.folder)
        .map_or(0.0, |hit| hit.score);
    let best = hits
        .iter()
        .find(|hit| !catalog.skills[hit.document].is_copy());
    let best = best.filter(|best| best.score > FAR_BETTER * own_score)?;
    let other = &catalog.skills[best.document];
    let sentence = Terms::of(first_sentence(&other.description()?.value));
    let strength = purpose
        .covered_by(other.terms())
        .max(sentence.covered_by(purpose));
    (strength >= 0.4
        && purpose.shared(other.terms()).count() >= purpose.shared(skill.terms()).count() + 2)
        .then_some(other)
}

fn is_latin(text: &str) -> bool {
    let weight = |c: char| {
        if c < '\u{250}' {
            1
        } else if is_unspaced(c) {
            -3
        } else {
            -1
        }
    };
    text.chars()
        .filter(|c| c.is_alphabetic())
        .map(weight)
        .sum::<i64>()
        >= 0
}
