//! Whether a file's data can be read, and reads as it is written.

use crate::{
    source::{SourceFile, Span},
    syntax::{frontmatter_of, json, toml, yaml},
};

/// Whether `new` no longer parses, or gives more keys twice, where `old` parsed.
pub fn is_spoilt(old: &SourceFile, new: &SourceFile) -> bool {
    repeated_keys(old).is_some_and(|before| repeated_keys(new).is_none_or(|after| after > before))
}

/// `None` if the file does not parse. Only JSON parses with a key given twice, and the last one then hides the others.
fn repeated_keys(file: &SourceFile) -> Option<usize> {
    let text = &file.text;
    let parses = match file.path.extension()?.to_str()? {
        "json" | "jsonc" => {
            return Some(json::drop_overridden(&mut json::parse_jsonc(text).ok()?).len());
        }
        "toml" => toml::parse(text).is_ok(),
        "yaml" | "yml" => yaml::parse(text, Span::new(0, text.len())).is_ok(),
        _ => frontmatter_of(text).is_ok(),
    };
    parses.then_some(0)
}
