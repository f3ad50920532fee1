//! Runs the rules, and decides which of their findings are reported.
//!
//! A finding passes through these files in order: `checker` raises it, `settle` applies suppression comments and
//! settings, `baseline` and `since` take out what is known, and `fold` joins those that are one fault.

mod baseline;
mod checker;
mod coverage;
mod fingerprint;
mod fold;
mod grounds;
mod house;
mod known_rules;
mod one_rule;
mod outcome;
mod settle;
mod since;
mod suppression;
mod unstaged;

pub use baseline::{Baseline, Surplus};
pub use checker::{Checker, Skipped, validate};
pub use fingerprint::{Fingerprint, Hashes};
pub use fold::MIN_SHARED;
pub use grounds::Grounds;
pub use known_rules::{all_rules, ensure_rules_exist, find_rule};
pub use outcome::{Diagnostic, Outcome};
pub use since::Past;
pub use suppression::MARKER as SUPPRESSION_MARKER;
