//! Source lines for miette, which would otherwise pass escape characters
//! through, print a long line whole, and panic on a very long one.

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::inert;
use crate::{
    source::{Place, Position, Span, paths},
    text::{masking, phrasing::clip, secrets},
};

/// How many characters of a line are shown before a span, and in all.
const LEAD: usize = 40;
const WIDTH: usize = 110;

/// A few lines from any files, laid end to end so that one diagnostic can point into each.
#[derive(Debug, Default)]
pub struct Excerpts(Vec<Excerpt>);

#[derive(Debug)]
struct Excerpt {
    offset: usize,
    text: String,
    path: String,
    at: Position,
}

impl Excerpts {
    /// Adds the first line of `place`, and returns the part to underline.
    pub fn add(&mut self, place: &Place) -> SourceSpan {
        let (file, at) = (&place.file, place.start());
        let line = file.line_span(at.line);
        let masked = masked(place, line);
        let start = place.span.start.min(line.end) - line.start;
        let end = place.span.end.clamp(line.start + start, line.end) - line.start;

        let mut before = &masked[..start];
        let is_cut = masked.chars().nth(WIDTH).is_some() && before.chars().nth(LEAD).is_some();
        if is_cut {
            before = &before[before
                .char_indices()
                .nth_back(LEAD - 1)
                .map_or(0, |(at, _)| at)..];
        }
        let before = format!("{}{}", if is_cut { "…" } else { "" }, inert::line(before));
        let room = WIDTH.saturating_sub(before.chars().count()).max(LEAD);
        let marked = inert::line(&clip(&masked[start..end], room)).into_owned();
        let after = match room.checked_sub(marked.chars().count()) {
            Some(left) if left > 0 => inert::line(&clip(&masked[end..], left)).into_owned(),
            _ => String::new(),
        };

        let offset = self
            .0
            .last()
            .map_or(0, |last| last.offset + last.text.len() + 1);
        let span = SourceSpan::from((offset + before.len(), marked.len()));
        // Cutting the line in three may have split a marker, which joining puts back together.
        let text = inert::blank_markers(format!("{before}{marked}{after}\n"));
        self.0.push(Excerpt {
            offset,
            text,
            path: inert::line(&paths::display(&file.path)).into_owned(),
            at,
        });
        span
    }
}

/// The text of `line` with credentials hidden. A key's body is known by the markers around it.
fn masked(place: &Place, line: Span) -> String {
    let text = &place.file.text;
    let from = text.floor_char_boundary(line.start.saturating_sub(secrets::MAX_KEY_BYTES));
    let to = text.floor_char_boundary(line.end + secrets::MAX_KEY_BYTES);
    masking::mask_widely(&secrets::mask(&text[from..to])[line.start - from..line.end - from])
        .into_owned()
}

impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // miette tries to merge neighbouring labels, and keeps them apart when this fails.
        let holds_span = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset()
                && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        let Excerpt {
            offset,
            text,
            path,
            at,
        } = self
            .0
            .iter()
            .find(holds_span)
            .ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            path.clone(),
            text.as_bytes(),
            (*offset, text.len()).into(),
            at.line - 1,
            at.column - 1,
            1,
        )))
    }
}
