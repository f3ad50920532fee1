//! Gives a text other words in its file, and leaves its markup, quotes and line breaks where they are.
//! Each way of spelling the change is tried in turn, and the first that reads back as the new text is taken.

use crate::{
    change::{Edit, Keys, apply_edits},
    source::{SourceFile, Span},
    sync::{
        shown::ShownText,
        words::{Hunk, hunks},
    },
    syntax::{
        Document,
        markdown::escape_around_code,
        yaml::{self, Node},
    },
    text::phrasing::on_one_line,
};

/// How new words are written so that they stay text.
type Spelling = fn(&str) -> String;

/// The Markdown block at `at`, reading `new`. `None` if that cannot be had without dropping a link.
pub fn block(page: &Document, at: usize, new: &str) -> Option<Edit> {
    let markdown = page.markdown();
    let block = markdown.block_at(at)?;
    let (shown, content) = (
        ShownText::of_block(markdown, block),
        markdown.content_span(block),
    );
    let new = on_one_line(new);

    let mut spellings: [Spelling; 2] = [str::to_owned, escaped_markdown];
    // A bare `__name__` reads back as itself, but a reader would see it in bold.
    if new.matches("__").count() > shown.text.matches("__").count() {
        spellings.reverse();
    }
    let mut candidates = in_place(&page.file, &shown, &new, content, &spellings);
    let has_markup = shown.stretches(0..shown.text.len()) != [content];
    if !has_markup {
        candidates.push(Edit::replace(content, escape_around_code(&new)));
    }
    candidates.into_iter().find(|edit| {
        let Some(edited) = after(page, edit) else {
            return false;
        };
        let now = edited.markdown();
        now.blocks.len() == markdown.blocks.len()
            && now.block_at(content.start).is_some_and(|own| {
                own.kind == block.kind && ShownText::of_block(now, own).text == new
            })
    })
}

/// The YAML string `old` at `span`, reading `new`, so that `key` holds the `expected` text or items.
pub fn scalar(
    page: &Document,
    key: &str,
    (old, span): (&str, Span),
    new: &str,
    expected: &[String],
) -> Option<Edit> {
    let span = span.trimmed(&page.file.text);
    let shown = ShownText::of_scalar(&page.file.text, span, old);
    let spellings: [Spelling; 3] = [
        str::to_owned,
        |text| text.replace('\\', "\\\\").replace('"', "\\\""),
        |text| text.replace('\'', "''"),
    ];
    let mut candidates = in_place(&page.file, &shown, new, span, &spellings);
    // Other readers of YAML are stricter than ours about what may go without quotes.
    let is_plain = page.file.slice(span) == old;
    if is_plain && yaml::quote_if_needed(new) != new {
        candidates.insert(0, Edit::replace(span, yaml::quote(new)));
    }
    candidates.push(Edit::replace(span, yaml::quote(new)));
    candidates
        .into_iter()
        .find(|edit| reads_as(page, edit, key, expected))
}

/// Whether `key` has the `expected` text or items after `edit`.
pub fn reads_as(page: &Document, edit: &Edit, key: &str, expected: &[String]) -> bool {
    let Some(edited) = after(page, edit) else {
        return false;
    };
    let Some(pair) = Keys::holding(&edited, key).and_then(|keys| keys.get(key)) else {
        return false;
    };
    let found: Option<Vec<&str>> = match pair.value.as_str() {
        Some(text) if key == "description" => Some(vec![text]),
        Some(text) => Some(
            text.lines()
                .filter(|line| !line.trim().is_empty())
                .collect(),
        ),
        None => pair.value.items().iter().map(Node::as_str).collect(),
    };
    found.is_some_and(|found| {
        found
            .into_iter()
            .map(on_one_line)
            .eq(expected.iter().map(|text| on_one_line(text)))
    })
}

/// `page` as `edit` leaves it.
pub fn after(page: &Document, edit: &Edit) -> Option<Document> {
    let text = apply_edits(&page.file, vec![edit.clone()]);
    Document::parse(SourceFile::new(
        page.path().to_owned(),
        text,
        page.file.encoding,
    ))
    .ok()
}

/// Ways to rewrite `within`, which shows as `shown`, that touch only the words which differ from `new`.
fn in_place(
    file: &SourceFile,
    shown: &ShownText,
    new: &str,
    within: Span,
    spellings: &[Spelling],
) -> Vec<Edit> {
    let hunks = hunks(&shown.text, new);
    // Emphasis must not end in a space, so a deleted word may have to take the space before it instead.
    let shifted = |hunk: &Hunk<'_>| {
        let Hunk { range, text } = hunk.clone();
        let can_shift = text.is_empty()
            && shown.text[..range.start].ends_with(' ')
            && shown.text[..range.end].ends_with(' ');
        if can_shift {
            range.start - 1..range.end - 1
        } else {
            range
        }
    };
    let leftwards: Vec<Hunk<'_>> = hunks
        .iter()
        .map(|hunk| Hunk {
            range: shifted(hunk),
            text: hunk.text,
        })
        .collect();

    let mut candidates = Vec::new();
    for spell in spellings {
        for hunks in [&hunks, &leftwards] {
            let text = rewritten(file, shown, hunks, within, *spell);
            candidates.extend(text.map(|text| Edit::replace(within, text)));
        }
    }
    candidates.dedup();
    candidates
}

fn rewritten(
    file: &SourceFile,
    shown: &ShownText,
    hunks: &[Hunk<'_>],
    within: Span,
    spell: Spelling,
) -> Option<String> {
    let source = &file.text;
    let mut edits: Vec<(Span, String)> = Vec::new();
    for Hunk { range, text } in hunks {
        if range.is_empty() {
            edits.push((
                Span::empty(shown.place_for(range.start, text)?),
                spell(text),
            ));
            continue;
        }
        let stretches = shown.stretches(range.clone());
        // A link needs its text, so the new words go there if anywhere.
        let has_words = |span: &Span| !file.slice(*span).trim().is_empty();
        let home = stretches
            .iter()
            .position(|&span| is_link_text(source, span))
            .or_else(|| stretches.iter().position(has_words))
            .unwrap_or(0);
        for (index, &span) in stretches.iter().enumerate() {
            if index == home && !text.is_empty() {
                edits.push((span, spell(text)));
            } else if is_link_text(source, span) {
                return None;
            } else {
                edits.push((with_its_emphasis(source, span), String::new()));
            }
        }
    }

    let (mut text, mut copied_to) = (String::new(), within.start);
    for (span, new) in edits {
        text.push_str(source.get(copied_to..span.start)?);
        text.push_str(&new);
        copied_to = span.end;
    }
    Some(text + source.get(copied_to..within.end)?)
}

/// Whether `span` is all the text of a link.
fn is_link_text(source: &str, span: Span) -> bool {
    let span = with_its_emphasis(source, span);
    source[..span.start].ends_with('[') && source[span.end..].starts_with(']')
}

/// `span` with the marks that emphasise it alone, which would be left with nothing between them.
fn with_its_emphasis(source: &str, mut span: Span) -> Span {
    while let Some(mark @ ('*' | '_' | '~')) = source[..span.start].chars().next_back()
        && source[span.end..].starts_with(mark)
        && !source[span.range()].trim().is_empty()
    {
        span = Span::new(span.start - 1, span.end + 1);
    }
    span
}

fn escaped_markdown(text: &str) -> String {
    let words = text.trim();
    text.replacen(words, &escape_around_code(words), 1)
}
