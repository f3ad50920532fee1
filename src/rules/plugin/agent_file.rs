use std::path::Path;

use super::{
    faults::{Effect, Faults, Flaw, IGNORED, shown},
    openai_yaml,
    schemas::TEXTS,
};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Page, Skill},
    hosts::{self, Host, Location, PluginFormat, SkillFile, Subject},
    rules::Finding,
    schema::{Key, Schema, Schema::*, departures, misspelt_keys, optional, required},
    source::paths,
    syntax::{
        FrontmatterError,
        yaml::{self, Node, Value},
    },
};

rule! {
    /// A host skips or misreads an agent, a command, an instructions file or a skill's `agents/openai.yaml`.
    ///
    /// An agent in `.claude/agents/` that Claude Code skips is an error: it has unreadable frontmatter, no `name` or no
    /// `description`. The rest are warnings: the same in a plugin, a value of the wrong type, a misspelt key, a key that
    /// plugins' agents may not use, and a key from another kind of file. An agent with a skill's `allowed-tools` in
    /// place of `tools` has every tool.
    ///
    /// Bad, in `.claude/agents/reviewer.md`:
    /// ```markdown
    /// ---
    /// name: reviewer
    /// description: Reviews a diff, and changes nothing.
    /// allowed-tools: Read, Grep
    /// ---
    /// ```
    /// Good:
    /// ```markdown
    /// ---
    /// name: reviewer
    /// description: Reviews a diff, and changes nothing.
    /// tools: Read, Grep
    /// ---
    /// ```
    name: "agent-file", severity: Error, profiles: Both, each_file: check,
    kinds: &[FileKind::Agent, FileKind::Command, FileKind::Instructions]
}

const TEXT_OR_LIST: Schema<'_> = OrNull(&Either(&[Text, TEXTS]));
const DESCRIPTION: &[Key] = &[required("description", Text)];
const IDENTITY: &[Key] = &[required("name", Text), required("description", Text)];

const CLAUDE_AGENT: &[Key] = &[
    optional("tools", TEXT_OR_LIST),
    optional("disallowedTools", TEXT_OR_LIST),
    optional("model", OrNull(&Text)),
    optional("skills", TEXT_OR_LIST),
    optional(
        "permissionMode",
        OneOf("default manual acceptEdits auto dontAsk bypassPermissions plan"),
    ),
    optional("memory", OneOf("user project local")),
    optional(
        "effort",
        Either(&[OneOf("low medium high xhigh max"), PositiveNumber]),
    ),
    optional("maxTurns", Any),
    optional("mcpServers", Any),
    optional("initialPrompt", Any),
];

const CLAUDE_COMMAND: &[Key] = &[
    optional("description", Any),
    optional("allowed-tools", TEXT_OR_LIST),
    optional("argument-hint", Any),
    optional("disable-model-invocation", Any),
    optional("user-invocable", Any),
];

const COPILOT_AGENT: &[Key] = &[
    optional("name", Text),
    optional("argument-hint", Text),
    optional("tools", TEXT_OR_LIST),
    optional("model", TEXT_OR_LIST),
    optional("target", OneOf("vscode github-copilot")),
    optional("user-invocable", Bool),
    optional("disable-model-invocation", Bool),
    optional("handoffs", ListOf(&MapOf(&Any))),
    optional("mcp-servers", Any),
];

const INSTRUCTIONS: &[Key] = &[
    optional("name", Text),
    optional("description", Text),
    optional("applyTo", TEXT_OR_LIST),
];
const CLAUDE_RULE: &[Key] = &[optional("paths", TEXT_OR_LIST)];

/// What a host takes one kind of file to be.
struct Form {
    format: PluginFormat,
    /// What comes of frontmatter that the host cannot read, or that lacks one of `needed`.
    unusable: Effect,
    needed: &'static [Key],
    keys: &'static [Key],
    /// Keys of other kinds of file: each, this kind's word for it, and what comes of using it.
    foreign: &'static [(&'static str, &'static str, &'static str)],
}

