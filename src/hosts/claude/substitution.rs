//! What Claude Code fills in, and runs, as it loads a skill.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    hosts::{
        InjectedCommand,
        substitution::{dollar_numbers, inline_commands},
    },
    source::Span,
};

/// `$0` to `$9`, where there are that many arguments. It spares what is plainly an amount, and the simplest awk.
pub(super) fn placeholders(body: &str) -> Vec<Span> {
    static PLAIN_AWK: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"(?: +-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^ \t\r\n'"$]+))?"#;
        let program = r" +'\{ *print *\$[0-9]+(?:[ ,]*\$[0-9]+)* *\}'";
        Regex::new(&format!(r"(?-u:\b)[gmn]?awk{separator}{program}"))
            .expect("the pattern is valid")
    });
    let mut spans = dollar_numbers(body);
    spans.retain(|span| {
        let (before, after) = (&body[..span.start], &body[span.end..]);
        let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        span.len() == 2 && !is_escaped && !ends_with_country(before) && !continues_amount(after)
    });
    if !spans.is_empty() && body.contains("awk ") {
        let mut programs = PLAIN_AWK.find_iter(body).peekable();
        spans.retain(|span| {
            while programs
                .next_if(|program| program.end() <= span.start)
                .is_some()
            {}
            programs
                .peek()
                .is_none_or(|program| span.start < program.start())
        });
    }
    spans
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// One or two capitals, as in `US$1`.
fn ends_with_country(before: &str) -> bool {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    matches!(before.len() - rest.len(), 1 | 2) && !rest.ends_with(is_word_character)
}

/// As in `$1k`, `$0.15` and `$1,000`.
fn continues_amount(after: &str) -> bool {
    let digits_after = |mark: char| {
        let rest = after.strip_prefix(mark).unwrap_or_default();
        rest.bytes().take_while(u8::is_ascii_digit).count()
    };
    after.starts_with(is_word_character) || digits_after('.') > 0 || digits_after(',') == 3
}

/// `` !`command` `` after white space, and a fence opened with `!`.
pub(super) fn injected_commands(body: &str) -> Vec<InjectedCommand> {
    const FENCE: &str = "```";
    let starts_word = |before: &str| before.chars().next_back().is_none_or(char::is_whitespace);
    let mut commands = inline_commands(body, starts_word);
    if !commands.is_empty() {
        let code_ends = ends_of_inline_code(body);
        for command in &mut commands {
            command.is_for_older_releases = code_ends.binary_search(&command.opening.end).is_ok();
        }
    }
    for at in memchr::memmem::find_iter(body.as_bytes(), b"```!") {
        let opening = Span::sized(at, FENCE.len() + 1);
        let Some(length) = body[opening.end..].find(FENCE) else {
            break;
        };
        commands.push(InjectedCommand {
            opening,
            command: Span::sized(opening.end, length),
            is_fenced: true,
            is_for_older_releases: false,
        });
    }
    commands
}

/// It passes over what stands between two backticks on a line, unless a `!` or a backtick comes just before them.
fn ends_of_inline_code(body: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut opening: Option<usize> = None;
    for at in memchr::memchr2_iter(b'`', b'\n', body.as_bytes()) {
        opening = match opening {
            _ if body[at..].starts_with('\n') => None,
            Some(start) if at > start + 1 => {
                if !body[..start].ends_with(['!', '`']) {
                    ends.push(at + 1);
                }
                None
            }
            _ => Some(at),
        };
    }
    ends
}
