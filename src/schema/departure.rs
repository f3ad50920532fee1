//! One way in which a value is not what its schema asks for.

use crate::{source::Span, syntax::yaml::Node, text::phrasing::clip};

const MAX_SHOWN_CHARACTERS: usize = 80;

#[derive(Debug)]
pub struct Departure {
    pub span: Span,
    /// The key that it is about, with dots between the levels.
    pub key: String,
    pub message: String,
    pub help: String,
    pub replacement: Option<SuggestedValue>,
}

/// New text for a departure's span.
#[derive(Debug)]
pub struct SuggestedValue {
    pub title: String,
    pub text: String,
    pub is_guess: bool,
}

impl Departure {
    pub fn new(span: Span, key: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            key: key.to_owned(),
            message: message.into(),
            help: help.into(),
            replacement: None,
        }
    }

    pub(super) fn missing(span: Span, key: &str, help: String) -> Self {
        Self::new(span, key, format!("`{key}` is missing"), help)
    }

    pub(super) fn empty(span: Span, key: &str, help: String) -> Self {
        Self::new(span, key, format!("`{key}` is empty"), help)
    }

    /// Adds the one right way to write the value.
    pub fn replace_with(self, title: String, text: String) -> Self {
        Self {
            replacement: Some(SuggestedValue {
                title,
                text,
                is_guess: false,
            }),
            ..self
        }
    }

    /// Adds what was probably meant.
    pub fn guess(self, title: String, text: String) -> Self {
        Self {
            replacement: Some(SuggestedValue {
                title,
                text,
                is_guess: true,
            }),
            ..self
        }
    }
}

/// What to underline for a value: a scalar whole, and of a list or a map only its start.
pub fn opening(node: &Node) -> Span {
    if node.text().is_some() {
        node.span
    } else {
        Span::empty(node.span.start)
    }
}

/// The author's text, short enough for a message.
pub fn shown(text: &str) -> String {
    clip(text, MAX_SHOWN_CHARACTERS).replace(['\r', '\n'], " ")
}
