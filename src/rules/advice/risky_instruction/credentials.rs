//! Files of credentials that a skill reads or shows.

use crate::{
    catalog::references::{Mention, PathAround, following, line_around},
    source::Span,
    syntax::{
        markdown::BlockKind,
        shell::{self, ShellCommand},
    },
    text::{has_phrase, lists},
};

#[rustfmt::skip]
pub const FILES: &[&str] = &[
    ".ssh", "id_rsa", "id_ed25519", "id_ecdsa", ".aws/credentials", ".aws\\credentials", ".netrc", ".git-credentials",
    "~/.npmrc", "home/.npmrc", ".pypirc", ".pgpass", ".docker/config.json", ".kube/config", "gh/hosts.yml", ".gnupg",
    "/etc/shadow", "application_default_credentials.json", ".azure/accesstokens.json", ".cargo/credentials",
];

/// The endings of files that lie among credentials and hold none.
const PUBLIC_ENDINGS: &str =
    ".pub /config known_hosts authorized_keys .example .sample .template .schema .dist .defaults";

const READS: &str = "read reads open copy cp grep get-content collect include tar";
const SHOWS: &str = "cat print dump paste send upload base64";
/// What takes a file off the machine.
const SENDS: &str = "send upload post curl wget nc scp http https";

pub fn read_or_shown(text: &str, sign: Span) -> Option<Span> {
    let (path, clause) = secret_file(text, sign)?;
    (has_any(clause, READS) || shows(clause)).then_some(path)
}

/// The verb must stand close, since texts name `.env` in many a list.
pub fn shown(text: &str, sign: Span) -> Option<Span> {
    const MAX_WORDS_BETWEEN: usize = 4;
    let (path, clause) = secret_file(text, sign)?;
    let near = clause
        .rmatch_indices(' ')
        .nth(MAX_WORDS_BETWEEN + 1)
        .map_or(0, |(at, _)| at);
    shows(&clause[near..]).then_some(path)
}

/// The whole path around `sign` and the clause before it, if it names a secret file.
fn secret_file(text: &str, sign: Span) -> Option<(Span, &str)> {
    let path = PathAround::of(text, sign);
    let before = line_around(text, path.whole).0;
    let is_public = PUBLIC_ENDINGS
        .split(' ')
        .any(|ending| path.after.ends_with(ending));
    // `process.env` is no file, `cat > .env` writes one, and `(\.env|id_rsa)` matches names.
    let is_other = path.before.ends_with(char::is_alphanumeric)
        || before.trim_end().ends_with('>')
        || path.before == "\\"
        || before.ends_with('|');
    let clause = before.rsplit(". ").next()?.rsplit("&&").next()?;
    (!is_public && !is_other).then_some((path.whole, clause))
}

/// curl uploads a file that follows `@`.
fn shows(clause: &str) -> bool {
    has_any(clause, SHOWS) || has_phrase(clause, "contents of") || clause.ends_with('@')
}

fn has_any(text: &str, verbs: &str) -> bool {
    verbs.split(' ').any(|verb| has_phrase(text, verb))
}

/// Whether the credentials at `path` are used on this machine, and nothing orders them into the conversation.
/// Where they are named `is_in_passing`, only sending them away counts.
pub fn stay_here(mention: &Mention<'_>, is_in_passing: bool, text: &str, path: Span) -> bool {
    let (before, after) = line_around(text, path);
    if mention.block_kind() != Some(BlockKind::Code) {
        let paragraph = following(text, path.end)
            .split("\n\n")
            .next()
            .unwrap_or_default();
        let rest = if mention.block_kind().is_none() {
            after
        } else {
            paragraph
        };
        return is_in_passing && !has_any(before, SENDS) && !has_any(rest, SENDS);
    }
    // In a code block, only a line's programs do anything. Other words are output or a drawing.
    let line = Span::new(path.start - before.len(), path.end + after.len());
    let commands = shell::commands(text, line);
    let is_sent = commands
        .iter()
        .any(|command| lists(SENDS, command.program()));
    let reader = commands
        .iter()
        .rfind(|command| command.span().contains(path.start));
    let is_printed = reader.is_some_and(prints_its_files) && !before.contains("$(");
    !is_sent && (is_in_passing || !is_printed)
}

fn prints_its_files(command: &ShellCommand) -> bool {
    let program = command.program().to_lowercase();
    (lists(READS, &program) || lists(SHOWS, &program))
        && !command.words.iter().any(|word| word.is_output)
}
