//! Ranks the installed skills, agents, commands and plugins by their use to one project.

mod context;
mod inventory;
mod names;
mod overlay;
mod overrides;
mod profile;
mod project_type;
mod rank;
mod references;
mod subject;
#[cfg(test)]
mod tests;
mod tool;
mod versions;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use context::Context;
use jiff::civil::Date;
use names::Usage;
use overlay::{Destination, dashboard_warnings};
pub use profile::Filled;
use profile::Profile;
pub use rank::Rank;
use references::Reference;
use rustc_hash::{FxHashMap, FxHashSet};
use tool::Tool;
pub use tool::ToolKind;

use crate::{
    change::Plan,
    source::Files,
    text::phrasing::clip,
    workflows::stack::{Reader, Workspace},
};

/// What a gap's rationale has left for the place that names it.
const MAX_PLACE_CHARACTERS: usize = 58;

#[derive(Debug)]
pub struct Item {
    pub id: String,
    pub kind: ToolKind,
    pub rank: Rank,
    pub rationale: String,
    pub installed: bool,
    /// `None` for a gap, as is the description.
    pub path: Option<PathBuf>,
    pub description: Option<String>,
    /// For a gap, each place that refers to it.
    pub referenced_in: Vec<String>,
}

pub struct Curation {
    /// By kind, then rank, then id, with each kind's gaps last.
    pub items: Vec<Item>,
    pub project_type: &'static str,
    pub stack: Vec<&'static str>,
    pub context: Filled,
    pub overlay: PathBuf,
    pub previous_run: Option<Date>,
    pub warnings: Vec<String>,
}

impl Curation {
    /// With `home`, the user's own tools are ranked too.
    pub fn new(files: &Files, root: &Path, home: Option<&Path>, today: Date) -> Self {
        let workspace = Workspace::scan(files, root);
        let mut reader = Reader::new(files, root);
        let context = Context::read(&mut reader);
        let profile = Profile::new(context.as_ref(), &workspace, &reader);
        let tools = inventory::read(&mut reader, home);
        let usage = Usage::of(&tools);
        let instructions: Vec<_> = overrides::FILES
            .iter()
            .filter_map(|file| reader.document(&root.join(file)))
            .collect();
        let mut overrides = FxHashMap::default();
        for document in &instructions {
            overrides::read(
                document,
                &reader.relative(document.path()),
                &tools,
                &mut overrides,
            );
        }
        let preferred = context
            .as_ref()
            .map_or(&[][..], |context| &context.preferred);
        let ranked = tools.iter().enumerate().map(|(index, tool)| {
            let (rank, rationale) = overrides.get(&index).map_or_else(
                || rank::rank(tool, &profile, preferred, &usage),
                overrides::Override::ranked,
            );
            Item {
                id: tool.id.clone(),
                kind: tool.kind,
                rank,
                rationale,
                installed: true,
                path: Some(tool.path.clone()),
                description: Some(tool.purpose.trim().to_owned()),
                referenced_in: Vec::new(),
            }
        });
        let mut items: Vec<Item> = ranked
            .chain(gaps(
                references::read(&mut reader, context.as_ref(), &instructions),
                &tools,
            ))
            .collect();
        items.sort_by_key(|item| (item.kind, item.rank, !item.installed));
        let destination = Destination::choose(files, root, today);
        let skipped: BTreeSet<String> = workspace
            .warnings
            .into_iter()
            .chain(reader.warnings)
            .collect();
        Self {
            items,
            project_type: profile.types[0].name(),
            stack: profile.headline(),
            context: profile.filled,
            previous_run: destination.earlier.last().map(|(date, _)| *date),
            warnings: skipped
                .into_iter()
                .chain(dashboard_warnings(&destination))
                .collect(),
            overlay: destination.path,
        }
    }

    /// The plan that writes the overlay, whose `text` is a report.
    pub fn plan(&self, root: &Path, text: String) -> Plan {
        let mut plan = Plan::new(root);
        plan.create(self.overlay.clone(), text);
        plan
    }

    /// Why the ranking is a best effort, if it is.
    pub fn caveat(&self) -> Option<&'static str> {
        match self.context {
            Filled::Missing => Some(
                "PROJECT-CONTEXT.md is missing, so the type and stack are inferred from the workspace",
            ),
            Filled::Unfilled => Some(
                "PROJECT-CONTEXT.md is unfilled, so the type and stack are inferred from the workspace",
            ),
            Filled::Partial => Some(
                "PROJECT-CONTEXT.md is partly filled in, so the rest is inferred from the workspace",
            ),
            Filled::Complete => None,
        }
    }
}

/// One item for each name that is referred to and not on disk.
fn gaps(references: Vec<Reference>, tools: &[Tool]) -> impl Iterator<Item = Item> {
    // Skills and commands are both started with a slash, and people call either by both names.
    let family = |kind: ToolKind| {
        if kind == ToolKind::Command {
            ToolKind::Skill
        } else {
            kind
        }
    };
    let installed: FxHashSet<(ToolKind, String)> = tools
        .iter()
        .flat_map(|tool| {
            [&tool.id, &tool.alias].map(|name| (family(tool.kind), name.to_lowercase()))
        })
        .collect();
    let mut missing: BTreeMap<(ToolKind, String), Vec<String>> = BTreeMap::new();
    for Reference { name, kind, source } in references {
        let is_installed = |name: &str| installed.contains(&(family(kind), name.to_lowercase()));
        if !is_installed(&name) && !name.rsplit(':').next().is_some_and(is_installed) {
            missing.entry((kind, name)).or_default().push(source);
        }
    }
    missing.into_iter().map(|((kind, id), mut referenced_in)| {
        referenced_in.dedup();
        let file = referenced_in[0].rsplit('/').next().unwrap_or_default();
        let rationale = format!(
            "GAP — not installed; named in {}; fall back to general-purpose",
            clip(file, MAX_PLACE_CHARACTERS)
        );
        Item {
            id,
            kind,
            rank: Rank::Low,
            rationale,
            installed: false,
            path: None,
            description: None,
            referenced_in,
        }
    })
}
