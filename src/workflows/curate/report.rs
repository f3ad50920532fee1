//! The summary of a `curate` run, and its overlay.

use std::fmt::Write;

use jiff::ZonedDateTime;
use serde::Serialize;

use crate::{
    report::{inert, json},
    source::paths,
    syntax::yaml::quote_if_needed,
    text::phrasing::{clip, counted},
    workflows::curate::{Curation, Filled, Rank, RankedItem, ToolEvidence, ToolKind},
};

const MAX_SOURCES_SHOWN: usize = 3;
const MAX_ID_COLUMN_WIDTH: usize = 40;
const MAX_ID_CHARACTERS: usize = 200;
/// The limit of the overlay's schema.
const MAX_RATIONALE_CHARACTERS: usize = 120;

pub fn human(curation: &Curation) -> String {
    let installed = || curation.items.iter().filter(|item| item.installed);
    let counts = ToolKind::ALL.map(|kind| {
        let count = installed().filter(|item| item.kind == kind).count();
        format!("{} {count}", kind.heading())
    });
    let stack = if curation.stack.is_empty() {
        String::new()
    } else {
        format!(" ({})", curation.stack.join(", "))
    };
    let mut lines = vec![
        format!("Project: {}{stack}", curation.project_type),
        format!(
            "Inventory: {}; {} ranked",
            counts.join(", "),
            counted(curation.items.len(), "item")
        ),
    ];
    let widths = curation.items.iter().map(|item| item.id.chars().count());
    let width = widths.max().unwrap_or(0).min(MAX_ID_COLUMN_WIDTH);
    for rank in Rank::ALL {
        let of_rank: Vec<_> = installed().filter(|item| item.rank == rank).collect();
        add_group(&mut lines, rank.name(), &of_rank, width);
    }
    let gaps: Vec<_> = curation
        .items
        .iter()
        .filter(|item| !item.installed)
        .collect();
    add_group(&mut lines, "Gaps (not installed)", &gaps, width);
    lines.push(String::new());
    lines.push(match curation.caveat() {
        Some(caveat) => format!("PROJECT-CONTEXT.md filled: no. {caveat}."),
        None => "PROJECT-CONTEXT.md filled: yes".to_owned(),
    });
    lines.extend(
        curation
            .previous_run
            .map(|date| format!("Previous run: {date}")),
    );
    lines.push(format!(
        "Overlay written to {}",
        paths::display(&curation.overlay)
    ));
    lines
        .iter()
        .map(|line| format!("{}\n", inert::line(line)))
        .collect()
}

fn add_group(lines: &mut Vec<String>, title: &str, items: &[&RankedItem], width: usize) {
    lines.push(String::new());
    lines.push(match items.len() {
        0 => format!("{title}: none"),
        count => format!("{title}: {count}"),
    });
    for item in items {
        let detail = if item.installed {
            plain_rationale(&item.rationale)
        } else {
            sources(item)
        };
        let (id, kind) = (plain_id(&item.id), item.kind.name());
        lines.push(format!("  {id:<width$}  {kind:<7}  {detail}"));
        for sentence in item.evidence.iter().take(MAX_SOURCES_SHOWN) {
            let text = clip(&sentence.text, MAX_RATIONALE_CHARACTERS);
            lines.push(format!("    {} says: {text}", sentence.source));
        }
    }
}

fn sources(item: &RankedItem) -> String {
    let (shown, rest) = item
        .referenced_in
        .split_at(item.referenced_in.len().min(MAX_SOURCES_SHOWN));
    let more = if rest.is_empty() {
        String::new()
    } else {
        format!(" and {} more", rest.len())
    };
    format!("named in {}{more}", shown.join(", "))
}

/// An item's id and rationale are spelt as in the overlay, so that a reader of one finds it in the other.
#[derive(Serialize)]
struct OverlayRecord<'a> {
    id: String,
    kind: ToolKind,
    rank: Rank,
    rationale: String,
    installed: bool,
    path: Option<String>,
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    referenced_in: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    evidence: &'a [ToolEvidence],
}

impl<'a> OverlayRecord<'a> {
    fn of(item: &'a RankedItem) -> Self {
        Self {
            id: plain_id(&item.id),
            kind: item.kind,
            rank: item.rank,
            rationale: plain_rationale(&item.rationale),
            installed: item.installed,
            path: item.path.as_deref().map(paths::display),
            description: item.description.as_deref(),
            referenced_in: &item.referenced_in,
            evidence: &item.evidence,
        }
    }
}

pub fn as_json(curation: &Curation) -> String {
    #[derive(Serialize)]
    struct CurateReport<'a> {
        project_type: &'a str,
        stack: &'a [&'a str],
        context: Filled,
        caveat: Option<String>,
        previous_run: Option<String>,
        overlay: String,
        items: Vec<OverlayRecord<'a>>,
        warnings: &'a [String],
    }
    json::render(&CurateReport {
        project_type: curation.project_type,
        stack: &curation.stack,
        context: curation.context,
        caveat: curation.caveat(),
        previous_run: curation.previous_run.map(|date| date.to_string()),
        overlay: paths::display(&curation.overlay),
        items: curation.items.iter().map(OverlayRecord::of).collect(),
        warnings: &curation.warnings,
    })
}

/// The dashboard reads records and ignores tables. It strips outer quotes and unescapes
/// nothing, which is why ids and rationales hold no character that needs an escape.
pub fn overlay(curation: &Curation, now: &ZonedDateTime) -> String {
    let mut text = format!(
        "---\nschema: v1\ngenerated_by: curate-toolkit\ngenerated_at: {}\nproject_type: {}\n---\n\n# Toolkit relevance overlay\n",
        now.strftime("%Y-%m-%dT%H:%M:%S%:z"),
        curation.project_type,
    );
    if let Some(caveat) = curation.caveat() {
        _ = write!(text, "\n{caveat}.\n");
    }
    for items in curation.items.chunk_by(|a, b| a.kind == b.kind) {
        _ = write!(text, "\n## {}\n\n", items[0].kind.heading());
        for item in items {
            let (id, rationale) = (plain_id(&item.id), plain_rationale(&item.rationale));
            let (id, rationale) = (quote_if_needed(&id), quote_if_needed(&rationale));
            let (kind, rank, installed) = (item.kind.name(), item.rank.name(), item.installed);
            _ = writeln!(text, "- id: {id}\n  kind: {kind}\n  rank: {rank}");
            _ = writeln!(text, "  rationale: {rationale}\n  installed: {installed}");
        }
    }
    text
}

/// A name on one line, with nothing in it that YAML, Markdown or a terminal would act on.
fn plain_id(name: &str) -> String {
    let is_marked = |c: char| !c.is_alphanumeric() && !" -_.:/@+#".contains(c);
    clip(name.trim(), MAX_ID_CHARACTERS).replace(is_marked, "-")
}

fn plain_rationale(text: &str) -> String {
    let is_marked = |c: char| !c.is_alphanumeric() && !" -_.,;:/@+#()'—…".contains(c);
    let plain = text.replace('`', "").replace(is_marked, "-");
    clip(&plain, MAX_RATIONALE_CHARACTERS).into_owned()
}
