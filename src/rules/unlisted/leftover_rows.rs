//! The rows that a README's table of skills keeps for those that were deleted or renamed.

use rustc_hash::FxHashSet;

use super::readme::MAX_NAMES_SHOWN;
use crate::{
    catalog::{Catalog, Page, Skill},
    rules::Finding,
    source::Span,
    syntax::markdown::{Block, BlockKind},
    text::{has_phrase, is_stand_in, phrasing::some_as_code},
};

/// So many rows must name a skill, for each one that does not.
const MIN_LIVE_ROWS: usize = 3;

pub fn check(page: &Page, skills: &[&Skill], catalog: &Catalog) -> Vec<Finding> {
    let markdown = page.markdown();
    let live: FxHashSet<&str> = skills.iter().map(|skill| skill.name.as_str()).collect();
    let tables = markdown
        .blocks
        .chunk_by(|_, below| below.kind == BlockKind::Row);
    tables
        .filter_map(|table| check_table(page, table, &live, catalog))
        .collect()
}

fn check_table(
    page: &Page,
    table: &[Block],
    live: &FxHashSet<&str>,
    catalog: &Catalog,
) -> Option<Finding> {
    let markdown = page.markdown();
    let (header, rows) = table
        .split_first()
        .filter(|(header, _)| header.kind == BlockKind::HeaderRow)?;
    // A column of commands or of plugins may well list those of a host, or of another repository.
    let title = markdown.cells(header).first()?.to_lowercase();
    matches!(title.trim(), "skill" | "skills" | "skill name").then_some(())?;
    let name_in = |row: &Block| {
        let cells = markdown.cells(row);
        let written = cells.first()?.trim().trim_start_matches(['/', '$']);
        let (plugin, name) = written.rsplit_once(':').unwrap_or(("", written));
        let is_anothers = !plugin.is_empty() && !catalog.callable().has_plugin(plugin);
        let is_sum = cells
            .get(1)
            .is_some_and(|cell| cell.trim().parse::<u32>().is_ok());
        if is_anothers || is_sum {
            return None;
        }
        let is_name = name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        (is_name && name.contains(char::is_alphabetic)).then(|| (row.span, name.to_owned()))
    };
    let (kept, mut gone): (Vec<_>, Vec<_>) = rows
        .iter()
        .filter_map(name_in)
        .partition(|(_, name)| live.contains(name.as_str()));
    if kept.len() < MIN_LIVE_ROWS * gone.len() {
        return None;
    }
    gone.retain(|(row, name)| is_leftover(page.file.slice(*row), name, catalog));
    let names: Vec<&str> = gone.iter().map(|(_, name)| name.as_str()).collect();
    let message = format!(
        "the README's table of skills has {}, which the project does not",
        some_as_code(&names, MAX_NAMES_SHOWN)
    );
    let place = page.at(Span::empty(gone.first()?.0.start));
    Some(
        Finding::new(
            place,
            message,
            "remove the row, or give the skill's present name",
        )
        .about(format!("gone: {}", names.join(" "))),
    )
}

/// A link is for `broken-link` to judge, or says where the skill is. A row that is struck out or planned is known to have no skill.
fn is_leftover(row: &str, name: &str, catalog: &Catalog) -> bool {
    let (callable, page) = (catalog.callable(), format!("{name}.md"));
    let mut folders = catalog.inventory.tree.folders.iter();
    !["](", "://", "~~"].iter().any(|sign| row.contains(sign))
        && !["planned", "soon", "not yet", "todo"]
            .iter()
            .any(|sign| has_phrase(row, sign))
        && !is_stand_in(name)
        && !callable.has(name)
        && !callable.has_plugin(name)
        && !catalog.is_in_lock_file(name)
        && catalog.config.settings.exclude.is_empty()
        && !folders.any(|folder| {
            [name, &page]
                .iter()
                .any(|entry| folder.listing.get(entry).is_some())
        })
}
