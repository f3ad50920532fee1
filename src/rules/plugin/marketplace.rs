use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{
    faults::{
        Effect, Faults, Flaw, IGNORED, NO_HOOKS, NO_INSTALL, NO_MARKETPLACE, NO_PLUGIN, opening,
        shown,
    },
    hook_events,
    manifest::{bad_name, other_version},
    parts::{self, WrittenPath},
    schemas::*,
    unlisted,
};
use crate::{
    catalog::{
        Catalog, OpenFile, Skill,
        plugin::{Definition, Manifest, PluginFolder, local_source},
    },
    hosts::{Host::*, PluginFormat::*},
    rules::Finding,
    schema::{Key, departures, misspelt_keys},
    syntax::{json, yaml::Node},
    text::{lists, phrasing::code_series},
};

rule! {
    /// A `marketplace.json` cannot be added, or one of its plugins cannot be installed.
    ///
    /// The file's place tells which host it is for. Errors: invalid JSON, a missing or mistyped key, a bad, reserved or
    /// repeated name, a source that is malformed or leads nowhere, and an entry that clashes with its plugin's manifest.
    /// Warnings: a version that differs from the manifest's, and a skill that no
    /// entry's list includes. Sources in other repositories are checked for their form only.
    ///
    /// Bad, in `.claude-plugin/marketplace.json`:
    /// ```json
    /// { "name": "team", "owner": { "name": "Platform" },
    ///   "plugins": [{ "name": "reviewing", "source": "./plugins/review", "skills": ["./skills/review", "./skills/testing"] }] }
    /// ```
    /// Good:
    /// ```json
    /// { "name": "team", "owner": { "name": "Platform" },
    ///   "plugins": [{ "name": "reviewing", "source": "./", "skills": ["./skills/review", "./skills/testing"] }] }
    /// ```
    name: "marketplace", severity: Error, profiles: Both, each_file: check, kinds: &[FileKind::Marketplace]
}

const COMMIT_DIGITS: usize = 40;

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(marketplace) = catalog.marketplace(file.path) else {
        return Vec::new();
    };
    let Some(json) = &marketplace.json else {
        return Vec::new();
    };
    let mut faults = Faults::new(&json.source, marketplace.format);
    let refusal = if faults.format == Of(Cursor) {
        Effect::Unknown
    } else {
        NO_MARKETPLACE
    };
    let Some(root) = faults.object_in(json, refusal) else {
        return faults.findings;
    };
    faults.extend(refusal, departures(root, MARKETPLACE, ""));
    if faults.format != Of(Codex) {
        faults.extend(refusal, departures(root, OWNED_MARKETPLACE, ""));
    }
    own_name(&mut faults, root, refusal);

    let mut names = FxHashSet::default();
    for (position, entry) in marketplace
        .entries()
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.is_map())
    {
        if let Some(name) = entry
            .value_of("name")
            .filter(|name| !name.as_str().is_none_or(|name| names.insert(name)))
        {
            let message = format!(
                "an earlier plugin is named `{}` too",
                shown(name.text().unwrap_or_default())
            );
            let effect = if matches!(faults.format, Of(Claude) | Of(Codex)) {
                Effect::Fails("cannot install this one")
            } else {
                refusal
            };
            faults.add(
                effect,
                Flaw::new(name.span, message, "rename one of the two, or remove it"),
            );
        }
        entry_keys(&mut faults, entry, refusal);
        let Some(folder) = source(&mut faults, marketplace, entry, catalog) else {
            continue;
        };
        let found_before = faults.findings.len();
        parts::check(&mut faults, entry, &folder, NO_INSTALL, catalog);
        let Some(plugin) = catalog.plugin_in(&folder) else {
            continue;
        };
        let is_this = |known: &&Definition| {
            known.entry == Some(position) && known.file.path == marketplace.path
        };
        if let Some(definition) = plugin.definitions.iter().find(is_this) {
            if faults.findings.len() == found_before {
                unlisted::check(&mut faults, definition, plugin, catalog);
            }
            against_manifest(&mut faults, entry, definition, plugin);
        }
    }
    faults.findings
}

