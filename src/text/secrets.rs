//! Credentials that have a recognisable shape, found so that they can be reported and masked.

use std::{borrow::Cow, sync::LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};

pub use super::private_key::MAX_KEY_BYTES;
use super::{lists, private_key, words};
use crate::source::Span;

struct Shape {
    prefix: &'static str,
    /// The fewest characters that follow the prefix in a real one.
    length: usize,
    name: &'static str,
}

const PRIVATE_KEY: &str = "private key";

const fn shape(prefix: &'static str, length: usize, name: &'static str) -> Shape {
    Shape {
        prefix,
        length,
        name,
    }
}

const SHAPES: &[Shape] = &[
    shape("ghp_", 36, "GitHub token"),
    shape("gho_", 36, "GitHub token"),
    shape("ghs_", 36, "GitHub token"),
    shape("ghu_", 36, "GitHub token"),
    shape("ghr_", 36, "GitHub token"),
    shape("github_pat_", 50, "GitHub token"),
    shape("glpat-", 20, "GitLab token"),
    shape("AKIA", 16, "AWS access key"),
    shape("ASIA", 16, "AWS access key"),
    shape("AIza", 35, "Google API key"),
    shape("xoxb-", 24, "Slack token"),
    shape("xoxp-", 24, "Slack token"),
    shape("sk-ant-", 32, "Anthropic API key"),
    shape("sk-proj-", 32, "OpenAI API key"),
    shape("sk-", 40, "API key"),
    shape("sk_live_", 24, "Stripe key"),
    shape("rk_live_", 24, "Stripe key"),
    shape("npm_", 36, "npm token"),
    shape("hf_", 34, "Hugging Face token"),
    shape("AccountKey=", 80, "Azure storage key"),
    shape("PRIVATE KEY-----", private_key::MIN_LINE, PRIVATE_KEY),
    shape("PRIVATE KEY BLOCK-----", private_key::MIN_LINE, PRIVATE_KEY),
    shape("Private-Lines:", private_key::MIN_LINE, PRIVATE_KEY),
];

const CREDENTIALS_FILES: &str = ".netrc _netrc .npmrc .pypirc .git-credentials credentials credentials.json \
    .credentials.json secrets.json secrets.toml secrets.yaml secrets.yml local.settings.json";

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = SHAPES.iter().map(|shape| shape.prefix);
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(prefixes)
        .expect("a few short patterns always fit")
});

pub struct Secret {
    pub name: &'static str,
    pub span: Span,
    /// The parts that must not be shown: one, or a private key's lines.
    hidden: Vec<Span>,
}

impl Secret {
    pub fn is_private_key(&self) -> bool {
        self.name == PRIVATE_KEY
    }

    /// Whether it is a private key of which `text` gives only the first line, and then an ellipsis.
    pub fn is_cut_short(&self, text: &str) -> bool {
        const MAX_LINE_BYTES: usize = 76;
        let rest = text[self.span.end..].trim_start();
        self.is_private_key()
            && matches!(self.hidden[..], [line] if line.len() <= MAX_LINE_BYTES)
            && rest.trim_start_matches(['[', '(']).starts_with(['.', '…'])
    }
}

pub fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut scanned_to = 0;
    PREFIXES.find_iter(text).filter_map(move |found| {
        let shape = &SHAPES[found.pattern().as_usize()];
        if found.start() < scanned_to || ends_in_word(&text[..found.start()]) {
            return None;
        }
        let hidden = data_after(text, found.range().into(), shape);
        scanned_to = hidden.last()?.end;
        let data = |span: &Span| &text[span.range()];
        let first = *hidden.first()?;
        // A made-up key often starts as a real one does, and then counts.
        let is_real = first.len() >= shape.length
            && looks_random(data(&first))
            && !hidden.iter().map(data).any(counts_letters);
        is_real.then(|| Secret {
            name: shape.name,
            span: Span::new(found.start(), first.end),
            hidden,
        })
    })
}

fn data_after(text: &str, prefix: Span, shape: &Shape) -> Vec<Span> {
    const MAX_LABEL_BYTES: usize = 20;
    if shape.name == PRIVATE_KEY {
        let is_last_marker = text
            [text.floor_char_boundary(prefix.start.saturating_sub(MAX_LABEL_BYTES))..prefix.start]
            .rsplit('-')
            .next()
            .is_some_and(|label| label.starts_with("END "));
        return if is_last_marker {
            Vec::new()
        } else {
            private_key::lines(text, prefix.end)
        };
    }
    let is_part = |c: char| match shape.prefix {
        "AccountKey=" => private_key::is_base64(c),
        _ => c.is_ascii_alphanumeric() || "-_".contains(c),
    };
    let rest = &text[prefix.end..];
    vec![Span::sized(
        prefix.end,
        rest.find(|c| !is_part(c)).unwrap_or(rest.len()),
    )]
}

