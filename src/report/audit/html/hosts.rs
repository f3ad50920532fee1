//! The skill by host grid.

use super::{
    escape::{message, text},
    links::Links,
    parts::section,
};
use crate::{
    audit::{Audit, Row},
    hosts::{Fate, Host},
    report::audit::host_grid::{self, HostGrid},
};

pub fn grid(audit: &Audit<'_>, links: &Links<'_>) -> String {
    let grid = HostGrid::of(audit);
    let heads = grid.hosts.iter().zip(grid.totals()).map(|(host, total)| {
        format!(
            "<th scope=col>{}<br><small>loads {total}</small></th>",
            host.facts().title
        )
    });
    let head = format!(
        "<thead><tr><th scope=col>Skill</th>{}<th scope=col>Why</th></tr></thead>",
        heads.collect::<String>()
    );
    let mut rows: String = grid.failing.iter().map(|row| skill(row, links)).collect();
    if !grid.sound.is_empty() {
        let cells: String = grid
            .hosts
            .iter()
            .map(|&host| cell(host, Fate::Loads, ""))
            .collect();
        rows += &format!(
            "<tr><th scope=row>{}</th>{cells}<td></td></tr>\n",
            grid.rest()
        );
    }
    let table = format!(
        "<div class=scroll tabindex=0><table class=hosts>{head}\n<tbody>{rows}</tbody></table></div>"
    );
    section("hosts", host_grid::TITLE, &table)
}

fn skill(row: &Row<'_>, links: &Links<'_>) -> String {
    let cells: String = row
        .hosts
        .iter()
        .map(|(host, verdict)| cell(*host, verdict.fate, &verdict.reason()))
        .collect();
    let (name, reasons) = (links.to(row.skill), message(&host_grid::reasons(row)));
    format!("<tr><th scope=row>{name}</th>{cells}<td>{reasons}</td></tr>\n")
}

fn cell(host: Host, fate: Fate, reason: &str) -> String {
    let tone = match fate {
        Fate::Loads => "passed",
        Fate::Misread => "warning",
        Fate::Dropped => "error",
    };
    // A narrow screen has no columns, so each cell names its host.
    let (host, reason) = (host.facts().title, text(reason));
    format!(
        "<td data-host=\"{host}\"><span class=\"badge {tone}\" title=\"{reason}\">{}</span></td>",
        fate.name()
    )
}
