//! Whether a category or tier that the README or the prompt file states is SKILL.md's.

use super::{shown::SYNC_HELP, side::companions};
use crate::{
    catalog::{Metadata, Page, Skill, stated},
    config::Settings,
    rules::{Finding, repair},
    source::Spanned,
    text::plain_words,
};

pub fn check(
    skill: &Skill,
    definition: &Page,
    metadata: &Metadata,
    settings: &Settings,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (key, field) in [("category", &metadata.category), ("tier", &metadata.tier)] {
        let Some(truth) = field.get() else { continue };
        for (page, title) in companions(skill) {
            findings.extend(
                other_values(skill, page, key, settings)
                    .into_iter()
                    .map(|found| {
                        let message = format!(
                            "{title} gives the {key} as `{}`, but SKILL.md says `{}`",
                            found.value, truth.value
                        );
                        Finding::new(
                            page.at(found.span),
                            message,
                            format!("write `{}`, or {SYNC_HELP}", truth.value),
                        )
                        .about(key)
                        .related(definition.at(truth.span), format!("the skill's {key}"))
                        .fix(
                            repair::values::respell(page, &found, &truth.value)
                                .map(|fix| fix.guess_if(true)),
                        )
                    }),
            );
        }
    }
    findings
}

/// What `page` gives for `key`, which is "category" or "tier", other than SKILL.md's valid value.
pub fn other_values(skill: &Skill, page: &Page, key: &str, settings: &Settings) -> Vec<Spanned> {
    let (Some(metadata), mut found) = (&skill.metadata, stated(page, key)) else {
        return Vec::new();
    };
    if found.is_empty() {
        return found;
    }
    let (field, allowed) = if key == "tier" {
        (&metadata.tier, settings.tier_names())
    } else {
        (&metadata.category, settings.categories.clone())
    };
    let Some(truth) = field.get().filter(|truth| allowed.contains(&truth.value)) else {
        return Vec::new();
    };
    // A README repeats the description, whatever that says.
    let description = plain_words(metadata.description.text().unwrap_or_default());
    let is_quoted = |value: &str| description.contains(&format!("{key} {}", value.to_lowercase()));
    // "Category: security" may be about the skill's subject; only a value that could be the skill's own counts.
    let is_another = |value: &str| {
        !value.eq_ignore_ascii_case(&truth.value)
            && (value.parse::<u32>().is_ok()
                || allowed
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(value)))
    };
    found.retain(|found| is_another(&found.value) && !is_quoted(&found.value));
    found
}
