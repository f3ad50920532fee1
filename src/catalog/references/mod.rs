//! The index of what a page refers to: its links, paths and names, each with its span and its use.
//!
//! The index is made from the parse tree. Parsing is most of the cost of a page, so a rule says what
//! it is looking for, and the page is parsed only if a scan of its bytes finds something of the kind.

pub(super) mod links;
mod mention;
mod names;
mod path_shape;
mod paths;

use std::sync::OnceLock;

pub use mention::{Mention, following, line_around};
pub use names::{NameReference, Naming, tool_servers};
pub use path_shape::{Base, PathAround, WrittenPath, home_folders};
pub use paths::{PathReference, PathRole, is_shell_language};

use crate::{source::Span, syntax::Document};

/// The paths and the names of one page. Each list is made when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct ReferenceIndex {
    paths: OnceLock<Vec<PathReference>>,
    names: OnceLock<Vec<NameReference>>,
}

impl ReferenceIndex {
    /// The paths in `document` that `is_wanted`, in reading order.
    pub fn paths_where(
        &self,
        document: &Document,
        is_wanted: impl Fn(&WrittenPath) -> bool,
    ) -> Vec<&PathReference> {
        let body = body_span(document);
        let mut written = path_shape::written_paths(&document.file.text, body);
        if self.paths.get().is_none() && !written.any(|path| is_wanted(&path)) {
            return Vec::new();
        }
        let all = self
            .paths
            .get_or_init(|| paths::all(document.markdown(), body));
        all.iter().filter(|path| is_wanted(path)).collect()
    }

    /// The names in `document` that `is_wanted`, in reading order.
    pub fn names_where(
        &self,
        document: &Document,
        is_wanted: impl Fn(&str, Naming) -> bool,
    ) -> Vec<NameReference> {
        let (text, body) = (&document.file.text, body_span(document));
        let is_wanted = |name: &NameReference| is_wanted(&text[name.span.range()], name.naming);
        if self.names.get().is_none()
            && !names::may_list_related(text, body)
            && !names::in_sentences(text, body).iter().any(is_wanted)
        {
            return Vec::new();
        }
        let all = self
            .names
            .get_or_init(|| names::all(document.markdown(), body));
        all.iter().copied().filter(is_wanted).collect()
    }
}

fn body_span(document: &Document) -> Span {
    Span::new(document.body_start, document.file.text.len())
}
