//! Skills and agents that lie in a plugin and that its host does not load.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::faults::{Effect, Faults, Flaw, opening};
use crate::{
    catalog::{
        Catalog, FileKind,
        plugin::{Definition, PluginFolder},
    },
    hosts::{Host, PluginFormat},
    source::paths,
};

const LEFT_OUT: Effect = Effect::Warns("does not load it");

/// Checks `definition`, unless another in the same form is the one to speak for `plugin`.
pub fn check(
    faults: &mut Faults<'_>,
    definition: &Definition,
    plugin: &PluginFolder,
    catalog: &Catalog,
) {
    let peers: Vec<&Definition> = plugin
        .definitions
        .iter()
        .filter(|peer| peer.format() == faults.format)
        .collect();
    let speaker = peers
        .iter()
        .find(|peer| peer.get("skills").is_some())
        .or(peers.first());
    if speaker.is_some_and(|speaker| std::ptr::eq(*speaker, definition)) {
        skills(faults, definition, &peers, catalog);
    }
    if faults.format == PluginFormat::Of(Host::Claude) && definition.entry.is_none() {
        replaced_folder(faults, definition, "agents", FileKind::Agent, catalog);
        replaced_folder(faults, definition, "commands", FileKind::Command, catalog);
    }
}

fn skills(
    faults: &mut Faults<'_>,
    definition: &Definition,
    peers: &[&Definition],
    catalog: &Catalog,
) {
    let (Some(node), root) = (definition.node(), &*definition.folder) else {
        return;
    };
    let home = root.join("skills");
    let mut listed: FxHashSet<PathBuf> =
        peers.iter().flat_map(|peer| peer.paths("skills")).collect();
    // A wrong path has its own finding, and may be meant for the very skill that seems left out.
    if listed.iter().any(|path| !catalog.is_folder(path)) {
        return;
    }
    // A whole subfolder that a list passes over, such as `drafts`, is left out on purpose.
    let used_homes: FxHashSet<PathBuf> = listed
        .iter()
        .map(|path| paths::parent(path).to_owned())
        .collect();
    let has_list = !listed.is_empty();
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
    let span = node
        .get("skills")
        .map_or(opening(node), |pair| pair.key.span);
    let way = |folder: &Path| format!("./{}", paths::relative(root, folder));
    let mut reported = FxHashSet::default();
    for skill in left_out {
        let parent = paths::parent(&skill.folder);
        if has_list && (parent == home || used_homes.contains(parent)) {
            let message = format!("`skills` leaves out `{}`", way(&skill.folder));
            faults.add(
                LEFT_OUT,
                Flaw::new(
                    span,
                    message,
                    "add it to the list, or move it out of the folder",
                ),
            );
        } else if !has_list && reported.insert(parent) {
            let message = format!(
                "the skills in `{}` are not directly in `./skills`",
                way(parent)
            );
            let help = format!("add `\"{}\"` to a `skills` list here", way(parent));
            faults.add(
                Effect::Warns("does not load them"),
                Flaw::new(span, message, help),
            );
        }
    }
}

/// To Claude Code, a list of agents or commands takes the place of their folder.
fn replaced_folder(
    faults: &mut Faults<'_>,
    definition: &Definition,
    key: &str,
    kind: FileKind,
    catalog: &Catalog,
) {
    let Some(pair) = definition.node().and_then(|node| node.get(key)) else {
        return;
    };
    let listed: FxHashSet<PathBuf> = definition.paths(key).into_iter().collect();
    // An empty list turns the folder off on purpose.
    if listed.is_empty() {
        return;
    }
    for file in catalog.files_below(&definition.folder.join(key), kind) {
        if !file.ancestors().any(|above| listed.contains(above)) {
            let message = format!(
                "`{key}` leaves out `./{}`",
                paths::relative(&definition.folder, &file)
            );
            let help = format!("add it to the list, or remove `{key}` to load the whole folder");
            faults.add(LEFT_OUT, Flaw::new(pair.key.span, message, help));
        }
    }
}
