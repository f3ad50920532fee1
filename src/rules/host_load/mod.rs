mod allowance;
mod commands;

use super::{
    Finding,
    host_effects::{Effects, HostEffect, titles, with_effects},
    repair,
};
use crate::{
    catalog::{Catalog, Page, Skill, Whereabouts, is_put_aside, references::PathAround},
    config::Profile,
    hosts::{Fault, Host, Subject},
    source::{Encoding, Place, Span, paths},
    text::phrasing::clip,
};

rule! {
    /// A chosen host drops or misreads the skill, or runs something that it should not.
    ///
    /// The finding names each such host. Where V-01 or `yaml-surprise` reports the cause, that finding names them
    /// instead. `docs/hosts.md` has what each host does; the usual causes are:
    ///
    /// | Cause | Hosts |
    /// |---|---|
    /// | A byte order mark, UTF-16, or lines that end in a bare CR | Codex; most hosts for the last two |
    /// | `allowed-tools` is empty, `argument-hint` is not a string, or a switch is not `true` or `false` | VS Code, Copilot CLI |
    /// | `---` inside the frontmatter, or a quoted value that goes on without indentation | Claude Code |
    /// | The description of a skill outside the hosts' folders has a `<tag>` | claude.ai's upload, where Claude Code is a host |
    /// | The name is not ASCII | VS Code, Copilot CLI, Cursor |
    /// | SKILL.md is a symlink (a symlinked folder is fine) | Codex |
    /// | The skill is too deep in a host's folder, in a hidden folder, or inside another skill that does not link to it | Most |
    /// | A `!` that starts a word and comes before a backtick, or that follows an opening fence, runs a shell command as the skill loads. The host stops if the command does more than read inside the project and neither `allowed-tools` nor the project's `.claude/settings.json` allows it. A pattern with `*` does not allow a command with a variable such as `$OUT`, with an action of `find` such as `-exec`, or with `$(…)` as an argument, and only a bare `Bash` allows a group in parentheses. The same goes for a file in `commands/`. | Claude Code |
    /// | A `!` before a backtick, anywhere, runs a shell command when a user types the skill's name | OpenCode |
    /// | The shortcut is a built-in command, such as `/clear`. Under `standard` that goes for the name, except in a plugin. Claude Code runs the skill in place of its own command; what the others do is not known. | VS Code, Copilot CLI, Claude Code |
    ///
    /// Choose hosts with `--host`, or `hosts` in `skillkit.toml`.
    ///
    /// These causes are pedantic: a stray that is a symlink or is inside another skill, a skill among another's `references`, a skill put aside in a folder such as `deprecated`,
    /// a `<tag>`, which matters only if you upload the skill, a command that only older
    /// releases of a host run, and the name of a built-in command, which projects take over on purpose.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// shortcut: /diff
    /// ```
    /// Good:
    /// ```yaml
    /// shortcut: /diff-summary
    /// ```
    name: "host-load", profiles: Both, each_skill: check, each_file: commands::in_slash_command,
    reads: |kind| kind == FileKind::Command, task: TaskKind::Loading
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let chosen = SkillInHosts { skill, catalog };
    let mut effects = Effects::of(skill, catalog);
    let mut findings = Vec::new();
    let encoding = effects.take(|fault| fault.subject == Subject::Encoding);
    findings.extend(
        skill
            .definition
            .page()
            .and_then(|page| chosen.encoding(page, &encoding)),
    );
    findings.extend(chosen.symlink(&effects.take(|fault| fault.subject == Subject::Symlink)));
    findings.extend(chosen.depth(&effects.take(|fault| fault.subject == Subject::Depth)));
    while let Some(first) = effects.unnamed().first().map(|effect| effect.fault.clone()) {
        let alike =
            effects.take(|fault| fault.reason == first.reason && fault.subject == first.subject);
        findings.push(with_effects(plain(skill, first), &alike));
    }
    findings.extend(chosen.built_in());
    findings.extend(chosen.tag_in_description());
    if let Some(page) = skill.definition.page() {
        findings.extend(commands::in_skill(page, skill, catalog));
    }
    findings
}

/// A fault in the loader's own words.
fn plain(skill: &Skill, fault: Fault) -> Finding {
    let place = skill
        .definition
        .page()
        .and_then(|page| place_of(page, &fault));
    let place = place.unwrap_or_else(|| skill.definition.top());
    let subject = key_of(fault.subject).unwrap_or_default();
    Finding {
        gives_way_for: Some(fault.subject),
        ..Finding::new(place, fault.reason, fault.help).about(subject)
    }
}

fn key_of(subject: Subject) -> Option<&'static str> {
    match subject {
        Subject::Key(key) => Some(key),
        Subject::NameForm | Subject::NameLetters => Some("name"),
        Subject::Comment | Subject::Wording => Some("description"),
        _ => None,
    }
}

fn place_of(page: &Page, fault: &Fault) -> Option<Place> {
    if let Some(line) = fault.line {
        return Some(page.at(page.file.line_span(line).trimmed(&page.file.text)));
    }
    let key = key_of(fault.subject)?;
    let pair = page.frontmatter.as_ref().ok()?.get(key)?;
    Some(page.at(if pair.value.span.is_empty() {
        pair.key.span
    } else {
        pair.value.span
    }))
}

/// A skill and the hosts that must load it.
#[derive(Clone, Copy)]
struct SkillInHosts<'a> {
    skill: &'a Skill,
    catalog: &'a Catalog,
}

