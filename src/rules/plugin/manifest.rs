use super::{
    faults::{Effect, Faults, Flaw, IGNORED, NO_INSTALL, NO_PLUGIN, opening, shown},
    hook_events, parts,
    schemas::*,
    unlisted,
};
use crate::{
    catalog::{
        Catalog, OpenFile, Skill,
        plugin::{Definition, PluginFolder},
    },
    hosts::{
        Host::*,
        PluginFormat::{self, *},
    },
    rules::Finding,
    schema::{Key, departures, misspelt_keys},
    source::paths,
    syntax::{json, yaml::Node},
};

rule! {
    /// A `plugin.json` keeps its plugin, or a part of it, from loading.
    ///
    /// The file's place tells which host it is for, and it is held to what that host does. Invalid JSON, a bad name, a
    /// value of the wrong type, and a path that lacks `./`, leaves the plugin or leads nowhere are errors where the
    /// host refuses them. What it passes over is a warning, as are a misspelt key, versions that disagree between
    /// manifests, and a skill, agent or command that a list leaves out.
    ///
    /// Bad, in `.claude-plugin/plugin.json`:
    /// ```json
    /// { "name": "reviewing", "skills": ["skills/review", "skills/testing"] }
    /// ```
    /// Good:
    /// ```json
    /// { "name": "reviewing", "skills": ["./skills/review", "./skills/testing"] }
    /// ```
    name: "plugin-manifest", severity: Error, profiles: Both, each_file: check, kinds: &[FileKind::PluginManifest]
}

const MAX_NEUTRAL_NAME: usize = 64;
const NEUTRAL_SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let findings = || {
        let plugin = catalog.plugin_around(file.path)?;
        let definition = plugin
            .manifests()
            .find(|manifest| manifest.file.path == file.path)?;
        let json = definition.file.json.as_ref()?;
        let mut faults = Faults::new(&json.source, definition.format());
        let unreadable = match faults.format {
            Of(Claude) => NO_PLUGIN,
            Of(Copilot) => Effect::Fails("cannot read it"),
            Of(Codex) | AgentPlugins => NO_INSTALL,
            Of(_) => Effect::Unknown,
        };
        if let Some(root) = faults.object_in(json, unreadable) {
            keys(&mut faults, root);
            if faults.format != AgentPlugins {
                parts::check(&mut faults, root, plugin.folder(), NO_PLUGIN, catalog);
                // What a list leaves out is beside the point while the list is wrong.
                if faults.findings.iter().all(|finding| finding.is_minor) {
                    unlisted::check(&mut faults, definition, plugin, catalog);
                }
            }
            misplaced_parts(&mut faults, root, definition, catalog);
            version(&mut faults, definition, plugin);
        }
        Some(faults.findings)
    };
    findings().unwrap_or_default()
}

fn keys(faults: &mut Faults<'_>, root: &Node) {
    let (fatal, lesser): (&[&[Key]], &[&[Key]]) = match faults.format {
        Of(Claude) => (
            &[NAME, VERSION, CLAUDE_PARTS, CLAUDE_SETTINGS],
            &[DESCRIPTIVE],
        ),
        Of(Codex) => (&[CODEX_MANIFEST], &[OTHER_PARTS]),
        AgentPlugins => (&[AGENT_PLUGINS_MANIFEST], &[]),
        Of(_) => (&[], &[NAME, VERSION, DESCRIPTIVE, OTHER_PARTS]),
    };
    let (refusal, passed_over) = match faults.format {
        Of(Claude) => (
            NO_PLUGIN,
            Effect::Warns("ignores it, and older versions refuse the plugin"),
        ),
        Of(Codex) | AgentPlugins => (NO_INSTALL, IGNORED),
        Of(_) => (Effect::Unknown, Effect::Unknown),
    };
    faults.extend(
        refusal,
        fatal.iter().flat_map(|keys| departures(root, keys, "")),
    );
    faults.extend(
        passed_over,
        lesser.iter().flat_map(|keys| departures(root, keys, "")),
    );
    faults.extend(
        IGNORED,
        misspelt_keys(root.pairs(), &[fatal, lesser].concat()),
    );
    faults.extend(refusal, bad_name(root, faults.format, false));
    match faults.format {
        Of(Claude) => {
            hook_events::inline(faults, root);
            faults.extend(refusal, commands_without_text(root));
            faults.extend(refusal, servers_without_address(root));
        }
        Of(Codex) if root.get("name").is_none() => faults.extend(
            Effect::Warns("names the plugin after its version's folder"),
            departures(root, NAME, ""),
        ),
        AgentPlugins => faults.extend(
            refusal,
            unknown_author_keys(root)
                .into_iter()
                .chain(unknown_schema(root)),
        ),
        _ => {}
    }
}

