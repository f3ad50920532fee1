//! The two things that can reverse a sentence while its other words stay.

use super::number_word;

/// The numbers in `text`, sorted, in one spelling: `1,000`, `1k` and `one thousand` are `1000`.
pub fn numbers(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    let mut follows_number = false;
    for token in text.to_lowercase().split(|c: char| !c.is_alphanumeric() && c != '.' && c != ',') {
        let token = token.trim_matches(['.', ',']);
        let scale = [("hundred", "00"), ("thousand", "000"), ("million", "000000")]
            .into_iter()
            .find(|(word, _)| *word == token);
        let count_before = found.len();
        match (scale, found.last_mut()) {
            (Some((_, zeros)), Some(last)) if follows_number => last.push_str(zeros),
            (Some((_, zeros)), _) => found.push(format!("1{zeros}")),
            (None, _) => found.extend(number_in(token)),
        }
        follows_number = scale.is_some() || found.len() > count_before;
    }
    found.sort();
    found.dedup();
    found
}

fn number_in(token: &str) -> Option<String> {
    if let Some(value) = number_word(token) {
        return Some(value.to_string());
    }
    let from_digit = &token[token.find(|c: char| c.is_ascii_digit())?..];
    let unit = from_digit.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let digits = from_digit[..from_digit.len() - unit.len()].replace(',', "");
    Some(if unit == "k" { digits + "000" } else { digits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_one_spelling() {
        assert_eq!(numbers("1,000 files, 1k lines or one thousand"), ["1000"]);
        assert_eq!(numbers("five hundred lines, v2.1, 10MB."), ["10", "2.1", "500"]);
    }
}
