use std::sync::Arc;

use super::{
    faults::{Effect, Faults, Flaw, NO_HOOKS, NO_PLUGIN, opening},
    hook_command, hook_events,
};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Skill,
        plugin::{JsonFile, PluginFolder},
    },
    hosts::{
        Host::*,
        PluginFormat::{self, *},
    },
    rules::Finding,
    schema::{Key, Schema::*, departures, optional},
    source::{SourceFile, Span},
    syntax::yaml::{Node, Value},
};

rule! {
    /// A hook does not load, never runs, or fails when it does.
    ///
    /// It covers a plugin's hooks files, `.github/hooks/*.json`, and the `hooks` key of a skill. In a plugin for Claude
    /// Code, invalid JSON and a missing `hooks` wrapper are errors, and so is a malformed hook for `PreToolUse` or
    /// `PermissionRequest`, which stops the whole plugin. The rest are warnings: an unknown event, another malformed
    /// hook, a matcher that cannot match, a timeout in milliseconds, an unquoted `${CLAUDE_PLUGIN_ROOT}`, and a script
    /// that is missing or has no run bit.
    ///
    /// Bad, in `.github/hooks/log.json`:
    /// ```json
    /// { "version": 1, "hooks": { "sessionStrat": [{ "type": "command", "bash": "date" }] } }
    /// ```
    /// Good:
    /// ```json
    /// { "version": 1, "hooks": { "sessionStart": [{ "type": "command", "bash": "date" }] } }
    /// ```
    name: "hooks", severity: Error, profiles: Both, each_file: check,
    kinds: &[FileKind::Hooks, FileKind::Skill, FileKind::PluginManifest]
}

const FILE: &[Key] = &[optional("description", Text)];

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let findings = match file.kind {
        FileKind::Skill => in_frontmatter(file),
        FileKind::PluginManifest => commands_in_manifest(file, catalog),
        _ => file.source.map(|source| in_own_file(source, catalog)),
    };
    findings.unwrap_or_default()
}

fn in_frontmatter(file: OpenFile<'_>) -> Option<Vec<Finding>> {
    let events = &file.page?.frontmatter.as_ref().ok()?.get("hooks")?.value;
    let mut faults = Faults::new(file.source?, Of(Claude));
    hook_events::check(&mut faults, events, Effect::Unknown);
    Some(faults.findings)
}

/// The form of a manifest's own hooks is for `plugin-manifest`, as a fault there is the manifest's.
fn commands_in_manifest(file: OpenFile<'_>, catalog: &Catalog) -> Option<Vec<Finding>> {
    let plugin = catalog.plugin_around(file.path)?;
    let root = plugin
        .manifest_for(Of(Claude))
        .filter(|manifest| manifest.file.path == file.path)?
        .node()?;
    let mut faults = Faults::new(file.source?, Of(Claude));
    for handler in hook_events::inline_maps(root).flat_map(hook_events::handlers) {
        hook_command::check(&mut faults, handler, plugin.folder(), catalog);
    }
    Some(faults.findings)
}

fn in_own_file(source: &Arc<SourceFile>, catalog: &Catalog) -> Vec<Finding> {
    let json = JsonFile::parse(Arc::clone(source));
    let is_projects = source
        .path
        .parent()
        .is_some_and(|folder| folder.ends_with(".github/hooks"));
    let plugin = catalog.plugin_around(&source.path).filter(|_| !is_projects);
    let Some(format) = plugin.map_or(Some(Of(Copilot)), |plugin| reader(&json, plugin)) else {
        let mut faults = Faults::new(source, Of(Claude));
        let flaw = Flaw::new(
            Span::empty(0),
            "`hooks.json` is at the plugin's root",
            "move it to `hooks/hooks.json`",
        );
        faults.add(Effect::Warns("does not read it"), flaw);
        return faults.findings;
    };
    let mut faults = Faults::new(source, format);
    let unreadable = if format == Of(Claude) {
        NO_HOOKS
    } else {
        Effect::Unknown
    };
    // Cursor has events of its own, and cannot be asked about them.
    let Some(root) = faults
        .object_in(&json, unreadable)
        .filter(|_| format != Of(Cursor))
    else {
        return faults.findings;
    };
    faults.extend(unreadable, departures(root, FILE, ""));
    let Some(events) = wrapped_events(&mut faults, root, unreadable) else {
        return faults.findings;
    };
    hook_events::check(&mut faults, events, NO_PLUGIN);
    if let Some(plugin) = plugin.filter(|_| format == Of(Claude)) {
        for handler in hook_events::handlers(events) {
            hook_command::check(&mut faults, handler, plugin.folder(), catalog);
        }
    }
    faults.findings
}

