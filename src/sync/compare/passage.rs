//! How a finding points at the words that differ, and names them.

use super::verdict::{Changed, Drift};
use crate::{
    catalog::Page,
    source::{Place, Span, Spanned},
    text::{
        Word, Wording,
        phrasing::{clip, series},
        secrets,
    },
};

const MAX_QUOTED: usize = 60;

/// One side of a comparison: texts of one page, read as one.
pub struct Passage<'a> {
    page: &'a Page,
    parts: Vec<Span>,
    pub wording: Wording,
}

impl<'a> Passage<'a> {
    /// There must be at least one of `parts`.
    pub fn new<'b>(page: &'a Page, parts: impl IntoIterator<Item = &'b Spanned>) -> Self {
        let (texts, parts): (Vec<&str>, Vec<Span>) = parts
            .into_iter()
            .map(|part| (&*part.value, part.span))
            .unzip();
        // A message quotes single words, and a credential must not be one of them.
        Self {
            page,
            parts,
            wording: Wording::of(&secrets::mask(&texts.join("; "))),
        }
    }

    pub fn whole(&self) -> Place {
        self.page.at(self.parts[0])
    }

    /// From the first of `words` to the last, as they stand among the source's markup and quotes.
    pub fn place_of(&self, words: &[Word]) -> Place {
        let find = |part: &Span| {
            let source = Wording::of(self.page.file.slice(*part));
            let span_of = |word: &Word| {
                let start = self
                    .wording
                    .words()
                    .iter()
                    .find(|own| own.span.start == word.span.start)?;
                let earlier = self
                    .wording
                    .words()
                    .iter()
                    .filter(|own| own.key == start.key && own.span.start < start.span.start);
                let same = || source.words().iter().filter(|own| own.key == start.key);
                Some(
                    same()
                        .nth(earlier.count())
                        .or_else(|| same().next())?
                        .span
                        .clone(),
                )
            };
            let (first, last) = (span_of(words.first()?)?, span_of(words.last()?));
            Some(
                Span::new(
                    first.start,
                    last.map_or(first.end, |last| last.end.max(first.end)),
                )
                .shifted(part.start),
            )
        };
        self.parts
            .iter()
            .find_map(find)
            .map_or_else(|| self.whole(), |span| self.page.at(span))
    }

    /// `words` as they were written, with the small words between them: `"hand-merging", "never"`.
    fn quoted(&self, words: &[Word]) -> String {
        let is_apart = |a: &Word, b: &Word| {
            self.wording.meaningful().any(|own| {
                a.span.end <= own.span.start && own.span.end <= b.span.start && !own.is_light()
            })
        };
        let runs = words.chunk_by(|a, b| !is_apart(a, b)).take(3).map(|run| {
            format!(
                "\"{}\"",
                clip(
                    &self.wording.text()[run[0].span.start..run[run.len() - 1].span.end],
                    MAX_QUOTED
                )
            )
        });
        series(runs, "and")
    }
}

/// What is wrong with the copy: `says "Java" where `limitations` says "Python"`.
pub fn fault(drift: &Drift, truth: &Passage<'_>, copy: &Passage<'_>, truth_title: &str) -> String {
    let (wanted, found) = (truth.quoted(&drift.truth), copy.quoted(&drift.copy));
    match (drift.truth.is_empty(), drift.copy.is_empty()) {
        _ if drift.change == Changed::Negation => {
            format!(
                "{} the opposite of {truth_title}",
                if drift.is_certain { "says" } else { "may say" }
            )
        }
        (true, _) => format!("has {found}, which {truth_title} lacks"),
        (_, true) => format!("lacks {wanted}, which {truth_title} has"),
        _ => format!("says {found} where {truth_title} says {wanted}"),
    }
}
