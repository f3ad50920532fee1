//! Bytes to text and back. Text is UTF-8, unless a byte order mark says otherwise; no other encoding is guessed at.

use super::ReadError;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const TELLING_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    /// With its byte order mark.
    Utf16 {
        big_endian: bool,
    },
}

/// The best reading of some bytes.
pub struct Decoded {
    /// Without its byte order mark, with its line ends as they are, and with U+FFFD for what is not valid.
    pub text: String,
    pub encoding: Encoding,
    /// Set if the text is not what the bytes say. It must then never be written back.
    pub fault: Option<ReadError>,
}

impl Encoding {
    /// Whatever [`decode`] accepts encodes to the same bytes again.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => [BYTE_ORDER_MARK, text].concat().into(),
            Self::Utf16 { big_endian } => {
                let to_bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                let units = BYTE_ORDER_MARK.encode_utf16().chain(text.encode_utf16());
                units.flat_map(to_bytes).collect()
            }
        }
    }
}

/// For a reader that goes on with what it can read.
pub fn decode_lossy(bytes: &[u8]) -> Decoded {
    let (text, found, has_invalid_bytes) = encoding_rs::UTF_8.decode(bytes);
    let encoding = if found != encoding_rs::UTF_8 {
        Encoding::Utf16 {
            big_endian: found == encoding_rs::UTF_16BE,
        }
    } else if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        Encoding::Utf8Bom
    } else {
        Encoding::Utf8
    };
    let line_at = |offset| memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1;
    let fault = if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        Some(ReadError::Binary {
            line: line_at(offset),
        })
    } else if has_invalid_bytes {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        Some(ReadError::InvalidBytes {
            line: line_at(offset),
        })
    } else {
        None
    };
    Decoded {
        text: text.into_owned(),
        encoding,
        fault,
    }
}

/// The text, if every byte is part of it.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), ReadError> {
    // An image shows in its first bytes that it is no text, and the rest would be slow to go through.
    if let Some(start) = bytes.get(..TELLING_BYTES)
        && let Some(fault @ ReadError::Binary { .. }) = decode_lossy(start).fault
    {
        return Err(fault);
    }
    let Decoded {
        text,
        encoding,
        fault,
    } = decode_lossy(&bytes);
    fault.map_or(Ok((text, encoding)), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let text = "---\r\nname: café 🙂\r\n";
        for encoding in [
            Encoding::Utf8,
            Encoding::Utf8Bom,
            Encoding::Utf16 { big_endian: true },
            Encoding::Utf16 { big_endian: false },
        ] {
            assert_eq!(
                decode(encoding.encode(text)),
                Ok((text.to_owned(), encoding))
            );
        }
    }

    #[test]
    fn what_is_not_text_names_its_line() {
        assert_eq!(
            decode(b"one\ncaf\xE9".to_vec()),
            Err(ReadError::InvalidBytes { line: 2 })
        );
        assert_eq!(
            decode(b"one\n\n\0".to_vec()),
            Err(ReadError::Binary { line: 3 })
        );
        assert_eq!(
            decode(b"\xFF\xFEa".to_vec()),
            Err(ReadError::InvalidBytes { line: 1 })
        );
    }
}
