//! Limits on a Markdown body, checked without parsing it. They are far past
//! anything written by hand, and keep the cost of one file in proportion.

use crate::source::{ReadError, SourceFile};

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 1_000;
const MAX_LINKS: usize = 20_000;

pub fn check(file: &SourceFile, body_start: usize) -> Result<(), ReadError> {
    let body = &file.text[body_start..];
    match long_line(body)
        .or_else(|| deep_nesting(body.as_bytes()))
        .or_else(|| many_links(body.as_bytes()))
    {
        Some((at, limit)) => Err(ReadError::PastLimit {
            line: file.line_of(body_start + at),
            limit,
        }),
        None => Ok(()),
    }
}

fn long_line(body: &str) -> Option<(usize, String)> {
    if body.len() <= MAX_LINE_BYTES {
        return None;
    }
    let (span, _) = super::lines(body).find(|(span, _)| span.len() > MAX_LINE_BYTES)?;
    Some((
        span.start,
        format!(
            "has a line of {} KiB; the limit for a line is 1 MiB",
            span.len() >> 10
        ),
    ))
}

fn deep_nesting(body: &[u8]) -> Option<(usize, String)> {
    // A run longer than the limit must cover one of these samples.
    let mut scanned_to = 0;
    for sample in (0..body.len()).step_by(MAX_NESTING) {
        let is_opener = |byte: &&u8| matches!(byte, b'>' | b'[' | b' ');
        if sample < scanned_to || !is_opener(&&body[sample]) {
            continue;
        }
        let start = sample - body[..sample].iter().rev().take_while(is_opener).count();
        scanned_to = sample + body[sample..].iter().take_while(is_opener).count();
        let depth = body[start..scanned_to]
            .iter()
            .filter(|&&byte| byte != b' ')
            .count();
        if depth > MAX_NESTING {
            return Some((
                start,
                format!(
                    "nests block quotes or brackets {depth} levels deep; the limit is {MAX_NESTING}"
                ),
            ));
        }
    }
    None
}

fn many_links(body: &[u8]) -> Option<(usize, String)> {
    if body.len() < 2 * MAX_LINKS {
        return None;
    }
    let is_link = |&at: &usize| matches!(body.get(at + 1), Some(b'(' | b':'));
    let at = memchr::memchr_iter(b']', body)
        .filter(is_link)
        .nth(MAX_LINKS)?;
    Some((
        at,
        format!("has more than {MAX_LINKS} links, which is the limit"),
    ))
}
