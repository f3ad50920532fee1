//! The report for plain Agent Skills that were checked under `catalog` only because it is the default.

use std::{fmt::Write, path::PathBuf};

use super::{Style, human, inert, repair, summary};
use crate::{
    check::Outcome,
    rules::{RULES, Rule},
    text::phrasing::{clip, shell_word},
};

const MOST_RULES_LISTED: usize = 7;

/// What `standard` found, in full; then, in a few lines, what `catalog` adds. `paths` are the command's own.
pub fn render(standard: &Outcome, catalog: &Outcome, paths: &[PathBuf], style: Style) -> String {
    let quoted = |path: &PathBuf| format!(" {}", shell_word(&inert::line(&path.to_string_lossy())));
    let paths: String = paths.iter().map(quoted).collect();
    let count = |outcome: &Outcome, rule: &Rule| {
        outcome
            .diagnostics
            .iter()
            .filter(|found| found.rule == rule)
            .count()
    };
    let added = RULES.iter().map(|&rule| {
        (
            count(catalog, rule).saturating_sub(count(standard, rule)),
            rule,
        )
    });
    let added: Vec<(usize, &Rule)> = added.filter(|&(count, _)| count > 0).collect();

    let mut text = human::findings(standard, style);
    _ = writeln!(
        text,
        "As plain Agent Skills: {}.\n{}",
        summary::problems(standard),
        repair::mendable(standard)
    );
    text += "The default profile, `catalog`, also asks for a README, a prompt file and its own keys. It adds:\n";
    for (count, rule) in added.iter().take(MOST_RULES_LISTED) {
        _ = writeln!(
            text,
            "{count:>6}  {}  {}",
            rule.id(),
            clip(&rule.summary(), 100)
        );
    }
    if added.len() > MOST_RULES_LISTED {
        _ = writeln!(
            text,
            "{:>6}  others",
            added[MOST_RULES_LISTED..]
                .iter()
                .map(|(count, _)| count)
                .sum::<usize>()
        );
    }
    _ = writeln!(text, "{}\n", summary::summary(catalog));
    _ = writeln!(
        text,
        "To take up the catalog's conventions:  skillkit validate{paths} --profile catalog --fix"
    );
    _ = writeln!(
        text,
        "To keep plain Agent Skills for good:   skillkit init --profile standard --no-index"
    );
    _ = writeln!(
        text,
        "To check them as such just this once:  skillkit validate{paths} --profile standard"
    );
    text
}
