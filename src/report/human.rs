//! Findings for people, drawn by miette.

use std::fmt::{self, Display, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use rustc_hash::FxHashMap;

use super::{excerpt::Excerpts, inert, summary};
use crate::{
    check::{Diagnostic, Outcome},
    config::Severity,
    source::paths,
    text::phrasing::counted,
};

const MAX_SHOWN_PER_RULE: usize = 20;

/// From this many findings on, a count per rule follows them.
const LONG_RUN: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub color: bool,
}

pub fn render(outcome: &Outcome, style: Style) -> String {
    findings(outcome, style) + &summary(outcome) + "\n"
}

/// The report without its last line.
pub(super) fn findings(outcome: &Outcome, style: Style) -> String {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let shown = outcome.diagnostics.iter().filter(|diagnostic| {
        let count = seen.entry(diagnostic.rule.id()).or_default();
        *count += 1;
        *count <= MAX_SHOWN_PER_RULE
    });
    let mut text = diagnostics(shown, style);
    if outcome.diagnostics.len() >= LONG_RUN {
        text += &counts_per_rule(outcome, &seen);
    }
    text
}

/// Each of `diagnostics` with its source line and help, and a blank line after it.
pub fn diagnostics<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    style: Style,
) -> String {
    let theme = if style.color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    // Wrapping could move a `::` in someone's text to the start of a line, where a runner would obey it.
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_wrap_lines(false)
        .with_context_lines(0);
    let mut text = String::new();
    for diagnostic in diagnostics {
        let mut drawn = String::new();
        _ = handler.render_report(&mut drawn, &Drawing::of(diagnostic));
        text += drawn.trim_start_matches('\n').trim_end();
        text += "\n\n";
    }
    text
}

fn counts_per_rule(outcome: &Outcome, totals: &FxHashMap<&str, usize>) -> String {
    let mut rules: Vec<_> = outcome
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.rule)
        .collect();
    rules.sort_by_key(|rule| (std::cmp::Reverse(totals[rule.id()]), rule.id()));
    rules.dedup_by_key(|rule| rule.id());
    let mut table = String::new();
    for rule in rules {
        let (total, name) = (
            totals[rule.id()],
            if rule.code.is_some() { rule.name } else { "" },
        );
        _ = write!(
            table,
            "{}",
            format!("{total:>6}  {} {name}", rule.id()).trim_end()
        );
        if total > MAX_SHOWN_PER_RULE {
            _ = write!(
                table,
                " ({} not shown; `--format concise` lists all)",
                counted(total - MAX_SHOWN_PER_RULE, "finding")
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
