//! The entries that a baseline no longer needs, in whole or in part, and the findings that it may accept wrongly.

use crate::{
    check::{Baseline, Diagnostic, Surplus},
    source::paths,
    text::{
        phrasing::{counted, thousands},
        secrets,
    },
};

const MAX_SHOWN: usize = 10;

/// Lines for stderr; none if there are no `entries`.
pub fn unneeded(baseline: &Baseline, entries: &[Surplus]) -> Vec<String> {
    let (gone, fewer): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.found == 0);
    let removal = match gone.len() {
        1 => "1 baseline entry is no longer needed; `--write-baseline` removes it:".to_owned(),
        many => format!(
            "{} baseline entries are no longer needed; `--write-baseline` removes them:",
            thousands(many)
        ),
    };
    let fall = match fewer.len() {
        1 => "The count of 1 baseline entry falls; `--write-baseline` lowers it:".to_owned(),
        many => format!(
            "The counts of {} baseline entries fall; `--write-baseline` lowers them:",
            thousands(many)
        ),
    };
    [list(baseline, removal, &gone), list(baseline, fall, &fewer)].concat()
}

/// Lines for stderr on the findings that a baseline of version 1 accepts by their file and rule alone.
pub fn doubtful(findings: &[Diagnostic]) -> Vec<String> {
    if findings.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "The baseline is of version 1, and accepts {} by file and rule alone. Check that none is new, then run `--write-baseline`:",
        counted(findings.len(), "finding")
    )];
    for Diagnostic { rule, finding, .. } in findings {
        let (path, line) = (
            paths::display(&finding.place.file.path),
            finding.place.start().line,
        );
        let message = secrets::mask(&finding.message);
        lines.push(format!("  {path}:{line}: [{}] {message}", rule.id()));
    }
    lines
}

fn list(baseline: &Baseline, headline: String, entries: &[&Surplus]) -> Vec<String> {
    if entries.is_empty() {
        return Vec::new();
    }
    let (shown, rest) = entries.split_at(entries.len().min(MAX_SHOWN));
    let more = (!rest.is_empty()).then(|| format!("  and {} more", thousands(rest.len())));
    std::iter::once(headline)
        .chain(
            shown
                .iter()
                .copied()
                .map(|surplus| describe(baseline, surplus)),
        )
        .chain(more)
        .collect()
}

fn describe(baseline: &Baseline, surplus: &Surplus) -> String {
    let Surplus {
        entry,
        accepted,
        found,
    } = surplus;
    let path = paths::display(&baseline.locate(entry));
    let mut line = format!("  {path}: [{}]", entry.rule);
    if !entry.known_by.text().is_empty() {
        line += &format!(" {}", secrets::mask(entry.known_by.text()));
    }
    match (*accepted, *found) {
        (1, _) => line,
        (accepted, 0) => format!("{line} ({} times)", thousands(accepted)),
        (accepted, found) => format!(
            "{line} (from {} to {})",
            thousands(accepted),
            thousands(found)
        ),
    }
}
