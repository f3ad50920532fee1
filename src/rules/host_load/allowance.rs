//! Whether a skill's `allowed-tools`, or its project's settings, let it run a command as it loads.

use std::path::Path;

use crate::{
    catalog::{Catalog, Page},
    hosts::{Host, LoadingPlace, LoadingSkill, PermissionFacts, listed_names},
    source::Span,
    syntax::{
        Frontmatter, json,
        shell::{self, ShellCommand, ShellWord},
        yaml::Node,
    },
    text::phrasing::clip,
};

/// What a skill may run.
pub struct Allowance<'a> {
    patterns: Vec<&'a str>,
    skill: LoadingSkill<'a>,
    /// How the host judges PowerShell's commands is not known.
    uses_powershell: bool,
}

/// Why the host does not run a command.
pub enum Hindrance {
    /// This pattern is not among those allowed.
    Uncovered(String),
    /// The host cannot know the value of this part.
    Unchecked(Span),
    /// No pattern allows these parentheses, not even the whole command.
    Grouped(Span),
    /// This path is outside the project.
    Outside(String),
}

impl<'a> Allowance<'a> {
    pub fn new(
        keys: Option<&'a Frontmatter>,
        of_project: Option<&'a Node>,
        place: LoadingPlace,
    ) -> Self {
        let value = |key: &str| Some(&keys?.get(key)?.value);
        let lists = value("allowed-tools").into_iter().chain(of_project);
        let tools: Vec<&str> = lists.flat_map(listed_names).map(str::trim).collect();
        Self {
            patterns: tools.iter().copied().filter_map(allowed_command).collect(),
            skill: LoadingSkill {
                place,
                may_read_elsewhere: tools.iter().any(|tool| reads_elsewhere(tool)),
                // They are listed as tools are.
                argument_names: value("arguments").map(listed_names).unwrap_or_default(),
            },
            uses_powershell: value("shell").and_then(Node::as_str) == Some("powershell"),
        }
    }

    /// What keeps the commands at `text` from running. A host without `facts` runs anything, so there a pattern
    /// for any one of them only shows that they are meant.
    pub fn hindrance(
        &self,
        page: &Page,
        text: Span,
        facts: Option<PermissionFacts>,
    ) -> Option<Hindrance> {
        let whole = page.file.slice(text).trim();
        if self.uses_powershell || self.patterns.contains(&"*") {
            return None;
        }
        let commands = shell::commands(&page.file.text, text);
        let outside = commands
            .iter()
            .find_map(|command| (facts?.outside_path)(command, &self.skill));
        if let Some(path) = outside {
            return Some(Hindrance::Outside(path.value.clone()));
        }
        if let Some(group) = facts.and_then(|facts| (facts.subshell)(&commands)) {
            return Some(Hindrance::Grouped(group));
        }
        if self.patterns.contains(&whole) && !whole.contains('*') {
            return None;
        }
        let is_allowed = |command: &ShellCommand| is_covered(page, command, &self.patterns);
        let uncovered = match facts {
            Some(facts) => {
                if let Some(part) = (facts.unchecked_part)(&commands, &self.skill) {
                    return Some(Hindrance::Unchecked(part));
                }
                // No pattern covers a line that only sets a variable, and the host lets some pass.
                let only_assigns = |command: &ShellCommand| {
                    command.program().is_empty() && command.assignments().next().is_some()
                };
                let mut programs = commands.iter().filter(|command| !only_assigns(command));
                programs.find(|command| {
                    !is_allowed(command) && !(facts.is_harmless)(command, &self.skill)
                })
            }
            None => commands
                .first()
                .filter(|_| !commands.iter().any(is_allowed)),
        };
        uncovered.map(|command| Hindrance::Uncovered(permission_for(command)))
    }
}

