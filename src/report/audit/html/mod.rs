//! The audit as one page. It is whole without its script, which adds searching, sorting and opening.

mod charts;
mod escape;
mod hosts;
mod skills;

use std::fmt::Write;

use escape::{message, text};

use super::wording;
use crate::{
    audit::{Audit, Task},
    check::Diagnostic,
    config::Severity,
    source::paths,
    text::phrasing::thousands,
};

/// Nothing may be fetched, whatever the page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The rest of a task's findings are in the rows of their skills.
const MOST_FINDINGS_PER_TASK: usize = 8;

pub fn render(audit: &Audit<'_>) -> String {
    let name = text(&paths::name(audit.catalog.root()));
    let notes: String =
        audit.skipped.iter().map(|skipped| format!("<p class=note>{}</p>", message(&skipped.to_string()))).collect();
    format!(
        "<!doctype html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n<link rel=icon href=\"data:,\">\n\
         <title>Skill audit: {name}</title>\n<style>\n{style}</style>\n\
         <noscript><style>.detail[hidden] {{ display: table-row }} .tools {{ display: none }}</style></noscript>\n\
         </head>\n<body>\n<header>\n<div><p class=eyebrow>Skill audit</p><h1>{name}</h1></div>\n\
         <nav><a href=#to-do>To do</a><a href=#hosts>Hosts</a><a href=#cost>Context cost</a><a href=#overlaps>Overlaps</a>\
         <a href=#skills>Skills</a></nav>\n</header>\n<main>\n{changes}{totals}{notes}{to_do}{hosts}\
         <div class=columns>\n{cost}{grid}</div>\n{overlaps}{skills}</main>\n\
         <footer>Made by skillkit {version}. Tokens and listing sizes are estimates. \
         <code>skillkit rules RULE</code> explains a finding.</footer>\n<script>\n{script}</script>\n</body>\n</html>\n",
        style = include_str!("page.css"),
        changes = changes(audit),
        totals = totals(audit),
        to_do = to_do(audit),
        hosts = hosts::grid(audit),
        cost = charts::cost(audit),
        grid = charts::grid(audit),
        overlaps = charts::overlaps(audit),
        skills = skills::table(audit),
        version = env!("CARGO_PKG_VERSION"),
        script = include_str!("page.js"),
    )
}

fn changes(audit: &Audit<'_>) -> String {
    let Some(lead) = super::changes::lead(audit) else { return String::new() };
    let lines: String =
        lead.lines.iter().map(|(label, text)| format!("<p><b>{label}:</b> {}</p>\n", message(text))).collect();
    section("changes", &message(&lead.title), &lines)
}

fn totals(audit: &Audit<'_>) -> String {
    let (valid, all) = (thousands(audit.valid_skills()), thousands(audit.rows.len()));
    let mut tiles = format!("<div><dt>Valid skills</dt><dd>{valid} <small>of {all}</small></dd></div>");
    for (title, severity) in
        [("Errors", Severity::Error), ("Warnings", Severity::Warning), ("Advice", Severity::Advice)]
    {
        let count = audit.outcome.count(severity);
        let class = if count == 0 { "none" } else { severity.name() };
        _ = write!(tiles, "<div class={class}><dt>{title}</dt><dd>{}</dd></div>", thousands(count));
    }
    format!("<dl class=totals>{tiles}</dl>\n")
}

fn to_do(audit: &Audit<'_>) -> String {
    let tasks: String = audit.tasks.iter().enumerate().map(|(rank, own)| task(rank, own, audit)).collect();
    let body = if tasks.is_empty() {
        "<p class=clear>Nothing to do: no errors, no warnings and no advice.</p>".to_owned()
    } else {
        format!("<ol class=tasks>\n{tasks}</ol>")
    };
    section("to-do", "What to do first", &body)
}

fn task(rank: usize, task: &Task, audit: &Audit<'_>) -> String {
    let all = task.findings.iter().map(|&at| &audit.outcome.diagnostics[at]).enumerate();
    let shown = all.filter(|(at, found)| *at < MOST_FINDINGS_PER_TASK || found.skill.is_none());
    let findings: String = shown.map(|(_, found)| finding(found, audit)).collect();
    let fixed = wording::fixed_share(task)
        .map(|share| format!("<span class=fixes><code>validate --fix</code> does {share}</span>"))
        .unwrap_or_default();
    let filter = if task.skills.is_empty() {
        String::new()
    } else {
        format!("<button class=action data-filter=t{rank} data-label=\"{}\">Show all in the table</button>", task.title)
    };
    format!(
        "<li><details><summary>{}<b>{}</b>{fixed}<span class=extent>{}</span></summary>\n\
         <ul class=findings>{findings}</ul>{filter}</details></li>\n",
        badge(task.severity, task.severity.name()),
        task.title,
        wording::extent(task, audit),
    )
}

fn finding(diagnostic: &Diagnostic, audit: &Audit<'_>) -> String {
    let Diagnostic { rule, severity, finding, .. } = diagnostic;
    format!(
        "<li><p class=source>{} {}</p><p class=message>{}</p><p class=help>{}</p></li>\n",
        badge(*severity, rule.id()),
        text(&wording::location(diagnostic, audit).unwrap_or_else(|| "the whole catalog".to_owned())),
        message(&finding.message),
        message(&finding.help),
    )
}

fn badge(severity: Severity, label: &str) -> String {
    format!("<span class=\"badge {0}\" title={0}>{label}</span>", severity.name())
}

fn section(id: &str, title: &str, body: &str) -> String {
    format!("<section id={id}>\n<h2>{title}</h2>\n{body}\n</section>\n")
}
