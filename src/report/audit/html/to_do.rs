//! The totals and the ranked tasks.

use super::{
    filter::Filter,
    findings,
    markup::{Html, html},
    parts::{badge, chips, command, section},
};
use crate::{
    audit::{Audit, Task},
    config::Severity,
    report::audit::wording,
    text::phrasing::{counted, thousands},
};

/// The rest of a task's findings are in the rows of their skills.
const MAX_FINDINGS_PER_TASK: usize = 8;

pub fn totals(audit: &Audit<'_>) -> Html {
    let of_all = format!("of {}", thousands(audit.rows.len()));
    let mut tiles = Filter::valid().button(
        html!("class=valid"),
        tile("Valid skills", audit.valid_skills(), &of_all),
    );
    tiles += severity_tile("Errors", Severity::Error, audit);
    tiles += severity_tile("Warnings", Severity::Warning, audit);
    tiles += severity_tile("Advice", Severity::Advice, audit);
    html!("<div class=totals>{tiles}</div>\n", tiles)
}

fn severity_tile(title: &str, severity: Severity, audit: &Audit<'_>) -> Html {
    let title = match audit.changes {
        Some(_) => format!("New {}", title.to_lowercase()),
        None => title.to_owned(),
    };
    let (filter, count) = (Filter::severity(severity), audit.outcome.count(severity));
    if count == 0 {
        return filter.button(html!("class=none disabled"), tile(&title, 0, ""));
    }
    let rows = audit.rows.iter();
    let extent = match rows
        .filter(|row| audit.count(&row.findings, severity) > 0)
        .count()
    {
        0 => "outside the skills".to_owned(),
        skills => format!("for {}", counted(skills, "skill")),
    };
    filter.button(
        html!("class={tone}", tone = severity.name()),
        tile(&title, count, &extent),
    )
}

fn tile(title: &str, count: usize, extent: &str) -> Html {
    html!(
        "<span>{title}</span> <b>{count}</b> <small>{extent}</small>",
        title,
        count,
        extent
    )
}

pub fn tasks(audit: &Audit<'_>) -> Html {
    let is_in_row = audit.findings_in_rows();
    let tasks: Html = audit
        .tasks
        .iter()
        .map(|own| task(own, &is_in_row, audit))
        .collect();
    let body = match (tasks.is_empty(), audit.changes.is_some()) {
        (true, true) => html!("<p class=clear>Nothing new to do.</p>"),
        (true, false) => {
            html!("<p class=clear>Nothing to do: no errors, no warnings and no advice.</p>")
        }
        (false, _) => html!(
            "{fixes}<ol class=tasks>\n{tasks}</ol>",
            fixes = all_fixes(audit),
            tasks
        ),
    };
    section("to-do", "What to do first", body)
}

fn all_fixes(audit: &Audit<'_>) -> Option<Html> {
    let fixable = Some(audit.fixable()).filter(|&count| count > 0)?;
    Some(html!(
        "<p class=run>{command} fixes {findings}.</p>\n",
        command = command(&audit.commands.fix()),
        findings = counted(fixable, "finding"),
    ))
}

fn task(task: &Task, is_in_row: &[bool], audit: &Audit<'_>) -> Html {
    let (mut items, mut left_out) = (Html::default(), 0);
    for (rank, &at) in task.findings.iter().enumerate() {
        let found = &audit.outcome.diagnostics[at];
        // Only here is there room for these two kinds.
        if rank < MAX_FINDINGS_PER_TASK || !is_in_row[at] || findings::is_shared(found) {
            items += html!("<li>{item}</li>\n", item = findings::in_full(found, audit));
        } else {
            left_out += 1;
        }
    }
    let more = counted(left_out, "more finding");
    let share = wording::fixed_share(task);
    html!(
        "<li><details><summary>{badge}<b>{title}</b>{fixes}<span class=extent>{extent}</span></summary>\n\
         <div class=task>{run}{rules}<ul class=findings>{items}</ul><p class=rest>{more}{show_all}</p></div>\
         </details></li>\n",
        badge = badge(task.severity, task.severity.name()),
        title = task.title,
        fixes = share
            .as_ref()
            .map(|share| html!("<span class=fixes>{share} can be fixed</span>", share)),
        extent = wording::extent(task, audit),
        run = share.as_ref().map(|share| html!(
            "<p class=run>{command} fixes {share}.</p>",
            command = command(&audit.commands.fix()),
            share
        )),
        rules = chips(task.rules.iter().map(|rule| rule_chip(rule))),
        items,
        more = (left_out > 0).then(|| html!("<span class=note>and {more}</span> ", more)),
        show_all = show_all(task),
    )
}

fn rule_chip(rule: &str) -> Html {
    html!(
        "{filter}, explained by {command}",
        filter = Filter::rule(rule).link(rule),
        command = command(&format!("skillkit rules {rule}")),
    )
}

fn show_all(task: &Task) -> Option<Html> {
    let label = match task.skills.len() {
        0 => return None,
        1 => "Show the skill in the table".to_owned(),
        all => format!("Show all {} skills in the table", thousands(all)),
    };
    Some(Filter::task(task).button(html!("class=action"), label))
}