const ALL_TOOLS: (&str, &str, &str) = ("allowed-tools", "tools", "gives the agent every tool");

const PLUGIN_AGENT: Form = Form {
    format: PluginFormat::Of(Host::Claude),
    unusable: Effect::Warns("lists the agent without a description"),
    needed: DESCRIPTION,
    keys: CLAUDE_AGENT,
    foreign: &[
        ALL_TOOLS,
        (
            "disallowed-tools",
            "disallowedTools",
            "lets the agent use those tools",
        ),
    ],
};
const PROJECT_AGENT: Form = Form {
    unusable: Effect::Fails("skips the agent"),
    needed: IDENTITY,
    ..PLUGIN_AGENT
};
const COMMAND: Form = Form {
    format: PluginFormat::Of(Host::Claude),
    unusable: Effect::Warns("ignores all its keys"),
    needed: &[],
    keys: CLAUDE_COMMAND,
    foreign: &[],
};
const RULE_FILE: Form = Form {
    keys: CLAUDE_RULE,
    foreign: &[("applyTo", "paths", "applies the rule to every file")],
    ..COMMAND
};
const CUSTOM_AGENT: Form = Form {
    format: PluginFormat::Of(Host::Copilot),
    unusable: Effect::Unknown,
    needed: DESCRIPTION,
    keys: COPILOT_AGENT,
    foreign: &[ALL_TOOLS],
};
const INSTRUCTIONS_FILE: Form = Form {
    needed: &[],
    keys: INSTRUCTIONS,
    foreign: &[("globs", "applyTo", "does not match files by it")],
    ..CUSTOM_AGENT
};

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return file
            .source
            .map(|source| openai_yaml::check(source, catalog))
            .unwrap_or_default();
    };
    let is_projects = is_in(file.path, ".claude", "agents");
    let Some(form) = form_of(file, is_projects, catalog) else {
        return Vec::new();
    };
    let mut faults = Faults::new(&page.file, form.format);
    let pairs = match &page.frontmatter {
        Ok(frontmatter) => frontmatter.pairs.to_vec(),
        Err(error) => {
            unreadable(&mut faults, page, error, form, is_projects);
            return faults.findings;
        }
    };
    let root = Node {
        value: Value::Map(pairs),
        span: page.top().span,
    };
    // A page with neither key is a note that lies among the agents.
    if is_projects && IDENTITY.iter().all(|key| root.get(key.name).is_none()) {
        return Vec::new();
    }
    faults.extend(form.unusable, departures(&root, form.needed, ""));
    faults.extend(Effect::Unknown, departures(&root, form.keys, ""));
    for &(key, own, effect) in form
        .foreign
        .iter()
        .filter(|(_, own, _)| root.get(own).is_none())
    {
        let flaw = root.get(key).map(|pair| {
            let flaw = Flaw::new(
                pair.key.span,
                format!("`{key}` is not a key of this kind of file"),
                format!("write `{own}`"),
            );
            // A skill's rule such as `Bash(git *)` does not narrow an agent's tool.
            flaw.mend(format!("rename it to `{own}`"), own)
                .guess_if(page.file.slice(pair.span()).contains('('))
        });
        faults.extend(Effect::Warns(effect), flaw);
    }
    let is_foreign = |flaw: &crate::schema::Departure| {
        form.foreign
            .iter()
            .any(|(key, ..)| *key == page.file.slice(flaw.span))
    };
    let misspelt = misspelt_keys(root.pairs(), &[form.needed, form.keys]);
    faults.extend(
        IGNORED,
        misspelt.into_iter().filter(|flaw| !is_foreign(flaw)),
    );
    if file.kind == FileKind::Agent && form.format == PluginFormat::Of(Host::Claude) {
        if is_projects {
            faults.extend(form.unusable, reserved_name(&root));
        } else {
            faults.extend(IGNORED, barred_in_plugins(&root));
        }
    }
    faults.findings
}

