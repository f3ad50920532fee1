//! Shell commands that a host runs as it loads the skill.

use std::collections::BTreeMap;

use crate::{
    catalog::{Catalog, Page, Skill, references::Mention},
    hosts::{Host, InjectedCommand, PermissionFacts, tool_names},
    rules::{Finding, host_effects::titles},
    source::Span,
    syntax::{
        as_if_quoted, json,
        shell::{self, Interpreter, ShellCommand},
        yaml::Node,
    },
    text::phrasing::clip,
};

/// Each that no permission shows to be meant, unless it is so harmless that a host does not ask about it.
pub fn check(page: &Page, skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let mut by_start: BTreeMap<usize, (InjectedCommand, Vec<Host>)> = BTreeMap::new();
    for &host in catalog.hosts_of(skill) {
        let Some(facts) = &host.facts().substitution else {
            continue;
        };
        for found in (facts.commands)(page.body()) {
            let (known, runners) = by_start
                .entry(found.opening.start)
                .or_insert((found, Vec::new()));
            // A host that runs it today matters more than one that did.
            if known.is_for_older_releases && !found.is_for_older_releases {
                (*known, *runners) = (found, Vec::new());
            }
            if known.is_for_older_releases == found.is_for_older_releases {
                runners.push(host);
            }
        }
    }
    if by_start.is_empty() {
        return Vec::new();
    }
    // The host mends a value that lacks its quotes, and then reads the other keys.
    let keys = as_if_quoted(&page.file.text);
    let own = keys
        .as_ref()
        .and_then(|keys| keys.get("allowed-tools"))
        .map(|pair| &pair.value);
    let of_project = allowed_in_settings(skill, catalog);
    let allowance = Allowance {
        patterns: allowed_commands(own.into_iter().chain(&of_project)),
        is_skill_in_project: catalog.is_used_in_place(skill),
    };
    by_start
        .into_values()
        .filter_map(|(found, hosts)| report(page, found, &hosts, &allowance))
        .collect()
}

/// What a skill may run.
struct Allowance<'a> {
    patterns: Vec<&'a str>,
    is_skill_in_project: bool,
}

/// Why the host does not run a command.
enum Hindrance {
    /// This pattern is not among those allowed.
    Uncovered(String),
    /// The host cannot know the value of this part.
    Unchecked(Span),
}

impl Allowance<'_> {
    fn hindrance(
        &self,
        page: &Page,
        text: Span,
        facts: Option<PermissionFacts>,
    ) -> Option<Hindrance> {
        let whole = page.file.slice(text).trim();
        if self
            .patterns
            .iter()
            .any(|&pattern| pattern == "*" || pattern == whole)
        {
            return None;
        }
        let mut commands = shell::commands(&page.file.text, text);
        if let Some(facts) = facts {
            if let Some(part) = (facts.unchecked_part)(&commands) {
                return Some(Hindrance::Unchecked(part));
            }
            commands.retain(|command| {
                !(facts.is_harmless)(command, self.is_skill_in_project)
                    || is_covered(page, command, &self.patterns)
            });
        }
        uncovered(page, &commands, &self.patterns)
            .map(|command| Hindrance::Uncovered(permission_for(command)))
    }
}

fn report(
    page: &Page,
    found: InjectedCommand,
    hosts: &[Host],
    allowance: &Allowance<'_>,
) -> Option<Finding> {
    let facts = hosts.iter().find_map(|&host| permission_facts(host));
    let hindrance = allowance.hindrance(page, found.command.shifted(page.body_start), facts);
    let stands_alone = found.is_fenced
        || page.body()[..found.opening.start]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace);
    // Between two pieces of inline code there may be mere punctuation, as in a page that shows this syntax.
    let has_words = page.body()[found.command.range()].contains(char::is_alphabetic);
    let may_be_meant = stands_alone && has_words && !found.is_for_older_releases;
    if may_be_meant && hindrance.is_none() {
        return None;
    }
    let extent = if found.is_fenced {
        "this fenced block"
    } else {
        "the text from here to the next backtick"
    };
    let names = titles(hosts.iter().copied());
    let mut message = match (found.is_for_older_releases, hosts.len()) {
        (true, _) => format!("older releases of {names} run {extent} as a shell command"),
        (false, 1) => format!("{names} runs {extent} as a shell command"),
        (false, _) => format!("{names} run {extent} as a shell command"),
    };
    let opening = found.opening.shifted(page.body_start);
    let asks_permission = |host: &Host| permission_facts(*host).is_some();
    let mut help = if found.is_fenced {
        "take the `!` off the fence"
    } else if hosts.iter().all(asks_permission) {
        "put something other than a space before the `!`"
    } else {
        "put a space between the `!` and the backtick"
    }
    .to_owned();
    match (
        hindrance.filter(|_| may_be_meant),
        hosts.iter().copied().find(asks_permission),
    ) {
        (Some(hindrance), Some(host)) => {
            let (cause, allow) = hindrance.explain(page, host);
            // Double backticks are how Markdown shows this syntax in a sentence.
            let is_in_sample = page.file.text[..opening.start].ends_with("`` ")
                || Mention::new(page, opening)
                    .fence_language()
                    .is_some_and(|language| language != "!");
            help = if is_in_sample {
                format!("{help}; if the command is meant, {allow}")
            } else {
                format!("{allow}; if no command is meant, {help}")
            };
            message += &cause;
        }
        (Some(_), None) => help += "; if the command is meant, suppress this finding",
        (None, _) => {}
    }
    let line = page.file.slice(page.file.line_at(opening.start));
    let finding = Finding::new(page.at(opening), message, help).about(line);
    Some(finding.pedantic_if(found.is_for_older_releases))
}

