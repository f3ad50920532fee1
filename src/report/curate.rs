//! The summary of a `curate` run, and its overlay.

use std::fmt::Write;

use jiff::ZonedDateTime;
use serde::Serialize;

use super::{inert, json};
use crate::{
    source::paths,
    syntax::yaml::quote_if_needed,
    text::phrasing::{clip, counted},
    workflows::curate::{Curation, Filled, Item, Rank, ToolKind},
};

const MAX_SOURCES_SHOWN: usize = 3;
const MAX_ID_COLUMN_WIDTH: usize = 40;
const MAX_ID_CHARACTERS: usize = 200;
/// The limit of the overlay's schema.
const MAX_RATIONALE_CHARACTERS: usize = 120;

pub fn human(curation: &Curation) -> String {
    let installed = || curation.items.iter().filter(|item| item.installed);
    let counts = ToolKind::ALL.map(|kind| {
        format!(
            "{} {}",
            kind.heading(),
            installed().filter(|item| item.kind == kind).count()
        )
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
    let width = curation
        .items
        .iter()
        .map(|item| item.id.chars().count())
        .max()
        .unwrap_or(0)
        .min(MAX_ID_COLUMN_WIDTH);
    let mut group = |title: &str, items: Vec<&Item>, detail: &dyn Fn(&Item) -> String| {
        lines.extend([
            String::new(),
            format!(
                "{title}: {}",
                if items.is_empty() {
                    "none".to_owned()
                } else {
                    items.len().to_string()
                }
            ),
        ]);
        lines.extend(items.into_iter().map(|item| {
            format!(
                "  {:<width$}  {:<7}  {}",
                plain_id(&item.id),
                item.kind.name(),
                detail(item)
            )
        }));
    };
    for rank in Rank::ALL {
        group(
            rank.name(),
            installed().filter(|item| item.rank == rank).collect(),
            &|item| plain_rationale(&item.rationale),
        );
    }
    group(
        "Gaps (not installed)",
        curation
            .items
            .iter()
            .filter(|item| !item.installed)
            .collect(),
        &sources,
    );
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

fn sources(item: &Item) -> String {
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
struct Record<'a> {
    id: String,
    kind: ToolKind,
    rank: Rank,
    rationale: String,
    installed: bool,
    path: Option<String>,
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    referenced_in: &'a [String],
}

impl<'a> Record<'a> {
    fn of(item: &'a Item) -> Self {
        Self {
            id: plain_id(&item.id),
            kind: item.kind,
            rank: item.rank,
            rationale: plain_rationale(&item.rationale),
            installed: item.installed,
            path: item.path.as_deref().map(paths::display),
            description: item.description.as_deref(),
            referenced_in: &item.referenced_in,
        }
    }
}

pub fn as_json(curation: &Curation) -> String {
    #[derive(Serialize)]
    struct Report<'a> {
        project_type: &'a str,
        stack: &'a [&'a str],
        context: Filled,
        caveat: Option<&'a str>,
        previous_run: Option<String>,
        overlay: String,
        items: Vec<Record<'a>>,
        warnings: &'a [String],
    }
    json::render(&Report {
        project_type: curation.project_type,
        stack: &curation.stack,
        context: curation.context,
        caveat: curation.caveat(),
        previous_run: curation.previous_run.map(|date| date.to_string()),
        overlay: paths::display(&curation.overlay),
        items: curation.items.iter().map(Record::of).collect(),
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
    for kind in ToolKind::ALL {
        let mut items = curation
            .items
            .iter()
            .filter(|item| item.kind == kind)
            .peekable();
        if items.peek().is_some() {
            _ = write!(text, "\n## {}\n\n", kind.heading());
        }
        for item in items {
            let (id, rationale) = (plain_id(&item.id), plain_rationale(&item.rationale));
            let (id, rationale) = (quote_if_needed(&id), quote_if_needed(&rationale));
            _ = writeln!(
                text,
                "- id: {id}\n  kind: {}\n  rank: {}",
                kind.name(),
                item.rank.name()
            );
            _ = writeln!(
                text,
                "  rationale: {rationale}\n  installed: {}",
                item.installed
            );
        }
    }
    text
}

/// A name on one line, with nothing in it that YAML, Markdown or a terminal would act on.
fn plain_id(name: &str) -> String {
    let plain = |c: char| {
        if c.is_alphanumeric() || " -_.:/@+#".contains(c) {
            c
        } else {
            '-'
        }
    };
    clip(name.trim(), MAX_ID_CHARACTERS)
        .chars()
        .map(plain)
        .collect()
}

fn plain_rationale(text: &str) -> String {
    let plain = |c: char| {
        if c.is_alphanumeric() || " -_.,;:/@+#()'—…".contains(c) {
            c
        } else {
            '-'
        }
    };
    clip(
        &text.chars().map(plain).collect::<String>(),
        MAX_RATIONALE_CHARACTERS,
    )
    .into_owned()
}
