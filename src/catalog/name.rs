//! What the Agent Skills specification allows as a name.

use unicode_normalization::UnicodeNormalization;

use crate::text::words;

const MAX_CHARACTERS: usize = 64;

/// The form in which the reference validator compares a name with its folder.
pub fn normalize(name: &str) -> String {
    if name.is_ascii() {
        name.trim().to_owned()
    } else {
        name.trim().nfkc().collect()
    }
}

/// What is wrong with `name`, as a predicate: "has an uppercase letter".
pub fn fault(name: &str) -> Option<String> {
    let name = normalize(name);
    let length = name.chars().count();
    // Most hosts put up with a space or a `_`, so another sign is the likelier cause of a dropped skill.
    let signs = name.chars().filter(|&c| !c.is_alphanumeric() && c != '-');
    let worst_sign = signs.min_by_key(|c| matches!(c, ' ' | '_'));
    if length == 0 {
        Some("is empty".to_owned())
    } else if length > MAX_CHARACTERS {
        Some(format!(
            "has {length} characters; the limit is {MAX_CHARACTERS}"
        ))
    } else if let Some(c) = worst_sign {
        Some(format!(
            "holds {}; only lowercase letters, digits and hyphens are allowed",
            if c == ' ' {
                "a space".to_owned()
            } else {
                format!("`{c}`")
            }
        ))
    } else if name != name.to_lowercase() {
        Some("has uppercase letters".to_owned())
    } else if name.starts_with('-') || name.ends_with('-') {
        Some("starts or ends with a hyphen".to_owned())
    } else {
        name.contains("--")
            .then(|| "has two hyphens in a row".to_owned())
    }
}

/// The valid name that is closest to `text`, if it has any letters or digits.
pub fn suggest(text: &str) -> Option<String> {
    let name = words(text)
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
        .replace(['\'', '’'], "");
    fault(&name).is_none().then_some(name)
}

/// Whether `text` is `/` and a valid name.
pub fn is_shortcut(text: &str) -> bool {
    text.strip_prefix('/')
        .is_some_and(|name| name == name.trim() && fault(name).is_none())
}
