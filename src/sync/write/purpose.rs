//! Edits to the `description` of a frontmatter, and to a README's purpose.

use super::{reword, with_neutral_terms};
use crate::{
    catalog::Skill,
    change::{Edit, KeyLevel, Keys, NewValue},
    config::Settings,
    sync::{Side, stated::purpose_of},
    text::{phrasing::on_one_line, sentences},
};

/// Puts `new` in the place of the sentences `old`, or removes them if it is empty. The others stay.
pub fn replace(
    skill: &Skill,
    side: Side,
    old: &str,
    new: &str,
    settings: &Settings,
) -> Option<Edit> {
    let (page, purpose) = (side.page(skill)?, purpose_of(skill, side)?);
    let (before, after) = around(&purpose.text, &on_one_line(old))?;
    let new = with_neutral_terms(skill, side, old, new, settings);
    // Without its full stop, it would run into the next sentence.
    let last_words = new.trim_end_matches([')', ']', '"', '\'', '`']);
    let needs_stop = !after.is_empty() && last_words.ends_with(char::is_alphanumeric);
    let whole = on_one_line(&format!(
        "{before}{new}{}{after}",
        if needs_stop { "." } else { "" }
    ));
    if whole.is_empty() {
        return None;
    }
    if side == Side::Readme {
        return reword::block(page, purpose.span.start, &whole);
    }
    let description = page.string("description")?;
    reword::scalar(
        page,
        "description",
        description,
        &whole,
        std::slice::from_ref(&whole),
    )
    .or_else(|| Keys::at(page, KeyLevel::Top)?.set("description", NewValue::Text(&whole)))
}

/// What stands before and after the sentences `wanted` in `text`.
fn around<'a>(text: &'a str, wanted: &str) -> Option<(&'a str, &'a str)> {
    let mut start = 0;
    for sentence in sentences(text) {
        start += text[start..].find(sentence)?;
        if let Some(after) = text[start..]
            .strip_prefix(wanted)
            .filter(|_| wanted.starts_with(sentence))
        {
            return Some((&text[..start], after));
        }
        start += sentence.len();
    }
    None
}
