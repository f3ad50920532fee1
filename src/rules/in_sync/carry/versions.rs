//! What each part of the carrying goes by.

use crate::{
    catalog::{Catalog, Page, Skill},
    rules::Finding,
    source::Span,
    sync::{
        Side,
        compare::{
            verbatim::{is_verbatim, signs},
            verdict::{Verdict, judge_texts},
        },
    },
    text::plain_words,
};

/// A skill as it is, and as it was. With no history, the two are the same.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub now: &'a Skill,
    pub then: &'a Skill,
    pub catalog: &'a Catalog,
}

impl Versions<'_> {
    /// Whether both are the same words.
    pub(super) fn are_same(self, a: &str, b: &str) -> bool {
        let settings = &self.catalog.config.settings;
        is_verbatim(a, b, self.now, settings) || is_verbatim(b, a, self.now, settings)
    }

    /// Whether they differ in no more than order, markup and the like, so that neither is a paraphrase.
    pub(super) fn is_copy(self, a: &str, b: &str) -> bool {
        self.are_same(a, b) || matches!(judge_texts(a, b), Verdict::Same)
    }

    /// Whether `others` are the copies that an earlier `sync` made of one edit of `old`, and `new` goes on from there.
    /// It has all of that edit, so carrying it over them loses nothing.
    pub(super) fn goes_on_from(self, old: &str, others: &[&str], new: &str) -> bool {
        let [first, _, ..] = others else { return false };
        let [in_old, in_first, in_new] = [old, *first, new].map(|text| {
            let signs = signs(text).map(String::from);
            plain_words(text)
                .split(' ')
                .map(str::to_owned)
                .chain(signs)
                .collect::<Vec<_>>()
        });
        let change = |edited: &[String], word: &String| {
            let count = |words: &[String]| words.iter().filter(|own| *own == word).count();
            count(edited).cmp(&count(&in_old))
        };
        let mut edited = in_old
            .iter()
            .chain(&in_first)
            .filter(|word| change(&in_first, word).is_ne())
            .peekable();
        others.iter().all(|other| self.are_same(first, other))
            && edited.peek().is_some()
            && edited.all(|word| change(&in_new, word) == change(&in_first, word))
    }
}

/// A page's half of a paraphrased pair, of which exactly one has changed.
pub struct Half {
    pub what: &'static str,
    pub side: Side,
    pub span: Span,
    /// The frontmatter's half.
    pub declared: Span,
    /// Whether it is the page's that has changed.
    pub has_changed: bool,
}

/// A difference that is suppressed, or that V-06 lets pass, is the author's to keep.
#[derive(Clone, Copy)]
pub struct Reported<'a>(pub &'a [Finding]);

impl Reported<'_> {
    pub fn at(self, page: &Page, span: Span) -> bool {
        self.0.iter().any(|Finding { place, .. }| {
            place.file.path == page.path() && touches(place.span, span)
        })
    }

    /// Whether a finding in `page` points back at `declared`.
    pub fn lacks(self, page: &Page, declared: Span) -> bool {
        let points_back = |finding: &Finding| {
            finding
                .related
                .as_ref()
                .is_some_and(|(place, _)| place.span == declared)
        };
        self.0
            .iter()
            .any(|finding| finding.place.file.path == page.path() && points_back(finding))
    }
}

fn touches(a: Span, b: Span) -> bool {
    a.start <= b.end && b.start <= a.end
}
