//! The skill by host grid.

use super::{
    escape::{message, text},
    section, skills,
};
use crate::{
    audit::{Audit, Row},
    loaders::Fate,
    report::audit::host_grid::{self, HostGrid},
};

pub fn grid(audit: &Audit<'_>) -> String {
    let grid = HostGrid::of(audit);
    let heads = grid
        .hosts
        .iter()
        .zip(grid.totals())
        .map(|(host, total)| format!("<th scope=col>{}<br><small>loads {total}</small></th>", host.facts().title));
    let head =
        format!("<thead><tr><th scope=col>Skill</th>{}<th scope=col>Why</th></tr></thead>", heads.collect::<String>());
    let mut rows: String = grid.failing.iter().map(|row| skill(row, audit)).collect();
    if !grid.sound.is_empty() {
        let cells = cell(Fate::Loads, "").repeat(grid.hosts.len());
        rows += &format!("<tr><th scope=row>{}</th>{cells}<td></td></tr>\n", grid.rest());
    }
    let table = format!("<div class=scroll tabindex=0><table class=hosts>{head}\n<tbody>{rows}</tbody></table></div>");
    section("hosts", host_grid::TITLE, &table)
}

fn skill(row: &Row<'_>, audit: &Audit<'_>) -> String {
    let cells: String = row.hosts.iter().map(|(_, verdict)| cell(verdict.fate, &verdict.reason())).collect();
    let (name, reasons) = (skills::link(row.skill, audit), message(&host_grid::reasons(row)));
    format!("<tr><th scope=row>{name}</th>{cells}<td>{reasons}</td></tr>\n")
}

fn cell(fate: Fate, reason: &str) -> String {
    let tone = match fate {
        Fate::Loads => "passed",
        Fate::Misread => "warning",
        Fate::Dropped => "error",
    };
    format!("<td><span class=\"badge {tone}\" title=\"{}\">{}</span></td>", text(reason), fate.name())
}
