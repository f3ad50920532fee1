//! What a person has added between the markers of an index: text around the table, columns, rows, and words in a cell.

use rustc_hash::FxHashMap;

use super::{Cells, HEADINGS};
use crate::{
    syntax::lines,
    text::{first_sentence, words},
};

const SKILL: usize = 1;
const PURPOSE: usize = 2;

pub struct Additions {
    pub above: String,
    pub below: String,
    /// Ours, then the added ones.
    pub headings: Cells,
    old_rows: Vec<Cells>,
}

/// The link that starts a row's cell under "Skill".
struct SkillLink<'a> {
    name: &'a str,
    target: &'a str,
    /// What follows it in the cell.
    rest: &'a str,
}

impl Additions {
    pub fn read(index: &str) -> Self {
        let lines: Vec<&str> = lines(index).map(|(_, line)| line).collect();
        let is_header = |line: &&str| is_row(line) && split_row(line).contains(&HEADINGS[SKILL]);
        let start = lines.iter().position(is_header).unwrap_or(lines.len());
        let end = start
            + lines[start..]
                .iter()
                .take_while(|line| is_row(line))
                .count();
        let mut additions = Self {
            above: without_blank_ends(&lines[..start]),
            below: without_blank_ends(&lines[end..]),
            headings: HEADINGS.map(String::from).into(),
            old_rows: Vec::new(),
        };
        if let Some((header, rows)) = lines[start..end].split_first() {
            additions.read_table(header, rows);
        }
        additions
    }

    fn read_table(&mut self, header: &str, rows: &[&str]) {
        let is_rule = |cells: &Vec<&str>| {
            cells
                .iter()
                .all(|cell| cell.trim_matches(['-', ':']).is_empty())
        };
        let rows: Vec<Vec<&str>> = rows
            .iter()
            .map(|row| split_row(row))
            .filter(|cells| !is_rule(cells))
            .collect();
        let mut header = split_row(header);
        header.resize(rows.iter().map(Vec::len).fold(header.len(), usize::max), "");
        let mut columns = Vec::new();
        for heading in header {
            let ours = HEADINGS.iter().position(|own| *own == heading);
            columns.push(ours.filter(|at| !columns.contains(at)).unwrap_or_else(|| {
                self.headings.push(heading.to_owned());
                self.headings.len() - 1
            }));
        }
        for cells in rows {
            let mut row = vec![String::new(); self.headings.len()];
            for (cell, &column) in cells.into_iter().zip(&columns) {
                row[column] = cell.to_owned();
            }
            self.old_rows.push(row);
        }
    }

    /// Gives each of the generated `rows` what was added to its old one, and appends the rows that a person wrote.
    pub fn merge_into(&mut self, rows: &mut Vec<Cells>) {
        let (mut by_target, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (position, row) in rows.iter().enumerate() {
            if let Some(link) = SkillLink::of(row) {
                by_target.insert(link.target.to_owned(), position);
                by_name.insert(link.name.to_owned(), position);
            }
        }
        let mut is_merged = vec![false; rows.len()];
        for row in rows.iter_mut() {
            row.resize(self.headings.len(), String::new());
        }
        for old in std::mem::take(&mut self.old_rows) {
            let link = SkillLink::of(&old);
            let position = link.as_ref().and_then(|link| {
                let moved = by_name.get(link.name).filter(|_| link.is_to_a_skill());
                by_target.get(link.target).or(moved).copied()
            });
            match position.filter(|&position| !is_merged[position]) {
                Some(position) => {
                    is_merged[position] = true;
                    merge(&old, &mut rows[position]);
                }
                None if link.is_some_and(|link| link.is_to_a_skill()) && !has_additions(&old) => {}
                None => rows.push(old),
            }
        }
    }
}

impl<'a> SkillLink<'a> {
    fn of(row: &'a Cells) -> Option<Self> {
        let (name, rest) = row[SKILL].strip_prefix('[')?.split_once("](")?;
        let (target, rest) = rest.split_once(')')?;
        Some(Self { name, target, rest })
    }

    /// Whether skillkit could have written it: it leads to a folder of the link's own name.
    fn is_to_a_skill(&self) -> bool {
        let folder = self.target.rsplit('/').next().unwrap_or_default();
        let folder = percent_encoding::percent_decode_str(folder).decode_utf8_lossy();
        !self.target.contains(':') && (folder == self.name.replace('\\', "") || folder == ".")
    }
}

/// The purposes in the index `old` that have a word which their skill's row in `new` lacks.
/// Nothing shows whether that word is from an earlier description or a person typed it there.
pub fn replaced_purposes(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (Additions::read(old), Additions::read(new));
    let mut purposes_by_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for row in &new.old_rows {
        if let Some(link) = SkillLink::of(row) {
            purposes_by_name
                .entry(link.name)
                .or_default()
                .push(&row[PURPOSE]);
        }
    }
    let mut replaced = Vec::new();
    for row in &old.old_rows {
        let purpose = first_sentence(&row[PURPOSE]);
        let is_kept_in = |now: &&str| words(purpose).all(|word| words(now).any(|own| own == word));
        let now = SkillLink::of(row).and_then(|link| purposes_by_name.get(link.name));
        if now.is_some_and(|now| !now.iter().any(is_kept_in)) {
            replaced.push(purpose.to_owned());
        }
    }
    replaced
}

fn merge(old: &Cells, new: &mut Cells) {
    new[SKILL] += SkillLink::of(old).map_or("", |link| link.rest);
    let further = further_sentences(old);
    if !further.is_empty() {
        // Without its stop, the purpose and what follows would read as one generated sentence next time.
        if first_sentence(&format!("{}{further}", new[PURPOSE])) != new[PURPOSE] {
            new[PURPOSE] += if further.starts_with(' ') { "." } else { ". " };
        }
        new[PURPOSE] += further;
    }
    new[HEADINGS.len()..].clone_from_slice(&old[HEADINGS.len()..]);
}

fn has_additions(row: &Cells) -> bool {
    SkillLink::of(row).is_some_and(|link| !link.rest.is_empty())
        || !further_sentences(row).is_empty()
        || row[HEADINGS.len()..].iter().any(|cell| !cell.is_empty())
}

/// A generated purpose is one sentence.
fn further_sentences(row: &Cells) -> &str {
    let purpose = &row[PURPOSE];
    purpose
        .strip_prefix(first_sentence(purpose))
        .unwrap_or_default()
}

fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

fn split_row(line: &str) -> Vec<&str> {
    let line = line.trim().strip_prefix('|').unwrap_or(line);
    let (mut cells, mut start) = (Vec::new(), 0);
    for (at, _) in line.match_indices('|') {
        if !line[..at].ends_with('\\') {
            cells.push(line[start..at].trim());
            start = at + 1;
        }
    }
    cells.extend(Some(line[start..].trim()).filter(|last| !last.is_empty()));
    cells
}

fn without_blank_ends(lines: &[&str]) -> String {
    let start = lines
        .iter()
        .take_while(|line| line.trim().is_empty())
        .count();
    lines[start..].join("\n").trim_end().to_owned()
}
