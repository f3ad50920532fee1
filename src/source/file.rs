use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use super::{Encoding, Span};

/// A decoded text file. Spans index `text`, which keeps the file's line ends.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A span and the file that it is in.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub span: Span,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: String, encoding: Encoding) -> Arc<Self> {
        Arc::new(Self {
            path,
            text,
            encoding,
            line_starts: OnceLock::new(),
        })
    }

    pub fn at(self: &Arc<Self>, span: Span) -> Place {
        Place {
            file: Arc::clone(self),
            span,
        }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let column = self.text[self.line_starts()[line - 1]..offset]
            .chars()
            .count()
            + 1;
        Position { line, column }
    }

    /// The line, from 1, that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Line `line` (from 1) without its line end; empty past the last line.
    pub fn line_span(&self, line: usize) -> Span {
        let start_of = |index: usize| {
            self.line_starts()
                .get(index)
                .copied()
                .unwrap_or(self.text.len())
        };
        let start = start_of(line - 1);
        Span::sized(
            start,
            self.text[start..start_of(line)]
                .trim_end_matches(['\r', '\n'])
                .len(),
        )
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        self.line_span(self.line_of(offset))
    }

    /// The line end that new lines in this file should have.
    pub fn line_end(&self) -> &'static str {
        match memchr::memchr2(b'\r', b'\n', self.text.as_bytes())
            .map(|at| &self.text.as_bytes()[at..])
        {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\r', b'\n', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }
}

impl Place {
    /// Stands for a file that has no text to show: it is missing or unreadable.
    pub fn whole_file(path: PathBuf) -> Self {
        Self::line_in(path, 1)
    }

    /// Stands for one line of a file that has no text to show.
    pub fn line_in(path: PathBuf, line: usize) -> Self {
        SourceFile::new(path, "\n".repeat(line - 1), Encoding::Utf8).at(Span::empty(line - 1))
    }

    pub fn start(&self) -> Position {
        self.file.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.file.position(self.span.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_under_every_line_end() {
        let file = SourceFile::new(PathBuf::new(), "a\r\nb\rné x\n".into(), Encoding::Utf8);
        assert_eq!(
            file.position(file.text.find('x').unwrap()),
            Position { line: 3, column: 4 }
        );
        assert_eq!(file.slice(file.line_span(1)), "a");
        assert_eq!(file.slice(file.line_span(9)), "");
        assert_eq!(file.line_end(), "\r\n");
    }
}
