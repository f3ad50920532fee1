//! The conflict report, the report of duplicates, and both as JSON.

mod json;
mod markdown;

pub use json::json;
pub use markdown::{about, duplicates, markdown};

use crate::workflows::conflicts::Analysis;

/// The features that the statements at `sources` belong to, sorted, each once.
fn features<'a>(
    analysis: &'a Analysis,
    sources: impl IntoIterator<Item = &'a usize>,
) -> Vec<&'a str> {
    let features = sources
        .into_iter()
        .filter_map(|&at| analysis.statements[at].feature.as_deref());
    features
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
