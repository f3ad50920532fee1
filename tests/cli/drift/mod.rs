//! Finding drift, ending it, and reporting only what is new.

mod any_edit;
mod findings;
mod kept_words;
mod since;
mod sync;

const PURPOSE: &str = "Summarises a diff for its reviewers.";
const LIMIT: &str = "Does not run tests.";
