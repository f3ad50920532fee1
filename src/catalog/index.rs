//! The table of skills that a README keeps between two markers.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Catalog, Metadata, README_FILE, Skill};
use crate::{
    source::{Files, Span, paths},
    syntax::{
        Document,
        markdown::{escape, escape_target},
    },
    text::first_sentence,
};

pub const START: &str = "<!-- skillkit:index -->";
pub const END: &str = "<!-- /skillkit:index -->";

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

/// What belongs between the markers in `document`.
pub fn render(catalog: &Catalog, document: &Document) -> String {
    let mut by_category: BTreeMap<(bool, &str), Vec<&Skill>> = BTreeMap::new();
    let is_listed = |skill: &&Skill| {
        skill.definition.page().is_some() && !catalog.inventory.is_in_package(&skill.folder)
    };
    for skill in catalog.own_skills().filter(is_listed) {
        let category = field(skill, |metadata| metadata.category.text());
        by_category
            .entry((category.is_empty(), category))
            .or_default()
            .push(skill);
    }
    let mut rows = vec![["Category", "Skill", "Purpose"].map(String::from)];
    for ((_, category), mut skills) in by_category {
        skills.sort_by_key(|skill| &skill.name);
        for skill in skills {
            let target = escape_target(&paths::relative(
                paths::parent(document.path()),
                &skill.folder,
            ));
            let purpose = first_sentence(field(skill, |metadata| metadata.description.text()));
            rows.push([
                escape(category),
                format!("[{}]({target})", escape(&skill.name)),
                escape(purpose),
            ]);
        }
    }
    let is_filled =
        |&column: &usize| rows.len() == 1 || rows[1..].iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..rows[0].len()).filter(is_filled).collect();
    let line = |row: &[String; 3]| {
        columns
            .iter()
            .map(|&column| format!("| {} ", row[column]))
            .collect::<String>()
            + "|\n"
    };
    let body: String = rows[1..].iter().map(line).collect();
    format!(
        "\n\n{}{}|\n{body}\n",
        line(&rows[0]),
        "|---".repeat(columns.len())
    )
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
