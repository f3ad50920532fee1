mod limitations;
mod metadata;
mod purpose;
mod shortcut;

use super::Finding;
use crate::{
    catalog::{Catalog, Skill},
    rules::Revisions,
    source::Span,
    sync::{OneSidedEdit, Side, Stated, Topic, one_sided},
};

const SYNC_HELP: &str = "run `skillkit sync` to carry the edit to the other files";

rule! {
    /// The purpose, shortcut, metadata or limitations differ between the three files.
    ///
    /// Each file is compared with SKILL.md's frontmatter. After an edit to any of them, `skillkit sync` makes the same
    /// edit in the others.
    ///
    /// - **Purpose.** `description` is compared with the README's "Purpose" section (else its first paragraph) and the
    ///   prompt file's `description`. Both may add further sentences.
    /// - **Shortcut.** The README states it, and neither its trigger section nor the prompt file gives another.
    /// - **Metadata.** If the README or the prompt file states a category or a tier, it must be the one in SKILL.md.
    /// - **Limitations.** Each entry has a counterpart in the README's "Limitations" and "Platform Limitations", taken
    ///   together, and the reverse. The same holds for SKILL.md's own section, and for a prompt file that lists any.
    ///   Entries may be reordered, merged and split. A line that only says there are none is not an entry.
    ///
    /// Saying the same thing in other words passes. A sentence that was copied and then edited in only one file does
    /// not. These differences are ignored: word order, punctuation, markup, word endings, contractions, a few
    /// introductory words, and splitting a sentence in two.
    ///
    /// | Difference | Is |
    /// |---|---|
    /// | Another number, name or negation; a missing entry; a purpose about something else | An error |
    /// | A word replaced, added or dropped; two entries with no word in common; a missing entry whose words another one has | A warning, since the meaning may be the same |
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
    code: Some("V-06"), name: "in-sync", severity: Error, each_skill: check, since: check_changes,
    task: TaskKind::Agreement
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some((page, metadata)) = skill.parsed() else {
        return Vec::new();
    };
    let mut findings = purpose::check(skill, page, catalog);
    findings.extend(shortcut::check(skill, page, catalog));
    findings.extend(metadata::check(
        skill,
        page,
        metadata,
        &catalog.config.settings,
    ));
    findings.extend(limitations::check(
        skill,
        page,
        metadata,
        &catalog.config.settings,
    ));
    findings
}

fn check_changes(revisions: &Revisions<'_>) -> Vec<Finding> {
    let name = format!("`{}`", revisions.revision);
    let mut findings = Vec::new();
    for &(now, then) in &revisions.changed_skills {
        let (stated, base) = (
            Stated::of(now, revisions.now),
            Stated::of(then, revisions.then),
        );
        findings.extend(one_sided_findings(
            now,
            revisions.now,
            [&stated, &base],
            &name,
        ));
    }
    findings
}

/// A warning for each paraphrase of which only one side has changed since `base`. Its name is a revision or a time.
pub fn one_sided_findings(
    skill: &Skill,
    catalog: &Catalog,
    [now, base]: [&Stated; 2],
    base_name: &str,
) -> Vec<Finding> {
    let edits = one_sided(skill, catalog, now, base);
    edits
        .iter()
        .filter_map(|edit| one_sided_finding(skill, edit, base_name))
        .collect()
}

fn one_sided_finding(skill: &Skill, edit: &OneSidedEdit, base: &str) -> Option<Finding> {
    let place = |(side, span): (Side, Span)| Some(side.page(skill)?.at(span));
    let what = if edit.topic == Topic::Purpose {
        "the purpose"
    } else {
        "this limitation"
    };
    let message = format!(
        "{what} has changed in {} since {base}, but not in {}",
        edit.changed.0.title(),
        edit.kept.0.title()
    );
    let help =
        "the two are in different words, so check that this one still holds, and reword it if not";
    let finding = Finding::new(place(edit.kept)?, message, help).about_its_text();
    Some(
        finding
            .related(place(edit.changed)?, "changed here")
            .minor(),
    )
}
