//! Which shell commands Claude Code runs without asking, and which it cannot check. `fixtures/hosts/commands.tsv` has its answers.

use crate::{
    source::Span,
    syntax::shell::{Quote, ShellCommand, ShellWord, Variable},
    text::lists,
};

/// How a host decides whether a skill may run a command as it loads.
#[derive(Clone, Copy)]
pub struct PermissionFacts {
    /// Whether a command runs although `allowed-tools` does not cover it. The flag says that the skill lies in the project.
    pub is_harmless: fn(&ShellCommand, bool) -> bool,
    /// A part whose value the host cannot know beforehand. It then matches the commands against no pattern with `*`.
    pub unchecked_part: fn(&[ShellCommand]) -> Option<Span>,
}

pub(super) const OF_CLAUDE: PermissionFacts = PermissionFacts {
    is_harmless: only_reads_project,
    unchecked_part,
};

/// The host puts text in place of these before it checks a command, if they have braces and no default.
const FILLED_IN: &str = "CLAUDE_EFFORT CLAUDE_PLUGIN_DATA CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR CLAUDE_SESSION_ID CLAUDE_SKILL_DIR";
/// Without braces, the host lets the shell's own variables pass in some places, so nothing is claimed of them.
const SET_BY_SHELL: &str = "BASHPID BASH_VERSION EUID HISTFILE HOME HOSTNAME IFS LINENO LOGNAME OLDPWD PATH PPID PWD RANDOM \
    SECONDS SHELL SHLVL TMPDIR UID USER";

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
fn only_reads_project(command: &ShellCommand, is_skill_in_project: bool) -> bool {
    let opens_files = command.program() != "echo";
    let mut words = Vec::new();
    for word in &command.words {
        if word.is_output && word.value == "/dev/null" {
            continue;
        }
        if word.is_output || (opens_files && may_leave_project(word, is_skill_in_project)) {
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
fn may_leave_project(word: &ShellWord, is_skill_in_project: bool) -> bool {
    let value = &word.value;
    let stays_in_project = |variable: &Variable| match variable.name.as_str() {
        "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA" => false,
        "CLAUDE_SKILL_DIR" => is_skill_in_project && is_filled_in(variable),
        _ => is_filled_in(variable),
    };
    value.starts_with(['/', '~'])
        || value.split('/').any(|part| part == "..")
        || !word.variables.iter().all(stays_in_project)
}

fn is_filled_in(variable: &Variable) -> bool {
    let name = variable.name.as_str();
    let is_argument = name == "ARGUMENTS" || name.parse::<u8>().is_ok();
    if variable.is_braced {
        // A plugin's settings, such as `${user_config.key}`, are filled in too.
        name == "user_config"
            || (lists(FILLED_IN, name) && variable.span.len() == name.len() + "${}".len())
    } else {
        is_argument
    }
}

fn unchecked_part(commands: &[ShellCommand]) -> Option<Span> {
    let words = || commands.iter().flat_map(|command| &command.words);
    // The host follows some assignments and loops, and not others.
    let is_set_here = |name: &str| words().any(|word| word.value.split('=').next() == Some(name));
    let is_unknown = |variable: &&Variable| {
        let name = variable.name.as_str();
        let may_pass = !variable.is_braced && (lists(SET_BY_SHELL, name) || is_set_here(name));
        variable.quote != Some(Quote::Single) && !is_filled_in(variable) && !may_pass
    };
    // Within a longer word, the host lets some output pass and not other, so nothing is claimed of it.
    let is_output_alone = |word: &ShellWord| {
        let inner = word
            .value
            .strip_prefix("$(")
            .and_then(|rest| rest.strip_suffix(')'));
        let is_run = |command: &ShellCommand| {
            word.span.start < command.span().start && command.span().end < word.span.end
        };
        inner.is_some_and(|inner| !inner.contains("$(") && !inner.contains(')'))
            && commands.iter().any(is_run)
    };
    words().find_map(|word| {
        let variable = word.variables.iter().find(is_unknown);
        variable
            .map(|variable| variable.span)
            .or(is_output_alone(word).then_some(word.span))
    })
}
