//! The audit for a pull request or a CI summary, both of which limit its size.

use std::fmt::Write;

use super::{
    host_grid::{self, HostGrid},
    model_view, wording,
};
use crate::{
    audit::{Audit, Row, Task, coded_rules},
    hosts::Fate,
    report::inert,
    ship::Abilities,
    syntax::markdown::escape,
    text::{
        phrasing::{clip, counted, thousands},
        secrets,
    },
};

const MAX_FINDINGS_PER_TASK: usize = 25;
const MAX_FAILING_SKILLS: usize = 40;
const MAX_FACTS_PER_RULE: usize = 10;
const MAX_OVERLAPS: usize = 10;
const MAX_SKILLS: usize = 150;
const MAX_MESSAGE_CHARACTERS: usize = 1_000;

pub fn render(audit: &Audit<'_>) -> String {
    let mut page = "# Skill audit\n\n".to_owned();
    if let Some(lead) = super::changes::lead(audit) {
        let lines: String = lead
            .lines
            .iter()
            .map(|(label, text)| format!("- **{label}:** {}\n", message(text)))
            .collect();
        _ = writeln!(page, "## {}\n\n{lines}", message(&lead.title));
    }
    _ = writeln!(page, "{}", wording::headline(audit));
    for omission in wording::omissions(audit) {
        _ = writeln!(page, "\n{}", message(&omission));
    }
    if !audit.tasks.is_empty() {
        page += &to_do(audit);
        page.extend(audit.tasks.iter().map(|task| findings(task, audit)));
    }
    if audit.rows.len() == 1 {
        page += &abilities(&audit.abilities()[0]);
    }
    // A pull request's comment has no room for what the change did not touch.
    if audit.changes.is_some() {
        return page;
    }
    page + &listings(audit) + &hosts(audit) + &overlaps(audit) + &facts(audit) + &inventory(audit)
}

fn to_do(audit: &Audit<'_>) -> String {
    let mut rows = Vec::new();
    for (task, rank) in audit.tasks.iter().zip(1_usize..) {
        rows.push(vec![
            rank.to_string(),
            text(task.title),
            task.severity.name().into(),
            wording::extent(task, audit),
            wording::fixed_share(task).unwrap_or_else(|| "none".to_owned()),
        ]);
    }
    let header = ["#", "Task", "Severity", "Extent", "Can be fixed"];
    let mut section = format!(
        "\n## What to do first\n\n{}",
        table(&header, rows.into_iter())
    );
    if audit.fixable() > 0 {
        let (command, findings) = (
            code(&audit.commands.fix()),
            counted(audit.fixable(), "finding"),
        );
        _ = writeln!(section, "\n{command} fixes {findings}.");
    }
    section
}

fn findings(task: &Task, audit: &Audit<'_>) -> String {
    let mut list = String::new();
    for diagnostic in task
        .findings
        .iter()
        .take(MAX_FINDINGS_PER_TASK)
        .map(|&at| &audit.outcome.diagnostics[at])
    {
        let place = wording::location(diagnostic, audit)
            .map(|place| code(&place) + ": ")
            .unwrap_or_default();
        let (fault, help) = (
            message(&diagnostic.finding.message),
            message(&diagnostic.finding.help),
        );
        _ = writeln!(
            list,
            "- **{}** {place}{fault}. *Help:* {help}",
            diagnostic.rule.id()
        );
    }
    folded(
        task.title,
        &(list + &left_out(task.findings.len(), MAX_FINDINGS_PER_TASK, "more finding")),
    )
}

fn abilities(abilities: &Abilities) -> String {
    let mut list = String::new();
    for (label, items) in abilities.labelled() {
        let items: Vec<String> = items
            .iter()
            .map(|item| code(&secrets::mask(item)))
            .collect();
        _ = writeln!(list, "- **{label}:** {}", items.join(", "));
    }
    if list.is_empty() {
        return list;
    }
    format!("\n## What it can do\n\n{list}")
}

