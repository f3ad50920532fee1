//! JSON-RPC over a stream. Whatever arrives is read as far as it can be, and costs no more than itself.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// The error codes of JSON-RPC and of the protocol.
#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
}

pub type Refusal = (ErrorCode, String);

pub enum Incoming {
    /// The id goes back as it came, however large a number it is.
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    Response,
    /// The id is null where none could be read.
    Malformed {
        id: Value,
        refusal: Refusal,
    },
}

/// The next message's body, or `None` at the end of the input. Headers without a length give an empty one.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of that body stands before the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        }
        match line.trim().is_empty() {
            true if has_header => break,
            is_blank => has_header = !is_blank,
        }
    }
    let (length, mut body) = (length.unwrap_or(0), Vec::new());
    input.take(length).read_to_end(&mut body)?;
    Ok((body.len() as u64 == length).then_some(body))
}

pub fn write(output: &mut impl Write, mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = json!("2.0");
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

pub fn parse(body: &[u8]) -> Incoming {
    let json = String::from_utf8_lossy(body);
    let malformed = |id, code, cause: &str| Incoming::Malformed {
        id,
        refusal: (code, cause.to_owned()),
    };
    let mut fields = match serde_json::from_str(&json)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&json)))
    {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => {
            return malformed(
                Value::Null,
                ErrorCode::InvalidRequest,
                "a message must be one JSON object",
            );
        }
        Err(error) => return malformed(Value::Null, ErrorCode::ParseError, &error.to_string()),
    };
    let params = fields.remove("params").unwrap_or_default();
    match (fields.remove("id"), fields.remove("method")) {
        (Some(Value::Bool(_) | Value::Array(_) | Value::Object(_)), _) => malformed(
            Value::Null,
            ErrorCode::InvalidRequest,
            "`id` must be a number or a string",
        ),
        (Some(id), Some(Value::String(method))) => Incoming::Request { id, method, params },
        (None, Some(Value::String(method))) => Incoming::Notification { method, params },
        (_, None) if fields.contains_key("result") || fields.contains_key("error") => {
            Incoming::Response
        }
        (id, _) => malformed(
            id.unwrap_or_default(),
            ErrorCode::InvalidRequest,
            "`method` must be a string",
        ),
    }
}

/// Half an emoji becomes U+FFFD, which is as long in UTF-16, so that positions hold.
fn without_lone_surrogates(json: &str) -> String {
    let unit_at =
        |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => mended.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            without_lone_surrogates(r"\ud83d\ude42 \ud83d \ude42 \\ud83d \"),
            r"\ud83d\ude42 \ufffd \ufffd \\ud83d \"
        );
    }

    #[test]
    fn a_frame_needs_its_length_and_all_of_its_body() {
        let read = |input: &str| read(&mut input.as_bytes());
        assert_eq!(
            read("Content-Type: x\r\ncontent-length: 2\r\n\r\n{}rest")
                .unwrap()
                .unwrap(),
            b"{}"
        );
        assert_eq!(
            read("Content-Length: 99999999999999\r\n\r\n{}").unwrap(),
            None
        );
        assert_eq!(read("\r\nhello\n\n").unwrap().unwrap(), b"");
        assert_eq!(
            read("}}Content-Length: 2\r\n\r\n{}").unwrap().unwrap(),
            b"{}"
        );
    }
}
