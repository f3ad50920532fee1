//! Which shell commands Claude Code runs without asking, and which it cannot check. `fixtures/hosts/commands.tsv` has its answers.

use crate::{
    source::Span,
    syntax::shell::{Quote, ShellCommand, ShellWord, Variable},
    text::lists,
};

/// How a host decides whether a skill may run a command as it loads.
#[derive(Clone, Copy)]
pub struct PermissionFacts {
    /// Whether a command runs although `allowed-tools` does not cover it.
    pub is_harmless: fn(&ShellCommand, &LoadingSkill<'_>) -> bool,
    /// A part whose value the host cannot know beforehand. It then matches the commands against no pattern with `*`.
    pub unchecked_part: fn(&[ShellCommand], &LoadingSkill<'_>) -> Option<Span>,
    /// A group in parentheses. The host then matches the commands against no pattern at all.
    pub subshell: fn(&[ShellCommand]) -> Option<Span>,
    /// A path outside the project that a command reads. Only a `Read(…)` pattern allows that.
    pub outside_path: for<'c> fn(&'c ShellCommand, &LoadingSkill<'_>) -> Option<&'c ShellWord>,
}

/// Where the page that holds a command lies.
#[derive(Clone, Copy)]
pub struct LoadingPlace {
    pub is_in_plugin: bool,
    /// A slash command is a skill of one file, and has no `${CLAUDE_SKILL_DIR}`.
    pub has_folder: bool,
}

/// What bears on that, of the skill that holds the command.
pub struct LoadingSkill<'a> {
    pub place: LoadingPlace,
    /// Whether it has a pattern that leads out of the project, such as `Read(~/notes/**)`. Any is taken to fit.
    pub may_read_elsewhere: bool,
    /// From its key `arguments`.
    pub argument_names: Vec<&'a str>,
}

pub(super) const OF_CLAUDE: PermissionFacts = PermissionFacts {
    is_harmless: only_reads_project,
    unchecked_part,
    subshell: |commands| commands.iter().find_map(|command| command.subshell),
    outside_path,
};

/// The host puts text in place of these before it checks a command, if they have braces and no default.
pub const FILLED_IN: &str = "CLAUDE_EFFORT CLAUDE_PLUGIN_DATA CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR CLAUDE_SESSION_ID CLAUDE_SKILL_DIR";
/// Without braces, the host lets the shell's own variables pass in some places, so nothing is claimed of them.
const SET_BY_SHELL: &str = "BASHPID BASH_VERSION EUID HISTFILE HOME HOSTNAME IFS LINENO LOGNAME OLDPWD PATH PPID PWD RANDOM \
    SECONDS SHELL SHLVL TMPDIR UID USER";

/// The host lets these read inside the project.
const FILE_READERS: &str = "base64 cat cd cmp column comm cut diff egrep fd file fmt fold grep head hexdump jq ls md5sum nl od \
    paste rev rg sha1sum sha256sum sort stat strings tac tail tr uniq wc";
/// It runs these whatever paths they are given.
const REPORTERS: &str = "[ [[ arch basename cal date df dirname du echo expr false free groups hostname id locale lsof \
    netstat nproc pgrep printf ps pwd readlink realpath seq sleep ss test tree true type uname uptime \
    which whoami";
/// The first operand of these is a pattern or a program.
const PATTERN_FIRST: &str = "awk egrep fd grep jq rg sed";
const GIT_READERS: &str = "blame cat-file describe diff for-each-ref grep log ls-files merge-base rev-list \
    rev-parse shortlog show status";
/// These list when they are given only these options and filters, and otherwise change the repository.
const GIT_LISTERS: &str = "branch remote tag";
const GIT_LISTING_OPTIONS: &str = "-a -r -v -vv --show-current";
/// After one of these, a word is a pattern or a commit to list by.
const GIT_FILTERS: &str = "-l --contains --list --merged --no-merged --points-at";
/// The options with which `find` acts on what it finds.
const FIND_ACTIONS: &str = "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls";

/// Whether `command` is known only to read, and only inside the project.
fn only_reads_project(command: &ShellCommand, skill: &LoadingSkill<'_>) -> bool {
    if file_operands(command, skill).any(|word| may_leave_project(word, skill)) {
        return false;
    }
    let mut words = Vec::new();
    for word in &command.words {
        if word.is_output && word.value == "/dev/null" {
            continue;
        }
        if word.is_output {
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
        ["then" | "else" | "fi"] => true,
        ["if" | "elif" | "then" | "else" | "!", command @ ..] => only_reads(command),
        _ if has_option("--output") => false,
        ["git", "stash", "list" | "show", ..]
        | ["git", "worktree", "list", ..]
        | ["git", "config", "--get", ..]
        | ["docker", "ps" | "images" | "logs" | "inspect", ..]
        | ["node", "-v" | "--version"]
        | ["python" | "python3", "--version"] => true,
        ["git", action, options @ ..] if lists(GIT_LISTERS, action) => {
            let has_filter = options.iter().any(|option| lists(GIT_FILTERS, option));
            options.iter().all(|option| {
                lists(GIT_LISTING_OPTIONS, option)
                    || lists(GIT_FILTERS, option)
                    || option.starts_with("--sort=")
                    || (has_filter && !option.starts_with('-'))
            })
        }
        ["git", "reflog", rest @ ..] => rest
            .first()
            .is_none_or(|first| *first == "show" || first.starts_with('-')),
        // It prints some lines of a file, or edits what is piped to it.
        ["sed", "-n", script, ..] => script.ends_with('p'),
        ["sed", script] | ["sed", "-E", script] => script.starts_with("s/"),
        ["xargs"] => true,
        ["xargs", command @ ..] => only_reads(command),
        ["git", action, ..] => lists(GIT_READERS, action),
        ["find", ..] => !words.iter().any(|word| lists(FIND_ACTIONS, word)),
        ["fd", ..] if ["-x", "-X", "--exec"].into_iter().any(has_option) => false,
        ["sort", ..] if has_option("-o") => false,
        [program, ..] => lists(FILE_READERS, program) || lists(REPORTERS, program),
        [] => false,
    }
}

/// The words of `command` that the host holds to be inside the project.
fn file_operands<'c>(
    command: &'c ShellCommand,
    skill: &LoadingSkill<'_>,
) -> impl Iterator<Item = &'c ShellWord> {
    let program = command.program();
    let is_checked = !skill.may_read_elsewhere && !lists(REPORTERS, program) && program != "tr";
    let arguments = command.invocation().iter().skip(1);
    // To `cut`, a lone `/` is the separator.
    let operands = arguments.filter(move |word| {
        is_checked
            && !word.is_output
            && !word.value.starts_with('-')
            && (word.value != "/" || program != "cut")
    });
    operands.skip(usize::from(lists(PATTERN_FIRST, program)))
}

