//! What a statement carries besides its words: an id, a priority, an open point, a placeholder.

use crate::text::{find_phrase, lists, words};

/// Splits `FR-004: text`, or `FR-4 (P1) — text`, after the id.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let (id, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.' | '_'))?,
    );
    let id = id.trim_end_matches(['.', '-']);
    let (kind, number) = id.split_at(id.find(|c: char| !c.is_ascii_uppercase())?);
    // Without a hyphen, `REQ12` and `R3:` are ids, but `S3` and `R2` are products.
    let is_bare =
        number.starts_with(|c: char| c.is_ascii_digit() || c == '_') && kind.contains('R');
    let is_marked =
        number.starts_with('-') || (is_bare && (kind.len() > 1 || rest.starts_with(':')));
    let is_kind = (1..=5).contains(&kind.len()) && is_marked;
    let is_name = lists("UTF SHA AES ISO RFC GPT RSA CRC", kind);
    let is_set_off =
        !rest.trim_start().starts_with(char::is_lowercase) && !rest.starts_with([',', '\'', '/']);
    (is_kind && !is_name && is_set_off && number.contains(|c: char| c.is_ascii_digit()))
        .then(|| (id, trim_marks(rest)))
}

pub fn trim_marks(text: &str) -> &str {
    text.trim_start_matches([':', '.', '—', '–', ' ', '\t'])
        .trim_start_matches("- ")
        .trim_end()
}

/// The priority that `text` gives itself, and the text without it.
pub fn split_priority<'a>(text: &'a str) -> (Option<u8>, String) {
    let level = |word: &str| {
        word.strip_prefix('P')
            .filter(|digit| digit.len() == 1)?
            .parse::<u8>()
            .ok()
    };
    let mut levels = words(text).filter_map(level);
    let (Some(priority), None) = (levels.next(), levels.next()) else {
        return (None, text.to_owned());
    };
    let Some(mark) = find_phrase(text, &format!("P{priority}")).next() else {
        return (None, text.to_owned());
    };
    let (before, after) = (text[..mark.start].trim_end(), text[mark.end..].trim_start());
    let strip = |text: &'a str, ending: &&str| {
        let start = text.len().saturating_sub(ending.len());
        let is_there = text
            .get(start..)
            .is_some_and(|end| end.eq_ignore_ascii_case(ending));
        if is_there {
            text[..start].trim_end()
        } else {
            text
        }
    };
    let lead = [":", "priority", " a", " as", " at", " is", " are", "(", "["]
        .iter()
        .fold(before, strip);
    let is_marked = lead.len() < before.len() || before.is_empty() || after.is_empty();
    // "P1 incidents" are a kind of incident.
    let is_of_priority = |next| lists("priority feature capability requirement for in and", next);
    let is_adjective =
        after.starts_with(char::is_lowercase) && !words(after).next().is_some_and(is_of_priority);
    if !is_marked || is_adjective {
        return (None, text.to_owned());
    }
    let after = if after.starts_with(char::is_lowercase) {
        ""
    } else {
        after.trim_start_matches([')', ']'])
    };
    (
        Some(priority),
        trim_marks(&format!("{lead}{after}")).to_owned(),
    )
}

/// `text` without its `[NEEDS CLARIFICATION: …]`; nothing where that stands for a part of the sentence.
pub fn settled(text: &str) -> Option<String> {
    let Some((before, marker)) = text.split_once("[NEEDS CLARIFICATION") else {
        return Some(text.to_owned());
    };
    let last = words(before).last()?;
    let is_cut_short = lists("via for to of in with by within after be using MUST", last);
    let after = marker.split_once(']').map_or("", |(_, after)| after);
    (!is_cut_short && !after.contains("[NEEDS CLARIFICATION"))
        .then(|| format!("{}{after}", before.trim_end()))
}

/// Whether much of `prose` is still a template's `[placeholder]`.
pub fn is_placeholder(prose: &str) -> bool {
    let inside = prose
        .split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .map(|(inside, _)| inside);
    let len: usize = inside
        .filter(|inside| inside.len() > 4 && !inside.starts_with("NEEDS CLARIFICATION"))
        .map(str::len)
        .sum();
    len * 5 > prose.len() || has_template_slot(prose)
}

/// Whether `text` has a slot such as `[PROJECT_NAME]`, as the constitution that Spec Kit starts with does.
pub fn has_template_slot(text: &str) -> bool {
    let is_slot = |name: &str| {
        name.contains('_')
            && name
                .chars()
                .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    text.split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .any(|(name, _)| is_slot(name))
}
