//! Looks up a document's relative links, so that rules need not touch the disk.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::{
    source::{
        Files, FolderEntry, Listing, PathKind, Span, is_unfetched_submodule,
        leads_into_unfetched_submodule, paths,
    },
    syntax::{
        Document,
        markdown::{LinkKind, has_scheme, possible_links, slug},
    },
    text::{is_stand_in_target, nearest},
};

/// Past this many candidates, no suggestion is worth the search.
const MAX_CANDIDATES: usize = 300;
/// A name this short, without its extension, has no room for a slip.
const MAX_SHORT_STEM: usize = 2;

#[derive(Clone, Debug)]
pub struct LocalLink {
    /// The whole target.
    pub span: Span,
    /// The part before any `#` or `?`. Empty for a link within the page.
    pub path_span: Span,
    pub path: PathBuf,
    pub status: LinkStatus,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkStatus {
    Found,
    Missing {
        nearest: Option<PathBuf>,
    },
    /// It leads into a submodule that is not checked out, or through a symlink that a sparse checkout leaves
    /// out, so nothing is known of it.
    Unfetched,
    WrongCase {
        actual: PathBuf,
    },
    MissingAnchor {
        anchor: String,
        nearest: Option<String>,
    },
}

impl LinkStatus {
    /// Whether the path leads to a file, as far as can be told.
    pub fn may_be_found(&self) -> bool {
        matches!(self, Self::Found | Self::Unfetched)
    }
}

/// Whether to look up links such as `#usage`, which costs a parse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnAnchors {
    Checked,
    Skipped,
}

/// `neighbour` is a page that is loaded already, so that a link to one of its headings costs no second parse.
pub fn resolve(
    files: &Files,
    document: &Document,
    neighbour: Option<&Document>,
    own_anchors: OwnAnchors,
) -> Vec<LocalLink> {
    let mut resolver = Resolver {
        files,
        document,
        neighbour,
        own_anchors,
        anchors: FxHashMap::default(),
    };
    let mut found: Vec<LocalLink> = Vec::new();
    for target in possible_links(&document.file.text, document.body_start) {
        // Parsing is most of the cost of a plain skill. It can wait while nothing that looks like a link is at fault.
        let quick = target.map(|span| resolver.resolve(document.file.slice(span), span));
        if let Some(sound) =
            quick.filter(|link| link.iter().all(|link| link.status == LinkStatus::Found))
        {
            found.extend(sound);
            continue;
        }
        let links = document.markdown().links.iter();
        return links
            .filter(|link| link.kind != LinkKind::Definition { is_used: false })
            .filter_map(|link| resolver.resolve(link.target.trim(), link.target_span))
            .collect();
    }
    found
}

struct Resolver<'a> {
    files: &'a Files,
    document: &'a Document,
    neighbour: Option<&'a Document>,
    own_anchors: OwnAnchors,
    /// `None` for a file that cannot be read, whose anchors are then not judged.
    anchors: FxHashMap<PathBuf, Option<FxHashSet<String>>>,
}

impl Resolver<'_> {
    fn resolve(&mut self, target: &str, span: Span) -> Option<LocalLink> {
        let is_skipped = self.own_anchors == OwnAnchors::Skipped && target.starts_with('#');
        if target.is_empty() || is_skipped || target.starts_with(['/', '~']) || has_scheme(target) {
            return None;
        }
        let (written, anchor) = target.split_once('#').unwrap_or((target, ""));
        let written = written.split('?').next().unwrap_or_default();
        let decoded = percent_decode_str(written).decode_utf8_lossy();

        let own = self.document.path();
        let (mut path, mut status) = if written.is_empty() {
            (own.to_owned(), LinkStatus::Found)
        } else {
            follow(self.files, paths::parent(own), &decoded)
        };
        if matches!(status, LinkStatus::Missing { .. }) {
            if is_stand_in_target(&decoded) {
                return None;
            }
            // A file may really have `%20` in its name; and through a symlink, `..` leads elsewhere.
            let real = paths::real(own);
            let other_readings = [(own, written), (&real, &decoded)]
                .into_iter()
                .filter(|&reading| reading != (own, &decoded));
            let mut found = other_readings
                .map(|(from, target)| follow(self.files, paths::parent(from), target));
            (path, status) = found
                .find(|(_, status)| *status == LinkStatus::Found)
                .unwrap_or((path, status));
        }
        if status == LinkStatus::Found {
            status = self.find_anchor(&path, &percent_decode_str(anchor).decode_utf8_lossy());
        }
        let source = self.document.file.slice(span);
        let path_span = Span::sized(span.start, source.find(['#', '?']).unwrap_or(source.len()));
        Some(LocalLink {
            span,
            path_span,
            path,
            status,
        })
    }

    fn find_anchor(&mut self, path: &Path, anchor: &str) -> LinkStatus {
        // `#L10` is a line, and `#file:x` or `#tool:x` a chat variable.
        let is_line = anchor
            .strip_prefix('L')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_markdown = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
        if matches!(anchor, "" | "top" | "readme" | "readme-top")
            || is_line
            || anchor.contains(':')
            || !is_markdown
            || is_stand_in_target(anchor)
        {
            return LinkStatus::Found;
        }
        let anchors = self.anchors.entry(path.to_owned()).or_insert_with(|| {
            if let Some(loaded) = self
                .neighbour
                .into_iter()
                .chain([self.document])
                .find(|page| page.path() == path)
            {
                return Some(loaded.markdown().anchors());
            }
            Document::read(self.files, path)
                .ok()
                .map(|document| document.markdown().anchors())
        });
        match anchors {
            Some(known) if !known.contains(&slug(anchor.trim_start_matches("user-content-"))) => {
                let nearest = (known.len() <= MAX_CANDIDATES)
                    .then(|| nearest(anchor, known.iter()))
                    .flatten()
                    .map(str::to_owned);
                LinkStatus::MissingAnchor {
                    anchor: anchor.to_owned(),
                    nearest,
                }
            }
            _ => LinkStatus::Found,
        }
    }
}

