//! Follows each sentence of the description through the README's purpose and the prompt file's description.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{
    Carry, Half, Reported, Side, Versions,
    write::{Rewrite, purpose_sentences},
};
use crate::{
    catalog::{
        Skill,
        skeleton::{PLACEHOLDER, placeholder_description},
    },
    rules::in_sync::purpose::{Outdated, outdated},
    sync::compare::{
        purpose::{Statement, statements},
        verbatim::signs,
        verdict::{Verdict, judge_texts},
    },
    text::{Comparison, Wording, first_sentence, plain_words, sentences},
};

const SIDES: [Side; 3] = [Side::Frontmatter, Side::Readme, Side::Prompt];

/// One side's sentences, now and before.
struct Text {
    side: Side,
    now: Vec<String>,
    then: Vec<String>,
}

/// A sentence of one side, and what stands in its place.
struct Replacement<'a> {
    side: Side,
    old: &'a str,
    new: String,
}

pub fn edits(versions: Versions<'_>) -> Vec<Carry> {
    let texts = texts(versions);
    let replacements: Vec<Replacement<'_>> = texts.iter().flat_map(Text::replacements).collect();
    let mut carries = Vec::new();
    for (
        at,
        Replacement {
            side: from,
            old,
            new,
        },
    ) in replacements.iter().enumerate()
    {
        let of_same = |other: &&Replacement<'_>| versions.is_copy(old, other.old);
        let is_first = !replacements[..at].iter().any(|other| of_same(&other));
        let rivals: Vec<&Replacement<'_>> = replacements
            .iter()
            .filter(of_same)
            .filter(|other| !versions.is_copy(new, &other.new))
            .collect();
        if versions.goes_on_from(
            old,
            &rivals
                .iter()
                .map(|rival| rival.new.as_str())
                .collect::<Vec<_>>(),
            new,
        ) {
            carries.extend(rivals.iter().map(|rival| Carry {
                from: *from,
                rewrite: Rewrite::Purpose {
                    side: rival.side,
                    old: rival.new.clone(),
                    new: new.clone(),
                },
            }));
        }
        if !is_first || !rivals.is_empty() {
            continue;
        }
        for to in texts.iter().filter(|to| to.side != *from) {
            let copies = to.now.iter().filter(|own| {
                to.then.contains(own) && versions.is_copy(old, own) && !versions.are_same(own, new)
            });
            carries.extend(copies.take(1).map(|own| Carry {
                from: *from,
                rewrite: Rewrite::Purpose {
                    side: to.side,
                    old: own.clone(),
                    new: new.clone(),
                },
            }));
        }
    }
    carries
}

pub fn defaults(versions: Versions<'_>, reported: Reported<'_>) -> Vec<Carry> {
    let texts = texts(versions);
    let is_untouched = |side: Side| {
        texts
            .iter()
            .any(|text| text.side == side && text.now == text.then)
    };
    let carry = |statement| {
        let Outdated {
            side,
            span,
            old,
            new,
        } = outdated(versions.now, versions.catalog, statement)?;
        (is_untouched(Side::Frontmatter)
            && is_untouched(side)
            && reported.at(side.page(versions.now)?, span))
        .then_some(Carry {
            from: Side::Frontmatter,
            rewrite: Rewrite::Purpose { side, old, new },
        })
    };
    statements(versions.now).filter_map(carry).collect()
}

pub fn one_sided(versions: Versions<'_>) -> Vec<Half> {
    let Some((now, then)) = versions.now.description().zip(versions.then.description()) else {
        return Vec::new();
    };
    let has_description_changed = !holds(versions, &now.value, first_sentence(&then.value));
    let half = |statement: Statement<'_>| {
        let purpose = statement.purpose?;
        let before = statements(versions.then)
            .find(|old| old.side == statement.side)?
            .purpose?;
        // Where the page had the description's sentence, its other sentences were never the purpose.
        let stated = if holds(versions, &before.value, first_sentence(&then.value)) {
            &then.value
        } else {
            &before.value
        };
        let has_changed = !holds(versions, &purpose.value, first_sentence(stated));
        (has_changed != has_description_changed
            && !holds(versions, &purpose.value, first_sentence(&now.value)))
        .then_some(Half {
            what: "the purpose",
            side: statement.side,
            span: purpose.span,
            declared: now.span,
            has_changed,
        })
    };
    statements(versions.now).filter_map(half).collect()
}

/// Whether `text` has a copy of `sentence`, perhaps split in two.
fn holds(versions: Versions<'_>, text: &str, sentence: &str) -> bool {
    let all: Vec<&str> = sentences(text).collect();
    all.iter().any(|own| versions.is_copy(sentence, own))
        || all
            .windows(2)
            .any(|two| matches!(judge_texts(sentence, &two.join(" ")), Verdict::Same))
}

fn texts(versions: Versions<'_>) -> Vec<Text> {
    let read = |skill: &Skill, side| -> Option<Vec<String>> {
        Some(
            purpose_sentences(side, skill)?
                .into_iter()
                .map(|sentence| sentence.value)
                .collect(),
        )
    };
    let has_placeholder = |sentences: &[String]| {
        sentences
            .iter()
            .any(|sentence| sentence.starts_with(PLACEHOLDER))
    };
    let text = |side| {
        let now = read(versions.now, side)?;
        Some(Text {
            side,
            then: read(versions.then, side).unwrap_or_else(|| now.clone()),
            now,
        })
    };
    let mut texts: Vec<Text> = SIDES.into_iter().filter_map(text).collect();
    // Every file of a new skill starts with the placeholder, so that is its history even before the first commit.
    if texts.iter().any(|text| has_placeholder(&text.now)) {
        let placeholder = placeholder_description(&versions.now.name);
        for text in texts.iter_mut().filter(|text| !has_placeholder(&text.then)) {
            let count = if text.side == Side::Prompt {
                1
            } else {
                usize::MAX
            };
            text.then = sentences(&placeholder)
                .take(count)
                .map(str::to_owned)
                .collect();
        }
    }
    texts
}

impl Text {
    /// A sentence that was only added or only removed is that side's own affair.
    fn replacements(&self) -> Vec<Replacement<'_>> {
        let keys = |all: &[String]| -> Vec<(String, String)> {
            all.iter()
                .map(|sentence| (plain_words(sentence), signs(sentence).collect()))
                .collect()
        };
        let mut found = Vec::new();
        for step in capture_diff_slices(Algorithm::Myers, &keys(&self.then), &keys(&self.now)) {
            let (DiffTag::Replace, old, new) = step.as_tag_tuple() else {
                continue;
            };
            let (olds, mut news) = (&self.then[old], &self.now[new]);
            for (at, old) in olds.iter().enumerate() {
                // It may have been split, and must leave a sentence for each that follows.
                let most = news
                    .len()
                    .saturating_sub(olds.len() - at - 1)
                    .max(1)
                    .min(news.len());
                let wording = Wording::of(old);
                let overlap = |len: usize| {
                    Comparison::of(&wording, &Wording::of(&news[..len].join(" "))).overlap
                };
                let Some(len) = (1..=most).reduce(|best, len| {
                    if overlap(len) > overlap(best) {
                        len
                    } else {
                        best
                    }
                }) else {
                    break;
                };
                found.push(Replacement {
                    side: self.side,
                    old,
                    new: news[..len].join(" "),
                });
                news = &news[len..];
            }
        }
        found
    }
}
