use std::path::Path;

use super::{
    hook_events,
    host_file::{HostFile, with_unsafe_fixes},
    left_out, part_paths, unchanged_version,
};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Skill,
        plugin::{Definition, PluginFolder},
    },
    hosts::{
        Consequence,
        Host::{Claude, Codex, Copilot},
        NameTest,
        PluginFormat::{self, AgentPlugins, Of},
        is_reserved_plugin,
    },
    rules::{Finding, Fix, starts_programs},
    schema::{Departure, departures, misspelt_keys, opening, shown},
    source::paths,
    syntax::{json, yaml::Node},
};

rule! {
    /// A `plugin.json` keeps its plugin, or a part of it, from loading.
    ///
    /// The file's folder, such as `.claude-plugin/`, says which host it is for, and it is checked as that host reads
    /// it. Invalid JSON, a bad or reserved name, a value of the wrong type, a malformed option or monitor, and a path
    /// that lacks `./`, leaves the plugin or leads nowhere are errors where the host refuses them. What the host
    /// silently ignores is a warning, as are a misspelt key, versions that disagree between manifests, and a skill,
    /// agent or command that a list leaves out.
    ///
    /// A `plugin.json` at the plugin's root is Copilot CLI's. Its findings are pedantic if it is the only manifest of a
    /// plugin in a marketplace for Claude Code, and the project has no file of Copilot's.
    ///
    /// Under `--since`, it also warns of a plugin that has changed while its `version` has not.
    ///
    /// Bad, in `.claude-plugin/plugin.json`:
    /// ```json
    /// { "name": "reviewing", "skills": ["skills/review", "skills/testing"] }
    /// ```
    /// Good:
    /// ```json
    /// { "name": "reviewing", "skills": ["./skills/review", "./skills/testing"] }
    /// ```
    name: "plugin-manifest", severity: Error, profiles: Both, since: unchanged_version::check, each_file: check,
    reads: |kind| kind == FileKind::PluginManifest, task: TaskKind::Plugins
}

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(plugin) = catalog.plugin_around(file.path) else {
        return Vec::new();
    };
    let findings = check_manifest(file.path, plugin, catalog).unwrap_or_default();
    let is_pedantic = is_meant_for_claude_only(file.path, plugin, catalog);
    let findings = findings
        .into_iter()
        .map(|finding| finding.pedantic_if(is_pedantic));
    guessed_if_programs_start(findings.collect(), plugin.folder(), catalog)
}

/// Whether the manifest at `path` lies where only Copilot CLI reads it, though it is the only one of a plugin that is
/// offered to Claude Code, in a project with no sign of Copilot.
fn is_meant_for_claude_only(path: &Path, plugin: &PluginFolder, catalog: &Catalog) -> bool {
    path == plugin.folder().join("plugin.json")
        && plugin.manifests().count() == 1
        && plugin.is_for(Of(Claude))
        && !catalog.uses(Copilot)
}

/// `findings`, with unsafe fixes if a plugin in `folder` has hooks or servers. Those start to run once it loads.
pub(super) fn guessed_if_programs_start(
    findings: Vec<Finding>,
    folder: &Path,
    catalog: &Catalog,
) -> Vec<Finding> {
    let says = |path: &Path, test: fn(&str) -> bool| {
        catalog.files.read(path).is_ok_and(|file| test(&file.text))
    };
    let has_programs = || {
        catalog
            .inventory
            .within(folder)
            .any(|file| match file.kind {
                FileKind::Hooks | FileKind::Servers => true,
                FileKind::Skill => says(&file.path, starts_programs),
                FileKind::PluginManifest | FileKind::Marketplace => says(&file.path, |text| {
                    ["\"hooks\"", "\"mcpServers\"", "\"lspServers\""]
                        .iter()
                        .any(|key| text.contains(key))
                }),
                _ => false,
            })
    };
    if findings.iter().any(|finding| finding.fix.is_some()) && has_programs() {
        return with_unsafe_fixes(findings);
    }
    findings
}

fn check_manifest(path: &Path, plugin: &PluginFolder, catalog: &Catalog) -> Option<Vec<Finding>> {
    let definition = plugin
        .manifests()
        .find(|manifest| manifest.file.path == path)?;
    let (json, format) = (definition.file.json.as_ref()?, definition.format());
    let (file, form) = (
        HostFile {
            source: &json.source,
            host: format.host(),
        },
        format.manifest(),
    );
    let (root, mut findings) = file.object_in(json, form.syntax, form.unreadable);
    let Some(root) = root else {
        return Some(findings);
    };
    findings.extend(check_keys(file, root, format));
    if format != AgentPlugins {
        findings.extend(part_paths::check(
            file,
            format,
            root,
            plugin.folder(),
            Consequence::NO_PLUGIN,
            catalog,
        ));
        // What a list leaves out is beside the point while the list is wrong.
        if findings.iter().all(|finding| finding.is_minor) {
            findings.extend(left_out::check(file, definition, plugin, catalog));
        }
    }
    if format == Of(Claude) && !is_offered_by_anthropic(plugin) {
        findings.extend(reserved_name(file, root));
    }
    findings.extend(parts_beside_manifest(file, root, definition, catalog));
    findings.extend(forgotten_version(file, definition, plugin));
    Some(findings)
}

