//! The lines that may open or close a code block, found without parsing.

use crate::{source::Span, syntax::lines};

#[derive(Clone, Copy, Debug)]
pub struct Fence<'a> {
    /// The backticks or tildes.
    pub span: Span,
    mark: u8,
    /// How many bytes stand before it on its line.
    pub indent: usize,
    /// Whether a bullet or a number stands before it. Inside a code block, that line is code, as in a doc comment.
    opens_item: bool,
    /// What follows it on its line.
    pub label: &'a str,
}

impl Fence<'_> {
    /// Whether it is of the kind of `opening`, long enough to close it, and not indented into its content.
    pub fn reaches(&self, opening: &Self) -> bool {
        self.mark == opening.mark
            && !self.opens_item
            && self.span.len() >= opening.span.len()
            && self.indent < opening.indent + 4
    }

    pub fn closes(&self, opening: &Self) -> bool {
        self.label.is_empty() && self.reaches(opening)
    }

    /// Whether its author will have meant it to close a block: it is bare, and no code starts right below it.
    pub fn looks_like_closing(&self, text: &str) -> bool {
        let below = lines(&text[self.span.end..]).nth(1);
        // A block's code is indented at least as far as its fence.
        let is_code = |line: &str| {
            !line.trim().is_empty()
                && line.len() - line.trim_start_matches([' ', '\t', '>']).len() >= self.indent
        };
        self.label.is_empty() && below.is_none_or(|(_, line)| !is_code(line))
    }

    /// Whether its author will have meant it to open a block: it has a label, or code starts right below it and a
    /// blank line, a colon, a heading or a bold caption stands above it.
    pub fn looks_like_opening(&self, text: &str) -> bool {
        let before = &text[..self.span.start - self.indent];
        let before = before.strip_suffix('\n').unwrap_or(before);
        let above = before
            .strip_suffix('\r')
            .unwrap_or(before)
            .rsplit(['\n', '\r'])
            .next();
        let is_introduced = |line: &str| {
            let is_caption = line.starts_with("**") && line.trim_end().ends_with("**");
            let line = line.trim_end_matches([' ', '*']);
            line.is_empty() || line.ends_with([':', '：']) || line.starts_with("##") || is_caption
        };
        !self.label.is_empty()
            || (above.is_some_and(is_introduced) && !self.looks_like_closing(text))
    }
}

/// The fences in `text` from `from` on.
pub fn fences(text: &str, mut from: usize) -> impl Iterator<Item = Fence<'_>> {
    let bytes = text.as_bytes();
    std::iter::from_fn(move || {
        loop {
            let start = from + memchr::memchr2(b'`', b'~', &bytes[from..])?;
            let mark = bytes[start];
            let end = start
                + bytes[start..]
                    .iter()
                    .take_while(|&&byte| byte == mark)
                    .count();
            from = end;
            if end - start < 3 {
                continue;
            }
            from += memchr::memchr2(b'\n', b'\r', &bytes[end..]).unwrap_or(bytes.len() - end);
            let lead = &bytes
                [memchr::memrchr2(b'\n', b'\r', &bytes[..start]).map_or(0, |at| at + 1)..start];
            let label = text[end..from].trim();
            // Block quotes and list items may hold a fence.
            let is_first = lead
                .iter()
                .all(|byte| byte.is_ascii_digit() || b" \t>-*+.)".contains(byte));
            if is_first && !(mark == b'`' && label.contains('`')) {
                return Some(Fence {
                    span: Span::new(start, end),
                    mark,
                    indent: lead.len(),
                    opens_item: lead.iter().any(|byte| !b" \t>".contains(byte)),
                    label,
                });
            }
        }
    })
}
