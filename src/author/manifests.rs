//! Keeps plugins' manifests and marketplaces in step with the skills that `new` adds and `move` moves.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::relink::{Relocation, way_like};
use crate::{
    catalog::{
        Catalog,
        plugin::{Definition, PluginFolder, local_source, written_paths},
    },
    change::Edit,
    hosts::{Host, PluginFormat},
    source::{SourceFile, Span, paths},
    syntax::{json, yaml::Node},
};

/// The edits for each file, by its path.
#[derive(Default)]
pub struct ManifestEdits {
    pub files: BTreeMap<PathBuf, (Arc<SourceFile>, Vec<Edit>)>,
    pub notes: Vec<String>,
}

impl ManifestEdits {
    /// Lists the new skill in `folder` wherever `plugin` would otherwise not load it.
    pub fn for_new_skill(plugin: &PluginFolder, folder: &Path) -> Self {
        let mut edits = Self::default();
        for definition in &plugin.definitions {
            let peers = || {
                plugin
                    .definitions
                    .iter()
                    .filter(|peer| peer.file.path == definition.file.path)
            };
            if peers().any(|peer| peer.loads(&peer.paths("skills"), folder))
                || !speaks_for_skills(definition, plugin)
            {
                continue;
            }
            if peers().count() == 1 {
                edits.add_skills(definition, &[folder.to_owned()]);
            } else if peers()
                .next()
                .is_some_and(|first| std::ptr::eq(first, definition))
            {
                let file = paths::display(&definition.file.path);
                edits.notes.push(format!(
                    "add the skill to the `skills` of one of the plugins in `{file}`"
                ));
            }
        }
        edits
    }

    /// Mends the paths that `relocation` outdates, and lists the skills that it takes out of their plugin's reach.
    pub fn for_move(catalog: &Catalog, relocation: &Relocation) -> Self {
        let mut edits = Self::default();
        for plugin in catalog.inventory.plugin_folders() {
            for definition in &plugin.definitions {
                edits.follow(definition, plugin, catalog, relocation);
            }
        }
        edits
    }

    fn follow(
        &mut self,
        definition: &Definition,
        plugin: &PluginFolder,
        catalog: &Catalog,
        relocation: &Relocation,
    ) {
        let Some(node) = definition
            .node()
            .filter(|_| definition.format() != PluginFormat::AgentPlugins)
        else {
            return;
        };
        let root = plugin.folder();
        if relocation.carrier(root).is_some() {
            // The plugin moves whole, so only the way to it changes.
            if let Some((written, source)) =
                local_source(node).filter(|_| definition.entry.is_some())
            {
                let start = relocation.new_path(&definition.file.start_of_source(written));
                self.rewrite(
                    definition,
                    source,
                    &[way_like(written, &start, &relocation.new_path(root))],
                );
            }
            return;
        }
        let before = definition.paths("skills");
        let after: Vec<PathBuf> = before
            .iter()
            .map(|path| relocation.new_path(path))
            .collect();
        let is_lost = |(from, to): &(&PathBuf, &PathBuf)| {
            catalog.skill_in(from).is_some()
                && definition.loads(&before, from)
                && !definition.loads(&after, to)
        };
        let moves = relocation
            .moves
            .range(root.to_owned()..)
            .take_while(|(from, _)| from.starts_with(root));
        let mut lost: Vec<PathBuf> = moves.filter(is_lost).map(|(_, to)| to.clone()).collect();
        for key in ["skills", "agents", "commands", "hooks"] {
            for (written, item) in written_paths(node, key) {
                let old = paths::normalize(&root.join(written));
                let mut targets = vec![relocation.new_target(&old)];
                if key == "skills" && relocation.emptied.contains(&old) && !lost.is_empty() {
                    targets = std::mem::take(&mut lost);
                }
                let ways: Vec<String> = targets
                    .iter()
                    .map(|target| way_like(written, root, target))
                    .collect();
                self.rewrite(definition, item, &ways);
            }
        }
        if !lost.is_empty() && speaks_for_skills(definition, plugin) {
            self.add_skills(definition, &lost);
        }
    }

    /// Puts `ways` in the place of the string `item`.
    fn rewrite(&mut self, definition: &Definition, item: &Node, ways: &[String]) {
        let items = ways
            .iter()
            .map(|way| json::quote(way))
            .collect::<Vec<_>>()
            .join(", ");
        let is_alone = definition
            .get("skills")
            .is_some_and(|skills| skills.span == item.span);
        if !matches!(ways, [way] if item.as_str() == Some(way)) {
            let is_list = is_alone && ways.len() > 1;
            self.edit(
                definition,
                Edit::replace(
                    item.span,
                    if is_list { format!("[{items}]") } else { items },
                ),
            );
        }
    }

    fn add_skills(&mut self, definition: &Definition, folders: &[PathBuf]) -> Option<()> {
        let (node, source) = (definition.node()?, &definition.file.json.as_ref()?.source);
        let ways = folders.iter().map(|folder| {
            json::quote(&format!(
                "./{}",
                paths::relative(&definition.folder, folder)
            ))
        });
        let ways: Vec<String> = ways.collect();
        let after = |last: Span, text: String| {
            Edit::replace(Span::empty(last.end), separator(source, last) + &text)
        };
        let edit = match node.value_of("skills") {
            Some(skills) if skills.as_str().is_some() => Edit::replace(
                skills.span,
                format!("[{}, {}]", source.slice(skills.span), ways.join(", ")),
            ),
            Some(skills) => match written_paths(node, "skills").last() {
                Some((_, last)) => after(last.span, ways.join(&separator(source, last.span))),
                None => Edit::replace(skills.span, format!("[{}]", ways.join(", "))),
            },
            // To the other hosts, a list would take the place of the `skills` folder.
            None if definition.format() == PluginFormat::Of(Host::Claude) => after(
                node.pairs().last()?.span(),
                format!("\"skills\": [{}]", ways.join(", ")),
            ),
            None => {
                let (file, host) = (
                    paths::display(&definition.file.path),
                    definition.format().host().facts().title,
                );
                self.notes.push(format!(
                    "{host} looks in the plugin's `skills` folder, unless `{file}` lists others"
                ));
                return None;
            }
        };
        self.edit(definition, edit)
    }

    fn edit(&mut self, definition: &Definition, edit: Edit) -> Option<()> {
        let source = &definition.file.json.as_ref()?.source;
        self.files
            .entry(source.path.clone())
            .or_insert_with(|| (Arc::clone(source), Vec::new()))
            .1
            .push(edit);
        Some(())
    }
}

/// Whether it is for `definition` to list a skill: it has a list, or it is the first in its form and none has one.
fn speaks_for_skills(definition: &Definition, plugin: &PluginFolder) -> bool {
    let mut peers = plugin
        .definitions
        .iter()
        .filter(|peer| peer.format() == definition.format());
    let is_first = peers
        .clone()
        .next()
        .is_some_and(|first| std::ptr::eq(first, definition));
    definition.get("skills").is_some()
        || (is_first && peers.all(|peer| peer.get("skills").is_none()))
}

/// What goes between `item` and one after it: a new line if it has its own.
fn separator(source: &SourceFile, item: Span) -> String {
    let indent = &source.text[source.line_at(item.start).start..item.start];
    if indent.trim().is_empty() {
        format!(",\n{indent}")
    } else {
        ", ".to_owned()
    }
}
