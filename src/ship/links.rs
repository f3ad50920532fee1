//! Keeps relative links working when their page is copied somewhere else.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::source::Source;
use crate::{
    catalog::{
        LinkStatus, LocalLink, Page,
        references::{Base, PathRole, WrittenPath},
    },
    change::Edit,
    source::{Place, Span, paths},
    syntax::markdown::{LinkKind, escape_target},
    text::phrasing::clip,
};

/// A link whose target does not come along, so that the copy has only its text.
pub struct LostLink {
    pub place: Place,
    pub target: PathBuf,
}

impl LostLink {
    pub fn warning(&self, source: &Source) -> String {
        let Place { file, span } = &self.place;
        format!(
            "{}:{}: `{}` does not come along, so the copy keeps only the link's text",
            source.display(&file.path),
            self.place.start().line,
            clip(file.slice(*span), 120)
        )
    }
}

/// The edits for a copy of `page` at `to`. `locate` says where the copy will find a target, if anywhere.
pub fn rewrite(
    page: &Page,
    to: &Path,
    locate: impl Fn(&Path) -> Option<PathBuf>,
    lost: &mut Vec<LostLink>,
) -> Vec<Edit> {
    // A link that is broken already is left for `validate` to report.
    let is_live = |link: &&LocalLink| {
        !link.path_span.is_empty()
            && matches!(
                link.status,
                LinkStatus::Found | LinkStatus::MissingAnchor { .. }
            )
    };
    let kinds: FxHashMap<Span, LinkKind> = page
        .markdown()
        .links
        .iter()
        .map(|link| (link.target_span, link.kind))
        .collect();
    let mut edits = Vec::new();
    for link in page.links.iter().filter(is_live) {
        // What only looks like a link, in code, has no kind.
        let Some(&kind) = kinds.get(&link.span) else {
            continue;
        };
        match locate(&link.path) {
            Some(target) => edits.extend(redirect(page, link, to, &target)),
            None => {
                edits.extend(unlink(link, kind));
                lost.push(LostLink {
                    place: page.at(link.path_span),
                    target: link.path.clone(),
                });
            }
        }
    }
    edits
}

fn redirect(page: &Page, link: &LocalLink, to: &Path, target: &Path) -> Option<Edit> {
    let written = page.file.slice(link.path_span);
    let way = paths::relative(paths::parent(to), target);
    // The author's spelling stays, unless it climbs out of the skill and back in by a layout's folders.
    let climbs = |path: &str| path.split('/').filter(|&part| part == "..").count();
    let is_right = way == paths::relative(paths::parent(page.path()), &link.path)
        && climbs(written) == climbs(&way);
    let slash = if written.ends_with('/') { "/" } else { "" };
    (!is_right).then(|| {
        Edit::replace(
            link.path_span,
            escape_target(&way).replace('\'', "%27") + slash,
        )
    })
}

fn unlink(link: &LocalLink, kind: LinkKind) -> Vec<Edit> {
    match kind {
        // Two edits, since the label may hold an image with an edit of its own.
        LinkKind::Inline { whole, label } => {
            vec![
                Edit::replace(Span::new(whole.start, label.start), ""),
                Edit::replace(Span::new(label.end, whole.end), ""),
            ]
        }
        _ => vec![Edit::replace(link.span, "#")],
    }
}

/// The edits that turn the path `old` into `new` where `page` names it outside a link, as `#file:` does.
pub fn rename_mentions(page: &Page, old: &str, new: &str) -> Vec<Edit> {
    // A folder's name may hold a space, at which the index ends a path.
    let is_old = |path: &WrittenPath| {
        matches!(path.base, Base::Unstated | Base::Attachment | Base::Project)
            && page.file.text[path.span.start..].starts_with(old)
    };
    let paths = page.paths_where(is_old).into_iter();
    paths
        .filter(|path| path.role != PathRole::LinkTarget)
        .map(|path| Edit::replace(Span::sized(path.span.start, old.len()), new))
        .collect()
}
