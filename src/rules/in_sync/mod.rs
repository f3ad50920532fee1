mod limitations;
mod matching;
mod purpose;
mod shortcut;
mod shown;
mod verdict;

use super::{Finding, repair};
use crate::{
    catalog::{Catalog, Metadata, Page, Skill, stated},
    config::Settings,
    text::plain_words,
};

rule! {
    /// The purpose, shortcut, metadata or limitations differ between the three files.
    ///
    /// Each file is compared with SKILL.md's frontmatter. After an edit to any of them, `skillkit sync` carries it to the
    /// others.
    ///
    /// - **Purpose.** `description` is compared with the README's "Purpose" section (else its first paragraph) and the
    ///   prompt file's `description`. Both may go on in sentences of their own.
    /// - **Shortcut.** The README states it, and neither its trigger section nor the prompt file gives another.
    /// - **Metadata.** A category or tier that the README or prompt file states is SKILL.md's.
    /// - **Limitations.** Each entry has a counterpart in the README's "Limitations" and "Platform Limitations", taken
    ///   together, and the reverse. The same holds for SKILL.md's own section, and for a prompt file that lists any.
    ///   Entries may be reordered, merged and split. A line that only says there are none is not an entry.
    ///
    /// A paraphrase is in sync, and a copy that was edited on one side is not. Order, punctuation, markup, inflection,
    /// contractions, a lead-in and a split sentence are no edit.
    ///
    /// | Difference | Is |
    /// |---|---|
    /// | Another number, name or negation; a missing entry; a purpose about something else | An error |
    /// | A word replaced, added or dropped; two entries with no word in common | A warning, since the meaning may be the same |
    ///
    /// `purpose-sync = "exact"` and `limitations-sync = "exact"` ask for word-for-word copies, of the description's first
    /// sentence and of each entry. Any difference is then an error.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Limitations
    /// - Reads at most 80 files of a diff.
    /// - Does not run tests.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Limitations
    /// - It never runs the tests.
    /// - At most fifty files of a diff are read.
    /// ```
    code: Some("V-06"), name: "in-sync", severity: Error, each_skill: check
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some((page, metadata)) = skill.parsed() else { return Vec::new() };
    let mut findings = purpose::check(skill, page, catalog);
    findings.extend(shortcut::check(skill, page, catalog));
    findings.extend(stated_metadata(skill, page, metadata, &catalog.config.settings));
    findings.extend(limitations::check(skill, page, metadata, &catalog.config.settings));
    findings
}

/// The README and the prompt file, with what messages call them.
fn companions(skill: &Skill) -> impl Iterator<Item = (&Page, &'static str)> {
    [(skill.readme().map(|readme| readme.0), "the README"), (skill.prompt(), "the prompt file")]
        .into_iter()
        .filter_map(|(page, title)| Some((page?, title)))
}

fn stated_metadata(skill: &Skill, definition: &Page, metadata: &Metadata, settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (key, field, allowed) in
        [("category", &metadata.category, &settings.categories), ("tier", &metadata.tier, &settings.tier_names())]
    {
        let Some(truth) = field.get().filter(|truth| allowed.contains(&truth.value)) else { continue };
        // A README repeats the description, whatever that says.
        let description = plain_words(metadata.description.text().unwrap_or_default());
        let is_quoted = |value: &str| description.contains(&format!("{key} {}", value.to_lowercase()));
        for (page, title) in companions(skill) {
            // "Category: security" may be about the skill's subject; only a value that could be the skill's own counts.
            let is_another = |value: &str| {
                !value.eq_ignore_ascii_case(&truth.value)
                    && (value.parse::<u32>().is_ok() || allowed.iter().any(|known| known.eq_ignore_ascii_case(value)))
            };
            findings.extend(
                stated(page, key).into_iter().filter(|found| is_another(&found.value) && !is_quoted(&found.value)).map(
                    |found| {
                        let message = format!(
                            "{title} gives the {key} as `{}`, but SKILL.md says `{}`",
                            found.value, truth.value
                        );
                        Finding::new(page.at(found.span), message, format!("write `{}`", truth.value))
                            .related(definition.at(truth.span), format!("the skill's {key}"))
                            .fix(repair::values::respell(page, &found, &truth.value).map(|fix| fix.guess_if(true)))
                    },
                ),
            );
        }
    }
    findings
}
