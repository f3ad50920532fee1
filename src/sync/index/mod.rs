//! Brings the index up to date. A cell loses words only if a skill is known to have said them.

mod history;
mod record;

use rustc_hash::FxHashSet;

pub use record::IndexRecord;

use super::{BaseRecord, Side, Topic, purpose_of};
use crate::{
    catalog::{
        Catalog, Page,
        index::{self, IndexTable, OldCell},
    },
    source::Span,
    text::{first_sentence, phrasing::on_one_line},
};

/// What a refresh does to one page's index.
#[derive(Default)]
pub struct IndexRefresh {
    /// The new text between the markers. `None` if nothing is to be written.
    pub text: Option<String>,
    /// The earlier purposes that it replaces.
    pub replaced: Vec<String>,
    /// The cells that stay as they are, since a person may have typed in them.
    pub kept: Vec<OldCell>,
}

impl IndexRefresh {
    /// For the index at `between` in `page` of `catalog`. `before` is that catalog without a command's other changes.
    pub fn of(catalog: &Catalog, before: &Catalog, page: &Page, between: Span) -> Self {
        let (table, old) = (IndexTable::of(catalog, page), page.file.slice(between));
        let mut cells = Vec::new();
        let mut text = table.render(|cell| {
            cells.push(cell);
            false
        });
        if index::reads_the_same(old, &text) {
            return Self::default();
        }
        let kept = without_generated(cells.iter().collect(), catalog, before);
        let kept: FxHashSet<_> = kept.into_iter().map(place).collect();
        if !kept.is_empty() {
            text = table.render(|cell| kept.contains(&place(&cell)));
        }
        let (kept, mut replaced): (Vec<_>, Vec<_>) = cells
            .into_iter()
            .partition(|cell| kept.contains(&place(cell)));
        replaced.retain(|cell| cell.is_purpose && cell.current.is_some());
        Self {
            text: Some(text).filter(|text| !index::reads_the_same(old, text)),
            replaced: replaced.into_iter().map(|cell| cell.text).collect(),
            kept,
        }
    }
}

/// What is wrong with a cell that was kept, and what to do about it.
pub fn fault_of(cell: &OldCell) -> (String, String) {
    let (skill, text) = (&cell.skill, cell.text.replace('\\', ""));
    let (topic, key) = if cell.is_purpose {
        ("purpose", "description")
    } else {
        ("category", "category")
    };
    let Some(current) = &cell.current else {
        return (
            format!(
                "the index still lists `{skill}`, with a {topic} that may have been typed there: \"{text}\""
            ),
            "the skill is gone, so delete the row".to_owned(),
        );
    };
    (
        format!("the index has a {topic} for `{skill}` that may have been typed there: \"{text}\""),
        format!(
            "put those words in the skill's `{key}`, which gives \"{}\", or empty the cell; then run `skillkit validate --fix`",
            current.replace('\\', "")
        ),
    )
}

/// What a list of fixes says of a refresh, with the purposes that it `replaced`.
pub fn refresh_title(replaced: &[String]) -> String {
    match replaced {
        [] => "refresh the index".to_owned(),
        _ => format!("refresh the index, in place of {}", quoted(replaced)),
    }
}

/// `purposes` for a message, each in quotes.
pub fn quoted(purposes: &[String]) -> String {
    let all: Vec<String> = purposes.iter().map(|one| format!("\"{one}\"")).collect();
    all.join(", ")
}

fn place(cell: &OldCell) -> (Span, bool) {
    (cell.row, cell.is_purpose)
}

/// Those of `cells` that no skill is known to have said. The cheapest source is asked first, and Git last.
fn without_generated<'a>(
    mut cells: Vec<&'a OldCell>,
    catalog: &Catalog,
    before: &Catalog,
) -> Vec<&'a OldCell> {
    let root = catalog.root();
    if !cells.is_empty() {
        drop_known(&mut cells, IndexRecord::read(root).texts);
    }
    if !cells.is_empty() {
        let stated = still_stated(&cells, before);
        drop_known(&mut cells, stated);
    }
    if !cells.is_empty() {
        drop_known(&mut cells, recorded_by_sync(&BaseRecord::read(root)));
    }
    if !cells.is_empty() {
        // Where Git cannot tell, the cells stay.
        _ = history::drop_committed(&mut cells, catalog);
    }
    cells
}

fn drop_known(cells: &mut Vec<&OldCell>, known: impl IntoIterator<Item = String>) {
    let known: FxHashSet<String> = known.into_iter().map(|text| comparable(&text)).collect();
    cells.retain(|cell| !known.contains(&comparable(&cell.text)));
}

/// A formatter may change a cell's escapes, and a further sentence brings a full stop with it.
fn comparable(text: &str) -> String {
    on_one_line(text.trim_end_matches('.')).replace('\\', "")
}

/// The categories and purposes in `catalog`, and the purposes in the other files of the skills that `cells` name.
fn still_stated(cells: &[&OldCell], catalog: &Catalog) -> Vec<String> {
    let mut texts = catalog.config.settings.categories.clone();
    texts.extend(IndexRecord::of(catalog).texts);
    for skill in cells.iter().flat_map(|cell| catalog.named(&cell.skill)) {
        for side in [Side::Readme, Side::Prompt] {
            texts.extend(purpose_of(skill, side).map(|own| first_sentence(&own.text).to_owned()));
        }
    }
    texts
}

fn recorded_by_sync(record: &BaseRecord) -> Vec<String> {
    let mut texts = Vec::new();
    for state in record.skills.values().flatten() {
        for topic in [Topic::Purpose, Topic::Category] {
            let declared = state.stated.on(topic).get(&Side::Frontmatter);
            let first = declared.and_then(|all| all.first());
            texts.extend(first.map(|own| own.text.clone()));
        }
    }
    texts
}
