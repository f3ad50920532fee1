//! A heading that names what moved changes with it, and so must the links to that heading.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{LinkTarget, RelinkedPage, Relinker, may_have_local_links};
use crate::{
    change::Edit,
    source::SourceFile,
    syntax::{
        Document,
        markdown::{BlockKind, slug},
    },
};

impl Relinker<'_> {
    /// Call it last, once `drafts` have all their other edits.
    pub fn follow_headings(&self, drafts: &mut [RelinkedPage]) {
        let changed = drafts.iter().filter(|draft| draft.is_changed());
        let renamed: FxHashMap<(PathBuf, String), String> =
            changed.flat_map(renamed_anchors).collect();
        if renamed.is_empty() {
            return;
        }
        for draft in drafts
            .iter_mut()
            .filter(|draft| may_have_local_links(&draft.document))
        {
            let document = &draft.document;
            let edits = document.markdown().links.iter().filter_map(|link| {
                let target = LinkTarget::read(&document.file, link.target_span, &link.target)?;
                let anchor = target.anchor?;
                let page = if target.path.is_empty() {
                    document.path().to_owned()
                } else {
                    self.resolve(document.path(), &target.path)?
                };
                Some(Edit::replace(
                    anchor,
                    renamed.get(&(page, document.file.slice(anchor).to_owned()))?,
                ))
            });
            draft.edit(edits.collect::<Vec<_>>());
        }
    }
}

fn renamed_anchors(draft: &RelinkedPage) -> Vec<((PathBuf, String), String)> {
    let file = &draft.document.file;
    let Ok(edited) = Document::parse(SourceFile::new(
        file.path.clone(),
        draft.text(),
        file.encoding,
    )) else {
        return Vec::new();
    };
    let pairs = slugs(&draft.document)
        .zip(slugs(&edited))
        .filter(|(old, new)| old != new);
    pairs
        .map(|(old, new)| ((file.path.clone(), old), new))
        .collect()
}

fn slugs(document: &Document) -> impl Iterator<Item = String> {
    let markdown = document.markdown();
    let headings = markdown
        .blocks
        .iter()
        .filter(|block| matches!(block.kind, BlockKind::Heading(_)));
    headings.map(|block| slug(&markdown.text(block)))
}
