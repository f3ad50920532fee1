//! The shell commands that Claude Code runs without asking. `fixtures/hosts/commands.tsv` has its answers.

use crate::{
    syntax::shell::{ShellCommand, ShellWord},
    text::lists,
};

const READERS: &str = "[ [[ basename cat cd cmp column comm cut date df diff dirname du echo false file grep head hostname id \
    jq ls nl nproc paste printf ps pwd readlink realpath rev rg seq sha256sum sleep sort stat tac tail test tr tree true \
    type uname uniq uptime wc which whoami";
const GIT_READERS: &str = "blame cat-file describe diff for-each-ref grep log ls-files merge-base rev-list \
    rev-parse shortlog show status";
/// These list when they are given only [`GIT_LISTING_OPTIONS`], and otherwise change the repository.
const GIT_LISTERS: &str = "branch remote tag";
const GIT_LISTING_OPTIONS: &str = "-a -l -r -v -vv --list --merged --show-current";
/// The starts of the options with which `find` acts on what it finds.
const FIND_ACTIONS: [&str; 5] = ["-delete", "-exec", "-ok", "-fprint", "-fls"];

/// Whether `command` is known only to read, and only inside the project.
pub(super) fn only_reads_project(command: &ShellCommand) -> bool {
    let mut words = Vec::new();
    for word in &command.words {
        if word.is_output && word.value == "/dev/null" {
            continue;
        }
        if word.is_output || may_leave_project(word) {
            return false;
        }
        // A number is a count, or the stream of a redirection.
        if word.value.parse::<u32>().is_err() {
            words.push(word.value.as_str());
        }
    }
    only_reads(&words)
}

fn only_reads(words: &[&str]) -> bool {
    let has_option = |start: &str| words.iter().any(|word| word.starts_with(start));
    match words {
        ["if" | "then" | "else", command @ ..] => only_reads(command),
        ["fi"] => true,
        _ if has_option("--output") => false,
        ["git", "stash", "list" | "show", ..]
        | ["git", "worktree", "list", ..]
        | ["git", "config", "--get", ..]
        | ["docker", "ps" | "images" | "logs" | "inspect", ..]
        | ["node", "-v" | "--version"]
        | ["python3", "--version"] => true,
        ["git", action, options @ ..] if lists(GIT_LISTERS, action) => options
            .iter()
            .all(|option| lists(GIT_LISTING_OPTIONS, option) || option.starts_with("--sort=")),
        ["git", "reflog", rest @ ..] => rest
            .first()
            .is_none_or(|first| *first == "show" || first.starts_with('-')),
        // It prints some lines of a file, or edits what is piped to it.
        ["sed", "-n", script, ..] => script.ends_with('p'),
        ["sed", script] => script.starts_with("s/"),
        ["xargs", command @ ..] => only_reads(command),
        ["git", action, ..] => lists(GIT_READERS, action),
        ["find", ..] => !FIND_ACTIONS.into_iter().any(has_option),
        ["sort", ..] if has_option("-o") => false,
        [program, ..] => lists(READERS, program),
        [] => false,
    }
}

/// A variable may hold any path, and a plugin's own folder lies outside the project.
fn may_leave_project(word: &ShellWord) -> bool {
    let value = &word.value;
    value.starts_with(['/', '~'])
        || value.split('/').any(|part| part == "..")
        // Within a longer word, the host lets some output pass and not other, so nothing is claimed of it.
        || (value.starts_with("$(") && value.ends_with(')'))
        || !word.variables.is_empty()
}
