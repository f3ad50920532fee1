//! The table of skills that a README keeps between two markers.

mod additions;

use std::path::{Path, PathBuf};

use additions::Additions;
pub use additions::OldCell;

use super::{Catalog, Metadata, README_FILE, Skill};
use crate::{
    source::{Files, GitIgnored, Span, paths},
    syntax::{
        Document,
        markdown::{escape, escape_target},
    },
    text::first_sentence,
};

pub const START: &str = "<!-- skillkit:index -->";
pub const END: &str = "<!-- /skillkit:index -->";
const HEADINGS: [&str; 3] = ["Category", "Skill", "Purpose"];

/// The cells of a row: one for each of `HEADINGS`, then those of the columns that a person added.
type Cells = Vec<String>;

/// The READMEs that may hold an index, in whatever letter case they have: the root's, then that of `skills/`.
pub fn readmes(files: &Files, root: &Path) -> [Option<PathBuf>; 2] {
    [root.to_owned(), root.join("skills")]
        .map(|folder| Some(folder.join(&files.list(&folder).ok()?.get_any_case(README_FILE)?.name)))
}

pub struct Markers {
    pub start: Span,
    /// `None` when the closing marker is missing.
    pub between: Option<Span>,
}

/// The markers in `document`. One that is shown in code is not a marker.
pub fn markers(document: &Document) -> Option<Markers> {
    if !document.body().contains("skillkit:index") {
        return None;
    }
    let is = |comment: Span, marker: &str| {
        document.file.slice(comment).replace(' ', "") == marker.replace(' ', "")
    };
    let mut comments = document.markdown().comments.iter().copied();
    let start = comments.find(|&comment| is(comment, START))?;
    Some(Markers {
        start,
        between: comments
            .find(|&comment| is(comment, END))
            .map(|end| Span::new(start.end, end.start)),
    })
}

/// What belongs between the markers in one page: a row for each skill, and all that a person added there.
pub struct IndexTable {
    rows: Vec<Cells>,
    additions: Additions,
}

impl IndexTable {
    pub fn of(catalog: &Catalog, document: &Document) -> Self {
        let between = markers(document).and_then(|markers| markers.between);
        let between = between.unwrap_or_default();
        let folder = paths::parent(document.path());
        let additions = Additions::read(document.file.slice(between), between.start);
        let mut rows: Vec<(&String, Cells)> = Vec::new();
        for skill in listed_skills(catalog, document) {
            let target = escape_target(&paths::relative(folder, &skill.folder));
            let name = escape(&skill.name);
            // A slip in the frontmatter is no reason to forget what the skill is for.
            let earlier = skill
                .metadata
                .is_none()
                .then(|| additions.category_and_purpose(&name));
            let earlier = earlier.flatten();
            if earlier.is_none() && catalog.files.is_left_out(skill.definition.path()) {
                continue;
            }
            let (category, purpose) =
                earlier.unwrap_or_else(|| (escape(category_of(skill)), escape(purpose_of(skill))));
            rows.push((
                &skill.name,
                vec![category, format!("[{name}]({target})"), purpose],
            ));
        }
        // By category, those without one last, then by name.
        rows.sort_by_cached_key(|(name, row)| (row[0].is_empty(), row[0].replace('\\', ""), *name));
        let rows = rows.into_iter().map(|(_, row)| row).collect();
        Self { rows, additions }
    }

    /// The text between the markers. `keeps` says whether a cell that would lose words stays as it is.
    pub fn render(&self, mut keeps: impl FnMut(OldCell) -> bool) -> String {
        let (mut rows, additions) = (self.rows.clone(), &self.additions);
        additions.merge_into(&mut rows, &mut keeps);
        let table = table(&additions.headings, &rows);
        let mut parts = vec![additions.above.as_str(), &table, &additions.below];
        parts.retain(|part| !part.is_empty());
        format!("\n\n{}\n\n", parts.join("\n\n"))
    }
}

fn listed_skills<'a>(catalog: &'a Catalog, document: &Document) -> Vec<&'a Skill> {
    let mut skills: Vec<&Skill> = catalog.own_skills().collect();
    skills.retain(|skill| {
        (skill.definition.page().is_some() || catalog.files.is_left_out(skill.definition.path()))
            && !catalog.inventory.is_in_package(&skill.folder)
    });
    let definitions = skills
        .iter()
        .map(|skill| skill.definition.path().to_owned());
    let ignored = GitIgnored::among(&catalog.files, paths::parent(document.path()), definitions);
    skills.retain(|skill| !ignored.has(skill.definition.path()));
    skills
}

pub fn purpose_of(skill: &Skill) -> &str {
    first_sentence(field(skill, |metadata| metadata.description.text()))
}

pub fn category_of(skill: &Skill) -> &str {
    field(skill, |metadata| metadata.category.text())
}

/// The table without its last line end. A column of ours that is empty is left out.
fn table(headings: &Cells, rows: &[Cells]) -> String {
    let is_shown = |&column: &usize| {
        column >= HEADINGS.len()
            || rows.is_empty()
            || rows.iter().any(|row| !row[column].is_empty())
    };
    let columns: Vec<usize> = (0..headings.len()).filter(is_shown).collect();
    let line = |row: &Cells| {
        let cells: Vec<&str> = columns.iter().map(|&column| row[column].as_str()).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines = vec![line(headings), "|---".repeat(columns.len()) + "|"];
    lines.extend(rows.iter().map(line));
    lines.join("\n")
}

/// Whether two versions of the index say the same. A formatter may pad the cells, and an empty column says nothing.
pub fn reads_the_same(a: &str, b: &str) -> bool {
    let cells = |index: &str| -> Vec<String> {
        let rows = index
            .split_once("--")
            .map_or(index, |(_, below_header)| below_header);
        let cells = rows
            .split(['|', '\r', '\n'])
            .map(|cell| cell.trim().replace('\\', ""));
        cells
            .filter(|cell| !cell.chars().all(|c| matches!(c, '-' | ':')))
            .collect()
    };
    a == b || cells(a) == cells(b)
}

fn field(skill: &Skill, read: fn(&Metadata) -> Option<&str>) -> &str {
    skill.metadata.as_ref().and_then(read).unwrap_or_default()
}