impl SkillInHosts<'_> {
    /// The names of those that `is_affected`, if any is.
    fn that(self, is_affected: impl Fn(Host) -> bool) -> Option<String> {
        let mut hosts = self
            .catalog
            .hosts_of(self.skill)
            .iter()
            .copied()
            .filter(|&host| is_affected(host))
            .peekable();
        hosts.peek().is_some().then(|| titles(hosts))
    }

    fn encoding(self, page: &Page, effects: &[HostEffect]) -> Option<Finding> {
        let message = match (page.file.encoding, effects.first()) {
            (Encoding::Utf16 { .. }, Some(_)) => "SKILL.md is UTF-16".to_owned(),
            (_, Some(effect)) => effect.fault.reason.clone(),
            (Encoding::Utf8Bom, None) => {
                // Nothing says whether these accept one.
                let untested = self.that(|host| host.facts().tested_version.is_none())?;
                format!("a byte order mark can hide the frontmatter from {untested}")
            }
            (_, None) => return None,
        };
        let help = "save the file as UTF-8 without a byte order mark";
        let finding = Finding::new(page.top(), message, help)
            .about("encoding")
            .fix(repair::files::to_utf8(page));
        Some(with_effects(finding, effects))
    }

    /// Outside a host's folder too, since `install` is not the only way that skills get there.
    fn symlink(self, effects: &[HostEffect]) -> Option<Finding> {
        let names =
            self.that(|host| self.skill.is_symlinked && !host.facts().search.follows_file_symlink)?;
        let (place, help) = (
            self.skill.definition.top(),
            "make it a regular file, or link the whole folder instead",
        );
        let message = match effects.first() {
            Some(effect) => effect.fault.reason.clone(),
            None => format!("SKILL.md is a symlink, which {names} skips"),
        };
        // No host searches where a stray lies.
        let finding = Finding::new(place, message, help)
            .pedantic_if(self.skill.whereabouts == Whereabouts::Stray);
        Some(with_effects(finding.about("symlink"), effects))
    }

    fn depth(self, effects: &[HostEffect]) -> Option<Finding> {
        let Self { skill, catalog } = self;
        let host = effects.first()?.host;
        let Some(outer) = catalog.enclosing_skill(skill) else {
            let home = catalog.skills_folder_of(skill, host)?;
            let message = format!("this skill is not directly in `{}`", paths::display(home));
            let help = format!("move it to `{}`", paths::display(&home.join(&skill.name)));
            let category = paths::parent(&skill.folder);
            let finding = Finding::new(skill.definition.top(), message, help)
                .pedantic_if(category != home && is_put_aside(category, home));
            return Some(with_effects(finding.about("depth"), effects));
        };
        // An outer skill that sends the model to the inner one loads it without the host's help.
        if outer
            .definition
            .page()
            .is_some_and(|outer| sends_to(outer.body(), &skill.name))
        {
            return None;
        }
        let nested = format!("this skill is nested in `{}`", outer.name);
        let help = "move it beside that skill, or link to it from that SKILL.md";
        // No host searches where a stray lies, and an installer takes it alone. One among references is there to be read.
        let finding = Finding::new(skill.definition.top(), nested, help).pedantic_if(
            skill.whereabouts == Whereabouts::Stray || catalog.references_around(skill).is_some(),
        );
        Some(with_effects(finding.about("depth"), effects))
    }

    /// Claude Code minds no tag, so a skill that is in a host's folder already is fine.
    fn tag_in_description(self) -> Option<Finding> {
        let Self { skill, catalog } = self;
        let tag = first_tag(&skill.description()?.value)?;
        let is_in_place = Host::ALL
            .iter()
            .any(|&host| catalog.skills_folder_of(skill, host).is_some());
        if is_in_place || !catalog.hosts_of(skill).contains(&Host::Claude) {
            return None;
        }
        let message = format!(
            "`{}` in `description` is taken for a tag, so claude.ai refuses the skill as an upload",
            clip(tag, 40)
        );
        Some(
            Finding::new(
                skill.description_place()?,
                message,
                "write it without `<` and `>`",
            )
            .about("description")
            .pedantic_if(true),
        )
    }

    fn built_in(self) -> Option<Finding> {
        let Self { skill, catalog } = self;
        let (page, metadata) = skill.parsed()?;
        let shortcut = skill
            .declared_shortcut()
            .filter(|_| skill.profile == Profile::Catalog || skill.is_copy());
        let source = shortcut.or(metadata.name.get())?;
        let command = source.value.trim_start_matches('/');
        let names = self.that(|host| host.facts().has_command(command))?;
        let help = "one of the two hides the other: choose another name, or add `# skillkit-ignore host-load: reason` above";
        // A plugin's skills are called as `/plugin:name`.
        (shortcut.is_some() || catalog.plugin_of(skill).is_none()).then(|| {
            let message = format!("`/{command}` is also a built-in command of {names}");
            Finding::new(page.at(source.span), message, help)
                .about(format!("/{command}"))
                .pedantic_if(true)
        })
    }
}

/// Whether `body` gives the folder `name` as a path, a part of one, or in backticks.
fn sends_to(body: &str, name: &str) -> bool {
    body.match_indices(name).any(|(at, _)| {
        let path = PathAround::of(body, Span::sized(at, name.len()));
        let (before, after) = (&body[..at], &body[at + name.len()..]);
        let is_marked = before.ends_with("](") || (before.ends_with('`') && after.starts_with('`'));
        path.is_whole_name() && (is_marked || path.parent().is_some() || path.child().is_some())
    })
}

/// A `<`, at least one character, and the next `>`.
fn first_tag(text: &str) -> Option<&str> {
    let (start, _) = text
        .match_indices('<')
        .find(|&(at, _)| !text[at + 1..].starts_with('>'))?;
    Some(&text[start..=start + text[start..].find('>')?])
}