/// An escape such as `\n` or `%3D` is no word.
fn ends_in_word(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't'] => false,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => false,
        bytes => bytes.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}

/// The credentials of no known shape that the name before them gives away. Manuals put made-up values after such names.
pub fn find_by_name(text: &str) -> impl Iterator<Item = Secret> {
    static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let endings = [
            "_TOKEN",
            "_SECRET",
            "PASSWORD",
            "API_KEY",
            "ACCESS_KEY",
            "SECRET_KEY",
            "Bearer ",
        ];
        AhoCorasick::new(endings).expect("a few short patterns always fit")
    });
    let mut scanned_to = 0;
    NAMES.find_iter(text).filter_map(move |found| {
        let ending = Some(Span::from(found.range())).filter(|it| it.start >= scanned_to)?;
        let span = value_after(text, ending)?;
        scanned_to = span.end;
        let mut earlier =
            text[..ending.start].rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_public = earlier
            .next()?
            .split('_')
            .any(|part| lists("PUBLIC PUBLISHABLE ANON", part));
        (!is_public && is_generated(&text[span.range()])).then_some(Secret {
            name: "credential",
            span,
            hidden: vec![span],
        })
    })
}

/// The value of the variable whose name has this `ending`, or the token after a header's scheme.
fn value_after(text: &str, ending: Span) -> Option<Span> {
    const QUOTES: [char; 4] = ['"', '\'', '\\', ' '];
    let mut rest = &text[ending.end..];
    if !text[ending.range()].ends_with(' ') {
        let assigned = rest.trim_start_matches(QUOTES).strip_prefix(['=', ':'])?;
        rest = assigned.trim_start_matches(QUOTES);
    }
    let is_outside = |c: char| !c.is_ascii_graphic() || QUOTES.contains(&c) || c == '`';
    // A password may hold one of these signs, but before another variable or a command they end the value.
    let starts_another = |after: &str| {
        let next =
            after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.&".contains(c));
        next.starts_with(['=', '/'])
    };
    let mut ends = rest
        .char_indices()
        .filter(|&(at, c)| is_outside(c) || (",;&".contains(c) && starts_another(&rest[at + 1..])));
    Some(Span::sized(
        text.len() - rest.len(),
        ends.next().map_or(rest.len(), |(at, _)| at),
    ))
}

fn is_generated(value: &str) -> bool {
    const SHORTEST: usize = 24;
    const MIN_RANDOM_RUN: usize = 12;
    let is_random_run =
        |run: &str| run.len() >= MIN_RANDOM_RUN && run.contains(|c: char| c.is_ascii_digit());
    // A path, or an address in a store of secrets, has a plain word among its parts.
    let is_word = |part: &str| part.len() > 3 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_path =
        value.contains('/') && (value.contains('.') || value.split(['/', ':']).any(is_word));
    let is_variable = value.starts_with(['$', '%', '<', '{']) || value.starts_with("__");
    let is_other_text = is_path
        || is_variable
        || value.starts_with("0x")
        || value.contains('(')
        || value.contains("...");
    // One of a known shape is found by that, and named for it.
    let has_shape = find(value).next().is_some();
    value.len() >= SHORTEST
        && !is_other_text
        && !has_shape
        && looks_random(value)
        && value
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(is_random_run)
}

/// Whether a file of this name is one in which programs look for passwords.
pub fn is_credentials_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_template = name
        .split(['.', '-', '_'])
        .any(|part| lists("example sample template dist defaults", part));
    let is_environment = name.starts_with(".env") || name.ends_with(".env");
    !is_template && (is_environment || lists(CREDENTIALS_FILES, &name))
}

/// Whether a line of such a file gives a password, which has no shape to know it by.
pub fn sets_password(line: &str) -> bool {
    const SHORTEST: usize = 6;
    let is_real = |value: &str| {
        let is_reference =
            value.starts_with(['$', '%', '<', '{', '[', '/', '~', '.']) || value.contains("://");
        let is_words =
            !value.contains(|c: char| c.is_ascii_digit()) && words(value).any(names_a_secret);
        value.len() >= SHORTEST && !is_reference && !is_words && !is_sample(value)
    };
    if line.trim_start().starts_with(['#', ';']) {
        return false;
    }
    let login = line
        .split_once("://")
        .and_then(|(_, address)| address.split_once('@')?.0.split_once(':'));
    // `.netrc` has its keys and values on one line, with only spaces between them.
    let parts: Vec<&str> = line
        .split([' ', '\t', '=', ':', '"', '\'', ','])
        .filter(|part| !part.is_empty())
        .collect();
    let is_secret = |key: &str| {
        let key = key.to_ascii_lowercase();
        names_a_secret(&key) && !key.contains("public") && !key.contains("publishable")
    };
    let mut pairs = parts
        .windows(2)
        .take_while(|pair| !pair[1].starts_with('#'));
    login.is_some_and(|(user, password)| password != user && is_real(password))
        || pairs.any(|pair| is_secret(pair[0]) && is_real(pair[1]))
}

