//! JSON files that skillkit reads into a type and writes again. A key that the type lacks would be dropped.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// The first key of `text` that does not come through being read as a `T`, as the rest of a sentence on the file.
pub fn added_key<T: Serialize + DeserializeOwned>(text: &str) -> Option<String> {
    let stored: Value = serde_json::from_str(text).ok()?;
    let understood = serde_json::to_value(T::deserialize(&stored).ok()?).ok()?;
    let key = first_missing(&stored, &understood)?;
    Some(format!("has a key `{key}` that skillkit would not keep"))
}

fn first_missing<'a>(stored: &'a Value, understood: &Value) -> Option<&'a str> {
    match stored {
        Value::Object(entries) => {
            entries
                .iter()
                .find_map(|(key, value)| match understood.get(key) {
                    Some(kept) => first_missing(value, kept),
                    None => (!is_blank(value)).then_some(key.as_str()),
                })
        }
        Value::Array(items) => items
            .iter()
            .zip(understood.as_array()?)
            .find_map(|(item, kept)| first_missing(item, kept)),
        _ => None,
    }
}

/// A known key with such a value is not written either.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        other => other.is_null(),
    }
}