impl Hindrance {
    /// The end of the message, and what to do about it.
    fn explain(&self, page: &Page, host: Host) -> (String, String) {
        let title = host.facts().title;
        match self {
            Self::Uncovered(pattern) => (
                ", which `allowed-tools` does not cover".to_owned(),
                format!("add `{pattern}` to `allowed-tools`, or {title} stops at it unless it only reads inside the project"),
            ),
            Self::Unchecked(part) => (
                format!(", but `{}` cannot be checked beforehand, so {title} stops at it", clip(page.file.slice(*part), 60)),
                "move the command into a script and allow that, or put all of it in `allowed-tools` as `Bash(…)`, with no `*`".to_owned(),
            ),
        }
    }
}

fn permission_facts(host: Host) -> Option<PermissionFacts> {
    host.facts().substitution.as_ref()?.permission
}

/// `Bash(gh pr *)` for `gh pr diff`: a subcommand or a script narrows it.
fn permission_for(command: &ShellCommand) -> String {
    let mut start = command.program().to_owned();
    if start.is_empty() {
        // No pattern is known to cover a line that only sets a variable.
        return "Bash".to_owned();
    }
    if let Some(second) = command
        .invocation()
        .get(1)
        .filter(|word| !word.value.starts_with('-') && !word.value.contains(char::is_whitespace))
        // An argument is another one at each call.
        .filter(|word| word.variables.iter().all(|variable| variable.is_braced))
    {
        start += &format!(" {}", second.value);
    }
    format!("Bash({} *)", clip(&start, 100))
}

/// What Claude Code's shared settings allow, in the project whose own skill this is.
fn allowed_in_settings(skill: &Skill, catalog: &Catalog) -> Option<Node> {
    let home = catalog.skills_folder_of(skill, Host::Claude)?;
    let settings =
        json::parse(&catalog.text_of(&home.with_file_name("settings.json"))?.text).ok()?;
    settings.value_of("permissions")?.value_of("allow").cloned()
}

/// The patterns in `permissions` for shell commands: `git log *` for `Bash(git log *)`, and `*` for `Bash`.
fn allowed_commands<'a>(permissions: impl Iterator<Item = &'a Node>) -> Vec<&'a str> {
    let mut patterns = Vec::new();
    for tool in permissions.flat_map(tool_names) {
        match tool.trim().split_once('(') {
            Some(("Bash" | "PowerShell", rest)) => patterns.extend(rest.strip_suffix(')')),
            None if matches!(tool.trim(), "Bash" | "PowerShell") => patterns.push("*"),
            _ => {}
        }
    }
    patterns
}

/// The command that keeps the whole from being allowed. Beside one that is covered, a plain program such as `head` or
/// `echo` is taken to be among those that the host allows anyway.
fn uncovered<'a>(
    page: &Page,
    commands: &'a [ShellCommand],
    patterns: &[&str],
) -> Option<&'a ShellCommand> {
    let (covered, others): (Vec<&ShellCommand>, Vec<&ShellCommand>) = commands
        .iter()
        .partition(|command| is_covered(page, command, patterns));
    let runs_code = |command: &&ShellCommand| {
        command.program().contains('/') || Interpreter::named(command.program()).is_some()
    };
    others
        .iter()
        .copied()
        .find(runs_code)
        .or(others.first().copied().filter(|_| covered.is_empty()))
}

fn is_covered(page: &Page, command: &ShellCommand, patterns: &[&str]) -> bool {
    let written = page.file.slice(command.span());
    let written = written
        .trim_start_matches("then ")
        .trim_start_matches("else ");
    patterns.iter().any(|pattern| covers(pattern, written))
}

/// `*` stands for any text. At the end, ` *` and `:*` stand for any arguments, or none. Quotes do not count.
fn covers(pattern: &str, command: &str) -> bool {
    let unquoted = |text: &str| text.replace(['"', '\''], "");
    // Nor does where its errors go.
    let command = command.split(" 2>").next().unwrap_or(command);
    let (pattern, command) = (unquoted(pattern), unquoted(command));
    match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *")) {
        Some(start) => {
            matches_whole(start, &command) || matches_whole(&format!("{start} *"), &command)
        }
        None => matches_whole(&pattern, &command),
    }
}

fn matches_whole(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    for piece in pieces {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}
