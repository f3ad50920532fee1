use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{
    hook_events,
    host_file::{HostFile, within},
    install_command, left_out,
    manifest::{bad_name, guessed_if_programs_start, is_anthropics, other_version, reserved_name},
    part_paths::{self, PartPath, meaning},
};
use crate::{
    catalog::{
        Catalog, OpenFile, Skill,
        plugin::{Definition, Manifest, PluginFolder, local_source},
    },
    hosts::{
        Consequence,
        Host::{Claude, Codex, Copilot},
        MarketplaceForm, REMOTE_SOURCES, inline_parts, is_reserved_marketplace,
    },
    rules::{Finding, Fix},
    schema::{departures, misspelt_keys, opening, shown},
    source::paths,
    syntax::{json, yaml::Node},
    text::phrasing::code_series,
};

rule! {
    /// A `marketplace.json` cannot be added, or one of its plugins cannot be installed.
    ///
    /// The file's folder, such as `.claude-plugin/`, says which host it is for. Errors: invalid JSON, a missing or
    /// mistyped key, a bad, reserved or repeated name, a source that is malformed or leads nowhere, and an entry that
    /// clashes with its plugin's manifest. Warnings: a version that differs from the manifest's, and a skill that no
    /// entry's list includes. Sources in other repositories are checked for their form only.
    ///
    /// It is also a warning if the README beside the marketplace gives a `plugin install NAME@MARKETPLACE` that fails. Both
    /// parts are the `name` in `marketplace.json`, whatever the repository is called. Another name after the `@` passes if
    /// the README may mean another marketplace that offers the plugin too.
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
    name: "marketplace", severity: Error, profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Marketplace | FileKind::Readme), task: TaskKind::Plugins
}

const COMMIT_DIGITS: usize = 40;

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    if let Some(readme) = file.page {
        return install_command::check(readme, catalog);
    }
    let Some(marketplace) = catalog.marketplace(file.path) else {
        return Vec::new();
    };
    let mut findings = check_marketplace(marketplace, catalog);
    if is_left_in_a_plugin(marketplace, catalog) {
        findings
            .iter_mut()
            .for_each(|finding| finding.is_pedantic = true);
    }
    guessed_if_programs_start(findings, &marketplace.base, catalog)
}

/// Whether `inner` lies in a plugin that users get from the project's own marketplace, and has that one's name or lists
/// nothing, so that nobody adds it.
fn is_left_in_a_plugin(inner: &Manifest, catalog: &Catalog) -> bool {
    let name_of = |marketplace: &Manifest| Some(marketplace.get("name")?.as_str()?.to_owned());
    let way = paths::relative(&inner.base, &inner.path);
    let Some(outer) = catalog.marketplace(&catalog.root().join(way)) else {
        return false;
    };
    let is_offered = |plugin: &PluginFolder| {
        plugin
            .definitions
            .iter()
            .any(|known| known.file.path == outer.path)
    };
    inner.path != outer.path
        && catalog.plugin_in(&inner.base).is_some_and(is_offered)
        && (inner.entries().is_empty() || name_of(inner) == name_of(outer))
}

