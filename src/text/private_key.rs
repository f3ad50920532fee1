//! The lines of data that follow a private key's first marker, however a string, a script or a page joins them.

use crate::source::Span;

/// A line this long is no word, and only a key's last line is shorter.
pub const MIN_LINE: usize = 40;
/// No key is longer, so this much text around a line shows whether it is part of one.
pub const MAX_KEY_BYTES: usize = 16_000;
/// Room for the headers of an encrypted key.
const MAX_GAP: usize = 200;
const LAST_MARKERS: [&str; 2] = ["-----END", "Private-MAC"];

/// The lines of the key whose first marker ends at `start`. Empty if what follows is no key.
pub fn lines(text: &str, start: usize) -> Vec<Span> {
    let (mut lines, mut from) = (Vec::new(), start);
    let is_closed = loop {
        let rest = &text[from..];
        let gap = &rest[..rest.floor_char_boundary(MAX_GAP)];
        let marker = ["-----", "Private-"]
            .iter()
            .filter_map(|sign| gap.find(sign))
            .min();
        let in_gap = || {
            runs(text, from).take_while(move |run| run.start < from + marker.unwrap_or(gap.len()))
        };
        if let Some(line) = in_gap().find(|run| run.len() >= MIN_LINE) {
            lines.push(line);
            from = line.end;
            continue;
        }
        let is_closed =
            marker.is_some_and(|at| LAST_MARKERS.iter().any(|last| rest[at..].starts_with(last)));
        if is_closed && !lines.is_empty() {
            // The others are what joins the lines, such as `echo` or `br`.
            lines.extend(
                in_gap()
                    .filter(|run| run.len() % 4 == 0)
                    .max_by_key(|run| run.len()),
            );
        }
        break is_closed;
    };
    // Without its last marker, only data right below the first is a key's.
    let follows_at_once = |first: &Span| {
        let gap = text[start..first.start]
            .replace("\\n", "")
            .replace("\\r", "");
        gap.contains("Proc-Type:") || gap.chars().all(|c| c.is_whitespace() || c.is_ascii_digit())
    };
    if !is_closed && !lines.first().is_some_and(follows_at_once) {
        lines.clear();
    }
    lines
}

pub fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}

/// The runs of Base64 that start within a gap's length of `from`, without the letter of an escape before them.
fn runs(text: &str, from: usize) -> impl Iterator<Item = Span> {
    let (mut at, limit) = (from, text.floor_char_boundary(from + MAX_GAP));
    std::iter::from_fn(move || {
        let start = at + text.get(at..limit)?.find(is_base64)?;
        let rest = &text[start..];
        at = start + rest.find(|c| !is_base64(c)).unwrap_or(rest.len());
        let is_escape = text[..start].ends_with('\\') && rest.starts_with(['n', 'r']);
        Some(Span::new(start + usize::from(is_escape), at))
    })
    .filter(|run| !run.is_empty())
}
