//! Bytes to text and back. Whatever decodes, encodes to the same bytes again.

use super::ReadError;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
    /// Only from [`decode_legacy`].
    Windows1252,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8Bom => [UTF8_BOM, text.as_bytes()].concat(),
            Self::Windows1252 => match encoding_rs::WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                // New text may hold a character that it has no byte for.
                (_, _, true) => Self::Utf8.encode(text),
            },
            Self::Utf16 { big_endian, bom } => {
                let to_bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                bom.then_some(0xFEFF)
                    .into_iter()
                    .chain(text.encode_utf16())
                    .flat_map(to_bytes)
                    .collect()
            }
        }
    }
}

/// The text, without its byte order mark and with its line ends as they are.
pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Encoding), ReadError> {
    let encoding = detect(&bytes)?;
    if let Encoding::Utf16 { big_endian, bom } = encoding {
        let codec = if big_endian {
            encoding_rs::UTF_16BE
        } else {
            encoding_rs::UTF_16LE
        };
        let text = codec
            .decode_without_bom_handling_and_without_replacement(&bytes[if bom { 2 } else { 0 }..])
            .ok_or(if bom {
                ReadError::InvalidUtf16
            } else {
                ReadError::Binary { line: 1 }
            })?;
        reject_nul(text.as_bytes())?;
        return Ok((text.into_owned(), encoding));
    }
    reject_nul(&bytes)?;
    if encoding == Encoding::Utf8Bom {
        bytes.drain(..UTF8_BOM.len());
    }
    String::from_utf8(bytes)
        .map(|text| (text, encoding))
        .map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            let is_western = encoding == Encoding::Utf8 && is_western(error.as_bytes());
            ReadError::InvalidUtf8 {
                line: line_at(error.as_bytes(), at),
                byte: error.as_bytes()[at],
                is_western,
            }
        })
}

/// Like [`decode`], but text that is not UTF-8 is taken for Windows-1252, which Excel and Windows PowerShell write.
pub fn decode_legacy(bytes: Vec<u8>) -> Result<(String, Encoding), ReadError> {
    if detect(&bytes)? != Encoding::Utf8 || str::from_utf8(&bytes).is_ok() {
        return decode(bytes);
    }
    reject_nul(&bytes)?;
    Ok((
        encoding_rs::WINDOWS_1252
            .decode_without_bom_handling(&bytes)
            .0
            .into_owned(),
        Encoding::Windows1252,
    ))
}

/// The text of a file that is Windows-1252, or UTF-8 with some of that pasted in.
pub fn stray_bytes_as_windows_1252(bytes: &[u8]) -> String {
    let decode = |stray| {
        encoding_rs::WINDOWS_1252
            .decode_without_bom_handling(stray)
            .0
    };
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), decode(chunk.invalid())])
        .collect()
}

/// Western text has an accent here and there. Cyrillic, Greek and East Asian encodings fill whole words with such bytes.
fn is_western(bytes: &[u8]) -> bool {
    const MAX_IN_A_ROW: usize = 3;
    // Unassigned, and the signs that Central European letters turn into.
    const UNLIKELY: [u8; 7] = [0x81, 0x8D, 0x8F, 0x90, 0x9D, 0xB3, 0xB9];
    let mut runs = bytes
        .split(u8::is_ascii)
        .filter(|run| str::from_utf8(run).is_err());
    runs.all(|run| run.len() <= MAX_IN_A_ROW && !run.iter().any(|byte| UNLIKELY.contains(byte)))
}

fn detect(bytes: &[u8]) -> Result<Encoding, ReadError> {
    Ok(match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(ReadError::Utf32),
        [0xFF, 0xFE, ..] => Encoding::Utf16 {
            big_endian: false,
            bom: true,
        },
        [0xFE, 0xFF, ..] => Encoding::Utf16 {
            big_endian: true,
            bom: true,
        },
        [0xEF, 0xBB, 0xBF, ..] => Encoding::Utf8Bom,
        // Without a mark, UTF-16 shows as ASCII with a NUL beside each character.
        [9..=126, 0, 9..=126, 0, ..] => Encoding::Utf16 {
            big_endian: false,
            bom: false,
        },
        [0, 9..=126, 0, 9..=126, ..] => Encoding::Utf16 {
            big_endian: true,
            bom: false,
        },
        _ => Encoding::Utf8,
    })
}

fn reject_nul(bytes: &[u8]) -> Result<(), ReadError> {
    memchr::memchr(0, bytes).map_or(Ok(()), |at| {
        Err(ReadError::Binary {
            line: line_at(bytes, at),
        })
    })
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let text = "---\r\nname: café 🙂\r\n";
        let mut encodings = vec![Encoding::Utf8, Encoding::Utf8Bom];
        for (big_endian, bom) in [(true, true), (true, false), (false, true), (false, false)] {
            encodings.push(Encoding::Utf16 { big_endian, bom });
        }
        for encoding in encodings {
            assert_eq!(
                decode(encoding.encode(text)),
                Ok((text.to_owned(), encoding))
            );
        }
    }

    #[test]
    fn windows_1252_is_read_on_request_and_written_back_the_same() {
        assert_eq!(
            decode_legacy(b"user\x92s".to_vec()),
            Ok(("user’s".to_owned(), Encoding::Windows1252))
        );
        assert_eq!(
            decode_legacy("user’s".into()),
            Ok(("user’s".to_owned(), Encoding::Utf8))
        );
        let every_byte: Vec<u8> = (1..=255).collect();
        let (text, encoding) = decode_legacy(every_byte.clone()).unwrap();
        assert_eq!(encoding.encode(&text), every_byte);
        assert_eq!(encoding.encode("é→"), "é→".as_bytes());
    }

    #[test]
    fn only_western_text_is_taken_for_windows_1252() {
        assert!(is_western(b"Gr\xF6\xDFe \x93caf\xE9\x94"));
        assert!(!is_western(b"\xCF\xF0\xE8\xE2\xE5\xF2") && !is_western(b"b\xB3\xB9d"));
        assert_eq!(
            stray_bytes_as_windows_1252(&["é→ ".as_bytes(), b"it\x92s"].concat()),
            "é→ it’s"
        );
    }

    #[test]
    fn what_is_not_text_names_its_line() {
        assert_eq!(
            decode(b"one\ncaf\xE9".to_vec()),
            Err(ReadError::InvalidUtf8 {
                line: 2,
                byte: 0xE9,
                is_western: true
            })
        );
        assert_eq!(
            decode(b"one\n\n\0".to_vec()),
            Err(ReadError::Binary { line: 3 })
        );
        assert_eq!(decode(b"\xFF\xFEa".to_vec()), Err(ReadError::InvalidUtf16));
    }
}
