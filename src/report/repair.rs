//! What `--fix` did or would do, and what it could.

use std::{collections::BTreeMap, fmt::Write};

use serde::Serialize;

use super::{inert, json};
use crate::{
    author::Attempt,
    check::{Grounds, Outcome},
    source::paths,
    text::phrasing::{counted, thousands},
};

const MAX_FILES_SHOWN: usize = 20;

/// The fixes of one run, over all its catalogs.
#[derive(Default)]
pub struct Repairs {
    pub applied: Vec<Attempt>,
    pub dropped: Vec<Attempt>,
    /// Set for a preview, when nothing was written.
    pub diff: Option<String>,
}

/// The safe fixes by file, then every guess, then every fix that was dropped.
pub fn text(repairs: &Repairs) -> String {
    let (safe, mut guesses): (Vec<&Attempt>, Vec<&Attempt>) =
        repairs.applied.iter().partition(|fix| fix.is_safe);
    let verb = if repairs.diff.is_some() {
        "Would make"
    } else {
        "Made"
    };
    let count = |number: usize, one: &str| {
        format!(
            "{} {one}{}",
            thousands(number),
            if number == 1 { "" } else { "es" }
        )
    };
    let mut by_file: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for fix in &safe {
        by_file
            .entry(paths::display(&fix.path))
            .or_default()
            .push(&fix.title);
    }
    let mut lines = Vec::new();
    if repairs.diff.is_some() && !safe.is_empty() {
        lines.push(format!("{verb} {}.", count(safe.len(), "fix")));
    } else if !safe.is_empty() {
        lines.push(format!("{verb} {}:", count(safe.len(), "fix")));
        let hidden = by_file.len().saturating_sub(MAX_FILES_SHOWN);
        for (path, mut titles) in by_file.into_iter().take(MAX_FILES_SHOWN) {
            titles.dedup();
            lines.push(format!("  {path}: {}", titles.join("; ")));
        }
        lines.extend((hidden > 0).then(|| {
            format!(
                "  and {}; `--format json` lists all",
                counted(hidden, "more file")
            )
        }));
    }
    if !guesses.is_empty() {
        guesses.sort_by_key(|fix| fix.path.as_os_str());
        lines.push(format!(
            "{verb} {}, for you to review:",
            count(guesses.len(), "guess")
        ));
        lines.extend(
            guesses
                .iter()
                .map(|fix| format!("  {}: {}", paths::display(&fix.path), fix.title)),
        );
    }
    for Attempt {
        rule,
        path,
        title,
        objection,
        ..
    } in &repairs.dropped
    {
        let objection = objection.as_deref().unwrap_or_default();
        lines.push(format!(
            "Dropped the fix for {rule} in {} ({title}): {objection}.",
            paths::display(path)
        ));
    }
    if lines.is_empty() && repairs.diff.as_deref() == Some("") {
        lines.push("Would change nothing.".to_owned());
    }
    lines.iter().fold(String::new(), |mut text, line| {
        _ = writeln!(text, "{}", inert::line(line));
        text
    })
}

/// How many of the findings `--fix` and `--unsafe-fixes` would mend, a line for each that would mend any.
pub fn mendable(outcome: &Outcome) -> String {
    let fixes = || {
        outcome
            .diagnostics
            .iter()
            .filter_map(|diagnostic| diagnostic.finding.fix.as_ref())
    };
    let safe = fixes().filter(|fix| fix.is_safe).count();
    let mut text = String::new();
    if safe > 0 {
        _ = writeln!(
            text,
            "{} can be mended with `--fix`.",
            counted(safe, "finding")
        );
    }
    let guessed = match (fixes().count() - safe, safe) {
        (0, _) => return text,
        (count, 0) => counted(count, "finding"),
        (count, _) => format!("{} more", thousands(count)),
    };
    text + &format!("{guessed} can be mended with `--unsafe-fixes`, which guesses.\n")
}

/// The findings, with the fixes beside them.
pub fn json(outcome: &Outcome, repairs: &Repairs) -> String {
    #[derive(Serialize)]
    struct RepairReport<'a> {
        #[serde(flatten)]
        findings: json::Findings<'a>,
        fixes: Vec<FixEntry<'a>>,
        dropped_fixes: Vec<FixEntry<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        diff: Option<&'a str>,
    }
    json::render(&RepairReport {
        findings: json::Findings::of(outcome),
        fixes: repairs.applied.iter().map(FixEntry::of).collect(),
        dropped_fixes: repairs.dropped.iter().map(FixEntry::of).collect(),
        diff: repairs.diff.as_deref(),
    })
}

#[derive(Serialize)]
struct FixEntry<'a> {
    rule: &'static str,
    path: String,
    title: &'a str,
    safe: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

impl<'a> FixEntry<'a> {
    fn of(
        Attempt {
            rule,
            path,
            title,
            is_safe,
            objection,
        }: &'a Attempt,
    ) -> Self {
        Self {
            rule,
            path: paths::display(path),
            title,
            safe: *is_safe,
            reason: objection.as_deref(),
        }
    }
}

/// The two ways on, where only their place or a prompt file's name has put plain Agent Skills under the `catalog` profile.
pub fn profile_hint(outcome: &Outcome) -> String {
    let any = |holds: fn(&Grounds) -> bool| {
        !outcome.diagnostics.is_empty() && outcome.grounds.iter().any(holds)
    };
    let mut hint = "\n".to_owned();
    if any(|grounds| grounds.may_want_standard) {
        hint += "No skill here follows the catalog's convention.\n";
    } else if !any(|grounds| {
        grounds
            .convention
            .as_ref()
            .is_some_and(|sign| sign.may_be_chance)
    }) {
        return String::new();
    }
    if outcome.has_withheld_catalog_fixes {
        hint += "To add its keys and files, run `skillkit validate --profile catalog --fix`.\n";
    }
    hint + "For plain Agent Skills, pass `--profile standard`, or put `profile = \"standard\"` in skillkit.toml.\n"
}
