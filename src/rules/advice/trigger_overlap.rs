use crate::{
    catalog::{Catalog, Overlap},
    rules::Finding,
    text::phrasing::{clip, code_series, counted},
};

rule! {
    /// Two skills share a trigger phrase, or their descriptions are so close that a model must guess.
    ///
    /// Phrases are those that a description quotes and, under `catalog`, those in the README.
    /// Descriptions are close from 50% on (`overlap-percent`), by the words they share, with
    /// rare words counting most. Two close ones pass when one names the other skill, when both are parts of
    /// one skill, or when they share a template but not a subject: each is named for a language, a product or,
    /// in a series such as `azure-…`, a topic that the other is not about.
    /// Skills of different plugins are not compared.
    /// In a crowd of copies, each skill is reported with about three others. A pair is one finding,
    /// on the skill whose path sorts last, and a comment that silences it goes there.
    ///
    /// Bad, in `README.md`:
    /// ```markdown
    /// ## Trigger phrases
    /// - `/diff-summary`
    /// - this test fails at random
    /// ```
    /// Good:
    /// ```markdown
    /// ## Trigger phrases
    /// - `/diff-summary`
    /// - summarise this diff
    /// ```
    name: "trigger-overlap", severity: Advice, profiles: Both, whole_catalog: check
}

const MOST_WORDS_SHOWN: usize = 8;

fn check(catalog: &Catalog) -> Vec<Finding> {
    let report = |overlap: &Overlap| {
        let names = code_series(
            overlap.skills.map(|skill| &catalog.skills[skill].name),
            "and",
        );
        let (message, help) = match overlap.phrases.as_slice() {
            [] => (
                format!(
                    "the descriptions of {names} are {}% alike, sharing {}",
                    overlap.percent,
                    some(&overlap.words)
                ),
                "merge the two, or say in each description when to use the other instead",
            ),
            phrases => (
                format!(
                    "{names} share {}: {}",
                    counted(phrases.len(), "trigger phrase"),
                    some(phrases)
                ),
                "leave each phrase to one skill, and give the other a more specific one",
            ),
        };
        let [own, other] = overlap.places.clone();
        Finding::new(own, message, help)
            .about_its_text()
            .related(other, "the other skill")
    };
    catalog.overlaps().iter().map(report).collect()
}

fn some(items: &[String]) -> String {
    let shown = items
        .iter()
        .take(MOST_WORDS_SHOWN)
        .map(|item| clip(item, 80));
    match items.len().saturating_sub(MOST_WORDS_SHOWN) {
        0 => code_series(shown, "and"),
        rest => format!(
            "`{}` and {rest} more",
            shown.collect::<Vec<_>>().join("`, `")
        ),
    }
}
