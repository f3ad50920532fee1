//! Hides more than [`secrets`] reports, where a user's own lines are printed. No result may depend on it.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

use super::secrets;

const NAMES: &str = "key|token|secret|password|passwd";
/// Those of an `Authorization` header.
const SCHEMES: &str = "basic|bearer|token";

/// A `password` after its name or in an address; or a `value` after a name such as `token`, in an assignment, a table's
/// row, a flag or a header.
static CANDIDATES: LazyLock<Regex> = LazyLock::new(|| {
    let wrapping = r#"[ \t"'`*\\]*"#;
    let after = |names: &str| format!("(?:(?:{names}){wrapping}[:=]|-(?:{names}) )");
    let sign = r#"[!-~--["'`\\:@]]"#;
    let lead = format!(r"{}|(?:{NAMES}){wrapping}\||(?:{SCHEMES}) ", after(NAMES));
    let forms = [
        format!("{}{wrapping}({sign}{{6,}})", after("password|passwd")),
        format!(r"://[\w.%+-]*:({sign}{{6,}})@"),
        format!("(?:{lead}){wrapping}(?<value>{sign}{{12,}})"),
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|"))).expect("the pattern is fixed")
});

/// `text` with each secret, and each value that may be one, as asterisks. Offsets and lines stay the same.
pub fn mask_widely(text: &str) -> Cow<'_, str> {
    let mut masked = secrets::mask(text);
    // Most lines have no such name, and are spared the making of the pattern.
    if !text.contains("://") && !has_telling_name(text) {
        return masked;
    }
    let values = CANDIDATES
        .captures_iter(text)
        .filter_map(|found| match found.name("value") {
            Some(value) => Some(value).filter(|value| may_be_generated(value.as_str())),
            // People make up their passwords, so any word may be one.
            None => found.get(1).or(found.get(2)),
        });
    // A variable is no secret, and one of a known shape keeps its prefix, which says what it is.
    let is_hidden = |value: &str| {
        !value.starts_with(['$', '%', '<', '{']) && secrets::find(value).next().is_none()
    };
    for value in values.filter(|value| is_hidden(value.as_str())) {
        masked
            .to_mut()
            .replace_range(value.range(), &"*".repeat(value.len()));
    }
    masked
}

fn has_telling_name(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    NAMES
        .split('|')
        .chain(SCHEMES.split('|'))
        .any(|name| lowercase.contains(name))
}

/// A generator mixes digits and letters of both cases all through a value, where a name changes only between its words.
fn may_be_generated(value: &str) -> bool {
    let is_change = |&&[before, after]: &&[u8; 2]| {
        before.is_ascii_alphanumeric()
            && after.is_ascii_alphanumeric()
            && (before.is_ascii_digit() != after.is_ascii_digit()
                || (before.is_ascii_lowercase() && after.is_ascii_uppercase()))
    };
    let changes = value.as_bytes().array_windows().filter(is_change).count();
    let bytes_for_each_change = if value.contains(|c: char| c.is_ascii_digit()) {
        6
    } else {
        4
    };
    changes * bytes_for_each_change >= value.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_however_it_is_named_and_generated() {
        let forms = [
            "api_key: ~",
            "\"x-api-key\": \"~\"",
            "TOKEN=~",
            "run --api-key '~' now",
            "**Token:** `~`",
            "token:\t~",
            "| token | ~ |",
            "Authorization: Basic ~",
            "Authorization: token ~",
            "postgres://app:~@db/app",
            "key: https://app:~@db",
            "https://db/?token=~",
        ];
        let values = [
            "q7Lm2Zx9Rt4V",
            "3f9a7c1e-82bd-4e6f-9a05-d41c7b28e6f3",
            "Xk9#mP2$vL7!qR4w",
            "qLmZxRtVbNcKdHsWfYgPjUaE",
        ];
        for (form, value) in forms
            .iter()
            .flat_map(|form| values.map(|value| (form, value)))
        {
            assert_eq!(
                mask_widely(&form.replace('~', value)),
                form.replace('~', &"*".repeat(value.len()))
            );
        }
    }

    #[test]
    fn a_password_is_hidden_though_it_is_plain_words() {
        for form in [
            "PGPASSWORD=~",
            "\"password\": \"~\"",
            "login --password ~",
            "postgres://app:~@db",
        ] {
            assert_eq!(
                mask_widely(&form.replace('~', "tidetable")),
                form.replace('~', "*********")
            );
        }
        assert_eq!(
            mask_widely("password: ${DB_PASSWORD}"),
            "password: ${DB_PASSWORD}"
        );
    }

    #[test]
    fn names_and_variables_are_shown() {
        for text in [
            "key: ${A1B2C3D4E5F6}",
            "key=CustomerOrders2024",
            "token: getUserByName",
            "secret: my-secret-name-v2",
            "key: docs/v2/Tokens.md",
        ] {
            assert_eq!(mask_widely(text), text);
        }
    }
}
