//! A text as its reader sees it, with the place in the file of each character.

use std::ops::Range;

use crate::{
    catalog::Page,
    source::{Span, Spanned},
    syntax::markdown::{Block, Markdown},
    text::phrasing::on_one_line,
};

/// On one line and without markup, but for the backticks around code and the underscores of `__name__`, which YAML has too.
#[derive(Default)]
pub struct ShownText {
    pub text: String,
    /// For each byte of `text`, where its character is written.
    sources: Vec<Span>,
}

impl ShownText {
    pub fn of_block(markdown: &Markdown, block: &Block) -> Self {
        let (source, mut shown) = (&markdown.file.text, Self::default());
        for (span, text, is_literal) in markdown.pieces(block) {
            let written = &source[span.range()];
            if is_literal && written.starts_with('`') {
                shown.add(source, span, &format!("`{text}`"));
            } else if is_literal && source[..span.start].ends_with('`') {
                let with_backticks = Span::new(span.start - 1, span.end + 1);
                shown.add(source, with_backticks, &format!("`{text}`"));
            } else if is_name_in_underscores(source, span) {
                let with_underscores = Span::new(span.start - 2, span.end + 2);
                shown.add(source, with_underscores, &format!("__{text}__"));
            } else if let [only] = text.chars().take(2).collect::<Vec<_>>()[..] {
                // A line end, or an entity such as `&amp;`.
                shown.push(source, only, span);
            } else {
                shown.add(source, span, text);
            }
        }
        shown.trimmed()
    }

    /// The YAML string `value`, which is written at `span` of `source`.
    pub fn of_scalar(source: &str, span: Span, value: &str) -> Self {
        let written = &source[span.range()];
        let is_quoted = written.len() > 1 && written.starts_with(['"', '\'']) && written != value;
        let inner = Span::new(span.start + usize::from(is_quoted), span.end);
        let mut shown = Self::default();
        shown.add(source, inner, value);
        shown.trimmed()
    }

    /// The stretches of the file that hold `range` of the text. What lies between them is markup.
    pub fn stretches(&self, range: Range<usize>) -> Vec<Span> {
        let mut stretches: Vec<Span> = Vec::new();
        for &span in &self.sources[range] {
            match stretches.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => stretches.push(span),
            }
        }
        stretches
    }

    /// Where to write `added` so that it stands at `at` of the text, outside the markup of the word beside it.
    pub fn place_for(&self, at: usize, added: &str) -> Option<usize> {
        let after_previous = self.sources[..at].last().map(|span| span.end);
        let before_next = self.sources.get(at).map(|span| span.start);
        if added.starts_with(' ') {
            before_next.or(after_previous)
        } else {
            after_previous.or(before_next)
        }
    }

    /// Adds `text`, whose characters stand in that order within `span`, perhaps among escapes.
    fn add(&mut self, source: &str, span: Span, text: &str) {
        let mut from = span.start;
        for c in text.chars() {
            if c.is_whitespace() && self.text.ends_with(' ') {
                continue;
            }
            let is_same = |own: char| own == c || (own.is_whitespace() && c.is_whitespace());
            let found = source[from..span.end].match_indices(is_same).next();
            let place = found.map_or(Span::empty(from), |(at, own)| {
                Span::sized(from + at, own.len())
            });
            self.push(source, c, place);
            from = place.end;
        }
    }

    fn push(&mut self, source: &str, mut c: char, mut place: Span) {
        let covered_to = self.sources.last().map_or(0, |last| last.end);
        if c.is_whitespace() {
            if self.text.is_empty() || self.text.ends_with(' ') {
                return;
            }
            c = ' ';
            place.end = source.len() - source[place.end..].trim_start().len();
        } else if place.start > covered_to && source[..place.start].ends_with('\\') {
            place.start -= 1;
        }
        self.text.push(c);
        self.sources.resize(self.text.len(), place);
    }

    fn trimmed(mut self) -> Self {
        self.text.truncate(self.text.trim_end().len());
        self.sources.truncate(self.text.len());
        self
    }
}

/// Whether `span` is the inside of a name such as `__init__`, which Markdown takes for a word in bold.
fn is_name_in_underscores(source: &str, span: Span) -> bool {
    let name = &source[span.range()];
    source[..span.start].ends_with("__")
        && source[span.end..].starts_with("__")
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// An entry of a Markdown list, with the backticks and underscores that it was typed with.
pub fn with_code(page: &Page, entry: &Spanned) -> String {
    let value = on_one_line(&entry.value);
    let markdown = page.markdown();
    let typed = page.file.slice(entry.span);
    let has_code = typed.contains('`') || typed.contains("__");
    let Some(block) = markdown.block_at(entry.span.start).filter(|_| has_code) else {
        return value;
    };
    let shown = ShownText::of_block(markdown, block).text;
    // An entry under a platform's name starts with that name.
    match value.strip_suffix(&on_one_line(&markdown.text(block))) {
        Some(label) => format!("{label}{shown}"),
        None => value,
    }
}
