//! Which skill a request selects: a lexical stand-in for a host's model, or the user's own model.

mod check;
mod judge;
mod suite;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use check::{CheckedSuite, Miss, check};
pub use judge::Judge;
pub use suite::{Expected, Suite};

use crate::{catalog::Catalog, text::Request};

#[derive(Serialize)]
pub struct Match<'a> {
    pub skill: &'a str,
    pub score: f64,
    /// The request's words that matched.
    pub terms: Vec<String>,
}

/// The positions of the skills that a request can select.
fn offered(catalog: &Catalog) -> FxHashSet<usize> {
    catalog.distinct().map(|(position, _)| position).collect()
}

/// The best `limit` skills for `request`, best first.
pub fn matches<'a>(catalog: &'a Catalog, request: &str, limit: usize) -> Vec<Match<'a>> {
    let request = Request::new(request, catalog.search_index());
    let offered = offered(catalog);
    let best = request
        .hits()
        .into_iter()
        .filter(|hit| offered.contains(&hit.document))
        .take(limit);
    best.map(|hit| Match {
        skill: &catalog.skills[hit.document].name,
        score: (f64::from(hit.score) * 1000.0).round() / 1000.0,
        terms: request.words_matching(hit.document),
    })
    .collect()
}

/// The skill that `judge` chooses for `request`, if any.
pub fn judged<'a>(
    catalog: &'a Catalog,
    request: &str,
    judge: &Judge,
) -> anyhow::Result<Vec<Match<'a>>> {
    let chosen = judge
        .choose(catalog, &[request])?
        .remove(0)
        .map_err(anyhow::Error::msg)?;
    Ok(chosen
        .map(|position| Match {
            skill: &catalog.skills[position].name,
            score: 1.0,
            terms: Vec::new(),
        })
        .into_iter()
        .collect())
}
