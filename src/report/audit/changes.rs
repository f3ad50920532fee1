//! What `audit --since` leads with: labelled lines, which each rendering escapes and draws, and the JSON.

use serde_json::{Value, json};

use crate::{
    audit::{Audit, Changes, Growth},
    text::phrasing::{counted, thousands},
};

/// The JSON has the rest.
const MAX_NAMED: usize = 30;

pub struct Lead {
    pub title: String,
    /// Each label and its text, in which backticks mark names as they do in a finding's message.
    pub lines: Vec<(&'static str, String)>,
}

pub fn lead(audit: &Audit<'_>) -> Option<Lead> {
    let Changes {
        revision,
        added,
        removed,
        changed,
        overlaps,
        tokens,
        listings,
    } = audit.changes.as_ref()?;
    let mut lines = Vec::new();
    for (label, names) in [("Added", added), ("Removed", removed), ("Changed", changed)] {
        lines.extend(
            some_of(names.iter().map(|name| format!("`{name}`"))).map(|text| (label, text)),
        );
    }
    if lines.is_empty() {
        lines.push(("Skills", "none added, removed or changed".to_owned()));
    }
    let pairs = overlaps.iter().map(|overlap| {
        let [a, b] = audit.names(overlap);
        format!("`{a}` with `{b}` ({}% alike)", overlap.percent)
    });
    lines.push((
        "Overlaps",
        some_of(pairs).map_or_else(|| "none new".to_owned(), |pairs| format!("new: {pairs}")),
    ));
    lines.push((
        "Tokens",
        format!("{} in all SKILL.md files, estimated", growth(*tokens)),
    ));
    let listed = listings
        .iter()
        .map(|(host, characters)| format!("{} {}", host.facts().title, growth(*characters)));
    lines.extend(some_of(listed).map(|text| ("Listing", format!("{text} characters"))));
    let older = audit.outcome.since.as_ref().map_or(0, |since| since.older);
    if older > 0 {
        lines.push((
            "Findings",
            format!(
                "only new ones follow, without {}",
                counted(older, "older one")
            ),
        ));
    }
    Some(Lead {
        title: format!("Since `{revision}`"),
        lines,
    })
}

pub fn json(audit: &Audit<'_>) -> Option<Value> {
    let Changes {
        revision,
        added,
        removed,
        changed,
        overlaps,
        tokens,
        listings,
    } = audit.changes.as_ref()?;
    let overlaps = overlaps
        .iter()
        .map(|overlap| json!({ "skills": audit.names(overlap), "percent": overlap.percent }));
    let listings = listings
        .iter()
        .map(|(host, it)| json!({ "host": host, "before": it.before, "after": it.after }));
    Some(json!({
        "revision": revision,
        "added": added,
        "removed": removed,
        "changed": changed,
        "overlaps": overlaps.collect::<Vec<_>>(),
        "tokens": tokens,
        "listings": listings.collect::<Vec<_>>(),
    }))
}

fn some_of(items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let rest = items
        .len()
        .checked_sub(MAX_NAMED)
        .filter(|&rest| rest > 0)
        .map(|rest| format!("and {} more", thousands(rest)));
    Some(
        items
            .take(MAX_NAMED)
            .chain(rest)
            .collect::<Vec<_>>()
            .join(", "),
    )
    .filter(|text| !text.is_empty())
}

/// "1,200 (+85)".
fn growth(Growth { before, after }: Growth) -> String {
    match after.abs_diff(before) {
        0 => format!("{} (unchanged)", thousands(after)),
        by => format!(
            "{} ({}{})",
            thousands(after),
            if after > before { '+' } else { '-' },
            thousands(by)
        ),
    }
}
