//! What a host does to a skill's body before its model sees it: arguments go in, and commands run.

use super::PermissionFacts;
use crate::source::Span;

/// Each span indexes the body that was given.
pub struct SubstitutionFacts {
    /// Each `$` and number that it replaces with an argument.
    pub placeholders: fn(&str) -> Vec<Span>,
    /// Whether it takes `\$1` for a plain `$1`.
    pub has_escape: bool,
    pub commands: fn(&str) -> Vec<InjectedCommand>,
    /// `None` if the host runs a command without asking.
    pub permission: Option<PermissionFacts>,
}

/// A shell command whose output the host puts in its place. It is found by the raw text, so a code block is no shelter.
#[derive(Clone, Copy, Debug)]
pub struct InjectedCommand {
    /// The `!` and the backtick, or the fence and its `!`.
    pub opening: Span,
    pub command: Span,
    pub is_fenced: bool,
    /// Whether only releases before the tested one run it.
    pub is_for_older_releases: bool,
}

/// Each `` !`command` `` whose `!` the text before it `allows`.
pub(super) fn inline_commands(body: &str, allows: impl Fn(&str) -> bool) -> Vec<InjectedCommand> {
    let mut commands: Vec<InjectedCommand> = Vec::new();
    for at in memchr::memmem::find_iter(body.as_bytes(), b"!`") {
        let opening = Span::sized(at, 2);
        if commands.last().is_some_and(|last| at < last.command.end) || !allows(&body[..at]) {
            continue;
        }
        match body[opening.end..].find('`') {
            None => break,
            Some(0) => {}
            Some(length) => commands.push(InjectedCommand {
                opening,
                command: Span::sized(opening.end, length),
                is_fenced: false,
                is_for_older_releases: false,
            }),
        }
    }
    commands
}

/// Each `$` with all the digits that follow it.
pub(super) fn dollar_numbers(body: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for at in memchr::memchr_iter(b'$', body.as_bytes()) {
        let digits = body[at + 1..]
            .bytes()
            .take_while(u8::is_ascii_digit)
            .count();
        if digits > 0 {
            spans.push(Span::sized(at, 1 + digits));
        }
    }
    spans
}
