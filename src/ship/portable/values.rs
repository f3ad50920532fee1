//! Values written afresh. Each result is all that follows a key's colon.

use crate::{
    change::one_item_a_line,
    schema::Schema,
    source::SourceFile,
    syntax::yaml::{Node, Pair, ScalarKind, Value, quote_if_needed},
};

pub const ALLOWED_TOOLS: &str = "allowed-tools";

/// The value as one string, for a key at `column`: a list has one item a line, and anything deeper is JSON.
pub fn string(pair: &Pair, column: usize) -> String {
    match flat_items(&pair.value) {
        Some(items) => one_item_a_line(&items, column),
        None => format!(" {}", quote_if_needed(&text(&pair.value))),
    }
}

/// The value of a top-level key, with its type, in block style.
pub fn typed(file: &SourceFile, pair: &Pair, expected: Schema<'_>) -> String {
    match &pair.value.value {
        _ if expected.is_text() => format!(" {}", quote_if_needed(&phrase(file, pair))),
        Value::List(items) if items.is_empty() => " \"\"".to_owned(),
        _ => block(&pair.value, 2),
    }
}

/// The value of a key that takes one line of text.
pub fn phrase(file: &SourceFile, pair: &Pair) -> String {
    let typed = file.slice(pair.value.span);
    match flat_items(&pair.value) {
        // `[file]` is how a hint shows an optional argument; nobody meant a list.
        _ if pair.name() == "argument-hint"
            && pair.value.text().is_none()
            && typed.starts_with('[') =>
        {
            typed.to_owned()
        }
        Some(tools)
            if pair.name() == ALLOWED_TOOLS && tools.iter().all(|tool| is_one_word(tool)) =>
        {
            tools.join(" ")
        }
        Some(items) => items.join(", "),
        None => text(&pair.value),
    }
}

/// Whether spaces can part `tool` from the next. Those in its brackets, as in `Bash(git add:*)`, part nothing.
fn is_one_word(tool: &str) -> bool {
    !tool.split('(').next().unwrap_or_default().contains(' ')
}

fn block(node: &Node, indent: usize) -> String {
    match &node.value {
        Value::Scalar {
            text,
            kind: ScalarKind::String,
            ..
        } => format!(" {}", quote_if_needed(text)),
        Value::Scalar {
            kind: ScalarKind::Null,
            ..
        } => String::new(),
        Value::Scalar { text, .. } => format!(" {text}"),
        // Block style has no way to write these. Only a host's own keys can hold them.
        Value::List(items) if items.is_empty() => " []".to_owned(),
        Value::Map(pairs) if pairs.is_empty() => " {}".to_owned(),
        Value::List(items) => items
            .iter()
            .map(|item| format!("\n{:indent$}-{}", "", block(item, indent + 2)))
            .collect(),
        Value::Map(pairs) => {
            let entry = |pair: &Pair| {
                format!(
                    "\n{:indent$}{}:{}",
                    "",
                    quote_if_needed(pair.name()),
                    block(&pair.value, indent + 2)
                )
            };
            pairs.iter().map(entry).collect()
        }
    }
}

/// The items of a list of scalars, each on one line.
fn flat_items(node: &Node) -> Option<Vec<String>> {
    let Value::List(items) = &node.value else {
        return None;
    };
    let one_line = |text: &str| {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    items.iter().map(|item| item.text().map(one_line)).collect()
}

fn text(node: &Node) -> String {
    node.text().map_or_else(|| json(node), str::to_owned)
}

/// Written by hand to keep the keys in their order.
fn json(node: &Node) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    match &node.value {
        Value::Scalar {
            kind: ScalarKind::Null,
            ..
        } => "null".to_owned(),
        Value::Scalar {
            text,
            kind: ScalarKind::Bool,
            ..
        } => text.to_lowercase(),
        Value::Scalar {
            text,
            kind: ScalarKind::Number,
            ..
        } if text.parse::<serde_json::Number>().is_ok() => text.to_string(),
        Value::Scalar { text, .. } => quoted(text),
        Value::List(items) => format!(
            "[{}]",
            items.iter().map(json).collect::<Vec<_>>().join(", ")
        ),
        Value::Map(pairs) => {
            let entries: Vec<String> = pairs
                .iter()
                .map(|pair| format!("{}: {}", quoted(pair.name()), json(&pair.value)))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}
