//! How the copies of a statement differ. V-06 words its findings from this, and the merge goes by it too.

pub mod limitations;
pub mod matching;
pub mod passage;
pub mod purpose;
pub mod values;
pub mod verbatim;
pub mod verdict;
