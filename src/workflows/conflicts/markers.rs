//! What a statement carries besides its words: an id, a priority, an open point, a placeholder.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{is_stop_word, lists, words};

/// Standards whose names look like ids.
const NOT_IDS: &str = "UTF SHA AES ISO RFC GPT RSA CRC";

/// Splits `FR-004: text`, or `FR-4 (P1) — text`, after the id.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([A-Z]{1,5})([-_0-9][-_.A-Za-z0-9]*)").unwrap());
    let (whole, [kind, number]) = ID.captures(text)?.extract();
    let rest = &text[whole.len()..];
    // Without a hyphen, `REQ12` and `R3:` are ids, but `S3` and `R2` are products.
    let is_marked = number.starts_with('-')
        || (kind.contains('R') && (kind.len() > 1 || rest.starts_with(':')));
    let is_in_sentence = rest.is_empty()
        || rest.trim_start().starts_with(char::is_lowercase)
        || rest.starts_with([',', '\'', '/']);
    let is_numbered = number.contains(|c: char| c.is_ascii_digit());
    (is_marked && is_numbered && !is_in_sentence && !lists(NOT_IDS, kind))
        .then(|| (whole.trim_end_matches(['.', '-']), trim_marks(rest)))
}

pub fn trim_marks(text: &str) -> &str {
    text.trim_start_matches([':', '.', '—', '–', ' ', '\t'])
        .trim_start_matches("- ")
        .trim_end()
}

/// The priority that `text` gives itself, and the text without it.
pub fn split_priority(text: &str) -> (Option<u8>, String) {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)( ?[(\[]?(?: is| are)?(?: at| as)?(?: a)? ?(?:priority)?:?) ?\b(?-i)P([0-9])\b *").unwrap()
    });
    let mut marks = MARK.captures_iter(text);
    let (Some(mark), None) = (marks.next(), marks.next()) else {
        return (None, text.to_owned());
    };
    let place = mark.get_match();
    let (before, after) = (&text[..place.start()], &text[place.end()..]);
    let is_marked = !mark[1].trim().is_empty() || before.is_empty() || after.is_empty();
    let runs_on = after.starts_with(char::is_lowercase);
    // "P1 incidents" are a kind of incident.
    let is_of_priority = |next| lists("priority feature capability requirement for in and", next);
    if !is_marked || (runs_on && !words(after).next().is_some_and(is_of_priority)) {
        return (None, text.to_owned());
    }
    let after = if runs_on {
        ""
    } else {
        after.trim_start_matches([')', ']'])
    };
    (
        mark[2].parse().ok(),
        trim_marks(&format!("{before}{after}")).to_owned(),
    )
}

/// `text` without its `[NEEDS CLARIFICATION: …]`; nothing where that stands for a part of the sentence.
pub fn settled(text: &str) -> Option<String> {
    let Some((before, marker)) = text.split_once("[NEEDS CLARIFICATION") else {
        return Some(text.to_owned());
    };
    let last = words(before).last()?.to_lowercase();
    let is_cut_short = is_stop_word(&last) || last == "using";
    let after = marker.split_once(']').map_or("", |(_, after)| after);
    (!is_cut_short && !after.contains("[NEEDS CLARIFICATION"))
        .then(|| format!("{}{after}", before.trim_end()))
}

/// Whether a fifth of `prose` is still a template's `[placeholder]`.
pub fn is_placeholder(prose: &str) -> bool {
    static BRACKETED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[[^\[\]]{5,}\]").unwrap());
    let bracketed = BRACKETED.find_iter(prose).map(|found| found.as_str());
    let placeholders = bracketed.filter(|text| !text.starts_with("[NEEDS CLARIFICATION"));
    let inside: usize = placeholders.map(|text| text.len() - "[]".len()).sum();
    inside * 5 > prose.len() || has_template_slot(prose)
}

/// Whether `text` has a slot such as `[PROJECT_NAME]`, as the constitution that Spec Kit starts with does.
pub fn has_template_slot(text: &str) -> bool {
    static SLOT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[A-Z0-9]*_[A-Z0-9_]*\]").unwrap());
    SLOT.is_match(text)
}