fn check_marketplace(marketplace: &Manifest, catalog: &Catalog) -> Vec<Finding> {
    let Some(json) = &marketplace.json else {
        return Vec::new();
    };
    let (format, form) = (marketplace.format, &marketplace.format.facts().marketplace);
    let file = HostFile {
        source: &json.source,
        host: format.host(),
    };
    let (root, mut findings) = file.object_in(json, format.manifest().syntax, form.refusal);
    let Some(root) = root else { return findings };
    findings.extend(file.report(form.refusal, departures(root, &form.keys.concat(), "")));
    findings.extend(file.report(form.refusal, bad_name(root, form.name)));
    let may_not_use_reserved_names = file.host == Claude && !is_anthropics(root);
    if may_not_use_reserved_names {
        findings.extend(reserved_own_name(file, root));
    }

    let mut names = FxHashSet::default();
    for (position, entry) in marketplace
        .entries()
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.is_map())
    {
        let name = entry
            .value_of("name")
            .and_then(|node| Some((node.as_str()?, node)));
        let mut of_entry = check_entry_keys(file, entry, form);
        if let Some((name, node)) = name.filter(|(name, _)| !names.insert(*name)) {
            let message = format!("an earlier plugin is named `{}` too", shown(name));
            let is_same_plugin = |earlier: &Node| {
                ["name", "source"].into_iter().all(|key| {
                    let values = earlier.value_of(key).zip(entry.value_of(key));
                    values.is_some_and(|(a, b)| a.says_the_same_as(b))
                })
            };
            let help = if marketplace.entries()[..position].iter().any(is_same_plugin) {
                "both have the same `source`, so remove one"
            } else {
                "rename one of the two, or remove it"
            };
            let finding = Finding::new(file.source.at(node.span), message, help);
            of_entry.push(finding.about("name").so(file.host, form.repeated_name));
        }
        let mut has_manifest = false;
        match local_folder(file, marketplace, entry, catalog) {
            Some(Ok(folder)) => {
                has_manifest = catalog.plugin_in(&folder).is_some_and(|plugin| {
                    plugin
                        .manifest_for(format)
                        .is_some_and(|manifest| manifest.name() == name.map(|(name, _)| name))
                });
                of_entry.extend(check_local_plugin(
                    file,
                    marketplace,
                    position,
                    folder,
                    catalog,
                ));
            }
            Some(Err(finding)) => of_entry.push(finding.so(file.host, form.missing_source)),
            None => {}
        }
        // A manifest of the same name has the finding.
        if may_not_use_reserved_names && !has_manifest {
            of_entry.extend(reserved_name(file, entry));
        }
        findings.extend(within(name.map_or("", |(name, _)| name), of_entry));
    }
    findings
}

fn reserved_own_name(file: HostFile<'_>, root: &Node) -> Option<Finding> {
    let node = root.value_of("name")?;
    let name = node.as_str().filter(|name| is_reserved_marketplace(name))?;
    let finding = Finding::new(
        file.source.at(node.span),
        format!("the name `{name}` is reserved for Anthropic"),
        "choose another",
    );
    Some(finding.about(name).so(
        Claude,
        Consequence::Fails("refuses the marketplace from anyone else"),
    ))
}

fn check_entry_keys(file: HostFile<'_>, entry: &Node, form: &MarketplaceForm) -> Vec<Finding> {
    let mut findings = file.report(
        form.entry_refusal,
        departures(entry, &form.entry_keys.concat(), ""),
    );
    findings.extend(file.report(form.entry_refusal, bad_name(entry, form.entry_name)));
    findings.extend(file.report(
        Consequence::IGNORED,
        misspelt_keys(entry.pairs(), form.entry_keys),
    ));
    if file.host == Claude {
        findings.extend(file.report(form.entry_refusal, inline_parts(entry)));
    }
    let of_source = entry
        .value_of("source")
        .map_or_else(Vec::new, |source| check_remote_source(file, entry, source));
    findings.extend(
        of_source
            .into_iter()
            .map(|finding| finding.so(file.host, form.entry_refusal)),
    );
    match entry.value_of("hooks").filter(|_| file.host == Claude) {
        Some(hooks) if hooks.is_map() => findings.extend(hook_events::check_inline(file, entry)),
        Some(other) => {
            let help = "delete the key, and keep the hooks in `hooks/hooks.json` or name their file in the plugin's `plugin.json`";
            let finding = Finding::new(
                file.source.at(opening(other)),
                "an entry's `hooks` is not an object of events",
                help,
            );
            findings.push(
                finding
                    .about("hooks")
                    .so(Claude, Consequence::Fails("lists the plugin with an error")),
            );
        }
        None => {}
    }
    findings
}

