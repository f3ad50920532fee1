//! What a person has added between the markers of an index: text around the table, columns, rows, and words in a cell.

use rustc_hash::FxHashMap;

use super::{Cells, HEADINGS};
use crate::{
    catalog::{README_FILE, SKILL_FILE, name},
    source::Span,
    syntax::lines,
    text::first_sentence,
};

const CATEGORY: usize = 0;
const SKILL: usize = 1;
const PURPOSE: usize = 2;

pub struct Additions {
    pub above: String,
    pub below: String,
    /// Ours, then the added ones.
    pub headings: Cells,
    old_rows: Vec<(Span, Cells)>,
}

/// A category, or the first sentence of a purpose, with words that a refresh would take away.
/// skillkit may have written them for an earlier version of the skill, or a person may have typed them.
pub struct OldCell {
    pub skill: String,
    pub is_purpose: bool,
    pub text: String,
    /// What a refresh has in its place. `None` if the skill is gone.
    pub current: Option<String>,
    pub row: Span,
}

/// The link that starts a row's cell under "Skill".
struct SkillLink<'a> {
    name: &'a str,
    target: &'a str,
    /// What follows it in the cell.
    rest: &'a str,
}

impl Additions {
    /// Reads `index`, which starts at `offset` of its file.
    pub fn read(index: &str, offset: usize) -> Self {
        let (spans, lines): (Vec<Span>, Vec<&str>) = lines(index)
            .map(|(span, line)| (span.shifted(offset), line))
            .unzip();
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
            additions.read_table(header, rows, &spans[start + 1..]);
        }
        additions
    }

    fn read_table(&mut self, header: &str, rows: &[&str], spans: &[Span]) {
        let is_rule = |cells: &[&str]| {
            cells
                .iter()
                .all(|cell| cell.trim_matches(['-', ':']).is_empty())
        };
        let rows: Vec<(Vec<&str>, &Span)> = rows
            .iter()
            .map(|row| split_row(row))
            .zip(spans)
            .filter(|(cells, _)| !is_rule(cells))
            .collect();
        let mut header = split_row(header);
        let widths = rows.iter().map(|(cells, _)| cells.len());
        header.resize(widths.fold(header.len(), usize::max), "");
        let mut columns = Vec::new();
        for heading in header {
            let ours = HEADINGS.iter().position(|own| *own == heading);
            columns.push(ours.filter(|at| !columns.contains(at)).unwrap_or_else(|| {
                self.headings.push(heading.to_owned());
                self.headings.len() - 1
            }));
        }
        for (cells, &span) in rows {
            let mut row = vec![String::new(); self.headings.len()];
            for (cell, &column) in cells.into_iter().zip(&columns) {
                row[column] = cell.to_owned();
            }
            self.old_rows.push((span, row));
        }
    }

    /// What skillkit wrote in the old row of the skill `name`.
    pub fn category_and_purpose(&self, name: &str) -> Option<(String, String)> {
        let mut rows = self.old_rows.iter().map(|(_, row)| row);
        let row = rows.find(|row| SkillLink::of(row).is_some_and(|link| link.name == name))?;
        let cell = |column| generated_part(row, column).to_owned();
        Some((cell(CATEGORY), cell(PURPOSE)))
    }

    /// Gives each of the generated `rows` what was added to its old one, and appends the rows that a person wrote.
    /// `keeps` is asked about each cell that would lose words.
    pub fn merge_into(&self, rows: &mut Vec<Cells>, keeps: &mut dyn FnMut(OldCell) -> bool) {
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
        for (span, old) in &self.old_rows {
            let Some(link) = SkillLink::of(old) else {
                rows.push(old.clone());
                continue;
            };
            let mut is_kept = |column: usize, current: Option<&str>| {
                let text = generated_part(old, column);
                loses_words(text, current.unwrap_or_default())
                    && keeps(OldCell {
                        skill: link.name.replace('\\', ""),
                        is_purpose: column == PURPOSE,
                        text: text.to_owned(),
                        current: current.map(str::to_owned),
                        row: *span,
                    })
            };
            let moved = by_name.get(link.name).filter(|_| link.is_to_a_skill());
            let position = by_target.get(link.folder()).or(moved).copied();
            match position.filter(|&position| !is_merged[position]) {
                Some(position) => {
                    is_merged[position] = true;
                    let new = &mut rows[position];
                    for column in [CATEGORY, PURPOSE] {
                        if is_kept(column, Some(&new[column])) {
                            new[column] = generated_part(old, column).to_owned();
                        }
                    }
                    merge(old, &link, new);
                }
                None => {
                    if !link.is_to_a_skill()
                        || has_additions(old)
                        || is_kept(PURPOSE, None)
                        || is_kept(CATEGORY, None)
                    {
                        rows.push(old.clone());
                    }
                }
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

    /// Where it leads, without a title or a page that a person has added.
    fn folder(&self) -> &'a str {
        let path = self.target.split(" \"").next().unwrap_or_default();
        let pages = [README_FILE, SKILL_FILE].into_iter();
        let mut folders = pages.filter_map(|page| path.strip_suffix(page));
        folders.next().unwrap_or(path).trim_end_matches('/')
    }

    /// Whether skillkit could have written it: it leads to a folder of the link's own name.
    fn is_to_a_skill(&self) -> bool {
        let folder = self.target.rsplit('/').next().unwrap_or_default();
        let folder = percent_encoding::percent_decode_str(folder).decode_utf8_lossy();
        !self.target.contains(':') && (folder == self.name.replace('\\', "") || folder == ".")
    }
}

/// The part of a cell that skillkit writes.
fn generated_part(row: &Cells, column: usize) -> &str {
    match column {
        PURPOSE => first_sentence(&row[PURPOSE]),
        _ => &row[column],
    }
}

/// Whether `old` has a word that `new` lacks, or has elsewhere.
fn loses_words(old: &str, new: &str) -> bool {
    let bare = |word: &str| word.trim_end_matches(['.', ',']).replace('\\', "");
    let mut rest = new.split_whitespace().map(bare);
    let is_in_rest = |word: String| rest.any(|own| own == word);
    old != new && !old.split_whitespace().map(bare).all(is_in_rest)
}

fn merge(old: &Cells, link: &SkillLink<'_>, new: &mut Cells) {
    let has_own_label = !link.is_to_a_skill() && name::fault(link.name).is_some();
    if has_own_label || link.folder() != link.target {
        new[SKILL].clone_from(&old[SKILL]);
    } else {
        new[SKILL] += link.rest;
    }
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
