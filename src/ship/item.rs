//! One file on its way: in memory if it is a small text, and otherwise read again from disk when it is needed.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use sha2::{Digest, Sha256};

use crate::source::{Files, Pieces, ReadError, hexadecimal, paths, size_of_file};

const MAX_BYTES_HELD: u64 = 1 << 20;

type Piece<'a> = Result<Cow<'a, [u8]>>;

pub struct Item {
    pub body: Body,
    pub is_executable: bool,
    pub is_private: bool,
}

pub enum Body {
    Held(Vec<u8>),
    OnDisk { path: PathBuf, size: u64 },
}

/// SHA-256 digests, in hexadecimal.
#[derive(Clone)]
pub struct Digests {
    pub exact: String,
    /// It stays the same when Git changes the line ends at checkout.
    pub of_text: String,
}

impl Digests {
    pub fn include(&self, recorded: &str) -> bool {
        recorded == self.of_text || recorded == self.exact
    }
}

impl Item {
    pub fn plain(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            body: Body::Held(bytes.into()),
            is_executable: false,
            is_private: false,
        }
    }

    pub fn read(files: &Files, path: &Path) -> Result<Self, ReadError> {
        let body = match files.stored_at(path) {
            None => Body::Held(files.read_bytes(path)?),
            Some(stored) => {
                let size = size_of_file(&stored)?;
                let small = (size <= MAX_BYTES_HELD)
                    .then(|| files.read_bytes(path))
                    .transpose()?;
                match small.filter(|bytes| !is_binary(bytes)) {
                    Some(bytes) => Body::Held(bytes),
                    None => Body::OnDisk { path: stored, size },
                }
            }
        };
        Ok(Self {
            body,
            is_executable: files.is_executable(path),
            is_private: files.is_private(path),
        })
    }

    pub fn size(&self) -> u64 {
        match &self.body {
            Body::Held(bytes) => bytes.len() as u64,
            Body::OnDisk { size, .. } => *size,
        }
    }

    pub fn pieces(&self) -> Result<Box<dyn Iterator<Item = Piece<'_>> + '_>> {
        match &self.body {
            Body::Held(bytes) => Ok(Box::new(std::iter::once(Ok(Cow::Borrowed(
                bytes.as_slice(),
            ))))),
            Body::OnDisk { path, .. } => {
                let pieces = Pieces::of(path).map_err(|error| unreadable(path, &error))?;
                Ok(Box::new(pieces.map(|piece| {
                    piece
                        .map(Cow::Owned)
                        .map_err(|error| unreadable(path, &error))
                })))
            }
        }
    }

    /// All of the file at once.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.body {
            Body::Held(bytes) => Ok(Cow::Borrowed(bytes)),
            Body::OnDisk { path, .. } => Files::default()
                .read_bytes(path)
                .map(Cow::Owned)
                .map_err(|error| unreadable(path, &error)),
        }
    }

    pub fn digests(&self) -> Result<Digests> {
        // The two differ only from the first CRLF on, and only in a file that is UTF-8 to its end.
        let (mut exact, mut of_text, mut is_text) = (Sha256::new(), None::<Sha256>, true);
        for piece in self.pieces()? {
            let piece = piece?;
            match is_text.then(|| str::from_utf8(&piece).ok()).flatten() {
                Some(text)
                    if of_text.is_some() || memchr::memmem::find(&piece, b"\r\n").is_some() =>
                {
                    of_text
                        .get_or_insert_with(|| exact.clone())
                        .update(text.replace("\r\n", "\n"));
                }
                Some(_) => {}
                None => (of_text, is_text) = (None, false),
            }
            exact.update(&piece);
        }
        let exact = hexadecimal(exact);
        Ok(Digests {
            of_text: of_text.map_or_else(|| exact.clone(), hexadecimal),
            exact,
        })
    }
}

/// UTF-16 is text too, for all its NUL bytes.
pub fn is_binary(start: &[u8]) -> bool {
    !matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) && memchr::memchr(0, start).is_some()
}

/// Enough of a digest to tell a few thousand paths apart, without giving them away.
pub fn short_digest(text: &str) -> String {
    hexadecimal(Sha256::new_with_prefix(text))[..8].to_owned()
}

pub fn unreadable(path: &Path, error: &ReadError) -> anyhow::Error {
    anyhow!("`{}` {error}; {}", paths::display(path), error.help())
}
