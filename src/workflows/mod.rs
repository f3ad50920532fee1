//! The mechanical part of three skills. Each has one command, with its own arguments and reports.

pub mod conflicts;
pub mod curate;
pub mod intake;
mod stack;

use std::sync::Arc;

use crate::source::SourceFile;

/// What a workflow's command has for the terminal. It is printed even if the command then fails.
#[derive(Default)]
pub struct Printout {
    /// For stdout, with users' text made harmless already.
    pub result: String,
    /// Lines for stderr.
    pub notes: Vec<String>,
    /// Whether the result holds an error that fails the run.
    pub has_errors: bool,
}

impl Printout {
    fn warn<'a>(&mut self, warnings: impl IntoIterator<Item = &'a String>) {
        for warning in warnings {
            self.notes.push(format!("warning: {warning}"));
        }
    }
}

/// `file` with a plain space for each no-break or other special one, which pasted text brings.
fn with_plain_spaces(file: &SourceFile) -> Arc<SourceFile> {
    let text = file
        .text
        .replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
    SourceFile::new(file.path.clone(), text, file.encoding)
}
