//! Link text that spells the path, or the name, of what the link leads to.

use std::{ops::Range, path::Path};

use super::Rerouted;
use crate::{
    catalog::references::PathAround,
    change::Edit,
    source::{SourceFile, Span, paths},
};

/// The edits that `label` needs, the surest first.
pub fn edits(file: &SourceFile, label: Span, link: &Rerouted<'_>, root: &Path) -> Vec<Edit> {
    let text = file.slice(label);
    let replace =
        |at: Range<usize>, new: &str| Edit::replace(Span::from(at).shifted(label.start), new);
    let moved = || {
        [Some((link.from.as_path(), link.to.as_path())), link.carrier]
            .into_iter()
            .flatten()
    };

    let mut spellings: Vec<(String, String)> = (link.ways.iter())
        .map(|(old, new)| {
            (
                old.trim_end_matches('/').to_owned(),
                new.trim_end_matches('/').to_owned(),
            )
        })
        .collect();
    for (from, to) in moved() {
        let (old, new) = (paths::relative(root, from), paths::relative(root, to));
        spellings.extend([(format!("./{old}"), format!("./{new}")), (old, new)]);
    }
    let mut edits = Vec::new();
    for (old, new) in &spellings {
        // A word without a slash is a name, which stays right wherever its owner goes.
        let is_path = |at: &Range<usize>| {
            !text[..at.start].ends_with(['/', '.'])
                && (old.contains('/') || text[at.end..].starts_with('/'))
        };
        edits.extend(
            whole_names(text, old)
                .filter(is_path)
                .map(|at| replace(at, new)),
        );
    }
    for (old, new) in moved()
        .map(|(from, to)| (paths::name(from), paths::name(to)))
        .filter(|(old, new)| old != new)
    {
        // In "review the diff", `review` is only a word.
        let is_name = |at: &Range<usize>| {
            old.contains(['-', '.'])
                || text.trim_matches(|c: char| !c.is_alphanumeric()) == old
                || ["/", "`", " skill"]
                    .iter()
                    .any(|next| text[at.end..].starts_with(next))
        };
        if link.is_followed {
            edits.extend(
                whole_names(text, &old)
                    .filter(is_name)
                    .map(|at| replace(at, &new)),
            );
        }
    }
    edits
}

/// Each `name` in `text` that is not part of a longer name.
pub fn whole_names<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let found = text.match_indices(name).map(|(at, _)| at..at + name.len());
    found.filter(|at| !at.is_empty() && PathAround::of(text, at.clone().into()).is_whole_name())
}
