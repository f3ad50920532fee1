//! The parts of a description that say when not to use a skill.

use std::{borrow::Cow, ops::Range};

use super::{first_sentence, is_negation, lists, words};

/// What may stand before the negation: "this skill should not".
const OPENERS: &str = "do does is it this the skill should must please but and though";
/// What may stand between the negation and what it rules out: "not to be used".
const LINKS: &str = "be to a an";
const RULED_OUT: &str = "for when use used trigger triggers triggered invoke invoked activate activated apply load \
    intended meant suitable designed applicable handle cover";
/// Words that rule out with no negation, as a label or before "for" or "when".
const REFUSALS: &str = "skip avoid exclude excludes exclusions except";

/// `description` without each exclusion, such as "DO NOT USE FOR: rotating secrets."
pub fn without_exclusions(description: &str) -> Cow<'_, str> {
    let (mut kept, mut copied_to) = (String::new(), 0);
    while let Some(exclusion) = next_exclusion(description, copied_to) {
        kept.extend([&description[copied_to..exclusion.start], " "]);
        copied_to = exclusion.end;
    }
    if copied_to == 0 {
        description.into()
    } else {
        (kept + &description[copied_to..]).into()
    }
}

fn next_exclusion(text: &str, from: usize) -> Option<Range<usize>> {
    let rest = &text[from..];
    let breaks = rest
        .match_indices(['.', ',', ';', '!', '?', '(', '\n', '—', '–', '|'])
        .map(|(at, mark)| at + mark.len());
    let dashes = rest.match_indices(" - ").map(|(at, mark)| at + mark.len());
    let shouted = ["DO NOT ", "DON'T ", "NOT FOR"]
        .into_iter()
        .filter_map(|label| rest.find(label));
    let is_exclusion = |&at: &usize| opens_exclusion(&rest[at..]);
    let firsts = [
        std::iter::once(0).chain(breaks).find(is_exclusion),
        dashes.into_iter().find(is_exclusion),
    ];
    let start = from
        + firsts
            .into_iter()
            .flatten()
            .chain(shouted.filter(is_exclusion))
            .min()?;
    let is_in_brackets = text[..start].ends_with('(');
    let length = text[start..]
        .find(')')
        .filter(|_| is_in_brackets)
        .unwrap_or_else(|| extent(&text[start..]));
    Some(start..start + length)
}

fn opens_exclusion(clause: &str) -> bool {
    let clause =
        clause.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '_' | '-'));
    // A quoted request may say "don't use".
    if !clause.starts_with(char::is_alphabetic) {
        return false;
    }
    let mut opening = words(clause)
        .map(str::to_lowercase)
        .skip_while(|word| lists(OPENERS, word));
    match opening.next() {
        Some(word) if is_negation(&word) && word != "no" && word != "without" => opening
            .find(|word| !lists(LINKS, word))
            .is_some_and(|word| lists(RULED_OUT, &word)),
        Some(word) if lists(REFUSALS, &word) => {
            clause
                .get(word.len()..)
                .is_some_and(|after| after.starts_with(':'))
                || opening
                    .next()
                    .is_some_and(|word| lists("for when if", &word))
        }
        Some(word) if word == "when" => opening.next().is_some_and(|word| word == "not"),
        // "For a single file, use other-skill instead."
        Some(word) if word == "for" => {
            clause.starts_with('F')
                && words(first_sentence(clause))
                    .last()
                    .is_some_and(|last| last == "instead")
        }
        _ => false,
    }
}

/// How much of `text` the exclusion at its start takes: its sentence or its list, unless a new label comes first.
fn extent(text: &str) -> usize {
    let past_sentence = |from: usize| {
        text.len() - text[from..].trim_start().len() + first_sentence(&text[from..]).len()
    };
    let mut end = past_sentence(0);
    while text[end..].trim_start_matches(' ').starts_with('\n')
        && text[end..].trim_start().starts_with(['-', '*'])
    {
        end = past_sentence(end);
    }
    let own_label = text
        .find(char::is_lowercase)
        .unwrap_or(0)
        .min(text.find(':').unwrap_or(usize::MAX));
    let gaps = text[..end]
        .match_indices([' ', '\n'])
        .map(|(at, _)| at)
        .filter(|&at| at > own_label);
    gaps.into_iter()
        .find(|&at| text[at..].starts_with("\n\n") || opens_label(&text[at..]))
        .unwrap_or(end)
}

/// "USE FOR:", "WHEN:", or "Use when" on a line of its own or after a semicolon.
fn opens_label(after_gap: &str) -> bool {
    let text = after_gap.trim_start();
    let label = text
        .split(|c: char| !c.is_ascii_uppercase() && c != ' ')
        .next()
        .unwrap_or_default();
    let is_shouted = text[label.len()..].starts_with(':')
        && words(label)
            .next()
            .is_some_and(|word| lists("USE WHEN TRIGGER TRIGGERS INVOKES KEYWORDS", word));
    is_shouted
        || ["Use when", "Use for", "Triggers:", "Trigger when"]
            .iter()
            .any(|opening| text.starts_with(opening))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::plain_words;

    #[test]
    fn an_exclusion_goes_up_to_its_end() {
        for description in [
            "Reads keys. DO NOT USE FOR: rotating secrets, e.g. in .NET 8. USE FOR: vaults.",
            "Reads keys DO NOT USE FOR: rotating secrets (use other) USE FOR: vaults",
            "Reads keys (not for rotating secrets). Use for vaults.",
            "Reads keys, but not for rotating secrets. Use for vaults.",
            "Reads keys.\nDon’t use it for:\n- rotating secrets.\n- minting\n  them.\nUse for vaults.",
            "Reads keys\nNot for rotating secrets\nUse for vaults",
            "Reads keys. This skill should not be used to rotate. SKIP: secrets. Use for vaults.",
            "Reads keys. For rotating secrets, use other instead. Use for vaults.",
        ] {
            assert_eq!(
                plain_words(&without_exclusions(description)),
                "reads keys use for vaults",
                "{description}"
            );
        }
    }

    #[test]
    fn other_negations_stay() {
        for description in [
            "Use when a project does not use lockfiles, or tests never trigger.",
            "Triggers on \"don't use mocks\", \"not for me\".",
            "Avoid merge conflicts. Skip slow tests. Never lose work.",
        ] {
            assert_eq!(without_exclusions(description), description);
        }
    }
}
