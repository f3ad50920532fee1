//! Ranks the installed skills, agents, commands and plugins by their use to one project.

pub mod command;
mod context;
mod definition;
mod instructions;
mod inventory;
mod overlay;
mod profile;
mod project_type;
mod rank;
mod references;
mod report;
mod subject;

mod tool;
mod versions;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use context::{Preferred, ProjectContext};
use instructions::{ToolEvidence, ToolRemarks};
use jiff::civil::Date;
use overlay::{OverlayPlace, dashboard_warnings};
pub use profile::Filled;
use profile::ProjectProfile;
pub use rank::Rank;
use references::ToolReference;
use rustc_hash::FxHashSet;
use tool::Tool;
pub use tool::ToolKind;

use crate::{
    source::{Files, parallel, paths, warnings},
    text::{
        phrasing::{clip, counted},
        secrets,
    },
    workflows::stack::{Codebase, ProjectReader},
};

/// What a gap's rationale has left for the place that names it.
const MAX_PLACE_CHARACTERS: usize = 58;

#[derive(Debug)]
pub struct RankedItem {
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
    /// The sentences of the project's instructions that name it.
    pub evidence: Vec<ToolEvidence>,
}

pub struct Curation {
    /// By kind, then rank, then id, with each kind's gaps last.
    pub items: Vec<RankedItem>,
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
        let workspace = Codebase::scan(files, root);
        let mut reader = ProjectReader::new(files, root);
        let context = ProjectContext::read(&mut reader);
        let profile = ProjectProfile::new(context.as_ref(), &workspace);
        let inventory = inventory::read(&mut reader, home);
        reader.warnings.append(&mut warnings::take());
        let instructions = instructions::FILES.map(|file| reader.document(&root.join(file)));
        let instructions: Vec<_> = instructions.into_iter().flatten().collect();
        let references = references::read(
            &mut reader,
            context.as_ref(),
            &instructions,
            inventory.documents,
        );
        let referred_to: FxHashSet<String> = references
            .iter()
            .map(|found| found.name.to_lowercase())
            .collect();
        let mut items: Vec<RankedItem> = gaps(references, &inventory.tools).collect();
        let remarks = instructions::read(&instructions, &inventory.tools);
        // The project's own files may send the model to a tool that no host would find.
        let (tools, out_of_reach): (Vec<_>, Vec<_>) = inventory
            .tools
            .into_iter()
            .zip(remarks)
            .partition(|(tool, remarks)| {
                let is_named = |name: &str| referred_to.contains(&name.to_lowercase());
                let is_referred_to = is_named(&tool.id) || is_named(&tool.alias);
                tool.is_in_reach || is_referred_to || !remarks.evidence.is_empty()
            });
        if let Some((first, _)) = out_of_reach.first() {
            reader.warnings.insert(format!(
                "left out {} in places where no known host looks, such as `{}`",
                counted(out_of_reach.len(), "file"),
                paths::display(&first.path)
            ));
        }
        for (tool, _) in &tools {
            if let Some(fault) = &tool.fault {
                let shown = paths::display(&tool.path);
                reader
                    .warnings
                    .insert(format!("`{shown}` is ranked LOW: {fault}"));
            }
        }
        let preferred = context.map(|context| context.preferred).unwrap_or_default();
        items.extend(parallel::map(tools, |(tool, remarks)| {
            installed_item(tool, remarks, &profile, &preferred)
        }));
        items.sort_by_key(|item| (item.kind, item.rank, !item.installed));
        let destination = OverlayPlace::choose(files, root, today);
        let mut warnings = Vec::from_iter(workspace.warnings.union(&reader.warnings).cloned());
        warnings.extend(dashboard_warnings(&destination));
        Self {
            items,
            project_type: profile.types[0].name(),
            stack: profile.headline(),
            context: profile.filled,
            previous_run: destination.earlier.last().map(|(date, _)| *date),
            warnings,
            overlay: destination.path,
        }
    }

    /// Why the ranking is a best effort, if it is.
    pub fn caveat(&self) -> Option<String> {
        let (state, inferred) = match self.context {
            Filled::Missing => ("missing", "the type and stack are"),
            Filled::Unfilled => ("unfilled", "the type and stack are"),
            Filled::Partial => ("partly filled in", "the rest is"),
            Filled::Complete => return None,
        };
        Some(format!(
            "PROJECT-CONTEXT.md is {state}, so {inferred} inferred from the workspace"
        ))
    }
}

fn installed_item(
    tool: Tool,
    remarks: ToolRemarks,
    profile: &ProjectProfile,
    preferred: &[Preferred],
) -> RankedItem {
    let (rank, rationale) = match (&tool.fault, remarks.rank) {
        (Some(fault), _) => (Rank::Low, fault.clone()),
        (None, Some((Rank::High, source))) => (Rank::High, format!("preferred by {source}")),
        (None, Some((Rank::Med, source))) => (Rank::Med, format!("ranked MED by {source}")),
        (None, Some((Rank::Low, source))) => (Rank::Low, format!("excluded by {source}")),
        (None, None) => rank::rank(&tool, profile, preferred),
    };
    RankedItem {
        description: Some(secrets::mask(tool.purpose.trim()).into_owned()),
        id: tool.id,
        kind: tool.kind,
        rank,
        rationale,
        installed: true,
        path: Some(tool.path),
        referenced_in: Vec::new(),
        evidence: remarks.evidence,
    }
}

/// One item for each name that is referred to and not on disk.
fn gaps(
    references: Vec<ToolReference>,
    tools: &[Tool],
) -> impl Iterator<Item = RankedItem> + use<> {
    // Skills and commands are both started with a slash, and people call either by both names.
    let family = |kind| match kind {
        ToolKind::Command => ToolKind::Skill,
        other => other,
    };
    let mut installed = FxHashSet::default();
    for tool in tools {
        for name in [&tool.id, &tool.alias] {
            installed.insert((family(tool.kind), name.to_lowercase()));
        }
    }
    let mut missing: BTreeMap<(ToolKind, String), Vec<String>> = BTreeMap::new();
    for ToolReference { name, kind, source } in references {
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
        RankedItem {
            id,
            kind,
            rank: Rank::Low,
            rationale,
            installed: false,
            path: None,
            description: None,
            referenced_in,
            evidence: Vec::new(),
        }
    })
}