fn hosts(audit: &Audit<'_>) -> String {
    let grid = HostGrid::of(audit);
    let titles = grid.hosts.iter().map(|host| host.facts().title);
    let header: Vec<&str> = ["Skill"].into_iter().chain(titles).chain(["Why"]).collect();
    let line =
        |first: String, cells: Vec<String>, last: String| [vec![first], cells, vec![last]].concat();
    let mut rows = Vec::new();
    for row in grid.failing.iter().take(MAX_FAILING_SKILLS) {
        let mut cells = host_grid::cells(&[row]);
        for (cell, (_, verdict)) in cells.iter_mut().zip(&row.hosts) {
            if verdict.fate != Fate::Loads {
                *cell = format!("**{cell}**");
            }
        }
        rows.push(line(code(&row.skill.name), cells, reasons(row)));
    }
    if !grid.sound.is_empty() {
        rows.push(line(
            grid.rest(),
            host_grid::cells(&grid.sound),
            String::new(),
        ));
    }
    if !grid.failing.is_empty() {
        rows.push(line("Can load".to_owned(), grid.totals(), String::new()));
    }
    let rest = left_out(grid.failing.len(), MAX_FAILING_SKILLS, "more skill");
    format!(
        "\n## {}\n\n{}{rest}",
        host_grid::TITLE,
        table(&header, rows.into_iter())
    )
}

fn reasons(row: &Row<'_>) -> String {
    let mut lines = Vec::new();
    for note in host_grid::faults(row) {
        lines.push(format!("{}: {}", note.host_titles(), message(&note.reason)));
    }
    lines.join("<br>")
}

fn facts(audit: &Audit<'_>) -> String {
    if audit.facts.is_empty() {
        return String::new();
    }
    let mut section = format!("\n## {}\n\n{}\n", wording::FACTS_TITLE, wording::FACTS_NOTE);
    for (rule, facts) in audit.facts_by_rule() {
        let mut rows = Vec::new();
        for fact in facts.iter().take(MAX_FACTS_PER_RULE) {
            let place = wording::location(fact, audit).map(|place| code(&place));
            rows.push(vec![
                place.unwrap_or_default(),
                message(&fact.finding.message),
            ]);
        }
        let rest = left_out(facts.len(), MAX_FACTS_PER_RULE, "more fact");
        let title = format!("{rule}: {}", counted(facts.len(), "fact"));
        section += &folded(
            &title,
            &(table(&["Where", "What"], rows.into_iter()) + &rest),
        );
    }
    section
}

fn overlaps(audit: &Audit<'_>) -> String {
    if audit.overlaps.is_empty() {
        return String::new();
    }
    let rows = audit.overlaps.iter().take(MAX_OVERLAPS).map(|overlap| {
        let [a, b] = audit.names(overlap).map(code);
        vec![
            a,
            b,
            format!("{}%", overlap.percent),
            short(&wording::shared(overlap), 120),
        ]
    });
    let (table, rest) = (
        table(&["Skill", "Skill", "Alike", "Shared"], rows),
        left_out(audit.overlaps.len(), MAX_OVERLAPS, "more pair"),
    );
    format!("\n## Competing skills\n\n{table}{rest}")
}

fn listings(audit: &Audit<'_>) -> String {
    let mut rows = Vec::new();
    for view in audit.catalog.host_views() {
        let title = view.host.facts().title.to_owned();
        rows.push(
            [title]
                .into_iter()
                .chain(model_view::cells(view, audit))
                .collect(),
        );
    }
    let columns: Vec<&str> = ["Host"].into_iter().chain(model_view::COLUMNS).collect();
    let mut section = format!(
        "\n## {}\n\n{}",
        model_view::TITLE,
        table(&columns, rows.into_iter())
    );
    for remark in model_view::remarks(audit) {
        _ = writeln!(section, "\n{}", message(&remark));
    }
    section
}

