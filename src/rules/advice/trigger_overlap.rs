use crate::{
    catalog::{Catalog, Overlap},
    rules::Finding,
    text::phrasing::{clip, code_series, counted, some_as_code},
};

rule! {
    /// Two skills share a trigger phrase, or their descriptions are so close that a model must guess.
    ///
    /// Phrases are those that a description quotes and, under `catalog`, those in the README.
    /// Descriptions are close from 50% on (`overlap-percent`), by the words they share, with
    /// rare words counting most. Skills of different plugins are not compared, and these pairs pass:
    ///
    /// - A skill that hands work to the other. The signs are that one description names the other skill, one skill lies
    ///   inside the other, one is named after their plugin, or one has the family's name (`azure` beside `azure-sql`)
    ///   and its body names the other.
    /// - A series: the two share a template, and each has a language, a product or a topic that the other lacks.
    /// - Versions of one thing, such as `numba-0-65-0` and `numba-0-65-1`.
    ///
    /// A pair is only noted as a fact if it is less than 20 points over the threshold, or if the two are plainly meant
    /// to differ: one's body names the other, each has a topic of its own, or they share few of their phrases. It is
    /// always advice if both READMEs list the same phrase, or if the descriptions are 95% alike.
    ///
    /// Where many skills are nearly the same, not every pair is reported, but each skill is named at least once. A pair
    /// is one finding, on the skill whose path sorts last, and a comment that silences it goes there. Where pairs link
    /// up into a group, `audit` advises on one and notes the others.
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
    name: "trigger-overlap", severity: Advice, profiles: Both, whole_catalog: check,
    task: TaskKind::Overlaps
}

const MAX_WORDS_SHOWN: usize = 8;

/// How many points over the threshold a pair must be for its likeness alone to call for a change.
const CLEAR_MARGIN: usize = 20;
/// From this likeness on, a model cannot tell two descriptions apart, whatever the names say.
const NEARLY_SAME_PERCENT: usize = 95;

fn check(catalog: &Catalog) -> Vec<Finding> {
    let overlaps = catalog.overlaps();
    // Each skill points to an earlier one of its group, and the first to itself.
    let mut links: Vec<usize> = (0..catalog.skills.len()).collect();
    for overlap in overlaps {
        if calls_for_change(overlap, catalog) {
            let [a, b] = overlap
                .skills
                .map(|skill| first_of_group(&mut links, skill));
            links[a.max(b)] = a.min(b);
        }
    }
    let mut findings = Vec::new();
    for overlap in overlaps {
        let group = first_of_group(&mut links, overlap.skills[0]);
        findings.push(report(overlap, catalog).caused_by(group.to_string()));
    }
    findings
}

/// Shortens the way as it goes, so that a crowd of copies takes no quadratic time.
fn first_of_group(links: &mut [usize], mut skill: usize) -> usize {
    while links[skill] != skill {
        links[skill] = links[links[skill]];
        skill = links[skill];
    }
    skill
}

fn report(overlap: &Overlap, catalog: &Catalog) -> Finding {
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
        .fact_if(!calls_for_change(overlap, catalog))
}

fn calls_for_change(overlap: &Overlap, catalog: &Catalog) -> bool {
    let definition = catalog.skills[overlap.skills[0]].definition.path();
    let is_in_readme = overlap.places[0].file.path != definition;
    if overlap.percent >= NEARLY_SAME_PERCENT {
        return true;
    }
    if is_in_readme {
        return super::samples::keeps_convention(&catalog.skills[overlap.skills[0]], catalog);
    }
    let threshold = catalog.config.thresholds(definition).overlap_percent;
    let is_clear = !overlap.phrases.is_empty() || overlap.percent >= threshold + CLEAR_MARGIN;
    is_clear && !overlap.is_deliberate
}

fn some(items: &[String]) -> String {
    let clipped: Vec<_> = items.iter().map(|item| clip(item, 80)).collect();
    some_as_code(&clipped, MAX_WORDS_SHOWN)
}
