//! Builds the larger fixes, so that the rules stay about finding faults.
//! `validate` builds every fix just to count it, so none may search the catalog.

pub mod category;
pub mod files;
pub mod keys;
pub mod limitations;
pub mod prose;
pub mod values;

use crate::{catalog::Catalog, rules::Fix};

/// The fix that `build` makes to give a skill the catalog's keys or files. Where the profile is only presumed, it will
/// be withheld, so an empty one stands for it: to build one for every skill would double the time of a first run.
fn if_wanted(catalog: &Catalog, build: impl FnOnce() -> Option<Fix>) -> Option<Fix> {
    if catalog.is_profile_presumed() {
        return Some(Fix::new("", []).for_catalog());
    }
    build()
}
