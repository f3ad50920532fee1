//! Reading a JSON object's fields, and reporting those that are missing or of the wrong type.

use super::{Breach, FormChecker};
use crate::{
    source::Span,
    syntax::yaml::{Node, ScalarKind, Value},
    text::phrasing::{clip, code_series},
};

impl FormChecker {
    /// The objects of the list `key`, which must have at least one item.
    pub(super) fn objects<'a>(&mut self, parent: &'a Node, key: &str) -> Vec<&'a Node> {
        let Some(list) = self.required(parent, key) else {
            return Vec::new();
        };
        if list.items().is_empty() {
            self.error(
                opening(list),
                format!("`{key}` is {}", shown(list)),
                "make it a list of at least one object",
            );
        }
        let (objects, others): (Vec<_>, Vec<_>) =
            list.items().iter().partition(|item| is_object(item));
        for other in others {
            self.error(
                other.span,
                format!("an item of `{key}` is {}", shown(other)),
                "make it an object",
            );
        }
        objects
    }

    pub(super) fn required<'a>(&mut self, parent: &'a Node, key: &str) -> Option<&'a Node> {
        let value = field(parent, key);
        if value.is_none() {
            let name = field(parent, "id");
            let owner = name.map_or_else(String::new, |id| format!(" from {}", shown(id)));
            self.error(
                name.map_or(opening(parent), |id| id.span),
                format!("`{key}` is missing{owner}"),
                format!("add `{key}`"),
            );
        }
        value
    }

    pub(super) fn text_field<'a>(&mut self, parent: &'a Node, key: &str) -> Option<&'a str> {
        let value = self.required(parent, key)?;
        let text = value.as_str().filter(|text| !text.trim().is_empty());
        if text.is_none() {
            self.error(
                value.span,
                format!("`{key}` is {}", shown(value)),
                "make it a string that is not empty",
            );
        }
        text
    }

    pub(super) fn one_of<'a>(
        &mut self,
        parent: &'a Node,
        key: &str,
        allowed: &[&str],
    ) -> Option<&'a str> {
        let value = self.required(parent, key)?;
        let text = value.as_str().filter(|text| allowed.contains(text));
        if text.is_none() {
            let quoted = allowed.iter().map(|text| format!("\"{text}\""));
            self.error(
                value.span,
                format!("`{key}` is {}", shown(value)),
                format!("write {}", code_series(quoted, "or")),
            );
        }
        text
    }

    pub(super) fn error(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.breaches.push(Breach {
            is_error: true,
            span,
            message: message.into(),
            help: help.into(),
        });
    }

    pub(super) fn warning(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.breaches.push(Breach {
            is_error: false,
            span,
            message: message.into(),
            help: help.into(),
        });
    }
}

/// Of a repeated key, JSON readers keep the last.
pub(super) fn field<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object
        .pairs()
        .iter()
        .rfind(|pair| pair.name() == key)
        .map(|pair| &pair.value)
}

pub(super) fn string<'a>(object: &'a Node, key: &str) -> Option<&'a str> {
    field(object, key)?.as_str()
}

pub(super) fn is_object(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

/// A scalar whole, or the bracket that opens anything longer.
pub(super) fn opening(node: &Node) -> Span {
    if node.text().is_some() {
        node.span
    } else {
        Span::sized(node.span.start, 1)
    }
}

/// A value as a message names it.
pub(super) fn shown(value: &Node) -> String {
    match &value.value {
        Value::Map(_) => "an object".to_owned(),
        Value::List(items) => if items.is_empty() {
            "an empty list"
        } else {
            "a list"
        }
        .to_owned(),
        Value::Scalar { text, .. } if text.trim().is_empty() => "empty".to_owned(),
        Value::Scalar {
            text,
            kind: ScalarKind::Number,
            ..
        } => format!("the number `{}`", clip(text, 60)),
        Value::Scalar { text, .. } => format!("`{}`", clip(text, 60)),
    }
}
