use std::{collections::BTreeMap, path::Path, sync::Arc};

use crate::{
    change::{Edit, Step, apply_edits},
    source::{Files, ReadError, SourceFile, Span},
    syntax::Document,
};

/// A document and the edits gathered for it. Of two that overlap, the first stands.
pub struct RelinkedPage {
    pub document: Document,
    /// `None` for a span that is right as it is.
    settled: BTreeMap<Span, Option<String>>,
}

impl RelinkedPage {
    pub fn read(files: &Files, path: &Path) -> Result<Self, ReadError> {
        Self::of(files.read(path)?)
    }

    pub fn of(file: Arc<SourceFile>) -> Result<Self, ReadError> {
        Ok(Self {
            document: Document::parse(file)?,
            settled: BTreeMap::new(),
        })
    }

    /// Makes each edit whose span is still open. One that changes nothing only shields its span from later ones.
    pub fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for Edit { span, text } in edits {
            let takes_over = self.settled.get(&span) == Some(&None);
            if takes_over || !self.is_settled(span) {
                self.settled.insert(
                    span,
                    (self.document.file.slice(span) != text).then_some(text),
                );
            }
        }
    }

    pub fn is_settled(&self, span: Span) -> bool {
        let before = self
            .settled
            .range(..span)
            .next_back()
            .is_some_and(|(other, _)| other.end > span.start);
        before
            || self
                .settled
                .range(span..)
                .next()
                .is_some_and(|(other, _)| other.start < span.end || *other == span)
    }

    /// What is written in place of `old`, where that is the whole of an edited span.
    pub fn new_text_for(&self, old: &str) -> Option<&str> {
        self.spans_of(old).find_map(Option::as_deref)
    }

    pub fn has_settled(&self, old: &str) -> bool {
        self.spans_of(old).next().is_some()
    }

    fn spans_of<'a>(&'a self, old: &str) -> impl Iterator<Item = &'a Option<String>> {
        self.settled
            .iter()
            .filter(move |(span, _)| self.document.file.slice(**span) == old)
            .map(|(_, text)| text)
    }

    pub fn is_changed(&self) -> bool {
        self.settled.values().any(Option::is_some)
    }

    pub fn text(&self) -> String {
        let edits = self
            .settled
            .iter()
            .filter_map(|(&span, text)| Some(Edit::replace(span, text.as_ref()?)));
        apply_edits(&self.document.file, edits.collect())
    }

    /// The step that gives the file `text`, once it is at `path`.
    pub fn replacement(&self, path: &Path, text: &str) -> Option<Step> {
        let SourceFile {
            text: old,
            encoding,
            ..
        } = &*self.document.file;
        (text != old).then(|| Step::Replace {
            path: path.to_owned(),
            before: encoding.encode(old),
            after: encoding.encode(text),
        })
    }
}
