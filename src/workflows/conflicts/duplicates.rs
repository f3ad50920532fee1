//! Groups the statements that say the same, each group under the one to keep.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    reading::{Footing, Side, is_plain},
    statement::Section,
};
use crate::text::{Comparison, phrasing::counted, plain_words};

/// With fewer words, an item without an id takes its meaning from the list that it is in.
const FEWEST_WORDS: usize = 3;

/// One requirement that is stated more than once.
pub struct Duplicate {
    /// Positions among the statements; the first is the one to keep.
    pub sources: Vec<usize>,
    pub is_exact: bool,
    pub scope: &'static str,
    pub recommendation: String,
}

impl Duplicate {
    fn of(sources: Vec<usize>, sides: &[Side<'_>]) -> Self {
        let kept = sides[sources[0]].statement;
        let mut statements = sources.iter().map(|&at| sides[at].statement);
        let is_within_spec = statements
            .clone()
            .all(|statement| statement.is_beside(kept));
        let is_exact = statements
            .clone()
            .all(|statement| plain_words(&statement.text) == plain_words(&kept.text));
        let repeats = match sources[1..] {
            [only] => sides[only].statement.label(),
            _ => format!("the other {}", counted(sources.len() - 1, "statement")),
        };
        let recommendation =
            if is_within_spec && statements.all(|statement| statement.section == kept.section) {
                format!("Merge {repeats} into {}.", kept.label())
            } else {
                format!(
                    "Keep {}, and replace {repeats} with a reference to it.",
                    kept.label()
                )
            };
        Self {
            sources,
            is_exact,
            scope: if is_within_spec {
                "WithinSpec"
            } else {
                "AcrossSpecs"
            },
            recommendation,
        }
    }
}

pub fn find(sides: &[Side<'_>]) -> Vec<Duplicate> {
    let mut order: Vec<Side<'_>> = sides
        .iter()
        .copied()
        .filter(|&side| could_be_merged(side))
        .collect();
    order.sort_by_key(|side| {
        (
            side.statement.section,
            std::cmp::Reverse(side.reading.terms.len()),
        )
    });
    let (mut by_claims, mut by_label) = (FxHashMap::default(), FxHashMap::default());
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for side in order {
        let same = *by_claims.entry(side.reading.gist()).or_insert(side);
        let label = side.reading.label.as_ref();
        let fuller = label.map(|label| {
            *by_label
                .entry((side.statement.path(), label))
                .or_insert(side)
        });
        let kept = if same.at == side.at {
            fuller.filter(|&fuller| is_abridged(side, fuller))
        } else {
            Some(same)
        };
        let is_mergeable = |kept: &Side<'_>| {
            let has_two_labels = label
                .zip(kept.reading.label.as_ref())
                .is_some_and(|(a, b)| a != b);
            let has_two_priorities = side
                .statement
                .priority
                .zip(kept.statement.priority)
                .is_some_and(|(a, b)| a != b);
            kept.at != side.at
                && kept.footing(side) == Footing::Same
                && !has_two_labels
                && !has_two_priorities
        };
        if let Some(kept) = kept.filter(is_mergeable) {
            by_claims.insert(side.reading.gist(), kept);
            groups
                .entry(kept.at)
                .or_insert_with(|| vec![kept.at])
                .push(side.at);
        }
    }
    groups
        .into_values()
        .map(|sources| Duplicate::of(sources, sides))
        .collect()
}

/// A spec may repeat a decision, a scenario is there to restate its requirement, and each entity needs its own fields.
fn could_be_merged(
    Side {
        statement, reading, ..
    }: Side<'_>,
) -> bool {
    let is_field = statement.section == Section::Entity && !statement.is_title;
    let is_whole = statement.id.is_some() || reading.terms.len() >= FEWEST_WORDS;
    !statement.is_decision()
        && !statement.section.is_example()
        && !is_field
        && is_whole
        && !reading.claims.is_empty()
}

/// Whether `short` is `full` with some detail left out. Under one label in one spec, that is a draft left behind;
/// anywhere else, the missing word may be the point.
fn is_abridged(short: Side<'_>, full: Side<'_>) -> bool {
    const ONE_FRAME: f32 = 0.75;
    let comparison = Comparison::of(&short.reading.wording, &full.reading.wording);
    let adds_nothing = short
        .reading
        .words()
        .all(|word| full.reading.wording.has(&word.key));
    let lacks_only_detail =
        comparison.only_right().all(is_plain) && comparison.only_left().next().is_none();
    comparison.frame >= ONE_FRAME
        && comparison.moved.is_empty()
        && adds_nothing
        && lacks_only_detail
}
