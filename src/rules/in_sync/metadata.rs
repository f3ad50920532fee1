//! Whether a category or tier that the README or the prompt file states is SKILL.md's.

use super::SYNC_HELP;
use crate::{
    catalog::{Metadata, Page, Skill},
    config::Settings,
    rules::{Finding, repair},
    sync::{companions, compare::values::other_values},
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
