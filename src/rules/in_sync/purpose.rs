//! Whether the README and the prompt file state the purpose that the description does.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    shown::{Passage, SYNC_HELP, fault},
    side::Side,
    verbatim::is_verbatim,
    verdict::{Drift, Verdict, judge, judge_texts},
};
use crate::{
    catalog::{Catalog, Page, Skill},
    config::Closeness,
    rules::{Finding, repair},
    source::{Span, Spanned},
    syntax::markdown::Markdown,
    text::{
        Comparison, Term, Terms, first_sentence, is_unspaced,
        phrasing::{clip, code_series, on_one_line},
        plain_words, secrets, sentences,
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

pub fn check(skill: &Skill, definition: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(description) = skill.description() else {
        return Vec::new();
    };
    let sentence = first_sentence(&description.value);
    let is_exact = catalog.config.settings.purpose_sync == Closeness::Exact;

    let compare = |Statement {
                       page,
                       title,
                       purpose,
                       ..
                   }: Statement<'_>| {
        let write = || format!("write \"{}\"", clip(&on_one_line(sentence), 200));
        let mut span = purpose.as_ref().map(|purpose| purpose.span);
        let mut is_mendable = true;
        let mut related = definition.at(description.span);
        let finding = match purpose.filter(|purpose| !purpose.value.trim().is_empty()) {
            None if is_exact => Finding::new(page.top(), format!("{title} is missing"), write()),
            None => return None,
            Some(purpose) if purpose.value == sentence || purpose.value == description.value => {
                return None;
            }
            Some(purpose) => {
                // The message quotes single words, and a credential must not be one of them.
                let (text, sentence) = (secrets::mask(&purpose.value), secrets::mask(sentence));
                let is_repeated = repeats(&text, &sentence);
                let is_inexact = is_exact && !is_repeated;
                let edit = edited(definition, description, page, &purpose, |truth, copy| {
                    is_verbatim(truth, copy, skill, &catalog.config.settings)
                });
                let other_subject = (!is_repeated)
                    .then(|| other_subject(skill, definition, catalog, &text, &sentence));
                let finding = match (other_subject.flatten(), edit) {
                    (Some(fault), _) if !is_inexact => Finding::new(
                        page.at(purpose.span),
                        format!("{title} {fault}"),
                        format!("{}, or {SYNC_HELP}", write()),
                    ),
                    (None, Some((drift, truth, copy))) => {
                        related = truth.place_of(&drift.truth);
                        // The fix writes the first sentence, and must spare the page's other ones.
                        let old = copy.wording.text();
                        let at = page
                            .file
                            .slice(purpose.span)
                            .find(old)
                            .filter(|_| page.path() == skill.readme.path());
                        span = at
                            .map(|at| Span::sized(purpose.span.start + at, old.len()))
                            .or(span);
                        is_mendable = truth.wording.text() == sentence
                            && (at.is_some() || old == purpose.value);
                        let message =
                            format!("{title} {}", fault(&drift, &truth, &copy, "SKILL.md"));
                        let finding = Finding::new(copy.place_of(&drift.copy), message, SYNC_HELP);
                        if drift.is_certain || is_inexact {
                            finding
                        } else {
                            finding.minor()
                        }
                    }
                    _ if is_inexact => Finding::new(
                        page.at(purpose.span),
                        format!("{title} {}", inexact(&text, &sentence)),
                        write(),
                    ),
                    _ => return None,
                };
                finding
            }
        };
        let fix = repair::prose::purpose(skill, page, span, &catalog.config.settings)
            .filter(|_| is_mendable);
        Some(
            finding
                .about("description")
                .related(related, "the skill's description")
                .fix(fix),
        )
    };
    statements(skill).filter_map(compare).collect()
}

/// Sentences of a page's purpose that are plainly no paraphrase, and the description's for them.
pub struct Outdated {
    pub side: Side,
    pub span: Span,
    pub old: String,
    pub new: String,
}

pub fn outdated(skill: &Skill, catalog: &Catalog, statement: Statement<'_>) -> Option<Outdated> {
    let (definition, description, purpose) = (
        skill.definition.page()?,
        skill.description()?,
        statement.purpose?,
    );
    let (sentence, own) = (
        first_sentence(&description.value),
        first_sentence(&purpose.value),
    );
    let is_verbatim =
        |truth: &str, copy: &str| is_verbatim(truth, copy, skill, &catalog.config.settings);
    let (old, new) = match edited(
        definition,
        description,
        statement.page,
        &purpose,
        is_verbatim,
    ) {
        Some((_, truth, copy)) => (
            copy.wording.text().to_owned(),
            truth.wording.text().to_owned(),
        ),
        None if other_subject(skill, definition, catalog, &purpose.value, sentence).is_some()
            || matches!(judge_texts(sentence, own), Verdict::Same) =>
        {
            (own.to_owned(), sentence.to_owned())
        }
        None => return None,
    };
    // What was compared has its credentials masked, and must not be written so.
    (secrets::mask(&description.value) == description.value).then_some(Outdated {
        side: statement.side,
        span: purpose.span,
        old,
        new,
    })
}

/// The first of the description's sentences that `purpose` has an edited copy of, and that copy.
fn edited<'a>(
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

/// Whether `purpose` holds `sentence` word for word. Markup in the sentence is gone from a rendered README.
fn repeats(purpose: &str, sentence: &str) -> bool {
    let purpose = format!(" {} ", plain_words(purpose));
    let holds = |sentence: &str| match plain_words(sentence) {
        words if words.is_empty() => true,
        words => purpose.contains(&format!(" {words} ")),
    };
    holds(sentence) || holds(&Markdown::render_plain(sentence))
}

fn inexact(purpose: &str, sentence: &str) -> String {
    let (has, wanted) = (plain_words(purpose), plain_words(sentence));
    let has: FxHashSet<&str> = has.split(' ').collect();
    let lacking: Vec<&str> = wanted
        .split(' ')
        .filter(|word| !has.contains(word))
        .take(6)
        .collect();
    let detail = if lacking.is_empty() {
        "its words are in another order, or broken up".to_owned()
    } else {
        format!("it lacks {}", code_series(lacking, "and"))
    };
    format!("does not repeat the description's first sentence: {detail}")
}

/// Says so if `purpose` is about something else than the description.
fn other_subject(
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
fn better_owner<'a>(skill: &Skill, catalog: &'a Catalog, purpose: &Terms) -> Option<&'a Skill> {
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