/// The faults of a `source` that is not a plain path.
fn check_remote_source(file: HostFile<'_>, entry: &Node, source: &Node) -> Vec<Finding> {
    if let Some(address) = source
        .as_str()
        .filter(|_| file.host == Claude && local_source(entry).is_none())
    {
        let object = format!(
            "{{ \"source\": \"url\", \"url\": {} }}",
            json::quote(address)
        );
        let place = file.source.at(source.span);
        let fix = Fix::replace("write it as a `url` source", &place, &object).guess_if(true);
        // `github:owner/repo` and `npm:name` are other kinds of source.
        let is_url = address.contains("://") || address.starts_with("git@");
        let help = if is_url {
            format!("write `{}`", shown(&object))
        } else {
            let kinds = code_series(REMOTE_SOURCES.iter().map(|(kind, _)| kind), "or");
            format!("write an object whose `source` is {kinds}")
        };
        return vec![
            Finding::new(place, "`source` is an address, not a path", help)
                .about("source")
                .fix(is_url.then_some(fix)),
        ];
    }
    let Some((node, kind)) = source
        .value_of("source")
        .and_then(|node| Some((node, node.as_str()?)))
    else {
        return Vec::new();
    };
    let unknown = |help: &str| {
        Finding::new(
            file.source.at(node.span),
            format!("`{}` is not a kind of source", shown(kind)),
            help,
        )
        .about("source")
    };
    let of_keys = |keys| {
        departures(source, keys, "source")
            .into_iter()
            .map(|departure| Finding::of_departure(file.source, departure))
    };
    match (
        file.host,
        REMOTE_SOURCES.iter().find(|(known, _)| *known == kind),
    ) {
        (Claude | Copilot, None) if kind == "local" => {
            let fix = local_source(entry).map(|(path, _)| {
                Fix::replace(
                    "write the path alone",
                    &file.source.at(source.span),
                    json::quote(path),
                )
                // Any key beside `source` and `path` would go.
                .guess_if(source.pairs().len() > 2)
            });
            vec![unknown("that is Codex's form: write the path itself as `source`").fix(fix)]
        }
        (Claude, None) => vec![unknown(&format!(
            "write {}",
            code_series(REMOTE_SOURCES.iter().map(|(kind, _)| kind), "or")
        ))],
        (Claude, Some((_, keys))) => of_keys(keys).chain(short_commit(file, source)).collect(),
        (Copilot, Some(("github" | "url", keys))) => of_keys(keys).collect(),
        _ => Vec::new(),
    }
}

