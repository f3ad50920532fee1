//! Skills, agents and commands that lie in a plugin and that its host does not load.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::host_file::HostFile;
use crate::{
    catalog::{
        Catalog, FileKind, Skill,
        plugin::{Definition, PluginFolder},
    },
    hosts::{Consequence, Host},
    rules::Finding,
    schema::opening,
    source::paths,
    syntax::frontmatter_of,
    text::names_a_sample,
};

const LEFT_OUT: Consequence = Consequence::Warns("does not load it");

/// Checks `definition`. Of a plugin's definitions in one form, only one is told about its skills.
pub fn check(
    file: HostFile<'_>,
    definition: &Definition,
    plugin: &PluginFolder,
    catalog: &Catalog,
) -> Vec<Finding> {
    let peers: Vec<&Definition> = plugin
        .definitions
        .iter()
        .filter(|peer| peer.format() == definition.format())
        .collect();
    let told = peers
        .iter()
        .find(|peer| peer.get("skills").is_some())
        .or(peers.first());
    let mut findings = Vec::new();
    if told.is_some_and(|told| std::ptr::eq(*told, definition)) {
        findings = skills(file, definition, &peers, catalog);
    }
    if file.host == Host::Claude && definition.entry.is_none() {
        findings.extend(replaced_folder(
            file,
            definition,
            "agents",
            FileKind::Agent,
            catalog,
        ));
        findings.extend(replaced_folder(
            file,
            definition,
            "commands",
            FileKind::Command,
            catalog,
        ));
    }
    findings
}

fn skills(
    file: HostFile<'_>,
    definition: &Definition,
    peers: &[&Definition],
    catalog: &Catalog,
) -> Vec<Finding> {
    let (Some(node), root) = (definition.node(), &*definition.folder) else {
        return Vec::new();
    };
    let home = root.join("skills");
    let mut listed: FxHashSet<PathBuf> =
        peers.iter().flat_map(|peer| peer.paths("skills")).collect();
    // A wrong path has its own finding, and may be meant for the very skill that seems left out.
    if listed.iter().any(|path| !catalog.is_folder(path)) {
        return Vec::new();
    }
    // A whole subfolder that a list passes over, such as `drafts`, is left out on purpose.
    let used_homes: FxHashSet<PathBuf> = listed
        .iter()
        .map(|path| paths::parent(path).to_owned())
        .collect();
    let has_list = !listed.is_empty();
    // A host that is given a folder of its own is not meant to have the others' skills.
    if definition.lists_every_skill() && !listed.iter().any(|path| path.starts_with(&home)) {
        return Vec::new();
    }
    let mut entries = peers.iter().filter(|peer| peer.entry.is_some()).peekable();
    let is_shared_out = entries.peek().is_some() && entries.all(|entry| entry.lists_every_skill());
    if !is_shared_out && !definition.lists_every_skill() {
        listed.insert(home.clone());
    }
    let left_out = catalog.skills_below(&home).filter(|skill| {
        !definition
            .format()
            .skill_homes(&skill.folder)
            .any(|above| listed.contains(above))
            && catalog.enclosing_skill(skill).is_none()
            && !paths::relative(&home, &skill.folder)
                .split('/')
                .any(|name| name.starts_with(['.', '_']))
    });
    let place = file.source.at(node
        .get("skills")
        .map_or(opening(node), |pair| pair.key.span));
    let way_to = |folder: &Path| format!("./{}", paths::relative(root, folder));
    let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
    for skill in left_out {
        let parent = paths::parent(&skill.folder);
        if has_list && (parent == home || used_homes.contains(parent)) {
            let way = way_to(&skill.folder);
            let finding = Finding::new(
                place.clone(),
                format!("`skills` leaves out `{way}`"),
                "add it to the list, or move it out of the folder",
            )
            .pedantic_if(names_a_sample(&skill.name));
            findings.push(finding.about(way).so(file.host, LEFT_OUT));
        } else if !has_list && reported.insert(parent) {
            let way = way_to(parent);
            let message = format!("the skills in `{way}` are not directly in `./skills`");
            let finding = Finding::new(
                place.clone(),
                message,
                format!("add `\"{way}\"` to a `skills` list here"),
            );
            // Such skills stand in for the plugin's commands, in hosts that have none.
            let has_command = |skill: &Skill| {
                catalog.has_entry(&root.join("commands"), &format!("{}.md", skill.name))
            };
            let finding = finding.pedantic_if(catalog.skills_below(parent).all(has_command));
            findings.push(
                finding
                    .about(way)
                    .so(file.host, Consequence::Warns("does not load them")),
            );
        }
    }
    findings
}

/// To Claude Code, a list of agents or commands takes the place of their folder.
fn replaced_folder(
    file: HostFile<'_>,
    definition: &Definition,
    key: &str,
    kind: FileKind,
    catalog: &Catalog,
) -> Vec<Finding> {
    let listed: FxHashSet<PathBuf> = definition.paths(key).into_iter().collect();
    // An empty list turns the folder off on purpose.
    let Some(pair) = definition
        .node()
        .and_then(|node| node.get(key))
        .filter(|_| !listed.is_empty())
    else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for part in catalog.files_below(&definition.folder.join(key), kind) {
        if !part.ancestors().any(|above| listed.contains(above)) {
            let way = format!("./{}", paths::relative(&definition.folder, &part));
            let help = format!("add it to the list, or remove `{key}` to load the whole folder");
            let finding = Finding::new(
                file.source.at(pair.key.span),
                format!("`{key}` leaves out `{way}`"),
                help,
            );
            // A whole subfolder that the list passes over holds pages for the listed ones to read.
            let home = paths::parent(&part);
            let is_passed_over = home != definition.folder.join(key)
                && listed.iter().all(|path| !path.starts_with(home));
            let has_frontmatter = catalog
                .text_of(&part)
                .is_some_and(|file| frontmatter_of(&file.text).is_ok());
            let finding = finding.pedantic_if(is_passed_over && !has_frontmatter);
            findings.push(finding.about(way).so(file.host, LEFT_OUT));
        }
    }
    findings
}
