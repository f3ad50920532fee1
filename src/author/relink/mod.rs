//! Keeps a document's links leading to the same files when it, or they, move.

mod anchors;
mod draft;
mod label;
mod relocation;
mod target;

use std::path::{Path, PathBuf};

pub use draft::RelinkedPage;
pub use label::whole_names;
pub use relocation::Relocation;
pub use target::way_like;
use target::{LinkTarget, decoded_path, follow};

use crate::{
    catalog::references::{Base, ReferenceIndex},
    change::Edit,
    source::{Files, Span, paths},
    syntax::{
        Document,
        markdown::{Link, LinkKind, has_scheme, possible_links},
    },
    text::is_stand_in_target,
};

pub struct Relinker<'a> {
    files: &'a Files,
    root: &'a Path,
    /// Where a link that starts with `/` is read from.
    top: &'a Path,
    relocation: &'a Relocation,
}

/// What becomes of one link.
struct Rerouted<'a> {
    from: PathBuf,
    to: PathBuf,
    /// False where `from` is an emptied folder, and `to` only stands in for it.
    is_followed: bool,
    /// The move that takes `from` along.
    carrier: Option<(&'a Path, &'a Path)>,
    /// The old and the new way there: decoded, and then as written.
    ways: Vec<(String, String)>,
}

impl<'a> Relinker<'a> {
    pub fn new(files: &'a Files, root: &'a Path, relocation: &'a Relocation) -> Self {
        Self {
            files,
            root,
            top: paths::repository_top(root).unwrap_or(root),
            relocation,
        }
    }

    /// Rewrites the links of `draft`, and their text where that spells the old path.
    pub fn relink(&self, draft: &mut RelinkedPage) {
        let document = &draft.document;
        if !may_have_local_links(document) && !document.body().contains("#file:") {
            return;
        }
        let (file, markdown) = (&document.file, document.markdown());
        let (mut edits, mut labels) = (Vec::new(), Vec::new());
        for link in markdown.links.iter().chain(&self.attachments(document)) {
            let Some(target) = LinkTarget::read(file, link.target_span, &link.target) else {
                continue;
            };
            edits.extend(
                target
                    .anchor
                    .map(|anchor| Edit::replace(anchor, file.slice(anchor))),
            );
            let Some(mut rerouted) = self.reroute(document.path(), &target.path) else {
                continue;
            };
            let way = &rerouted.ways[0].1;
            let written = if *way == target.path {
                target.written.to_owned()
            } else {
                target.spell(way)
            };
            edits.push(Edit::replace(target.span, &written));
            rerouted.ways.push((target.written.to_owned(), written));
            labels.extend(label_of(document, link).map(|label| (label, rerouted)));
        }
        for reference in &markdown.references {
            let rerouted = self.reroute(document.path(), &decoded_path(&reference.value));
            labels.extend(rerouted.map(|rerouted| (reference.span, rerouted)));
        }
        edits.extend(
            labels
                .iter()
                .flat_map(|(label, link)| label::edits(file, *label, link, self.root)),
        );
        // `edit` lets a span that needed no change be taken over, which a less sure reading must not do.
        let mut seen = rustc_hash::FxHashSet::default();
        edits.retain(|edit| seen.insert(edit.span));
        draft.edit(edits);
    }

    fn reroute(&self, page: &Path, way: &str) -> Option<Rerouted<'a>> {
        let from = self
            .resolve(page, way)
            .filter(|_| !way.is_empty() && !has_scheme(way))?;
        let carrier = self
            .relocation
            .carrier(&from)
            .map(|(from, to)| (from.as_path(), to.as_path()));
        // `../{name}/notes.md` is a pattern for the reader to fill in, not a way from here.
        if carrier.is_none() && is_stand_in_target(way) && self.files.kind(&from).is_none() {
            return None;
        }
        let to = self.relocation.new_target(&from);
        let new_way = match way.strip_prefix('/') {
            Some(from_top) => format!("/{}", way_like(from_top, self.top, &to)),
            None => way_like(way, paths::parent(&self.relocation.new_path(page)), &to),
        };
        let is_followed = !self.relocation.emptied.contains(&from);
        Some(Rerouted {
            from,
            to,
            is_followed,
            carrier,
            ways: vec![(way.to_owned(), new_way)],
        })
    }

    fn resolve(&self, page: &Path, way: &str) -> Option<PathBuf> {
        match way.strip_prefix('/') {
            // Unless it names a file, it is more likely a page of some site.
            Some(from_top) => {
                follow(self.top, from_top).filter(|path| self.files.kind(path).is_some())
            }
            None => follow(paths::parent(page), way),
        }
    }

    /// Each `#file:path` that names a file.
    fn attachments(&self, document: &Document) -> Vec<Link> {
        let references = ReferenceIndex::default();
        let mut links = Vec::new();
        for path in references.paths_where(document, |path| path.base == Base::Attachment) {
            let file = self.resolve(document.path(), &path.target);
            if file.is_some_and(|file| self.files.kind(&file).is_some()) {
                links.push(Link {
                    kind: LinkKind::Definition { is_used: true },
                    target: path.target.clone(),
                    target_span: path.span,
                });
            }
        }
        links
    }
}

/// Most pages have none, and then need not be parsed.
fn may_have_local_links(document: &Document) -> bool {
    possible_links(&document.file.text, document.body_start)
        .next()
        .is_some()
}

fn label_of(document: &Document, link: &Link) -> Option<Span> {
    match link.kind {
        LinkKind::Inline { label, .. } => Some(label),
        LinkKind::Definition { .. } => None,
        LinkKind::Html => {
            let text = &document.file.text;
            text[..link.target_span.start]
                .trim_end_matches(['"', '\''])
                .ends_with("href=")
                .then_some(())?;
            let rest = &text[link.target_span.end..];
            let rest = &rest[..rest.floor_char_boundary(1024)];
            let (start, end) = (rest.find('>')? + 1, rest.find("</a>")?);
            (start <= end).then(|| Span::new(start, end).shifted(link.target_span.end))
        }
    }
}
