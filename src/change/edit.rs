use crate::source::{SourceFile, Span};

/// New text for a range of a file. Its `\n` stand for the file's own line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }

    /// The new text, with the line ends of `file`.
    pub fn text_for(&self, file: &SourceFile) -> String {
        self.text
            .replace("\r\n", "\n")
            .replace('\n', file.line_end())
    }
}

/// The text of `file` after `edits`, which must not overlap.
pub fn apply_edits(file: &SourceFile, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| edit.span);
    let mut text = String::with_capacity(file.text.len());
    let mut copied_to = 0;
    for edit in edits {
        text.push_str(&file.text[copied_to..edit.span.start]);
        text.push_str(&edit.text_for(file));
        copied_to = edit.span.end;
    }
    text + &file.text[copied_to..]
}
