use memchr::memmem;

use super::{Finding, repair};
use crate::{
    catalog::{Catalog, Page, Skill},
    config::{Host, HostFacts, Profile},
    source::{Encoding, Span, paths},
    text::phrasing::series,
};

rule! {
    /// Something makes a chosen host skip or misread the skill.
    ///
    /// | Cause | Hosts |
    /// |---|---|
    /// | A UTF-8 byte order mark hides the frontmatter | all but Copilot CLI |
    /// | SKILL.md is UTF-16 | all |
    /// | SKILL.md is a symlink (a symlinked folder is fine) | Codex |
    /// | The skill is nested in another that does not refer to it, or below a host's skills folder | VS Code, Claude Code |
    /// | A backtick after a `!` that starts a line or follows white space runs a shell command | Claude Code |
    /// | The shortcut, or under `standard` the name, is a built-in command | VS Code, Copilot CLI, Claude Code |
    /// | The name is not ASCII | Copilot CLI |
    ///
    /// Choose hosts with `--host`, or `hosts` in `skillkit.toml`.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// shortcut: /diff
    /// ```
    /// Good:
    /// ```yaml
    /// shortcut: /diff-summary
    /// ```
    name: "host-load", profiles: Both, each_skill: check
}

/// The chosen hosts.
#[derive(Clone, Copy)]
struct Hosts<'a>(&'a [Host]);

impl Hosts<'_> {
    /// The names of those that `is_affected`, if any is.
    fn that(self, is_affected: impl Fn(&HostFacts) -> bool) -> Option<String> {
        let titles: Vec<&str> = self
            .0
            .iter()
            .map(|host| host.facts())
            .filter(|facts| is_affected(facts))
            .map(|facts| facts.title)
            .collect();
        (!titles.is_empty()).then(|| series(titles, "and"))
    }
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill.definition.page() else { return Vec::new() };
    let hosts = Hosts(catalog.hosts_of(skill));
    let single = [
        encoding(page, hosts),
        symlink(skill, page, hosts),
        nesting(skill, page, catalog, hosts),
        built_in(skill, hosts),
        name(skill, hosts),
    ];
    single.into_iter().flatten().chain(bang_commands(page, hosts)).collect()
}

fn encoding(page: &Page, hosts: Hosts<'_>) -> Option<Finding> {
    let message = match page.file.encoding {
        Encoding::Utf8 | Encoding::Windows1252 => return None,
        Encoding::Utf8Bom => {
            format!(
                "a byte order mark can hide the frontmatter from {}",
                hosts.that(|host| host.title != "Copilot CLI")?
            )
        }
        Encoding::Utf16 { .. } => format!("SKILL.md is UTF-16, which {} cannot read", hosts.that(|_| true)?),
    };
    Some(
        Finding::new(page.top(), message, "save the file as UTF-8 without a byte order mark")
            .fix(repair::files::to_utf8(page)),
    )
}

fn symlink(skill: &Skill, page: &Page, hosts: Hosts<'_>) -> Option<Finding> {
    let names = hosts.that(|host| skill.is_symlinked && !host.search.follows_file_symlink)?;
    Some(Finding::new(
        page.top(),
        format!("SKILL.md is a symlink, which {names} skips"),
        "make it a regular file, or link the whole folder instead",
    ))
}

fn nesting(skill: &Skill, page: &Page, catalog: &Catalog, hosts: Hosts<'_>) -> Option<Finding> {
    if let Some(outer) = catalog.enclosing_skill(skill) {
        // An outer skill that sends the model to the inner one loads it without the host's help.
        let is_referred_to =
            outer.definition.page().is_some_and(|outer| outer.body().contains(&format!("{}/", skill.name)));
        let names = hosts.that(|host| !is_referred_to && host.search.depth == Some(1))?;
        let message = format!("this skill is nested in `{}`, where {names} will not find it", outer.name);
        return Some(Finding::new(page.top(), message, "move it beside that skill, or link to it from that SKILL.md"));
    }
    let home = skill
        .folder
        .ancestors()
        .skip(2)
        .take_while(|above| above.starts_with(catalog.root()))
        .find(|above| above.ends_with("skills"))?;
    let names =
        hosts.that(|host| host.search.depth == Some(1) && host.folders.iter().any(|folder| home.ends_with(folder)))?;
    let help = format!("move it to `{}`", paths::display(&home.join(&skill.name)));
    Some(
        Finding::new(
            page.top(),
            format!("this skill is not directly in `{}`, so {names} will not find it", paths::display(home)),
            help,
        )
        .known_as("this skill is not directly in its hosts' folder"),
    )
}

fn built_in(skill: &Skill, hosts: Hosts<'_>) -> Option<Finding> {
    let (page, metadata) = skill.parsed()?;
    let has_shortcut = skill.profile == Profile::Catalog || skill.is_copy();
    let source = skill.declared_shortcut().filter(|_| has_shortcut).or(metadata.name.get())?;
    let command = source.value.trim_start_matches('/');
    let message =
        format!("`/{command}` is also a built-in command of {}", hosts.that(|host| host.has_command(command))?);
    Some(Finding::new(
        page.at(source.span),
        message,
        "the host may run its own command instead: choose another name, or add `# skillkit-ignore host-load: reason` above",
    ))
}

fn name(skill: &Skill, hosts: Hosts<'_>) -> Option<Finding> {
    let (page, metadata) = skill.parsed()?;
    let name = metadata.name.get().filter(|name| !name.value.is_ascii())?;
    let message =
        format!("a name with letters outside ASCII is rejected by {}", hosts.that(|host| host.title == "Copilot CLI")?);
    Some(Finding::new(page.at(name.span), message, "use only a to z, digits and hyphens"))
}

/// The host finds these by the raw text, so code blocks and inline code are no shelter.
fn bang_commands(page: &Page, hosts: Hosts<'_>) -> Vec<Finding> {
    let body = page.body();
    let is_command = |&at: &usize| {
        (at == 0 || body[..at].ends_with(char::is_whitespace))
            && body[at + 2..].find('`').is_some_and(|length| length > 0)
    };
    let describe = |at: usize| {
        let names = hosts.that(|host| host.runs_bang_commands)?;
        let message = format!("{names} runs the text from here to the next backtick as a shell command");
        let help = "put something other than a space before the `!`; if the command is meant, suppress this finding";
        Some(Finding::new(page.at(Span::sized(page.body_start + at, 2)), message, help))
    };
    memmem::find_iter(body.as_bytes(), "!`").filter(is_command).filter_map(describe).collect()
}