/// The host whose form the file is held to. `None` if the plugin is for Claude Code alone, which does not look there.
fn reader(json: &JsonFile, plugin: &PluginFolder) -> Option<PluginFormat> {
    let path = &json.source.path;
    let is_default = *path == plugin.folder().join("hooks/hooks.json");
    let reads = |format: &PluginFormat| {
        let mut definitions = plugin
            .definitions
            .iter()
            .filter(|definition| definition.format() == *format);
        definitions.any(|definition| {
            definition.paths("hooks").contains(path)
                || if *format == Of(Claude) {
                    is_default
                } else {
                    definition.get("hooks").is_none()
                }
        })
    };
    // `version` marks the form that Copilot and Cursor share.
    let has_version = json
        .root
        .as_ref()
        .is_ok_and(|root| root.get("version").is_some());
    let likeliest = if has_version {
        [Of(Cursor), Of(Copilot), Of(Claude), Of(Codex)]
    } else {
        [Of(Claude), Of(Codex), Of(Copilot), Of(Cursor)]
    };
    let is_for_claude_alone = plugin
        .definitions
        .iter()
        .all(|definition| definition.format() == Of(Claude));
    likeliest
        .into_iter()
        .find(reads)
        .or(
            (!is_for_claude_alone).then_some(if plugin.is_for(Of(Cursor)) {
                Of(Cursor)
            } else {
                Of(Copilot)
            }),
        )
}

fn wrapped_events<'a>(
    faults: &mut Faults<'_>,
    root: &'a Node,
    unreadable: Effect,
) -> Option<&'a Node> {
    let outside: Vec<_> = root
        .pairs()
        .iter()
        .filter(|pair| hook_events::is_event(pair.name()))
        .collect();
    let events = root.value_of("hooks");
    if let Some(first) = outside.first() {
        let effect = match events {
            _ if faults.format != Of(Claude) => Effect::Unknown,
            _ if outside
                .iter()
                .any(|event| hook_events::is_guard(event.name())) =>
            {
                NO_PLUGIN
            }
            Some(_) => Effect::Warns("never runs its hooks"),
            None => unreadable,
        };
        let message = format!("`{}` is not inside a `hooks` object", first.name());
        let mut flaw = Flaw::new(
            first.key.span,
            message,
            "write the file as `{ \"hooks\": { … } }`, with the events inside",
        );
        if root
            .pairs()
            .iter()
            .all(|pair| matches!(pair.value.value, Value::List(_)))
            && events.is_none()
        {
            flaw = flaw.mend_at(
                root.span,
                "wrap the events in `hooks`",
                wrapped(faults.source, root, first.key.span),
            );
        }
        faults.add(effect, flaw);
    } else if events.is_none() && root.get("modules").is_none() {
        faults.add(
            unreadable,
            Flaw::new(
                opening(root),
                "`hooks` is missing",
                "add `\"hooks\": {}`, or delete the file",
            ),
        );
    }
    if let Some(other) = events.filter(|events| !events.is_map()) {
        let message = format!("`hooks` is {}, not an object", other.describe());
        let flaw = Flaw::new(
            opening(other),
            message,
            "write an object whose keys are events, such as `SessionStart`",
        );
        faults.add(
            if faults.format == Of(Claude) {
                NO_PLUGIN
            } else {
                Effect::Unknown
            },
            flaw,
        );
    }
    events.filter(|events| events.is_map())
}

/// `root` as the value of `hooks`, indented as the line of `first_key` is.
fn wrapped(source: &SourceFile, root: &Node, first_key: Span) -> String {
    let text = source.slice(root.span);
    let indent = &source.text[source.line_at(first_key.start).start..first_key.start];
    if !indent.trim().is_empty() {
        return format!("{{ \"hooks\": {text} }}");
    }
    format!(
        "{{\n{indent}\"hooks\": {}\n}}",
        text.replace('\n', &format!("\n{indent}"))
    )
}