/// A variable may hold any path, and a plugin's own folder lies outside the project.
fn may_leave_project(word: &ShellWord, skill: &LoadingSkill<'_>) -> bool {
    let stays_in_project = |variable: &Variable| match variable.name.as_str() {
        "PWD" => true,
        "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA" => false,
        "CLAUDE_SKILL_DIR" => !skill.place.is_in_plugin,
        _ => is_filled_in(variable, skill),
    };
    word.value.starts_with(['/', '~'])
        || word.value.split('/').any(|part| part == "..")
        || !word.variables.iter().all(stays_in_project)
}

/// An absolute path or one that climbs may well be in a folder that the user works in, so nothing is claimed of those.
fn outside_path<'c>(command: &'c ShellCommand, skill: &LoadingSkill<'_>) -> Option<&'c ShellWord> {
    let is_outside = |word: &&ShellWord| {
        let starts_with = |start: &str| word.value.starts_with(start);
        let is_in_plugin = starts_with("${CLAUDE_PLUGIN_ROOT}")
            || (starts_with("${CLAUDE_SKILL_DIR}") && skill.place.has_folder);
        (is_in_plugin && skill.place.is_in_plugin) || starts_with("~/.") || starts_with("$HOME/.")
    };
    let program = command.program();
    let reads_files = lists(FILE_READERS, program) || lists("awk find sed", program);
    file_operands(command, skill)
        .find(is_outside)
        .filter(|_| reads_files)
}

fn is_filled_in(variable: &Variable, skill: &LoadingSkill<'_>) -> bool {
    let name = variable.name.as_str();
    if variable.is_braced {
        let has_default = variable.span.len() > name.len() + "${}".len();
        let has_value = skill.place.has_folder || name != "CLAUDE_SKILL_DIR";
        // A plugin's settings, such as `${user_config.key}`, are filled in too.
        name == "user_config" || (lists(FILLED_IN, name) && has_value && !has_default)
    } else {
        name == "ARGUMENTS" || name.parse::<u8>().is_ok() || skill.argument_names.contains(&name)
    }
}

/// What has `find` run or change something, or a path to read that climbs up from a command's output.
fn beyond_any_pattern(command: &ShellCommand) -> Option<&ShellWord> {
    let program = command.program();
    command.invocation().iter().find(|word| {
        let climbs = word.value.starts_with("$(")
            && word
                .value
                .rsplit(')')
                .next()
                .is_some_and(|rest| rest.contains("/../"));
        (program == "find" && lists(FIND_ACTIONS, &word.value))
            || (lists(FILE_READERS, program) && climbs)
    })
}

fn unchecked_part(commands: &[ShellCommand], skill: &LoadingSkill<'_>) -> Option<Span> {
    let assignments = || commands.iter().flat_map(ShellCommand::assignments);
    // The host follows some assignments to a lowercase name, so nothing is claimed of those.
    let is_followed = |name: &str| {
        name.contains(char::is_lowercase)
            && assignments().any(|word| word.value.split('=').next() == Some(name))
    };
    let is_unknown = |variable: &&Variable| {
        let name = variable.name.as_str();
        let may_pass = !variable.is_braced && (lists(SET_BY_SHELL, name) || is_followed(name));
        variable.quote != Some(Quote::Single) && !is_filled_in(variable, skill) && !may_pass
    };
    // Output passes between quotes that hold other text too.
    let is_bare_output = |word: &ShellWord| {
        let is_nested = |command: &ShellCommand| {
            word.span.start < command.span().start && command.span().end < word.span.end
        };
        let is_unquoted = word.value.len() == word.span.len();
        let inner = word
            .value
            .strip_prefix("$(")
            .and_then(|rest| rest.strip_suffix(')'));
        (is_unquoted || inner.is_some_and(|inner| !inner.contains(')')))
            && commands.iter().any(is_nested)
            && assignments().all(|assignment| assignment.span != word.span)
    };
    let is_special_parameter =
        |word: &ShellWord| lists("$? $$ $@", &word.value) && word.value.len() == word.span.len();
    if let Some(group) = commands
        .iter()
        .find(|command| command.words[0].value == "{")
    {
        return Some(group.words[0].span);
    }
    if let Some(word) = commands.iter().find_map(beyond_any_pattern) {
        return Some(word.span);
    }
    let mut words = commands.iter().flat_map(|command| &command.words);
    words.find_map(|word| {
        let variable = word.variables.iter().find(is_unknown);
        variable
            .map(|variable| variable.span)
            .or((is_bare_output(word) || is_special_parameter(word)).then_some(word.span))
    })
}
