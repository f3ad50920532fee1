//! Users' text in a page, where it must stay text.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    report::{audit::wording, inert},
    text::secrets,
};

/// Safe between tags and in a quoted attribute.
pub fn text(user_text: &str) -> String {
    let masked = secrets::mask(user_text).replace(['\n', '\r'], " ");
    let mut escaped = String::with_capacity(masked.len());
    for c in inert::line(&masked).chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            c => escaped.push(c),
        }
    }
    escaped
}

/// A finding's words, with what stands in backticks as code.
pub fn message(message: &str) -> String {
    let render = |(piece, is_code)| {
        if is_code {
            format!("<code>{}</code>", text(piece))
        } else {
            text(piece)
        }
    };
    wording::pieces(message).into_iter().map(render).collect()
}

/// Safe in an address, and free of the signs that part the address's values and a row's tags.
pub fn address_part(user_text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'/');
    utf8_percent_encode(&secrets::mask(user_text), ESCAPED).to_string()
}
