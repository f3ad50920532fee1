//! The totals and the ranked tasks.

use super::{
    filter::Filter,
    parts::{badge, finding, is_shared, section},
};
use crate::{
    audit::{Audit, Row, Task},
    config::Severity,
    report::audit::wording,
    text::phrasing::{counted, thousands},
};

/// The rest of a task's findings are in the rows of their skills.
const MOST_FINDINGS_PER_TASK: usize = 8;

pub fn totals(audit: &Audit<'_>) -> String {
    let content = |title: &str, count: usize, extent: &str| {
        format!(
            "<span>{title}</span> <b>{}</b> <small>{extent}</small>",
            thousands(count)
        )
    };
    let of_all = format!("of {}", thousands(audit.rows.len()));
    let mut tiles = Filter::valid().button(
        "class=valid",
        &content("Valid skills", audit.valid_skills(), &of_all),
    );
    for (title, severity) in [
        ("Errors", Severity::Error),
        ("Warnings", Severity::Warning),
        ("Advice", Severity::Advice),
    ] {
        let title = if audit.changes.is_some() {
            format!("New {}", title.to_lowercase())
        } else {
            title.to_owned()
        };
        let has_one = |row: &&Row<'_>| {
            row.findings
                .iter()
                .any(|&at| audit.outcome.diagnostics[at].severity == severity)
        };
        let (class, extent) = match (
            audit.outcome.count(severity),
            audit.rows.iter().filter(has_one).count(),
        ) {
            (0, _) => ("none disabled", String::new()),
            (_, 0) => (severity.name(), "outside the skills".to_owned()),
            (_, skills) => (severity.name(), format!("for {}", counted(skills, "skill"))),
        };
        let content = content(&title, audit.outcome.count(severity), &extent);
        tiles += &Filter::severity(severity).button(&format!("class={class}"), &content);
    }
    format!("<div class=totals>{tiles}</div>\n")
}

pub fn tasks(audit: &Audit<'_>) -> String {
    let in_a_row = audit.findings_in_rows();
    let tasks: String = audit
        .tasks
        .iter()
        .map(|own| task(own, &in_a_row, audit))
        .collect();
    let body = match (tasks.is_empty(), audit.changes.is_some()) {
        (true, true) => "<p class=clear>Nothing new to do.</p>".to_owned(),
        (true, false) => {
            "<p class=clear>Nothing to do: no errors, no warnings and no advice.</p>".to_owned()
        }
        (false, _) => format!("<ol class=tasks>\n{tasks}</ol>"),
    };
    section("to-do", "What to do first", &body)
}

fn task(task: &Task, in_a_row: &[bool], audit: &Audit<'_>) -> String {
    let found = |at: usize| &audit.outcome.diagnostics[at];
    let is_shown = |&(rank, &at): &(usize, &usize)| {
        rank < MOST_FINDINGS_PER_TASK || !in_a_row[at] || is_shared(found(at))
    };
    let shown = task.findings.iter().enumerate().filter(is_shown);
    let shown: Vec<String> = shown
        .map(|(_, &at)| format!("<li>{}</li>\n", finding(found(at), audit)))
        .collect();
    let rest = match task.findings.len() - shown.len() {
        0 => String::new(),
        rest => format!(
            "<span class=note>and {}</span> ",
            counted(rest, "more finding")
        ),
    };
    let show_all = match task.skills.len() {
        0 => String::new(),
        1 => Filter::task(task).button("class=action", "Show the skill in the table"),
        all => Filter::task(task).button(
            "class=action",
            &format!("Show all {} skills in the table", thousands(all)),
        ),
    };
    let fixed = wording::fixed_share(task)
        .map(|share| format!("<span class=fixes><code>validate --fix</code> does {share}</span>"))
        .unwrap_or_default();
    format!(
        "<li><details><summary>{}<b>{}</b>{fixed}<span class=extent>{}</span></summary>\n\
         <ul class=findings>{}</ul><p class=rest>{rest}{show_all}</p></details></li>\n",
        badge(task.severity, task.severity.name()),
        task.title,
        wording::extent(task, audit),
        shown.concat(),
    )
}
