use crate::{
    check::Outcome,
    config::Severity,
    text::phrasing::{counted, series},
};

/// The line that ends a run: what was checked, and what was found.
pub fn summary(outcome: &Outcome) -> String {
    let beyond = match outcome.baselined {
        0 => String::new(),
        accepted => format!(
            ", apart from {} in the baseline",
            counted(accepted, "finding")
        ),
    };
    let since = outcome.since.as_ref().map(|since| {
        let older = (since.older > 0)
            .then(|| format!(" ({} not shown)", counted(since.older, "older finding")));
        format!(
            " since `{}`{}",
            super::inert::line(&since.revision),
            older.unwrap_or_default()
        )
    });
    format!(
        "Checked {}: {}{}{beyond}.",
        counted(outcome.skills.len(), "skill"),
        problems(outcome),
        since.unwrap_or_default()
    )
}

/// "no problems", "1 error and 2 warnings".
pub fn problems(outcome: &Outcome) -> String {
    let counts = [Severity::Error, Severity::Warning]
        .map(|severity| (outcome.count(severity), severity.name()));
    let found: Vec<String> = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    if found.is_empty() {
        "no problems".to_owned()
    } else {
        series(found, "and")
    }
}
