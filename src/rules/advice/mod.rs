//! Rules about whether a catalog is any good, as opposed to legal. `audit` runs them.

pub mod context_cost;
pub mod dead_weight;
pub mod draft;
pub mod missing_examples;
pub mod outdated_pattern;
pub mod risky_instruction;
pub mod stale_readme;
pub mod trigger_overlap;
pub mod version_mismatch;
pub mod weak_trigger;

mod outdated_table;
mod samples;
mod wording;

pub use samples::is_maintained_here;

use crate::{catalog::Catalog, source::Place};

/// Where a finding about no one skill points.
fn whole(catalog: &Catalog) -> Place {
    Place::whole_file(catalog.root().to_owned())
}
