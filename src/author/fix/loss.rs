//! The words that a fix takes away. Each is quoted in the list of fixes, so that none is lost unseen.

use rustc_hash::FxHashMap;

use super::{Pages, batch::Candidate};
use crate::{
    change::Edit,
    rules::{Change, RuleId},
    source::SourceFile,
    syntax::markdown::BlockKind,
    text::{phrasing::on_one_line, words},
};

/// The fix's title, and the whole of any text that it takes words from.
pub fn full_title(candidate: &Candidate<'_>, pages: &Pages<'_>) -> String {
    let mut title = candidate.fix.title.clone();
    for (file, edit) in losing_words(candidate, pages) {
        let old = on_one_line(file.slice(edit.span));
        let old = old
            .strip_prefix(['-', '*', '+'])
            .and_then(|item| item.strip_prefix(' '))
            .unwrap_or(&old);
        let old = old
            .strip_prefix('"')
            .and_then(|quoted| quoted.strip_suffix('"'))
            .unwrap_or(old);
        if !title.contains(old) {
            title += &format!(
                "{} \"{old}\"",
                if edit.text.trim().is_empty() {
                    ":"
                } else {
                    ", in place of"
                }
            );
        }
    }
    title
}

/// A fix is about one statement. One that takes a heading or code with it has misread the page.
pub fn objection(candidate: &Candidate<'_>, pages: &Pages<'_>) -> Option<String> {
    losing_words(candidate, pages).find_map(|(file, edit)| {
        let blocks = &pages.get(file.path.as_path())?.markdown().blocks;
        let from = blocks.partition_point(|block| block.span.start < edit.span.start);
        let mut taken = blocks[from..]
            .iter()
            .take_while(|block| block.span.trimmed(&file.text).end <= edit.span.end);
        taken.find_map(|block| match block.kind {
            BlockKind::Heading(_) => Some("it would remove a heading".to_owned()),
            BlockKind::Code => Some("it would remove a code block".to_owned()),
            _ => None,
        })
    })
}

/// The edits of `candidate` that take words away.
pub fn losing_words<'a>(
    candidate: &'a Candidate<'_>,
    pages: &'a Pages<'_>,
) -> impl Iterator<Item = (&'a SourceFile, &'a Edit)> {
    // The index is generated text.
    let changes = candidate
        .fix
        .changes
        .iter()
        .filter(|_| !candidate.diagnostic.rule.is(RuleId::StaleIndex));
    changes.filter_map(|change| {
        let Change::Edit { path, edit } = change else {
            return None;
        };
        let found_in =
            Some(&candidate.diagnostic.finding.place.file).filter(|file| file.path == *path);
        let file = pages
            .get(path.as_path())
            .map(|page| &page.file)
            .or(found_in)?;
        let lost = lost_words(file.text.get(edit.span.range())?, &edit.text);
        (!lost.is_empty()).then_some((&**file, edit))
    })
}

/// The words that `old` has more often than `new`, in lowercase.
pub fn lost_words(old: &str, new: &str) -> Vec<String> {
    let mut surplus: FxHashMap<String, isize> = FxHashMap::default();
    for (text, sign) in [(old, 1), (new, -1)] {
        words(text).for_each(|word| *surplus.entry(word.to_lowercase()).or_default() += sign);
    }
    surplus.retain(|_, count| *count > 0);
    surplus.into_keys().collect()
}