fn names_a_secret(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    [
        "password", "passwd", "_pass", "_pwd", "secret", "token", "key", "_auth",
    ]
    .iter()
    .any(|end| word.ends_with(end))
}

/// `text` with the hidden part of each secret as asterisks. Offsets and lines stay the same.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for secret in find(text).chain(find_by_name(text)) {
        for hidden in secret.hidden {
            masked
                .to_mut()
                .replace_range(hidden.range(), &"*".repeat(hidden.len()));
        }
    }
    masked
}

fn is_sample(token: &str) -> bool {
    // The storage emulator's key is published for everyone to use.
    const TELLS: [&str; 4] = ["abcdef", "123456", "000000", "eby8vdm02x"];
    let lowercase = token.to_ascii_lowercase();
    super::holds_stand_in(token)
        || TELLS.iter().any(|tell| lowercase.contains(tell))
        || counts_letters(token)
}

/// People also count in turns, as in `abc123def456` and `a1b2c3`. The run is too long to come up by chance.
fn counts_letters(token: &str) -> bool {
    let letters = token.replace(|c: char| c.is_ascii_digit(), "");
    letters.to_ascii_lowercase().contains("abcdefghi")
}

/// Whether a token could have come from a generator, unlike `xxxx`, `12345678` or `your-key-here`.
pub fn looks_random(token: &str) -> bool {
    let distinct = token
        .bytes()
        .fold(0_u128, |seen, byte| seen | 1 << byte)
        .count_ones();
    let has_digit = token.contains(|c: char| c.is_ascii_digit());
    let is_words = token.split(['-', '_']).all(|part| part.len() < 14);
    let is_mixed = token.contains(|c: char| c.is_ascii_uppercase()) || (has_digit && !is_words);
    distinct >= 10 && is_mixed && !is_sample(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_a_private_key_is_masked() {
        let line = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E+q7Lm2Zx9Rt4Vb8N/";
        for end in [
            "\n",
            "\r\n",
            " \n  ",
            " ",
            "\\n",
            "\\\\n",
            "\\n\" +\n  \"",
            "\n> ",
            "<br>",
            "&#10;",
            "`\n`",
            "\n-- ",
            "\\n\"\n  b\"",
            "\n# ",
            "\\n\\\n",
        ] {
            let key = |line: &str, last: &str| {
                [
                    "-----BEGIN PRIVATE KEY-----",
                    line,
                    line,
                    last,
                    "-----END PRIVATE KEY-----",
                    "Done",
                ]
                .join(end)
            };
            assert_eq!(
                mask(&key(line, "Ua2EUa==")),
                key(&"*".repeat(line.len()), "********")
            );
        }
    }

    #[test]
    fn data_near_a_marker_is_a_key_only_right_below_it_or_before_the_last_one() {
        let data = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2Eq7Lm2Zx9";
        let (first, last) = ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----");
        for (text, count) in [
            (format!("{first}\n{data}"), 1),
            (format!("{first}\\nProc-Type: 4,ENCRYPTED\\n\\n{data}"), 1),
            (
                format!("echo {first} > a\necho {data} >> a\necho {last} >> a"),
                1,
            ),
            (format!("| {first} | {data} |"), 0),
            (format!("{first}\n...\n{last}\n{data}"), 0),
        ] {
            assert_eq!(find(&text).count(), count, "{text}");
        }
    }

    #[test]
    fn a_key_that_goes_on_by_counting_is_made_up() {
        let first = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E+q7Lm2Zx9Rt4Vb8N/";
        let key = format!(
            "-----BEGIN PRIVATE KEY-----\n{first}\n{}",
            "A1B2C3D4E5F6G7H8I9J0".repeat(2)
        );
        assert_eq!(find(&key).count(), 0);
    }

    #[test]
    fn a_token_is_found_after_an_escape_and_not_within_a_word() {
        for (lead, count) in [("a\\n", 1), ("key%3D", 1), ("an", 0)] {
            let text = format!("{lead}ghp_{}", "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E");
            assert_eq!(find(&text).count(), count, "{lead}");
        }
    }

    #[test]
    fn a_real_looking_token_is_masked_and_samples_are_not() {
        let real = format!("token: ghp_{}", "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E");
        assert_eq!(mask(&real), format!("token: ghp_{}", "*".repeat(36)));
        let words = "sk-learn-pipelines-for-2024-and-other-long-hyphenated-names";
        for sample in [
            "AKIAIOSFODNN7EXAMPLE",
            &format!("ghp_{}", "x".repeat(36)),
            "ghp_short",
            &format!("ghp_{}", "abc123def456ghi789jkl012mno345pqr678"),
            &format!("ghp_{}", "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"),
            words,
        ] {
            assert_eq!(find(sample).count(), 0, "{sample}");
        }
    }
}
