use super::{Finding, repair};
use crate::{
    catalog::{Catalog, Skill, Triggers},
    text::{phrasing::thousands, word_count},
};

rule! {
    /// The README has no trigger phrase that is short enough to type.
    ///
    /// A phrase may have up to 8 words (`max-trigger-words` in `skillkit.toml`), and the shortcut counts as a phrase.
    /// If at least one phrase is short enough, a longer one is only a warning. Phrases may be in bullets, numbers or a
    /// table; an explanation after a dash or outside the quotes is not counted. More than 1,000 phrases is an error.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Trigger phrases
    /// - please read through my diff and write a summary for the reviewers
    /// ```
    /// Good:
    /// ```markdown
    /// ## Trigger phrases
    /// - `/diff-summary`
    /// - summarise this diff
    /// ```
    code: Some("V-04"), name: "trigger-phrases", severity: Error, each_skill: check,
    task: TaskKind::Shortcuts
}

pub(super) const MAX_PHRASES: usize = 1_000;

pub(super) fn has_short_phrase(triggers: &Triggers, skill: &Skill, catalog: &Catalog) -> bool {
    let limit = catalog
        .config
        .thresholds(skill.definition.path())
        .max_trigger_words;
    triggers
        .phrases
        .iter()
        .any(|phrase| word_count(&phrase.value) <= limit)
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some((readme, triggers)) = skill
        .readme()
        .and_then(|readme| Some((readme, readme.triggers()?)))
    else {
        return Vec::new();
    };
    let (limit, shortcut) = (
        catalog
            .config
            .thresholds(skill.definition.path())
            .max_trigger_words,
        skill.shortcut(),
    );
    let heading = readme.at(triggers.heading);
    match triggers.phrases.len() {
        0 => {
            let help = format!("add a list that starts with `{shortcut}`");
            let finding = Finding::new(heading, "the section lists no trigger phrase", help);
            return vec![finding.fix(repair::prose::shortcut(skill, catalog))];
        }
        count if count > MAX_PHRASES => {
            let message = format!(
                "the section lists {} trigger phrases; the limit is {}",
                thousands(count),
                thousands(MAX_PHRASES)
            );
            return vec![Finding::new(
                heading,
                message,
                "keep the few that people really type",
            )];
        }
        _ => {}
    }
    let long = triggers
        .phrases
        .iter()
        .map(|phrase| (readme.at(phrase.span), word_count(&phrase.value)))
        .filter(|(_, words)| *words > limit);
    if has_short_phrase(triggers, skill, catalog) {
        let too_long = |(place, words)| {
            Finding::new(
                place,
                format!("this trigger phrase has {words} words; the limit is {limit}"),
                "shorten it",
            )
            .about_its_text()
        };
        return long.map(too_long).map(Finding::minor).collect();
    }
    Vec::from_iter(long.min_by_key(|(_, words)| *words).map(|(place, words)| {
        let message = format!(
            "no trigger phrase is short: the shortest has {words} words, and the limit is {limit}"
        );
        Finding::new(place, message, format!("shorten one, or add `{shortcut}`"))
            .about_its_text()
            .fix(repair::prose::shortcut(skill, catalog))
    }))
}