fn short_commit(file: HostFile<'_>, source: &Node) -> Option<Finding> {
    let is_commit = |sha: &str| {
        sha.len() == COMMIT_DIGITS
            && sha
                .bytes()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let sha = source
        .value_of("sha")
        .filter(|sha| !sha.as_str().is_some_and(is_commit))?;
    let help =
        format!("write all {COMMIT_DIGITS} digits, in lowercase; a branch or a tag goes in `ref`");
    Some(
        Finding::new(
            file.source.at(opening(sha)),
            "`source.sha` is not a full commit hash",
            help,
        )
        .about("source.sha"),
    )
}

/// For an entry whose plugin is in this repository: its folder, or why the host does not find it.
fn local_folder(
    file: HostFile<'_>,
    marketplace: &Manifest,
    entry: &Node,
    catalog: &Catalog,
) -> Option<Result<PathBuf, Box<Finding>>> {
    let (text, node) = local_source(entry).filter(|(text, _)| !text.is_empty())?;
    let start = marketplace.start_of_source(text);
    let written = PartPath {
        source: file.source,
        text,
        node,
        start: &start,
    };
    let needs_dot_slash = marketplace.format.needs_dot_slash();
    let found = if needs_dot_slash && text.split('/').any(|name| name == "..") {
        let is_above_root = catalog
            .existing(&start, text)
            .is_some_and(|folder| !folder.starts_with(&marketplace.base));
        let help = if is_above_root {
            "move the plugin below the marketplace's root, or the marketplace's folder up above the plugin"
        } else {
            "paths start from the marketplace's root, not from this file's folder: write one from `./` down"
        };
        Err(Box::new(written.finding("holds `..`", help)))
    } else if needs_dot_slash
        && text != "."
        && !marketplace.puts_below_plugin_root(text)
        && let Some(finding) = written.bare(catalog)
    {
        Err(Box::new(finding))
    } else {
        written.follow(catalog)
    };
    Some(match found {
        Ok(folder) if catalog.is_folder(&folder) => Ok(folder),
        Ok(_) if written.is_in_unfetched_submodule(catalog) => return None,
        Ok(_) => Err(Box::new(written.finding(
            "is a file, not a plugin's folder",
            "name the plugin's root",
        ))),
        Err(finding) => match way_from_other_start(marketplace, written, catalog) {
            Some(way) => {
                let mut finding = meaning(*finding, &way);
                if written.start == marketplace.base {
                    finding.help += ", since `pluginRoot` does not apply to this source";
                }
                Err(Box::new(finding))
            }
            None => Err(finding),
        },
    })
}

/// The usual slip is to count `pluginRoot` where the host does not, or the other way round.
fn way_from_other_start(
    marketplace: &Manifest,
    written: PartPath<'_>,
    catalog: &Catalog,
) -> Option<String> {
    let other = if written.start == marketplace.base {
        marketplace.plugin_root()?
    } else {
        marketplace.base.clone()
    };
    let folder = PartPath {
        start: &other,
        ..written
    }
    .follow(catalog)
    .ok()?;
    folder
        .starts_with(written.start)
        .then(|| written.way_to(&folder))
}

fn check_local_plugin(
    file: HostFile<'_>,
    marketplace: &Manifest,
    position: usize,
    folder: PathBuf,
    catalog: &Catalog,
) -> Vec<Finding> {
    let entry = &marketplace.entries()[position];
    let mut findings = part_paths::check(
        file,
        marketplace.format,
        entry,
        &folder,
        Consequence::NO_INSTALL,
        catalog,
    );
    let Some(plugin) = catalog.plugin_in(&folder) else {
        return findings;
    };
    let is_this =
        |known: &&Definition| known.entry == Some(position) && known.file.path == marketplace.path;
    let Some(definition) = plugin.definitions.iter().find(is_this) else {
        return findings;
    };
    if findings.is_empty() {
        findings = left_out::check(file, definition, plugin, catalog);
    }
    match plugin.manifest_for(marketplace.format) {
        Some(manifest) => {
            findings.extend(version_beside_manifest(file, definition, manifest, plugin));
            findings.extend(other_name(file, definition, manifest));
            findings.extend(not_strict(file, entry));
        }
        None => findings.extend(no_manifest(file, entry)),
    }
    findings
}

fn no_manifest(file: HostFile<'_>, entry: &Node) -> Option<Finding> {
    let (text, node) = local_source(entry).filter(|_| file.host == Codex)?;
    let finding = Finding::new(
        file.source.at(node.span),
        format!("`{}` has no manifest", shown(text)),
        "add `.codex-plugin/plugin.json` there",
    );
    Some(finding.about(text).so(Codex, Consequence::NO_INSTALL))
}

fn version_beside_manifest(
    file: HostFile<'_>,
    definition: &Definition,
    manifest: &Definition,
    plugin: &PluginFolder,
) -> Option<Finding> {
    // Where several entries share a folder, its manifest is the version of only the one that it names.
    let sharers = plugin
        .definitions
        .iter()
        .filter(|known| known.file.path == definition.file.path);
    if definition.name() != manifest.name() && sharers.count() > 1 {
        return None;
    }
    other_version(
        file,
        definition,
        manifest,
        "keep the right version in the manifest alone, since that one decides when users get an update",
    )
}

fn other_name(
    file: HostFile<'_>,
    definition: &Definition,
    manifest: &Definition,
) -> Option<Finding> {
    let (own, other) = (definition.name()?, manifest.name()?);
    if file.host != Codex || own == other {
        return None;
    }
    let message = format!(
        "the plugin is `{}` here and `{}` in its manifest",
        shown(own),
        shown(other)
    );
    let finding = Finding::new(
        file.source.at(definition.get("name")?.span),
        message,
        "give both the same name",
    );
    Some(finding.about("name").so(Codex, Consequence::NO_INSTALL))
}

/// For an entry whose plugin has a manifest.
fn not_strict(file: HostFile<'_>, entry: &Node) -> Option<Finding> {
    let strict = entry
        .value_of("strict")
        .filter(|strict| file.host == Claude && strict.text() == Some("false"))?;
    let parts: Vec<&str> = ["skills", "agents", "commands", "hooks", "outputStyles"]
        .into_iter()
        .filter(|key| entry.get(key).is_some())
        .collect();
    parts.first()?;
    let message = format!(
        "`strict` is false and the entry gives {}, but the plugin has a manifest",
        code_series(parts, "and")
    );
    let finding = Finding::new(
        file.source.at(strict.span),
        message,
        "set `strict` to true, or remove the manifest",
    );
    Some(finding.about("strict").so(Claude, Consequence::NO_PLUGIN))
}