fn is_in(path: &Path, host: &str, folder: &str) -> bool {
    path.iter()
        .zip(path.iter().skip(1))
        .any(|(outer, inner)| outer == host && inner == folder)
}

fn form_of(file: OpenFile<'_>, is_projects: bool, catalog: &Catalog) -> Option<&'static Form> {
    let name = paths::name(file.path);
    let is_for = |format| {
        catalog
            .plugin_around(file.path)
            .is_some_and(|plugin| plugin.is_for(format))
    };
    let is_copilots = [".agent.md", ".chatmode.md"]
        .iter()
        .any(|ending| name.ends_with(ending))
        || [".github", ".copilot"]
            .iter()
            .any(|host| is_in(file.path, host, "agents"));
    match file.kind {
        FileKind::Instructions if is_in(file.path, ".claude", "rules") => Some(&RULE_FILE),
        FileKind::Instructions => Some(&INSTRUCTIONS_FILE),
        FileKind::Command => (is_in(file.path, ".claude", "commands")
            || is_for(PluginFormat::Of(Host::Claude)))
        .then_some(&COMMAND),
        _ if is_projects => Some(&PROJECT_AGENT),
        _ if is_copilots => Some(&CUSTOM_AGENT),
        _ if is_for(PluginFormat::Of(Host::Claude)) => Some(&PLUGIN_AGENT),
        _ => is_for(PluginFormat::Of(Host::Copilot)).then_some(&CUSTOM_AGENT),
    }
}

fn unreadable(
    faults: &mut Faults<'_>,
    page: &Page,
    error: &FrontmatterError,
    form: &Form,
    is_projects: bool,
) {
    let top = page.top().span;
    let flaw = match error {
        FrontmatterError::Absent if form.needed.is_empty() || is_projects => return,
        FrontmatterError::Absent => {
            let help = "start it with `name:` and `description:` between two `---` lines, or move it if it is no agent";
            Flaw::new(top, "the file has no frontmatter", help)
        }
        FrontmatterError::NotFirst(_) => Flaw::new(
            top,
            "the frontmatter is not the first thing in the file",
            "make `---` the very first line",
        ),
        FrontmatterError::Unclosed => Flaw::new(
            top,
            "the frontmatter is never closed",
            "add a `---` line after the last key",
        ),
        FrontmatterError::Invalid(error) => Flaw::of_yaml(error),
    };
    // Hosts mend some invalid YAML, and read these files' frontmatter as they do a skill's.
    let host = if form.format == PluginFormat::Of(Host::Claude) {
        Host::Claude
    } else {
        Host::Copilot
    };
    let verdict = hosts::verdict(host, &SkillFile::of(page), &Location::installed("agent"));
    if verdict
        .faults
        .iter()
        .any(|fault| fault.subject == Subject::Frontmatter)
    {
        faults.add(form.unusable, flaw);
    }
}

fn reserved_name(root: &Node) -> Option<Flaw> {
    let node = root.value_of("name")?;
    let name = node
        .as_str()
        .filter(|name| name.contains(':') || name.starts_with('-'))?;
    let message = format!("the name `{}` holds `:` or starts with `-`", shown(name));
    Some(Flaw::new(
        node.span,
        message,
        "use lowercase letters, with hyphens between words",
    ))
}

fn barred_in_plugins(root: &Node) -> Vec<Flaw> {
    let barred = ["hooks", "mcpServers", "permissionMode"]
        .into_iter()
        .filter_map(|key| root.get(key));
    let flaw = |pair: &yaml::Pair| {
        let help = "remove it, or keep the agent in `.claude/agents/`";
        Flaw::new(
            pair.key.span,
            format!("a plugin's agent may not set `{}`", pair.name()),
            help,
        )
    };
    barred
        .filter(|pair| pair.value.text() != Some("default"))
        .map(flaw)
        .collect()
}
