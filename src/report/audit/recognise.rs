use serde_json::Value;

use crate::source::decode_legacy;

/// Whether `bytes` are an audit in any format and of any version, or blank, so that replacing them loses nothing.
pub fn is_own_report(bytes: &[u8]) -> bool {
    let Ok((text, _)) = decode_legacy(bytes.to_vec()) else {
        return false;
    };
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    match lines.next() {
        None => true,
        Some("# Skill audit") => lines.next().is_some_and(is_headline),
        Some("<!doctype html>") => {
            text.contains("<title>Skill audit") && text.contains("Made by skillkit")
        }
        Some(first) if first.starts_with('{') => {
            serde_json::from_str::<Value>(&text).is_ok_and(|json| {
                ["summary", "todo", "inventory", "overlaps"]
                    .iter()
                    .all(|key| json.get(key).is_some())
            })
        }
        Some(first) => is_headline(first),
    }
}

/// "12 skills, 10 valid: 2 errors."
fn is_headline(line: &str) -> bool {
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit() || c == ',');
    let words: Vec<&str> = line.split(' ').collect();
    matches!(words[..], [all, "skill," | "skills,", valid, "valid:", ..] if is_number(all) && is_number(valid))
}
