//! The edits that bring one of a skill's files into line with another.

pub mod markup;