fn own_name(faults: &mut Faults<'_>, root: &Node, refusal: Effect) -> Option<()> {
    let node = root.value_of("name")?;
    let name = node.as_str()?;
    let flaw = |fault: &str, help: &str| {
        Flaw::new(
            node.span,
            format!("the name `{}` {fault}", shown(name)),
            help,
        )
    };
    match bad_name(root, faults.format, faults.format != Of(Claude)) {
        Some(flaw) => faults.add(refusal, flaw),
        None if faults.format == Of(Codex) && name.contains('.') => {
            faults.add(refusal, flaw("holds `.`", "write a hyphen"))
        }
        None if faults.format == Of(Claude) && lists(RESERVED_MARKETPLACES, name) => {
            // Where the file is published cannot be seen from here, but its owner says.
            let owner = faults
                .source
                .slice(root.value_of("owner")?.span)
                .to_lowercase();
            let effect = Effect::Fails("refuses the marketplace from anyone else");
            faults.extend(
                effect,
                (!owner.contains("anthropic"))
                    .then(|| flaw("is reserved for Anthropic", "choose another")),
            );
        }
        None => {}
    }
    Some(())
}

/// Claude Code refuses a malformed entry alone. The other hosts meet it with the whole file's `refusal`.
fn entry_keys(faults: &mut Faults<'_>, entry: &Node, refusal: Effect) {
    let tables: &[&[Key]] = match faults.format {
        Of(Claude) => &[
            ENTRY,
            ENTRY_LABELS,
            VERSION,
            DESCRIPTIVE,
            CLAUDE_PARTS,
            CLAUDE_SETTINGS,
        ],
        Of(Codex) | AgentPlugins => &[ENTRY, CODEX_ENTRY],
        Of(_) => &[ENTRY, ENTRY_LABELS, VERSION, DESCRIPTIVE, COPILOT_SKILLS],
    };
    let of_entry = if matches!(faults.format, Of(Claude) | Of(Codex)) {
        NO_INSTALL
    } else {
        refusal
    };
    faults.extend(
        of_entry,
        tables.iter().flat_map(|keys| departures(entry, keys, "")),
    );
    faults.extend(of_entry, bad_name(entry, faults.format, true));
    faults.extend(IGNORED, misspelt_keys(entry.pairs(), tables));
    faults.extend(of_entry, remote_source(faults, entry));
    match entry
        .value_of("hooks")
        .filter(|_| faults.format == Of(Claude))
    {
        Some(hooks) if !hooks.is_map() => {
            let help =
                "move the key to the plugin's `plugin.json`, or the hooks to `hooks/hooks.json`";
            faults.add(
                NO_HOOKS,
                Flaw::new(
                    opening(hooks),
                    "an entry's `hooks` is not an object of events",
                    help,
                ),
            );
        }
        Some(_) => hook_events::inline(faults, entry),
        None => {}
    }
}

