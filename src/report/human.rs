//! Findings for people, drawn by miette.

use std::{
    cmp::Reverse,
    fmt::{self, Display, Write},
    path::Path,
};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use rustc_hash::FxHashMap;

use super::{excerpt::Excerpts, inert, summary};
use crate::{
    check::{Diagnostic, Outcome},
    config::Severity,
    source::paths,
    text::phrasing::{counted, series},
};

const MAX_SHOWN_PER_RULE: usize = 20;

/// A fault that this many files have is shown once.
const MIN_FILES_JOINED: usize = 3;
const MAX_FILES_NAMED: usize = 2;

/// From this many findings on, a count per rule follows them.
const LONG_RUN: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct ReportStyle {
    pub color: bool,
}

/// A finding to show, and the others of the same fault.
struct ShownFinding<'a> {
    first: &'a Diagnostic,
    repeats: Vec<&'a Diagnostic>,
}

/// How many findings a rule has, and how many of them no entry stands for.
#[derive(Default)]
struct RuleCount {
    findings: usize,
    entries: usize,
    hidden: usize,
}

pub fn render(outcome: &Outcome, style: ReportStyle) -> String {
    let handler = handler(style);
    let mut counts: FxHashMap<&str, RuleCount> = FxHashMap::default();
    let mut text = String::new();
    for ShownFinding { first, repeats } in entries(&outcome.diagnostics) {
        let count = counts.entry(first.rule.id()).or_default();
        count.findings += 1 + repeats.len();
        count.entries += 1;
        if count.entries > MAX_SHOWN_PER_RULE {
            count.hidden += 1 + repeats.len();
            continue;
        }
        text += &draw(&handler, first);
        text += &repeats_line(first, &repeats);
        text += "\n";
    }
    if outcome.diagnostics.len() >= LONG_RUN {
        text += &counts_per_rule(outcome, &counts);
    }
    text + &summary(outcome) + "\n"
}

/// One entry for each finding, but only one for a fault that many files have, as when a template has spread it.
fn entries(diagnostics: &[Diagnostic]) -> Vec<ShownFinding<'_>> {
    let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, found) in diagnostics.iter().enumerate() {
        let fault = (
            found.rule.id(),
            found.severity,
            for_any_skill(&found.finding.subject, found),
            for_any_skill(&found.finding.message, found),
        );
        groups.entry(fault).or_default().push(index);
    }
    let mut entries: Vec<(usize, ShownFinding<'_>)> = Vec::new();
    for group in groups.into_values() {
        let all = group.iter().map(|&index| &diagnostics[index]);
        if files_of(all.clone()).len() >= MIN_FILES_JOINED {
            entries.push((
                group[0],
                ShownFinding {
                    first: &diagnostics[group[0]],
                    repeats: all.skip(1).collect(),
                },
            ));
        } else {
            entries.extend(group.iter().map(|&index| {
                (
                    index,
                    ShownFinding {
                        first: &diagnostics[index],
                        repeats: Vec::new(),
                    },
                )
            }));
        }
    }
    entries.sort_by_key(|&(index, _)| index);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// `text` without the name of the skill that it is about, which a template fills in, as in `scripts/NAME.py`.
fn for_any_skill(text: &str, found: &Diagnostic) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-';
    let Some(name) = found.skill.as_ref().map(|skill| skill.name()) else {
        return text.to_owned();
    };
    let pieces = text.split_inclusive(|c| !is_in_name(c));
    pieces
        .map(|piece| {
            piece
                .strip_prefix(&*name)
                .filter(|rest| !rest.starts_with(is_in_name))
                .unwrap_or(piece)
        })
        .collect()
}

/// The files of `findings`, which are sorted by path.
fn files_of<'a>(findings: impl Iterator<Item = &'a Diagnostic>) -> Vec<&'a Path> {
    let mut files: Vec<&Path> = findings
        .map(|found| found.finding.place.file.path.as_path())
        .collect();
    files.dedup();
    files
}