/// The flaw of a plugin's name that the host of `format` refuses. A name `is_offered` in a marketplace.
pub(super) fn bad_name(definition: &Node, format: PluginFormat, is_offered: bool) -> Option<Flaw> {
    let node = definition.value_of("name")?;
    let name = node.as_str().filter(|name| !name.is_empty())?;
    let is_allowed = |c: char| match format {
        Of(Claude) if !is_offered => !c.is_whitespace() && !c.is_control() && !"@:/\\".contains(c),
        Of(Claude) | Of(Codex) => c.is_ascii_alphanumeric() || "._-".contains(c),
        Of(Copilot) if is_offered => c.is_ascii_alphanumeric() || ".-".contains(c),
        Of(_) | AgentPlugins => c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c),
    };
    let fault = match name.chars().find(|&c| !is_allowed(c)) {
        Some(' ') => "holds a space".to_owned(),
        Some(c) => format!("holds `{}`", c.escape_debug()),
        None if format != AgentPlugins => return None,
        None if name.len() > MAX_NEUTRAL_NAME => {
            format!("has more than {MAX_NEUTRAL_NAME} characters")
        }
        None if name.trim_matches(['.', '-']) != name
            || name.contains("--")
            || name.contains("..") =>
        {
            "has a hyphen or a dot at an end, or two in a row".to_owned()
        }
        None => return None,
    };
    let help = "use lowercase letters and digits, with single hyphens between words";
    Some(Flaw::new(
        node.span,
        format!("the name `{}` {fault}", shown(name)),
        help,
    ))
}

fn commands_without_text(root: &Node) -> Vec<Flaw> {
    let commands = root
        .value_of("commands")
        .map_or(&[][..], Node::pairs)
        .iter()
        .filter(|pair| pair.value.is_map());
    let unclear = commands
        .filter(|pair| pair.value.get("source").is_some() == pair.value.get("content").is_some());
    let message = |name: &str| {
        format!(
            "the command `{}` needs exactly one of `source` and `content`",
            shown(name)
        )
    };
    unclear
        .map(|pair| {
            Flaw::new(
                pair.key.span,
                message(pair.name()),
                "give its file, or its text",
            )
        })
        .collect()
}

fn servers_without_address(root: &Node) -> Vec<Flaw> {
    let servers = root
        .value_of("mcpServers")
        .map_or(&[][..], Node::pairs)
        .iter()
        .filter(|pair| pair.value.is_map());
    let unreachable = servers.filter(|pair| {
        ["command", "url", "type"]
            .iter()
            .all(|key| pair.value.get(key).is_none())
    });
    let message = |name: &str| format!("the server `{}` has no `command` or `url`", shown(name));
    unreachable
        .map(|pair| {
            Flaw::new(
                pair.key.span,
                message(pair.name()),
                "say how to start it, or where it is",
            )
        })
        .collect()
}

fn unknown_schema(root: &Node) -> Option<Flaw> {
    let node = root
        .value_of("$schema")
        .filter(|node| node.as_str() != Some(NEUTRAL_SCHEMA))?;
    Some(Flaw::new(
        opening(node),
        "`$schema` is not that of Agent Plugins 1.0",
        format!("write `{NEUTRAL_SCHEMA}`"),
    ))
}

fn unknown_author_keys(root: &Node) -> Vec<Flaw> {
    let pairs = root.value_of("author").map_or(&[][..], Node::pairs);
    let unknown = pairs
        .iter()
        .filter(|pair| !matches!(pair.name(), "name" | "email" | "url"));
    let message = |key: &str| format!("`author` has the key `{}`", shown(key));
    unknown
        .map(|pair| {
            Flaw::new(
                pair.key.span,
                message(pair.name()),
                "keep to `name`, `email` and `url`",
            )
        })
        .collect()
}

/// Parts that were put beside the manifest, where no host looks.
fn misplaced_parts(
    faults: &mut Faults<'_>,
    root: &Node,
    definition: &Definition,
    catalog: &Catalog,
) {
    let home = paths::parent(&definition.file.path);
    for part in ["skills", "agents", "commands", "hooks"] {
        let is_stray = |folder: &std::path::Path| {
            catalog.is_folder(folder)
                && !definition
                    .paths(part)
                    .iter()
                    .any(|path| path.starts_with(folder))
        };
        if *home != *definition.folder && is_stray(&home.join(part)) {
            let message = format!(
                "`{part}` is inside `{}`",
                paths::relative(&definition.folder, home)
            );
            let flaw = Flaw::new(
                opening(root),
                message,
                "move the folder to the plugin's root",
            );
            faults.add(Effect::Warns("does not find it"), flaw);
        }
    }
}

/// One plugin's manifests are released together, so one that differs from the first was forgotten.
fn version(faults: &mut Faults<'_>, definition: &Definition, plugin: &PluginFolder) {
    let mut same_plugin = plugin
        .manifests()
        .filter(|manifest| manifest.name() == definition.name());
    if let Some(first) = same_plugin.find(|manifest| manifest.get("version").is_some()) {
        other_version(faults, definition, first, "give both the same version");
    }
}

/// Reports the `version` of `definition` if it is not that of `manifest`.
pub(super) fn other_version(
    faults: &mut Faults<'_>,
    definition: &Definition,
    manifest: &Definition,
    help: &str,
) -> Option<()> {
    let (own, other) = (definition.get("version")?, manifest.get("version")?);
    // What follows a `+` only tells builds apart.
    let release = |node: &Node| Some(node.as_str()?.split('+').next()?.to_owned());
    if release(own)? == release(other)? {
        return None;
    }
    let (theirs, file) = (
        other.as_str()?,
        paths::relative(&definition.file.base, &manifest.file.path),
    );
    let message = format!(
        "the version is `{}` here and `{}` in `{file}`",
        shown(own.as_str()?),
        shown(theirs)
    );
    let flaw = Flaw::new(own.span, message, help)
        .mend(format!("write `{}`", shown(theirs)), json::quote(theirs));
    faults.add(Effect::Unknown, flaw.guess_if(true));
    let place = manifest.file.json.as_ref()?.source.at(other.span);
    faults.findings.last_mut()?.related = Some((place, "the other version".to_owned()));
    Some(())
}
