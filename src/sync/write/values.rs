//! Edits to a shortcut, a category or a tier.

use crate::{
    catalog::{Page, Skill, stated},
    change::{Edit, KeyLevel, Keys, NewValue},
    source::{Span, Spanned},
    sync::{Side, calls},
};

/// Puts `meant` in the place of `found`, and leaves the quotes or markup around it.
pub fn respell(page: &Page, found: &Spanned, meant: &str) -> Option<Edit> {
    let source = page.file.slice(found.span);
    let at = source
        .find(&found.value)
        .filter(|&at| source.rfind(&found.value) == Some(at))?;
    Some(Edit::replace(
        Span::sized(found.span.start + at, found.value.len()),
        meant,
    ))
}

/// Changes each place where `page` gives `old` for `key`.
pub fn replace(page: &Page, side: Side, key: &str, old: &str, new: &str) -> Vec<Edit> {
    let mut found = stated(page, key);
    // SKILL.md's body is no copy of its frontmatter, and may be about categories.
    found.retain(|found| {
        found.value.eq_ignore_ascii_case(old)
            && (side != Side::Frontmatter || found.span.start < page.body_start)
    });
    found.dedup_by_key(|found| found.span);
    found
        .iter()
        .filter_map(|found| respell(page, found, new))
        .collect()
}

/// Changes each call of the shortcut `old` in `page`, and the name that a prompt file answers to.
pub fn replace_shortcut(skill: &Skill, page: &Page, side: Side, old: &str, new: &str) -> Vec<Edit> {
    let certain = calls(page, old).into_iter().filter(|call| call.is_certain);
    let mut edits: Vec<Edit> = certain.map(|call| Edit::replace(call.span, new)).collect();
    if side != Side::Prompt {
        return edits;
    }
    let name = new.trim_start_matches('/');
    let own = page.string("name");
    let answers_to = own.map_or(skill.name.as_str(), |(own, _)| own.trim_start_matches('/'));
    if answers_to != name {
        edits.retain(|edit| own.is_none_or(|(_, span)| !span.contains(edit.span.start)));
        edits.extend(
            Keys::at(page, KeyLevel::Top)
                .and_then(|keys| keys.set_first("name", NewValue::Text(name))),
        );
    }
    edits
}
