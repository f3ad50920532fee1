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
    /// What the scan of the bytes finds, which several rules ask about.
    scanned_paths: OnceLock<Vec<ScannedPath>>,
    scanned_names: OnceLock<ScannedNames>,
    names: OnceLock<Vec<NameReference>>,
}

#[derive(Clone, Debug)]
struct ScannedPath {
    written: WrittenPath,
    /// Set once a rule has wanted it.
    described: OnceLock<Box<PathReference>>,
}

#[derive(Clone, Debug)]
struct ScannedNames {
    in_sentences: Vec<NameReference>,
    /// Only a parse can tell which of these are entries of such a list.
    near_related_titles: Vec<NameReference>,
}

impl ReferenceIndex {
    /// The paths in `document` that `is_wanted`, in reading order.
    pub fn paths_where(
        &self,
        document: &Document,
        is_wanted: impl Fn(&WrittenPath) -> bool,
    ) -> Vec<&PathReference> {
        let scan = || {
            let found = path_shape::written_paths(&document.file.text, body_span(document));
            Vec::from_iter(found.map(|written| ScannedPath {
                written,
                described: OnceLock::new(),
            }))
        };
        let scanned = self.scanned_paths.get_or_init(scan).iter();
        let wanted: Vec<&ScannedPath> = scanned.filter(|path| is_wanted(&path.written)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let described =
            paths::describe(document.markdown(), wanted.iter().map(|path| &path.written));
        wanted
            .into_iter()
            .zip(described)
            .map(|(path, described)| &**path.described.get_or_init(|| Box::new(described)))
            .collect()
    }

    /// The names in `document` that `is_wanted`, in reading order.
    pub fn names_where(
        &self,
        document: &Document,
        is_wanted: impl Fn(&str, Naming) -> bool,
    ) -> Vec<NameReference> {
        let text = &document.file.text;
        let is_wanted = |name: &NameReference| is_wanted(&text[name.span.range()], name.naming);
        let scanned = self.scanned_names.get_or_init(|| ScannedNames {
            in_sentences: names::in_sentences(text, body_span(document)),
            near_related_titles: names::near_related_titles(text, body_span(document)),
        });
        let mut possible = scanned
            .in_sentences
            .iter()
            .chain(&scanned.near_related_titles);
        if !possible.any(is_wanted) {
            return Vec::new();
        }
        let all = self
            .names
            .get_or_init(|| names::all(document.markdown(), &scanned.in_sentences));
        all.iter().copied().filter(is_wanted).collect()
    }
}

fn body_span(document: &Document) -> Span {
    Span::new(document.body_start, document.file.text.len())
}