/// The flaws of a source that is not a plain path.
fn remote_source(faults: &Faults<'_>, entry: &Node) -> Vec<Flaw> {
    let Some(source) = entry.value_of("source") else {
        return Vec::new();
    };
    if let Some(address) = source
        .as_str()
        .filter(|_| faults.format == Of(Claude) && local_source(entry).is_none())
    {
        let object = format!(
            "{{ \"source\": \"url\", \"url\": {} }}",
            json::quote(address)
        );
        let flaw = Flaw::new(
            source.span,
            "`source` is an address, not a path",
            format!("write `{}`", shown(&object)),
        );
        return vec![
            flaw.mend("write it as a `url` source", object)
                .guess_if(true),
        ];
    }
    let Some((node, kind)) = source
        .value_of("source")
        .and_then(|node| Some((node, node.as_str()?)))
    else {
        return Vec::new();
    };
    let keys = REMOTE_SOURCES
        .iter()
        .find(|(known, _)| *known == kind)
        .map(|&(_, keys)| keys);
    let unknown = |help: String| {
        Flaw::new(
            node.span,
            format!("`{}` is not a kind of source", shown(kind)),
            help,
        )
    };
    match (faults.format, keys) {
        (Of(Claude) | Of(Copilot), None) if kind == "local" => {
            let flaw =
                unknown("that is Codex's form: write the path itself as `source`".to_owned());
            let path = local_source(entry).map(|(path, _)| json::quote(path));
            vec![path.into_iter().fold(flaw, |flaw, path| {
                flaw.mend_at(source.span, "write the path alone", path)
            })]
        }
        (Of(Claude), None) => {
            vec![unknown(format!(
                "write {}",
                code_series(REMOTE_SOURCES.iter().map(|(kind, _)| kind), "or")
            ))]
        }
        (Of(Claude), Some(keys)) => {
            let is_commit = |sha: &str| {
                sha.len() == COMMIT_DIGITS
                    && sha.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
            };
            let sha = source
                .value_of("sha")
                .filter(|sha| !sha.as_str().is_some_and(is_commit));
            let help = format!(
                "write all {COMMIT_DIGITS} digits, in lowercase; a branch or a tag goes in `ref`"
            );
            let short = sha
                .map(|sha| Flaw::new(opening(sha), "`source.sha` is not a full commit hash", help));
            departures(source, keys, "source")
                .into_iter()
                .map(Flaw::from)
                .chain(short)
                .collect()
        }
        (Of(Copilot), Some(keys)) if matches!(kind, "github" | "url") => {
            departures(source, keys, "source")
                .into_iter()
                .map(Flaw::from)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The folder of an entry whose plugin is in this repository, if the host finds it.
fn source(
    faults: &mut Faults<'_>,
    marketplace: &Manifest,
    entry: &Node,
    catalog: &Catalog,
) -> Option<PathBuf> {
    let (text, node) = local_source(entry).filter(|(text, _)| !text.is_empty())?;
    let start = marketplace.start_of_source(text);
    let written = WrittenPath {
        text,
        node,
        start: &start,
    };
    let needs_dot_slash = faults.format.needs_dot_slash();
    let found = if needs_dot_slash && text.split('/').any(|name| name == "..") {
        let help = "paths start from the marketplace's root, not from this file's folder: write one from `./` down";
        Err(written.flaw("holds `..`", help))
    } else if needs_dot_slash && text != "." && !marketplace.puts_below_plugin_root(text) {
        written.bare().map_or_else(|| written.follow(catalog), Err)
    } else {
        written.follow(catalog)
    };
    // The usual slip is to count `pluginRoot` where the host does not, or the other way round.
    let meant = || {
        let other = if start == marketplace.base {
            marketplace.plugin_root()?
        } else {
            marketplace.base.clone()
        };
        let folder = WrittenPath {
            start: &other,
            ..written
        }
        .follow(catalog)
        .ok()?;
        Some(written.way_to(&folder)).filter(|_| folder.starts_with(&start))
    };
    let flaw = match found {
        Ok(folder) if catalog.is_folder(&folder) => return Some(folder),
        Ok(_) => written.flaw("is a file, not a plugin's folder", "name the plugin's root"),
        Err(flaw) => meant()
            .into_iter()
            .fold(flaw, |flaw, way| flaw.meaning(&way)),
    };
    faults.add(
        if faults.format == Of(Cursor) {
            Effect::Unknown
        } else {
            NO_INSTALL
        },
        flaw,
    );
    None
}

fn against_manifest(
    faults: &mut Faults<'_>,
    entry: &Node,
    definition: &Definition,
    plugin: &PluginFolder,
) -> Option<()> {
    let Some(manifest) = plugin.manifest_for(faults.format) else {
        let (text, node) = local_source(entry).filter(|_| faults.format == Of(Codex))?;
        let message = format!("`{}` has no manifest", shown(text));
        faults.add(
            NO_INSTALL,
            Flaw::new(node.span, message, "add `.codex-plugin/plugin.json` there"),
        );
        return None;
    };
    let (own, other) = (definition.name(), manifest.name());
    // Where several entries share a folder, its manifest is the version of only the one that it names.
    if own == other
        || plugin
            .definitions
            .iter()
            .filter(|known| known.file.path == definition.file.path)
            .count()
            == 1
    {
        other_version(
            faults,
            definition,
            manifest,
            "the manifest's decides when users get an update: keep that one only",
        );
    }
    let parts = || {
        code_series(
            CLAUDE_PARTS
                .iter()
                .map(|key| key.name)
                .filter(|key| entry.get(key).is_some()),
            "and",
        )
    };
    match faults.format {
        Of(Codex) if own? != other? => {
            let message = format!(
                "the plugin is `{}` here and `{}` in its manifest",
                shown(own?),
                shown(other?)
            );
            faults.add(
                NO_INSTALL,
                Flaw::new(
                    entry.value_of("name")?.span,
                    message,
                    "give both the same name",
                ),
            );
        }
        Of(Claude)
            if ["skills", "agents", "commands", "hooks", "outputStyles"]
                .iter()
                .any(|key| entry.get(key).is_some()) =>
        {
            let strict = entry
                .value_of("strict")
                .filter(|strict| strict.text() == Some("false"))?;
            let message = format!(
                "`strict` is false and the entry gives {}, but the plugin has a manifest",
                parts()
            );
            faults.add(
                NO_PLUGIN,
                Flaw::new(
                    strict.span,
                    message,
                    "set `strict` to true, or remove the manifest",
                ),
            );
        }
        _ => {}
    }
    Some(())
}