fn inventory(audit: &Audit<'_>) -> String {
    let mut section = "\n## Inventory\n".to_owned();
    for (title, counts) in audit.tallies.groups() {
        let counts: Vec<String> = counts
            .iter()
            .map(|(value, count)| format!("{value} ({})", thousands(*count)))
            .collect();
        _ = writeln!(
            section,
            "\n**{title}:** {}",
            short(&counts.join(", "), MAX_MESSAGE_CHARACTERS)
        );
    }
    let mut rows: Vec<&Row<'_>> = audit.rows.iter().collect();
    rows.sort_by_key(|row| (row.is_valid, row.findings.is_empty()));
    let mut header = vec!["Skill", "Category", "Tier", "Tokens, estimated"];
    header.extend(coded_rules().map(|rule| rule.id()).chain(["Description"]));
    let matrix = table(&header, rows.iter().take(MAX_SKILLS).map(|row| skill(row)));
    let rest = left_out(rows.len(), MAX_SKILLS, "more skill");
    section
        + &folded(
            "Each skill, V-01 to V-10",
            &format!("{matrix}\n{}.\n{rest}", wording::legend()),
        )
}

fn skill(row: &Row<'_>) -> Vec<String> {
    let [category, tier] =
        [row.category, row.tier].map(|value| short(value.unwrap_or_default(), 40));
    let mut cells = vec![
        code(&row.skill.name),
        category,
        tier,
        thousands(row.skill.tokens()),
    ];
    cells.extend(
        row.verdicts
            .iter()
            .map(|&verdict| wording::verdict(verdict).0.to_owned()),
    );
    cells.push(short(
        row.skill
            .description()
            .map_or("", |description| &description.value),
        120,
    ));
    cells
}

fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = format!(
        "| {} |\n|{}\n",
        header.join(" | "),
        "---|".repeat(header.len())
    );
    rows.fold(head, |table, cells| {
        table + "| " + &cells.join(" | ") + " |\n"
    })
}

fn folded(summary: &str, body: &str) -> String {
    format!("\n<details>\n<summary>{summary}</summary>\n\n{body}\n</details>\n")
}

fn left_out(count: usize, shown: usize, noun: &str) -> String {
    match count.saturating_sub(shown) {
        0 => String::new(),
        rest => format!(
            "\nThe HTML and JSON reports have {}.\n",
            counted(rest, noun)
        ),
    }
}

/// Masked before it is cut, since half a credential is no longer recognised.
fn short(user_text: &str, limit: usize) -> String {
    text(&clip(&secrets::mask(user_text), limit))
}

/// Not every renderer honours a backslash before `<`, and all honour the entity.
fn text(user_text: &str) -> String {
    inert::line(&escape(user_text).replace("\\<", "&lt;")).into_owned()
}

/// In a code span where nothing in it could end the span, a cell or an element.
fn code(user_text: &str) -> String {
    if user_text.contains(['`', '|', '<', '\\']) {
        text(user_text)
    } else {
        format!("`{}`", inert::line(user_text))
    }
}

fn message(message: &str) -> String {
    let render = |(piece, is_code): (&str, bool)| {
        if is_code {
            return code(piece);
        }
        let space = |is_there: bool| if is_there { " " } else { "" };
        format!(
            "{}{}{}",
            space(piece.starts_with(' ')),
            text(piece),
            space(piece.ends_with(' ') && piece != " ")
        )
    };
    // Cut inside a code span, the message would lose them all.
    let clipped = clip(message, MAX_MESSAGE_CHARACTERS);
    let closing = if clipped != message && clipped.matches('`').count() % 2 == 1 {
        "`"
    } else {
        ""
    };
    let rendered: String = wording::pieces(&format!("{clipped}{closing}"))
        .into_iter()
        .map(render)
        .collect();
    inert::line(&rendered).into_owned()
}
