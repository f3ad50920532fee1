//! What a skill says in several places: how the copies are compared, and how one is rewritten.

pub mod compare;
mod side;
pub mod write;

pub use side::{Side, companions};