fn repeats_line(first: &Diagnostic, repeats: &[&Diagnostic]) -> String {
    let mut files = files_of(repeats.iter().copied());
    files.retain(|&path| path != first.finding.place.file.path);
    if files.is_empty() {
        return String::new();
    }
    let mut named: Vec<String> = files
        .iter()
        .take(MAX_FILES_NAMED)
        .map(|path| paths::display(path))
        .collect();
    if files.len() > named.len() {
        named.push(format!(
            "{} (`--format concise` lists all)",
            counted(files.len() - named.len(), "more file")
        ));
    }
    let line = format!(
        "  found {} in all: also in {}",
        counted(repeats.len() + 1, "time"),
        series(named, "and")
    );
    format!("{}\n", inert::line(&line))
}

/// Each of `diagnostics` with its source line and help, and a blank line after it.
pub fn diagnostics<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    style: ReportStyle,
) -> String {
    let handler = handler(style);
    diagnostics
        .into_iter()
        .map(|diagnostic| draw(&handler, diagnostic) + "\n")
        .collect()
}

fn handler(style: ReportStyle) -> GraphicalReportHandler {
    let theme = if style.color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    // Wrapping could move a `::` in someone's text to the start of a line, where a runner would obey it.
    GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_wrap_lines(false)
        .with_context_lines(0)
}

fn draw(handler: &GraphicalReportHandler, diagnostic: &Diagnostic) -> String {
    let mut drawn = String::new();
    _ = handler.render_report(&mut drawn, &Drawing::of(diagnostic));
    format!("{}\n", drawn.trim_start_matches('\n').trim_end())
}

fn counts_per_rule(outcome: &Outcome, counts: &FxHashMap<&str, RuleCount>) -> String {
    let mut rules: Vec<_> = outcome
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.rule)
        .collect();
    rules.sort_by_key(|rule| (Reverse(counts[rule.id()].findings), rule.id()));
    rules.dedup_by_key(|rule| rule.id());
    let mut table = String::new();
    for rule in rules {
        let count = &counts[rule.id()];
        _ = write!(
            table,
            "{:>6}  {}",
            count.findings,
            Vec::from_iter(rule.names()).join(" ")
        );
        if count.hidden > 0 {
            _ = write!(
                table,
                " ({} not shown; `--format concise` lists all)",
                counted(count.hidden, "finding")
            );
        }
        table.push('\n');
    }
    table + "\n"
}

/// A diagnostic in the form that miette draws.
#[derive(Debug)]
struct Drawing<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Excerpts,
    labels: Vec<LabeledSpan>,
}

impl<'a> Drawing<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Self {
        let finding = &diagnostic.finding;
        let related = finding
            .related
            .iter()
            .map(|(place, label)| (place, Some(inert::line(label).into_owned())));
        let places = [(&finding.place, None)]
            .into_iter()
            .chain(related)
            .filter(|(place, _)| !place.file.text.trim().is_empty());
        let mut excerpts = Excerpts::default();
        let labels = places
            .map(|(place, label)| LabeledSpan::new_with_span(label, excerpts.add(place)))
            .collect();
        Self {
            diagnostic,
            excerpts,
            labels,
        }
    }
}

impl Display for Drawing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagnostic {
            rule,
            severity,
            finding,
            ..
        } = self.diagnostic;
        // With no line to show, nothing else would say which file is meant.
        let path = if finding.place.file.text.trim().is_empty() {
            format!("{}: ", paths::display(&finding.place.file.path))
        } else {
            String::new()
        };
        write!(
            out,
            "{}[{}] {}",
            severity.name(),
            rule.id(),
            inert::line(&format!("{path}{}", finding.message))
        )
    }
}

impl std::error::Error for Drawing<'_> {}

impl miette::Diagnostic for Drawing<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Advice => miette::Severity::Advice,
        })
    }

    fn help<'b>(&'b self) -> Option<Box<dyn Display + 'b>> {
        Some(Box::new(inert::line(&self.diagnostic.finding.help)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
