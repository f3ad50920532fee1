mod agents;
mod asking;
mod namesakes;
mod skills;
mod tools;

use std::path::Path;

use super::Finding;
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, Skill, plugin::PluginFolder, references::Mention,
    },
    hosts::{Host, PluginFormat},
    source::Span,
    text::warns,
};

rule! {
    /// An agent, a skill or a tool is called by a name that the host does not answer to.
    ///
    /// The call fails, and the model goes on without it or guesses. The rule judges only names that the project itself
    /// defines, so those of a host or of another plugin pass.
    ///
    /// - Claude Code knows a plugin's agent as `plugin:name`, or as `plugin:folder:name` below `agents/`, where `name`
    ///   is the agent's `name` key. It knows a project's agent by that key too, and not by its file's name. It refuses
    ///   any other `subagent_type`. Given any other `agent`, a skill with `context: fork` runs without that agent.
    /// - It knows the tools of a plugin's MCP server as `mcp__plugin_PLUGIN_SERVER__tool`, in a hook's matcher too.
    /// - A plugin's command hides that plugin's skill of the same name, unless the command is for users only. In a
    ///   project's `.claude`, the skill hides the command. That passes if the command only leads to the skill, or is a
    ///   copy of it.
    /// - Claude Code does not give `AskUserQuestion` to an agent or to a skill with `context: fork`, even if `tools` lists
    ///   it. An agent passes if the project may run it as the main one, with `--agent` or the setting `agent`.
    /// - Claude Code and Copilot do not let the model start a skill that has `disable-model-invocation`. Nor does
    ///   Claude Code give such a skill to an agent that lists it under `skills`.
    /// - VS Code knows an agent in `.github/agents/` by its `name` key, and by its file's name only where it has none.
    ///   A handoff and an entry of `agents` must give such a name. `prompt-format` checks a prompt file's `agent`.
    ///
    /// Bad, in `.github/agents/planner.agent.md`:
    /// ```markdown
    /// ---
    /// name: Release Planner
    /// description: Plans a release.
    /// handoffs:
    ///   - { label: Plan again, agent: planner, prompt: Plan it again. }
    /// ---
    /// Plan the release.
    /// ```
    /// Good:
    /// ```markdown
    /// ---
    /// name: Release Planner
    /// description: Plans a release.
    /// handoffs:
    ///   - { label: Plan again, agent: Release Planner, prompt: Plan it again. }
    /// ---
    /// Plan the release.
    /// ```
    name: "unknown-name", profiles: Both, each_file: check,
    reads: |kind| kind.is_read_by_model() || kind == FileKind::Hooks, task: TaskKind::NamedThings
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        let in_hooks = || {
            let source = file.source.filter(|_| file.kind == FileKind::Hooks)?;
            tools::in_matchers(source, claude_plugin_of(file.path, catalog)?, catalog)
        };
        return in_hooks().unwrap_or_default();
    };
    let mut findings = Vec::new();
    // A reference page is often a manual, whose names are samples.
    if file.kind != FileKind::Reference {
        findings.extend(skills::manual_only(page, file.kind, skill, catalog));
    }
    if file.kind == FileKind::Agent {
        findings.extend(skills::not_preloaded(page, catalog));
    }
    if file.kind == FileKind::Command {
        findings.extend(namesakes::in_project(page, catalog));
    }
    findings.extend(asking::check(page, file.kind, skill, catalog));
    findings.extend(agents::in_keys(page, file.kind, catalog));
    let plugin = claude_plugin_of(file.path, catalog);
    if plugin.is_some() || file.path.starts_with(catalog.root().join(".claude")) {
        findings.extend(agents::subagents(page, plugin, catalog));
        if matches!(file.kind, FileKind::Skill | FileKind::Command) {
            findings.extend(agents::of_fork(page, plugin, catalog));
        }
    }
    if let Some(plugin) = plugin {
        findings.extend(tools::check(page, plugin, catalog));
        if file.kind == FileKind::Command {
            findings.extend(namesakes::in_plugin(page, plugin, catalog));
        }
    }
    findings
}

/// The plugin that Claude Code loads the file at `path` with.
fn claude_plugin_of<'a>(path: &Path, catalog: &'a Catalog) -> Option<&'a PluginFolder> {
    let plugin = catalog.plugin_around(path)?;
    // What lies in a hidden folder such as `.claude` serves those who work on the plugin.
    let below = path.strip_prefix(plugin.folder()).ok()?;
    let is_shipped = !below.as_os_str().as_encoded_bytes().starts_with(b".");
    // A plugin for several hosts may have a page for each, with the names as that host has them.
    let is_for_other_host = Host::ALL.into_iter().any(|host| {
        host != Host::Claude && path.ends_with(format!("references/{}.md", host.name()))
    });
    (is_shipped && !is_for_other_host && plugin.is_for(PluginFormat::Of(Host::Claude)))
        .then_some(plugin)
}

/// Whether the text has the model use the name at `span`, rather than showing it or warning of it.
fn is_meant(page: &Page, span: Span) -> bool {
    let mention = Mention::new(page, span);
    let is_ordered_instead =
        || mention.context().turns_to_an_order() && !mention.introduction().is_some_and(warns);
    (!mention.is_warned_against() || is_ordered_instead()) && !mention.is_example()
}
