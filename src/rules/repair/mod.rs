//! Builds the larger fixes, so that the rules stay about finding faults.
//! `validate` builds every fix just to count it, so none may search the catalog.

pub mod category;
pub mod files;
pub mod keys;
pub mod limitations;
pub mod prose;
pub mod values;
