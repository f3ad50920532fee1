//! Findings about a value that must be one of a list, shared by several rules.

use super::{Finding, repair};
use crate::{
    catalog::{Field, Page},
    source::Spanned,
    text::{
        nearest,
        phrasing::{clip, code_series},
    },
};

/// Checks a required key that takes one of `allowed`.
pub fn required_choice(
    page: &Page,
    key: &str,
    field: &Field,
    allowed: &[String],
) -> Option<Finding> {
    let choices = || code_series(allowed, "or");
    Some(match field {
        Field::Set(found) => return unknown_value(page, key, found, allowed),
        Field::Missing => Finding::new(
            page.top(),
            format!("`{key}` is missing"),
            format!("add `{key}:` with one of {}", choices()),
        )
        .about(key),
        Field::Empty(span) => Finding::new(
            page.at(*span),
            format!("`{key}` is empty"),
            format!("use {}", choices()),
        )
        .about(key),
        Field::WrongType { span, found, .. } => Finding::new(
            page.at(*span),
            format!("`{key}` is {found}, not a single value"),
            format!("use {}", choices()),
        )
        .about(key),
    })
}

pub fn unknown_value<S: AsRef<str>>(
    page: &Page,
    noun: &str,
    found: &Spanned,
    allowed: &[S],
) -> Option<Finding> {
    if allowed.iter().any(|known| known.as_ref() == found.value) {
        return None;
    }
    let (place, message) = (
        page.at(found.span),
        format!("`{}` is not a {noun}", clip(&found.value, 60)),
    );
    let Some(meant) = nearest(&found.value, allowed) else {
        return Some(
            Finding::new(
                place,
                message,
                format!("use {}", code_series(allowed, "or")),
            )
            .about(&found.value),
        );
    };
    let fix = repair::values::respell(page, found, meant)
        .map(|fix| fix.guess_if(!meant.eq_ignore_ascii_case(&found.value)));
    Some(
        Finding::new(place, message, format!("did you mean `{meant}`?"))
            .about(&found.value)
            .fix(fix),
    )
}
