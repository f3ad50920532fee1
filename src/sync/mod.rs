//! What a skill says in several places: how the copies are compared, merged and rewritten.

mod base;
mod calls;
pub mod compare;
pub mod index;
mod merge;
mod shown;
mod side;
mod stated;
pub mod words;
pub mod write;

pub use base::{BaseRecord, Bases, Reference};
pub use calls::{SlashCall, calls};
#[cfg(any(test, fuzzing))]
pub use merge::Edits;
pub use merge::{Differences, Disagreement, Merge, OneSidedEdit, one_sided, restated};
pub use shown::with_code;
pub use side::{Side, companions};
pub use stated::{Stated, Topic, purpose_of};
pub use write::Replacement;
