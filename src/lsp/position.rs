//! Byte offsets to the protocol's positions, which start at 0 and count UTF-16 units, and back.

use super::protocol::{EditorPosition, Range};
use crate::source::{SourceFile, Span};

pub fn range(file: &SourceFile, span: Span) -> Range {
    Range {
        start: position(file, span.start),
        end: position(file, span.end),
    }
}

fn position(file: &SourceFile, offset: usize) -> EditorPosition {
    let line = file.line_of(offset);
    let before = &file.text[file.line_span(line).start..offset];
    let units = if before.is_ascii() {
        before.len()
    } else {
        before.encode_utf16().count()
    };
    EditorPosition {
        line: line as u32 - 1,
        character: units as u32,
    }
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset(file: &SourceFile, position: EditorPosition) -> usize {
    let line = file.line_span(position.line as usize + 1);
    let mut units = 0;
    let found = file.slice(line).char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > position.character as usize
    });
    found.map_or(line.end, |(at, _)| line.start + at)
}

pub fn span(file: &SourceFile, range: Range) -> Span {
    let (start, end) = (offset(file, range.start), offset(file, range.end));
    Span::new(start.min(end), start.max(end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Encoding;

    #[test]
    fn an_emoji_is_two_units_and_positions_are_clamped() {
        let file = SourceFile::new("a".into(), "a\r\né🙂x\rb".into(), Encoding::Utf8);
        let x = file.text.find('x').unwrap();
        assert_eq!(
            position(&file, x),
            EditorPosition {
                line: 1,
                character: 3
            }
        );
        let offsets = [(1, 3), (1, 2), (1, 99), (99, 0)]
            .map(|(line, character)| offset(&file, EditorPosition { line, character }));
        assert_eq!(offsets, [x, x - 4, x + 1, file.text.len()]);
    }
}
