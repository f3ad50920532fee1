//! Whether the README and the prompt file state the purpose that the description does.

use rustc_hash::FxHashSet;

use super::SYNC_HELP;
use crate::{
    catalog::{Catalog, Page, Skill},
    config::Closeness,
    rules::{Finding, repair},
    source::Span,
    sync::{
        Side,
        compare::{
            passage::fault,
            purpose::{Statement, edited, other_subject, statements},
            verbatim::is_verbatim,
            verdict::{Verdict, judge_texts},
        },
    },
    syntax::markdown::Markdown,
    text::{
        first_sentence,
        phrasing::{clip, code_series, on_one_line},
        plain_words, secrets,
    },
};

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