/// Follows `target` name by name, so that letter case counts on every system.
pub fn follow(files: &Files, folder: &Path, target: &str) -> (PathBuf, LinkStatus) {
    let path = paths::resolve(folder, Path::new(target));
    // Only Windows would follow it.
    if cfg!(windows) && target.contains('\\') {
        let nearest = files.kind(&path).map(|_| path.clone());
        return (path, LinkStatus::Missing { nearest });
    }
    let shared = folder
        .ancestors()
        .find_map(|above| Some((above, paths::below(above, &path)?)));
    let (shared, rest) = shared.unwrap_or((folder, &path));
    let mut actual = PathBuf::with_capacity(path.as_os_str().len());
    actual.push(shared);
    let mut is_miscased = false;
    let mut names = rest.iter();
    while let Some(name) = names.next() {
        let listing = files.list(&actual).unwrap_or_default();
        let exact = listing.get(name).or_else(|| same_letters(&listing, name));
        let Some(entry) = exact
            .or_else(|| listing.get_any_case(name))
            .filter(|entry| entry.kind != PathKind::Dangling)
        else {
            // The symlink dangles if it leads below the submodule's top, and is an empty folder if it leads there.
            if is_unfetched_submodule(files, &actual, &listing)
                || files.is_left_out(&actual)
                || (exact.is_some() && leads_into_unfetched_submodule(files, &actual.join(name)))
                || (listing.entries().is_empty() && leads_into_unfetched_submodule(files, &actual))
            {
                return (path, LinkStatus::Unfetched);
            }
            let respelt = nearest_entry(&listing, name)
                .map(|meant| names.fold(actual.join(meant), |path, name| path.join(name)));
            let with_slashes = target
                .contains('\\')
                .then(|| paths::resolve(folder, Path::new(&target.replace('\\', "/"))));
            let nearest = respelt
                .into_iter()
                .chain(with_slashes)
                .find(|meant| *meant != path && files.kind(meant).is_some());
            return (path, LinkStatus::Missing { nearest });
        };
        is_miscased |= exact.is_none();
        actual.push(&entry.name);
    }
    if is_miscased {
        (path, LinkStatus::WrongCase { actual })
    } else {
        (actual, LinkStatus::Found)
    }
}

/// macOS may store `é` as two code points where the link has one.
fn same_letters<'a>(listing: &'a Listing, name: &OsStr) -> Option<&'a FolderEntry> {
    let name = name.to_str().filter(|name| !name.is_ascii())?;
    listing
        .get(name.nfd().collect::<String>())
        .or_else(|| listing.get(name.nfc().collect::<String>()))
}

fn nearest_entry<'a>(listing: &'a Listing, name: &OsStr) -> Option<&'a str> {
    let entries = Some(listing.entries()).filter(|entries| entries.len() <= MAX_CANDIDATES)?;
    let name = name.to_str()?;
    let meant = nearest(name, entries.iter().filter_map(|entry| entry.name.to_str()))?;
    // An extension that both have makes no two names alike: `ROADMAP.md` is no slip for `README.md`.
    match (name.rsplit_once('.'), meant.rsplit_once('.')) {
        (Some((typed, ending)), Some((stem, same)))
            if ending == same && typed.len() > MAX_SHORT_STEM =>
        {
            nearest(typed, [stem]).and(Some(meant))
        }
        _ => Some(meant),
    }
}