fn check_keys(file: HostFile<'_>, root: &Node, format: PluginFormat) -> Vec<Finding> {
    let form = format.manifest();
    let mut findings = file.report(
        form.refusal,
        departures(root, &form.strict_keys.concat(), ""),
    );
    findings.extend(file.report(form.wrong_value, departures(root, &form.keys.concat(), "")));
    findings.extend(file.report(
        Consequence::IGNORED,
        misspelt_keys(root.pairs(), &[form.strict_keys, form.keys].concat()),
    ));
    findings.extend(file.report(form.refusal, bad_name(root, form.name)));
    findings.extend(file.report(form.refusal, (form.strict_checks)(root)));
    if format == Of(Claude) {
        findings.extend(hook_events::check_inline(file, root));
    }
    if format == Of(Codex) && root.get("name").is_none() {
        let finding = Finding::new(
            file.source.at(opening(root)),
            "`name` is missing",
            "add `name`, as a string",
        );
        findings.push(finding.about("name").so(
            Codex,
            Consequence::Warns("names the plugin after its version's folder"),
        ));
    }
    findings
}

pub(super) fn bad_name(definition: &Node, test: NameTest) -> Option<Departure> {
    let node = definition.value_of("name")?;
    let name = node.as_str().filter(|name| !name.is_empty())?;
    let message = format!("the name `{}` {}", shown(name), test(name)?);
    Some(Departure::new(
        node.span,
        "name",
        message,
        "use lowercase letters and digits, with single hyphens between words",
    ))
}

/// Where a file is published cannot be seen from here, but its owner or author says.
pub(super) fn is_anthropics(definition: &Node) -> bool {
    let people = ["owner", "author"]
        .into_iter()
        .filter_map(|key| definition.value_of(key));
    let mut texts = people
        .flat_map(Node::pairs)
        .filter_map(|pair| pair.value.as_str());
    texts.any(|text| text.to_lowercase().contains("anthropic"))
}

fn is_offered_by_anthropic(plugin: &PluginFolder) -> bool {
    plugin
        .definitions
        .iter()
        .filter_map(|definition| definition.file.root())
        .any(is_anthropics)
}

pub(super) fn reserved_name(file: HostFile<'_>, definition: &Node) -> Option<Finding> {
    let node = definition.value_of("name")?;
    let name = node.as_str().filter(|name| is_reserved_plugin(name))?;
    let message = format!(
        "the name `{}` is reserved for Anthropic's plugins, so `claude plugin validate` fails",
        shown(name)
    );
    let help = "name the plugin for what it does, with no `claude`, `anthropic` or `cc-plugin` at the start, and neither name beside `official`";
    Some(Finding::new(file.source.at(node.span), message, help).about(name))
}

/// Parts that were put beside the manifest, where no host looks.
fn parts_beside_manifest(
    file: HostFile<'_>,
    root: &Node,
    definition: &Definition,
    catalog: &Catalog,
) -> Vec<Finding> {
    let home = paths::parent(&definition.file.path);
    let mut findings = Vec::new();
    for part in ["skills", "agents", "commands", "hooks"] {
        let folder = home.join(part);
        let is_listed = || {
            definition
                .paths(part)
                .iter()
                .any(|path| path.starts_with(&folder))
        };
        // Without that file, the folder holds only scripts, which may lie anywhere.
        let holds_parts = part != "hooks" || catalog.has_entry(&folder, "hooks.json");
        if *home != *definition.folder && catalog.is_folder(&folder) && holds_parts && !is_listed()
        {
            let message = format!(
                "`{part}` is inside `{}`",
                paths::relative(&definition.folder, home)
            );
            let finding = Finding::new(
                file.source.at(opening(root)),
                message,
                "move the folder to the plugin's root",
            );
            findings.push(
                finding
                    .about(part)
                    .so(file.host, Consequence::Warns("does not find it")),
            );
        }
    }
    findings
}

/// One plugin's manifests are released together, so one that differs from the first was forgotten.
fn forgotten_version(
    file: HostFile<'_>,
    definition: &Definition,
    plugin: &PluginFolder,
) -> Option<Finding> {
    let first = plugin.manifests().find(|manifest| {
        manifest.name() == definition.name() && manifest.get("version").is_some()
    })?;
    other_version(file, definition, first, "give both the same version")
}

/// The finding for the `version` of `definition`, if it is not that of `manifest`.
pub(super) fn other_version(
    file: HostFile<'_>,
    definition: &Definition,
    manifest: &Definition,
    help: &str,
) -> Option<Finding> {
    let (own, other) = (definition.get("version")?, manifest.get("version")?);
    let (ours, theirs) = (own.as_str()?, other.as_str()?);
    // What follows a `+` only tells builds apart.
    if ours.split('+').next() == theirs.split('+').next() {
        return None;
    }
    let other_file = paths::relative(&definition.file.base, &manifest.file.path);
    let worded = |version: &str| match version {
        "" => "empty".to_owned(),
        _ => format!("`{}`", shown(version)),
    };
    let message = format!(
        "the version is {} here and {} in `{other_file}`",
        worded(ours),
        worded(theirs)
    );
    let place = file.source.at(own.span);
    let fix = Fix::replace(
        format!("write `{}`", shown(theirs)),
        &place,
        json::quote(theirs),
    )
    .guess_if(true);
    let finding = Finding::new(place, message, help)
        .about("version")
        .fix(fix)
        .minor();
    Some(finding.related(
        manifest.file.json.as_ref()?.source.at(other.span),
        "the other version",
    ))
}
