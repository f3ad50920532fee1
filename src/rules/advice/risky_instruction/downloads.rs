//! Downloads that go straight into an interpreter.

use crate::{
    catalog::{
        Skill,
        references::{following, line_around},
    },
    source::Span,
    syntax::shell,
    text::{lists, words},
};

pub const PROGRAMS: &[&str] = &[
    "curl",
    "wget",
    "iwr",
    "irm",
    "invoke webrequest",
    "invoke restmethod",
    "downloadstring",
];

/// What stands right before a download whose output is run.
const SUBSTITUTIONS: [&str; 7] = [
    "sh <(",
    "source <(",
    "sh -c \"$(",
    "eval \"$(",
    "eval $(",
    "iex (",
    "invoke-expression (",
];

/// Parts of an installer's address that say nothing of whose it is.
const COMMON_PARTS: &str = "www get raw cdn run install installer setup script scripts download downloads \
    releases latest main master head refs heads public stable github githubusercontent sh ps1 bash cli";

/// The domains that are set aside for documents and tests, and so are no vendor's.
const RESERVED_LABELS: &str = "example test invalid localhost";

/// The command from `sign` on, if what it fetches is run.
pub fn executed(text: &str, sign: Span) -> Option<Span> {
    let command = Span::new(
        sign.start,
        sign.end + rest_of_command(following(text, sign.end)).len(),
    );
    let stages = shell::commands(text, command);
    // Without an address, this is prose, a row of a table, or the pattern itself: `curl ... | sh`.
    let arguments = &stages.first()?.words[1..];
    let has_address = arguments.iter().any(|word| {
        word.value.contains(['/', '$', '.', '<']) && word.value.contains(char::is_alphanumeric)
    });
    // An interpreter that is given a here-document runs that.
    let is_piped = stages
        .iter()
        .any(|stage| stage.is_piped_to && stage.runs_its_input())
        && !text[command.range()].contains("<<");
    (has_address && (is_piped || is_substituted(line_around(text, sign).0))).then_some(command)
}

/// Up to a backtick, or the end of a line that does not carry on.
fn rest_of_command(rest: &str) -> &str {
    for (at, mark) in rest.match_indices(['\n', '\r', '`']) {
        let command = rest[..at].trim_end();
        if mark == "`" || !command.ends_with(['\\', '|']) {
            return command;
        }
    }
    rest.trim_end()
}

fn is_substituted(before: &str) -> bool {
    let before = before.to_lowercase();
    let mut rests = SUBSTITUTIONS
        .iter()
        .filter_map(|opening| before.rsplit_once(opening));
    rests.any(|(_, rest)| rest.is_empty() || rest.contains("webclient"))
}

/// Whether `command` shows only a form, as `curl <install-url> | sh` does, and names no place to fetch from.
pub fn has_placeholder_address(text: &str, command: Span) -> bool {
    let fetch = text[command.range()].split('|').next().unwrap_or_default();
    let is_placeholder = |word: &str| word.starts_with('<') && word.ends_with('>');
    !fetch.contains(['/', '.', '$']) && fetch.split_whitespace().any(is_placeholder)
}

/// Whether `command` fetches over HTTPS from an address that is named after something which the text is about, as
/// `https://bun.sh/install` is in a page on Bun.
pub fn is_vendors_installer(text: &str, command: Span, skill: Option<&Skill>) -> bool {
    let Some((_, rest)) = text[command.range()].split_once("https://") else {
        return false;
    };
    let address = rest
        .split(|c: char| c.is_whitespace() || "\"'|)".contains(c))
        .next()
        .unwrap_or_default();
    let (domain, path) = address.split_once('/').unwrap_or((address, ""));
    let Some((owner, top_level)) = domain.rsplit_once('.') else {
        return false;
    };
    if !top_level.chars().all(char::is_alphabetic)
        || domain.split('.').any(|label| lists(RESERVED_LABELS, label))
    {
        return false;
    }
    let names = format!("{owner}/{path}").to_lowercase();
    // A domain may spell the name across its dot, as `tur.so` does.
    let label = owner.rsplit('.').next().unwrap_or(owner);
    let spelt_across = format!("{label}{top_level}");
    let names: Vec<&str> = names
        .split(|c: char| !c.is_alphanumeric())
        .filter(|part| part.len() > 1 && !lists(COMMON_PARTS, part))
        .collect();
    let prose = text
        .split_whitespace()
        .filter(|token| !token.contains("://"));
    let is_in_prose = |word: &str| {
        word.eq_ignore_ascii_case(&spelt_across) || is_named_by(&word.to_lowercase(), &names)
    };
    let starts_a_name =
        |word: &str| word.len() > 1 && names.iter().any(|name| name.starts_with(word));
    skill.is_some_and(|skill| skill.name.split('-').any(starts_a_name))
        || prose.flat_map(words).any(is_in_prose)
}

/// An address may run words together, as `fluxcd` and `InstallAzureCLI` do.
fn is_named_by(word: &str, names: &[&str]) -> bool {
    const MIN_LETTERS_WITHIN: usize = 4;
    let is_within = |name: &&str| word.len() >= MIN_LETTERS_WITHIN && name.contains(word);
    (names.contains(&word) || names.iter().any(is_within)) && !lists(COMMON_PARTS, word)
}
