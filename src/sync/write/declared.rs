//! Edits to one item of a list in the frontmatter. The other items keep their quotes and comments.

use super::reword;
use crate::{
    catalog::{Page, says_only_none},
    change::{Edit, Keys, NewValue},
    source::{Span, Spanned},
    text::phrasing::on_one_line,
};

/// A list in a frontmatter.
pub struct DeclaredList<'a> {
    pub page: &'a Page,
    pub key: &'static str,
    pub items: &'a [Spanned],
}

impl DeclaredList<'_> {
    /// Adds `new` at the end, or in place of a line that only says there are none.
    pub fn add(&self, new: &str) -> Option<Edit> {
        let keys = Keys::holding(self.page, self.key)?;
        match self.items {
            [] => keys.set(self.key, NewValue::List(&[new.to_owned()])),
            [only] if self.key == "limitations" && says_only_none(&only.value) => {
                self.replace(&only.value, new)
            }
            _ => keys.push(self.key, new),
        }
    }

    pub fn replace(&self, old: &str, new: &str) -> Option<Edit> {
        let at = self.position(old)?;
        let mut expected = self.texts();
        expected[at] = new.to_owned();
        let Spanned { value, span } = &self.items[at];
        reword::scalar(self.page, self.key, (value, *span), new, &expected)
            .or_else(|| self.write_again(&expected))
    }

    pub fn remove(&self, old: &str) -> Option<Edit> {
        if self.items.len() == 1 {
            // The key must keep a value.
            return self
                .replace(old, "None.")
                .filter(|_| self.key == "limitations");
        }
        let (at, file) = (self.position(old)?, &self.page.file);
        let mut expected = self.texts();
        expected.remove(at);

        let span = self.items[at].span.trimmed(&file.text);
        let (first_line, last_line) = (file.line_at(span.start), file.line_at(span.end));
        let rest_of_line = Span::new(span.end, last_line.end).trimmed(&file.text);
        let in_block = if file.slice(rest_of_line).starts_with('#') {
            // Its comment stays.
            Span::new(first_line.trimmed(&file.text).start, rest_of_line.start)
        } else {
            Span::new(
                first_line.start,
                file.line_span(file.line_of(span.end) + 1).start,
            )
        };
        let in_brackets = match self.items.get(at + 1) {
            Some(next) => Span::new(span.start, next.span.start.max(span.start)),
            None => Span::new(self.items[at - 1].span.end.min(span.end), span.end),
        };
        [in_block, in_brackets]
            .into_iter()
            .filter(|&removed| self.spares_comments(removed))
            .map(|removed| Edit::replace(removed, ""))
            .find(|edit| reword::reads_as(self.page, edit, self.key, &expected))
            .or_else(|| self.write_again(&expected))
    }

    /// For a list that cannot be edited in place, such as a quoted string under `metadata:`.
    fn write_again(&self, items: &[String]) -> Option<Edit> {
        let edit = Keys::holding(self.page, self.key)?.set(self.key, NewValue::List(items))?;
        self.spares_comments(edit.span).then_some(edit)
    }

    fn spares_comments(&self, span: Span) -> bool {
        let is_in_item = |at: usize| {
            self.items
                .iter()
                .any(|item| item.span.contains(span.start + at))
        };
        self.page
            .file
            .slice(span)
            .match_indices('#')
            .all(|(at, _)| is_in_item(at))
    }

    fn position(&self, text: &str) -> Option<usize> {
        let text = on_one_line(text);
        self.items
            .iter()
            .position(|item| on_one_line(&item.value) == text)
    }

    fn texts(&self) -> Vec<String> {
        self.items.iter().map(|item| item.value.clone()).collect()
    }
}
