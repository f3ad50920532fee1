//! What the tests of several rules share.

pub mod advice;
pub mod edits;
pub mod examples;
pub mod first_run;
pub mod hosts;
pub mod plugins;
pub mod tides;
pub mod wording;
