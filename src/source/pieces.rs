//! Reads a file of any size in bounded memory.

use std::{fs, io::Read, path::Path};

use super::{PathKind, ReadError};

const PIECE_BYTES: u64 = 1 << 20;

/// The size of the regular file at `path`.
pub fn size_of_file(path: &Path) -> Result<u64, ReadError> {
    let found = fs::metadata(path).map_err(|error| match ReadError::from(error) {
        ReadError::Missing if path.is_symlink() => ReadError::DanglingLink,
        other => other,
    })?;
    match found.file_type().into() {
        PathKind::File => Ok(found.len()),
        PathKind::Folder => Err(ReadError::Folder),
        PathKind::Special | PathKind::Dangling => Err(ReadError::Special),
    }
}

/// A file's bytes in order. A piece ends with a line where it can, and never within a character or a CRLF.
pub struct Pieces {
    file: fs::File,
    /// What was read past the end of the last piece.
    rest: Vec<u8>,
}

impl Pieces {
    pub fn of(path: &Path) -> Result<Self, ReadError> {
        // Look before opening: opening a named pipe waits for a writer.
        size_of_file(path)?;
        Ok(Self {
            file: fs::File::open(path)?,
            rest: Vec::new(),
        })
    }
}

impl Iterator for Pieces {
    type Item = Result<Vec<u8>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut piece = std::mem::take(&mut self.rest);
        match (&self.file).take(PIECE_BYTES).read_to_end(&mut piece) {
            Err(error) => return Some(Err(error.into())),
            Ok(read) if read as u64 == PIECE_BYTES => {
                self.rest = piece.split_off(end_of_piece(&piece))
            }
            Ok(_) => {}
        }
        (!piece.is_empty()).then_some(Ok(piece))
    }
}

fn end_of_piece(bytes: &[u8]) -> usize {
    let starts_character = |byte: &u8| byte & 0xC0 != 0x80;
    let after_line = memchr::memrchr(b'\n', bytes).map(|at| at + 1);
    after_line
        .or_else(|| {
            bytes
                .iter()
                .rposition(starts_character)
                .filter(|&at| at > 0)
        })
        .unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_piece_ends_within_a_character_or_a_line_end() {
        let scratch = tempfile::tempdir().unwrap();
        let (path, size) = (scratch.path().join("long"), PIECE_BYTES as usize);
        for text in ["€".repeat(size), "a".repeat(size - 1) + "\r\nb"] {
            fs::write(&path, &text).unwrap();
            let pieces: Vec<String> = Pieces::of(&path)
                .unwrap()
                .map(|piece| String::from_utf8(piece.unwrap()).unwrap())
                .collect();
            assert!(pieces.len() > 1 && !pieces.iter().any(|piece| piece.ends_with('\r')));
            assert!(pieces.concat() == text);
        }
    }
}
