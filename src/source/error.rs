use std::{fmt, io};

use super::MAX_FILE_BYTES;

/// Why a file has no text. It displays as a predicate: "`x.md` {error}".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    /// Git has it, and a sparse checkout keeps it off the disk.
    LeftOut,
    DanglingLink,
    Folder,
    /// A pipe, socket or device, which could block for ever if it were opened.
    Special,
    TooLarge {
        bytes: u64,
    },
    Binary {
        line: usize,
    },
    /// Not UTF-8, nor what its byte order mark says.
    InvalidBytes {
        line: usize,
    },
    /// Readable, but past a limit on its contents, which the text names.
    PastLimit {
        line: usize,
        limit: String,
    },
    /// Text, but not in the format that skillkit keeps there.
    Malformed {
        fault: String,
        help: &'static str,
    },
    Io(String),
}

impl ReadError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::Missing => "create the file",
            Self::LeftOut => "add its folder with `git sparse-checkout add`",
            Self::DanglingLink => "point the link at a file, or replace it with one",
            Self::Folder | Self::Special => "replace it with a regular file",
            Self::TooLarge { .. } | Self::PastLimit { .. } => "move the bulk into separate files",
            // Unmarked UTF-16 has one in its first line.
            Self::Binary { line: 2.. } => {
                "restore the file if it is damaged; otherwise delete each NUL, or write it as `\\0`"
            }
            Self::Binary { .. } | Self::InvalidBytes { .. } => "save it as UTF-8",
            Self::Malformed { help, .. } => help,
            Self::Io(_) => "check its permissions, and any link that leads to it",
        }
    }

    /// The line where the trouble starts, when it has one.
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Binary { line } | Self::InvalidBytes { line } | Self::PastLimit { line, .. } => {
                Some(*line)
            }
            _ => None,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MIB: f64 = 1024.0 * 1024.0;
        match self {
            Self::Missing => write!(out, "does not exist"),
            Self::LeftOut => write!(out, "is not in this sparse checkout"),
            Self::DanglingLink => write!(out, "is a symlink to a file that does not exist"),
            Self::Folder => write!(out, "is a folder, not a file"),
            Self::Special => write!(out, "is a pipe, socket or device, not a regular file"),
            Self::TooLarge { bytes } => {
                let size = (*bytes as f64 / MIB * 10.0).ceil() / 10.0;
                write!(
                    out,
                    "is {size:.1} MiB; the limit is {} MiB",
                    MAX_FILE_BYTES >> 20
                )
            }
            Self::Binary { line } => {
                write!(out, "is binary, not text: line {line} holds a NUL byte")
            }
            Self::InvalidBytes { line } => write!(
                out,
                "is not valid UTF-8: line {line} holds bytes of another encoding"
            ),
            Self::PastLimit { limit, .. } => write!(out, "{limit}"),
            Self::Malformed { fault, .. } => write!(out, "{fault}"),
            Self::Io(cause) => write!(out, "cannot be read: {cause}"),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(describe_io(&error)),
        }
    }
}

/// The system's words for a failure, without its "(os error 13)".
pub fn describe_io(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error")
        .next()
        .unwrap_or_default()
        .to_lowercase()
}