impl Hindrance {
    /// The end of the message, and what to do about it.
    pub fn explain(&self, page: &Page, host: Host) -> (String, String) {
        let title = host.facts().title;
        let cannot_check = |part: Span| {
            let part = clip(page.file.slice(part), 60);
            format!(", but `{part}` cannot be checked beforehand, so {title} stops at it")
        };
        match self {
            Self::Uncovered(pattern) => (
                ", which `allowed-tools` does not cover".to_owned(),
                format!("add `{pattern}` to `allowed-tools`, or {title} stops at it unless it only reads inside the project"),
            ),
            Self::Outside(path) => {
                let pattern = match path.strip_prefix("$HOME").or(path.strip_prefix('~')) {
                    Some(rest) => format!("~{}", clip(&covering(rest), 100)),
                    None => "/${CLAUDE_PLUGIN_ROOT}/**".to_owned(),
                };
                (
                    format!(", but `{}` is outside the project, so {title} stops at it", clip(path, 100)),
                    format!("add `Read({pattern})` to `allowed-tools`, or have the model read the file"),
                )
            }
            Self::Grouped(group) => (
                cannot_check(*group),
                "write the command without the parentheses, or move it into a script and allow that".to_owned(),
            ),
            Self::Unchecked(part) => (
                cannot_check(*part),
                "move the command into a script and allow that, or put all of it in `allowed-tools` as `Bash(…)`, with no `*`".to_owned(),
            ),
        }
    }
}

/// The pattern that lets a command read `path`. For a folder or a glob, the host asks for all of the folder.
fn covering(path: &str) -> String {
    let plain = path.split('*').next().unwrap_or(path);
    match plain.rsplit_once('/') {
        Some((folder, name)) if name.is_empty() || plain != path => format!("{folder}/**"),
        _ => path.to_owned(),
    }
}

/// `Bash(gh pr *)` for `gh pr diff`: a subcommand or a script narrows it.
fn permission_for(command: &ShellCommand) -> String {
    // `env` with nothing after it is a program.
    let program = command.invocation().first().unwrap_or(&command.words[0]);
    let mut start = program.value.clone();
    if let Some(second) = command
        .invocation()
        .get(1)
        .filter(|word| !word.is_output && word.value.parse::<u32>().is_err())
        .filter(|word| !word.value.starts_with('-') && !word.value.contains(char::is_whitespace))
        // An argument is another one at each call.
        .filter(|word| word.variables.iter().all(|variable| variable.is_braced))
    {
        start += &format!(" {}", second.value);
        // `gh pr view` needs no leave for `gh pr merge`.
        let is_subcommand = |word: &&ShellWord| {
            word.value.chars().all(|c| c.is_ascii_lowercase()) && !word.is_output
        };
        if let Some(third) = command
            .invocation()
            .get(2)
            .filter(is_subcommand)
            .filter(|_| is_subcommand(&second))
        {
            start += &format!(" {}", third.value);
        }
    }
    format!("Bash({} *)", clip(&start, 100))
}

/// What Claude Code's shared settings allow, in the project whose own skills or commands are in `home`.
pub fn allowed_in_settings(home: &Path, catalog: &Catalog) -> Option<Node> {
    let settings =
        json::parse(&catalog.text_of(&home.with_file_name("settings.json"))?.text).ok()?;
    settings.value_of("permissions")?.value_of("allow").cloned()
}

/// In such a pattern, one `/` stands for the project's root and two for the file system's.
fn reads_elsewhere(tool: &str) -> bool {
    let pattern = tool.strip_prefix("Read(").unwrap_or_default();
    ["//", "/$", "~", ".."]
        .iter()
        .any(|start| pattern.starts_with(start))
}

/// The pattern for shell commands that `tool` is: `git log *` for `Bash(git log *)`, and `*` for `Bash`.
fn allowed_command(tool: &str) -> Option<&str> {
    match tool {
        "Bash" => Some("*"),
        _ => tool.strip_prefix("Bash(")?.strip_suffix(')'),
    }
}

fn is_covered(page: &Page, command: &ShellCommand, patterns: &[&str]) -> bool {
    let written = page.file.slice(command.span());
    let keywords = ["if ", "elif ", "then ", "else ", "! "];
    let written = keywords
        .iter()
        .fold(written, |rest, keyword| rest.trim_start_matches(keyword));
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
