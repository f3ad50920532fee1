//! A routes file: a table whose header names `query` and `skill`, as a spreadsheet saves it or a person types it.

use anyhow::{Result, anyhow, bail};

use super::{Expected, Names, Suite};
use crate::source::{SourceFile, paths};

struct TestRow {
    line: usize,
    cells: Vec<String>,
}

struct Columns {
    query: usize,
    skill: usize,
}

/// False if there is no such header.
pub fn read(file: &SourceFile, names: &Names<'_>, suite: &mut Suite) -> Result<bool> {
    let path = paths::display(&file.path);
    // Rows above the header are a title or notes, and may hold anything.
    let header = crate::syntax::lines(&file.text).find_map(|(span, line)| {
        let columns = |delimiter: u8| {
            Columns::of_header(
                &line
                    .split(char::from(delimiter))
                    .map(cell)
                    .collect::<Vec<_>>(),
            )
        };
        b"\t,;"
            .iter()
            .find_map(|&delimiter| Some((span.start, delimiter, columns(delimiter)?)))
    });
    let Some((start, delimiter, columns)) = header else {
        return Ok(false);
    };
    for TestRow { line, cells } in rows(file, start, delimiter) {
        let is_note = cells[0].starts_with('#') && (cells.len() == 1 || cells[0].starts_with("# "));
        let get = |column: usize| cells.get(column).filter(|cell| !cell.is_empty());
        let is_test = get(columns.skill).is_some_and(|skill| expectation(skill, names).is_ok());
        if cells.iter().all(String::is_empty)
            || (is_note && !is_test)
            || Columns::of_header(&cells).is_some()
        {
            continue;
        }
        let (Some(query), Some(skill)) = (get(columns.query), get(columns.skill)) else {
            bail!("{path}:{line}: this row needs a request and a skill, or `none`");
        };
        let (expected, skills) = expectation(skill, names).map_err(|fault| {
            let may_be_split =
                delimiter != b'\t' && cells.len() > columns.query.max(columns.skill) + 1;
            let hint = if may_be_split {
                format!(" (quote a request that holds `{}`)", char::from(delimiter))
            } else {
                String::new()
            };
            anyhow!("{path}:{line}: {fault}{hint}")
        })?;
        suite.test(file, line, query, expected, skills);
    }
    Ok(true)
}

fn rows(file: &SourceFile, start: usize, delimiter: u8) -> Vec<TestRow> {
    let text = &file.text[start..];
    // Someone who types a tab-separated file quotes nothing, and a request may still start with a quotation mark.
    let is_quoted = delimiter != b'\t'
        || text
            .split(['\t', '\r', '\n'])
            .all(|part| !is_loosely_quoted(part));
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .quoting(is_quoted);
    let row = |record: csv::StringRecord| {
        let offset = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let first = text.len() - text[offset..].trim_start_matches(['\r', '\n']).len();
        TestRow {
            line: file.line_of(start + first),
            cells: record.iter().map(cell).collect(),
        }
    };
    // Text in memory, in rows of any length, has no way to fail.
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .map(row)
        .collect()
}

/// Whether a quotation at the start of `part` ends before `part` does: `"build failed" again`.
fn is_loosely_quoted(part: &str) -> bool {
    let after_closing = part
        .strip_prefix('"')
        .and_then(|rest| Some(rest.replace("\"\"", "").split_once('"')?.1.trim().len()));
    after_closing.is_some_and(|length| length > 0)
}

/// A cell without the spaces and quotes that may be left around it.
fn cell(text: &str) -> String {
    let text = text.trim();
    text.strip_prefix('"')
        .and_then(|inner| inner.strip_suffix('"'))
        .map_or(text, str::trim)
        .to_owned()
}

fn expectation(cell: &str, names: &Names<'_>) -> Result<(Expected, Vec<usize>), String> {
    let lowercase = cell.to_lowercase();
    match (
        names.find(cell),
        lowercase
            .strip_prefix('!')
            .or_else(|| lowercase.strip_prefix("not ")),
    ) {
        (Ok(skills), _) => Ok((Expected::Chosen, skills)),
        (_, Some(name)) => Ok((Expected::NotChosen, names.find(name.trim())?)),
        _ if matches!(lowercase.as_str(), "none" | "-") => Ok((Expected::None, Vec::new())),
        (Err(fault), None) => Err(fault),
    }
}

impl Columns {
    fn of_header(cells: &[String]) -> Option<Self> {
        let find = |name: &str| {
            cells
                .iter()
                .position(|cell| cell.eq_ignore_ascii_case(name))
        };
        Some(Self {
            query: find("query")?,
            skill: find("skill")?,
        })
    }
}
